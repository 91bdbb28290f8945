//! The stretch of a record's text that shows most of the words searched for, with those words marked.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;

use crate::log::terms::is_in_identifier;
use crate::text::is_han;

/// Choosing a stretch compares each occurrence with every other, so only the first ones count.
const MAX_OCCURRENCES: usize = 200;
/// A longer word is an identifier, and half of one says more than none.
const MAX_DROPPED_WORD_CHARS: usize = 20;

#[derive(Debug, Serialize)]
pub(super) struct Piece {
    text: String,
    marked: bool,
}

/// All of `text`, cut where the sought words begin and end.
pub(super) fn highlight(text: &str, is_sought: &dyn Fn(&str) -> bool) -> Vec<Piece> {
    let chars: Vec<char> = text.chars().collect();
    let mut pieces = Vec::new();
    let mut copied = 0;
    for span in sought_spans(&chars, is_sought) {
        pieces.push(Piece { text: String::from_iter(&chars[copied..span.start]), marked: false });
        copied = span.end;
        pieces.push(Piece { text: String::from_iter(&chars[span]), marked: true });
    }
    pieces.push(Piece { text: String::from_iter(&chars[copied..]), marked: false });
    pieces
}

/// About `length` characters of `text`, with an ellipsis on each side that was cut.
pub(super) fn excerpt(text: &str, length: usize, is_sought: &dyn Fn(&str) -> bool) -> Vec<Piece> {
    let chars: Vec<char> = text.chars().collect();
    let mut spans = sought_spans(&chars, is_sought);
    spans.truncate(MAX_OCCURRENCES);

    // The opening is the summary, so a later stretch has to show more words, not just as many.
    let mut start = 0;
    let mut most_words = distinct_words(&chars, &spans, 0..length);
    for span in &spans {
        let from = lead_in(&chars, span.start, length);
        let words = distinct_words(&chars, &spans, from..from + length);
        if words > most_words {
            start = from;
            most_words = words;
        }
    }

    let end = chars.len().min(start + length);
    let mut stretch = String::from_iter(&chars[start..end]);
    if end < chars.len() {
        stretch = format!("{}…", without_last_word(&stretch));
    }
    if start > 0 {
        stretch.insert(0, '…');
    }
    highlight(&stretch, is_sought)
}

/// Where an excerpt starts so that a few words come before `position`: after a space between a
/// tenth and a fifth of its length earlier, or, in text without spaces, at a fifth.
fn lead_in(chars: &[char], position: usize, length: usize) -> usize {
    let earliest = position.saturating_sub(length / 5);
    let latest = position.saturating_sub(length / 10);
    match chars[earliest..latest].iter().rposition(|&c| c == ' ') {
        Some(space) => earliest + space + 1,
        None => earliest,
    }
}

fn distinct_words(chars: &[char], spans: &[Range<usize>], window: Range<usize>) -> usize {
    let mut words = BTreeSet::new();
    for span in spans {
        if window.start <= span.start && span.end <= window.end {
            words.insert(String::from_iter(&chars[span.clone()]).to_ascii_lowercase());
        }
    }
    words.len()
}

/// Drops the last word, which the cut may have halved.
fn without_last_word(text: &str) -> &str {
    match text.rsplit_once(' ') {
        Some((kept, word))
            if word.len() <= MAX_DROPPED_WORD_CHARS && word.chars().all(is_in_identifier) =>
        {
            kept
        }
        _ => text,
    }
}

/// The sought words, and the sought pairs of Han characters, with those that touch joined.
fn sought_spans(chars: &[char], is_sought: &dyn Fn(&str) -> bool) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for word in words(chars) {
        if !is_sought(&String::from_iter(&chars[word.clone()])) {
            continue;
        }
        match spans.last_mut() {
            Some(last) if last.end >= word.start => last.end = word.end,
            _ => spans.push(word),
        }
    }
    spans
}

/// Each identifier, and each pair of neighbouring Han characters, as the index has them.
fn words(chars: &[char]) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut at = 0;
    while at < chars.len() {
        let letters = chars[at..].iter().take_while(|&&c| is_in_identifier(c)).count();
        if letters > 0 {
            words.push(at..at + letters);
            at += letters;
            continue;
        }
        if is_han(chars[at]) && chars.get(at + 1).is_some_and(|&next| is_han(next)) {
            words.push(at..at + 2);
        }
        at += 1;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The excerpt as one text, with the marked pieces in brackets.
    fn drawn(text: &str, length: usize, sought: &[&str]) -> String {
        let pieces = excerpt(text, length, &|word| sought.contains(&word));
        pieces
            .into_iter()
            .map(|Piece { text, marked }| if marked { format!("[{text}]") } else { text })
            .collect()
    }

    #[test]
    fn the_stretch_with_most_distinct_words_is_shown() {
        let text = "cache cache cache and then a long way further on the cache is full again today, they say";
        assert_eq!(drawn(text, 30, &["cache", "full"]), "…the [cache] is [full] again today,…");
    }

    #[test]
    fn without_a_sought_word_the_opening_is_shown_in_whole_words() {
        assert_eq!(drawn("The driver is too old", 16, &[]), "The driver is…");
        assert_eq!(drawn("Short", 16, &[]), "Short");
        assert_eq!(drawn("", 16, &[]), "");
    }

    #[test]
    fn overlapping_han_pairs_are_one_mark() {
        assert_eq!(drawn("🚀非法内存访问。", 20, &["内存", "存访", "访问"]), "🚀非法[内存访问]。");
    }
}
