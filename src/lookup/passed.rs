//! Remembers which records passed the checks that need no other record, so that a search after an
//! edit does not scan the unchanged ones for credentials again. `check` and `build` never use it.
//!
//! The file lists fingerprints of folders. A stale or damaged one fits no folder, and so only costs
//! the time to check that record.

use std::collections::HashSet;
use std::fs;
use std::hash::{Hash, Hasher};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::Xxh3Default;

use crate::index::Cache;
use crate::save;

const FILE: &str = "passed.json";

pub(super) struct Passed<'a> {
    cache: &'a Cache,
    /// Each folder's path from the root, and its fingerprint now.
    folders: Vec<(&'a str, u64)>,
}

impl<'a> Passed<'a> {
    /// Each folder comes with a description that changes whenever one of its files does.
    pub(super) fn new(
        cache: &'a Cache,
        described: impl Iterator<Item = (&'a str, &'a [u8])>,
    ) -> Self {
        let mut folders = Vec::new();
        for (path, description) in described {
            let mut hasher = Xxh3Default::new();
            // Another build of the program may check more.
            (cache.program(), path, description).hash(&mut hasher);
            folders.push((path, hasher.finish()));
        }
        Self { cache, folders }
    }

    /// The paths of the folders that passed, and have not changed since.
    pub(super) fn recall(&self) -> HashSet<String> {
        let known = self.read().unwrap_or_default();
        let unchanged = self.folders.iter().filter(|(_, fingerprint)| known.contains(fingerprint));
        unchanged.map(|(path, _)| (*path).to_owned()).collect()
    }

    pub(super) fn remember(&self, paths: &HashSet<String>) {
        let passed = self.folders.iter().filter(|(path, _)| paths.contains(*path));
        let fingerprints: Vec<_> = passed.map(|(_, fingerprint)| *fingerprint).collect();
        // Without the file, the records are only checked again next time.
        let _ = self.write(&fingerprints);
    }

    fn read(&self) -> Result<HashSet<u64>> {
        let folder = self.cache.folder().context("there is no folder for caches")?;
        Ok(serde_json::from_slice(&fs::read(save::inside(folder, FILE)?)?)?)
    }

    fn write(&self, fingerprints: &[u64]) -> Result<()> {
        let folder = self.cache.folder().context("there is no folder for caches")?;
        Ok(save::replace_file(folder, FILE, &serde_json::to_vec(fingerprints)?)?)
    }
}
