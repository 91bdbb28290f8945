//! The exported index, as far as the page has fetched it. `index/export.rs` writes these files.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::diagnose::{Card, Lexicon, Position, Posting, Source};

#[derive(Deserialize)]
pub(super) struct Manifest {
    /// How many shards, or records, share a folder.
    folder_size: usize,
    shard_folders: Vec<String>,
    record_folders: Vec<String>,
    /// Where each shard's range of terms begins, separated by spaces. The first is empty.
    starts: String,
    lexicon: Lexicon,
}

/// The file of one record in one language.
#[derive(Deserialize)]
pub(super) struct Entry {
    pub(super) card: Arc<Card>,
    pub(super) listing: Listing,
}

/// What a hit shows of its record.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Listing {
    id: String,
    /// The language of the prose, which is not the reader's if there is no translation.
    pub(super) lang: String,
    pub(super) title: String,
    status: String,
    pub(super) summary: String,
    step: String,
    /// The first item of the environment checklist.
    check: String,
    /// Whether its page has a section on its look-alikes.
    tells_apart: bool,
    is_guide: bool,
    /// The prose from which excerpts are cut.
    #[serde(skip_serializing)]
    pub(super) text: String,
    hardware: Vec<String>,
    affects: Vec<String>,
    kernels: Vec<String>,
    software: Vec<String>,
}

/// The names of the files without which a question cannot go on.
#[derive(Debug)]
pub(super) struct Missing(pub(super) Vec<String>);

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "index files are missing: {}", self.0.join(", "))
    }
}

impl std::error::Error for Missing {}

pub(super) struct IndexFiles {
    lang: String,
    manifest: Manifest,
    starts: Vec<String>,
    /// The rows of each shard that is here, by its number.
    shards: BTreeMap<usize, String>,
    /// By file name.
    entries: BTreeMap<String, Entry>,
}

impl IndexFiles {
    pub(super) fn new(manifest: Manifest, lang: String) -> Self {
        Self {
            lang,
            starts: manifest.starts.split(' ').map(String::from).collect(),
            manifest,
            shards: BTreeMap::new(),
            entries: BTreeMap::new(),
        }
    }

    /// A shard's name is `<folder>/<number>`, and a record's is `<folder>/<lang>/<position>`.
    pub(super) fn add(&mut self, name: &str, json: &str) -> Result<()> {
        if let Some(Ok(number)) = name.split_once('/').map(|(_, within)| within.parse()) {
            self.shards.insert(number, serde_json::from_slice(json.as_bytes())?);
        } else {
            self.entries.insert(name.to_owned(), serde_json::from_slice(json.as_bytes())?);
        }
        Ok(())
    }

    pub(super) fn entries(&self, records: &[Position]) -> Result<Vec<&Entry>> {
        let mut found = Vec::new();
        let mut missing = Vec::new();
        for record in records {
            let folder =
                &self.manifest.record_folders[record.0 as usize / self.manifest.folder_size];
            let name = format!("{folder}/{}/{}", self.lang, record.0);
            match self.entries.get(&name) {
                Some(entry) => found.push(entry),
                None => missing.push(name),
            }
        }
        if missing.is_empty() { Ok(found) } else { Err(Missing(missing).into()) }
    }

    /// The number of the only shard that can hold `term`.
    fn shard_of(&self, term: &str) -> usize {
        self.starts.partition_point(|start| start.as_str() <= term).saturating_sub(1)
    }

    /// The numbers of the shards that can hold a term that starts with `prefix`.
    fn shards_starting(&self, prefix: &str) -> Range<usize> {
        let first = self.shard_of(prefix);
        let later = self.starts[first + 1..].iter().take_while(|start| start.starts_with(prefix));
        first..first + 1 + later.count()
    }

    /// Names every absent shard at once, so that the page can fetch them side by side.
    fn require(&self, shards: impl Iterator<Item = usize>) -> Result<()> {
        let absent: BTreeSet<_> = shards.filter(|shard| !self.shards.contains_key(shard)).collect();
        if absent.is_empty() {
            return Ok(());
        }
        let mut names = Vec::new();
        for shard in absent {
            let folder = &self.manifest.shard_folders[shard / self.manifest.folder_size];
            names.push(format!("{folder}/{shard}"));
        }
        Err(Missing(names).into())
    }

    /// Each term of a shard that is here, with the numbers that follow it.
    fn rows(&self, shard: usize) -> impl Iterator<Item = (&str, &str)> {
        self.shards[&shard].split(';').filter_map(|row| row.split_once(' '))
    }
}

impl Source for IndexFiles {
    fn lexicon(&self) -> &Lexicon {
        &self.manifest.lexicon
    }

    fn postings(&self, terms: &[&str]) -> Result<Vec<Vec<Posting>>> {
        self.require(terms.iter().map(|term| self.shard_of(term)))?;
        let mut lists = Vec::new();
        for &wanted in terms {
            match self.rows(self.shard_of(wanted)).find(|(term, _)| *term == wanted) {
                Some((_, numbers)) => lists.push(parse_postings(numbers)?),
                None => lists.push(Vec::new()),
            }
        }
        Ok(lists)
    }

    fn terms_starting(&self, prefix: &str) -> Result<Vec<String>> {
        let shards = self.shards_starting(prefix);
        self.require(shards.clone())?;
        let terms = shards.flat_map(|shard| self.rows(shard)).map(|(term, _)| term);
        Ok(terms.filter(|term| term.starts_with(prefix)).map(String::from).collect())
    }

    fn cards(&self, records: &[Position]) -> Result<Vec<Arc<Card>>> {
        Ok(self.entries(records)?.iter().map(|entry| Arc::clone(&entry.card)).collect())
    }
}

/// Reads `gap score gap score …`, where a gap is the distance from the previous record's position.
fn parse_postings(row: &str) -> Result<Vec<Posting>> {
    let mut postings = Vec::new();
    let mut position = 0;
    let mut numbers = row.split(' ');
    while let Some(gap) = numbers.next() {
        position += gap.parse::<u32>()?;
        let score = numbers.next().context("a posting has no score")?.parse()?;
        postings.push(Posting { record: Position(position), score });
    }
    Ok(postings)
}
