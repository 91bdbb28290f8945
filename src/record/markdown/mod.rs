//! Markdown as this project reads it: GitHub's, with nearly all HTML as text, and with
//! identifiers, formulas and Chinese emphasis intact.

mod marks;
mod tags;

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use self::marks::{Marked, unmarked};
pub(crate) use self::tags::{FOLD_END, starts_fold};
use crate::text::{is_wide, one_line, printable};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM);

/// Roughly. Growing a list of events costs as much as making them.
const BYTES_AN_EVENT: usize = 24;

pub(crate) type Spanned = (Event<'static>, Range<usize>);

/// A text's events, and the places of what gives no event. All are in the order of the text.
pub(crate) struct Parsed {
    pub(crate) events: Vec<Spanned>,
    pub(crate) comments: Vec<Range<usize>>,
    pub(crate) link_definitions: Vec<Range<usize>>,
}

impl Parsed {
    pub(crate) fn of(text: &str) -> Self {
        let marked = Marked::of(text);
        let parser = Parser::new_ext(&marked.text, OPTIONS);
        let definitions = parser.reference_definitions().iter();
        let mut link_definitions: Vec<_> =
            definitions.map(|(_, definition)| marked.original(definition.span.clone())).collect();
        link_definitions.sort_by_key(|span| span.start);

        let mut events = Vec::with_capacity(text.len() / BYTES_AN_EVENT);
        for (event, span) in parser.into_offset_iter() {
            let span = marked.original(span);
            events.push((as_meant(event, &text[span.clone()]), span));
        }
        let mut comments = Vec::new();
        if events.iter().any(|(event, _)| matches!(event, Event::Html(_) | Event::InlineHtml(_))) {
            events = tags::resolve(text, events, &mut comments);
        }
        join_texts(&mut events);
        if !text.is_ascii() {
            resolve_line_breaks(&mut events);
        }
        Self { events, comments, link_definitions }
    }
}

/// The events of `text`, each with its place in it.
pub(crate) fn parse(text: &str) -> Vec<Spanned> {
    Parsed::of(text).events
}

/// The part `span` of `text`, less the `holes` inside it, which are in order.
pub(crate) fn without(text: &str, span: Range<usize>, holes: &[Range<usize>]) -> String {
    let mut kept = String::new();
    let mut copied = span.start;
    let first = holes.partition_point(|hole| hole.start < span.start);
    for hole in holes[first..].iter().take_while(|hole| hole.end <= span.end) {
        kept.push_str(&text[copied..hole.start.max(copied)]);
        copied = hole.end.max(copied);
    }
    kept + &text[copied..span.end]
}

/// An event without marks, and with the characters that only looked like markup.
fn as_meant(event: Event, written: &str) -> Event<'static> {
    match event {
        Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_dunder(written) => {
            Event::Text("__".into())
        }
        Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
            if is_home_or_estimate(written) =>
        {
            Event::Text("~".into())
        }
        // A formula is shown as its source, since typesetting would need a script and fonts.
        Event::InlineMath(tex) => Event::Code(format!("${}$", unmarked(tex)).into()),
        Event::DisplayMath(tex) => Event::Code(format!("$${}$$", unmarked(tex)).into()),
        Event::Text(text) => Event::Text(unmarked(text)),
        Event::Code(text) => Event::Code(unmarked(text)),
        Event::Html(html) => Event::Html(unmarked(html)),
        Event::InlineHtml(html) => Event::InlineHtml(unmarked(html)),
        Event::Start(tag) => Event::Start(unmarked_tag(tag)),
        other => other.into_static(),
    }
}

fn unmarked_tag(tag: Tag) -> Tag<'static> {
    match tag {
        Tag::Link { link_type: LinkType::Email, dest_url, .. } => Tag::Link {
            link_type: LinkType::Autolink,
            dest_url: format!("mailto:{dest_url}").into(),
            title: "".into(),
            id: "".into(),
        },
        Tag::Link { link_type, dest_url, title, id } => Tag::Link {
            link_type,
            dest_url: unmarked(dest_url),
            title: unmarked(title),
            id: unmarked(id),
        },
        Tag::Image { link_type, dest_url, title, id } => Tag::Image {
            link_type,
            dest_url: unmarked(dest_url),
            title: unmarked(title),
            id: unmarked(id),
        },
        Tag::CodeBlock(CodeBlockKind::Fenced(label)) => {
            Tag::CodeBlock(CodeBlockKind::Fenced(unmarked(label)))
        }
        other => other.into_static(),
    }
}

/// `__global__` is a keyword, not bold text.
fn is_dunder(written: &str) -> bool {
    written.starts_with("__") && written.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}

