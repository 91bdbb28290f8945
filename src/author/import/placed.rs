//! The draft that a write-up is becoming, and the facts that it states outright.

use crate::author::draft::blank_facts;
use crate::author::outline::Outline;
use crate::record::{Alias, BACKENDS, Confidence, Date, Facts, Part, Status, Symptom, web_address};
use crate::text::{fold, one_line, regex, shorten, slug};

const EXCERPT_CHARS: usize = 60;

/// Which facts the write-up stated. These always have a value, so that alone does not tell.
#[derive(Clone, Copy, Default)]
pub(super) struct Given {
    pub(super) date: bool,
    pub(super) symptom: bool,
    pub(super) status: bool,
    pub(super) confidence: bool,
}

pub(super) struct Placed {
    pub(super) facts: Facts,
    pub(super) given: Given,
    pub(super) outline: Outline,
    pub(super) unplaced: Vec<String>,
    pub(super) notes: Vec<String>,
    /// Words outside the text that may name its program: tags, or the repository.
    pub(super) context: String,
}

impl Placed {
    pub(super) fn new() -> Self {
        Self {
            facts: blank_facts(),
            given: Given::default(),
            outline: Outline::default(),
            unplaced: Vec::new(),
            notes: Vec::new(),
            context: String::new(),
        }
    }

    /// The start of one of a page's drafts. What must exist only once goes to the first.
    pub(super) fn share(&mut self) -> Self {
        let facts = self.facts.clone();
        self.facts.aliases.clear();
        let parts = std::mem::take(&mut self.outline.parts);
        Self {
            facts,
            given: self.given,
            outline: Outline { title: self.outline.title.clone(), parts, ..Outline::default() },
            unplaced: std::mem::take(&mut self.unplaced),
            notes: Vec::new(),
            context: self.context.clone(),
        }
    }

    /// Empty if it has none.
    pub(super) fn title(&self) -> &str {
        self.outline.title.as_deref().unwrap_or_default()
    }

    /// Tells the author what was done with a line of the write-up.
    pub(super) fn note(&mut self, line: usize, text: &str) {
        self.notes.push(format!("line {line}: {text}"));
    }

    /// The text below all else that says what it is about.
    pub(super) fn with_context(&self, text: &str) -> String {
        format!("{}\n{}\n{text}", self.context, self.title())
    }

    pub(super) fn text_of(&self, parts: &[Part]) -> String {
        let blocks = parts.iter().filter_map(|part| self.outline.parts.get(part)).flatten();
        blocks.map(String::as_str).collect::<Vec<_>>().join("\n\n")
    }

    pub(super) fn all_text(&self) -> String {
        let mut text = self.text_of(&Part::all().collect::<Vec<_>>());
        for (heading, blocks) in &self.outline.other_sections {
            text += &format!("\n\n{heading}\n\n{}", blocks.join("\n\n"));
        }
        text
    }

    pub(super) fn add_alias(&mut self, address: &str) {
        let path = match web_address(address) {
            Some(url) => url[url::Position::BeforePath..].to_owned(),
            None => format!("/{}", address.trim_start_matches('/')),
        };
        match Alias::parse(&path) {
            Ok(alias) if self.facts.aliases.iter().any(|it| it.file() == alias.file()) => {}
            Ok(alias) => self.facts.aliases.push(alias),
            Err(reason) => self.notes.push(format!("cannot redirect {address}: {reason}")),
        }
    }

    /// Takes a fact from front matter or the issue form. `None` if its key or value is not understood.
    pub(super) fn set_fact(&mut self, key: &str, value: &str) -> Option<()> {
        let items = items(value);
        let facts = &mut self.facts;
        match fold(key).as_str() {
            "title" if value.trim().is_empty() => {}
            "title" => self.outline.title = Some(one_line(value)),
            "description" | "summary" => self.outline.add(Part::Summary, one_line(value)),
            "date" | "pubdate" | "publishdate" | "created" => {
                facts.date = Date::parse(value)?;
                self.given.date = true;
            }
            "symptom" => {
                facts.symptom = chosen(Symptom::ALL, value)?;
                self.given.symptom = true;
            }
            "updated" | "lastmod" | "modified" | "lastmodifiedat" => {
                facts.updated = Some(Date::parse(value)?);
            }
            "status" => {
                facts.status = chosen(Status::ALL, value)?;
                self.given.status = true;
            }
            "confidence" => {
                facts.confidence = chosen(Confidence::ALL, value)?;
                self.given.confidence = true;
            }
            "software" => facts.software.extend(items),
            "hardware" => facts.hardware.extend(items),
            "kernel" | "kernels" => facts.kernels.extend(items),
            "model" | "models" => facts.models.extend(items),
            "backend" | "backends" => {
                let known = items.iter().map(|item| chosen(&BACKENDS, item).map(String::from));
                facts.backends.extend(known.collect::<Option<Vec<_>>>()?);
            }
            "source" | "sources" | "url"
                if items.iter().all(|item| web_address(item).is_some()) =>
            {
                facts.sources.extend(items);
            }
            "permalink" | "url" => self.add_alias(value),
            "alias" | "aliases" | "redirectfrom" => {
                for address in items {
                    self.add_alias(&address);
                }
            }
            _ => return None,
        }
        Some(())
    }
}

/// Enough of a text for its author to recognise it in a note.
pub(super) fn excerpt(text: &str) -> String {
    shorten(&one_line(text), EXCERPT_CHARS)
}

/// The items of a list, however it is written.
pub(super) fn items(value: &str) -> Vec<String> {
    let items = regex!(r"[,，、\n]").split(value);
    let bare =
        items.map(|item| item.trim_matches(|c: char| c.is_whitespace() || "[]\"'-".contains(c)));
    bare.filter(|item| !slug(item).is_empty()).map(Into::into).collect()
}

/// The choice that a value names. Those of the issue form are written `English / 中文`.
fn chosen<T: Copy + ToString>(choices: &[T], value: &str) -> Option<T> {
    let word = fold(value.split(" / ").next()?);
    choices.iter().copied().find(|choice| fold(&choice.to_string()) == word)
}
