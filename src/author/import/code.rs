//! Tells the code in Markdown from its prose, so that rewriting the prose never changes a log.

use regex::{Captures, Regex};

use crate::text::regex;

/// A run of whole lines.
pub(super) enum Piece<'a> {
    Prose(&'a str),
    /// With its fences.
    Fenced(&'a str),
}

/// Together the pieces are the text. A fence counts at any depth of a list or a quotation.
pub(super) fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut open_fence: Option<&str> = None;
    let mut start = 0;
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        let line_start = end;
        end += line.len();
        let bare = line.trim_start_matches([' ', '\t', '>']).trim_end();
        if let Some(fence) = open_fence {
            if closes(bare, fence) {
                pieces.push(Piece::Fenced(&text[start..end]));
                start = end;
                open_fence = None;
            }
        } else if let Some(found) = regex!(r"^(?:[-*] |\d+\. )?(`{3,}|~{3,})[^`]*$").captures(bare)
        {
            pieces.push(Piece::Prose(&text[start..line_start]));
            start = line_start;
            open_fence = found.get(1).map(|fence| fence.as_str());
        }
    }
    let rest = &text[start..];
    pieces.push(if open_fence.is_some() { Piece::Fenced(rest) } else { Piece::Prose(rest) });
    pieces
}

/// Whether a trimmed line ends the block that `fence` opened.
pub(super) fn closes(line: &str, fence: &str) -> bool {
    line.starts_with(fence) && line.trim_matches(['`', '~']).is_empty()
}

/// The text with `change` applied to all but its fenced blocks.
pub(super) fn map_prose(text: &str, mut change: impl FnMut(&str) -> String) -> String {
    let mut changed = String::new();
    for piece in pieces(text) {
        match piece {
            Piece::Prose(prose) => changed += &change(prose),
            Piece::Fenced(code) => changed += code,
        }
    }
    changed
}

/// Replaces each match that starts neither in a fenced block nor between backticks.
pub(super) fn replace(
    text: &str,
    pattern: &Regex,
    mut replacement: impl FnMut(&Captures) -> String,
) -> String {
    map_prose(text, |prose| {
        let mut spans = regex!("``[^\n]*?``|`[^`\n]*`").find_iter(prose).peekable();
        let replaced = pattern.replace_all(prose, |found: &Captures| {
            let start = found.get_match().start();
            while spans.next_if(|span| span.end() <= start).is_some() {}
            if spans.peek().is_some_and(|span| span.start() < start) {
                return found[0].to_owned();
            }
            replacement(found)
        });
        replaced.into_owned()
    })
}

/// The prose alone.
pub(super) fn prose(text: &str) -> String {
    let mut all = String::new();
    for piece in pieces(text) {
        if let Piece::Prose(prose) = piece {
            all += prose;
        }
    }
    all
}
