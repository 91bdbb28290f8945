use crate::driver::{Kb, Ran, has, lacks};

const LOG: &str = "Error 802: system not yet initialized";

const UNKNOWN: &str = "loading\nValueError: the widget of the fabric is untidy\n";

fn answer(kb: &Kb, log: &str) -> String {
    Ran::of(&mut kb.command(&["search", "-"]), log.as_bytes()).out
}

#[track_caller]
fn in_order(out: &str, texts: &[&str]) {
    let mut rest = out;
    for text in texts {
        let found = rest.split_once(text);
        rest = found.unwrap_or_else(|| panic!("{text:?} is missing or too early in:\n{out}")).1;
    }
}

#[test]
fn the_answer_is_failure_verdict_evidence_step_and_link() {
    let out = answer(&Kb::fixture(), &format!("loading\nRuntimeError: {LOG}\nbye\n"));
    in_order(
        &out,
        &[
            "The failure: line 2",
            "\n  1  loading\n> 2  RuntimeError: Error 802",
            "Known incident",
            "On record",
            "First step  Start it.",
            "https://example.org/a/b/en/incidents/fabric-manager/",
        ],
    );
    lacks(&out, "\x1b");
    lacks(&out, "What to do next");
}

#[test]
fn an_unknown_failure_gets_a_link_and_a_report_but_no_unrelated_incident() {
    let out = answer(&Kb::fixture(), UNKNOWN);
    in_order(
        &out,
        &[
            "> 2  ValueError",
            "Not known",
            "Search GitHub issues: https://github.com/search?type=issues&q=ValueError+the+widget",
            "Report this fault: https://github.com/org/kb/",
            "A report to share",
            "\n    2  ValueError: the widget",
        ],
    );
    lacks(&out, "/incidents/");
}

#[test]
fn a_healthy_log_and_a_wrapper_are_called_so() {
    let kb = Kb::fixture();
    let healthy = answer(&kb, "loading the fabric\nlistening on port 80\n");
    assert!(
        healthy.starts_with("No failure in this log") && healthy.lines().count() == 1,
        "{healthy}"
    );
    let wrapper = answer(&kb, "pulling\nError: llama runner process has terminated: exit status 2");
    in_order(&wrapper, &["Only a wrapper: line 2", "The real error is elsewhere", "> 2  Error"]);
}

#[test]
fn a_log_that_shows_a_recorded_warning_is_not_called_healthy() {
    let warning = "WARN fabric planner: no fused loom, so every weave takes the slow shuttle path";
    let kb = Kb::with(&format!("[[errors]]\ntext = '{warning}'"));
    let out = answer(&kb, &format!("loading the fabric\n{warning}\nlistening on port 80\n"));
    in_order(&out, &["No line says that the run failed", "Known incident", "About x"]);
    lacks(&out, "No failure");
}

#[test]
fn a_guide_answers_where_no_incident_does() {
    let kb = Kb::bare();
    kb.write(
        "site/config.toml",
        "format = 1\nbase_url = 'https://example.org/'\nlanguages = ['en']\ntitle = 'T'\n",
    );
    kb.add(
        "untidy",
        "kind = 'guide'\n[[errors]]\ntext = 'the widget here is untidy'\npatterns = ['widget * is untidy']",
    );
    let table = "Do it:\n\n   | On | Run |\n   |---|---|\n   | Linux | `tidy` |";
    kb.edit("incidents/untidy/en.md", "Do it.", table);
    let out = answer(&kb, UNKNOWN);
    in_order(
        &out,
        &[
            "> 2",
            "Guide: ",
            "The answer.",
            "First step  Do it:\n",
            " Linux: tidy\n",
            "/untidy/",
            "Search GitHub",
        ],
    );
    lacks(&out, "Not known");
}

#[test]
fn each_incident_that_fits_opens_with_what_to_check() {
    let out = answer(&Kb::fixture(), "loading\nCUDA error: invalid argument\n");
    in_order(&out, &["More than one fits", "Search again with the whole log"]);
    let card = out.split("\n\n").find(|block| block.contains("grid-limit ·")).unwrap();
    in_order(card, &["Look for", "Check next", "The backtrace names the norm kernel."]);
}

#[test]
fn a_survived_error_is_listed_apart() {
    let served = "\"POST /v1/completions HTTP/1.1\" 200 OK\n".repeat(5);
    let out = answer(&Kb::fixture(), &format!("RuntimeError: {LOG}\n{served}{UNKNOWN}"));
    in_order(
        &out,
        &["> 8  ValueError", "Not known", "Earlier errors", "Line 1", "/fabric-manager/"],
    );
}

#[test]
fn one_short_line_gets_a_list_and_is_never_called_unknown() {
    let kb = Kb::fixture();
    for line in ["fabric manager", "启动失败：非法内存访问", "RuntimeError: the fabric is untidy"]
    {
        let out = kb.run(&["search", line]).exits(0).out;
        in_order(&out, &["Results: ", "/incidents/"]);
        lacks(&out, "Not known");
        lacks(&out, "No failure");
    }
    kb.run(&["search", "zzyzx"]).exits(1).prints("No results");
}

#[test]
fn it_follows_the_locale_and_aligns_chinese() {
    let ran = Ran::of(Kb::fixture().command(&["search", LOG]).env("LANG", "zh_CN.UTF-8"), b"");
    ran.prints("已知故障：")
        .prints("\n  第 1 行   Error 802")
        .prints("\n  故障记录  RuntimeError")
        .prints("\n  第一步    启动服务。");
}

#[test]
fn the_plain_locale_overrides_the_language() {
    Kb::fixture()
        .shell(&format!("LC_ALL=C LANG=zh_CN.UTF-8 $FAULTBOOK search '{LOG}'"))
        .prints("Known");
}

#[test]
fn wrapping_never_breaks_an_address() {
    let shown = Kb::fixture().on_terminal("stty cols 30 rows 24; $FAULTBOOK show grid-limit", "");
    has(&shown.out, "https://github.com/org/engine/issues/1");
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let kb = Kb::fixture();
    has(&kb.on_terminal("$FAULTBOOK show grid-limit 2>/dev/null", "").out, "\x1b[1m");
    lacks(&kb.on_terminal("NO_COLOR=1 $FAULTBOOK show grid-limit 2>/dev/null", "").out, "\x1b");
}

#[test]
fn long_work_shows_progress_on_a_terminal_only() {
    let kb = Kb::fixture();
    has(&kb.on_terminal("stty cols 80 rows 24; $FAULTBOOK build", "").out, "writing");
    lacks(&kb.run(&["build"]).err, "writing");
}

#[test]
fn show_prints_a_record_by_its_id_or_a_former_one() {
    let kb = Kb::fixture();
    kb.run(&["show", "norm-crash"])
        .exits(0)
        .prints("1. Shorten the context:")
        .prints("    CUDA error: invalid argument");
    kb.run(&["show", "grid-limt"]).exits(1).says("did you mean `grid-limit`?");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(
        Kb::fixture().command(&["show", "grid-limit"]).stdout(writer).status().unwrap().success()
    );
}

#[test]
fn every_command_has_an_example_and_completions() {
    let kb = Kb::bare();
    let help = kb.run(&["--help"]).prints("Example").out;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() > 10);
    let completions = kb.run(&["completions", "fish"]).exits(0).out;
    for command in commands {
        kb.run(&[command, "--help"]).prints("Example").prints(&format!("  faultbook {command}"));
        has(&completions, command);
    }
}
