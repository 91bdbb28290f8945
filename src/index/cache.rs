//! Keeps an index on disk. Whatever is wrong with the cache, the index is built again instead.
//!
//! A cache holds a `base`, and a *snapshot*: all else that made one whole index of it, under the
//! key of the files that it came from. With the same key, a command opens the index at once. With
//! another, it reads the records again and indexes those that the base lacks.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::base::Base;
use super::sample::Entry;
use super::segment::Segment;
use super::write::{self, Summary};
use super::{Header, Index, Slot};
use crate::catalog::Catalog;
use crate::corpus::Collection;
use crate::diagnose::Position;
use crate::record::Incident;
use crate::save;
use crate::text::digest;

const SNAPSHOT_FILE: &str = "snapshot";

/// The place of one index.
pub(crate) struct Cache {
    /// `None` on a system with no folder for caches.
    folder: Option<PathBuf>,
    /// Another build of the program may analyse text differently.
    program: String,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    header: Header,
    base_checksum: String,
    /// Of the base's documents.
    positions: Vec<Option<Position>>,
    /// The records that the base lacks. They are few, so each command indexes them afresh.
    recent: Vec<(Position, Arc<Incident>)>,
}

impl Cache {
    /// `site/.cache`, or a folder of the user's if the knowledge base has made that a link.
    pub(crate) fn of_knowledge_base(root: &Path) -> Self {
        match save::inside(root, "site/.cache") {
            Ok(folder) => Self::new(Some(folder)),
            Err(_) => Self::of_user(&root.canonicalize().unwrap_or_default().to_string_lossy()),
        }
    }

    /// A folder for one source of records, among the user's caches.
    pub(crate) fn of_user(source: &str) -> Self {
        Self::new(dirs::cache_dir().map(|caches| caches.join("faultbook").join(digest([source]))))
    }

