//! No command writes or deletes through a symbolic link that a knowledge base brings.

use std::fs;
use std::os::unix::fs::symlink;

use rayon::prelude::*;

use crate::driver::{Kb, outcome, prose, tree};

const LOG: &str = "OSError: the quota ledger rejected this lease";

/// Every command that writes.
const COMMANDS: [&[&str]; 11] = [
    &["search", LOG],
    &["triage", "../notes.md"],
    &["exec", "--", "sh", "-c", "echo 'OSError: no'; exit 1"],
    &["build"],
    &["build", "--out", "out/site"],
    &["init"],
    &["new", "fresh"],
    &["import", "../notes.md"],
    &["translated", "x"],
    &["run", "x", "--yes", "--record"],
    &["rename", "x", "renamed"],
];

/// Every place where one of them writes or deletes.
const PLACES: [&str; 24] = [
    ".github",
    ".github/workflows",
    ".gitignore",
    "incidents",
    "incidents/.rename",
    "incidents/fresh",
    "incidents/renamed",
    "incidents/x",
    "incidents/x/incident.toml",
    "incidents/x/receipts",
    "incidents/x/receipts/s.toml",
    "out",
    "site",
    "site/.cache",
    "site/.cache/.gitignore",
    "site/.cache/index-old",
    "site/.cache/written",
    "site/.public.faultbook-new",
    "site/.public.faultbook-old",
    "site/pages",
    "site/pages/faq.md",
    "site/public",
    "site/public/CNAME",
    "site/public/en",
];

fn knowledge_base() -> Kb {
    let snippet =
        "[[snippets]]\nid = 's'\nrole = 'reproduce'\nrun = 'echo hi'\nexpect.output = 'hi'";
    let kb = Kb::with(&format!("[[errors]]\ntext = '{LOG}'\n{snippet}"));
    kb.write("incidents/x/zh.md", prose("标题", "出错。")).write("../notes.md", "# Notes\n\nText.");
    kb.write("site/pages/faq.md", "# FAQ\n\n[it](/incidents/x)\n")
        .write("site/public/.faultbook", "");
    kb
}

/// Moves what is at `place` outside and links to it. A folder there looks like one to clean up.
fn link_outside(kb: &Kb, place: &str) {
    let target = kb.outside("outside/target");
    fs::create_dir_all(kb.path(place).parent().unwrap()).unwrap();
    kb.write("../outside/neighbour", "private");
    if fs::rename(kb.path(place), &target).is_err()
        && [".gitignore", ".toml", "CNAME"].iter().any(|end| place.ends_with(end))
    {
        fs::write(&target, "private").unwrap();
    }
    if !target.is_file() {
        for bait in [".faultbook", ".gitignore", ".git/HEAD", "CNAME", "index-old/file"] {
            kb.write(&format!("../outside/target/{bait}"), "private");
        }
    }
    symlink(target, kb.path(place)).unwrap();
}

#[test]
fn nothing_outside_is_touched() {
    PLACES.par_iter().for_each(|place| {
        let kb = knowledge_base();
        link_outside(&kb, place);
        let before = tree(&kb.outside("outside"));
        for command in COMMANDS {
            let ran = kb.run(command);
            assert!(matches!(ran.code, Some(0..=2)), "{command:?} with {place}: {ran:?}");
            assert!(tree(&kb.outside("outside")) == before, "{command:?} wrote through {place}");
        }
    });
}

#[test]
fn without_links_every_one_of_those_commands_does_its_work() {
    let kb = knowledge_base();
    for command in COMMANDS {
        kb.run(command).exits(i32::from(command[0] == "exec"));
    }
}

#[test]
fn a_linked_cache_still_answers_and_a_linked_output_is_named() {
    let kb = knowledge_base();
    link_outside(&kb, "site/.cache");
    assert_eq!(outcome(&kb.search(LOG)), "match x");

    let kb = knowledge_base();
    link_outside(&kb, "site/public");
    kb.run(&["build"]).exits(2).says("site/public is a symbolic link");
    // The user's own link is the user's choice.
    symlink(kb.outside("outside/target"), kb.outside("mine")).unwrap();
    kb.run(&["build", "--out", "../mine"]).exits(0);
    assert!(kb.outside("outside/target/index.html").exists());
}

#[test]
fn a_linked_cname_is_not_published() {
    let kb = knowledge_base();
    link_outside(&kb, "site/public/CNAME");
    assert!(kb.build().path("site/public/CNAME").symlink_metadata().is_err());
}
