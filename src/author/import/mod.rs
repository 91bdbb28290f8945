//! `import`: existing write-ups as drafts. Whatever is dropped or guessed is reported.
//!
//! 1. `inputs` lists the files, and `page` takes each through the next three steps.
//! 2. `html`, `thread`, `restructured`, `front_matter` and `dialects` reduce it to text. `blocks`
//!    finds its structure and `title` its title, and `problems` cuts it into one piece a draft.
//! 3. `place` puts each block in a section, by `headings` and `cues`, and `paragraph` marks it up.
//!    `logs` lifts the errors, or failing that the `messages` that sentences quote.
//! 4. `names` and `stated` read the facts from the text, and `marks` marks its code.
//! 5. When every draft has one of the `ids`, `links` connects them and finds their `images`, and
//!    they are written.

mod blocks;
mod code;
mod cues;
mod dialects;
mod front_matter;
mod headings;
mod html;
mod ids;
mod images;
mod inputs;
mod links;
mod logs;
mod marks;
mod messages;
mod names;
mod page;
mod paragraph;
mod place;
mod placed;
mod problems;
mod restructured;
mod sentences;
mod stated;
mod thread;
mod title;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use self::ids::Ids;
use self::inputs::Input;
use self::links::Destinations;
use self::page::{Page, Reader};
use super::{Written, draft};
use crate::catalog::Catalog;
use crate::index;
use crate::record::Id;

/// What became of one file.
pub(crate) struct Imported {
    pub(crate) file: PathBuf,
    /// About the file as a whole.
    pub(crate) notes: Vec<String>,
    pub(crate) drafts: Vec<Written>,
    pub(crate) error: Option<anyhow::Error>,
}

impl Imported {
    fn new(file: &Path) -> Self {
        Self { file: file.into(), notes: Vec::new(), drafts: Vec::new(), error: None }
    }
}

/// A page that is ready to be written.
struct Planned {
    input: Input,
    page: Page,
    ids: Vec<Id>,
}

/// One bad file does not stop the rest.
pub(crate) fn import(
    root: &Path,
    paths: &[PathBuf],
    id: Option<&Id>,
    may_split: bool,
    catalog: &Catalog,
) -> Vec<Imported> {
    let reader = Reader { catalog, names: index::names(catalog), may_split };
    let mut outcomes = Vec::new();
    let mut all = Vec::new();
    let mut given_out = Ids::default();
    let mut destinations = Destinations::default();
    for input in find_inputs(root, paths, &mut outcomes) {
        let mut outcome = Imported::new(&input.file);
        match plan(input, id, &reader, &mut given_out) {
            Ok(Some(planned)) => {
                destinations.add(&planned.input, &planned.page, &planned.ids);
                all.push(planned);
                continue;
            }
            Ok(None) => outcome.notes.push("skipped, as it holds no write-up".into()),
            Err(error) => outcome.error = Some(error),
        }
        outcomes.push(outcome);
    }
    for planned in all {
        let mut outcome = Imported::new(&planned.input.file);
        outcome.error = write(root, planned, &destinations, &mut outcome).err();
        outcomes.push(outcome);
    }
    outcomes
}

/// What there is to say about a folder is added to `outcomes`.
fn find_inputs(root: &Path, paths: &[PathBuf], outcomes: &mut Vec<Imported>) -> Vec<Input> {
    let mut all = Vec::new();
    for path in paths {
        let mut outcome = Imported::new(path);
        let found = inputs::find(path, root, &mut outcome.notes);
        if found.is_empty() {
            outcome.error = Some(anyhow!("it holds no write-up"));
        }
        outcomes.push(outcome);
        all.extend(found);
    }
    all
}

fn plan(
    input: Input,
    id: Option<&Id>,
    reader: &Reader,
    given_out: &mut Ids,
) -> Result<Option<Planned>> {
    let Some(page) = reader.read(&input)? else { return Ok(None) };
    let ids = given_out.of(&page, id)?;
    Ok(Some(Planned { input, page, ids }))
}

fn write(
    root: &Path,
    planned: Planned,
    destinations: &Destinations,
    outcome: &mut Imported,
) -> Result<()> {
    let Planned { input, mut page, ids } = planned;
    // A page is taken whole or not at all, so every draft is tried before the first is written.
    for (draft, id) in page.drafts.iter_mut().zip(&ids) {
        destinations.rewrite(&mut draft.placed, id, &input);
        draft::ensure_free(root, id)?;
        draft::ensure_within_limits(&draft.placed.facts, draft.lang, &draft.placed.outline)?;
    }
    outcome.notes = page.notes;
    for (draft, id) in page.drafts.into_iter().zip(&ids) {
        let placed = draft.placed;
        let folder = draft::write(root, id, &placed.facts, &[(draft.lang, placed.outline)])?;
        outcome.drafts.push(Written { folder, notes: placed.notes });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn no_word_of_a_write_up_is_lost(lines in prop::collection::vec(
            "(|# |### |• |一、|1\\. |\t|```\n|快速结论：|\\$ )(|Cause|报错原文|Steps:|Sources|CUDA error: |__a__ |a\tb\t|中文。)", 1..25,
        )) {
            let text: String = lines.iter().enumerate().map(|(n, line)| match n % 3 {
                0 => format!("{line}\n"),
                _ => format!("{line}word{n}x\n{}", "\n".repeat(n % 2)),
            }).collect();
            prop_assume!(!text.trim().is_empty());
            let catalog = Catalog::default();
            let reader = Reader { catalog: &catalog, names: index::names(&catalog), may_split: false };
            let input = Input { file: "a.txt".into(), ..Input::default() };
            let page = reader.convert(&text, &input).unwrap().unwrap();
            let placed = &page.drafts[0].placed;
            let kept = format!("{:?} {} {:?}", placed.outline.title, placed.all_text(), placed.facts.errors);
            for n in (0..lines.len()).filter(|n| n % 3 != 0) {
                prop_assert!(kept.contains(&format!("word{n}x")), "word{n}x of {text:?} is not in {kept}");
            }
        }
    }
}
