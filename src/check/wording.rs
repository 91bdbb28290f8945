//! Text that would be published wrong: mangled by Markdown, garbled, or not written yet.

use std::collections::BTreeSet;
use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use crate::diagnostic::{Code, Diagnostic};
use crate::input::{Source, decode};
use crate::record::markdown::{Parsed, Spanned};
use crate::record::{PLACEHOLDER, Record};
use crate::text::{regex, shorten};

/// Of garbled text in one file. Each is compared with every piece of code.
const MAX_SUSPECTS: usize = 200;
const MAX_QUOTED_CHARS: usize = 100;

pub(super) fn check(record: &Record, faults: &mut Vec<Diagnostic>) {
    let facts_file = &record.facts_file;
    if record.incident.facts.draft {
        let message = "this record is a draft, so it is not published";
        faults.push(facts_file.fault_at_key(Code::Draft, "draft", message));
    }
    let left_to_do = regex!(&format!(r"(?m)^# *({PLACEHOLDER}[:：] *(.*))"));
    for found in left_to_do.captures_iter(&facts_file.text) {
        let Some(note) = found.get(1) else { continue };
        let message = format!("left to do: {}", &found[2]);
        faults.push(facts_file.fault(Code::Placeholder, note.range(), message));
    }
    for file in record.prose_files.values() {
        if is_worth_parsing(&file.source.text) {
            check_markdown(&file.source, faults);
        }
    }
}

pub(super) fn check_encoding(record: &Record, faults: &mut Vec<Diagnostic>) {
    faults.extend(record.prose_files.values().filter_map(|file| garbled(&file.source)));
}

/// A plain page may well speak of placeholders, so only what Markdown would lose is reported.
pub(super) fn check_page(source: &Source, faults: &mut Vec<Diagnostic>) {
    let mut found = Vec::new();
    check_markdown(source, &mut found);
    faults.extend(found.into_iter().filter(|fault| fault.code == Code::MangledText));
}

fn garbled(source: &Source) -> Option<Diagnostic> {
    let message = "this text was damaged by a wrong encoding";
    // What UTF-8 looks like after a trip through Windows-1252 or GBK.
    let from_utf8 = regex!("\u{fffd}|锟斤拷|â€|ï¼|ã€|銆[傘佸傚傝]|锛[屽岃氬]");
    if let Some(span) = find_outside_code(&source.text, from_utf8) {
        return Some(source.fault(Code::Garbled, span, message));
    }
    // What the ’t, ’s, ’r, ’v, ’l, ’m and ’d of Windows-1252 look like when read as GBK.
    let span = find_outside_code(&source.text, regex!("[A-Za-z][抰抯抮抳抣抦抎]"))?;
    Some(source.fault(Code::Garbled, span, message).help(decode::western_advice(&source.path)))
}

/// In code, garbled text is quoted output.
fn find_outside_code(text: &str, pattern: &regex::Regex) -> Option<Range<usize>> {
    let mut suspects = pattern.find_iter(text).take(MAX_SUSPECTS);
    suspects.find(|found| !is_in_code(text, found.start())).map(|found| found.range())
}

fn is_in_code(text: &str, offset: usize) -> bool {
    regex!("(?s)```.*?```|`[^`\n]*`").find_iter(text).any(|code| code.range().contains(&offset))
}

/// Parsing is slow, and most files hold nothing that `check_markdown` could object to.
fn is_worth_parsing(text: &str) -> bool {
    // As one pattern, single characters and words are far slower to search for.
    let markup = regex!(r"[*\\|]|\]:|!\[|(?-u:\b)_");
    let placeholders = regex!(&format!("{PLACEHOLDER}|TBD|FIXME|待[补填]|(?i:lorem)"));
    let is_suspect = |piece: &&str| markup.is_match(piece) || placeholders.is_match(piece);
    let pieces: Vec<_> = text.split("```").collect();
    let has_unclosed_fence = pieces.len().is_multiple_of(2);
    has_unclosed_fence || pieces.iter().step_by(2).any(is_suspect)
}

fn check_markdown(source: &Source, faults: &mut Vec<Diagnostic>) {
    let mut in_code_block = false;
    let mut columns = 0;
    let parsed = Parsed::of(&source.text);
    faults.extend(swallowed_lines(source, &parsed));
    for (event, span) in parsed.events {
        match event {
            Event::Start(Tag::Table(alignments)) => columns = alignments.len(),
            Event::Start(Tag::TableRow) => faults.extend(mangled_row(source, span, columns)),
            Event::Start(Tag::CodeBlock(_)) => in_code_block = true,
            Event::End(TagEnd::CodeBlock) => in_code_block = false,
            Event::Start(Tag::Emphasis | Tag::Strong) if is_accidental(&source.text, &span) => {
                let message = "Markdown reads this as emphasis and drops its `*` or `_`";
                faults.push(source.fault(Code::MangledText, span, message));
            }
            Event::Text(_) if !in_code_block => {
                faults.extend(placeholder(source, &span).or_else(|| mangled_path(source, &span)));
                faults.extend(image_with_space(source, &span));
            }
            _ => {}
        }
    }
}

