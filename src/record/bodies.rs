//! Cuts a Markdown file into bodies that can each be parsed alone.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::markdown::{self, Parsed};
use crate::text::{printable, regex};

/// Each is looked for in every section.
const MAX_DEFINITIONS: usize = 200;
/// A definition is copied to each section that uses it, which could multiply a file's size.
pub(super) const MAX_COPIED_BYTES: usize = 1 << 20;

pub(super) struct Bodies<'a> {
    text: &'a str,
    comments: &'a [Range<usize>],
    definitions: Vec<Definition>,
    pub(super) copied_bytes: usize,
}

/// Of a link or a footnote.
struct Definition {
    /// `[label]`, in lower case.
    label: String,
    written: String,
    start: usize,
}

impl<'a> Bodies<'a> {
    pub(super) fn of(text: &'a str, parsed: &'a Parsed) -> Self {
        let footnotes = parsed.events.iter().filter_map(|(event, span)| {
            matches!(event, Event::Start(Tag::FootnoteDefinition(_))).then_some(span)
        });
        let mut definitions = Vec::new();
        for span in footnotes.chain(&parsed.link_definitions).take(MAX_DEFINITIONS) {
            let written = printable(markdown::without(text, span.clone(), &parsed.comments).trim());
            let label = written.split_inclusive("]:").next().unwrap_or_default();
            let label = label.trim_end_matches(':').to_lowercase();
            definitions.push(Definition { label, written, start: span.start });
        }
        Self { text, comments: &parsed.comments, definitions, copied_bytes: 0 }
    }

    /// The text of `span` without its comments, and the definitions from elsewhere that it uses.
    pub(super) fn at(&mut self, span: Range<usize>) -> String {
        let mut body = trimmed(&markdown::without(self.text, span.clone(), self.comments));
        if self.definitions.is_empty() {
            return body;
        }
        let mut unused: Vec<_> =
            self.definitions.iter().filter(|it| !span.contains(&it.start)).collect();
        // A footnote can use further definitions.
        let mut added = body.clone();
        while !unused.is_empty() && !added.is_empty() && self.copied_bytes <= MAX_COPIED_BYTES {
            let lower = added.to_lowercase();
            let used = unused.extract_if(.., |definition| lower.contains(&definition.label));
            added = used.map(|it| it.written.as_str()).collect::<Vec<_>>().join("\n\n");
            self.copied_bytes += added.len();
            body = join(&body, &added);
        }
        body
    }
}

/// Bodies as the digest of a translation covers them: with comments, and with every line that
/// looks like a definition.
pub(super) struct DigestedBodies<'a> {
    text: &'a str,
    /// Each `[label]` in lower case, and its whole line.
    lines: Vec<(String, &'a str)>,
}

impl<'a> DigestedBodies<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let found = regex!(r"(?m)^(\[[^\]\n]+\]): +\S+.*$").captures_iter(text);
        let found = found.take(MAX_DEFINITIONS).map(|line| line.extract::<1>());
        Self { text, lines: found.map(|(line, [label])| (label.to_lowercase(), line)).collect() }
    }

    pub(super) fn at(&self, span: Range<usize>) -> String {
        let mut body = trimmed(&self.text[span]);
        for (label, line) in &self.lines {
            if !body.contains(line) && body.to_lowercase().contains(label) {
                body = join(&body, line);
            }
        }
        body
    }
}

fn trimmed(body: &str) -> String {
    printable(body.trim_end().trim_start_matches('\n'))
}

pub(super) fn join(first: &str, second: &str) -> String {
    format!("{first}\n\n{second}").trim_matches('\n').to_owned()
}
