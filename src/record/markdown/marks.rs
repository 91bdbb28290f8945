//! Marks that steer the parser. They are put into the text before parsing and taken out after.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use pulldown_cmark::CowStr;

use crate::text::{is_han, is_wide, regex};

/// A noncharacter, which the parser takes for a letter. Placed after `<` it stops raw HTML;
/// placed between punctuation and `*` it lets `**注意：**后文` close.
const LETTER: &str = "\u{fdd0}";
/// Escapes a `$` that neither opens nor closes a formula.
const ESCAPE: &str = "\u{fdd1}\\";
/// These make a `<details>` tag a processing instruction, which ends with its line. As an HTML
/// block it would run to the next blank line, and could swallow a heading or half of a fence.
const FOLD_START: &str = "<?\u{fdd2}";
const FOLD_END: &str = "\u{fdd2}?>";

pub(super) struct Marked<'a> {
    pub(super) text: Cow<'a, str>,
    /// In the order of the text.
    marks: Vec<Mark>,
}

struct Mark {
    in_marked: Range<usize>,
    in_original: usize,
}

/// A mark, and the place in the original text where it goes.
type Insertion = (usize, &'static str);

impl<'a> Marked<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let mut insertions = Vec::new();
        // Most texts have none of these, which one quick pass shows.
        if memchr::memchr3(b'<', b'*', b'$', text.as_bytes()).is_some() {
            insertions.extend(around_folds(text));
            insertions.extend(against_tags(text));
            insertions.extend(around_chinese_emphasis(text));
            insertions.extend(against_dollars(text));
        }
        if insertions.is_empty() {
            return Self { text: text.into(), marks: Vec::new() };
        }
        insertions.sort_by_key(|&(at, _)| at);

        let mut marked = String::with_capacity(text.len());
        let mut marks = Vec::new();
        let mut copied = 0;
        for (at, mark) in insertions {
            marked.push_str(&text[copied..at]);
            let start = marked.len();
            marked.push_str(mark);
            marks.push(Mark { in_marked: start..marked.len(), in_original: at });
            copied = at;
        }
        marked.push_str(&text[copied..]);
        Self { text: marked.into(), marks }
    }

    /// Where a span of the marked text is in the original.
    pub(super) fn original(&self, span: Range<usize>) -> Range<usize> {
        self.original_offset(span.start)..self.original_offset(span.end)
    }

    fn original_offset(&self, at: usize) -> usize {
        let earlier = self.marks.partition_point(|mark| mark.in_marked.start < at);
        match self.marks[..earlier].last() {
            Some(mark) => mark.in_original + at.saturating_sub(mark.in_marked.end),
            None => at,
        }
    }
}

pub(super) fn unmarked(text: CowStr) -> CowStr<'static> {
    // In UTF-8 every mark has these two bytes, and bytes are far quicker to search than characters.
    static MARK_BYTES: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"\xef\xb7"));
    if MARK_BYTES.find(text.as_bytes()).is_none() {
        return text.into_static();
    }
    // Outside code, the parser has already taken the backslash of an escape.
    let marks = regex!(r"<\?\x{fdd2}|\x{fdd2}\?>|\x{fdd1}\\?|\x{fdd0}");
    marks.replace_all(&text, "").into_owned().into()
}

/// `<details>` with its summary, or `</details>`.
pub(super) fn fold_pattern() -> &'static regex::Regex {
    regex!(
        r#"(?ix) </details\s*> | <details (?<open> \s+open (?:="[a-z]*")? )? \s*>
           (?: [\s>]* <summary> (?<summary> \s* [^\n]*? \s* ) </summary> )?"#
    )
}

fn around_folds(text: &str) -> Vec<Insertion> {
    let mut insertions = Vec::new();
    if !text.contains('<') {
        return insertions;
    }
    for found in fold_pattern().find_iter(text) {
        if !text[..found.start()].ends_with('\\') {
            insertions.extend([(found.start(), FOLD_START), (found.end(), FOLD_END)]);
        }
    }
    insertions
}

/// Leaves the parser only autolinks, comments and `<br>`.
fn against_tags(text: &str) -> Vec<Insertion> {
    let last_comment_end = LazyCell::new(|| text.rfind("-->"));
    let mut insertions = Vec::new();
    for (at, _) in text.match_indices('<') {
        let rest = &text[at..];
        if regex!(r"(?i)\A<br */?>").is_match(rest) {
            // Alone on a line, it would start an HTML block.
            if starts_line(&text[..at]) {
                insertions.push((at, LETTER));
            }
            continue;
        }
        let is_autolink =
            regex!(r"\A<(https?://|mailto:|[0-9A-Za-z][0-9A-Za-z_.+-]*@[0-9A-Za-z.-]+>)")
                .is_match(rest);
        // A comment that is never closed would hide the rest of the file.
        let is_comment = rest.starts_with("<!--") && *last_comment_end > Some(at);
        if !is_autolink && !is_comment {
            insertions.push((at + 1, LETTER));
        }
    }
    insertions
}

/// Whether only indentation and the markers of lists and quotations are on the last line.
fn starts_line(before: &str) -> bool {
    let before = before.trim_end_matches(|c: char| c.is_ascii_digit() || " \t>*+-.)".contains(c));
    before.is_empty() || before.ends_with('\n')
}

fn around_chinese_emphasis(text: &str) -> Vec<Insertion> {
    let mut insertions = Vec::new();
    for (at, _) in text.match_indices('*') {
        let before = text[..at].chars().next_back().unwrap_or(' ');
        if before == '*' {
            continue;
        }
        let rest = text[at..].trim_start_matches('*');
        let after = rest.chars().next().unwrap_or(' ');
        if stops_emphasis(before, after) && before != '\\' {
            insertions.push((at, LETTER));
        } else if stops_emphasis(after, before) {
            insertions.push((text.len() - rest.len(), LETTER));
        }
    }
    insertions
}

/// CommonMark wants a space outside a `*` that has punctuation inside it. Chinese has no spaces.
fn stops_emphasis(inner: char, outer: char) -> bool {
    !inner.is_alphanumeric()
        && !inner.is_whitespace()
        && (is_han(outer) || (is_wide(inner) && outer.is_alphanumeric()))
}

/// The parser would read a formula from `$5` to a `$` in the code span after it.
fn against_dollars(text: &str) -> Vec<Insertion> {
    let formula = regex!(r"\A(\$\$[^$`]+\$\$|\$[^\s$`]([^$`\n]*[^\s$`])?\$)");
    let mut insertions = Vec::new();
    let mut formula_end = 0;
    for (at, _) in text.match_indices('$') {
        if at < formula_end || text[..at].ends_with('\\') {
            continue;
        }
        let end = formula.find(&text[at..]).map(|found| at + found.end());
        match end {
            // In `$HOME/$USER`, the second `$` starts a variable.
            Some(end) if !text[end..].starts_with(starts_variable) => formula_end = end,
            _ => insertions.push((at, ESCAPE)),
        }
    }
    insertions
}

fn starts_variable(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '{' || c == '('
}
