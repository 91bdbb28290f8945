//! What a team with many jobs uses: the built-in records, `triage`, and hooks.

use serde_json::{Value, json};

use crate::driver::{Kb, Ran, has, lacks, outcome, prose};

const KNOWN: &str = "RuntimeError: Error 802: system not yet initialized";
const BUILT_IN: &str = "llama_model_load: error loading model: tensor 'blk.2.ffn_up.weight' data \
    is not within the file bounds, model is corrupted or incomplete";

fn unknown(job: u32) -> String {
    format!(
        "starting job {job}\nRuntimeError: quota ledger rejected the lease for shard {job} \
         in /scratch/jobs/{job}/state\n"
    )
}

/// Each group as its kind, id and count.
fn summary(report: &Value) -> Vec<String> {
    let groups = report["groups"].as_array().unwrap().iter();
    let line = |group: &Value| {
        let kind = group["kind"].as_str().unwrap();
        format!("{kind} {} {}", group["id"].as_str().unwrap_or("-"), group["count"])
    };
    groups.map(line).collect()
}

#[test]
fn outside_a_knowledge_base_the_built_in_records_answer() {
    let user = Kb::bare();
    let answer = user.search(BUILT_IN);
    assert_eq!(outcome(&answer), "match gguf-truncated-download");
    assert_eq!(answer["hits"][0]["url"], Value::Null);
    assert_eq!(answer["hits"][0]["show"], "faultbook show gguf-truncated-download");
    user.run(&["search", BUILT_IN]).exits(0).prints("faultbook show gguf-truncated-download");

    let guide = user.run(&["show", "ollama-runner-terminated"]).exits(0);
    has(&guide.out, "(faultbook show gpu-out-of-memory)");
    lacks(&guide.out, "/incidents/");
    let shown = user.run(&["show", "gguf-truncated-download"]).exits(0).out;
    assert!(shown.find("\nSteps\n").unwrap() < shown.find("\nSnippets\n").unwrap());
    user.run(&["run", "gguf-truncated-download"]).exits(2).says("add --yes");

    assert_eq!(std::fs::read_dir(user.path("")).unwrap().count(), 0);
    user.run(&["--root", ".", "search", BUILT_IN]).exits(2).says("has no site/config.toml");
}

#[test]
fn triage_groups_logs_and_goes_past_what_it_cannot_read() {
    let kb = Kb::fixture();
    for job in 1..=3 {
        kb.write(&format!("logs/day{job}/job.out"), unknown(job * 1017));
    }
    kb.write("logs/a.log", KNOWN).write("logs/b.log", format!("starting\n{KNOWN}\n"));
    kb.write("logs/ok.log", "done\n").write("logs/.git/HEAD", KNOWN).write("logs/empty.log", "");
    kb.write("logs/core", b"\x7fELF\0\0\x01").write("logs/cut.gz", b"\x1f\x8b\x08\0");
    kb.shell("gzip logs/b.log && mkfifo logs/pipe && ln -s . logs/loop").exits(0);

    let report = kb.run(&["triage", "--json", "logs", "logs/a.log", "gone"]).exits(0).json();
    assert_eq!(summary(&report), ["unknown - 3", "incident fabric-manager 2", "healthy - 1"]);
    assert_eq!(report["groups"][1]["files"], json!(["logs/a.log", "logs/b.log.gz"]));
    let unreadable = report["unreadable"].as_array().unwrap().iter();
    let mut unreadable: Vec<_> = unreadable.map(|it| it["file"].as_str().unwrap()).collect();
    unreadable.sort_unstable();
    assert_eq!(unreadable, ["gone", "logs/core", "logs/cut.gz", "logs/empty.log", "logs/pipe"]);

    kb.run(&["triage", "logs"])
        .prints("3 × Not known")
        .prints("logs/day1/job.out:2")
        .prints("healthy 1");
    kb.run(&["triage", "gone"]).exits(1);
}

