//! What the last build wrote. With it, the next one learns that a file has not changed without
//! reading it, and a large site is a gigabyte to read.
//!
//! An entry says that the file of some path and time had some content. Like rsync and git, this
//! takes a file with the same size and time for the same file. A file without an entry is
//! compared, so a ledger that is lost, damaged or of another folder only costs time.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::hash::{Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::save;

const LEDGER_FILE: &str = "written";

/// A hash of a file's path, size, time and content.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Entry([u8; 8]);

impl Entry {
    pub(super) fn new(path: &str, file: &Metadata, content: &[u8]) -> io::Result<Self> {
        let mut hasher = Xxh3Default::new();
        (path, file.len(), file.modified()?, xxh3_64(content)).hash(&mut hasher);
        Ok(Self(hasher.finish().to_le_bytes()))
    }
}

#[derive(Default)]
pub(super) struct Ledger {
    cache: Option<PathBuf>,
    earlier: HashSet<Entry>,
    current: Mutex<Vec<Entry>>,
}

impl Ledger {
    /// `cache` is the folder in which it is kept.
    pub(super) fn open(cache: Option<&Path>) -> Self {
        let Some(cache) = cache else { return Self::default() };
        let bytes = save::inside(cache, LEDGER_FILE).and_then(fs::read).unwrap_or_default();
        let (entries, _) = bytes.as_chunks();
        let earlier = entries.iter().copied().map(Entry).collect();
        Self { cache: Some(cache.into()), earlier, current: Mutex::default() }
    }

    pub(super) fn had(&self, entry: Entry) -> bool {
        self.earlier.contains(&entry)
    }

    pub(super) fn add(&self, entry: Entry) {
        self.current.lock().expect("adding does not panic").push(entry);
    }

    /// Replaces the earlier entries with those that were added.
    pub(super) fn keep(&self) {
        let Some(cache) = &self.cache else { return };
        let entries = self.current.lock().expect("adding does not panic");
        let bytes: Vec<u8> = entries.iter().flat_map(|entry| entry.0).collect();
        // A knowledge base may be read-only. The next build then compares every file.
        let _ = save::replace_file(cache, LEDGER_FILE, &bytes);
    }
}
