//! Removes an old site, and hands its emptied folders on to the next build.
//!
//! A site has two folders for each record. Unlike a link to a file, each holds a block of the disk,
//! and on a disk that is told of every freed block, removing them takes a quarter of a build.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::save;
use crate::text::digest;

/// A site has its thousands of folders this far down at most: `en/matrix/<column>/<row>`.
const FOLDER_DEPTH: usize = 4;
/// Removing mostly waits for the disk, so this may be far more than there are cores.
const REMOVING_THREADS: usize = 16;

type IsKept<'a> = &'a (dyn Fn(&Path) -> bool + Sync);

/// The place in a cache where empty folders wait for the next build.
pub(super) struct Spare(PathBuf);

impl Spare {
    /// Each output folder has its own, since a folder inherits rights from where it was made.
    pub(super) fn of(output: &Path, cache: &Path) -> Option<Self> {
        let name = format!("folders-{}", digest([output.as_os_str().as_encoded_bytes()]));
        save::inside(cache, name).ok().map(Self)
    }

    /// Moves the folders to `staging`, if there are any, and leaves only those that `files` need.
    /// A cache may have come with a stranger's checkout, so nothing else in it is trusted.
    pub(super) fn take<'a>(
        &self,
        staging: &Path,
        files: impl Iterator<Item = &'a str>,
    ) -> io::Result<()> {
        if !self.0.is_dir() || fs::rename(&self.0, staging).is_err() {
            return Ok(());
        }
        let needed: HashSet<_> =
            files.flat_map(|file| Path::new(file).ancestors().skip(1)).collect();
        clear(staging, &|folder| folder.strip_prefix(staging).is_ok_and(|it| needed.contains(it)))
    }

    /// Empties the folders of `old_site` and moves them here. That fails across file systems.
    pub(super) fn keep(&self, old_site: &Path) -> io::Result<()> {
        clear(old_site, &|_| true)?;
        fs::rename(old_site, &self.0)
    }
}

pub(super) fn remove(site: &Path) -> io::Result<()> {
    clear(site, &|_| false)?;
    fs::remove_dir(site)
}

/// Removes all that is in `site`, except the folders that are kept. No link is followed.
fn clear(site: &Path, is_kept: IsKept) -> io::Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(REMOVING_THREADS).build();
    pool.map_err(io::Error::other)?.install(|| clear_to_depth(site, FOLDER_DEPTH, is_kept))
}

fn clear_to_depth(folder: &Path, depth: usize, is_kept: IsKept) -> io::Result<()> {
    let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.into_par_iter().try_for_each(|entry| {
        let path = entry.path();
        if !entry.file_type()?.is_dir() {
            return fs::remove_file(path);
        }
        if depth == 0 {
            return fs::remove_dir_all(path);
        }
        clear_to_depth(&path, depth - 1, is_kept)?;
        if is_kept(&path) { Ok(()) } else { fs::remove_dir(path) }
    })
}
