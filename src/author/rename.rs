//! `rename`: moves a record, keeps its old address as a redirect, and updates what refers to it.
//!
//! Every new file is written aside before any is put in place, so a full disk changes nothing.
//! The folder moves last, so if the program is killed, the same command finishes the work.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use toml_edit::{Array, DocumentMut};

use super::edit;
use crate::corpus::{Shelf, read_pages};
use crate::input::{Folder, Source};
use crate::record::link::{self, Target};
use crate::record::markdown::Parsed;
use crate::record::{Id, Lang, Prose, Record};
use crate::save;

/// Hidden, so that nothing takes it for a record.
const ASIDE: &str = "incidents/.rename";

/// A file's new text. The path is from the root.
struct Change {
    path: String,
    text: String,
}

struct Renaming<'a> {
    old: &'a Id,
    new: &'a Id,
    /// The old id as one step of an address.
    step: Regex,
}

/// Returns the files outside the record that it updated.
pub(crate) fn rename(root: &Path, old: &Id, new: &Id) -> Result<Vec<String>> {
    let old_folder = save::inside(root, format!("incidents/{old}"))?;
    let new_folder = save::inside(root, format!("incidents/{new}"))?;
    // Where folders cannot be locked, a second rename finds the first one's files gone, and fails.
    let _turn = save::lock(&root.join("incidents")).ok();
    let is_done_already = !old_folder.exists() && has_former_id(root, new, old);
    if is_done_already {
        return Ok(Vec::new());
    }
    edit::read(root, old)?;
    ensure!(!new_folder.exists(), "incidents/{new} exists already");

    let step = Regex::new(&format!("(^|/){old}($|[/#])"))?;
    let changes = Renaming { old, new, step }.changes(root)?;
    apply(root, &changes)?;
    fs::rename(&old_folder, &new_folder)
        .with_context(|| format!("cannot move incidents/{old}; run the same command again"))?;
    let paths = changes.into_iter().map(|change| change.path);
    Ok(paths.filter(|path| !path.starts_with(&format!("incidents/{old}/"))).collect())
}

fn has_former_id(root: &Path, id: &Id, former: &Id) -> bool {
    Record::read(root, id.as_str()).is_ok_and(|it| it.incident.facts.former_ids.contains(former))
}

fn apply(root: &Path, changes: &[Change]) -> Result<()> {
    let aside = save::inside(root, ASIDE)?;
    if aside.exists() {
        fs::remove_dir_all(&aside)?;
    }
    fs::create_dir(&aside).context("nothing was renamed")?;
    let applied = replace_all(root, changes, &aside);
    // If this fails, the next rename removes it.
    let _ = fs::remove_dir(&aside);
    applied
}

fn replace_all(root: &Path, changes: &[Change], aside: &Path) -> Result<()> {
    let files = write_aside(root, changes, aside).context("nothing was renamed")?;
    for (file, change) in files.into_iter().zip(changes) {
        file.persist(root.join(&change.path)).with_context(|| {
            format!("cannot replace {}; run the same command again", change.path)
        })?;
    }
    Ok(())
}

fn write_aside(root: &Path, changes: &[Change], aside: &Path) -> Result<Vec<tempfile::TempPath>> {
    let mut files = Vec::new();
    for change in changes {
        let path = save::inside(root, &change.path)?;
        let text = edit::in_the_style_of(&path, &change.text)?;
        let file = save::replacement(&path, text.as_bytes(), aside)
            .with_context(|| format!("cannot write {}", change.path))?;
        files.push(file.into_temp_path());
    }
    Ok(files)
}

impl Renaming<'_> {
    fn changes(&self, root: &Path) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for name in Shelf::Own.record_folders(root)? {
            let Ok(record) = Record::read(root, &name) else { continue };
            let incident = &record.incident;
            if incident.id != *self.old && incident.facts.former_ids.contains(self.new) {
                bail!("`{}` is a former id of `{name}`, and its address leads there", self.new);
            }
            changes.extend(self.in_record(&record));
        }
        // Faults in the pages are for `check` to report.
        let folder = Folder::open(root, "site/pages", &mut Vec::new());
        for (id, versions) in read_pages(&folder, Lang::default(), &mut Vec::new()) {
            let sources = versions.0.values().map(|page| &page.file.source);
            changes.extend(sources.filter_map(|source| self.in_prose(source, id.as_str())));
        }
        Ok(changes)
    }

    /// The facts come first. They then hold the digest of prose that is still to be written, and a
    /// second run leaves it alone.
    fn in_record(&self, record: &Record) -> Vec<Change> {
        let mut prose = Vec::new();
        for (&lang, file) in &record.prose_files {
            prose.extend(self.in_prose(&file.source, record.folder.place()).map(|it| (lang, it)));
        }
        let facts = self.in_facts(record, &prose);
        facts.into_iter().chain(prose.into_iter().map(|(_, change)| change)).collect()
    }

    fn in_facts(&self, record: &Record, prose: &[(Lang, Change)]) -> Option<Change> {
        let incident = &record.incident;
        let facts = &incident.facts;
        let mut document: DocumentMut = record.facts_file.text.parse().ok()?;
        let unchanged = document.to_string();
        if incident.id == *self.old {
            let earlier = facts.former_ids.iter().filter(|id| ![self.old, self.new].contains(id));
            let former_ids = earlier.chain([self.old]).map(Id::as_str);
            edit::set(&mut document, "former_ids", former_ids.collect::<Array>());
        }
        if facts.look_alikes.contains(self.old) {
            let ids = facts.look_alikes.iter().map(|id| if id == self.old { self.new } else { id });
            edit::set(&mut document, "look_alikes", ids.map(Id::as_str).collect::<Array>());
        }
        // A changed link leaves a translation as current as it was.
        if let Some(made) = &facts.translation
            && !Lang::ALL.iter().any(|&lang| incident.is_stale(lang))
            && let Some((_, original)) = prose.iter().find(|(lang, _)| *lang == made.from)
        {
            let digest = Prose::digest_of(&original.text, made.from);
            edit::set_translation(&mut document, made.from, &digest);
        }
        let text = document.to_string();
        (text != unchanged).then(|| Change { path: record.facts_file.path.clone(), text })
    }

    /// `page` is the folder from which the prose's links are resolved.
    fn in_prose(&self, source: &Source, page: &str) -> Option<Change> {
        if !source.text.contains(self.old.as_str()) {
            return None;
        }
        let old_page = format!("incidents/{}", self.old);
        let mut text = source.text.clone();
        // From the end, so that the earlier positions stay valid.
        for span in destinations(&source.text, page).into_iter().rev() {
            let address = source.text[span.clone()].trim_matches(['<', '>']);
            if matches!(Target::of(address, page), Target::Page { path, .. } if path == old_page) {
                let renamed = self.step.replace(address, format!("${{1}}{}$2", self.new));
                text.replace_range(span.clone(), &source.text[span].replace(address, &renamed));
            }
        }
        (text != source.text).then(|| Change { path: source.path.clone(), text })
    }
}

/// Where each link and each link definition has its address, in order.
fn destinations(text: &str, page: &str) -> Vec<Range<usize>> {
    let parsed = Parsed::of(text);
    let inline = link::links(&parsed.events, page).into_iter();
    let mut spans: Vec<_> = inline.filter_map(|it| link::destination_in(text, it.span)).collect();
    let definitions = parsed.link_definitions.into_iter();
    spans.extend(definitions.filter_map(|span| link::defined_destination_in(text, span)));
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|later, earlier| later.start < earlier.end);
    spans
}