    fn new(folder: Option<PathBuf>) -> Self {
        let binary = std::env::current_exe().and_then(fs::metadata).ok();
        let size_and_time = binary.map(|binary| (binary.len(), binary.modified().ok()));
        let program = digest([format!("{} {size_and_time:?}", env!("CARGO_PKG_VERSION"))]);
        Self { folder, program }
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Differs between builds of the program.
    pub(crate) fn program(&self) -> &str {
        &self.program
    }

    pub(crate) fn read_file(&self, name: &str) -> Result<String> {
        Ok(fs::read_to_string(save::inside(self.required_folder()?, name)?)?)
    }

    pub(crate) fn replace_file(&self, name: &str, text: &str) -> Result<()> {
        Ok(save::replace_file(self.required_folder()?, name, text.as_bytes())?)
    }

    fn required_folder(&self) -> Result<&Path> {
        self.folder().context("there is no folder for caches")
    }

    /// The index that was kept under `key`, or else the one that `make` gives, which is then kept.
    /// `key` must change whenever what is indexed does.
    pub(crate) fn open_or(&self, key: &str, make: impl FnOnce() -> Result<Index>) -> Result<Index> {
        if let Ok(index) = self.open(key) {
            return Ok(index);
        }
        let _turn = self.take_turn();
        if let Ok(index) = self.open(key) {
            return Ok(index);
        }
        let index = make()?;
        // Without its snapshot, the records are only read again next time.
        let _ = self.keep(key, &index);
        Ok(index)
    }

    /// Waits until no other process is indexing here, and keeps others waiting until the result is
    /// dropped. Two at once would delete each other's base.
    pub(crate) fn take_turn(&self) -> Option<fs::File> {
        let folder = self.folder()?;
        fs::create_dir_all(folder).ok()?;
        save::lock(folder).ok()
    }

    /// Indexes a collection, during this process's turn. `broken` counts the records that were
    /// left out for their errors.
    pub(crate) fn index(&self, collection: &Collection, broken: usize) -> Result<Index> {
        self.index_on_base(collection, broken).or_else(|_| Index::in_memory(collection, broken))
    }

    fn index_on_base(&self, collection: &Collection, broken: usize) -> Result<Index> {
        let folder = self.base_folder()?;
        let entries = Entry::all(collection);
        let base = match Base::reuse(&folder, collection) {
            Ok(base) => base,
            Err(_) => Base::write(&folder, &entries, &collection.catalog)?,
        };
        let lacking = lacking(&base.segment.positions, entries.len());
        let recent = lacking.into_iter().map(|position| (position, &entries[position.0 as usize]));
        let (recent, mut documents) = recent_segment(recent.collect(), &collection.catalog)?;
        documents.extend(base.current);

        let header = Header::new(collection, broken, documents);
        let records = entries.into_iter().map(Slot::AtHand).collect();
        let index = Index::new(header, records, base.segment, recent)?;
        Ok(Index { base_checksum: Some(base.checksum), ..index })
    }

    fn base_folder(&self) -> Result<PathBuf> {
        Ok(save::inside(self.required_folder()?, format!("index-{}", self.program))?)
    }

    /// The file's first line seals the rest, together with the key and the program.
    fn keep(&self, key: &str, index: &Index) -> Result<()> {
        let positions = index.base.positions.clone();
        let mut recent = Vec::new();
        for position in lacking(&positions, index.records.len()) {
            recent.push((position, index.incident_at(position)?));
        }
        let base_checksum = index.base_checksum.clone().context("the index is in memory only")?;
        let snapshot = Snapshot { header: index.header.clone(), base_checksum, positions, recent };
        let json = serde_json::to_string(&snapshot)?;
        let text = format!("{}\n{json}", digest([key, &self.program, &json]));
        self.replace_file(SNAPSHOT_FILE, &text)
    }

    fn open(&self, key: &str) -> Result<Index> {
        let text = self.read_file(SNAPSHOT_FILE)?;
        let sealed = text.split_once('\n');
        let sealed = sealed.filter(|(seal, json)| *seal == digest([key, &self.program, json]));
        let (_, json) = sealed.context("the snapshot is of other files")?;
        let Snapshot { header, base_checksum, positions, recent } = serde_json::from_str(json)?;
        let base = Base::open(&self.base_folder()?, &base_checksum, positions)?;

        let recent: Vec<_> = recent.into_iter().map(|(at, it)| (at, Entry::new(it))).collect();
        let entries = recent.iter().map(|(position, entry)| (*position, entry)).collect();
        let (segment, _) = recent_segment(entries, &header.catalog)?;
        let mut slots: Vec<_> = recent.into_iter().map(|(at, it)| (at, Slot::AtHand(it))).collect();
        for (document, position) in (0..).zip(&base.positions) {
            slots.extend(position.map(|position| (position, Slot::InBase(document))));
        }
        slots.sort_by_key(|(position, _)| *position);
        Index::new(header, slots.into_iter().map(|(_, slot)| slot).collect(), base, segment)
    }
}

/// Of this many records, those that no document stands for.
fn lacking(positions: &[Option<Position>], records: usize) -> Vec<Position> {
    let mut is_lacking = vec![true; records];
    for position in positions.iter().flatten() {
        is_lacking[position.0 as usize] = false;
    }
    (0..).map(Position).zip(is_lacking).filter(|(_, lacks)| *lacks).map(|(at, _)| at).collect()
}

fn recent_segment(
    records: Vec<(Position, &Entry)>,
    catalog: &Catalog,
) -> Result<(Option<Segment>, Vec<Summary>)> {
    if records.is_empty() {
        return Ok((None, Vec::new()));
    }
    let (positions, entries): (Vec<_>, Vec<_>) =
        records.into_iter().map(|(position, entry)| (Some(position), entry)).unzip();
    let (written, documents) = write::in_memory(&entries, catalog)?;
    Ok((Some(Segment::read(&written, positions)?), documents))
}
