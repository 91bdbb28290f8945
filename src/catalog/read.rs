//! The built-in catalog, overridden and extended by `site/catalog/`.

use std::path::Path;

use super::{Catalog, Entry, Kind, Topic};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::{Folder, Source, Value, read_toml};
use crate::record::{Id, read_backend, read_web_address};

const BUILT_IN: [&str; 3] = [
    include_str!("../../site/catalog/hardware.toml"),
    include_str!("../../site/catalog/kernels.toml"),
    include_str!("../../site/catalog/software.toml"),
];

/// A knowledge base's own file, kept so that a fault of one of its entries can be marked in it.
struct OwnFile {
    kind: Kind,
    source: Source,
    slugs: Vec<String>,
}

impl OwnFile {
    fn defines(&self, entry: &Entry) -> bool {
        self.kind == entry.kind && self.slugs.contains(&entry.slug)
    }
}

impl Catalog {
    /// `bases` lead from the root to each knowledge base. A later one's entries replace earlier ones.
    pub(crate) fn read(root: &Path, bases: &[String], faults: &mut Vec<Diagnostic>) -> Self {
        let folders: Vec<_> = bases.iter().map(|base| open(root, base, faults)).collect();
        let mut entries = Vec::<Entry>::new();
        let mut own_files = Vec::new();
        for kind in Kind::ALL {
            let file = file_of(kind);
            let mut built_in = Source::new(file.clone(), BUILT_IN[kind as usize].into());
            entries.extend(read_entries(kind, &mut built_in, faults));
            for folder in folders.iter().filter(|folder| folder.has(&file)) {
                let Some(mut source) = folder.text(&file, faults) else { continue };
                let own = read_entries(kind, &mut source, faults);
                let slugs: Vec<_> = own.iter().map(|entry| entry.slug.clone()).collect();
                own_files.push(OwnFile { kind, source, slugs });
                replace(&mut entries, own);
            }
        }
        let catalog = Self::from(entries);
        for topic in catalog.topics() {
            if let Some(file) = own_files.iter().rfind(|file| file.defines(&catalog[topic])) {
                catalog.check_entry(topic, &file.source, faults);
            }
        }
        catalog
    }

    /// The first of a topic's names that leads to another topic, and that topic.
    fn taken_name(&self, topic: Topic) -> Option<(&str, Topic)> {
        let entry = &self[topic];
        for name in entry.names() {
            if let Some(owner) = self.exact(entry.kind, name)
                && owner != topic
            {
                return Some((name, owner));
            }
        }
        None
    }

    fn check_entry(&self, topic: Topic, source: &Source, faults: &mut Vec<Diagnostic>) {
        let entry = &self[topic];
        if let Some((name, other)) = self.taken_name(topic) {
            let message = format!("`{name}` already names `{}`", self[other].slug);
            let fault = source.fault_at_key(Code::Collision, &entry.slug, message);
            faults.push(fault.help("rename it, or use the other's key to replace that entry"));
        }
        if let Some(parent) = &entry.parent
            && self.parent(topic).is_none()
        {
            let message = format!("`{parent}` is not an entry above this one");
            let fault =
                source.fault_at_key(Code::InvalidValue, &format!("{}.parent", entry.slug), message);
            faults.push(fault.suggest(self.suggest(entry.kind, parent)));
        }
    }
}

fn file_of(kind: Kind) -> String {
    format!("{}.toml", kind.as_str())
}

fn open(root: &Path, base: &str, faults: &mut Vec<Diagnostic>) -> Folder {
    let folder = Folder::open_in(root, base, "site/catalog", faults);
    let known = Kind::ALL.map(file_of);
    for stray in folder.files().filter(|file| !known.iter().any(|name| name == file)) {
        let fault =
            Diagnostic::new(Code::StrayFile, folder.label_of(stray), "this file is not read");
        let help = "the catalog's files are hardware.toml, kernels.toml and software.toml";
        faults.push(fault.help(help));
    }
    folder
}

/// The new entries go last, so that a clash is reported in their file.
fn replace(entries: &mut Vec<Entry>, newer: Vec<Entry>) {
    for mut new in newer {
        if let Some(at) =
            entries.iter().position(|old| old.kind == new.kind && old.slug == new.slug)
        {
            // Whoever renames a vendor does not mean that nothing runs on it.
            let old = entries.remove(at);
            new.backends = new.backends.or(old.backends);
        }
        entries.push(new);
    }
}

fn read_entries(kind: Kind, source: &mut Source, faults: &mut Vec<Diagnostic>) -> Vec<Entry> {
    read_toml(source, faults, |file| {
        file.entries().into_iter().filter_map(|v| read_entry(kind, v)).collect()
    })
}

fn read_entry(kind: Kind, value: Value) -> Option<Entry> {
    if let Err(message) = Id::try_from(value.key().to_owned()) {
        return value.reject(value.fault(Code::InvalidId, message));
    }
    value.table(|fields| {
        let name = fields.required("name", "\"RTX 3090\"").and_then(Value::line);
        let zh = fields.optional("zh").and_then(Value::line);
        let parent = fields.optional("parent").and_then(Value::line);
        let arch = fields.optional("arch").and_then(Value::line);
        let backends = fields.optional("backends").map(|value| value.list(read_backend));
        let aliases = fields.list("aliases", Value::line);
        let markers = fields.list("markers", |marker| Some(marker.line()?.to_lowercase()));
        let built_on = fields.list("built_on", Value::line);
        let tracker = fields.optional("tracker").and_then(read_web_address);
        Some(Entry {
            kind,
            slug: value.key().into(),
            name: name?,
            zh,
            parent,
            arch,
            backends,
            aliases,
            markers,
            built_on,
            tracker,
        })
    })
}
