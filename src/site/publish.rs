//! Writes the site beside its folder, then swaps the two, so that the folder always holds a whole site.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::folders::{self, Spare};
use super::ledger::Ledger;
use super::output::Site;
use super::stage::Stage;
use crate::corpus::{SOURCE_FOLDERS, included_folders};
use crate::index::Cache;
use crate::save;

/// Marks a folder as a built site, which a later build may replace.
const MARKER: &str = ".faultbook";
/// What a publisher keeps in the output folder.
const KEPT: [&str; 2] = [".git", "CNAME"];

/// An output folder that is safe to replace, locked against other builds.
pub(crate) struct Destination {
    folder: PathBuf,
    /// Holds the new site until the swap, and the old one after it.
    staging: PathBuf,
    /// Holds the old site during a swap that takes two steps.
    aside: PathBuf,
    cache: Cache,
    _lock: fs::File,
}

impl Destination {
    /// Waits for any other build into the same place, and cleans up after a killed one.
    pub(crate) fn claim(folder: &Path, root: &Path) -> Result<Self> {
        let root = root.canonicalize()?;
        let folder = save::resolve(folder, &root)
            .with_context(|| format!("cannot build into {}", folder.display()))?;
        let mut sources =
            SOURCE_FOLDERS.map(PathBuf::from).into_iter().chain(included_folders(&root));
        if root.starts_with(&folder) || sources.any(|source| folder.starts_with(root.join(source)))
        {
            bail!(
                "{} holds the knowledge base's own files; choose another --out",
                folder.display()
            );
        }
        let (parent, name) =
            folder.parent().zip(folder.file_name()).context("the output folder has no name")?;
        fs::create_dir_all(parent)
            .with_context(|| format!("cannot create {}", parent.display()))?;
        let [staging, aside, lock_file] =
            ["new", "old", "lock"].map(|end| beside(parent, name, end));
        // A build never makes a link, so one here was planted.
        for link in [&staging, &aside, &lock_file].into_iter().filter(|path| path.is_symlink()) {
            fs::remove_file(link).with_context(|| format!("cannot remove {}", link.display()))?;
        }
        let lock = lock(parent, &lock_file)
            .with_context(|| format!("cannot lock {}", parent.display()))?;
        let cache = Cache::of_knowledge_base(&root);
        let destination = Self { folder, staging, aside, cache, _lock: lock };
        destination.clean_up().context("cannot clean up after an earlier build")?;
        destination.refuse_foreign_files()?;
        Ok(destination)
    }

    fn refuse_foreign_files(&self) -> Result<()> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            listed => listed.with_context(|| {
                format!("cannot use {} as the output folder", self.folder.display())
            })?,
        };
        if self.folder.join(MARKER).is_file() {
            return Ok(());
        }
        let foreign = entries
            .flatten()
            .map(|entry| entry.file_name())
            .find(|name| !KEPT.iter().any(|kept| name == kept));
        if let Some(name) = foreign {
            bail!(
                "{} holds files that faultbook did not write, such as {}; empty it or choose another --out",
                self.folder.display(),
                name.display()
            );
        }
        Ok(())
    }

    /// Finishes or undoes a swap, rescues what is kept, and deletes what is left over.
    fn clean_up(&self) -> io::Result<()> {
        if self.aside.exists() && !self.folder.exists() {
            fs::rename(&self.aside, &self.folder)?;
        }
        for leftover in self.leftovers() {
            self.rescue_from(leftover)?;
            folders::remove(leftover)?;
        }
        Ok(())
    }

    fn leftovers(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.staging, &self.aside].into_iter().filter(|leftover| leftover.exists())
    }

    /// Moves what a publisher keeps into the output folder.
    fn rescue_from(&self, leftover: &Path) -> io::Result<()> {
        for name in KEPT {
            if is_kept(&leftover.join(name)) && !self.folder.join(name).exists() {
                fs::create_dir_all(&self.folder)?;
                fs::rename(leftover.join(name), self.folder.join(name))?;
            }
        }
        Ok(())
    }

    /// Writes the new site beside the old one, calling `advance` after each of its `paths`.
    pub(crate) fn stage(&self, site: &Site, advance: &(dyn Fn() + Sync)) -> Result<()> {
        if let Some(spare) = self.spare() {
            spare
                .take(&self.staging, site.paths())
                .with_context(|| format!("cannot empty {}", self.staging.display()))?;
        }
        let ledger = Ledger::open(self.cache.folder());
        Stage::new(&self.staging, &self.folder, ledger).write(site, advance)
    }

    fn spare(&self) -> Option<Spare> {
        Spare::of(&self.folder, self.cache.folder()?)
    }

    /// Puts the staged site in place. Dropping the destination instead discards it.
    pub(crate) fn commit(self) -> Result<()> {
        let stage = Stage::new(&self.staging, &self.folder, Ledger::default());
        stage.add(
            MARKER,
            b"Built by faultbook, which replaces this whole folder except .git and CNAME.\n",
        )?;
        if let Ok(domain) = save::inside(&self.folder, "CNAME").and_then(fs::read) {
            stage.add("CNAME", &domain)?;
        }
        if let Ok(old) = fs::metadata(&self.folder) {
            fs::set_permissions(&self.staging, old.permissions())?;
        }
        let swapped = if !self.folder.exists() {
            fs::rename(&self.staging, &self.folder)
        } else {
            exchange(&self.staging, &self.folder).or_else(|_| {
                fs::rename(&self.folder, &self.aside)
                    .and_then(|()| fs::rename(&self.staging, &self.folder))
            })
        };
        swapped.with_context(|| {
            format!(
                "cannot replace {}; if it is a mount point, build into a folder inside it",
                self.folder.display()
            )
        })?;
        self.retire_old_site().context("the site is in place, but the old one could not be removed")
    }

    fn retire_old_site(&self) -> io::Result<()> {
        if let Some(old) = self.leftovers().find(|leftover| leftover.join(MARKER).exists())
            && let Some(spare) = self.spare()
        {
            self.rescue_from(old)?;
            // What cannot be kept is removed next.
            let _ = spare.keep(old);
        }
        self.clean_up()
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        // The next build tries again.
        let _ = self.clean_up();
    }
}

/// A linked CNAME could publish any file of this machine. A `.git` cannot come with a checkout.
fn is_kept(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| !found.is_symlink() || path.ends_with(".git"))
}

/// A hidden name next to the output folder, and so on the same file system, as renaming needs.
fn beside(parent: &Path, folder_name: &OsStr, suffix: &str) -> PathBuf {
    parent.join(format!(".{}.faultbook-{suffix}", folder_name.to_string_lossy()))
}

fn lock(parent: &Path, fallback: &Path) -> io::Result<fs::File> {
    save::lock(parent).or_else(|_| {
        let file = fs::File::create(fallback)?;
        file.lock()?;
        Ok(file)
    })
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}
