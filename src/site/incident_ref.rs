//! How plans and lists refer to an incident without borrowing it.

use std::ops::Index;

use crate::catalog::{Kind, Scope, Topic};
use crate::corpus::Corpus;
use crate::record::Record;

/// One published incident or guide. Indexing the corpus with it gives the record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct IncidentRef(usize);

/// Another incident, and why a reader of this one may want it.
pub(super) struct Related<'a> {
    pub(super) incident: IncidentRef,
    pub(super) is_look_alike: bool,
    pub(super) shared: &'a [Topic],
    pub(super) conditions: &'a [Scope],
}

impl Index<IncidentRef> for Corpus {
    type Output = Record;

    fn index(&self, incident: IncidentRef) -> &Record {
        &self.records[incident.0]
    }
}

impl IncidentRef {
    /// The incidents and the guides.
    pub(super) fn all(corpus: &Corpus) -> impl Iterator<Item = Self> + use<> {
        (0..corpus.records.len()).map(Self)
    }

    /// Newest first.
    pub(super) fn incidents(corpus: &Corpus) -> impl ExactSizeIterator<Item = Self> + use<> {
        (0..corpus.collection.without_guides().len()).map(Self)
    }

    pub(super) fn guides(corpus: &Corpus) -> impl ExactSizeIterator<Item = Self> + use<> {
        (corpus.collection.without_guides().len()..corpus.records.len()).map(Self)
    }

    /// The incidents that this guide links to.
    pub(super) fn causes(self, corpus: &Corpus) -> impl Iterator<Item = Self> {
        corpus.links.causes(self.0).iter().copied().map(Self)
    }

    /// The guides that link to this incident.
    pub(super) fn linking_guides(self, corpus: &Corpus) -> impl Iterator<Item = Self> {
        corpus.links.guides(self.0).iter().copied().map(Self)
    }

    /// The incidents on a topic or on anything below it.
    pub(super) fn on_topic(corpus: &Corpus, topic: Topic) -> impl Iterator<Item = Self> {
        corpus.links.members(topic).iter().copied().map(Self)
    }

    /// The incidents in any of the scopes, newest first.
    pub(super) fn in_scopes(corpus: &Corpus, scopes: &[Scope]) -> Vec<Self> {
        corpus.links.reach.union(scopes).into_iter().map(Self).collect()
    }

    pub(super) fn scopes(self, corpus: &Corpus) -> &[Scope] {
        corpus.links.reach.scopes(self.0)
    }

    /// Its place among `all`.
    pub(super) fn position(self) -> usize {
        self.0
    }

    pub(super) fn is_on_topic(self, corpus: &Corpus, topic: Topic) -> bool {
        corpus.links.members(topic).binary_search(&self.0).is_ok()
    }

    /// The topics of one kind that the record names itself, in its order.
    pub(super) fn topics(self, corpus: &Corpus, kind: Kind) -> impl Iterator<Item = Topic> {
        let named = corpus.links.named(self.0).iter().copied();
        named.filter(move |&topic| corpus.catalog()[topic].kind == kind)
    }

    pub(super) fn look_alikes(self, corpus: &Corpus) -> impl Iterator<Item = Self> {
        corpus.links.look_alikes(self.0).iter().copied().map(Self)
    }

    pub(super) fn related(self, corpus: &Corpus) -> impl Iterator<Item = Related<'_>> {
        let relations = corpus.links.related(&corpus.collection, self.0);
        relations.iter().map(|relation| Related {
            incident: Self(relation.incident),
            is_look_alike: relation.is_look_alike,
            shared: &relation.shared,
            conditions: &relation.conditions,
        })
    }
}
