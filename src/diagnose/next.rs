//! What a reader can do about a failure without a match: share a report, or search a tracker.

use std::fmt::Write;

use serde::Serialize;

use super::scene::Scene;
use crate::log::redact::{OwnNames, Redactor, without_stand_ins};
use crate::log::{Analysis, Device, Failure, Line, Name, RULES, looks_generated};
use crate::text::regex;

const ALL_OF_GITHUB: &str = "https://github.com/search?type=issues";
/// A tracker wants every word to be present, and the end of a long message varies the most.
const MAX_QUERY_WORDS: usize = 12;
/// GitHub refuses a query of over 256 characters, and adds the repository's name to this one.
const MAX_QUERY_CHARS: usize = 180;
/// GitHub reads these as operators when they are in capitals.
const OPERATORS: [&str; 3] = ["AND", "OR", "NOT"];

#[derive(Debug, Serialize)]
pub(crate) struct Next {
    /// Redacted Markdown. It is in English, as the programs' trackers are.
    pub(crate) report: String,
    /// `None` if the message has no word to search for.
    pub(crate) tracker: Option<Tracker>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Tracker {
    /// `None` if the link searches all of GitHub.
    pub(crate) program: Option<String>,
    /// All that the link sends.
    pub(crate) query: String,
    pub(crate) url: String,
}

impl Next {
    /// `None` unless the log has a failure.
    pub(super) fn new(scene: &Scene, own_names: Option<&OwnNames>) -> Option<Self> {
        let log = scene.setting.log;
        let failure = log.failure()?;
        let line = log.failing_line()?;
        let redactor = Redactor::of_log(log, own_names);
        let program = failing_program(scene);
        Some(Self {
            report: report(&failure, program, &scene.setting.devices, &redactor),
            tracker: Tracker::new(program, query(line, &redactor)),
        })
    }
}

impl Tracker {
    fn new(program: Option<&Name>, query: String) -> Option<Self> {
        if query.is_empty() {
            return None;
        }
        let address = program.and_then(|program| program.tracker.as_deref());
        let base = address.unwrap_or(ALL_OF_GITHUB);
        let joint = if base.contains('?') { '&' } else { '?' };
        Some(Self {
            program: address.and(program).map(|program| program.name.clone()),
            url: format!("{base}{joint}q={}", form_encoded(&query)),
            query,
        })
    }
}

/// The program that the failure names, or else the log; of equals, the first in the catalog.
fn failing_program<'a>(scene: &Scene<'a>) -> Option<&'a Name> {
    let in_log = &scene.setting.writers;
    let mut program = *in_log.iter().min_by_key(|program| {
        let is_in_failure = scene.programs.iter().any(|path| path == program.path());
        (program.tracker.is_none(), !is_in_failure)
    })?;
    // People report to the program that they ran, not to the library inside it. The loop is
    // counted, because a catalog may have two programs built on each other.
    for _ in 0..in_log.len() {
        let outer = in_log.iter().find(|outer| {
            outer.tracker.is_some() && outer.built_on.iter().any(|path| path == program.path())
        });
        let Some(outer) = outer else { break };
        program = outer;
    }
    Some(program)
}

fn report(
    failure: &Failure,
    program: Option<&Name>,
    devices: &[Device],
    redactor: &Redactor,
) -> String {
    let mut report = String::new();
    if let Some(program) = program {
        report += &format!("Program: {}\n", program.name);
    }
    if !devices.is_empty() {
        let devices: Vec<_> = devices.iter().map(Device::to_string).collect();
        report += &format!("Devices: {}\n", devices.join(", "));
    }
    report += &format!("Failure, on line {}:\n", failure.line);
    // Indented, the lines are a code block that nothing in them can close.
    for quote in &failure.context {
        report += &format!("\n    {}  {}", quote.line, redactor.redact(&quote.text));
    }
    report
}

/// The words of the message that another report of the same fault would have too.
fn query(line: &Line, redactor: &Redactor) -> String {
    // Cleaning can cut a secret so that it is no longer recognised, so redaction comes first.
    let redacted = Analysis::of_text(&without_stand_ins(&redactor.redact(&line.full)));
    let Some(line) = redacted.lines.first() else { return String::new() };
    let message = if line.says_something() { &line.own } else { &line.clean };
    let codes: Vec<_> =
        RULES.code.group_spans(message).into_iter().map(|at| &message[at]).collect();

    let cann_code = regex!("^E[A-Z0-9][0-9]{4}$");

    let mut words: Vec<String> = Vec::new();
    let mut length = 0;
    for word in plain_words(message) {
        let varies = looks_generated(word) && !codes.contains(&word) && !cann_code.is_match(word);
        let chars = word.chars().count() + 1;
        if varies || length + chars > MAX_QUERY_CHARS || words.iter().any(|seen| seen == word) {
            continue;
        }
        length += chars;
        words.push(if OPERATORS.contains(&word) { word.to_ascii_lowercase() } else { word.into() });
    }
    words.truncate(MAX_QUERY_WORDS);
    words.join(" ")
}

/// Without the quotes, colons, brackets and leading minus signs that a search reads as syntax.
fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    const INSIDE_A_WORD: [char; 3] = ['.', '-', '\''];
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && !INSIDE_A_WORD.contains(&c))
        .map(|word| word.trim_matches(INSIDE_A_WORD))
        .filter(|word| !word.is_empty())
}

/// By hand, because the crates that do it would be downloaded by every browser.
fn form_encoded(text: &str) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        if byte == b' ' {
            encoded.push('+');
        } else if byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
            encoded.push(byte.into());
        } else {
            write!(encoded, "%{byte:02X}").expect("a string takes any text");
        }
    }
    encoded
}
