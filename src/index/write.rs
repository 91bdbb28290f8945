//! Writes records as a tantivy segment, in memory or in a folder.

use std::hash::{Hash, Hasher};
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tantivy::directory::{Directory, RamDirectory};
use tantivy::schema::{IndexRecordOption, STORED, STRING, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::TokenizerManager;
use tantivy::{IndexSettings, TantivyDocument, doc};
use xxhash_rust::xxh3::Xxh3Default;

use super::document;
use super::sample::{Entry, cue};
use super::segment::{ERROR_WORDS, ID, RECORD, TEXT};
use super::tokens::Finished;
use super::unsynced::UnsyncedFolder;
use crate::catalog::Catalog;
use crate::record::Incident;

/// Documents are made in parallel, this many at a time, and added in order.
const BATCH: usize = 64;
/// This only sets the first size of tantivy's table of tokens, which grows as needed.
const WRITER_BYTES: usize = 4 << 20;

/// What an index needs to know of a document without reading it.
#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    /// Its `key`. 0 in a segment that is not kept.
    pub(super) key: u64,
    pub(super) terms: u64,
    pub(super) cues: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Once,
    /// The records are stored too, since a later process will not have them at hand.
    Kept,
}

/// Equal for two records if they give the same document.
pub(super) fn key(incident: &Incident, catalog: &Catalog) -> Result<u64> {
    let Incident { id, facts, prose, origin } = incident;
    let mut hasher = Xxh3Default::new();
    // The prose is most of a record, and hashing it is far quicker than writing it as JSON.
    prose.hash(&mut hasher);
    serde_json::to_vec(&(id, facts, origin))?.hash(&mut hasher);
    document::catalog_terms(facts, catalog).hash(&mut hasher);
    Ok(hasher.finish())
}

pub(super) fn in_memory(
    entries: &[&Entry],
    catalog: &Catalog,
) -> Result<(tantivy::Index, Vec<Summary>)> {
    write(entries, catalog, Box::new(RamDirectory::create()), Use::Once)
}

/// The folder must be empty.
pub(super) fn in_folder(
    entries: &[&Entry],
    catalog: &Catalog,
    folder: &Path,
) -> Result<Vec<Summary>> {
    let (_, summaries) =
        write(entries, catalog, Box::new(UnsyncedFolder::open(folder)?), Use::Kept)?;
    Ok(summaries)
}

fn write(
    entries: &[&Entry],
    catalog: &Catalog,
    directory: Box<dyn Directory>,
    purpose: Use,
) -> Result<(tantivy::Index, Vec<Summary>)> {
    let tokenizers = TokenizerManager::default();
    tokenizers.register("default", Finished::default());
    // The stored records are not compressed, so a thread for that would only copy them.
    let settings =
        IndexSettings { docstore_compress_dedicated_thread: false, ..Default::default() };
    let builder =
        tantivy::Index::builder().schema(schema()).settings(settings).tokenizers(tokenizers);
    let mut writer = builder.single_segment_index_writer(directory, WRITER_BYTES)?;

    let mut summaries = Vec::new();
    let mut add = |documents: Vec<(TantivyDocument, Summary)>| -> Result<()> {
        for (document, summary) in documents {
            writer.add_document(document)?;
            summaries.push(summary);
        }
        Ok(())
    };
    // tantivy takes documents on one thread, so the others make the next batch meanwhile.
    let mut waiting = Vec::new();
    for batch in entries.chunks(BATCH) {
        let next = batch.par_iter().map(|entry| document_of(entry, catalog, purpose));
        let (added, made) = rayon::join(|| add(waiting), || next.collect::<Result<Vec<_>>>());
        added?;
        waiting = made?;
    }
    add(waiting)?;
    Ok((writer.finalize()?, summaries))
}

/// The fields are in the order of their constants.
fn schema() -> Schema {
    let mut schema = Schema::builder();
    schema.add_text_field("text", indexed(IndexRecordOption::WithFreqsAndPositions));
    schema.add_text_field("error_words", indexed(IndexRecordOption::Basic));
    schema.add_text_field("id", STRING);
    schema.add_text_field("record", STORED);
    schema.build()
}

fn indexed(option: IndexRecordOption) -> TextOptions {
    let indexing = TextFieldIndexing::default().set_index_option(option);
    TextOptions::default().set_indexing_options(indexing)
}

fn document_of(
    entry: &Entry,
    catalog: &Catalog,
    purpose: Use,
) -> Result<(TantivyDocument, Summary)> {
    let incident = &entry.incident;
    let terms = document::terms(entry, catalog);
    let mut summary = Summary {
        key: 0,
        terms: terms.bytes().filter(|&byte| byte == b' ').count() as u64,
        cues: entry.lines().filter_map(cue).collect(),
    };
    let mut document = doc!(TEXT => terms, ERROR_WORDS => document::error_words(entry));
    for id in incident.ids() {
        document.add_text(ID, id.as_str());
    }
    if purpose == Use::Kept {
        summary.key = key(incident, catalog)?;
        document.add_text(RECORD, serde_json::to_string(incident)?);
    }
    Ok((document, summary))
}
