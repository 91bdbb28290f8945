//! Writes a new record's folder, from its facts and an `outline` for each language.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};

use super::facts_file;
use super::init::SCHEMA_FILE;
use super::outline::Outline;
use crate::record::{Date, FACTS_FILE, Facts, Id, Lang, exceeded_limit};
use crate::save;

/// Tells an editor where to find the keys that it should complete and check.
const SCHEMA_LINE: &str = "#:schema ../../site/incident.schema.json\n";

pub(super) fn blank_facts() -> Facts {
    Facts { date: Date::today(), ..Facts::default() }
}

pub(super) fn ensure_free(root: &Path, id: &Id) -> Result<()> {
    let folder = root.join("incidents").join(id.as_str());
    ensure!(folder.symlink_metadata().is_err(), "incidents/{id} exists already; choose another id");
    Ok(())
}

/// A draft that `check` could not even read would stop every build.
pub(super) fn ensure_within_limits(facts: &Facts, lang: Lang, outline: &Outline) -> Result<()> {
    let files = [
        (FACTS_FILE.to_owned(), format!("{SCHEMA_LINE}{}", facts_file::text(facts))),
        (format!("{lang}.md"), outline.markdown(lang, facts.kind)),
    ];
    for (name, text) in files {
        if let Some(limit) = exceeded_limit(&name, &text) {
            bail!(
                "`check` would refuse its {name} ({limit}); keep only the part that shows the fault"
            );
        }
    }
    Ok(())
}

/// Writes the whole folder or nothing.
pub(super) fn write(
    root: &Path,
    id: &Id,
    facts: &Facts,
    outlines: &[(Lang, Outline)],
) -> Result<PathBuf> {
    ensure_free(root, id)?;
    let folder = save::inside(root, format!("incidents/{id}"))?;
    let partial = save::inside(root, format!("incidents/.{id}.{}", std::process::id()))?;
    let written =
        fill_folder(root, &partial, facts, outlines).and_then(|()| fs::rename(&partial, &folder));
    if written.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_dir_all(&partial);
    }
    written.with_context(|| format!("cannot write {}", folder.display()))?;
    Ok(folder)
}

fn fill_folder(
    root: &Path,
    folder: &Path,
    facts: &Facts,
    outlines: &[(Lang, Outline)],
) -> io::Result<()> {
    fs::create_dir_all(root.join("incidents"))?;
    // This refuses a folder that is there already, which could hold links.
    fs::create_dir(folder)?;
    let schema = if root.join(SCHEMA_FILE).is_file() { SCHEMA_LINE } else { "" };
    fs::write(folder.join(FACTS_FILE), format!("{schema}{}", facts_file::text(facts)))?;
    for (lang, outline) in outlines {
        fs::write(folder.join(format!("{lang}.md")), outline.markdown(*lang, facts.kind))?;
        for (name, original) in &outline.images {
            // Unlike `fs::copy`, this does not carry over a read-only mode.
            fs::write(folder.join(name), fs::read(original)?)?;
        }
    }
    Ok(())
}
