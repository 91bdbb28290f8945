//! The ids that GitHub gives to headings, so that a link written there works here too.

use std::collections::{BTreeMap, BTreeSet};

/// One heading of a file.
#[derive(Debug, Clone, Hash)]
pub(crate) struct HeadingId {
    pub(crate) id: String,
    /// The anchor of the section that the heading starts or stands in.
    pub(crate) section: String,
    /// Whether it is part of that section's Markdown.
    pub(crate) is_subheading: bool,
}

/// Gives out the ids of one file's headings, in their order.
#[derive(Default)]
pub(crate) struct HeadingIds {
    taken: BTreeSet<String>,
    repeats: BTreeMap<String, usize>,
}

impl HeadingIds {
    /// Lower case, without punctuation, and hyphens for spaces. A repeat gets `-1`, `-2` and so on.
    pub(crate) fn next(&mut self, heading: &str) -> String {
        let mut stem = heading.to_lowercase().replace(' ', "-");
        stem.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
        let mut id = stem.clone();
        while !self.taken.insert(id.clone()) {
            let repeats = self.repeats.entry(stem.clone()).or_default();
            *repeats += 1;
            id = format!("{stem}-{repeats}");
        }
        id
    }
}
