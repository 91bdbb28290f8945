//! A folder that tantivy writes without waiting for the disk.
//!
//! tantivy syncs some twenty times for one segment. A cache has no need to outlive a power cut:
//! its checksum would show the damage, and it would be made again.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tantivy::directory::error::{DeleteError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    AntiCallToken, Directory, FileHandle, MmapDirectory, TerminatingWrite, WatchCallback,
    WatchHandle, WritePtr,
};

const WRITE_BUFFER_BYTES: usize = 64 << 10;

/// No other process may see the folder until it is complete.
#[derive(Debug, Clone)]
pub(super) struct UnsyncedFolder {
    path: PathBuf,
    /// Does all but the writing.
    mapped: MmapDirectory,
}

struct UnsyncedFile(fs::File);

impl UnsyncedFolder {
    pub(super) fn open(path: &Path) -> tantivy::Result<Self> {
        Ok(Self { path: path.into(), mapped: MmapDirectory::open(path)? })
    }
}

impl Directory for UnsyncedFolder {
    fn open_write(&self, name: &Path) -> Result<WritePtr, OpenWriteError> {
        let file = fs::File::create_new(self.path.join(name))
            .map_err(|error| OpenWriteError::wrap_io_error(error, name.into()))?;
        Ok(BufWriter::with_capacity(WRITE_BUFFER_BYTES, Box::new(UnsyncedFile(file))))
    }

    fn atomic_write(&self, name: &Path, bytes: &[u8]) -> io::Result<()> {
        fs::write(self.path.join(name), bytes)
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn get_file_handle(&self, name: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        self.mapped.get_file_handle(name)
    }

    fn atomic_read(&self, name: &Path) -> Result<Vec<u8>, OpenReadError> {
        self.mapped.atomic_read(name)
    }

    fn exists(&self, name: &Path) -> Result<bool, OpenReadError> {
        self.mapped.exists(name)
    }

    fn delete(&self, name: &Path) -> Result<(), DeleteError> {
        self.mapped.delete(name)
    }

    fn watch(&self, callback: WatchCallback) -> tantivy::Result<WatchHandle> {
        self.mapped.watch(callback)
    }
}

impl Write for UnsyncedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl TerminatingWrite for UnsyncedFile {
    fn terminate_ref(&mut self, _: AntiCallToken) -> io::Result<()> {
        self.flush()
    }
}
