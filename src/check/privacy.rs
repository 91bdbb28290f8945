//! Credentials and people's names in what gets committed or published.
//!
//! A credential is an error, which stops a build. So of all that redaction would replace, only the
//! values that look like a real one are reported.

use std::fs;
use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::corpus::{CONFIG_FILE, Corpus};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::{MAX_DEPTH, MAX_FILE_BYTES, Source, decode, is_scratch_name};
use crate::log::redact::{secrets, user_names};
use crate::text::regex;

/// What a knowledge base commits beside its records.
const SITE_PLACES: [&str; 6] =
    [CONFIG_FILE, "site/pages", "site/catalog", "site/locales", "templates", "assets"];
/// Of secrets, and of names, in one file.
const MAX_REPORTED: usize = 20;
/// A shorter value has too few characters to tell chance from a word.
const MIN_RANDOM_CHARS: usize = 12;
/// More than the longest label with its quotes.
const LABEL_BYTES: usize = 40;
/// How much of a file shows whether it is UTF-16.
const SAMPLE_BYTES: usize = 4096;

/// Checks one of the files that make up a record.
pub(super) fn check_record_file(source: &Source, faults: &mut Vec<Diagnostic>) {
    let text = &source.text;
    let found = credentials(text, |span| {
        looks_real(&text[span.clone()]) || is_plainly_labelled(text, span)
    });
    let mut names = user_names(text);
    if found.is_empty() && names.is_empty() {
        return;
    }
    let source = masked(source);
    faults.extend(report(&source, found));
    names.dedup_by_key(|span| &text[span.clone()]);
    for span in names.into_iter().take(MAX_REPORTED) {
        let message = format!("this path names a person, `{}`", &text[span.clone()]);
        faults.push(source.fault(Code::PersonalPath, span, message));
    }
}

pub(super) fn check_site_files(root: &Path) -> Vec<Diagnostic> {
    let paths: Vec<_> = SITE_PLACES.iter().flat_map(|place| plain_files(root, place)).collect();
    paths.into_par_iter().flat_map_iter(|path| check_other_file(root, path)).collect()
}

/// Checks the hidden and backup files beside the records, which are committed but never published.
///
/// No answer depends on these, and no cache notices when they change, so they are read every time.
pub(super) fn check_scratch_files(corpus: &Corpus) -> Vec<Diagnostic> {
    let root = &corpus.root;
    let records = corpus.records.par_iter().chain(&corpus.left_out);
    let own = records.filter(|record| record.incident.origin.is_none());
    let paths = own.flat_map_iter(|record| plain_files(root, &record.folder.label_of("")));
    let scratch = paths.filter(|path| path.split('/').any(is_scratch_name));
    scratch.flat_map_iter(|path| check_other_file(root, path)).collect()
}

fn check_other_file(root: &Path, path: String) -> Vec<Diagnostic> {
    let file = root.join(&path);
    // Whoever needs a file reports that it is too large or unreadable. One that nobody needs may be.
    if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
        return Vec::new();
    }
    let Ok(bytes) = fs::read(file) else { return Vec::new() };
    let source = Source::new(path, text_of(&bytes));
    let mut found = credentials(&source.text, |span| looks_real(&source.text[span.clone()]));
    // Pages and scripts quote the first line of a private key without the key.
    found.retain(|span| !source.text[span.clone()].ends_with("KEY-----"));
    if found.is_empty() {
        return Vec::new();
    }
    report(&masked(&source), found)
}

