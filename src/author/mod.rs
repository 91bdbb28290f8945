//! Commands that write a knowledge base's files. None of them overwrites someone's work.

mod draft;
mod edit;
mod facts_file;
mod guess;
mod import;
mod init;
mod new;
mod outline;
mod rename;
mod wording;

pub(crate) use self::edit::mark_translated;
pub(crate) use self::import::{Imported, import};
pub(crate) use self::init::init;
pub(crate) use self::new::new;
pub(crate) use self::rename::rename;

/// A draft that was written.
pub(crate) struct Written {
    pub(crate) folder: std::path::PathBuf,
    /// What was guessed, dropped or noticed on the way.
    pub(crate) notes: Vec<String>,
}
