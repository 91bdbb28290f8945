//! Text to terms, for retrieval, and to words, for judging.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::rules::RULES;
use crate::text::is_han;

const MAX_TERM_BYTES: usize = 64;
const MIN_STEM_BYTES: usize = 3;
/// Every Han character in range is this long.
const HAN_BYTES: usize = 3;

/// Words that nearly every failure uses.
static COMMON: LazyLock<FxHashSet<String>> =
    LazyLock::new(|| words(&RULES.words.common).into_iter().collect());

pub(crate) fn is_common(word: &str) -> bool {
    COMMON.contains(word)
}

/// Whether a word can tell one failure from another.
pub(crate) fn is_telling(word: &str) -> bool {
    !is_common(word) && !is_number(word)
}

/// Full-width letters and unusual spaces as their ASCII forms.
pub(crate) fn narrowed(text: &str) -> String {
    if text.is_ascii() {
        return text.replace('\t', " ");
    }
    let mut narrow_text = String::with_capacity(text.len());
    let mut copied = 0;
    for (at, wide) in text.char_indices().filter(|&(_, c)| narrow(c) != c) {
        narrow_text.push_str(&text[copied..at]);
        narrow_text.push(narrow(wide));
        copied = at + wide.len_utf8();
    }
    narrow_text + &text[copied..]
}

fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        '\t' | '\u{a0}' | '\u{3000}' | '\u{2028}' | '\u{2029}' => ' ',
        '‘' | '’' | 'ʼ' => '\'',
        '“' | '”' => '"',
        _ => c,
    }
}

pub(crate) fn is_in_identifier(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The maximal runs of identifier characters and of Han characters, with their offsets.
pub(crate) fn runs(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(|c| is_in_identifier(c) || is_han(c))?;
        let rest = &text[start..];
        // An identifier is ASCII, so its end is found without decoding.
        let length = if rest.starts_with(is_han) {
            rest.find(|c| !is_han(c))
        } else {
            rest.bytes().position(|byte| !is_in_identifier(byte.into()))
        };
        end = start + length.unwrap_or(rest.len());
        Some((start, &text[start..end]))
    })
}

/// Runs of letters and digits, and single Han characters, with their offsets.
pub(crate) fn pieces(text: &str) -> Vec<(usize, &str)> {
    let mut pieces = Vec::new();
    for (mut at, run) in runs(text) {
        for piece in run.split_inclusive(|c| c == '_' || is_han(c)) {
            pieces.push((at, piece.trim_end_matches('_')));
            at += piece.len();
        }
    }
    pieces.retain(|(_, piece)| !piece.is_empty());
    pieces
}

/// Lower-cases and stems `word` in place, and returns whether it is worth keeping.
fn normalise(word: &mut String) -> bool {
    word.make_ascii_lowercase();
    if word.is_empty() || word.len() > MAX_TERM_BYTES || RULES.words.stop.0.contains(word) {
        return false;
    }
    let mut suffixes = RULES.words.suffixes.iter();
    if let Some((suffix, ending)) = suffixes.find(|(suffix, _)| has_suffix(word, suffix)) {
        word.replace_range(word.len() - suffix.len().., ending);
    }
    true
}

/// Compared from the end, where most words differ at once; indexing spends much of its time here.
fn has_suffix(word: &str, suffix: &str) -> bool {
    word.as_bytes().last() == suffix.as_bytes().last()
        && word.len() >= suffix.len() + MIN_STEM_BYTES
        && word.bytes().rev().zip(suffix.bytes().rev()).all(|(a, b)| a == b)
}

pub(crate) fn word(piece: &str) -> Option<String> {
    let mut word = piece.to_owned();
    normalise(&mut word).then_some(word)
}

/// The words that lines are compared by. Case never splits one, since logs get lower-cased.
pub(crate) fn words(text: &str) -> Vec<String> {
    pieces(text).into_iter().filter_map(|(_, piece)| word(piece)).collect()
}

pub(crate) fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
        && (word.starts_with("0x") || word.bytes().all(|b| b.is_ascii_hexdigit()))
}

/// Calls `emit` with each identifier, whole and in parts, and each pair of Han characters.
pub(crate) fn each_term(text: &str, mut emit: impl FnMut(&str)) {
    let mut term = String::new();
    for (at, mut run) in runs(text) {
        if run.starts_with(is_han) {
            let last_pair = run.len().saturating_sub(2 * HAN_BYTES);
            for start in (0..=last_pair).step_by(HAN_BYTES) {
                emit(&run[start..run.len().min(start + 2 * HAN_BYTES)]);
            }
            continue;
        }
        // Most runs are plain words, which have no parts.
        if run.bytes().all(|byte| byte.is_ascii_lowercase()) {
            run.clone_into(&mut term);
            if normalise(&mut term) {
                emit(&term);
            }
            continue;
        }
        // CMake's -DNAME_OF_OPTION.
        if text[..at].ends_with('-') && run.starts_with('D') && run.contains('_') {
            run = &run[1..];
        }
        term.clear();
        term.extend(run.split('_'));
        if normalise(&mut term) {
            emit(&term);
        }
        let whole_length = run.trim_matches('_').len();
        for part in parts(run).filter(|part| part.len() > 1 && part.len() < whole_length) {
            part.clone_into(&mut term);
            if normalise(&mut term) {
                emit(&term);
            }
        }
    }
}

fn parts(identifier: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = (1..=identifier.len()).filter(|&at| starts_part(identifier.as_bytes(), at));
    ends.map(move |end| &identifier[std::mem::replace(&mut start, end)..end])
}

/// Parts end at underscores, between letters and digits, and before a capitalised word.
fn starts_part(identifier: &[u8], at: usize) -> bool {
    let Some(&this) = identifier.get(at) else { return true };
    let last = identifier[at - 1];
    let is_before_lower_case = identifier.get(at + 1).is_some_and(u8::is_ascii_lowercase);
    let starts_word =
        this.is_ascii_uppercase() && (last.is_ascii_lowercase() || is_before_lower_case);
    last == b'_' || this == b'_' || last.is_ascii_digit() != this.is_ascii_digit() || starts_word
}

pub(crate) fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    each_term(text, |term| terms.push(term.to_owned()));
    terms
}

/// The terms, with their offsets, of a text in which a space follows every term.
pub(crate) fn finished_terms(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next_start = 0;
    memchr::memchr_iter(b' ', text.as_bytes()).map(move |end| {
        let start = std::mem::replace(&mut next_start, end + 1);
        (start, &text[start..end])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_count_whole_and_in_parts() {
        assert_eq!(terms("rms_norm_f32"), ["rmsnormf32", "rms", "norm", "32"]);
        assert_eq!(terms("RMSNorm"), terms("rms_norm"));
        assert_eq!(terms("-DGGML_CUDA=ON"), terms("GGML_CUDA"));
    }

    #[test]
    fn han_text_counts_in_pairs() {
        assert_eq!(terms("昇腾910输出为空，慢"), ["昇腾", "910", "输出", "出为", "为空", "慢"]);
    }
}
