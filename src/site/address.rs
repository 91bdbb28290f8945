//! How one file of the site addresses another.
//!
//! Every link is relative, so a site works under any sub-path and by `file://`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::input::Folder;
use crate::record::link::attachment_path;
use crate::record::{Id, Lang};

/// The whole collection as JSON. A change that old readers cannot follow gets a new path.
pub(crate) const EXPORT_PATH: &str = "data/v1/incidents.json";
/// The same, packed with zstd.
pub(crate) const PACKED_EXPORT_PATH: &str = "data/v1/incidents.json.zst";
/// Holds the browser's index: the manifest, and the hashed folders that it names.
pub(super) const SEARCH_FOLDER: &str = "search";
/// The file that a web server answers with when it is asked for a folder.
pub(super) const INDEX: &str = "index.html";

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

pub(super) struct Addresses {
    /// Ends with a slash.
    pub(super) base_url: String,
    /// Links name `index.html`, which `file://` needs.
    pub(super) offline: bool,
}

impl Addresses {
    /// A file's address from the site's root.
    pub(super) fn href(&self, file: &str) -> String {
        encode(if self.offline { file } else { without_index(file) })
    }

    /// The address of a folder of one language, such as `hardware/turing`.
    pub(super) fn folder_href(&self, lang: Lang, folder: &str) -> String {
        self.href(&index_file(lang, folder))
    }

    /// A file's address on the web.
    pub(super) fn url(&self, file: &str) -> String {
        [self.base_url.as_str(), &encode(without_index(file))].concat()
    }

    /// The way to the site's root from a page that is served at any depth. Offline there is no
    /// host to start from.
    pub(super) fn root_from_anywhere(&self) -> String {
        match url::Url::parse(&self.base_url) {
            Ok(base) if !self.offline => base.path().into(),
            _ => String::new(),
        }
    }
}

/// The page of a folder of one language. The empty folder is the language's home.
pub(super) fn index_file(lang: Lang, folder: &str) -> String {
    let slash = if folder.is_empty() { "" } else { "/" };
    [lang.as_str(), "/", folder, slash, INDEX].concat()
}

fn without_index(file: &str) -> &str {
    file.strip_suffix(INDEX).unwrap_or(file)
}

pub(super) fn incident_folder(id: &Id) -> String {
    format!("incidents/{id}")
}

/// Where the file `name` of `folder` is published.
pub(super) fn attachment_file(folder: &Folder, name: &str) -> String {
    attachment_path(folder.place(), name)
}

/// The way from a file to the site's root.
pub(super) fn root_from(file: &str) -> String {
    "../".repeat(file.matches('/').count())
}

pub(super) fn encode(path: &str) -> String {
    utf8_percent_encode(path, IN_PATH).collect()
}
