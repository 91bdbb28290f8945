//! The terms under which a record is indexed, in both languages at once.

use super::regions::scope_path;
use super::sample::Entry;
use crate::catalog::Catalog;
use crate::diagnose::{AS_SYMPTOM, CONCEPT, PATTERN, TOPIC, VOCABULARY, pattern};
use crate::log::phrase;
use crate::log::terms::{each_term, narrowed};
use crate::record::Facts;

// Repeating a text is how a field gets more weight within one BM25 score.
const TITLE_REPEATS: usize = 3;
const KEY_LINE_REPEATS: usize = 3;
const NAME_REPEATS: usize = 2;

/// Finished terms, each followed by a space.
#[derive(Default)]
struct Terms(String);

impl Terms {
    fn add(&mut self, text: &str, repeats: usize) {
        let start = self.0.len();
        each_term(&narrowed(text), |term| self.push(term));
        self.finish(start, repeats);
    }

    /// Adds the concepts that the terms from `start` on mention, and repeats both.
    fn finish(&mut self, start: usize, repeats: usize) {
        for concept in VOCABULARY.concepts(&self.0[start..]) {
            self.add_marked(CONCEPT, concept);
        }
        let end = self.0.len();
        for _ in 1..repeats {
            self.0.extend_from_within(start..end);
        }
    }

    fn add_marked(&mut self, mark: char, term: &str) {
        self.0.push(mark);
        self.push(term);
    }

    fn push(&mut self, term: &str) {
        self.0.push_str(term);
        self.0.push(' ');
    }
}

pub(super) fn terms(entry: &Entry, catalog: &Catalog) -> String {
    let incident = &entry.incident;
    let facts = &incident.facts;
    let mut terms = Terms::default();
    for prose in incident.prose.0.values() {
        terms.add(&prose.title, TITLE_REPEATS);
        prose.bodies().for_each(|body| terms.add(body, 1));
    }
    for names in [&facts.software, &facts.backends, &facts.hardware, &facts.kernels, &facts.models]
    {
        terms.add(&names.join(" "), NAME_REPEATS);
    }
    terms.add(incident.id.as_str(), 1);
    terms.add_marked(CONCEPT, facts.symptom.as_str());
    terms.add_marked(CONCEPT, &format!("{}{AS_SYMPTOM}", facts.symptom.as_str()));
    for sample in entry.lines() {
        terms.add(&sample.clean, if sample.is_key { KEY_LINE_REPEATS } else { 1 });
    }
    for text in facts.errors.iter().flat_map(|error| &error.patterns) {
        terms.add(text, 1);
        if let Some(word) = pattern::key_word(&phrase(text)) {
            terms.add_marked(PATTERN, word);
        }
    }
    terms.0 + &catalog_terms(facts, catalog)
}

/// The terms that depend on the catalog as well as on the record.
pub(super) fn catalog_terms(facts: &Facts, catalog: &Catalog) -> String {
    let mut terms = Terms::default();
    for topic in catalog.named_by(facts).into_iter().flat_map(|topic| catalog.lineage(topic)) {
        terms.add_marked(TOPIC, &catalog.path(topic));
    }
    terms.finish(0, 1);
    for scope in catalog.scopes(facts) {
        terms.add_marked(TOPIC, &scope_path(&scope, catalog));
    }
    terms.0
}

/// The words of the error samples, from which their rarity is counted.
pub(super) fn error_words(entry: &Entry) -> String {
    let lines = entry.lines().filter(|line| !line.words.is_empty());
    lines.flat_map(|line| [line.words.as_str(), " "]).collect()
}
