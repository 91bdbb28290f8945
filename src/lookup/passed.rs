//! Remembers which records passed the checks that need no other record, so that a search after an
//! edit does not scan the unchanged ones for credentials again. `check` and `build` never use it.
//!
//! The file lists fingerprints of folders. A stale or damaged one fits no folder, and so only costs
//! the time to check that record.

use std::collections::HashSet;

use anyhow::Result;

use crate::index::Cache;
use crate::text::digest;

const FILE: &str = "passed.json";

pub(super) struct Passed<'a> {
    cache: &'a Cache,
    /// Each folder's path from the root, and its fingerprint now.
    folders: Vec<(&'a str, String)>,
}

impl<'a> Passed<'a> {
    /// Each folder comes with a description that changes whenever one of its files does.
    pub(super) fn new(
        cache: &'a Cache,
        described: impl Iterator<Item = (&'a str, &'a [u8])>,
    ) -> Self {
        let mut folders = Vec::new();
        for (path, description) in described {
            // Another build of the program may check more.
            let fingerprint = digest([cache.program().as_bytes(), path.as_bytes(), description]);
            folders.push((path, fingerprint));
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
        let fingerprints: Vec<_> = passed.map(|(_, fingerprint)| fingerprint.as_str()).collect();
        // Without the file, the records are only checked again next time.
        let _ = self.write(&fingerprints);
    }

    fn read(&self) -> Result<HashSet<String>> {
        Ok(serde_json::from_str(&self.cache.read_file(FILE)?)?)
    }

    fn write(&self, fingerprints: &[&str]) -> Result<()> {
        self.cache.replace_file(FILE, &serde_json::to_string(fingerprints)?)
    }
}