/// The files at or below `place` that no link leads to, by their paths from the root.
fn plain_files(root: &Path, place: &str) -> Vec<String> {
    let top = root.join(place);
    if top.parent().is_some_and(|parent| parent != root && parent.is_symlink()) {
        return Vec::new();
    }
    let walk = WalkDir::new(top).follow_root_links(false).max_depth(MAX_DEPTH + 1);
    let mut paths = Vec::new();
    // Git never commits its own folder.
    for entry in walk.into_iter().filter_entry(|entry| entry.file_name() != ".git").flatten() {
        if entry.file_type().is_file()
            && let Ok(path) = entry.path().strip_prefix(root)
        {
            paths.push(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
        }
    }
    paths
}

/// As much text as a file holds. One that is damaged or binary is published all the same.
pub(super) fn text_of(bytes: &[u8]) -> String {
    if let Some(encoding) = unmarked_utf16(bytes) {
        return encoding.decode(bytes).0.into_owned();
    }
    // Guessing an encoding is slow, and pictures and fonts have none.
    if bytes.contains(&0) && Encoding::for_bom(bytes).is_none() {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    decode::lossy(bytes)
}

/// In UTF-16, each ASCII character has a zero byte, always on the same side.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (units, _) = bytes[..bytes.len().min(SAMPLE_BYTES)].as_chunks::<2>();
    let little = units.iter().filter(|unit| matches!(unit, [1..=0x7f, 0])).count();
    let big = units.iter().filter(|unit| matches!(unit, [0, 1..=0x7f])).count();
    if little > units.len() / 2 {
        Some(UTF_16LE)
    } else if big > units.len() / 2 {
        Some(UTF_16BE)
    } else {
        None
    }
}

/// The keys with a vendor's prefix, and the other candidates that are credible, in order.
fn credentials(text: &str, is_credible: impl Fn(&Range<usize>) -> bool) -> Vec<Range<usize>> {
    let found = secrets::in_file(text);
    let mut spans: Vec<_> = found.by_place.into_iter().filter(is_credible).collect();
    spans.extend(found.by_prefix);
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|later, earlier| later.start < earlier.end);
    spans.truncate(MAX_REPORTED);
    spans
}

/// Diagnostics end up in the public logs of CI, so their excerpts come from this copy.
fn masked(source: &Source) -> Source {
    Source::new(source.path.clone(), secrets::masked(&source.text))
}

fn report(masked: &Source, spans: Vec<Range<usize>>) -> Vec<Diagnostic> {
    let message = "this looks like a credential";
    spans.into_iter().map(|span| masked.fault(Code::Secret, span, message)).collect()
}

/// Whether a value looks generated, or like a password made to satisfy a policy.
fn looks_real(value: &str) -> bool {
    // Examples count up, and minified scripts assign expressions to names such as `token`.
    if regex!(r"(?i)123456|abcdef|[(){}\[\]|?]|&&|[!=]=[^=]").is_match(value) {
        return false;
    }
    value.split(' ').any(|part| {
        is_random(part) || (secrets::is_mixed(part) && part.contains(['!', '@', '#', '^']))
    })
}

/// Whether less than half of a value can be read as words.
fn is_random(value: &str) -> bool {
    let length = value.bytes().filter(u8::is_ascii_alphanumeric).count();
    if length < MIN_RANDOM_CHARS || !value.contains(|c: char| c.is_ascii_alphabetic()) {
        return false;
    }
    let mut in_words = 0;
    for run in regex!("[A-Z]?[a-z]{2,}|[A-Z]{3,}").find_iter(value) {
        let has_vowel = regex!("(?i-u)[aeiouy]").is_match(run.as_str());
        let is_unspeakable = regex!("(?i-u)[a-z--[aeiouy]]{6}").is_match(run.as_str());
        if has_vowel && !is_unspeakable {
            in_words += run.len();
        }
    }
    in_words < length.div_ceil(2)
}

/// In a record, a label that leaves no doubt makes up for a weak value, such as `hunter2024`.
///
/// Add nothing here: whatever this newly accepts stops a knowledge base that builds today.
fn is_plainly_labelled(text: &str, span: &Range<usize>) -> bool {
    let before = &text[text.ceil_char_boundary(span.start.saturating_sub(LABEL_BYTES))..span.start];
    let value = &text[span.clone()];
    if text[span.end..].starts_with('@') && regex!(r"://[^ \n/:@]*:$").is_match(before) {
        return true;
    }
    let label = regex!(
        r#"(?xi-u)(?:
            (?:api[_-]?keys?|(?:access|auth|hf|hub|api)[_-]?token|[?&-]token|secret(?:_access)?(?:_key)?|passw(?:or)?d)
                (?:\\?["'],\ ?\\?["'] | \\?["']?(?:\ *[=:]\ *|\ )\[?\\?["']?)
          | [\s"']token= | bearer\x20 | authorization:\ basic\x20 )$"#
    );
    let plain = regex!("^[A-Za-z0-9_+/=.!@#%^*~-]+$");
    label.is_match(before) && plain.is_match(value) && secrets::is_mixed(value)
}
