//! Markdown laid out for a terminal.

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use textwrap::core::display_width;

use super::terminal::{ACCENT, BOLD, DIM, PLAIN, pad, paint, wrap};
use crate::record::markdown;
use crate::render::alert_name;

/// How far each level of a list is indented, which is also the room for an item's marker.
const LIST_COLUMNS: usize = 3;
/// Of the line under a heading.
const MAX_RULE_COLUMNS: usize = 60;

#[derive(Default)]
struct Page {
    lines: Vec<String>,
    /// The paragraph, heading or cell being read.
    text: String,
    /// The marker of an item whose first line is still to come.
    marker: String,
    /// For each open list, its next number if it has numbers.
    lists: Vec<Option<u64>>,
    table: Vec<Vec<String>>,
    /// The addresses of the open links.
    links: Vec<String>,
    /// How many open elements make the text bold.
    bold: usize,
    in_code: bool,
}

pub(super) fn layout(text: &str) -> String {
    let mut page = Page::default();
    markdown::parse(text).into_iter().for_each(|(event, _)| page.take(event));
    page.lines.join("\n").trim().to_owned()
}

impl Page {
    fn take(&mut self, event: Event) {
        match event {
            Event::Text(code) if self.in_code => {
                let indent = self.indent();
                for line in code.lines() {
                    self.lines.push(format!("{indent}    {}", paint(ACCENT, line)));
                }
            }
            Event::Text(text) => {
                self.text += &paint(if self.bold > 0 { BOLD } else { PLAIN }, &text)
            }
            Event::Code(code) => self.text += &paint(ACCENT, &code),
            Event::SoftBreak => self.text.push(' '),
            // A row of a table has only one line.
            Event::HardBreak if !self.table.is_empty() => self.text.push(' '),
            Event::Html(_) if !self.table.is_empty() => self.text.push(' '),
            Event::Html(_) => self.flush(),
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                self.text += "~~";
            }
            Event::FootnoteReference(label) => self.text += &paint(DIM, &format!("[{label}]")),
            Event::HardBreak => self.text.push('\n'),
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } | Tag::Strong | Tag::TableHead => self.bold += 1,
            Tag::Link { ref dest_url, .. } => self.links.push(dest_url.to_string()),
            Tag::FootnoteDefinition(ref label) => self.text += &paint(DIM, &format!("[{label}] ")),
            Tag::BlockQuote(Some(kind)) => {
                self.text += &paint(BOLD, &format!("[{}] ", alert_name(kind).to_uppercase()));
            }
            Tag::CodeBlock(_) => {
                self.flush();
                self.in_code = true;
            }
            Tag::List(first) => {
                self.flush();
                self.lists.push(first);
            }
            Tag::Item => {
                let mut marker = " -".to_owned();
                if let Some(Some(number)) = self.lists.last_mut() {
                    marker = format!("{number}.");
                    *number += 1;
                }
                self.marker = pad(&marker, LIST_COLUMNS);
            }
            _ => {}
        }
        if matches!(tag, Tag::TableHead | Tag::TableRow) {
            self.table.push(Vec::new());
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::TableHead => self.bold -= 1,
            TagEnd::Link => {
                if let Some(address) = self.links.pop()
                    && address.starts_with("http")
                    && !self.text.ends_with(&address)
                {
                    self.text += &paint(DIM, &format!(" <{address}>"));
                }
            }
            TagEnd::TableCell => {
                if let Some(row) = self.table.last_mut() {
                    row.push(std::mem::take(&mut self.text));
                }
            }
            TagEnd::Table => self.finish_table(),
            TagEnd::Heading(level) => {
                self.bold -= 1;
                let width = display_width(&self.text).min(MAX_RULE_COLUMNS);
                self.flush();
                match level {
                    HeadingLevel::H1 => self.lines.push(paint(DIM, &"═".repeat(width))),
                    HeadingLevel::H2 => self.lines.push(paint(DIM, &"─".repeat(width))),
                    _ => {}
                }
            }
            TagEnd::Item => self.flush(),
            TagEnd::Paragraph | TagEnd::CodeBlock | TagEnd::List(_) => {
                self.flush();
                self.in_code = false;
                if matches!(tag, TagEnd::List(_)) {
                    self.lists.pop();
                }
                if self.lines.last().is_some_and(|line| !line.is_empty()) {
                    self.lines.push(String::new());
                }
            }
            _ => {}
        }
    }

    fn indent(&self) -> String {
        " ".repeat(LIST_COLUMNS * self.lists.len())
    }

    fn flush(&mut self) {
        if !self.text.is_empty() {
            let indent = self.indent();
            let marker = std::mem::take(&mut self.marker);
            let first = format!("{}{marker}", &indent[marker.len().min(indent.len())..]);
            self.lines.push(wrap(&std::mem::take(&mut self.text), &first, &indent));
        }
    }

    fn finish_table(&mut self) {
        let rows = std::mem::take(&mut self.table);
        let mut widths = vec![0; rows.first().map_or(0, Vec::len)];
        for row in &rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = display_width(cell).max(*width);
            }
        }
        for row in &rows {
            let cells: Vec<_> =
                row.iter().zip(&widths).map(|(cell, &width)| pad(cell, width)).collect();
            self.lines.push(format!("{}  {}", self.indent(), cells.join("  ").trim_end()));
        }
        self.lines.push(String::new());
    }
}