#[test]
fn a_team_goes_from_init_through_triage_to_a_record_that_triage_knows() {
    let kb = Kb::bare();
    kb.run(&["init", "--include", "builtin"]).exits(0);
    for job in 1..=3 {
        kb.write(&format!("../it's logs/{job}.out"), unknown(job * 1017));
    }
    kb.write("../it's logs/model.out", BUILT_IN);
    let triage = || kb.run(&["triage", "--json", "../it's logs"]).exits(0).json();
    let report = triage();
    assert_eq!(summary(&report), ["unknown - 3", "incident gguf-truncated-download 1"]);

    let command = report["groups"][0]["command"].as_str().unwrap();
    let folder = kb.shell(&command.replacen("faultbook", "$FAULTBOOK", 1)).exits(0).out;
    let folder = folder.trim();
    let facts = format!("{folder}/incident.toml");
    kb.edit(&facts, "draft = true", "").edit(&facts, "software = []", "software = ['vLLM']");
    kb.write(&format!("{folder}/en.md"), prose("The ledger refuses a lease", "Jobs stop."));
    std::fs::remove_file(kb.path(&format!("{folder}/zh.md"))).unwrap();

    let id = folder.trim_start_matches("incidents/");
    assert_eq!(summary(&triage())[0], format!("incident {id} 3"));
    for fault in kb.diagnostics() {
        assert!(fault["file"].as_str().unwrap().starts_with(folder), "{fault}");
    }
}

#[test]
fn a_line_and_a_comment_are_redacted_and_stay_text() {
    let kb = Kb::fixture();
    kb.write("job.log", format!("starting\n{KNOWN} in /home/meilin/x ``` @team\n"));
    let line = kb.run(&["search", "--file", "job.log", "--format", "line"]).exits(0).out;
    assert!(line.starts_with("match fabric-manager | ") && line.lines().count() == 1, "{line}");
    has(&line, "| line 2: RuntimeError");
    let comment = kb.run(&["search", "--file", "job.log", "--format", "markdown"]).out;
    has(&comment, "````text\n  1  starting\n> 2  RuntimeError");
    has(&comment, "](<https://example.org/a/b/en/incidents/fabric-manager/>)");
    lacks(&(line + &comment), "meilin");
}

#[test]
fn only_a_match_satisfies_require_match() {
    let kb = Kb::fixture();
    let unknown = unknown(1);
    for (log, code, start) in [
        (KNOWN, 0, "match "),
        ("CUDA error: invalid argument", 1, "ambiguous "),
        (&unknown, 1, "unknown | line 2"),
        ("loaded\nlistening on port 80\n", 1, "healthy\n"),
        ("the fabric job is done\n", 1, "healthy\n"),
    ] {
        let mut search = kb.command(&["search", "--require-match", "--format", "line", "-"]);
        let line = Ran::of(&mut search, log.as_bytes()).exits(code).out;
        assert!(line.starts_with(start), "{line}");
    }
}

/// The code block in docs/fleet.md that follows `heading`.
fn documented(heading: &str) -> &'static str {
    let (_, section) = include_str!("../../docs/fleet.md").split_once(heading).unwrap();
    section.split("```").nth(1).unwrap().split_once('\n').unwrap().1
}

/// Runs a hook with faultbook on its path, and with stand-ins for the system's programs.
fn run_hook(kb: &Kb, stand_ins: &[(&str, &str)], script: &str) -> Ran {
    for (name, body) in stand_ins {
        kb.write(&format!("bin/{name}"), format!("#!/bin/sh\n{body}\n"));
    }
    kb.write("hook", script).write("job 7.out", format!("starting\n{KNOWN}\n"));
    kb.shell("chmod -R +x bin; ln -s $FAULTBOOK bin; PATH=$PWD/bin:$PATH SLURM_JOB_ID=7 sh -e hook")
}

