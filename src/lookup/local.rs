//! The index of a knowledge base on this machine, cached in `site/.cache/`.

use std::fs;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use rayon::prelude::*;

use super::passed::Passed;
use crate::check;
use crate::corpus::{CONFIG_FILE, Config, Shelf};
use crate::index::{Cache, Index};
use crate::text::digest;

/// How long a file system's clock can stand still: one that keeps fractions of a second, and one
/// that does not.
const FINE_TICK: Duration = Duration::from_millis(25);
const COARSE_TICK: Duration = Duration::from_secs(2);

pub(super) fn index(root: &Path) -> Result<Index> {
    let states = states(root)?;
    // Within a tick, a file could change again and keep its time. Once that has passed, whatever
    // is read is at least as new as these states, and any later change shows.
    std::thread::sleep(states.iter().map(|state| state.unsettled).max().unwrap_or_default());
    let cache = Cache::of_knowledge_base(root);
    cache.open_or(&digest(states.iter().map(|state| &state.description)), || {
        let folders = states.iter().map(|state| (state.path.as_str(), &state.description[..]));
        let passed = Passed::new(&cache, folders);
        let make_index = |collection: &_, broken| cache.index(collection, broken);
        let searchable = check::searchable(root, passed.recall(), make_index)?;
        passed.remember(&searchable.passed);
        Ok(searchable.index)
    })
}

/// Of a file, or of a folder and all below it.
struct State {
    /// From the root.
    path: String,
    /// Changes whenever a file does.
    description: Vec<u8>,
    /// What is left of the tick in which its youngest file was written.
    unsettled: Duration,
}

/// Of all that the index depends on.
fn states(root: &Path) -> Result<Vec<State>> {
    // Plain pages are not indexed, but a record that links to a missing one is left out.
    let mut paths = vec!["site/pages".to_owned()];
    let included = Config::read(root, &mut Vec::new()).map(|config| config.include);
    for shelf in [Shelf::Own].into_iter().chain(included.unwrap_or_default()) {
        if shelf == Shelf::BuiltIn {
            continue;
        }
        let base = shelf.base();
        paths.extend([CONFIG_FILE, "site/catalog"].map(|path| format!("{base}{path}")));
        let names = shelf.record_folders(root)?;
        paths.extend(names.iter().map(|name| format!("{base}incidents/{name}")));
    }
    Ok(paths.par_iter().map(|path| State::of(root, path)).collect())
}

impl State {
    fn of(root: &Path, relative: &str) -> Self {
        let mut state =
            Self { path: relative.into(), description: relative.into(), unsettled: Duration::ZERO };
        let path = root.join(relative);
        if let Ok(metadata) = path.symlink_metadata() {
            state.add(&path, &metadata);
        }
        state
    }

    fn add(&mut self, path: &Path, metadata: &fs::Metadata) {
        if !metadata.is_dir() {
            return self.add_file(metadata);
        }
        let Ok(entries) = fs::read_dir(path) else { return };
        let mut entries: Vec<_> = entries.flatten().collect();
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            if let Ok(metadata) = entry.metadata() {
                self.description.extend(entry.file_name().as_encoded_bytes());
                self.add(&entry.path(), &metadata);
            }
        }
    }

    fn add_file(&mut self, metadata: &fs::Metadata) {
        let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
        self.description.extend(format!("{} {modified:?}", metadata.len()).bytes());
        // Unlike the time of modification, the time of the last change cannot be set back.
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            self.description.extend(metadata.ctime().to_le_bytes());
            self.description.extend(metadata.ctime_nsec().to_le_bytes());
        }
        let is_fine = modified.duration_since(UNIX_EPOCH).is_ok_and(|it| it.subsec_nanos() != 0);
        let tick = if is_fine { FINE_TICK } else { COARSE_TICK };
        if let Ok(age) = modified.elapsed() {
            self.unsettled = self.unsettled.max(tick.saturating_sub(age));
        }
    }
}
