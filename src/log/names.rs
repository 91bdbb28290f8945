//! The catalog entries that a text names: hardware, kernels and programs.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Line;
use super::rules::RULES;
use super::terms::{pieces, runs};

const MAX_NAME_PIECES: usize = 8;

/// A catalog entry as the engine uses it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Name {
    pub(crate) name: String,
    /// Its own path, such as `hardware/tesla-t4`, then those of the entries above it.
    pub(crate) lineage: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) arch: Option<String>,
    /// Its spellings, in lower case and without separators.
    pub(crate) keys: Vec<String>,
    /// Of a program: phrases that give its logs away.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) markers: Vec<String>,
    /// Of a program: the paths of those that it is built on, whose errors it prints too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) built_on: Vec<String>,
    /// Of a program: the address of its list of issues.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tracker: Option<String>,
}

impl Name {
    pub(crate) fn path(&self) -> &str {
        self.lineage.first().map_or("", String::as_str)
    }

    /// The path of a device's vendor, or of a kernel's operation.
    pub(crate) fn root(&self) -> &str {
        self.lineage.last().map_or("", String::as_str)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Names {
    pub(crate) hardware: NameList,
    pub(crate) kernels: NameList,
    pub(crate) software: NameList,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "Vec<Name>", into = "Vec<Name>")]
pub(crate) struct NameList {
    names: Vec<Name>,
    by_key: FxHashMap<String, usize>,
}

impl From<Vec<Name>> for NameList {
    fn from(names: Vec<Name>) -> Self {
        let mut by_key = FxHashMap::default();
        for (at, name) in names.iter().enumerate() {
            by_key.extend(name.keys.iter().map(|key| (key.clone(), at)));
        }
        Self { names, by_key }
    }
}

impl From<NameList> for Vec<Name> {
    fn from(list: NameList) -> Self {
        list.names
    }
}

/// A name found in a text.
pub(super) struct Mention<'a> {
    pub(super) name: &'a Name,
    /// How the text spells it.
    pub(super) key: String,
    /// The piece of the text at which it starts.
    pub(super) start: usize,
}

impl NameList {
    pub(super) fn get(&self, key: &str) -> Option<&Name> {
        self.by_key.get(key).map(|&at| &self.names[at])
    }

    pub(crate) fn at(&self, path: &str) -> Option<&Name> {
        self.names.iter().find(|name| name.path() == path)
    }

    /// The names in `text` from left to right, except those inside a longer one.
    pub(super) fn scan(&self, text: &str) -> Vec<Mention<'_>> {
        // The key of any run of pieces is a slice of this, from one bound to another.
        let mut joined = String::new();
        let mut bounds = vec![0];
        let pieces = pieces(text);
        for (_, piece) in &pieces {
            joined += piece;
            bounds.push(joined.len());
        }
        joined.make_ascii_lowercase();

        let mut found = Vec::new();
        let mut covered = 0;
        for start in 0..pieces.len() {
            let ends = covered.max(start) + 1..=pieces.len().min(start + MAX_NAME_PIECES);
            for end in ends.rev() {
                let key = &joined[bounds[start]..bounds[end]];
                if let Some(name) = self.get(key) {
                    found.push(Mention { name, key: key.into(), start });
                    covered = end;
                    break;
                }
            }
        }
        found
    }
}

impl Names {
    /// Everything that typed words name.
    pub(crate) fn typed(&self, text: &str) -> Vec<&Name> {
        let lists = [&self.hardware, &self.kernels, &self.software];
        lists.into_iter().flat_map(|list| list.scan(text)).map(|mention| mention.name).collect()
    }

    /// The programs whose markers are in `text`, which is in the form of a `phrase`.
    pub(crate) fn programs(&self, text: &str) -> Vec<&Name> {
        let programs = self.software.names.iter();
        programs.filter(|name| name.markers.iter().any(|marker| text.contains(marker))).collect()
    }

    /// The kernels that the lines name, each with the first line that does.
    pub(crate) fn kernels<'a>(
        &self,
        lines: impl IntoIterator<Item = &'a Line>,
    ) -> Vec<(&Name, &'a Line)> {
        let mut found: Vec<(&Name, &Line)> = Vec::new();
        for line in lines {
            for name in self.kernels_in(&line.clean) {
                if found.iter().all(|(known, _)| known.path() != name.path()) {
                    found.push((name, line));
                }
            }
        }
        found
    }

    /// Only identifiers count: as a plain word, "attention" or "add" is no kernel.
    pub(crate) fn kernels_in(&self, text: &str) -> Vec<&Name> {
        let identifiers = runs(text).map(|(_, run)| run).filter(|run| is_identifier(run));
        identifiers.flat_map(|run| self.kernels.scan(run)).map(|mention| mention.name).collect()
    }
}

fn is_identifier(run: &str) -> bool {
    run.contains('_') || run.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
}

/// The back ends that `text` gives away, the likeliest first.
pub(crate) fn backends(text: &str) -> Vec<String> {
    let present = RULES.backends.iter().filter(|(_, sign)| sign.is_match(text));
    present.map(|(name, _)| name.clone()).collect()
}
