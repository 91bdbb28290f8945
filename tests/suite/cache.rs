//! No state of the cache changes an answer or stops a command.

use std::fs;

use crate::driver::{Kb, outcome, tree};

const LOG: &str = "Error 802: system not yet initialized";

#[test]
fn a_change_is_seen_even_with_the_same_size_and_time() {
    let (kb, file) = (Kb::fixture(), "incidents/fabric-manager/incident.toml");
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    let backdate = || {
        fs::File::options().write(true).open(kb.path(file)).unwrap().set_modified(long_ago).unwrap()
    };
    backdate();
    assert_eq!(outcome(&kb.search(LOG)), "match fabric-manager");
    kb.edit(file, "802", "803");
    backdate();
    assert_eq!(outcome(&kb.search(LOG)), "related fabric-manager");
    fs::remove_dir_all(kb.path("incidents/fabric-manager")).unwrap();
    assert!(!outcome(&kb.search(LOG)).contains("fabric-manager"));
}

#[test]
fn damage_to_any_cached_file_changes_nothing() {
    let kb = Kb::fixture();
    let answer = kb.search(LOG);
    let damages: [fn(&mut Vec<u8>); 2] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().skip(9).step_by(7).for_each(|b| *b ^= 1),
    ];
    for (round, damage) in (0..12).flat_map(|round| damages.map(|damage| (round, damage))) {
        let files = tree(&kb.path("site/.cache"));
        let (path, mut bytes) = files.clone().into_iter().nth(round % files.len()).unwrap();
        damage(&mut bytes);
        assert_eq!(kb.write(&format!("site/.cache/{path}"), bytes).search(LOG), answer, "{path}");
    }
}

#[test]
fn an_unwritable_cache_changes_nothing() {
    let answer = Kb::fixture().search(LOG);
    assert_eq!(Kb::fixture().write("site/.cache", "a file").search(LOG), answer);
}

#[test]
fn a_broken_record_is_left_out_with_a_notice_every_time() {
    let kb = Kb::fixture();
    kb.add("broken", "status = 3");
    for _ in 0..2 {
        kb.run(&["search", LOG]).exits(0).prints("fabric-manager").says("1 record(s) have errors");
    }
}

#[test]
fn a_record_is_left_out_whichever_check_finds_its_error() {
    const FACTS: &str = "incidents/x/incident.toml";
    const PROSE: &str = "incidents/x/en.md";
    let token = format!("Set hf_{}", "aB3".repeat(11));
    let errors = [
        ("secret", PROSE, "It fails.", token.as_str()),
        ("garbled", PROSE, "It fails.", "It doesnâ€™t work."),
        ("broken-link", PROSE, "It fails.", "See [this](../gone/en.md)."),
        ("unknown-incident", FACTS, "[[errors]]", "look_alikes = ['gone']\n[[errors]]"),
        ("signature-mismatch", FACTS, "[[errors]]", "[[errors]]\nsignature = ['gadget']"),
        ("match-test", FACTS, "[[errors]]", "tests.must_match = 'disk full'\n[[errors]]"),
    ];
    for (code, file, from, to) in errors {
        let kb = Kb::with(&format!("[[errors]]\ntext = '{LOG}'"));
        kb.add("sound", "");
        assert_eq!(outcome(&kb.search(LOG)), "match x");
        kb.edit(file, from, to).only(code);
        // The second time, the answer comes from the cache.
        for _ in 0..2 {
            let ran = kb.run(&["search", "--json", LOG]).says("1 record(s) have errors");
            assert_eq!(outcome(&ran.json()), "none", "{code}");
        }
        kb.run(&["show", "x"]).exits(1);
        kb.run(&["show", "sound"]).exits(0);
    }
}

#[test]
fn a_record_is_checked_again_until_it_passes_and_whenever_its_folder_changes() {
    let kb = Kb::with(&format!("[[errors]]\ntext = '{LOG}'"));
    assert_eq!(outcome(&kb.search(LOG)), "match x");
    kb.write("incidents/x/logs/run.log", format!("hf_{}", "aB3".repeat(11)));
    // Each other record that is added makes the search read all of them again.
    for other in ["first", "second"] {
        assert_eq!(outcome(&kb.add(other, "").search(LOG)), "none", "{other}");
    }
    fs::remove_file(kb.path("incidents/x/logs/run.log")).unwrap();
    assert_eq!(outcome(&kb.search(LOG)), "match x");
}

#[test]
fn a_record_that_passed_is_still_checked_against_the_others() {
    let kb = Kb::with(&format!("look_alikes = ['other']\n[[errors]]\ntext = '{LOG}'"));
    assert_eq!(outcome(&kb.add("other", "").search(LOG)), "match x");
    fs::remove_dir_all(kb.path("incidents/other")).unwrap();
    assert_eq!(outcome(&kb.search(LOG)), "none");
}

#[test]
fn a_folder_whose_name_is_no_id_counts_as_left_out() {
    Kb::fixture().add("Bad Name", "").run(&["search", LOG]).says("1 record(s) have errors");
}

#[test]
fn a_record_returns_with_the_page_that_it_links_to() {
    let kb = Kb::with(&format!("[[errors]]\ntext = '{LOG}'"));
    kb.edit("incidents/x/en.md", "It fails.", "See [this](/about/).");
    assert_eq!(outcome(&kb.search(LOG)), "none");
    kb.write("site/pages/about.md", "# About\n");
    assert_eq!(outcome(&kb.search(LOG)), "match x");
}

/// The files of the cache's base, which get new names whenever it is written.
fn base(kb: &Kb) -> Vec<String> {
    tree(&kb.path("site/.cache")).into_keys().filter(|path| path.starts_with("index-")).collect()
}

#[test]
fn a_search_just_after_an_edit_leaves_nothing_to_do_for_the_next() {
    let kb = Kb::fixture();
    kb.edit("incidents/fabric-manager/incident.toml", "802", "803").search(LOG);
    let cache = tree(&kb.path("site/.cache"));
    // Longer than any file system's clock stands still.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    kb.search(LOG);
    assert!(tree(&kb.path("site/.cache")) == cache);
}

#[test]
fn after_a_few_changes_the_base_is_kept_and_everything_is_as_from_cold() {
    let kb = Kb::fixture();
    for number in 0..60 {
        let text = format!("RuntimeError: system ledger{} not ready, code {number}", number % 7);
        kb.add(&format!("r{number}"), &format!("[[errors]]\ntext = '{text}'"));
    }
    let before = base(kb.build());
    kb.edit("incidents/fabric-manager/incident.toml", "date = 20", "date = 19");
    kb.edit("incidents/r1/incident.toml", "ledger1", "aardvark zygote");
    kb.add("added", "[[errors]]\ntext = 'OSError: ledger2 zebra'\n");
    fs::remove_dir_all(kb.path("incidents/r2")).unwrap();

    let ask = || {
        let queries = [LOG, "RuntimeError: system ledger2 not ready", "zygote", "aardva", "r2"];
        let answers = queries.map(|it| kb.run(&["search", "--json", "--explain", it]).out);
        let shown = ["r1", "r2", "added", "r30"].map(|id| kb.run(&["show", id]));
        (answers, shown.map(|ran| ran.out + &ran.err))
    };
    let warm_answers = ask();
    let warm_site = tree(&kb.build().path("site/public"));
    assert_eq!(base(&kb), before);

    kb.shell("rm -r site/.cache site/public").exits(0);
    assert_eq!(ask(), warm_answers);
    assert!(tree(&kb.build().path("site/public")) == warm_site);
    assert_ne!(base(&kb), before);
}