#[test]
fn the_documented_slurm_epilog_logs_the_answer() {
    let stand_ins = [("logger", "echo \"$2: $(cat)\""), ("runuser", "shift 3; exec \"$@\"")];
    let epilog = documented("### Slurm").replace("PATH=", "PATH=$PATH:");
    let script = format!("SLURM_JOB_STDOUT='job %j.out'\n{epilog}");
    run_hook(&Kb::fixture(), &stand_ins, &script).exits(0).prints("job-7: match fabric-manager | ");
}

#[test]
fn the_documented_systemd_unit_diagnoses_the_journal() {
    let (_, command) = documented("### systemd").split_once("ExecStart=").unwrap();
    let command = command.lines().next().unwrap().replace("$$", "$");
    let journal = "[ \"$1\" = _SYSTEMD_INVOCATION_ID=abc ] && cat 'job 7.out'";
    let script = format!("export MONITOR_INVOCATION_ID=abc\n{command}");
    run_hook(&Kb::fixture(), &[("journalctl", journal)], &script)
        .exits(0)
        .prints("match fabric-manager");
}

#[test]
fn the_documented_ci_step_fails_and_leaves_a_summary() {
    let kb = Kb::fixture();
    let (_, commands) = documented("### CI").split_once("run: |\n").unwrap();
    let script = format!("GITHUB_STEP_SUMMARY=summary.md\n{commands}");
    run_hook(&kb, &[("pytest", "cat 'job 7.out'; exit 1")], &script).exits(1).prints(KNOWN);
    has(&kb.read("summary.md"), "**Known incident**");
}

#[test]
fn mcp_reads_a_file_only_inside_the_allowed_folders() {
    let kb = Kb::fixture();
    kb.write("logs/job.log", KNOWN).write("private.log", KNOWN);
    kb.shell("ln -s ../private.log logs/link.log").exits(0);
    let ask = |allow: &str, file: &str| {
        let client = json!({"protocolVersion": "2025-06-18", "capabilities": {},
            "clientInfo": {"name": "test", "version": "1"}});
        let call = json!({"name": "search", "arguments": {"file": file}});
        let requests = [
            json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
            json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
            json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}),
        ];
        kb.write("requests", requests.map(|it| format!("{it}\n")).concat()).write("replies", "");
        // The server stops when its input ends, so that stays open until the reply is there.
        let wait = "until grep -q '\"id\":2' replies; do sleep 0.02; done";
        kb.shell(&format!("(cat requests; {wait}) | $FAULTBOOK mcp {allow} >replies")).exits(0);
        kb.read("replies")
    };
    has(&ask("--allow logs", "job.log"), "fabric-manager");
    has(&ask("--allow logs", kb.path("logs/job.log").to_str().unwrap()), "fabric-manager");
    for file in ["../private.log", "link.log", "gone.log"] {
        has(&ask("--allow logs", file), "is not a file inside");
    }
    has(&ask("", "private.log"), "--allow DIR");
}

#[test]
fn init_writes_the_files_of_the_chosen_host() {
    for (ci, github, gitlab) in
        [("github", true, false), ("gitlab", false, true), ("none", false, false)]
    {
        let kb = Kb::bare();
        kb.run(&["init", "--ci", ci]).exits(0);
        assert_eq!(kb.path(".github").exists(), github);
        assert_eq!(kb.path(".gitlab-ci.yml").exists(), gitlab);
        assert_eq!(kb.path("site/faultbook-source.txt").exists(), github || gitlab);
        kb.run(&["check", "--deny-warnings"]).exits(0);
    }
}

#[test]
fn edit_and_report_links_work_on_gitlab() {
    for (host, forge) in [("gitlab.com", ""), ("code.example.org", "forge = 'gitlab'")] {
        let kb = Kb::with("");
        let settings = format!("format = 1\nrepository = 'https://{host}/a/b/kb.git'\n{forge}");
        kb.edit("site/config.toml", "format = 1", &settings).build();
        has(&kb.page("en/incidents/x/"), &format!("{host}/a/b/kb/-/edit/main/incidents/x/en.md"));
        has(kb.search(unknown(1))["report_url"].as_str().unwrap(), "/kb/-/issues/new");
    }
}