fn placeholder(source: &Source, span: &Range<usize>) -> Option<Diagnostic> {
    let pattern = regex!(&format!(
        r"(?i:lorem ipsum)|^\s*(?:{PLACEHOLDER}|TBD|FIXME|待补充|待填写)(?:[:：.。].*|$)|(?-u:\b){PLACEHOLDER}[:：].*"
    ));
    let found = pattern.find(&source.text[span.clone()])?;
    let quoted = shorten(found.as_str().trim(), MAX_QUOTED_CHARS);
    let message = format!("a placeholder is left: {quoted}");
    Some(source.fault(Code::Placeholder, span.start + found.start()..span.end, message))
}

/// A Windows path in which a backslash stands before punctuation, and so escapes it.
fn mangled_path(source: &Source, span: &Range<usize>) -> Option<Diagnostic> {
    // A step of a path follows a drive or another step. `A\_B\_C` only escapes its underscores.
    let pattern = regex!(r"(?:(?-u:\b)[A-Z]:|\\[^\W_]\w*)\\[._-]\S*|\s\\\\\w+\\\w\S*");
    let found = pattern.find(&source.text[span.clone()])?;
    let path = span.start + found.start()..span.start + found.end();
    Some(source.fault(Code::MangledText, path, "Markdown drops a backslash from this path"))
}

/// A `|` ends a cell even inside backticks, and cells beyond the header's are dropped.
fn mangled_row(source: &Source, span: Range<usize>, columns: usize) -> Option<Diagnostic> {
    let row = source.text[span.clone()].replace(r"\|", "");
    let is_code_cut = regex!("`+[^`]*`+").find_iter(&row).any(|code| code.as_str().contains('|'));
    let cells = row.trim_end_matches(['|', ' ', '\n']).trim_start().trim_start_matches('|');
    let message = if is_code_cut {
        "a `|` ends the table's cell even inside backticks"
    } else if cells.split('|').count() > columns {
        "this row has more cells than the table's header, and Markdown drops the rest"
    } else {
        return None;
    };
    Some(source.fault(Code::MangledText, span, message).help(r"write a `|` in a cell as `\|`"))
}

fn image_with_space(source: &Source, span: &Range<usize>) -> Option<Diagnostic> {
    let found = regex!(r"!\[[^\]]*\]\([^)]* [^)]*\)").find(&source.text[span.clone()])?;
    let image = span.start + found.start()..span.start + found.end();
    let message = "this image is shown as text, because its name has a space";
    Some(source.fault(Code::MangledText, image, message).help("write the space as `%20`"))
}

/// A line such as `[rank0]: Killed` is a link definition, which is never shown.
fn swallowed_lines(source: &Source, parsed: &Parsed) -> Vec<Diagnostic> {
    let used: BTreeSet<_> = parsed.events.iter().filter_map(link_label).collect();
    let mut faults = Vec::new();
    for span in &parsed.link_definitions {
        let Some((label, address)) = source.text[span.clone()].split_once("]:") else { continue };
        // `[//]: # (…)` is a way to write a comment.
        let is_deliberate = regex!(r"^\s*(#|<|\.|/|https?://)").is_match(address);
        if !is_deliberate && !used.contains(&label.trim_start_matches('[').to_lowercase()) {
            let message = "Markdown reads this line as a link definition, and hides it";
            faults.push(source.fault(Code::MangledText, span.clone(), message));
        }
    }
    faults
}

fn link_label((event, _): &Spanned) -> Option<String> {
    match event {
        Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) => Some(id.to_lowercase()),
        _ => None,
    }
}

/// Emphasis inside a word, as in `a*b*c`, or between two identifiers, as in `__a and b__`.
fn is_accidental(text: &str, span: &Range<usize>) -> bool {
    let written = &text[span.clone()];
    let inner = written.trim_matches(['*', '_']);
    let opens_in_word = text[..span.start].ends_with(is_word)
        && inner.starts_with(|c: char| c.is_ascii_graphic() && c != '`');
    let closes_in_word = inner.ends_with(is_word) && text[span.end..].starts_with(is_word);
    let joins_identifiers = written.starts_with('_') && inner.contains('_');
    opens_in_word || closes_in_word || joins_identifiers
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '/' || c == '_'
}
