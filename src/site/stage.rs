//! Writes a new site beside the old one.
//!
//! A file that has not changed is a second link to the old file. So it keeps its time, by which
//! rsync skips it, and costs no writing. No file is ever changed in place, so sharing is safe.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::address::{EXPORT_PATH, INDEX, PACKED_EXPORT_PATH};
use super::ledger::{Entry, Ledger};
use super::output::{Site, pack};

/// The pages that one thread takes at a time.
const BATCH: usize = 64;
const COMPARED_BYTES: usize = 64 << 10;

pub(super) struct Stage {
    folder: PathBuf,
    /// The site that is to be replaced, if there is one.
    old: Option<PathBuf>,
    ledger: Ledger,
}

impl Stage {
    pub(super) fn new(folder: &Path, old: &Path, ledger: Ledger) -> Self {
        Self { folder: folder.into(), old: old.exists().then(|| old.into()), ledger }
    }

    /// Writes the whole site, calling `advance` after each of its `paths`.
    pub(super) fn write(&self, site: &Site, advance: &(dyn Fn() + Sync)) -> Result<()> {
        let mut paths = Vec::new();
        for path in site.paths() {
            if [EXPORT_PATH, PACKED_EXPORT_PATH].contains(&path) {
                advance();
            } else {
                paths.push(path);
            }
        }
        // A page's languages come together, so that one thread highlights their code once.
        paths.sort_by_cached_key(|path| path.split_once('/').map(|(_, within)| within));

        let first_error = OnceLock::new();
        let note = |written: Result<()>| {
            if let Err(error) = written {
                first_error.get_or_init(|| error);
            }
        };
        // Most of indexing is one thread's work, so this thread starts on it at once. The others
        // take the pages in small jobs, and can help with the index after any of them.
        let searchable = rayon::scope(|scope| {
            // The export is by far the largest file, so it goes before the index has taken its memory.
            scope.spawn(|_| note(self.exports(site)));
            for batch in paths.chunks(BATCH) {
                scope.spawn(|_| {
                    // After an error the stage is discarded, so the remaining pages are not made.
                    if first_error.get().is_none() {
                        note(self.pages(site, batch, advance));
                    }
                });
            }
            site.index_through_cache()?;
            site.export_index(&|path, bytes| self.add(path, &bytes))
        });
        first_error.into_inner().map_or(searchable, Err)?;
        self.ledger.keep();
        Ok(())
    }

    fn pages(&self, site: &Site, paths: &[&str], advance: &dyn Fn()) -> Result<()> {
        for path in paths {
            self.add(path, &site.render(path)?.unwrap_or_default())?;
            advance();
        }
        Ok(())
    }

    fn exports(&self, site: &Site) -> Result<()> {
        let export = site.export()?;
        if site.has(PACKED_EXPORT_PATH) {
            self.add(PACKED_EXPORT_PATH, &pack(&export)?)?;
        }
        self.add(EXPORT_PATH, &export)
    }

    pub(super) fn add(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let file = self.folder.join(path);
        let unchanged = self.unchanged(path, bytes);
        let create = || match &unchanged {
            Some(old) => fs::hard_link(old, &file).or_else(|_| copy_with_time(old, &file, bytes)),
            None => self.create(path, &file, bytes),
        };
        // Nearly every folder is made for its index.html. For another file it is most likely there, and
        // asking first would cost more than trying.
        if !file.ends_with(INDEX) && create().is_ok() {
            return Ok(());
        }
        fs::create_dir_all(file.parent().unwrap_or(&file))
            .and_then(|()| create())
            .with_context(|| format!("cannot write {}", file.display()))
    }

    /// The old site's file at `path`, if it has these bytes. It then stays in the ledger.
    fn unchanged(&self, path: &str, bytes: &[u8]) -> Option<PathBuf> {
        let old = self.old.as_ref()?.join(path);
        let metadata = old.symlink_metadata().ok()?;
        if !metadata.is_file() || metadata.len() != bytes.len() as u64 {
            return None;
        }
        let entry = Entry::new(path, &metadata, bytes).ok()?;
        if !self.ledger.had(entry) && !has_content(&old, bytes).ok()? {
            return None;
        }
        self.ledger.add(entry);
        Some(old)
    }

    fn create(&self, path: &str, file: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut new = fs::File::create(file)?;
        new.write_all(bytes)?;
        self.ledger.add(Entry::new(path, &new.metadata()?, bytes)?);
        Ok(())
    }
}

/// For a file system without hard links.
fn copy_with_time(old: &Path, file: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut new = fs::File::create_new(file)?;
    new.write_all(bytes)?;
    new.set_modified(old.metadata()?.modified()?)
}

/// The file must be as long as `bytes`.
fn has_content(file: &Path, mut bytes: &[u8]) -> io::Result<bool> {
    let mut old = BufReader::with_capacity(COMPARED_BYTES.min(bytes.len()), fs::File::open(file)?);
    while !bytes.is_empty() {
        let chunk = old.fill_buf()?;
        let count = chunk.len();
        if count == 0 || !bytes.starts_with(chunk) {
            return Ok(false);
        }
        bytes = &bytes[count..];
        old.consume(count);
    }
    Ok(true)
}
