//! The site in one language, with the links and rows that many of its pages show.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Serialize;

use super::address::{Addresses, incident_folder};
use super::hardware::Groups;
use super::incident_ref::IncidentRef;
use super::matrix::Column;
use super::plan::Plan;
use super::topics::{incident_count, scope_folder, scope_title};
use crate::catalog::{Kind, Scope, Topic};
use crate::corpus::{Corpus, Strings};
use crate::record::{Date, Id, Lang, Status, Symptom};
use crate::text::{fold, shorten};

/// Of the software, and again of the hardware, that a row names.
const ROW_TAGS: usize = 2;
const ENGLISH_LEAD_CHARS: usize = 180;
/// A Chinese character is twice as wide.
const CHINESE_LEAD_CHARS: usize = ENGLISH_LEAD_CHARS / 2;

/// Everything that a view or a copy is made from.
pub(super) struct Edition<'a> {
    pub(super) lang: Lang,
    pub(super) corpus: &'a Corpus,
    pub(super) plan: &'a Plan,
    pub(super) addresses: &'a Addresses,
    pub(super) reused: &'a Reused,
}

/// Templates put `root` before `path`.
#[derive(Serialize)]
pub(super) struct Link<'a> {
    pub(super) title: &'a str,
    pub(super) path: String,
}

/// A link to a list, with the number of its incidents.
#[derive(Serialize)]
pub(super) struct CountedLink {
    pub(super) title: String,
    pub(super) path: String,
    pub(super) count: usize,
    /// Where it leads, within a language.
    #[serde(skip)]
    pub(super) folder: String,
}

/// An incident as lists show it, already converted for tera, and so cheap to copy.
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub(super) struct Row(tera::Value);

#[derive(Serialize)]
struct RowFields<'a> {
    id: &'a Id,
    path: String,
    lang_tag: &'static str,
    title: &'a str,
    lead: String,
    date: &'a Date,
    status: Status,
    symptom: Symptom,
    tags: String,
    affects: String,
}

/// What many pages of one language show. Each part is made once, when it is first shown.
pub(super) struct Reused {
    /// By incident, which is in many lists.
    rows: Vec<OnceLock<Row>>,
    /// By hardware, whose list may have many pages.
    groups: BTreeMap<Topic, OnceLock<Groups>>,
}

impl Reused {
    pub(super) fn new(corpus: &Corpus) -> Self {
        let hardware = corpus.catalog().of_kind(Kind::Hardware);
        Self {
            rows: IncidentRef::all(corpus).map(|_| OnceLock::new()).collect(),
            groups: hardware.map(|topic| (topic, OnceLock::new())).collect(),
        }
    }
}

impl<'a> Edition<'a> {
    pub(super) fn strings(&self) -> &'a Strings {
        &self.corpus.strings[&self.lang]
    }

    pub(super) fn text(&self, group: &str, key: &'a str) -> &'a str {
        self.strings().get(group, key)
    }

    pub(super) fn title(&self) -> &'a str {
        self.corpus.config().title.text(self.lang)
    }

    pub(super) fn description(&self) -> &'a str {
        let own = self.corpus.config().description.text(self.lang);
        if own.is_empty() { self.text("home", "lead") } else { own }
    }

    pub(super) fn folder_href(&self, folder: &str) -> String {
        self.addresses.folder_href(self.lang, folder)
    }

    pub(super) fn topic_title(&self, topic: Topic) -> &'a str {
        self.corpus.catalog()[topic].title(self.lang)
    }

    pub(super) fn topic_link(&self, topic: Topic) -> Link<'a> {
        let path = self.folder_href(&self.corpus.catalog().path(topic));
        Link { title: self.topic_title(topic), path }
    }

    pub(super) fn topic_links(&self, topics: impl IntoIterator<Item = Topic>) -> Vec<Link<'a>> {
        topics.into_iter().map(|topic| self.topic_link(topic)).collect()
    }

    pub(super) fn counted_link(&self, topic: Topic) -> CountedLink {
        let folder = self.corpus.catalog().path(topic);
        CountedLink {
            title: self.topic_title(topic).into(),
            path: self.folder_href(&folder),
            count: incident_count(self.corpus, topic),
            folder,
        }
    }

    pub(super) fn scope_link(&self, scope: &Scope) -> CountedLink {
        let folder = scope_folder(self.corpus.catalog(), scope);
        CountedLink {
            title: scope_title(self.corpus, scope, self.lang),
            path: self.folder_href(&folder),
            count: self.corpus.links.reach.members(scope).len(),
            folder,
        }
    }

    pub(super) fn column_link(&self, column: &Column) -> CountedLink {
        match column {
            Column::Architecture(topic) => self.counted_link(*topic),
            Column::Common(scope) => self.scope_link(scope),
        }
    }

    /// A record's `affects`. Each leads to the incidents with the same condition.
    pub(super) fn conditions(&self, at: IncidentRef) -> Vec<CountedLink> {
        let conditions = at.scopes(self.corpus).iter().filter(|scope| scope.is_condition());
        conditions.map(|scope| self.scope_link(scope)).collect()
    }

    pub(super) fn counted_links(&self, topics: &[Topic]) -> Vec<CountedLink> {
        topics.iter().map(|&topic| self.counted_link(topic)).collect()
    }

    /// A guide's date says little, and its title starts with its program or its message.
    pub(super) fn guides_by_title(&self) -> Vec<IncidentRef> {
        let mut guides: Vec<_> = IncidentRef::guides(self.corpus).collect();
        guides.sort_by_cached_key(|&at| fold(self.corpus[at].incident.title(self.lang)));
        guides
    }

    pub(super) fn groups_of(&self, hardware: Topic) -> Groups {
        self.reused.groups[&hardware].get_or_init(|| Groups::new(self.corpus, hardware)).clone()
    }

    pub(super) fn row(&self, incident: IncidentRef) -> Row {
        let cached = &self.reused.rows[incident.position()];
        cached
            .get_or_init(|| Row(tera::Value::from_serializable(&self.row_fields(incident))))
            .clone()
    }

    pub(super) fn rows(&self, incidents: impl Iterator<Item = IncidentRef>) -> Vec<Row> {
        incidents.map(|incident| self.row(incident)).collect()
    }

    fn row_fields(&self, at: IncidentRef) -> RowFields<'a> {
        let incident = &self.corpus[at].incident;
        let (written_in, prose) = incident.prose(self.lang);
        let lead_chars = match written_in {
            Lang::En => ENGLISH_LEAD_CHARS,
            Lang::Zh => CHINESE_LEAD_CHARS,
        };
        let software = at.topics(self.corpus, Kind::Software).take(ROW_TAGS);
        let hardware = at.topics(self.corpus, Kind::Hardware).take(ROW_TAGS);
        let tags: Vec<_> = software.chain(hardware).map(|topic| self.topic_title(topic)).collect();
        let affects: Vec<_> = self.conditions(at).into_iter().map(|link| link.title).collect();
        RowFields {
            id: &incident.id,
            path: self.folder_href(&incident_folder(&incident.id)),
            lang_tag: lang_tag(written_in),
            title: incident.title(self.lang),
            lead: shorten(&prose.lead(), lead_chars),
            date: &incident.facts.date,
            status: incident.facts.status,
            symptom: incident.facts.symptom,
            tags: tags.join(" · "),
            affects: affects.join(", "),
        }
    }
}

/// The language as HTML and feeds name it.
pub(super) fn lang_tag(lang: Lang) -> &'static str {
    match lang {
        Lang::En => "en",
        Lang::Zh => "zh-Hans",
    }
}
