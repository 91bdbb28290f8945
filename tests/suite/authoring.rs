use crate::driver::{Kb, has, lacks, outcome, tree};

fn crash_log() -> String {
    format!(
        "meilin@rig-7:~$ HF_TOKEN=hf_{0} llama-server -m /home/meilin/m.gguf\n\
         ggml_cuda_init: found 1 CUDA devices:\n  Device 0: NVIDIA GeForce RTX 4090, compute capability 8.9, VMM: yes\n\
         {1}\x1b[31m/home/meilin/llama.cpp/ggml/src/ggml-cuda/rope.cu:88: GGML_ASSERT(n_dims <= rotary_width) failed\x1b[0m\n\
         rpc: cannot reach 10.4.5.6 from rig-7 with hf_{0}, mail meilin@corp.example\n\
         #3  0x00007f3a41c72dd8 in ggml_cuda_op_rope(ggml_tensor*) ()\n",
        "aB3".repeat(11),
        "llama_model_loader: - kv 1: ok\n".repeat(200),
    )
}

#[test]
fn a_log_becomes_a_published_record_that_the_log_finds() {
    let kb = Kb::bare();
    kb.run(&["init"]).exits(0);
    kb.run(&["check", "--deny-warnings"]).exits(0);
    kb.write("../crash.log", crash_log())
        .run(&["new", "rope-width", "--from-log", "../crash.log"])
        .exits(0);

    let facts = kb.read("incidents/rope-width/incident.toml");
    [
        "software = [\"llama.cpp\"",
        "backends = [\"cuda\"]",
        "hardware = [\"RTX 4090\"]",
        "kernels = [\"R",
        "rotary_width) failed\n",
    ]
    .iter()
    .for_each(|text| has(&facts, text));
    ["meilin", "rig-7", "10.4.5.6", "aB3", "kv 1", "\x1b"]
        .iter()
        .for_each(|text| lacks(&facts, text));
    kb.run(&["check"])
        .exits(0)
        .prints("incidents/rope-width/zh.md:7")
        .prints("placeholder")
        .prints("draft");

    for lang in ["en", "zh"] {
        let file = format!("incidents/rope-width/{lang}.md");
        kb.write(&file, kb.read(&file).replace("TODO: ", ""));
    }
    let finished: Vec<_> =
        facts.lines().filter(|line| !line.contains("TODO") && !line.starts_with("draft")).collect();
    kb.write("incidents/rope-width/incident.toml", finished.join("\n"))
        .run(&["translated", "rope-width"])
        .exits(0);
    kb.run(&["check", "--deny-warnings"]).exits(0);
    has(&kb.build().page("zh/hardware/ada-lovelace/"), "incidents/rope-width/");
    assert_eq!(outcome(&kb.search(crash_log())), "match rope-width");
    assert_eq!(
        outcome(
            &kb.run(&["search", "--json", "--site", "site/public", "--file", "../crash.log"])
                .json()
        ),
        "match rope-width"
    );
    kb.run(&["new", "again", "--from-log", "../crash.log"])
        .exits(0)
        .says("already matches `rope-width`");
}

#[test]
fn init_and_new_never_overwrite() {
    let kb = Kb::bare();
    kb.write("CONTRIBUTING.md", "ours")
        .run(&["init"])
        .exits(0)
        .prints("kept    CONTRIBUTING.md")
        .prints("created .github/workflows/check.yml");
    kb.run(&["run", "--all", "--yes"]).exits(0).prints("Reproduced");
    kb.run(&["new", "one"]).exits(0);
    std::fs::remove_dir_all(kb.path("incidents/example-no-module-named-torch")).unwrap();
    let before = tree(&kb.write("incidents/one/en.md", "mine").path("incidents"));
    kb.run(&["init"]).exits(0);
    kb.run(&["new", "one"]).exits(2).says("exists already");
    kb.run(&["new", "../two"]).exits(2).says("not a valid id");
    assert!(tree(&kb.path("incidents")) == before && kb.read("CONTRIBUTING.md") == "ours");
}

#[test]
fn a_log_with_toml_quotes_is_stored_exactly() {
    let kb = Kb::with("");
    let line = r#"SyntaxError: unterminated ''' or """ in C:\temp\new.py"#;
    kb.write("../a.log", line).run(&["new", "quotes", "--from-log", "../a.log"]).exits(0);
    kb.run(&["build", "--drafts"]).exits(0);
    has(&kb.page("en/incidents/quotes/index.md"), line);
}

#[test]
fn new_says_when_the_lines_cannot_identify_a_fault() {
    let kb = Kb::with("");
    kb.write("a.log", "RuntimeError: HIP error: invalid configuration argument");
    kb.run(&["new", "a", "--from-log", "a.log"]).exits(0).says("too common");
    kb.write("b.log", "RuntimeError: \"slow_conv2d_cpu\" not implemented for 'Half'");
    lacks(&kb.run(&["new", "b", "--from-log", "b.log"]).exits(0).err, "too common");
    has(&kb.read("incidents/b/incident.toml"), "symptom = \"crash\"");
}

#[test]
fn a_build_option_is_not_taken_for_the_program() {
    let kb = Kb::with("");
    let log = "system_info: n_threads = 2 | LLAMAFILE = 1 | OPENMP = 1\n\
               llama_model_load: error loading model: the loom jammed\n";
    kb.write("crash.log", log);
    kb.run(&["new", "loom", "--from-log", "crash.log"])
        .exits(0)
        .says("guessed software: llama.cpp\n");
}
