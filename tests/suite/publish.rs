//! The output folder always holds one whole site, and nobody else's files are lost.

use std::process::Stdio;

use crate::driver::{Kb, eventually, has, lacks, tree};

const STAGING: &str = "site/.public.faultbook-new";

#[test]
fn a_build_with_errors_leaves_the_previous_site() {
    let kb = Kb::with("");
    let before = tree(&kb.build().path("site"));
    kb.add("y", "status = 1").run(&["build"]).exits(1).says("Nothing was written");
    assert!(tree(&kb.path("site")) == before);
}

#[test]
fn a_folder_that_holds_other_files_is_refused() {
    let kb = Kb::with("");
    let before = tree(&kb.write("notes/mine.txt", "mine").path(""));
    for out in [".", "..", "site", "incidents/x", "incidents/new", "notes", "notes/mine.txt"] {
        kb.run(&["build", "--out", out]).exits(2);
    }
    assert!(tree(&kb.path("")) == before);
}

#[test]
fn git_and_cname_survive_and_removed_pages_do_not() {
    let kb = Kb::with("");
    kb.write("site/public/.git/HEAD", "ref")
        .write("site/public/CNAME", "kb.example")
        .add("y", "")
        .build();
    std::fs::remove_dir_all(kb.path("incidents/y")).unwrap();
    assert_eq!([kb.build().page(".git/HEAD"), kb.page("CNAME")], ["ref", "kb.example"]);
    assert!(!kb.path("site/public/en/incidents/y").exists());
}

#[test]
fn a_killed_build_leaves_a_whole_site_and_the_next_cleans_up() {
    let kb = Kb::with("");
    let old = tree(&kb.write("site/public/.git/HEAD", "ref").build().path("site/public"));
    let mut build = kb
        .edit("site/config.toml", "\"T\"", "\"New\"")
        .command(&["build"])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually("writing starts", || {
        kb.path(STAGING).join("en").exists() || build.try_wait().unwrap().is_some()
    });
    build.kill().unwrap();
    build.wait().unwrap();
    let left = tree(&kb.path("site/public"));
    let new = tree(&kb.build().path("site/public"));
    assert!(old != new && (left == old || left == new));
    assert!(!kb.path(STAGING).exists());
}

#[test]
fn a_build_killed_during_its_swap_loses_nothing() {
    for leftover in [STAGING, "site/.public.faultbook-old"] {
        let kb = Kb::with("");
        kb.build().write(&format!("{leftover}/.git/HEAD"), "ref");
        assert_eq!(kb.build().page(".git/HEAD"), "ref");
        assert!(!kb.path(leftover).exists());
    }
}

#[test]
fn a_full_disk_leaves_the_old_site() {
    let kb = Kb::with("");
    std::fs::create_dir(kb.path("disk")).unwrap();
    // Room for one site, but not for a second beside it.
    let script = "$FAULTBOOK build --out disk/site && cp -r disk/site before && dd if=/dev/zero of=disk/fill bs=1M 2>/dev/null;\
        truncate -s -1M disk/fill; $FAULTBOOK build --base-url https://new.example --out disk/site; echo exit $?;\
        diff -r before disk/site && ls -A disk";
    let ran = kb.shell(&format!(
        "bwrap --dev-bind / / --size 20000000 --tmpfs \"$PWD/disk\" sh -c '{script}'"
    ));
    ran.exits(0).says("No space left on device").prints("exit 2\nfill\nsite\n");
}

#[test]
fn two_builds_at_once_do_not_mix() {
    let kb = Kb::with("");
    let hosts = ["https://one.example/", "https://two.example/"];
    let builds = hosts.map(|url| {
        kb.command(&["build", "--base-url", url]).stderr(Stdio::null()).spawn().unwrap()
    });
    assert!(builds.into_iter().all(|mut build| build.wait().unwrap().success()));
    let winner = hosts.into_iter().find(|url| kb.page("sitemap.xml").contains(url)).unwrap();
    let pages =
        tree(&kb.path("site/public")).into_iter().filter(|(path, _)| path.ends_with("index.html"));
    pages.for_each(|(_, bytes)| has(&String::from_utf8(bytes).unwrap(), winner));
}

#[test]
fn the_output_folder_keeps_its_permissions() {
    let script =
        "$FAULTBOOK build && chmod 750 site/public && $FAULTBOOK build && ls -ld site/public";
    Kb::with("").shell(script).exits(0).prints("drwxr-x---");
}

