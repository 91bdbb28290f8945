//! Which incidents belong to which topics and guides, and why two incidents are related.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use super::Collection;
use super::reach::{Reach, merged};
use crate::catalog::{Catalog, Kind, Scope, Topic};
use crate::record::Record;
use crate::record::link::Target;

const MAX_RELATED: usize = 6;
/// Per topic, only this many incidents on each side in time are candidates, which keeps
/// the work linear in the number of records.
const NEIGHBOURS: usize = 5;
/// A shared topic counts for this much, divided by the number of its incidents.
const RARITY_SCALE: usize = 100_000;

/// Incidents are named by their position in the collection.
#[derive(Debug)]
pub(crate) struct Links {
    /// The topics each incident names itself.
    named: Vec<Vec<Topic>>,
    /// The incidents on a topic or anything below it. Guides are on none.
    members: BTreeMap<Topic, Vec<usize>>,
    /// How many are on a topic, or are specific to it.
    counts: BTreeMap<Topic, usize>,
    pub(crate) reach: Reach,
    /// Declared on either side.
    look_alikes: Vec<BTreeSet<usize>>,
    /// For a guide, the incidents that its prose links to.
    causes: Vec<BTreeSet<usize>>,
    /// For an incident, the guides that link to it.
    guides: Vec<BTreeSet<usize>>,
    /// Found when first shown, and then shared by the page's languages.
    related: Vec<OnceLock<Vec<Relation>>>,
}

#[derive(Debug)]
pub(crate) struct Relation {
    pub(crate) incident: usize,
    pub(crate) is_look_alike: bool,
    /// The narrowest kernel and hardware topics that both share.
    pub(crate) shared: Vec<Topic>,
    /// Those of `affects` that both have.
    pub(crate) conditions: Vec<Scope>,
}

/// The ids of the records that the prose links to, in any language.
fn linked_ids(record: &Record) -> impl Iterator<Item = &str> {
    let links = record.prose_files.values().flat_map(|file| &file.links);
    links.filter_map(|link| match &link.target {
        Target::Page { path, .. } => path.strip_prefix("incidents/"),
        _ => None,
    })
}

impl Links {
    /// `records` are those of the collection, in its order.
    pub(crate) fn new(collection: &Collection, records: &[Arc<Record>]) -> Self {
        let catalog = &collection.catalog;
        let incidents = collection.without_guides();
        // An included record may have been renamed since others named it.
        let mut positions = BTreeMap::new();
        for (at, incident) in incidents.iter().enumerate() {
            positions.extend(incident.ids().map(|id| (id.as_str(), at)));
        }
        let none = vec![BTreeSet::new(); records.len()];
        let mut links = Self {
            named: records.iter().map(|record| catalog.named_by(&record.incident.facts)).collect(),
            members: BTreeMap::new(),
            counts: BTreeMap::new(),
            reach: Reach::new(collection),
            look_alikes: none.clone(),
            causes: none.clone(),
            guides: none,
            related: records.iter().map(|_| OnceLock::new()).collect(),
        };
        for (at, incident) in incidents.iter().enumerate() {
            let topics = links.named[at].iter().flat_map(|&topic| catalog.lineage(topic));
            for topic in topics.collect::<BTreeSet<_>>() {
                links.members.entry(topic).or_default().push(at);
            }
            let look_alikes = incident.facts.look_alikes.iter();
            let others = look_alikes.filter_map(|id| positions.get(id.as_str()));
            for &other in others.filter(|&&other| other != at) {
                links.look_alikes[at].insert(other);
                links.look_alikes[other].insert(at);
            }
        }
        for (guide, record) in records.iter().enumerate().skip(incidents.len()) {
            for &incident in linked_ids(record).filter_map(|id| positions.get(id)) {
                links.causes[guide].insert(incident);
                links.guides[incident].insert(guide);
            }
        }
        for topic in catalog.topics() {
            let count = merged(&[links.members(topic), &links.reach.specific_to(topic)]).len();
            links.counts.insert(topic, count);
        }
        links
    }

    /// What is common to a back end is left out, since it would make all devices look alike.
    pub(crate) fn count(&self, topic: Topic) -> usize {
        self.counts[&topic]
    }

