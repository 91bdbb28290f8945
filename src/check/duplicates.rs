//! Records that say the same: by their error, their pattern or their title.
//!
//! A guide and the incidents behind it show the same error by design, so they are not compared.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use crate::catalog::Kind;
use crate::corpus::Corpus;
use crate::diagnose::{Position, fitting};
use crate::diagnostic::{Code, Diagnostic};
use crate::index::Index;
use crate::log::{Analysis, phrase};
use crate::record::{ErrorSample, PLACEHOLDER};
use crate::text::fold;

/// A word in the failing lines of more records than this does not suggest a duplicate.
const RARE: usize = 6;
/// Of the records with the very same line, this many are enough to find a duplicate among.
const MAX_WITH_SAME_LINE: usize = 10;

pub(super) fn check(corpus: &Corpus, index: &Index) -> Result<Vec<Diagnostic>> {
    let suspects = possible_duplicates(corpus, index);
    let compared = suspects.par_iter().enumerate();
    let found = compared.map(|(at, suspects)| same_error(corpus, at, suspects, index));
    let mut faults: Vec<_> = found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    faults.extend(same_patterns(corpus));
    faults.extend(same_titles(corpus));
    Ok(faults)
}

/// Whether the two are one record, or are declared to look alike.
fn is_expected(corpus: &Corpus, at: usize, other: usize) -> bool {
    other == at || corpus.links.look_alikes(at).contains(&other)
}

/// For each incident, itself and those that share a whole failing line with it, or two rare words
/// of one. Only those are compared, which keeps a large knowledge base quick.
fn possible_duplicates(corpus: &Corpus, index: &Index) -> Vec<BTreeSet<usize>> {
    let positions = 0..corpus.collection.without_guides().len();
    let key_lines: Vec<_> =
        positions.map(|at| index.key_lines(Position(at as u32)).concat()).collect();
    let having = by_line_and_word(&key_lines);
    let mut all = Vec::new();
    for (at, lines) in key_lines.iter().enumerate() {
        let mut suspects = BTreeSet::from([at]);
        for line in lines {
            suspects.extend(having[line].iter().take(MAX_WITH_SAME_LINE));
            suspects.extend(sharing_two_rare_words(line, &having));
        }
        all.push(suspects);
    }
    all
}

/// The records that have each line, and each word of a line.
fn by_line_and_word<'a>(key_lines: &[Vec<&'a str>]) -> HashMap<&'a str, Vec<usize>> {
    let mut having = HashMap::<&str, Vec<usize>>::new();
    for (at, lines) in key_lines.iter().enumerate() {
        for text in lines.iter().flat_map(|line| line.split(' ').chain([*line])) {
            let records = having.entry(text).or_default();
            if records.last() != Some(&at) {
                records.push(at);
            }
        }
    }
    having
}

fn sharing_two_rare_words(line: &str, having: &HashMap<&str, Vec<usize>>) -> Vec<usize> {
    let rare = line.split(' ').map(|word| &having[word]).filter(|records| records.len() <= RARE);
    let mut sharing_one = BTreeSet::new();
    let mut sharing_two = Vec::new();
    for &other in rare.flatten() {
        if !sharing_one.insert(other) {
            sharing_two.push(other);
        }
    }
    sharing_two
}

fn same_error(
    corpus: &Corpus,
    at: usize,
    suspects: &BTreeSet<usize>,
    index: &Index,
) -> Result<Option<Diagnostic>> {
    if suspects.iter().all(|&other| is_expected(corpus, at, other)) {
        return Ok(None);
    }
    let record = &corpus.records[at];
    let positions: Vec<_> = suspects.iter().map(|&other| Position(other as u32)).collect();
    // Not `Source::cards`, which would keep the card of every suspect until the build ends.
    let cards = positions.iter().map(|&position| index.card(position).map(Arc::new));
    let cards = cards.collect::<Result<Vec<_>>>()?;
    for (number, error) in record.incident.facts.errors.iter().enumerate() {
        let (_, found) = fitting(&Analysis::of_text(&error.text), &index.lexicon, cards.clone());
        let mut others = found.into_iter().map(|card| positions[card].0 as usize);
        if let Some(other) = others.find(|&other| !is_expected(corpus, at, other)) {
            let id = &corpus.records[other].incident.id;
            let key = format!("errors.{number}.text");
            let message = format!("this error fits `{id}` just as well");
            return Ok(Some(record.facts_file.fault_at_key(Code::Duplicate, &key, message)));
        }
    }
    Ok(None)
}

/// A pattern under one set of conditions. Nothing chooses between two guides with an equal claim.
#[derive(PartialEq, Eq, Hash)]
struct Claim {
    pattern: String,
    /// `None` for any program.
    program: Option<String>,
    signature: BTreeSet<String>,
    unless: BTreeSet<String>,
}

fn claims(corpus: &Corpus, error: &ErrorSample, pattern: &str) -> Vec<Claim> {
    let catalog = corpus.catalog();
    let named = error.programs.iter();
    let mut programs: Vec<_> =
        named.map(|name| catalog.find(Kind::Software, name).map(|it| catalog.path(it))).collect();
    if programs.is_empty() {
        programs.push(None);
    }
    let claims = programs.into_iter().map(|program| Claim {
        pattern: phrase(pattern),
        program,
        signature: error.signature.iter().map(|text| phrase(text)).collect(),
        unless: error.unless.iter().map(|text| phrase(text)).collect(),
    });
    claims.collect()
}

fn same_patterns(corpus: &Corpus) -> Vec<Diagnostic> {
    let mut first_with = HashMap::new();
    let mut faults = Vec::new();
    // From the oldest, so that the warning is on the newer guide.
    for guide in corpus.records.iter().rev().filter(|record| record.incident.facts.is_guide()) {
        let id = &guide.incident.id;
        for (number, error) in guide.incident.facts.errors.iter().enumerate() {
            for (index, pattern) in error.patterns.iter().enumerate() {
                let claims = claims(corpus, error, pattern).into_iter();
                let owners: Vec<_> =
                    claims.map(|claim| *first_with.entry(claim).or_insert(id)).collect();
                let Some(other) = owners.into_iter().find(|&owner| owner != id) else { continue };
                let key = format!("errors.{number}.patterns.{index}");
                let message = format!("the guide `{other}` has the same pattern");
                let fault = guide.facts_file.fault_at_key(Code::Duplicate, &key, message);
                faults.push(fault.help("keep it in one guide, or tie each to its `programs`"));
            }
        }
    }
    faults
}

/// A silent failure has no error to compare, so a copy of one shows by its title.
fn same_titles(corpus: &Corpus) -> Vec<Diagnostic> {
    let mut first_with = HashMap::new();
    let mut faults = Vec::new();
    // From the oldest, so that the warning is on the newer record.
    for (at, record) in corpus.records.iter().enumerate().rev() {
        let mut fault = None;
        for (lang, prose) in &record.incident.prose.0 {
            if prose.title.is_empty() || prose.title.starts_with(PLACEHOLDER) {
                continue;
            }
            let other = *first_with.entry(fold(&prose.title)).or_insert(at);
            // One warning is enough for a record, in whichever language comes first.
            if fault.is_none() && !is_expected(corpus, at, other) {
                let message = format!("`{}` has the same title", corpus.records[other].incident.id);
                let file = &record.prose_files[lang].source;
                fault = Some(file.fault_at_text(Code::Duplicate, &prose.title, message));
            }
        }
        faults.extend(fault);
    }
    faults
}
