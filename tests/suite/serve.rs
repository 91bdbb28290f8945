use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::driver::{Kb, eventually, has, lacks, prose};

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(kb: &Kb, args: &[&str]) -> Self {
        let log = fs::File::create(kb.outside("serve.log")).unwrap();
        let child = kb
            .command(&[&["serve", "--port", "0"], args].concat())
            .stdout(Stdio::null())
            .stderr(log)
            .spawn()
            .unwrap();
        eventually("the server starts", || kb.read("../serve.log").contains("Ctrl-C"));
        Self { child, address: kb.read("../serve.log").split('/').nth(2).unwrap().into() }
    }

    fn request(&self, path: &str, host: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream
    }

    fn get(&self, path: &str) -> String {
        std::io::read_to_string(self.request(path, &self.address)).unwrap()
    }

    /// What a browser is told on connecting: the site's version and the current errors.
    fn news(&self) -> String {
        BufReader::new(self.request("/.faultbook/events", "localhost"))
            .lines()
            .map(Result::unwrap)
            .find(|line| line.starts_with("data:"))
            .unwrap()
    }

    #[track_caller]
    fn shows(&self, path: &str, text: &str) {
        eventually(&format!("{path} shows {text}"), || self.get(path).contains(text));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

fn save_by_rename(kb: &Kb, title: &str) {
    kb.write("incidents/x/en.md.tmp", prose(title, "It fails."));
    fs::rename(kb.path("incidents/x/en.md.tmp"), kb.path("incidents/x/en.md")).unwrap();
}

#[test]
fn it_serves_the_site_and_nothing_else_on_loopback() {
    let kb = Kb::with("");
    let server = Server::start(&kb, &[]);
    assert!(server.address.starts_with("127.0.0.1:"));
    has(&server.get("/en/incidents/x/"), "About x");
    has(&server.get("/en/incidents/x"), "location: /en/incidents/x/");
    has(&server.get("/search/manifest.js"), "faultbookLoaded");
    for path in [
        "/../config.toml",
        "/%2e%2e/site/config.toml",
        "/assets/../../site/config.toml",
        "/incidents/x/en.md",
        "//etc/passwd",
    ] {
        has(&server.get(path), "HTTP/1.1 404");
    }
    let mut reply = String::new();
    server.request("/en/", "rebound.example").read_to_string(&mut reply).unwrap();
    has(&reply, "HTTP/1.1 403");
    kb.run(&["serve", "--port", server.address.rsplit(':').next().unwrap()])
        .exits(2)
        .says("--port");
}

#[test]
fn each_save_and_deletion_is_followed() {
    for args in [&[][..], &["--poll"]] {
        let kb = Kb::with("");
        let server = Server::start(&kb, args);
        for title in ["First", "Second one", "The third one"] {
            server.get("/");
            save_by_rename(&kb, title);
            server.shows("/en/incidents/x/", title);
        }
        kb.write("templates/footer.html", "New footer");
        server.shows("/en/", "New footer");
        kb.edit("templates/footer.html", "New", "Newer");
        server.shows("/en/", "Newer footer");
        fs::remove_dir_all(kb.path("incidents/x")).unwrap();
        server.shows("/en/incidents/x/", "HTTP/1.1 404");
    }
}

#[test]
fn swap_files_cause_no_reload() {
    let kb = Kb::with("");
    let server = Server::start(&kb, &[]);
    let before = server.news();
    for name in [".en.md.swp", "en.md~", "4913", "#en.md#"] {
        kb.write(&format!("incidents/x/{name}"), b"\0\xff");
    }
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert_eq!(server.news(), before);
    assert!(kb.codes().is_empty());
}

#[test]
fn errors_are_reported_over_the_last_good_site() {
    let kb = Kb::with("status = 1");
    let server = Server::start(&kb, &[]);
    has(&server.news(), "error[syntax]");
    kb.add("x", "");
    server.shows("/en/incidents/x/", "About x");
    kb.add("x", "hardwear = []");
    eventually("the error is sent", || server.news().contains("did you mean `hardware`?"));
    has(&server.get("/en/incidents/x/"), "About x");
    kb.add("x", "tests.must_match = 'anything'");
    eventually("the slower checks report too", || server.news().contains("match-test"));
}

#[test]
fn a_name_is_checked_again_after_its_record_or_the_catalog_changes() {
    let kb = Kb::with("");
    let server = Server::start(&kb, &[]);
    kb.add("x", "[[errors]]\ntext = 'error: the loom jammed'\nprograms = ['loom']");
    eventually("the name is refused", || server.news().contains("unknown-program"));
    kb.write("site/catalog/software.toml", "[loom]\nname = 'loom'\nmarkers = ['the loom']\n");
    eventually("the name is known", || server.news().contains(r#""errors":"""#));
}

#[test]
fn it_survives_a_burst_of_saves_and_a_branch_switch() {
    let kb = Kb::with("");
    let server = Server::start(&kb, &[]);
    (0..300).for_each(|number| save_by_rename(&kb, &format!("Save {number}")));
    server.shows("/en/incidents/x/", "Save 299");

    let config = kb.read("site/config.toml");
    ["incidents", "site"].iter().for_each(|folder| fs::remove_dir_all(kb.path(folder)).unwrap());
    eventually("the loss is noticed", || server.news().contains("config.toml"));
    kb.write("site/config.toml", config).add("other", "");
    server.shows("/en/", "About other");
    lacks(&server.get("/en/"), "Save");
    kb.edit("incidents/other/en.md", "About other", "Still watched");
    server.shows("/en/", "Still watched");
}

#[test]
fn it_recovers_when_the_whole_folder_is_replaced() {
    let kb = Kb::with("");
    let (root, copy) = (kb.path(""), kb.outside("copy"));
    let log = || fs::read_to_string(kb.outside("serve.log")).unwrap();
    let server = Server::start(&kb, &[]);
    kb.shell("cp -r . ../copy").exits(0);
    fs::remove_dir_all(&root).unwrap();
    eventually("the loss is noticed", || log().contains("config.toml"));
    fs::rename(copy, root).unwrap();
    save_by_rename(&kb, "Back again");
    server.shows("/en/incidents/x/", "Back again");
}
