//! The one rule for which hardware a fault can affect.
//!
//! A record with `affects` can affect what meets any of those conditions. One without can affect
//! whatever runs any of its back ends. Pages, the matrix, relations and the index all ask here.

use super::{Catalog, Kind, Topic};
use crate::record::{Capability, Comparison, Condition, Facts};

/// The back end, and the root of the catalog's processors. Every machine has one.
const CPU: &str = "cpu";

/// One reason why a fault can affect some hardware. Many records share each.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scope {
    Named(Topic),
    Range(Comparison, Capability),
    Backend(String),
    Anywhere,
}

/// The hardware in a scope.
#[derive(Debug)]
pub(crate) struct Extent {
    /// By topic: whether it, or anything below it, is in the scope.
    touched: Vec<bool>,
    /// The topmost topics that are in the scope with all their devices.
    pub(crate) whole: Vec<Topic>,
}

impl Scope {
    /// Whether it comes from `affects`.
    pub(crate) fn is_condition(&self) -> bool {
        matches!(self, Self::Named(_) | Self::Range(..))
    }

    /// Its name in addresses and in the index. No slug of the catalog has a dot.
    pub(crate) fn slug(&self, catalog: &Catalog) -> String {
        match self {
            Self::Named(topic) => catalog[*topic].slug.clone(),
            Self::Range(comparison, bound) => format!("sm.{}.{bound}", comparison.word()),
            Self::Backend(backend) => format!("backend.{backend}"),
            Self::Anywhere => "any.hardware".into(),
        }
    }
}

impl Extent {
    /// A vendor or an architecture is touched if any of its devices is.
    pub(crate) fn touches(&self, hardware: Topic) -> bool {
        self.touched[hardware.0]
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.whole.iter().any(|&topic| other.touches(topic))
    }
}

impl Catalog {
    /// A record's scopes, each once. They are all conditions, all back ends, or `Anywhere` alone.
    pub(crate) fn scopes(&self, facts: &Facts) -> Vec<Scope> {
        let mut scopes: Vec<_> = facts.affects.iter().filter_map(|it| self.scope_of(it)).collect();
        if scopes.is_empty() {
            if facts.backends.is_empty() || facts.backends.iter().any(|backend| backend == CPU) {
                return vec![Scope::Anywhere];
            }
            scopes.extend(facts.backends.iter().cloned().map(Scope::Backend));
        }
        scopes.sort();
        scopes.dedup();
        scopes
    }

    /// `None` for a name that is not in the catalog.
    pub(crate) fn scope_of(&self, condition: &Condition) -> Option<Scope> {
        match condition {
            Condition::Name(name) => self.find(Kind::Hardware, name).map(Scope::Named),
            Condition::Range(comparison, bound) => Some(Scope::Range(*comparison, *bound)),
        }
    }

    /// Whether knowing a machine's accelerators tells if it is outside the scope.
    pub(crate) fn is_about_accelerators(&self, scope: &Scope) -> bool {
        match scope {
            Scope::Named(topic) => self[self.root(*topic)].slug != CPU,
            Scope::Range(..) => true,
            Scope::Backend(_) | Scope::Anywhere => false,
        }
    }

    pub(crate) fn has_any_in(&self, scope: &Scope) -> bool {
        self.of_kind(Kind::Hardware).any(|topic| self.is_in(topic, scope))
    }

    pub(crate) fn extent(&self, scope: &Scope) -> Extent {
        let mut touched = vec![false; self.entries.len()];
        for topic in self.of_kind(Kind::Hardware).filter(|&topic| self.is_in(topic, scope)) {
            for above in self.lineage(topic) {
                touched[above.0] = true;
            }
        }
        // One device outside the scope keeps everything above it from being whole.
        let mut is_whole = touched.clone();
        for topic in self.of_kind(Kind::Hardware).filter(|topic| !touched[topic.0]) {
            for above in self.lineage(topic) {
                is_whole[above.0] = false;
            }
        }
        let whole = self.topics().filter(|&topic| {
            is_whole[topic.0] && self.parent(topic).is_none_or(|parent| !is_whole[parent.0])
        });
        Extent { whole: whole.collect(), touched }
    }

    fn is_in(&self, hardware: Topic, scope: &Scope) -> bool {
        match scope {
            Scope::Named(named) => self.is_within(hardware, *named),
            Scope::Range(comparison, bound) => {
                let capability = self.arch(hardware).and_then(Capability::of_target);
                capability.is_some_and(|capability| comparison.holds(capability, *bound))
            }
            Scope::Backend(backend) => {
                let runs = self.lineage(hardware).find_map(|above| self[above].backends.as_ref());
                runs.is_some_and(|backends| backends.contains(backend))
            }
            Scope::Anywhere => true,
        }
    }
}