/// The tildes of `~/a:~/b` and of `~5 s (~)` strike nothing out.
fn is_home_or_estimate(written: &str) -> bool {
    let inner = written.strip_prefix('~').unwrap_or_default();
    inner.starts_with(|c: char| c == '/' || c.is_ascii_digit())
}

fn join_texts(events: &mut Vec<Spanned>) {
    events.dedup_by(|(event, span), (previous, whole)| {
        let (Event::Text(earlier), Event::Text(later)) = (previous, event) else { return false };
        *earlier = (std::mem::replace(earlier, "".into()).into_string() + later).into();
        whole.end = span.end.max(whole.end);
        true
    });
}

/// Chinese has no spaces between words, so a line break inside it is dropped.
fn resolve_line_breaks(events: &mut Vec<Spanned>) {
    fn text(event: &Spanned) -> Option<&str> {
        match &event.0 {
            Event::Text(text) | Event::Code(text) => Some(text),
            _ => None,
        }
    }
    if !events.iter().any(|(event, _)| *event == Event::SoftBreak) {
        return;
    }
    let joins = |at: usize| {
        events[at].0 == Event::SoftBreak
            && events[..at].iter().rev().find_map(text).is_some_and(|t| t.ends_with(is_wide))
            && events[at..].iter().find_map(text).is_some_and(|t| t.starts_with(is_wide))
    };
    let mut dropped = (0..events.len()).map(joins).collect::<Vec<_>>().into_iter();
    events.retain(|_| dropped.next() != Some(true));
}

/// The words of some events on one line, without code blocks and footnotes.
pub(crate) fn words(events: &[Spanned]) -> String {
    let mut plain = String::new();
    let mut skipped_depth = 0_usize;
    for (event, _) in events {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::FootnoteDefinition(_)) => skipped_depth += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::FootnoteDefinition) => {
                skipped_depth = skipped_depth.saturating_sub(1);
            }
            _ if skipped_depth > 0 => {}
            Event::Text(text) | Event::Code(text) => plain.push_str(text),
            // Without its tildes, withdrawn advice would read as advice.
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                plain.push_str("~~");
            }
            Event::Html(_) => plain.push(' '),
            Event::SoftBreak | Event::HardBreak | Event::Start(Tag::List(_)) => plain.push(' '),
            Event::End(
                TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell | TagEnd::Heading(_),
            ) => plain.push(' '),
            _ => {}
        }
    }
    // A character reference such as `&#27;` becomes a control character only here.
    one_line(&printable(&plain))
}

pub(crate) fn plain(text: &str) -> String {
    words(&parse(text))
}

/// Like `plain`, but without tables, which make no sense on one line.
pub(crate) fn paragraphs(text: &str) -> String {
    let mut events = parse(text);
    let tables: Vec<_> = events
        .iter()
        .filter(|e| matches!(e.0, Event::Start(Tag::Table(_))))
        .map(|e| e.1.clone())
        .collect();
    events.retain(|(_, span)| !tables.iter().any(|table| table.contains(&span.start)));
    words(&events)
}

/// Each row in the body of a table, as `cell: cell`.
pub(crate) fn table_rows(text: &str) -> Vec<String> {
    let events = parse(text);
    let mut rows = Vec::new();
    for row in events.split(|(event, _)| *event == Event::Start(Tag::TableRow)).skip(1) {
        let end = row.iter().position(|(event, _)| *event == Event::End(TagEnd::TableRow));
        let cells = row[..end.unwrap_or(0)].split(|it| it.0 == Event::Start(Tag::TableCell));
        rows.push(cells.skip(1).map(words).collect::<Vec<_>>().join(": "));
    }
    rows
}

/// The source of each item of the outermost lists.
pub(crate) fn list_items(text: &str) -> Vec<&str> {
    // Only the structure counts here, so the events need none of the care that `Parsed` takes.
    let marked = Marked::of(text);
    let mut items = Vec::new();
    let mut end = 0;
    for (event, span) in Parser::new_ext(&marked.text, OPTIONS).into_offset_iter() {
        if event == Event::Start(Tag::Item) && span.start >= end {
            end = span.end;
            items.push(&text[marked.original(span)]);
        }
    }
    items
}

/// The content of each code block.
pub(crate) fn code_blocks(text: &str) -> Vec<String> {
    let mut blocks = Vec::new();
    for pair in parse(text).windows(2) {
        if let [(Event::Start(Tag::CodeBlock(_)), _), (Event::Text(code), _)] = pair {
            blocks.push(code.to_string());
        }
    }
    blocks
}