#[test]
fn only_changed_files_get_a_new_time() {
    let kb = Kb::with("");
    kb.add("y", "")
        .build()
        .shell("find site/public -type f -exec touch -t 202001010000 {} +")
        .exits(0);
    let newer = || kb.shell("cd site/public && find . -type f -newermt 2021-01-01").exits(0).out;
    kb.build();
    assert_eq!(newer(), "");

    // Someone's change of the same length, in the built site, must not survive.
    kb.edit("site/public/robots.txt", "Allow", "Avoid");
    kb.edit("incidents/y/en.md", "It works.", "It runs.").build();
    has(&kb.page("robots.txt"), "Allow");
    has(&newer(), "en/incidents/y/index.html");
    lacks(&newer(), "en/incidents/x/");
    lacks(&newer(), "assets/");
}

#[test]
fn a_build_reads_an_old_file_only_if_the_ledger_lacks_it() {
    // The change keeps the file's size and time, so only reading the file shows it.
    let hidden_change = "cd site/public && cp -p robots.txt ../kept && \
        sed s/Allow/Avoid/ ../kept > robots.txt && touch -r ../kept robots.txt";
    let kb = Kb::with("");
    kb.build().build().shell(hidden_change).exits(0);
    has(&kb.build().page("robots.txt"), "Avoid");

    kb.write("site/.cache/written", "a damaged ledger.").build();
    has(&kb.page("robots.txt"), "Allow");
}

#[test]
fn an_edit_of_the_same_length_reaches_every_output_folder() {
    let kb = Kb::with("");
    kb.build().edit("incidents/x/en.md", "It works.", "It walks.");
    // The ledger now knows the new page, but as a file of another folder.
    kb.run(&["build", "--out", "other"]).exits(0);
    has(&kb.build().page("en/incidents/x/index.html"), "It walks.");
    kb.edit("incidents/x/en.md", "It walks.", "It works.");
    has(&kb.build().page("en/incidents/x/index.html"), "It works.");
}

#[test]
fn an_old_site_hands_on_its_folders_and_nothing_else() {
    let kb = Kb::with("");
    kb.add("y", "").build().build();
    let inode = |folder: &str| kb.shell(&format!("ls -di {folder} | cut -d' ' -f1")).exits(0).out;
    let spare = inode("site/.cache/folders-*/en/incidents/x");
    assert_eq!(kb.shell("find site/.cache/folders-* ! -type d").exits(0).out, "");

    // A stranger's checkout may bring a cache with anything in it.
    let plant = "mkdir outside && echo mine > outside/file && outside=$PWD/outside && \
        cd site/.cache/folders-* && echo planted > en/incidents/x/extra.html && \
        mkdir -p index.html a/b/c/d/e/f && rm -r assets && ln -s \"$outside\" assets";
    kb.shell(plant).exits(0);
    kb.shell("rm -r incidents/y").exits(0);
    kb.build();
    assert_eq!(inode("site/public/en/incidents/x"), spare);
    assert_eq!(kb.shell("ls outside").out, "file\n");
    // `diff` also reports an empty folder that only one side has.
    kb.shell("$FAULTBOOK build --out cold && diff -r cold site/public").exits(0);
}

#[test]
fn an_edit_leaves_the_search_files_of_distant_records_alone() {
    let kb = Kb::with("");
    // Records are grouped by the hundred, in the order of their ids, so `x` is in a group of its own.
    for number in 0..100 {
        kb.add(&format!("a{number}"), "");
    }
    kb.build().shell("find site/public -type f -exec touch -t 202001010000 {} +").exits(0);
    kb.edit("incidents/x/en.md", "It works.", "It runs.").build();
    let newer = kb.shell("find site/public/search -type f -newermt 2021-01-01").exits(0).out;
    has(&newer, "/en/100.js");
    lacks(&newer, "/en/99.js");
}

#[test]
fn markdown_copies_can_be_left_out() {
    let kb = Kb::with("");
    kb.build()
        .edit("site/config.toml", "format = 1", "format = 1\nmarkdown_copies = false")
        .build();
    for (path, bytes) in tree(&kb.path("site/public")) {
        assert!(!path.ends_with(".md"), "{path}");
        lacks(&String::from_utf8_lossy(&bytes), "index.md");
    }
    has(&kb.page("llms.txt"), "(https://example.org/en/incidents/x/)");
}
