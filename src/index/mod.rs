//! The tantivy index: one document a record. It serves the engine, and holds no verdict logic.
//!
//! An index is a *base* segment, which `cache` may have kept from an earlier run, and a *recent*
//! one with the few records that have changed since. Outdated documents count for nothing, so it
//! answers exactly as an index made afresh does.

mod base;
mod cache;
mod card;
mod document;
mod export;
mod names;
mod regions;
mod sample;
mod segment;
#[cfg(test)]
mod tests;
mod tokens;
mod unsynced;
mod write;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tantivy::DocId;
use tantivy::query::Bm25Weight;

pub(crate) use self::cache::Cache;
use self::card::Scale;
pub(crate) use self::export::{Sink, export};
pub(crate) use self::names::names;
use self::sample::Entry;
use self::segment::{Occurrence, Segment};
use self::write::Summary;
use crate::catalog::Catalog;
use crate::corpus::{Collection, Config};
use crate::diagnose::{Card, Lexicon, Position, Posting, Region, Source, TOPIC, best_first};
use crate::record::Incident;

/// A word keeps only its best records, which bounds a download.
const MAX_POSTINGS: usize = 1000;

/// What searching needs besides the documents.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Header {
    pub(crate) config: Config,
    pub(crate) catalog: Catalog,
    cues: BTreeSet<String>,
    scopes: BTreeMap<String, Region>,
    records: usize,
    /// In all documents together.
    terms: u64,
    /// Records that were not indexed because they have errors.
    pub(crate) broken: usize,
}

impl Header {
    fn new(collection: &Collection, broken: usize, documents: Vec<Summary>) -> Self {
        Self {
            config: collection.config.clone(),
            catalog: collection.catalog.clone(),
            scopes: regions::regions(collection),
            records: documents.len(),
            terms: documents.iter().map(|document| document.terms).sum(),
            cues: documents.into_iter().flat_map(|document| document.cues).collect(),
            broken,
        }
    }

    /// For a term that this many records have.
    fn weight(&self, having: usize) -> Bm25Weight {
        let average = self.terms as f32 / self.records as f32;
        Bm25Weight::for_one_term_without_explain(having as u64, self.records as u64, average)
    }
}

/// Where a record can be read.
enum Slot {
    AtHand(Entry),
    InBase(DocId),
}

pub(crate) struct Index {
    pub(crate) header: Header,
    pub(crate) lexicon: Lexicon,
    /// By position. An index that was just built has them all at hand.
    records: Vec<Slot>,
    /// By position, of the records that a search has judged. A card is slow to make, and `triage`
    /// meets the same candidates in log after log.
    cards: Vec<OnceLock<Arc<Card>>>,
    base: Segment,
    /// Of the base's files, if it is in a cache.
    base_checksum: Option<String>,
    recent: Option<Segment>,
    /// How many of the base's outdated documents have each word in their errors.
    outdated_words: HashMap<String, u32>,
    /// By how many records have a term. A BM25 weight is slow to make.
    weights: Vec<OnceLock<Bm25Weight>>,
}

impl Index {
    pub(crate) fn in_memory(collection: &Collection, broken: usize) -> Result<Self> {
        let entries = Entry::all(collection);
        let (written, documents) =
            write::in_memory(&Vec::from_iter(&entries), &collection.catalog)?;
        let base =
            Segment::read(&written, (0..).map(Position).map(Some).take(entries.len()).collect())?;
        let records = entries.into_iter().map(Slot::AtHand).collect();
        Self::new(Header::new(collection, broken, documents), records, base, None)
    }

    fn new(
        header: Header,
        records: Vec<Slot>,
        base: Segment,
        recent: Option<Segment>,
    ) -> Result<Self> {
        let mut outdated_words = HashMap::new();
        for (document, _) in (0..).zip(&base.positions).filter(|(_, position)| position.is_none()) {
            let words = document::error_words(&Entry::new(base.stored(document)?));
            for word in words.split_terminator(' ').collect::<BTreeSet<_>>() {
                *outdated_words.entry(word.to_owned()).or_default() += 1;
            }
        }
        Ok(Self {
            weights: vec![OnceLock::new(); records.len() + 1],
            lexicon: Lexicon {
                names: names(&header.catalog),
                cues: header.cues.clone(),
                scopes: header.scopes.clone(),
            },
            header,
            cards: vec![OnceLock::new(); records.len()],
            records,
            base,
            base_checksum: None,
            recent,
            outdated_words,
        })
    }

    fn segments(&self) -> impl Iterator<Item = &Segment> {
        std::iter::once(&self.base).chain(&self.recent)
    }

