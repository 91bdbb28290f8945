//! The facts that a log or a write-up gives away.

use std::cmp::Reverse;

use crate::catalog::{Catalog, Entry, Kind};
use crate::log::{Analysis, Device, Names, backends};
use crate::record::{Facts, Symptom};
use crate::text::{head, regex};

const MAX_NAMES: usize = 4;
const MAX_PROGRAMS: usize = 2;
/// A program is only mentioned in passing if another has this many times its signs.
const DECISIVE_LEAD: usize = 3;
/// A shorter name, such as ggml, is part of too many others to be a sign. vLLM's is not.
const MIN_NAME_BYTES: usize = 5;
/// A write-up or a log names its own program at the start, and others in passing later.
const OPENING_CHARS: usize = 400;
const OPENING_WEIGHT: usize = 20;
/// Named in passing wherever something else fails.
const SUPPORTING: &str = "^(python|numpy|docker|slurm|cuda-toolkit|nvidia-.*|oneapi|openvino|cublas|cudnn|safetensors|sentencepiece|huggingface-hub|unsloth|xformers|deepgemm)$";

/// Fills in whichever lists are still empty, and says what it put there.
/// `headline` is the failing lines or the title. `kernels` come from the caller, which knows which
/// lines can be trusted to name them.
pub(super) fn fill(
    facts: &mut Facts,
    log: &Analysis,
    headline: &str,
    kernels: Vec<String>,
    names: &Names,
    catalog: &Catalog,
) -> Vec<String> {
    let text = log.haystack();
    let backend = backends(headline).into_iter().chain(backends(&text)).next();
    let guesses = [
        ("software", &mut facts.software, software(&text, catalog)),
        ("backends", &mut facts.backends, Vec::from_iter(backend)),
        ("hardware", &mut facts.hardware, narrowest(&log.devices(names))),
        ("kernels", &mut facts.kernels, kernels),
    ];
    let mut notes = Vec::new();
    for (key, list, found) in guesses {
        if !list.is_empty() || found.is_empty() {
            continue;
        }
        for name in found {
            if list.len() < MAX_NAMES && !list.contains(&name) {
                list.push(name);
            }
        }
        notes.push(format!("guessed {key}: {}", list.join(", ")));
    }
    notes
}

/// The same, for the programs alone.
pub(super) fn fill_software(facts: &mut Facts, log: &Analysis, catalog: &Catalog) -> Vec<String> {
    facts.software = software(&log.haystack(), catalog);
    if facts.software.is_empty() {
        return Vec::new();
    }
    vec![format!("guessed software: {}", facts.software.join(", "))]
}

/// The devices' entries, without an architecture or a vendor that another of them belongs to.
fn narrowest(devices: &[Device]) -> Vec<String> {
    let mut entries = Vec::new();
    for device in devices {
        // A lineage starts with the device's own path.
        if !devices.iter().any(|other| other.lineage[1..].contains(&device.lineage[0])) {
            entries.push(device.entry.clone());
        }
    }
    entries
}

/// The programs with most signs in the text, without those that have far fewer.
fn software(text: &str, catalog: &Catalog) -> Vec<String> {
    let mut counted = Vec::new();
    for topic in catalog.of_kind(Kind::Software) {
        let program = &catalog[topic];
        if program.markers.is_empty() && regex!(SUPPORTING).is_match(&program.slug) {
            continue;
        }
        let count = count_signs(program, text);
        if count > 0 {
            counted.push((count, program));
        }
    }
    // Each mention of llama.cpp-omni also counts for llama.cpp, so a tie goes to the one with no markers.
    counted.sort_by_key(|(count, program)| (Reverse(*count), !program.markers.is_empty()));
    let most = counted.first().map_or(0, |(count, _)| *count);
    counted.retain(|(count, _)| count * DECISIVE_LEAD > most);
    counted.iter().take(MAX_PROGRAMS).map(|(_, program)| program.name.clone()).collect()
}

/// A program's signs are its markers and its name.
fn count_signs(program: &Entry, text: &str) -> usize {
    let mut signs: Vec<_> = program.markers.iter().map(String::as_str).collect();
    let name = program.name.to_lowercase();
    if name.len() >= MIN_NAME_BYTES || name == "vllm" {
        signs.push(&name);
    }
    let mut count = 0;
    for sign in signs {
        count += count_mentions(sign, text);
        if count_mentions(sign, head(text, OPENING_CHARS)) > 0 {
            count += OPENING_WEIGHT;
        }
    }
    count
}

/// A program lists the options that it was built with, as in `LLAMAFILE = 1`. Those are no mentions.
fn count_mentions(sign: &str, text: &str) -> usize {
    text.match_indices(sign).filter(|(at, _)| !text[at + sign.len()..].starts_with(" = ")).count()
}

/// From the failing lines.
pub(super) fn symptom(text: &str) -> Symptom {
    symptom_named(text).unwrap_or(Symptom::Crash)
}

/// The first sign that the text shows decides, so the more telling ones come first.
pub(super) fn symptom_named(text: &str) -> Option<Symptom> {
    let signs = [
        (
            Symptom::OutOfMemory,
            regex!(
                r"(?i)out ?of ?memory|\boom\b|insufficient memory|free memory|kv cache memory|out-of-memory|[显内]存(不足|溢出|不够)|爆显存"
            ),
        ),
        (
            Symptom::BuildFailure,
            regex!(
                r"(?i)cmake error|ninja: build stopped|make.*\*\*\*|nvcc fatal|compile bug|failed building wheel|编译(时|失败|报错)"
            ),
        ),
        (
            Symptom::LoadFailure,
            regex!(
                r"(?i)(failed|unable) to load|error loading|importerror|modulenotfound|no module named|cannot open shared object|fails? to load|加载失败|无法加载"
            ),
        ),
        (Symptom::Crash, regex!(r"(?i)crash|abort|assert|segmentation|崩溃")),
        (
            Symptom::RequestFailure,
            regex!(
                r#"(?i)"code": ?[45]\d\d|bad request|send_error|返回 ?[45]\d\d|请求(失败|被拒)"#
            ),
        ),
        (Symptom::Crash, regex!(r"[a-z]Error: ")),
        (
            Symptom::Slowdown,
            regex!(
                r"(?i)slow|(performance|throughput|speed) (drop|regress|degrad)|[变很太缓极较越]慢|耗时过长|(性能|速度|吞吐量?).{0,6}(下降|劣化|退化|骤降|降低)"
            ),
        ),
        (Symptom::Hang, regex!(r"(?i)\bhang|stuck|deadlock|freez|卡住|卡死|挂起|无响应|超时")),
        (
            Symptom::WrongOutput,
            regex!(
                r"(?i)(?-u:\b)nan(?-u:\b)|garbage|gibberish|garbled|乱码|输出为空|精度(异常|问题)"
            ),
        ),
    ];
    signs.into_iter().find(|(_, pattern)| pattern.is_match(text)).map(|(symptom, _)| symptom)
}
