//! Checks the names in records against the catalog, and gives the unlisted ones an entry.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::Report;
use crate::catalog::{Catalog, Kind};
use crate::diagnostic::{Code, Diagnostic};
use crate::record::{Condition, Record};
use crate::text::slug;

/// What was slow to find, and holds until the catalog changes.
#[derive(Default)]
pub(super) struct Memo {
    /// One unlisted name tends to recur.
    suggestions: Mutex<HashMap<(Kind, String), Option<String>>>,
    /// By the record's id, so that a save under `serve` costs one record's work.
    faults: Mutex<HashMap<String, Vec<Diagnostic>>>,
}

impl Memo {
    pub(super) fn forget(&mut self, id: &str) {
        self.faults.get_mut().expect("no check panics").remove(id);
    }
}

/// The value of `key`, which is found without the lock so that other threads can find theirs.
fn remembered<K: Eq + Hash, V: Clone>(
    known: &Mutex<HashMap<K, V>>,
    key: K,
    find: impl FnOnce() -> V,
) -> V {
    if let Some(value) = known.lock().expect("no check panics").get(&key) {
        return value.clone();
    }
    let value = find();
    known.lock().expect("no check panics").insert(key, value.clone());
    value
}

pub(super) struct Names<'a> {
    pub(super) listed: &'a Catalog,
    pub(super) memo: &'a Memo,
    pub(super) report: Report,
}

/// A name that gets a page, and the key that holds it.
struct Mention<'a> {
    kind: Kind,
    name: &'a str,
    key: String,
}

impl Names<'_> {
    /// Whether a name is known depends on our catalog, so it is no included record's fault.
    pub(super) fn check(&self, records: &[Arc<Record>]) -> Vec<Diagnostic> {
        let own = records.par_iter().filter(|record| record.incident.origin.is_none());
        let faults = own.flat_map_iter(|record| {
            let id = record.incident.id.to_string();
            remembered(&self.memo.faults, id, || self.faults_of(record))
        });
        faults.collect()
    }

    /// The listed entries, and one for each other name in these records.
    pub(super) fn extended<'r>(
        &self,
        records: impl Iterator<Item = &'r Arc<Record>>,
        faults: &mut Vec<Diagnostic>,
    ) -> Catalog {
        let mut catalog = self.listed.clone();
        for record in records {
            for mention in mentions(record) {
                if self.listed.find(mention.kind, mention.name).is_none()
                    && let Some(fault) = adopt(&mut catalog, record, &mention)
                    && record.incident.origin.is_none()
                {
                    faults.push(fault);
                }
            }
        }
        catalog
    }

    fn faults_of(&self, record: &Record) -> Vec<Diagnostic> {
        let facts = &record.incident.facts;
        let mut faults = Vec::new();
        for Mention { kind, name, key } in mentions(record) {
            faults.extend(self.unlisted(record, kind, name, &key));
        }
        for (index, condition) in facts.affects.iter().enumerate() {
            if !matches!(condition, Condition::Name(_)) {
                faults.extend(self.empty_range(record, condition, &format!("affects.{index}")));
            }
        }
        for (number, snippet) in facts.snippets.iter().enumerate() {
            for (index, name) in snippet.needs.hardware.iter().enumerate() {
                let key = format!("snippets.{number}.needs.hardware.{index}");
                faults.extend(self.unlisted(record, Kind::Hardware, name, &key));
            }
        }
        for (number, error) in facts.errors.iter().enumerate() {
            for (index, name) in error.programs.iter().enumerate() {
                let key = format!("errors.{number}.programs.{index}");
                faults.extend(self.unrecognisable(record, name, &key));
            }
        }
        faults
    }

    fn empty_range(&self, record: &Record, range: &Condition, key: &str) -> Option<Diagnostic> {
        let scope = self.listed.scope_of(range)?;
        if self.listed.has_any_in(&scope) {
            return None;
        }
        let message = format!("no device in the hardware catalog has `{range}`");
        let fault = record.facts_file.fault_at_key(Code::UnknownName, key, message);
        Some(fault.help("correct the range, or add the device to site/catalog/hardware.toml"))
    }

    /// Only its markers tell that a log is from a program.
    fn unrecognisable(&self, record: &Record, program: &str, key: &str) -> Option<Diagnostic> {
        let file = &record.facts_file;
        let Some(topic) = self.listed.find(Kind::Software, program) else {
            let message = format!("`{program}` is not in the software catalog");
            let fault = file.fault_at_key(Code::UnknownProgram, key, message);
            return Some(fault.suggest(self.listed.suggest(Kind::Software, program)));
        };
        if !self.listed[topic].markers.is_empty() {
            return None;
        }
        let message = format!("`{program}` has no `markers`, so no log is known to be from it");
        Some(file.fault_at_key(Code::UnknownProgram, key, message))
    }

    fn unlisted(&self, record: &Record, kind: Kind, name: &str, key: &str) -> Option<Diagnostic> {
        if self.report == Report::Errors || self.listed.find(kind, name).is_some() {
            return None;
        }
        let message = format!("`{name}` is not in the {} catalog", kind.as_str());
        let fault = record.facts_file.fault_at_key(Code::UnknownName, key, message);
        let help = format!("correct the name, or add it to site/catalog/{}.toml", kind.as_str());
        Some(fault.help(help).suggest(self.suggestion(kind, name).as_deref()))
    }

    fn suggestion(&self, kind: Kind, name: &str) -> Option<String> {
        remembered(&self.memo.suggestions, (kind, name.to_owned()), || {
            self.listed.suggest(kind, name).map(String::from)
        })
    }
}

fn mentions(record: &Record) -> Vec<Mention<'_>> {
    let facts = &record.incident.facts;
    let mut all = Vec::new();
    for kind in Kind::ALL {
        for (index, name) in kind.names_in(facts).iter().enumerate() {
            all.push(Mention { kind, name, key: format!("{}.{index}", kind.as_str()) });
        }
    }
    for (index, condition) in facts.affects.iter().enumerate() {
        if let Condition::Name(name) = condition {
            all.push(Mention { kind: Kind::Hardware, name, key: format!("affects.{index}") });
        }
    }
    all
}

/// Spellings of one name share a page. Different names must not.
fn adopt(catalog: &mut Catalog, record: &Record, mention: &Mention) -> Option<Diagnostic> {
    let &Mention { kind, name, .. } = mention;
    let other = match catalog.find(kind, name) {
        Some(same) if symbols(&catalog[same].name) == symbols(name) => return None,
        Some(other) => Some(other),
        None => catalog.find(kind, &slug(name)),
    };
    let Some(other) = other.map(|topic| &catalog[topic]) else {
        catalog.add_unlisted(kind, name);
        return None;
    };
    let message = format!("`{name}` and `{}` would share the page `{}`", other.name, other.slug);
    Some(record.facts_file.fault_at_key(Code::Collision, &mention.key, message))
}

/// What tells `C`, `C++` and `C#` apart, and is lost in a slug.
fn symbols(name: &str) -> String {
    name.matches(['+', '#']).collect()
}
