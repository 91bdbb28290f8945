//! `en.md` and `zh.md`: a title, a summary and sections.

use std::collections::BTreeSet;
use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use serde::{Deserialize, Serialize};

use super::anchors::{HeadingId, HeadingIds};
use super::bodies::{Bodies, DigestedBodies, MAX_COPIED_BYTES, join};
use super::markdown::{self, Parsed, Spanned};
use super::part::Part;
use super::values::Lang;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::input::Source;
use crate::text::{closest, digest, regex};

const MAX_NESTING: usize = 32;

#[derive(Debug, Clone, Default, Hash, Serialize, Deserialize)]
pub(crate) struct Prose {
    /// Plain text.
    pub(crate) title: String,
    /// Markdown; may be empty.
    pub(crate) summary: String,
    pub(crate) sections: Vec<Section>,
    /// Only where the bodies no longer give it, as when comments were taken out of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    digest: Option<String>,
    #[serde(skip)]
    pub(crate) heading_ids: Vec<HeadingId>,
    /// Whether placeholders were taken out of it.
    #[serde(skip)]
    pub(crate) is_unfinished: bool,
}

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub(crate) struct Section {
    /// A part's anchor, or `section-N` for the Nth other section: the same in every language.
    pub(crate) anchor: String,
    pub(crate) heading: String,
    pub(crate) markdown: String,
}

#[derive(Clone)]
struct Heading {
    level: HeadingLevel,
    text: String,
    part: Option<Part>,
    span: Range<usize>,
    id: String,
    /// In a list, a quotation or a fold, where it cannot start a section.
    is_nested: bool,
}

impl Heading {
    fn required_part(&self) -> Option<Part> {
        self.part.filter(|part| Part::REQUIRED.contains(part))
    }
}

impl Prose {
    pub(super) fn read(
        source: &Source,
        parsed: &Parsed,
        lang: Lang,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        faults.extend(too_deep(source, &parsed.events));
        let outline = Outline::of(headings(&parsed.events));
        if outline.title.is_none() {
            faults.push(source.fault(Code::MissingTitle, 0..usize::MAX, "this file has no title"));
        }
        faults.extend(front_matter(source));
        let mut bodies = Bodies::of(&source.text, parsed);
        let mut prose = Self::cut(source.text.len(), &outline, |span| bodies.at(span));
        if bodies.copied_bytes > MAX_COPIED_BYTES {
            let message = "its footnotes and links come to over 1 MiB, counted in each section";
            faults.push(source.fault(Code::Limit, 0..0, message));
        }
        let with_comments = Self::with_comments(&source.text);
        prose.digest = with_comments.as_ref().map(Self::digest).filter(|it| *it != prose.digest());

        let absent = Part::REQUIRED.into_iter().filter(|&part| prose.part(part).is_empty());
        let mut unwritten = Vec::new();
        for part in absent {
            if with_comments.as_ref().is_some_and(|whole| !whole.part(part).is_empty()) {
                faults.push(commented_out(source, parsed, part, lang));
            } else {
                unwritten.push(missing(source, &outline.sections, part, lang));
            }
        }
        match unclosed_fence(source, &parsed.events) {
            Some(cause) if !unwritten.is_empty() => faults.push(cause),
            _ => faults.append(&mut unwritten),
        }
        prose
    }

    /// The prose if comments and folds were ordinary text, which is how digests read it.
    /// `None` if that cannot make a difference.
    fn with_comments(text: &str) -> Option<Self> {
        if !text.contains("]:") && !regex!(r"<(!--|(?i-u:details))").is_match(text) {
            return None;
        }
        // The replacements keep every offset.
        let inert = regex!(r"(?i)<!(--)|<d(etails)").replace_all(text, "<x$1$2");
        let outline = Outline::of(headings(&markdown::parse(&inert)));
        let bodies = DigestedBodies::of(text);
        Some(Self::cut(text.len(), &outline, |span| bodies.at(span)))
    }

    /// Cuts a text of this `length` at its headings. What comes before the first is the summary.
    fn cut(length: usize, outline: &Outline, mut body: impl FnMut(Range<usize>) -> String) -> Self {
        let ends: Vec<_> = outline.sections.iter().map(|h| h.span.start).chain([length]).collect();
        let mut prose = Self::default();
        match &outline.title {
            Some(title) => {
                prose.title.clone_from(&title.text);
                prose.summary = join(&body(0..title.span.start), &body(title.span.end..ends[0]));
                prose.add_id(title, Part::Summary.anchor(), false);
            }
            None => prose.summary = body(0..ends[0]),
        }
        prose.add_subheadings(outline, 0..ends[0], Part::Summary.anchor());

        let mut others = 0;
        for (heading, &end) in outline.sections.iter().zip(&ends[1..]) {
            let anchor = match heading.part {
                Some(part) => part.anchor().to_owned(),
                None => {
                    others += 1;
                    format!("section-{others}")
                }
            };
            prose.add_section(heading, &anchor, body(heading.span.end..end));
            prose.add_subheadings(outline, heading.span.end..end, &anchor);
        }
        prose
    }

