//! Properties of the whole search.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;

use super::sample::Entry;
use super::{Index, document};
use crate::check;
use crate::corpus::Collection;
use crate::diagnose::{Query, Source, Verdict, diagnose};
use crate::log::Analysis;

const QUERY: Query = Query { filters: &[], limit: 10, own_names: None };

static FIXTURE: LazyLock<(Collection, Index)> = LazyLock::new(|| {
    let collection = check::fixture().collection;
    let index = Index::in_memory(&collection, 0).unwrap();
    (collection, index)
});

/// `DIR` stands for a folder.
const LOGS: [(&str, Verdict, &str); 6] = [
    (
        "CUDA error: invalid argument\n  current device: 1, in function ggml_cuda_kernel_launch at DIRcommon.cuh:9\n#7  0x00007f3a41c72dd8 in rms_norm_mul_f32_cuda(float const*) ()",
        Verdict::Match,
        "grid-limit",
    ),
    (
        "DIRggml-cuda.cu:109: CUDA error\nCUDA error: invalid argument\nDIRlibggml-cuda.so(_Z23ggml_cuda_mul_mat_vec_qR25ggml_backend_cuda_context+0x832)",
        Verdict::Match,
        "old-ptx",
    ),
    (
        "DIRggml-cuda.cu:109: CUDA error\nCUDA error: invalid argument",
        Verdict::Ambiguous,
        "grid-limit old-ptx",
    ),
    (
        "Traceback (most recent call last):\n  File \"DIRinit.py\", line 3, in <module>\nImportError: DIRlibatb.so: cannot open shared object file: No such file or directory",
        Verdict::Match,
        "missing-libatb",
    ),
    (
        "DIRinit.py:129: UserWarning: Unexpected error from cudaGetDeviceCount(). Error 802: system not yet initialized\nexiting",
        Verdict::Match,
        "fabric-manager",
    ),
    (
        "DIRinit.py:129: UserWarning: Unexpected error from cudaGetDeviceCount(). Error 500: named symbol not found\nexiting",
        Verdict::Related,
        "",
    ),
];

fn prefix() -> impl Strategy<Value = String> {
    let one = prop_oneof![
        "Aug [12][0-9] 2[0-3]:[1-5][0-9]:07 [a-z]{3,8} ollama\\[[0-9]{3,5}\\]: ",
        "2026-0[1-9]-1[0-9]T0[0-9]:10:11\\.[0-9]{3,9}Z (stderr F )?",
        "[a-z]{3,8}-[1-9]  \\| ",
        "\\((RayWorkerWrapper|EngineCore_DP0|Worker_TP[0-7]) pid=[0-9]{3,6}\\) ",
        "(ERROR|WARNING|INFO) 0[1-9]-1[0-9] 12:13:14 \\[core\\.py:[0-9]{2,4}\\] ",
        "\\[rank[0-7]\\]: ",
        "[0-9]\\.[0-5][0-9]\\.[0-9]{3}\\.[0-9]{3} E ",
        "\x1b\\[3[1-6]m",
    ];
    prop::collection::vec(one, 0..4).prop_map(|prefixes| prefixes.concat())
}

fn folder() -> impl Strategy<Value = String> {
    prop_oneof![
        "(/[a-z][a-z0-9_.-]{0,9}){1,6}/",
        "[C-E]:\\\\([a-zA-Z][a-z]{1,8}\\\\){1,4}",
        "(\\.\\./){0,3}"
    ]
}

fn healthy_lines() -> impl Strategy<Value = String> {
    let line = prop_oneof![
        "llama_model_loader: - kv +[0-9]{1,2}: [a-z]{4,9}\\.[a-z_]{4,12} u32 = [0-9]{1,5}\n",
        "INFO 01-29 05:10:25 \\[metrics\\.py:[0-9]{3}\\] Avg throughput: [0-9]{2}\\.[0-9] tokens/s\n",
        "Loading shards: +[0-9]{2}%\\|█{1,5}\r",
        "INFO NET/Plugin: libnet\\.so: cannot open shared object file: No such file or directory\n",
        "WARNING Priority not set for op (rms_norm|silu_and_mul), using native implementation\\.\n",
    ];
    prop::collection::vec(line, 0..400).prop_map(|lines| lines.concat() + "\n")
}

