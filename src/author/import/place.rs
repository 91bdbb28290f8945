//! Decides where each block of a write-up belongs.

use super::blocks::{Block, Kind, LABEL_LEVEL, is_command};
use super::headings::{self, fact_named, part_named, part_suggested_by};
use super::logs::{is_log, is_source};
use super::paragraph::{self, BareLines};
use super::placed::{Placed, excerpt};
use crate::record::{Lang, Part, web_address};
use crate::text::{fenced, one_line, regex};

/// A longer answer in a form's field is more than a value.
const MAX_SETTING_CHARS: usize = 80;
/// What GitHub writes for an empty field of a form.
pub(super) const NO_RESPONSE: &str = "_No response_";

#[derive(Clone, PartialEq)]
enum Place {
    /// Before any heading.
    Preamble,
    Part(Part),
    /// A section of the write-up's own.
    Other,
    /// A field of the issue form.
    Fact(String),
    /// A field about the machine, in another project's form.
    Setting(String),
    Advert,
}

impl Placed {
    pub(super) fn place_all(&mut self, blocks: &[Block], lang: Lang) {
        let top = section_level(blocks);
        let has_scenario = blocks.iter().any(|block| block.heads() == Some(Part::Scenario));
        let mut place = Place::Preamble;
        let mut is_under_heading = false;
        // A label such as `**Log**` is about one fenced block. After that the text goes on.
        let mut interrupted = None;
        for block in blocks {
            is_under_heading |= block.level().is_some_and(|level| level < LABEL_LEVEL);
            if !is_under_heading && let Some((part, text)) = labelled_aside(block) {
                self.content(&block.with_text(text), &Place::Part(part));
                continue;
            }
            if let Some(level) = block.level() {
                let labels_log = level == LABEL_LEVEL && block.heads() == Some(Part::Error);
                interrupted = labels_log.then(|| place.clone());
            }
            match (&block.kind, &place) {
                (Kind::Heading(level), _) => place = self.heading(block, *level > top, place),
                (_, Place::Advert) if is_postscript(block) => {
                    self.note(block.line, "kept as unplaced text");
                    self.content(block, &place);
                }
                (_, Place::Advert) => self.drop_advert(block),
                _ if is_advert(block) => self.drop_advert(block),
                _ if block.text.trim() == NO_RESPONSE || block.text.trim().is_empty() => {}
                (_, Place::Fact(key)) => {
                    if self.set_fact(key, &block.text).is_none() {
                        self.note(block.line, &format!("kept the {key} as unplaced text"));
                        self.unplaced.push(format!("{key}: {}", block.text));
                    }
                }
                (_, Place::Setting(name)) => self.setting(name, block),
                (_, Place::Preamble) if has_scenario && !is_log(block) => {
                    self.content(block, &Place::Part(Part::Summary));
                }
                (_, Place::Preamble) => self.content(block, &Place::Part(Part::Scenario)),
                _ => self.content(block, &place),
            }
            if matches!(block.kind, Kind::Code(_))
                && let Some(earlier) = interrupted.take()
            {
                place = earlier;
            }
        }
        if !self.unplaced.is_empty() {
            let heading = if lang == Lang::Zh { "未归类的内容" } else { "Unplaced text" };
            self.outline.other_sections.push((heading.into(), std::mem::take(&mut self.unplaced)));
        }
    }

    /// Returns the place of the text below the heading.
    fn heading(&mut self, block: &Block, is_nested: bool, current: Place) -> Place {
        let title = &block.text;
        let unnumbered = headings::unnumbered(title);
        if let Some(key) = fact_named(title) {
            return Place::Fact(key);
        }
        if !is_nested && headings::is_setting(title) {
            return Place::Setting(title.clone());
        }
        if headings::is_advert(title) {
            self.drop_advert(block);
            return Place::Advert;
        }
        if let Some(part) = part_named(title) {
            // A subheading starts a part only once. Later ones of its name belong to their section.
            let is_first = !self.outline.parts.contains_key(&part) && current != Place::Part(part);
            if !is_nested || block.level() == Some(LABEL_LEVEL) || is_first {
                return Place::Part(part);
            }
        }
        if is_nested && matches!(current, Place::Part(_) | Place::Other) {
            self.push(&current, format!("### {title}"));
            return current;
        }
        if let Some(part) = part_suggested_by(title) {
            let name = part.heading(Lang::En);
            self.note(block.line, &format!("guessed that “{title}” belongs under {name}"));
            self.outline.add(part, format!("### {unnumbered}"));
            return Place::Part(part);
        }
        self.note(block.line, &format!("kept “{title}” as a section of its own"));
        self.outline.other_sections.push((unnumbered.into(), Vec::new()));
        Place::Other
    }