    fn add_section(&mut self, heading: &Heading, anchor: &str, markdown: String) {
        let earlier = self.sections.iter().position(|section| section.anchor == anchor);
        self.add_id(heading, anchor, earlier.is_some());
        if heading.part == Some(Part::Summary) {
            self.summary = join(&self.summary, &markdown);
        } else if let Some(first) = earlier {
            // A part that comes twice becomes a subsection of its first place.
            self.sections[first].markdown += &format!("\n\n### {}\n\n{markdown}", heading.text);
        } else {
            let heading = heading.text.clone();
            self.sections.push(Section { anchor: anchor.into(), heading, markdown });
        }
    }

    fn add_subheadings(&mut self, outline: &Outline, within: Range<usize>, section: &str) {
        for heading in outline.subheadings.iter().filter(|h| within.contains(&h.span.start)) {
            self.add_id(heading, section, true);
        }
    }

    fn add_id(&mut self, heading: &Heading, section: &str, is_subheading: bool) {
        let id = heading.id.clone();
        self.heading_ids.push(HeadingId { id, section: section.into(), is_subheading });
    }

    /// A part's Markdown; empty if it is absent.
    pub(crate) fn part(&self, part: Part) -> &str {
        if part == Part::Summary {
            return &self.summary;
        }
        let section = self.sections.iter().find(|section| section.anchor == part.anchor());
        section.map_or("", |section| &section.markdown)
    }

    pub(crate) fn other_sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| section.anchor.starts_with("section-"))
    }

    /// The summary's Markdown, then each section's.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.summary.as_str())
            .chain(self.sections.iter().map(|s| s.markdown.as_str()))
    }

    /// The quick answer as plain text, or the scenario if there is none.
    pub(crate) fn lead(&self) -> String {
        markdown::plain(if self.summary.is_empty() {
            self.part(Part::Scenario)
        } else {
            &self.summary
        })
    }

    pub(crate) fn first_step(&self) -> String {
        let steps = self.part(Part::Steps);
        let first = markdown::list_items(steps).first().copied().unwrap_or(steps);
        // A single line holds neither a code block nor a table.
        if !first.trim_end().contains('\n') && !first.contains("    ") {
            return markdown::plain(first);
        }
        let commands = markdown::code_blocks(first).concat();
        let rows = markdown::table_rows(first).join("\n");
        format!("{}\n{commands}{rows}", markdown::paragraphs(first)).trim().to_owned()
    }

    /// The digest that a file of this text would have.
    pub(crate) fn digest_of(text: &str, lang: Lang) -> String {
        let source = Source::new(String::new(), text.into());
        Self::read(&source, &Parsed::of(text), lang, &mut Vec::new()).digest()
    }

    /// Call it before changing the text, so that a translation stays current.
    pub(super) fn keep_digest(&mut self) {
        self.digest = Some(self.digest());
    }

    /// Ignores how the text is wrapped. Stored records hold it, so its input must never change.
    pub(crate) fn digest(&self) -> String {
        if let Some(digest) = &self.digest {
            return digest.clone();
        }
        let parts = std::iter::once(self.title.as_str()).chain(self.bodies());
        digest(parts.map(|part| part.split_whitespace().collect::<String>()))
    }
}

/// A file's headings, by what they do.
struct Outline {
    title: Option<Heading>,
    sections: Vec<Heading>,
    subheadings: Vec<Heading>,
}

impl Outline {
    fn of(all: Vec<Heading>) -> Self {
        let mut outer: Vec<_> = all.iter().filter(|heading| !heading.is_nested).cloned().collect();
        let title = take_title(&mut outer);
        let sections = section_headings(outer);
        let used: BTreeSet<_> = title.iter().chain(&sections).map(|h| h.span.start).collect();
        let subheadings = all.into_iter().filter(|h| !used.contains(&h.span.start)).collect();
        Self { title, sections, subheadings }
    }
}

/// Every heading but those in footnotes.
fn headings(events: &[Spanned]) -> Vec<Heading> {
    let mut found = Vec::new();
    let mut ids = HeadingIds::default();
    let mut open_tags = Vec::new();
    let mut open_folds = 0;
    for (index, (event, span)) in events.iter().enumerate() {
        if let Event::Start(Tag::Heading { level, .. }) = event
            && !open_tags.contains(&TagEnd::FootnoteDefinition)
        {
            let inside =
                events[index..].split(|e| matches!(e.0, Event::End(TagEnd::Heading(_)))).next();
            let text = markdown::words(inside.unwrap_or_default());
            let part = Part::named(&text);
            // A record cannot do without its title and required parts, so these count in a fold.
            let is_needed = found.is_empty() || part.is_some_and(|it| Part::REQUIRED.contains(&it));
            let is_nested = !open_tags.is_empty() || (open_folds > 0 && !is_needed);
            let id = ids.next(&text);
            found.push(Heading { level: *level, text, part, span: span.clone(), id, is_nested });
        }
        match event {
            Event::Start(_) if open_tags.len() == MAX_NESTING => break,
            Event::Start(tag) => open_tags.push(tag.to_end()),
            Event::End(_) => drop(open_tags.pop()),
            Event::Html(html) if markdown::starts_fold(html) => open_folds += 1,
            Event::Html(html) if **html == *markdown::FOLD_END => open_folds -= 1,
            _ => {}
        }
    }
    found
}

