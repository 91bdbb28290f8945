//! Guessing what a misspelt name was meant to be.

use super::{fold, head};

/// Comparing takes time in the product of the two lengths.
const MAX_COMPARED_CHARS: usize = 100;
/// A name may have one typing error for this many characters, up to `MAX_TYPOS`.
const CHARS_PER_TYPO: usize = 3;
const MAX_TYPOS: usize = 4;

/// The candidate that `typed` is most likely a misspelling of; the first, if several are as close.
pub(crate) fn closest<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = fold(head(typed, MAX_COMPARED_CHARS));
    let length = typed.chars().count();
    let allowed = (length / CHARS_PER_TYPO).clamp(1, MAX_TYPOS);
    let mut best = None;
    let mut fewest_typos = allowed + 1;
    for name in candidates {
        // Lengths rule out most names, before the slower folding and comparing.
        if name.len() + allowed < length {
            continue;
        }
        let folded = fold(name);
        if folded.chars().count().abs_diff(length) > allowed {
            continue;
        }
        // Each character that was not typed at all is an error, and counting those is quick.
        if folded.chars().filter(|&c| !typed.contains(c)).count() >= fewest_typos {
            continue;
        }
        let typos = strsim::osa_distance(&typed, &folded);
        if typos < fewest_typos {
            fewest_typos = typos;
            best = Some(name);
        }
    }
    best
}

/// The end of a message that offers what was probably meant.
pub(crate) fn did_you_mean(meant: Option<&str>) -> String {
    meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}
