//! Everything that can affect one piece of hardware, in groups that say why.
//!
//! Every device has a page, so a page holds a bounded number of rows. The rest of a long group is
//! in the lists of its scopes, which all devices share.

use super::incident_ref::IncidentRef;
use crate::catalog::{Scope, Topic};
use crate::corpus::Corpus;

/// These are what the page is for, so even a long group shows this many.
const SPECIFIC_ROWS: usize = 20;
/// A longer group of another kind is only counted and linked.
const SHORT_GROUP: usize = 10;

#[derive(Clone)]
pub(super) struct Groups {
    /// Of different incidents in all groups and among those seen on the hardware.
    pub(super) total: usize,
    /// Their `affects` includes it.
    pub(super) specific: Group,
    /// Seen on other devices of its architecture, with no condition.
    pub(super) nearby: Group,
    pub(super) backends: Group,
    pub(super) anywhere: Group,
}

#[derive(Clone)]
pub(super) struct Group {
    pub(super) count: usize,
    /// All of them, unless it is long.
    pub(super) shown: Vec<IncidentRef>,
    /// Their lists hold the whole group.
    pub(super) scopes: Vec<Scope>,
}

impl Groups {
    pub(super) fn new(corpus: &Corpus, hardware: Topic) -> Self {
        let reach = &corpus.links.reach;
        let mut conditions = Vec::new();
        let mut backends = Vec::new();
        for scope in reach.touching(hardware).cloned() {
            match scope {
                Scope::Named(_) | Scope::Range(..) => conditions.push(scope),
                Scope::Backend(_) => backends.push(scope),
                Scope::Anywhere => {}
            }
        }
        let specific = IncidentRef::in_scopes(corpus, &conditions);
        let common = IncidentRef::in_scopes(corpus, &backends);
        let general = IncidentRef::in_scopes(corpus, &[Scope::Anywhere]);
        // A report from the hardware counts even where the record's scopes leave it out.
        let only_seen = IncidentRef::on_topic(corpus, hardware)
            .filter(|incident| !reach.can_affect(incident.position(), hardware));

        let nearby = nearby(corpus, hardware);
        let is_shown_above = |incident: &IncidentRef| {
            incident.is_on_topic(corpus, hardware) || nearby.shown.contains(incident)
        };
        Self {
            total: specific.len() + common.len() + general.len() + only_seen.count(),
            specific: Group {
                count: specific.len(),
                shown: specific.into_iter().take(SPECIFIC_ROWS).collect(),
                scopes: conditions,
            },
            backends: Group::of_the_rest(&common, is_shown_above, backends),
            anywhere: Group::of_the_rest(&general, is_shown_above, vec![Scope::Anywhere]),
            nearby,
        }
    }
}

impl Group {
    /// A long group counts what is shown above too, because the shared lists hold that as well.
    fn of_the_rest(
        members: &[IncidentRef],
        is_shown_above: impl Fn(&IncidentRef) -> bool,
        scopes: Vec<Scope>,
    ) -> Self {
        let rest = members.iter().copied().filter(|incident| !is_shown_above(incident));
        let shown: Vec<_> = rest.take(SHORT_GROUP + 1).collect();
        if shown.len() > SHORT_GROUP {
            return Self { count: members.len(), shown: Vec::new(), scopes };
        }
        Self { count: shown.len(), shown, scopes }
    }

    pub(super) fn is_long(&self) -> bool {
        self.shown.len() < self.count
    }
}

fn nearby(corpus: &Corpus, hardware: Topic) -> Group {
    let reach = &corpus.links.reach;
    let mut members: Vec<_> =
        IncidentRef::on_topic(corpus, corpus.catalog().family(hardware)).collect();
    members.retain(|incident| {
        !incident.scopes(corpus).iter().any(Scope::is_condition)
            && !incident.is_on_topic(corpus, hardware)
            && reach.can_affect(incident.position(), hardware)
    });
    let count = members.len();
    if count > SHORT_GROUP {
        members.clear();
    }
    Group { count, shown: members, scopes: Vec::new() }
}