fn too_deep(source: &Source, events: &[Spanned]) -> Option<Diagnostic> {
    let mut depth = 0;
    for (event, span) in events {
        match event {
            Event::Start(_) if depth == MAX_NESTING => {
                let message = format!("Markdown is nested more than {MAX_NESTING} deep");
                return Some(source.fault(Code::Limit, span.clone(), message));
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Removes the first heading if it is the title. One that names a part, such as `Cause`, is the
/// title only as an H1 at the very top.
fn take_title(headings: &mut Vec<Heading>) -> Option<Heading> {
    let first = headings.first()?;
    let is_at_top = first.level == HeadingLevel::H1 && first.span.start == 0;
    if first.text.is_empty() || (first.part.is_some() && !is_at_top) {
        return None;
    }
    Some(headings.remove(0))
}

/// Keeps the headings that start a section. The others are subheadings within one.
fn section_headings(headings: Vec<Heading>) -> Vec<Heading> {
    let top = headings.iter().filter(|h| h.required_part().is_some()).map(|h| h.level).min();
    let top = top.unwrap_or(HeadingLevel::H2).max(HeadingLevel::H2);
    let mut seen: Vec<_> =
        headings.iter().filter(|h| h.level <= top).filter_map(Heading::required_part).collect();
    let mut kept = Vec::new();
    for heading in headings {
        if heading.level <= top {
            kept.push(heading);
        } else if let Some(part) = heading.required_part()
            && !seen.contains(&part)
        {
            // A required part that is written only as a subheading still counts.
            seen.push(part);
            kept.push(heading);
        }
    }
    kept
}

fn front_matter(source: &Source) -> Option<Diagnostic> {
    let found = regex!(r"\A\s*(---|\+\+\+) *\n[\w-]+ *[:=]").captures(&source.text)?.get(1)?;
    let fault = source.fault(Code::Syntax, found.range(), "a record's prose has no front matter");
    Some(fault.help("move these facts to incident.toml, and start the file with `# ` and a title"))
}

/// A code block that has swallowed a heading.
fn unclosed_fence(source: &Source, events: &[Spanned]) -> Option<Diagnostic> {
    let (_, span) = events.iter().find(|(event, span)| {
        matches!(event, Event::Start(Tag::CodeBlock(_)))
            && source.text[span.clone()].contains("\n## ")
    })?;
    let span = span.clone();
    let fault =
        source.fault(Code::MissingSection, span, "this code block hides the sections after it");
    Some(fault.help("close it with ``` on a line of its own"))
}

/// Only a warning, since records that were written when comments were shown must still build.
fn commented_out(source: &Source, parsed: &Parsed, part: Part, lang: Lang) -> Diagnostic {
    let name = part.heading(lang);
    let heading = source.text.find(&format!("# {name}")).unwrap_or(0);
    let comment = parsed.comments.iter().find(|comment| comment.end > heading);
    let message = format!("the section `{name}` is commented out, so the page lacks it");
    let fault = source.fault(Code::MissingSection, comment.cloned().unwrap_or(0..0), message);
    Diagnostic { severity: Severity::Warning, ..fault.help("write it outside `<!--` and `-->`") }
}

fn missing(source: &Source, headings: &[Heading], part: Part, lang: Lang) -> Diagnostic {
    let name = part.heading(lang);
    if let Some(empty) = headings.iter().find(|heading| heading.part == Some(part)) {
        let fault = source.fault(
            Code::MissingSection,
            empty.span.clone(),
            format!("the section `{name}` is empty"),
        );
        return fault.help("write it; a sentence is enough");
    }
    let misspelt =
        headings.iter().find(|h| h.part.is_none() && closest(&h.text, part.names()).is_some());
    let next = headings.iter().find(|heading| heading.part > Some(part));
    // `**Cause**` and `##Cause` look like headings, but are not.
    let unmarked = regex!(r"(?m)^[#*]*([^\n#*]{2,40})[*:： ]*$")
        .captures_iter(&source.text)
        .find(|line| Part::named(&line[1]) == Some(part))
        .map(|line| line.get_match().range());
    let near = misspelt.or(next).or(headings.last()).map(|heading| heading.span.clone());
    let span = unmarked.or(near).unwrap_or(0..0);
    let fault =
        source.fault(Code::MissingSection, span, format!("the section `{name}` is missing"));
    fault.help(format!("add `## {name}` on a line of its own")).suggest(misspelt.map(|_| name))
}
