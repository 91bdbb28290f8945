//! One tantivy segment: some records' documents, and where those records now stand.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tantivy::fieldnorm::FieldNormReader;
use tantivy::postings::{Postings, TermInfo};
use tantivy::schema::{Field, IndexRecordOption, Value};
use tantivy::store::StoreReader;
use tantivy::{DocId, DocSet, InvertedIndexReader, SegmentReader, TERMINATED, TantivyDocument};

use super::tokens;
use crate::diagnose::Position;
use crate::record::Incident;

pub(super) const TEXT: Field = Field::from_field_id(0);
pub(super) const ERROR_WORDS: Field = Field::from_field_id(1);
pub(super) const ID: Field = Field::from_field_id(2);
pub(super) const RECORD: Field = Field::from_field_id(3);
const CACHED_STORE_BLOCKS: usize = 8;

pub(super) struct Segment {
    /// By document. `None` if its record has changed or gone since it was written.
    pub(super) positions: Vec<Option<Position>>,
    text: Arc<InvertedIndexReader>,
    error_words: Arc<InvertedIndexReader>,
    ids: Arc<InvertedIndexReader>,
    lengths: FieldNormReader,
    store: StoreReader,
}

/// A term in one record, as BM25 needs it.
#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    pub(super) record: Position,
    pub(super) count: u32,
    /// The record's length, in tantivy's one-byte code.
    pub(super) length: u8,
}

/// An occurrence of a term that starts with a Han character.
struct Pair {
    /// The position of its token, which `tokens` explains.
    second: u32,
    occurrence: Occurrence,
}

impl Segment {
    pub(super) fn open(folder: &Path, positions: Vec<Option<Position>>) -> Result<Self> {
        Self::read(&tantivy::Index::open_in_dir(folder)?, positions)
    }

    pub(super) fn read(index: &tantivy::Index, positions: Vec<Option<Position>>) -> Result<Self> {
        let segments = index.searchable_segments()?;
        let reader = SegmentReader::open(segments.first().context("the index is empty")?)?;
        Ok(Self {
            positions,
            text: reader.inverted_index(TEXT)?,
            error_words: reader.inverted_index(ERROR_WORDS)?,
            ids: reader.inverted_index(ID)?,
            lengths: reader.get_fieldnorms_reader(TEXT)?,
            store: reader.get_store_reader(CACHED_STORE_BLOCKS)?,
        })
    }

    fn position(&self, document: DocId) -> Option<Position> {
        *self.positions.get(document as usize)?
    }

    /// `None` for an outdated document.
    fn occurrence(&self, document: DocId, count: u32) -> Option<Occurrence> {
        let record = self.position(document)?;
        Some(Occurrence { record, count, length: self.lengths.fieldnorm_id(document) })
    }

    pub(super) fn occurrences(&self, term: &str) -> Result<Vec<Occurrence>> {
        let (token, wanted) = tokens::split(term);
        let Some(info) = self.text.terms().get(token)? else { return Ok(Vec::new()) };
        if !tokens::starts_pairs(token) {
            return self.read_whole(&info);
        }
        let pairs = self.read_pairs(&info)?.into_iter();
        Ok(pairs.filter(|pair| pair.second == wanted).map(|pair| pair.occurrence).collect())
    }

    /// Of a token that is a whole term wherever it stands.
    fn read_whole(&self, info: &TermInfo) -> Result<Vec<Occurrence>> {
        let mut blocks =
            self.text.read_block_postings_from_terminfo(info, IndexRecordOption::WithFreqs)?;
        let mut occurrences = Vec::with_capacity(info.doc_freq as usize);
        while !blocks.docs().is_empty() {
            for (&document, &count) in blocks.docs().iter().zip(blocks.freqs()) {
                occurrences.extend(self.occurrence(document, count));
            }
            blocks.advance();
        }
        Ok(occurrences)
    }

    /// Of all the terms that start with one Han character, in the order of the documents.
    fn read_pairs(&self, info: &TermInfo) -> Result<Vec<Pair>> {
        let option = IndexRecordOption::WithFreqsAndPositions;
        let mut cursor = self.text.read_postings_from_terminfo(info, option)?;
        let mut pairs = Vec::with_capacity(info.doc_freq as usize);
        let mut seconds = Vec::new();
        while cursor.doc() != TERMINATED {
            cursor.positions(&mut seconds);
            for same in seconds.chunk_by(|a, b| a == b) {
                if let Some(occurrence) = self.occurrence(cursor.doc(), same.len() as u32) {
                    pairs.push(Pair { second: same[0], occurrence });
                }
            }
            cursor.advance();
        }
        Ok(pairs)
    }

    /// Visits the terms that start with `prefix`, in order.
    pub(super) fn each_term(
        &self,
        prefix: &str,
        mut visit: impl FnMut(&str, Vec<Occurrence>) -> Result<()>,
    ) -> Result<()> {
        let (token_prefix, _) = tokens::split(prefix);
        let mut stream = self.text.terms().range().ge(token_prefix).into_stream()?;
        let mut term = String::new();
        while stream.advance() && stream.key().starts_with(token_prefix.as_bytes()) {
            let token = str::from_utf8(stream.key())?;
            if !tokens::starts_pairs(token) {
                visit(token, self.read_whole(stream.value())?)?;
                continue;
            }
            let mut pairs = self.read_pairs(stream.value())?;
            pairs.sort_by_key(|pair| pair.second);
            for same in pairs.chunk_by(|a, b| a.second == b.second) {
                tokens::join(token, same[0].second, &mut term);
                if term.starts_with(prefix) {
                    visit(&term, same.iter().map(|pair| pair.occurrence).collect())?;
                }
            }
        }
        Ok(())
    }

    /// This counts outdated documents too.
    pub(super) fn documents_with_error_word(&self, word: &str) -> u32 {
        self.error_words.terms().get(word).ok().flatten().map_or(0, |info| info.doc_freq)
    }

    /// The record that has this id, or had it.
    pub(super) fn find(&self, id: &str) -> Result<Option<Position>> {
        let term = tantivy::Term::from_field_text(ID, id);
        let found = self.ids.read_postings(&term, IndexRecordOption::Basic)?;
        Ok(found.and_then(|cursor| self.position(cursor.doc())))
    }

    pub(super) fn ids(&self) -> Result<Vec<String>> {
        let mut stream = self.ids.terms().stream()?;
        let mut ids = Vec::new();
        while stream.advance() {
            let id = str::from_utf8(stream.key())?;
            if self.find(id)?.is_some() {
                ids.push(id.to_owned());
            }
        }
        Ok(ids)
    }

    /// Only a segment on disk stores its records.
    pub(super) fn stored(&self, document: DocId) -> Result<Arc<Incident>> {
        let document: TantivyDocument = self.store.get(document)?;
        let record = document.get_first(RECORD).and_then(|value| value.as_str());
        Ok(serde_json::from_str(record.context("the index lacks a record")?)?)
    }
}