/// One of `LOGS`, by number, as another machine would have printed it.
fn disguised_log() -> impl Strategy<Value = (usize, String)> {
    (0..LOGS.len(), prefix(), folder(), healthy_lines(), healthy_lines()).prop_map(
        |(number, prefix, folder, before, after)| {
            let lines: String = LOGS[number]
                .0
                .replace("DIR", &folder)
                .lines()
                .map(|line| format!("{prefix}{line}\n"))
                .collect();
            (number, format!("{before}{lines}{after}"))
        },
    )
}

/// Scraps of the fixture's own words, of awkward characters, and of anything at all.
fn noise() -> impl Strategy<Value = String> {
    let scrap = prop_oneof![
        4 => "(CUDA error|invalid argument|Error 80[23]|system not yet initialized|libatb\\.so|cannot open shared object file|rms_norm_mul_f32_cuda|_ZN[0-9]{1,2}ggml_cuda_mul_mat_vec_q|forcing full prompt|NVIDIA|T4|RTX 3090|gfx1100|compute capability 8\\.6|Apple M2|llama-server|vulkan|INFO|WARN|#3|File \"|fabr|非法内存|昇腾 ?910|输|-DCMAKE_CUDA|HTTPServer2x)[ :\n]{0,2}",
        2 => "[ \n\r\t\\\\/:.,_()\\[\\]\"'=|&ntu0-9A-Fa-f“：é🚀\x1b-]{1,6}",
        1 => "\\PC{1,5}",
    ];
    prop::collection::vec(scrap, 1..20).prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn prefixes_paths_and_healthy_output_keep_the_answer((number, text) in disguised_log()) {
        let answer = diagnose(&FIXTURE.1, &Analysis::of_text(&text), &QUERY).unwrap();
        let mut ids: Vec<_> = answer.hits.iter().filter(|hit| hit.fits).map(|hit| hit.id.as_str()).collect();
        ids.sort_unstable();
        prop_assert_eq!((answer.verdict, ids.join(" ")), (LOGS[number].1, LOGS[number].2.into()));
    }

    #[test]
    fn any_bytes_give_evidence_from_real_lines(text in noise(), bytes in prop::collection::vec(any::<u8>(), 0..40)) {
        let input = [text.as_bytes(), &bytes, text.as_bytes()].concat();
        let answer = diagnose(&FIXTURE.1, &Analysis::read(&input[..]).unwrap(), &QUERY).unwrap();
        let lines = input.split(|&byte| byte == b'\n').count();
        prop_assert!(answer.hits.iter().flat_map(|hit| &hit.evidence).all(|evidence| (1..=lines).contains(&evidence.line)));
    }
}

/// By term, each record's position with the term's count in it.
type Counts = BTreeMap<String, BTreeMap<u32, u32>>;

fn counted_directly(collection: &Collection) -> Counts {
    let mut counts = Counts::new();
    for (entry, position) in Entry::all(collection).iter().zip(0..) {
        for term in document::terms(entry, &collection.catalog).split_terminator(' ') {
            *counts.entry(term.into()).or_default().entry(position).or_default() += 1;
        }
    }
    counts
}

proptest! {
    #![proptest_config(crate::seeded(10))]

    /// The few characters make pairs that recur, overlap, and share their first with a lone one.
    #[test]
    fn the_index_gives_back_every_term_with_its_counts(texts in prop::collection::vec("[显存不足㐀鿿，ab ]{0,60}", 4)) {
        let mut collection = FIXTURE.0.clone();
        for (incident, text) in collection.incidents.iter_mut().zip(texts) {
            Arc::make_mut(incident).prose.0.values_mut().for_each(|prose| prose.summary.clone_from(&text));
        }
        let expected = counted_directly(&collection);
        let index = Index::in_memory(&collection, 0).unwrap();

        let mut listed = Vec::new();
        index.each_term("", |term, occurrences| {
            listed.push((term.to_owned(), occurrences.iter().map(|it| (it.record.0, it.count)).collect()));
            Ok(())
        }).unwrap();
        prop_assert_eq!(listed, Vec::from_iter(expected.clone()));

        for term in expected.keys().map(String::as_str).chain(["显卡", "显存不"]) {
            let found = index.base.occurrences(term).unwrap();
            let found: BTreeMap<_, _> = found.iter().map(|it| (it.record.0, it.count)).collect();
            prop_assert_eq!(found, expected.get(term).cloned().unwrap_or_default(), "{}", term);
        }
        for prefix in ["显", "显存", "a"] {
            let starting = expected.keys().filter(|term| term.starts_with(prefix));
            prop_assert_eq!(index.terms_starting(prefix).unwrap(), Vec::from_iter(starting.cloned()));
        }
    }
}
