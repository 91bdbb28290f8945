//! A folder whose files came from a stranger: nothing read through it lies outside it.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use include_dir::Dir;

use super::Source;
use crate::diagnostic::{Code, Diagnostic};

pub(crate) const MAX_TEXT_BYTES: u64 = 1 << 20;
pub(crate) const MAX_FILE_BYTES: u64 = 10 << 20;
pub(crate) const MAX_DEPTH: usize = 8;
/// Enough to read most files in one call, without asking for their size.
const USUAL_FILE_BYTES: usize = 8 << 10;

#[derive(Debug, Clone)]
pub(crate) struct Folder {
    path: PathBuf,
    /// Stands in for the disk, if the folder is compiled into the program.
    packed: Option<&'static Dir<'static>>,
    /// The way from the root to the knowledge base that holds it: empty, or ending with a slash.
    base: String,
    /// Its path within that knowledge base.
    place: String,
    /// Every file below the folder, sorted, with forward slashes. Other paths are never opened.
    files: Vec<String>,
}

/// Whether a file is hidden, or an editor's swap or backup file.
pub(crate) fn is_scratch_name(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || name.ends_with('~')
        || name.starts_with("~$")
        || [".swp", ".swx", ".tmp", ".bak", ".orig", "___"].iter().any(|end| name.ends_with(end))
        || ["4913", "Thumbs.db", "desktop.ini", "__pycache__"].contains(&name)
}

/// Every file below a folder that is compiled in, without what an editor left there.
pub(crate) fn packed_files(top: &'static Dir) -> Vec<(String, &'static [u8])> {
    let mut files = Vec::new();
    let mut folders = vec![top];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let path = file.path().strip_prefix(top.path()).unwrap_or(file.path());
            let name = path.to_string_lossy().replace('\\', "/");
            if !name.split('/').any(is_scratch_name) {
                files.push((name, file.contents()));
            }
        }
    }
    files
}

impl Folder {
    /// Lists `root/place`. A folder that does not exist is empty.
    pub(crate) fn open(root: &Path, place: &str, faults: &mut Vec<Diagnostic>) -> Self {
        Self::open_in(root, "", place, faults)
    }

    /// The same, in an included knowledge base.
    pub(crate) fn open_in(
        root: &Path,
        base: &str,
        place: &str,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut folder = Self::unlisted(root, base, place);
        match folder.path.symlink_metadata() {
            Ok(found) if found.is_symlink() => {
                let message = "this folder is a symbolic link";
                faults.push(Diagnostic::new(Code::PathEscape, folder.label_of(""), message));
            }
            Ok(_) => folder.list("", faults),
            Err(_) => {}
        }
        folder.files.sort();
        folder
    }

    /// One file of `root/place`, without listing the rest.
    pub(crate) fn single(root: &Path, place: &str, name: &str) -> Self {
        let mut folder = Self::unlisted(root, "", place);
        if folder.holds(&folder.path.join(name)) {
            folder.files.push(name.into());
        }
        folder
    }

    pub(crate) fn packed(packed: &'static Dir, base: &str, place: &str) -> Self {
        let mut files: Vec<_> = packed_files(packed).into_iter().map(|(name, _)| name).collect();
        files.sort();
        let path = packed.path().into();
        Self { path, packed: Some(packed), base: base.into(), place: place.into(), files }
    }

    fn unlisted(root: &Path, base: &str, place: &str) -> Self {
        let path = root.join(base).join(place);
        Self { path, packed: None, base: base.into(), place: place.into(), files: Vec::new() }
    }

    fn list(&mut self, prefix: &str, faults: &mut Vec<Diagnostic>) {
        let here = self.label_of(prefix.trim_end_matches('/'));
        if prefix.matches('/').count() > MAX_DEPTH {
            let message = format!("folders are nested more than {MAX_DEPTH} deep");
            return faults.push(Diagnostic::new(Code::Limit, here, message));
        }
        let entries = match fs::read_dir(self.path.join(prefix)) {
            Ok(entries) => entries,
            Err(error) => {
                return faults.push(Diagnostic::new(Code::Unreadable, here, error.to_string()));
            }
        };
        for entry in entries.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if is_scratch_name(&name) {
                continue;
            }
            let Ok(kind) = entry.file_type() else { continue };
            let name = format!("{prefix}{name}");
            if kind.is_dir() {
                self.list(&format!("{name}/"), faults);
            } else if kind.is_file() || self.holds(&entry.path()) {
                self.files.push(name);
            } else {
                let message = "this is not a plain file, or links to something outside its folder";
                faults.push(Diagnostic::new(Code::PathEscape, self.label_of(&name), message));
            }
        }
    }

    fn holds(&self, link: &Path) -> bool {
        let resolved = link.canonicalize().ok().zip(self.path.canonicalize().ok());
        resolved.is_some_and(|(target, folder)| target.starts_with(folder) && target.is_file())
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(String::as_str)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.files.binary_search_by(|file| file.as_str().cmp(name)).is_ok()
    }

    pub(crate) fn place(&self) -> &str {
        &self.place
    }

    /// A file's path from the root, by which diagnostics name it. The empty name is the folder's.
    pub(crate) fn label_of(&self, name: &str) -> String {
        let slash = if name.is_empty() { "" } else { "/" };
        [&self.base, &self.place, slash, name].concat()
    }

    pub(crate) fn bytes(&self, name: &str) -> Result<Vec<u8>, Box<Diagnostic>> {
        self.read(name, MAX_FILE_BYTES)
    }

    pub(crate) fn source(&self, name: &str) -> Result<Source, Box<Diagnostic>> {
        Source::decode(self.label_of(name), &self.read(name, MAX_TEXT_BYTES)?)
    }

    /// The file's text; if it has none, the reason is added to `faults`.
    pub(crate) fn text(&self, name: &str, faults: &mut Vec<Diagnostic>) -> Option<Source> {
        self.source(name).map_err(|fault| faults.push(*fault)).ok()
    }

    fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>, Box<Diagnostic>> {
        if !self.has(name) {
            return Err(self.fault(Code::MissingFile, name, format!("`{name}` is missing")));
        }
        let path = self.path.join(name);
        if let Some(file) = self.packed.and_then(|packed| packed.get_file(&path)) {
            return Ok(file.contents().into());
        }
        let mut bytes = Vec::with_capacity(USUAL_FILE_BYTES);
        let read =
            fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
        if let Err(error) = read {
            return Err(self.fault(
                Code::Unreadable,
                name,
                format!("cannot read this file: {error}"),
            ));
        }
        if bytes.len() as u64 > limit {
            let message = format!("this file is larger than {} MiB", limit >> 20);
            return Err(self.fault(Code::Limit, name, message));
        }
        Ok(bytes)
    }

    fn fault(&self, code: Code, name: &str, message: String) -> Box<Diagnostic> {
        Box::new(Diagnostic::new(code, self.label_of(name), message))
    }
}