    fn setting(&mut self, name: &str, block: &Block) {
        let checklist = Place::Part(Part::Checklist);
        let value = one_line(&block.text);
        if block.kind == Kind::Text && value.chars().count() <= MAX_SETTING_CHARS {
            self.push(&checklist, format!("- {name}: {value}"));
            // A program's version goes to `versions`.
            if !name.to_lowercase().ends_with("version") {
                self.add_setting(name, &value);
            }
        } else {
            self.push(&checklist, format!("{name}:"));
            self.content(block, &checklist);
        }
    }

    fn content(&mut self, block: &Block, place: &Place) {
        let part = if let Place::Part(part) = place { Some(*part) } else { None };
        if part == Some(Part::Error) && block.kind == Kind::Text && !is_marked_up(block) {
            return self.unfenced_logs(block);
        }
        if part == Some(Part::Error) && block.kind != Kind::Text && !is_source(block) {
            return self.add_error(&block.text);
        }
        if part == Some(Part::Scenario) && is_log(block) {
            self.note(block.line, "guessed that this is a log, and moved it to [[errors]]");
            return self.add_error(&block.text);
        }
        let bare_lines = match part {
            Some(Part::Steps) => BareLines::Numbered,
            Some(Part::Checklist) => BareLines::Bulleted,
            _ => BareLines::Paragraphs,
        };
        let markdown = match (&block.kind, part) {
            (Kind::Code(language), _) => fenced(&block.text, language),
            _ if is_bare_log(block) => fenced(&block.text, "text"),
            (_, Some(Part::Sources)) => {
                paragraph::markdown(&self.sources(block), block.is_markdown, bare_lines)
            }
            _ => paragraph::markdown(&block.text, block.is_markdown, bare_lines),
        };
        self.push(place, markdown);
    }

    /// Takes the addresses, and returns the lines that say more than an address.
    fn sources(&mut self, block: &Block) -> String {
        let reference = regex!(
            r"https?://[!-'*-;=?-Z^-~]+(?:\([A-Za-z0-9_%-]+\)|[A-Za-z0-9/])|([A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+) ?#([0-9]+)"
        );
        for found in reference.captures_iter(&block.text) {
            let url = found.get(1).map_or(found[0].to_owned(), |repository| {
                format!("https://github.com/{}/issues/{}", repository.as_str(), &found[2])
            });
            if !self.facts.sources.contains(&url) && web_address(&url).is_some() {
                if url != found[0] {
                    self.note(block.line, &format!("guessed that {} is {url}", &found[0]));
                }
                self.facts.sources.push(url);
            }
        }
        let mut lines: Vec<_> = block.text.lines().collect();
        lines.retain(|line| reference.replace_all(line, "").contains(char::is_alphabetic));
        lines.join("\n")
    }

    fn drop_advert(&mut self, block: &Block) {
        self.note(block.line, &format!("dropped as an advert: {}", excerpt(&block.text)));
    }

    fn push(&mut self, place: &Place, markdown: String) {
        let blocks = match (place, self.outline.other_sections.last_mut()) {
            (Place::Part(part), _) => self.outline.parts.entry(*part).or_default(),
            (Place::Other, Some((_, blocks))) => blocks,
            _ => &mut self.unplaced,
        };
        if !markdown.is_empty() {
            blocks.push(markdown);
        }
    }
}

/// The level of the headings that start a section: that of the parts, if the text names any.
fn section_level(blocks: &[Block]) -> usize {
    let named = blocks.iter().filter(|block| block.heads().is_some());
    let of_parts = named.filter_map(Block::level).min();
    of_parts.or(blocks.iter().filter_map(Block::level).min()).unwrap_or(LABEL_LEVEL)
}

/// A paragraph above the first heading may carry a label, as in `快速结论：…`.
fn labelled_aside(block: &Block) -> Option<(Part, &str)> {
    if block.kind != Kind::Text {
        return None;
    }
    let found = regex!(r"(?s)^\**([^:：*\n]{2,20})\**[:：]\**\s*(.+)").captures(&block.text)?;
    let part = Part::named(&found[1]).filter(|&part| part != Part::Error)?;
    Some((part, found.get(2)?.as_str()))
}

/// A pasted log, rather than a sentence or a step that quotes one.
fn is_bare_log(block: &Block) -> bool {
    is_log(block) && !regex!(r"(?m)`|^([-*]|\d+\.) ").is_match(&block.text)
}

/// A picture, a quotation or a list item's code is not itself the text of a log.
fn is_marked_up(block: &Block) -> bool {
    block.is_markdown && regex!(r"^\s*(!\[|```|~~~|> |`[^`]+`$)").is_match(&block.text)
}

fn is_advert(block: &Block) -> bool {
    regex!(
        r"(?i)^\W*(推广链接|广告[:：]|affiliate link|sponsored:|subscribe(!|$| now| to (my|our)))"
    )
    .is_match(&block.text)
}

/// Whether a block below an advert is the author's own later addition.
fn is_postscript(block: &Block) -> bool {
    matches!(block.kind, Kind::Code(_))
        || is_command(block.text.trim())
        || regex!(r"(?i)^\W*(update|edit|p\.?s\b|更新|补充|后记)").is_match(&block.text)
}
