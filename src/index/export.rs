//! The index as files for a static host, which `browser/files.rs` reads.
//!
//! `manifest.js` holds the lexicon and the first term of each shard. It names the folders of
//! shards (`<n>.js`) and of records (`<lang>/<position>.js`), each hashed from its content.
//! Each file is a classic script, because a page opened by `file://` can load nothing else.

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;

use super::Index;
use crate::catalog::Kind;
use crate::corpus::Collection;
use crate::diagnose::{Position, Posting};
use crate::record::{Incident, Lang, Part, markdown};
use crate::text::{digest, head};

/// A log needs a shard for most of its terms, so Latin shards are small. A query has few Han
/// terms but an index has very many, so their shards are larger, to keep the manifest short.
const LATIN_SHARD_BYTES: usize = 6_000;
const HAN_SHARD_BYTES: usize = 22_500;
/// In a very large site they grow with it, since hosts limit the number of files.
const HAN_SHARD_BYTES_A_RECORD: usize = 5;
/// Below this, one request for everything is cheaper than several.
const SINGLE_SHARD_BYTES: usize = 100_000;
const EXCERPT_SOURCE_CHARS: usize = 4_000;
/// The shards or records in one folder. An edit renames only the folders that it changes, so a
/// deploy need not upload the others, and the manifest still lists few.
const FOLDER_SIZE: usize = 100;

/// Takes a file's path below `search/`, and its content. A large site's files would not fit in
/// memory together, so they are handed over a folder at a time.
pub(crate) type Sink<'a> = &'a (dyn Fn(&str, Vec<u8>) -> Result<()> + Sync);

pub(crate) fn export(index: &Index, collection: &Collection, sink: Sink) -> Result<()> {
    let (shards, record_folders) =
        rayon::join(|| shards(index, sink), || records(index, collection, sink));
    let Shards { starts, folders, .. } = shards?;
    let manifest = json!({
        "folder_size": FOLDER_SIZE,
        "shard_folders": folders,
        "record_folders": record_folders?,
        "starts": starts.join(" "),
        "lexicon": index.lexicon,
    });
    sink("manifest.js", script(&manifest.to_string()))
}

struct File {
    /// Within its folder, and without `.js`.
    name: String,
    json: String,
}

/// Returns the name of the folder that the files were put in.
fn hand_over(sink: Sink, files: &[File]) -> Result<String> {
    let folder = digest(files.iter().flat_map(|file| [&file.name, &file.json]));
    for File { name, json } in files {
        sink(&format!("{folder}/{name}.js"), script(json))?;
    }
    Ok(folder)
}

fn script(json: &str) -> Vec<u8> {
    ["faultbookLoaded(", json, ")\n"].concat().into()
}

#[derive(Default)]
struct Shards {
    /// For each shard, the shortest text that sorts after every earlier shard's terms.
    starts: Vec<String>,
    /// Of those that were handed over.
    folders: Vec<String>,
    /// The rows of the others: `term gap score gap score …;` for each term. A gap is the distance
    /// from the last position.
    held: Vec<String>,
}

impl Shards {
    fn is_small(&self) -> bool {
        self.folders.is_empty()
            && self.held.iter().map(String::len).sum::<usize>() <= SINGLE_SHARD_BYTES
    }

    fn hand_over(&mut self, sink: Sink) -> Result<()> {
        let mut files = Vec::new();
        for (rows, number) in self.held.drain(..).zip(self.folders.len() * FOLDER_SIZE..) {
            files.push(File { name: number.to_string(), json: serde_json::to_string(&rows)? });
        }
        self.folders.push(hand_over(sink, &files)?);
        Ok(())
    }
}

fn shards(index: &Index, sink: Sink) -> Result<Shards> {
    let mut shards = Shards { starts: vec![String::new()], ..Shards::default() };
    let han_bytes = HAN_SHARD_BYTES.max(HAN_SHARD_BYTES_A_RECORD * index.header.records);
    let mut rows = String::new();
    let mut previous = String::new();
    index.each_term("", |term, occurrences| {
        if rows.len() > if term.is_ascii() { LATIN_SHARD_BYTES } else { han_bytes } {
            let shared = term.chars().zip(previous.chars()).take_while(|(a, b)| a == b).count();
            shards.starts.push(head(term, shared + 1).into());
            shards.held.push(std::mem::take(&mut rows));
            if shards.held.len() == FOLDER_SIZE {
                shards.hand_over(sink)?;
            }
        }
        add_row(&mut rows, term, &index.score(term, &occurrences));
        term.clone_into(&mut previous);
        Ok(())
    })?;
    shards.held.push(rows);
    if shards.is_small() {
        shards.starts.truncate(1);
        shards.held = vec![shards.held.concat()];
    }
    shards.hand_over(sink)?;
    Ok(shards)
}

fn add_row(rows: &mut String, term: &str, postings: &[Posting]) {
    rows.push_str(term);
    let mut last = 0;
    for &Posting { record: Position(position), score } in postings {
        rows.push(' ');
        rows.push_str(itoa::Buffer::new().format(position - last));
        rows.push(' ');
        rows.push_str(itoa::Buffer::new().format(score));
        last = position;
    }
    rows.push(';');
}

/// Returns their folders.
fn records(index: &Index, collection: &Collection, sink: Sink) -> Result<Vec<String>> {
    let folders =
        collection.incidents.par_chunks(FOLDER_SIZE).enumerate().map(|(at, incidents)| {
            let mut files = Vec::new();
            for (incident, position) in incidents.iter().zip(at * FOLDER_SIZE..) {
                let card = serde_json::to_string(&index.card(Position(position as u32))?)?;
                for &lang in &collection.config.languages {
                    let listing = serde_json::to_string(&listing(incident, collection, lang))?;
                    let json = format!("{{\"card\":{card},\"listing\":{listing}}}");
                    files.push(File { name: format!("{lang}/{position}"), json });
                }
            }
            hand_over(sink, &files)
        });
    folders.collect()
}

/// What a hit shows.
fn listing(incident: &Incident, collection: &Collection, wanted: Lang) -> serde_json::Value {
    let (lang, prose) = incident.prose(wanted);
    let catalog = &collection.catalog;
    let named = catalog.named_by(&incident.facts);
    let names = |kind| {
        named
            .iter()
            .map(|&topic| &catalog[topic])
            .filter(|entry| entry.kind == kind)
            .map(|entry| entry.title(wanted))
            .collect::<Vec<_>>()
    };
    let mut text = String::new();
    for section in &prose.sections {
        if text.chars().count() < EXCERPT_SOURCE_CHARS {
            text.extend([&markdown::plain(&section.markdown), " "]);
        }
    }
    let checks = markdown::list_items(prose.part(Part::Checklist));
    json!({
        "id": incident.id,
        "lang": lang,
        "title": incident.title(wanted),
        "status": incident.facts.status,
        "summary": markdown::plain(&prose.summary),
        "step": prose.first_step(),
        "check": checks.first().map(|item| markdown::plain(item)).unwrap_or_default(),
        "tells_apart": !prose.part(Part::TellingApart).is_empty(),
        "is_guide": incident.facts.is_guide(),
        "text": head(text.trim_end(), EXCERPT_SOURCE_CHARS),
        "hardware": names(Kind::Hardware),
        "affects": incident.facts.affects,
        "kernels": names(Kind::Kernels),
        "software": names(Kind::Software),
    })
}
