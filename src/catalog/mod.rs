//! The names that incidents are linked by: trees of hardware, kernels and software.

mod read;
mod scope;

use std::collections::HashMap;
use std::ops::Index;

use serde::{Deserialize, Serialize};

pub(crate) use self::scope::{Extent, Scope};
use crate::record::{Facts, Lang};
use crate::text::{closest, fold, slug};

/// Words that may precede a device's name without changing it.
const BRANDS: [&str; 9] =
    ["nvidia", "geforce", "tesla", "amd", "radeon", "instinct", "intel", "huawei", "qualcomm"];
/// No device has a longer name. The limit keeps a long run of brands from recursing deeply.
const MAX_DEVICE_NAME_BYTES: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Hardware,
    Kernels,
    Software,
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::Hardware, Self::Kernels, Self::Software];

    /// The key in a record, the catalog's file, and the folder of the site.
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Hardware => "hardware",
            Self::Kernels => "kernels",
            Self::Software => "software",
        }
    }

    pub(crate) fn names_in(self, facts: &Facts) -> &[String] {
        match self {
            Self::Hardware => &facts.hardware,
            Self::Kernels => &facts.kernels,
            Self::Software => &facts.software,
        }
    }
}

/// One entry of a catalog. Indexing the catalog with it gives the entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Topic(usize);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) kind: Kind,
    pub(crate) slug: String,
    pub(crate) name: String,
    pub(crate) zh: Option<String>,
    /// A slug of the same kind.
    pub(crate) parent: Option<String>,
    /// The compile target, such as `sm_75`; inherited when absent.
    pub(crate) arch: Option<String>,
    /// The back ends that run on this hardware; inherited when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) backends: Option<Vec<String>>,
    pub(crate) aliases: Vec<String>,
    /// Lower-case text that gives away a program's logs.
    pub(crate) markers: Vec<String>,
    /// The programs inside this one, whose errors it prints too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) built_on: Vec<String>,
    /// The address of a program's list of issues, which takes a search as its parameter `q`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tracker: Option<String>,
}

impl Entry {
    pub(crate) fn title(&self, lang: Lang) -> &str {
        match &self.zh {
            Some(chinese) if lang == Lang::Zh => chinese,
            _ => &self.name,
        }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        [&self.name, &self.slug]
            .into_iter()
            .chain(&self.zh)
            .chain(&self.aliases)
            .map(String::as_str)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Entry>", into = "Vec<Entry>")]
pub(crate) struct Catalog {
    entries: Vec<Entry>,
    parents: Vec<Option<Topic>>,
    children: Vec<Vec<Topic>>,
    by_name: HashMap<(Kind, String), Topic>,
}

/// Of two entries with one name the first keeps it, and a parent that would close a loop is dropped.
impl From<Vec<Entry>> for Catalog {
    fn from(entries: Vec<Entry>) -> Self {
        let mut catalog = Self::default();
        for entry in entries {
            catalog.push(entry);
        }
        for topic in catalog.topics() {
            let entry = &catalog[topic];
            let parent = entry.parent.as_ref().and_then(|slug| catalog.exact(entry.kind, slug));
            if let Some(parent) = parent.filter(|&parent| !catalog.is_within(parent, topic)) {
                catalog.parents[topic.0] = Some(parent);
                catalog.children[parent.0].push(topic);
            }
        }
        catalog
    }
}

impl From<Catalog> for Vec<Entry> {
    fn from(catalog: Catalog) -> Self {
        catalog.entries
    }
}

impl Index<Topic> for Catalog {
    type Output = Entry;

    fn index(&self, topic: Topic) -> &Entry {
        &self.entries[topic.0]
    }
}

impl Catalog {
    fn push(&mut self, entry: Entry) -> Topic {
        let topic = Topic(self.entries.len());
        for name in entry.names() {
            self.by_name.entry((entry.kind, fold(name))).or_insert(topic);
        }
        self.entries.push(entry);
        self.parents.push(None);
        self.children.push(Vec::new());
        topic
    }

    /// Gives a name from outside the catalog an entry, so that it still gets its page.
    pub(crate) fn add_unlisted(&mut self, kind: Kind, name: &str) -> Topic {
        self.push(Entry {
            kind,
            slug: slug(name),
            name: name.into(),
            zh: None,
            parent: None,
            arch: None,
            backends: None,
            aliases: Vec::new(),
            markers: Vec::new(),
            built_on: Vec::new(),
            tracker: None,
        })
    }

    pub(crate) fn topics(&self) -> impl Iterator<Item = Topic> + use<> {
        (0..self.entries.len()).map(Topic)
    }

    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Topic> {
        self.topics().filter(move |&topic| self[topic].kind == kind)
    }

    fn exact(&self, kind: Kind, name: &str) -> Option<Topic> {
        self.by_name.get(&(kind, fold(name))).copied()
    }

    /// Looks a name up, ignoring case, separators and leading brand words.
    pub(crate) fn find(&self, kind: Kind, name: &str) -> Option<Topic> {
        if let Some(topic) = self.exact(kind, name) {
            return Some(topic);
        }
        let (first, rest) = name.trim().split_once([' ', '-', '_'])?;
        let is_brand = kind == Kind::Hardware && BRANDS.contains(&fold(first).as_str());
        if !is_brand || rest.len() >= MAX_DEVICE_NAME_BYTES {
            return None;
        }
        self.find(kind, rest)
    }

    pub(crate) fn suggest(&self, kind: Kind, name: &str) -> Option<&str> {
        closest(name, self.of_kind(kind).flat_map(|topic| self[topic].names()))
    }

    /// The topics that a record names, in its order, each once.
    pub(crate) fn named_by(&self, facts: &Facts) -> Vec<Topic> {
        let mut topics = Vec::new();
        for kind in Kind::ALL {
            for topic in kind.names_in(facts).iter().filter_map(|name| self.find(kind, name)) {
                if !topics.contains(&topic) {
                    topics.push(topic);
                }
            }
        }
        topics
    }

    pub(crate) fn parent(&self, topic: Topic) -> Option<Topic> {
        self.parents[topic.0]
    }

    pub(crate) fn children(&self, topic: Topic) -> &[Topic] {
        &self.children[topic.0]
    }

    /// The topic, then each one above it.
    pub(crate) fn lineage(&self, topic: Topic) -> impl Iterator<Item = Topic> {
        std::iter::successors(Some(topic), |&topic| self.parent(topic))
    }

    pub(crate) fn is_within(&self, topic: Topic, ancestor: Topic) -> bool {
        self.lineage(topic).any(|above| above == ancestor)
    }

    /// A device's vendor, or a kernel's operation.
    pub(crate) fn root(&self, topic: Topic) -> Topic {
        self.lineage(topic).last().unwrap_or(topic)
    }

    /// A device's architecture: the node just below its vendor, or the vendor if that is all there is.
    pub(crate) fn family(&self, topic: Topic) -> Topic {
        self.lineage(topic).filter(|&above| self.parent(above).is_some()).last().unwrap_or(topic)
    }

    pub(crate) fn arch(&self, topic: Topic) -> Option<&str> {
        self.lineage(topic).find_map(|above| self[above].arch.as_deref())
    }

    /// Of a kernel's entry: whether it is an operation or a family within one, not a single kernel.
    pub(crate) fn is_operation(&self, topic: Topic) -> bool {
        self.parent(topic).is_none() || !self.children(topic).is_empty()
    }

    /// The topic's folder within a language of the site, such as `hardware/turing`.
    pub(crate) fn path(&self, topic: Topic) -> String {
        format!("{}/{}", self[topic].kind.as_str(), self[topic].slug)
    }
}