    /// Visits the terms that start with `prefix`, in order.
    fn each_term(
        &self,
        prefix: &str,
        mut visit: impl FnMut(&str, Vec<Occurrence>) -> Result<()>,
    ) -> Result<()> {
        let mut recent = Vec::new();
        if let Some(segment) = &self.recent {
            segment.each_term(prefix, |term, occurrences| {
                recent.push((term.to_owned(), occurrences));
                Ok(())
            })?;
        }
        let mut recent = recent.into_iter().peekable();
        self.base.each_term(prefix, |term, mut occurrences| {
            while let Some((earlier, only_recent)) = recent.next_if(|(it, _)| it.as_str() < term) {
                visit(&earlier, only_recent)?;
            }
            if let Some((_, also_recent)) = recent.next_if(|(it, _)| it == term) {
                occurrences.extend(also_recent);
            }
            if occurrences.is_empty() { Ok(()) } else { visit(term, occurrences) }
        })?;
        recent.try_for_each(|(term, occurrences)| visit(&term, occurrences))
    }

    /// In order of position. A topic keeps all its records, since filters rely on it.
    fn score(&self, term: &str, occurrences: &[Occurrence]) -> Vec<Posting> {
        let having = occurrences.len();
        let weight = self.weights[having].get_or_init(|| self.header.weight(having));
        let mut postings = Vec::with_capacity(occurrences.len());
        for occurrence in occurrences {
            // In tenths, so that the browser only has to add whole numbers.
            let score = (weight.score(occurrence.length, occurrence.count) * 10.0).ceil() as i32;
            postings.push(Posting { record: occurrence.record, score });
        }
        if postings.len() > MAX_POSTINGS && !term.starts_with(TOPIC) {
            best_first(&mut postings, MAX_POSTINGS);
        }
        postings.sort_unstable_by_key(|posting| posting.record);
        postings
    }

    fn slot(&self, position: Position) -> Result<&Slot> {
        self.records.get(position.0 as usize).context("the index lacks a record")
    }

    pub(crate) fn incident_at(&self, position: Position) -> Result<Arc<Incident>> {
        match self.slot(position)? {
            Slot::AtHand(entry) => Ok(Arc::clone(&entry.incident)),
            Slot::InBase(document) => self.base.stored(*document),
        }
    }

    /// Finds a record by its id or a former one.
    pub(crate) fn incident(&self, id: &str) -> Result<Option<Arc<Incident>>> {
        for segment in self.segments() {
            if let Some(position) = segment.find(id)? {
                return self.incident_at(position).map(Some);
            }
        }
        Ok(None)
    }

    /// Former ids too, in order.
    pub(crate) fn ids(&self) -> Result<Vec<String>> {
        let mut ids = self.segments().map(Segment::ids).collect::<Result<Vec<_>>>()?.concat();
        ids.sort();
        Ok(ids)
    }

    /// For each sample of a record, its key lines as words. `check` asks an index just built.
    pub(crate) fn key_lines(&self, position: Position) -> Vec<Vec<&str>> {
        let Ok(Slot::AtHand(entry)) = self.slot(position) else { return Vec::new() };
        let mut all = Vec::new();
        for sample in entry.samples() {
            all.push(sample.iter().filter(|it| it.is_key).map(|it| it.words.as_str()).collect());
        }
        all
    }

    pub(crate) fn card(&self, position: Position) -> Result<Card> {
        Ok(match self.slot(position)? {
            Slot::AtHand(entry) => self.weigh(entry),
            Slot::InBase(document) => self.card_of(self.base.stored(*document)?),
        })
    }

    fn kept_card(&self, position: Position) -> Result<Arc<Card>> {
        let kept = self.cards.get(position.0 as usize).context("the index lacks a record")?;
        if let Some(card) = kept.get() {
            return Ok(Arc::clone(card));
        }
        let card = self.card(position)?;
        Ok(Arc::clone(kept.get_or_init(|| Arc::new(card))))
    }

    /// The card of any record, in the index or not.
    pub(crate) fn card_of(&self, incident: Arc<Incident>) -> Card {
        self.weigh(&Entry::new(incident))
    }

    fn weigh(&self, entry: &Entry) -> Card {
        let scale = Scale {
            incident: &entry.incident,
            catalog: &self.header.catalog,
            names: &self.lexicon.names,
            records: self.header.records,
            having: &|word| self.records_with_error_word(word),
        };
        scale.card(entry.samples())
    }

    fn records_with_error_word(&self, word: &str) -> u32 {
        let documents: u32 = self.segments().map(|it| it.documents_with_error_word(word)).sum();
        documents.saturating_sub(self.outdated_words.get(word).copied().unwrap_or(0))
    }
}

impl Source for Index {
    fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    fn postings(&self, terms: &[&str]) -> Result<Vec<Vec<Posting>>> {
        let mut all = Vec::new();
        for term in terms {
            let mut occurrences = Vec::new();
            for segment in self.segments() {
                occurrences.extend(segment.occurrences(term)?);
            }
            all.push(if occurrences.is_empty() {
                Vec::new()
            } else {
                self.score(term, &occurrences)
            });
        }
        Ok(all)
    }

    fn terms_starting(&self, prefix: &str) -> Result<Vec<String>> {
        let mut terms = Vec::new();
        self.each_term(prefix, |term, _| {
            terms.push(term.to_owned());
            Ok(())
        })?;
        Ok(terms)
    }

    fn cards(&self, records: &[Position]) -> Result<Vec<Arc<Card>>> {
        records.iter().map(|&position| self.kept_card(position)).collect()
    }
}
