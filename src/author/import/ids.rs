//! The ids of the drafts: from the file's name, the title, or the problem's heading.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};

use super::page::{Draft, Page};
use crate::record::Id;
use crate::text::{digest, regex, slug};

/// Of the page's name and of a heading, when an id has both.
const MAX_HALF_CHARS: usize = 36;
/// Of a given id, before a number is added.
const MAX_STEM_CHARS: usize = 74;
/// Less than this of a Chinese name or title is a stray letter or number.
const MIN_NAME_CHARS: usize = 3;

/// The ids given out in this import. One that exists on disk is not avoided, but refused later:
/// that way a second run doubles nothing.
#[derive(Default)]
pub(super) struct Ids(BTreeSet<String>);

impl Ids {
    /// One for each draft. With `given`, the first has that id and the others are numbered.
    pub(super) fn of(&mut self, page: &Page, given: Option<&Id>) -> Result<Vec<Id>> {
        let mut ids = Vec::new();
        for (draft, number) in page.drafts.iter().zip(1..) {
            let wanted = match given {
                Some(id) => id.to_string(),
                None if draft.is_section => section_id(page, draft, number),
                None => page_id(page, draft),
            };
            ids.push(Id::try_from(self.unused(wanted)).map_err(|message| anyhow!(message))?);
        }
        Ok(ids)
    }

    fn unused(&mut self, wanted: String) -> String {
        let mut id = wanted.clone();
        let mut number = 1;
        while !self.0.insert(id.clone()) {
            number += 1;
            id = format!("{}-{number}", whole_words(&wanted, MAX_STEM_CHARS));
        }
        id
    }
}

fn page_id(page: &Page, draft: &Draft) -> String {
    let candidates = [ascii_slug(&page.name), ascii_slug(draft.placed.title())];
    if let Some(id) = candidates.iter().find(|id| id.len() >= MIN_NAME_CHARS) {
        return id.clone();
    }
    nameless_id(page)
}

/// For a page with no usable name. A digest makes it the same in every run.
fn nameless_id(page: &Page) -> String {
    format!("imported-{}", digest([page.name.as_bytes()]))
}

fn section_id(page: &Page, draft: &Draft, number: usize) -> String {
    let mut prefix = ascii_slug(&page.name);
    // Every project has a page of such a name, so its program tells them apart.
    if regex!("^(faqs?|troubleshooting|)$").is_match(&prefix)
        && let Some(program) = draft.placed.facts.software.first()
    {
        prefix = ascii_slug(program);
    }
    if prefix.is_empty() {
        prefix = nameless_id(page);
    }
    let prefix = whole_words(&prefix, MAX_HALF_CHARS);
    let title = draft.placed.title();
    let filler =
        regex!(r"(?i)^how (to|do i) (fix|solve|handle|resolve) (the )?(problem of |error )?");
    let words = ascii_slug(&filler.replace(title, ""));
    let words = words.strip_prefix(&format!("{prefix}-")).unwrap_or(&words);
    if words == prefix || words.len() < MIN_NAME_CHARS {
        return format!("{prefix}-{number}");
    }
    format!("{prefix}-{}", whole_words(words, MAX_HALF_CHARS))
}

fn ascii_slug(text: &str) -> String {
    slug(&text.replace(|c: char| !c.is_ascii(), " "))
}

/// The start of an ASCII slug.
fn whole_words(slug: &str, most: usize) -> &str {
    if slug.len() <= most {
        return slug;
    }
    slug[..=most].rsplit_once('-').map_or(&slug[..most], |(words, _)| words)
}
