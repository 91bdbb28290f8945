//! The groups of incidents on a topic's page, and in its Markdown copy.

use serde::Serialize;

use crate::catalog::{Kind, Topic};
use crate::site::edition::{CountedLink, Edition, Row};
use crate::site::hardware::{Group, Groups};
use crate::site::incident_ref::IncidentRef;
use crate::site::listing::Listing;

/// Of an operation's other kernels, or a program's parent.
const MAX_NEARBY: usize = 8;

#[derive(Serialize)]
pub(in crate::site) struct GroupView {
    /// `specific`, `seen`, `nearby`, `backends` or `anywhere`.
    pub(in crate::site) key: &'static str,
    /// Empty for the main list of a kernel or a program.
    pub(in crate::site) title: String,
    pub(in crate::site) count: usize,
    #[serde(skip)]
    pub(in crate::site) shown: Vec<IncidentRef>,
    pub(super) incidents: Vec<Row>,
    /// If not all are shown, the lists that hold them.
    pub(in crate::site) lists: Vec<CountedLink>,
}

pub(in crate::site) struct TopicGroups {
    /// Of hardware: how many incidents can affect it.
    pub(super) affecting: Option<usize>,
    /// None is empty.
    pub(in crate::site) groups: Vec<GroupView>,
}

impl TopicGroups {
    /// Only the topic's own incidents are paged, so the other groups are on the first page alone.
    pub(in crate::site) fn new(
        edition: &Edition,
        topic: Topic,
        listing: &Listing,
        number: usize,
    ) -> Self {
        let mut all = if edition.corpus.catalog()[topic].kind == Kind::Hardware {
            of_hardware(edition, topic, listing, number)
        } else {
            let own = listing.page(number).collect();
            let own = GroupView::new(edition, "seen", String::new(), listing.members.len(), own);
            Self { affecting: None, groups: vec![own, elsewhere(edition, topic)] }
        };
        all.groups.retain(|group| group.count > 0 && (number == 1 || group.key == "seen"));
        all
    }
}

impl GroupView {
    fn new(
        edition: &Edition,
        key: &'static str,
        title: String,
        count: usize,
        shown: Vec<IncidentRef>,
    ) -> Self {
        let incidents = edition.rows(shown.iter().copied());
        Self { key, title, count, shown, incidents, lists: Vec::new() }
    }

    fn of_scopes(edition: &Edition, key: &'static str, group: Group) -> Self {
        let mut lists = Vec::new();
        if group.is_long() {
            lists.extend(group.scopes.iter().map(|scope| edition.scope_link(scope)));
        }
        let title = edition.text("group", key).into();
        Self { lists, ..Self::new(edition, key, title, group.count, group.shown) }
    }

    fn nearby(edition: &Edition, wider: Topic, count: usize, shown: Vec<IncidentRef>) -> Self {
        let mut lists = Vec::new();
        if shown.len() < count {
            lists.push(edition.counted_link(wider));
        }
        let title = edition.strings().fill("group", "nearby", "name", edition.topic_title(wider));
        Self { lists, ..Self::new(edition, "nearby", title, count, shown) }
    }
}

fn of_hardware(edition: &Edition, topic: Topic, listing: &Listing, number: usize) -> TopicGroups {
    let corpus = edition.corpus;
    let Groups { total, specific, nearby, backends, anywhere } = edition.groups_of(topic);
    let repeated = specific.shown.iter().filter(|incident| incident.is_on_topic(corpus, topic));
    let seen_count = listing.members.len() - repeated.count();
    let seen = listing.page(number).filter(|incident| !specific.shown.contains(incident)).collect();
    let groups = vec![
        GroupView::of_scopes(edition, "specific", specific),
        GroupView::new(edition, "seen", edition.text("group", "seen").into(), seen_count, seen),
        GroupView::nearby(edition, corpus.catalog().family(topic), nearby.count, nearby.shown),
        GroupView::of_scopes(edition, "backends", backends),
        GroupView::of_scopes(edition, "anywhere", anywhere),
    ];
    TopicGroups { affecting: Some(total), groups }
}

/// The incidents of the topmost topic that are not on this one.
fn elsewhere(edition: &Edition, topic: Topic) -> GroupView {
    let corpus = edition.corpus;
    let root = corpus.catalog().root(topic);
    let count = corpus.links.members(root).len() - corpus.links.members(topic).len();
    let others = IncidentRef::on_topic(corpus, root);
    let others = others.filter(|incident| !incident.is_on_topic(corpus, topic));
    // Asking for more than there are would search the whole list.
    GroupView::nearby(edition, root, count, others.take(count.min(MAX_NEARBY)).collect())
}
