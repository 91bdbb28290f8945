//! `init`, `new`, `import`, `translated` and `rename`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::args::Ci;
use super::terminal::{self, DIM, GOOD, paint};
use super::{Answered, ask};
use crate::author::{self, Imported};
use crate::catalog::Catalog;
use crate::record::{Forge, Genre, Id, Lang};
use crate::text::visible_line;

const NEXT: &str = "Next: `faultbook check` lists what is left to write";

pub(super) fn init(folder: &Path, with_built_in: bool, ci: Ci) -> Answered {
    let forge = match ci {
        Ci::Github => Some(Forge::Github),
        Ci::Gitlab => Some(Forge::Gitlab),
        Ci::None => None,
    };
    let started = author::init(folder, with_built_in, forge)?;
    for (name, is_written) in started.files {
        let state = if is_written { paint(GOOD, "created") } else { paint(DIM, "kept   ") };
        terminal::result(&format!("{state} {name}"))?;
    }
    started.notes.iter().for_each(|note| terminal::note(note));
    terminal::message(&format!(
        "Next, in {}: set base_url and the title in site/config.toml, then run `faultbook serve --open`",
        terminal::path(folder)
    ));
    Ok(true)
}

pub(super) fn new(root: &Path, id: &Id, is_guide: bool, log: Option<&Path>) -> Answered {
    let kind = if is_guide { Genre::Guide } else { Genre::Incident };
    let log = log.map(ask::read_log).transpose()?;
    let written = author::new(root, id, kind, log.as_ref())?;
    terminal::result(&terminal::path(&written.folder))?;
    written.notes.iter().for_each(|note| terminal::note(note));
    terminal::message(NEXT);
    Ok(true)
}

pub(super) fn import(root: &Path, paths: &[PathBuf], id: Option<&Id>, may_split: bool) -> Answered {
    let is_one_file = paths.len() == 1 && !paths[0].is_dir();
    ensure!(id.is_none() || is_one_file, "--id names one record, so give one file");
    // Faults in the catalog are for `check` to report; they only make the guesses poorer.
    let catalog = Catalog::read(root, &[String::new()], &mut Vec::new());
    let outcomes = author::import(root, paths, id, may_split, &catalog);
    for outcome in &outcomes {
        report_import(outcome)?;
    }
    let drafts: usize = outcomes.iter().map(|outcome| outcome.drafts.len()).sum();
    let imported = outcomes.iter().filter(|outcome| !outcome.drafts.is_empty()).count();
    let failed = outcomes.iter().filter(|outcome| outcome.error.is_some());
    let failed: Vec<_> = failed.map(|outcome| file_name(&outcome.file)).collect();
    if drafts + failed.len() > 1 {
        terminal::message(&format!("Imported {imported} file(s) as {drafts} draft(s)"));
        if !failed.is_empty() {
            terminal::message(&format!("Not imported: {}", failed.join(", ")));
        }
    }
    if drafts > 0 {
        terminal::message(NEXT);
    }
    Ok(failed.is_empty())
}

fn report_import(outcome: &Imported) -> Result<()> {
    let file = file_name(&outcome.file);
    for note in &outcome.notes {
        terminal::note(&format!("{file}: {}", visible_line(note)));
    }
    for draft in &outcome.drafts {
        terminal::result(&terminal::path(&draft.folder))?;
        let mut origin = file.clone();
        if outcome.drafts.len() > 1 {
            origin += &format!(" ({})", draft.folder.file_name().unwrap_or_default().display());
        }
        for note in &draft.notes {
            terminal::note(&format!("{origin}: {}", visible_line(note)));
        }
    }
    if let Some(error) = &outcome.error {
        terminal::error(&format!("{file} was not imported: {error:#}"));
    }
    Ok(())
}

fn file_name(file: &Path) -> String {
    visible_line(&file.to_string_lossy())
}

pub(super) fn translated(root: &Path, id: &Id, from: Option<Lang>) -> Answered {
    let from = author::mark_translated(root, id, from)?;
    terminal::message(&format!("Marked the translation of `{id}` as current with {from}.md"));
    Ok(true)
}

pub(super) fn rename(root: &Path, old: &Id, new: &Id) -> Answered {
    let updated = author::rename(root, old, new)?;
    terminal::result(&terminal::path(&root.join("incidents").join(new.as_str())))?;
    updated.iter().for_each(|file| terminal::note(&format!("updated the reference in {file}")));
    Ok(true)
}