    pub(crate) fn causes(&self, guide: usize) -> &BTreeSet<usize> {
        &self.causes[guide]
    }

    pub(crate) fn guides(&self, incident: usize) -> &BTreeSet<usize> {
        &self.guides[incident]
    }

    pub(crate) fn named(&self, incident: usize) -> &[Topic] {
        &self.named[incident]
    }

    pub(crate) fn members(&self, topic: Topic) -> &[usize] {
        self.members.get(&topic).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn look_alikes(&self, incident: usize) -> &BTreeSet<usize> {
        &self.look_alikes[incident]
    }

    /// Look-alikes first, then the incidents that share the rarest kernels and hardware, and that
    /// can affect a device that this one can.
    pub(crate) fn related(&self, collection: &Collection, incident: usize) -> &[Relation] {
        self.related[incident].get_or_init(|| self.find_related(collection, incident))
    }

    fn find_related(&self, collection: &Collection, incident: usize) -> Vec<Relation> {
        if collection.incidents[incident].facts.is_guide() {
            return Vec::new();
        }
        let catalog = &collection.catalog;
        let topics = self.telling_topics(catalog, incident);
        let scopes = self.reach.scopes(incident);
        let conditions: Vec<_> = scopes.iter().filter(|scope| scope.is_condition()).collect();
        let mut candidates = BTreeSet::new();
        for &topic in &topics {
            candidates.extend(neighbours(self.members(topic), incident));
        }
        for scope in &conditions {
            candidates.extend(neighbours(self.reach.members(scope), incident));
        }
        candidates.retain(|&other| self.reach.overlap(incident, other));
        candidates.extend(&self.look_alikes[incident]);
        candidates.remove(&incident);

        let mut relations = Vec::new();
        for other in candidates {
            let theirs = self.reach.scopes(other).iter();
            relations.push(Relation {
                incident: other,
                is_look_alike: self.look_alikes[incident].contains(&other),
                shared: self.narrowest_shared(catalog, &topics, other),
                conditions: theirs.filter(|scope| conditions.contains(scope)).cloned().collect(),
            });
        }
        relations.sort_by_cached_key(|relation| {
            Reverse((relation.is_look_alike, self.rarity(relation)))
        });
        relations.truncate(MAX_RELATED);
        relations.shrink_to_fit();
        relations
    }

    /// The topics of an incident that are worth sharing. A program, or only a vendor, says too little.
    fn telling_topics(&self, catalog: &Catalog, incident: usize) -> BTreeSet<Topic> {
        let named = &self.named[incident];
        let all = named.iter().flat_map(|&topic| catalog.lineage(topic));
        all.filter(|&topic| match catalog[topic].kind {
            Kind::Hardware => catalog.parent(topic).is_some() || named.contains(&topic),
            kind => kind == Kind::Kernels,
        })
        .collect()
    }

    /// Those of `topics` that `other` has too, without any that is the parent of another.
    fn narrowest_shared(
        &self,
        catalog: &Catalog,
        topics: &BTreeSet<Topic>,
        other: usize,
    ) -> Vec<Topic> {
        let theirs = self.named[other].iter().flat_map(|&topic| catalog.lineage(topic));
        let mut shared: Vec<_> = theirs.filter(|topic| topics.contains(topic)).collect();
        shared.sort();
        shared.dedup();
        let parents: Vec<_> = shared.iter().filter_map(|&topic| catalog.parent(topic)).collect();
        shared.retain(|topic| !parents.contains(topic));
        shared
    }

    fn rarity(&self, relation: &Relation) -> usize {
        let topics = relation.shared.iter().map(|&topic| self.members(topic));
        let conditions = relation.conditions.iter().map(|scope| self.reach.members(scope));
        topics.chain(conditions).map(|members| RARITY_SCALE / members.len()).sum()
    }
}

/// The members that are nearest in time to one of them.
fn neighbours(members: &[usize], incident: usize) -> impl Iterator<Item = usize> {
    let own_place = members.partition_point(|&other| other < incident);
    members[own_place.saturating_sub(NEIGHBOURS)..].iter().copied().take(2 * NEIGHBOURS + 1)
}
