//! The headings, code and paragraphs of a text, whether or not it is marked up.

use super::code::closes;
use super::headings::{self, part_named};
use crate::record::Part;
use crate::text::{is_han, regex};

const MAX_HEADING_CHARS: usize = 60;
/// Below every real heading: that of a name such as `**Cause**` on a line of its own.
pub(super) const LABEL_LEVEL: usize = 7;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Kind {
    /// In plain text, every heading counts as level 2.
    Heading(usize),
    /// With its language, which may be empty.
    Code(String),
    Text,
}

#[derive(Debug, Clone)]
pub(super) struct Block {
    pub(super) kind: Kind,
    /// Exactly as written, without a heading's marks or a fence.
    pub(super) text: String,
    pub(super) line: usize,
    pub(super) is_markdown: bool,
}

pub(super) fn split(text: &str, is_markdown: bool) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut is_open = false;
    let mut lines = text.lines().zip(1..).peekable();
    while let Some((text, line)) = lines.next() {
        let block = Block { kind: Kind::Text, text: text.into(), line, is_markdown };
        let in_paragraph = std::mem::take(&mut is_open);
        if text.trim().is_empty() {
            continue;
        }
        if let Some(opening) = regex!(r"^([ \t]*)(`{3,}|~{3,})([^`]*)$").captures(text) {
            let following = lines.by_ref().map(|(line, _)| line);
            let code: Vec<_> =
                following.take_while(|line| !closes(line.trim(), &opening[2])).collect();
            blocks.extend(fenced_block(&opening, &code.join("\n"), line));
        } else if let Some((level, title)) = heading(text, is_markdown, in_paragraph) {
            blocks.push(Block {
                kind: Kind::Heading(level),
                text: headings::cleaned(title),
                ..block
            });
        } else if !in_paragraph
            && let Some((underline, _)) =
                lines.next_if(|(next, _)| regex!(r"^(={3,}|-{3,}) *$").is_match(next))
        {
            let level = if underline.starts_with('=') { 1 } else { 2 };
            blocks.push(Block {
                kind: Kind::Heading(level),
                text: headings::cleaned(text),
                ..block
            });
        } else {
            match blocks.last_mut() {
                Some(paragraph) if in_paragraph => paragraph.text += &format!("\n{text}"),
                _ => blocks.push(block),
            }
            is_open = true;
        }
    }
    blocks
}

/// `opening` holds the indentation, the fence and what follows it. An empty block is dropped.
fn fenced_block(opening: &regex::Captures, code: &str, line: usize) -> Option<Block> {
    let indent = &opening[1];
    let label = opening[3].trim();
    let is_language = regex!(r"^[\w+-]{0,12}$").is_match(label);
    if code.trim().is_empty() && regex!("^[a-z]*$").is_match(label) {
        return None;
    }
    // An indented fence belongs to the list item above it.
    if indent.is_empty() && is_language && !code.trim().is_empty() {
        let kind = Kind::Code(label.into());
        return Some(Block { kind, text: code.into(), line, is_markdown: true });
    }
    let text = format!("{}\n{code}\n{indent}{}", &opening[0], &opening[2]);
    Some(Block { kind: Kind::Text, text, line, is_markdown: true })
}

fn heading(line: &str, is_markdown: bool, in_paragraph: bool) -> Option<(usize, &str)> {
    if let Some(marked) = regex!(r"^(#{1,6})\s+(.*?)(?:\s+#+)?\s*$").captures(line) {
        // In plain text, `# ` more often starts a comment among commands.
        let title = marked.get(2)?.as_str();
        // In an issue, it is also the prompt of a command that was pasted without a fence.
        if marked[1].len() == 1 && is_command(title) && title.contains(['/', '=']) {
            return None;
        }
        return (is_markdown || part_named(title).is_some()).then_some((marked[1].len(), title));
    }
    let title = line.trim().trim_matches('*').trim_end_matches([':', '：']).trim_matches('*');
    let is_short = title.chars().count() <= MAX_HEADING_CHARS && !title.ends_with(['。', '.']);
    let is_numbered = regex!("^[一二三四五六七八九十]+、").is_match(title);
    let is_bare = title == line.trim_end() && title.starts_with(char::is_uppercase);
    // "Error:" on a line of a log, or "1. Verify" in a list, is no heading.
    let is_named = part_named(title).is_some()
        && !(in_paragraph && title.is_ascii() && (is_markdown || !is_bare))
        && !regex!(r"^([-•|>]|\* )").is_match(line);
    let is_heading = is_short
        && !line.starts_with([' ', '\t'])
        && (is_numbered || is_named || headings::is_advert(title));
    let level = if is_markdown && is_named && !is_numbered { LABEL_LEVEL } else { 2 };
    is_heading.then_some((level, title))
}

impl Block {
    /// Of a heading.
    pub(super) fn level(&self) -> Option<usize> {
        match self.kind {
            Kind::Heading(level) => Some(level),
            _ => None,
        }
    }

    /// The part of a record that it names, if it is a heading.
    pub(super) fn heads(&self) -> Option<Part> {
        match self.kind {
            Kind::Heading(_) => part_named(&self.text),
            _ => None,
        }
    }

    pub(super) fn with_text(&self, text: &str) -> Self {
        Self { kind: self.kind.clone(), text: text.into(), ..*self }
    }
}

pub(super) fn is_command(line: &str) -> bool {
    let start = regex!(
        r"^(\$ |\( *cd |[A-Z][A-Z0-9_]*=\S|\./\S|(sudo|export|source|cd|python3?|pip3?|cmake|make|git|docker|curl|conda|ollama|vllm|sha256sum|llama-\w+|nvidia-smi) \S)"
    );
    start.is_match(line) && !line.contains(is_han) && !line.ends_with('.')
}
