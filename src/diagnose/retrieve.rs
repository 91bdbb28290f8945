//! The records that share a log's words, by BM25, and which of them are worth judging.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::pattern::possible_key_words;
use super::scene::Scene;
use super::source::{PATTERN, Position, Posting, Source, best_first};
use super::{hardware, typed};
use crate::log::terms::terms;
use crate::log::{Level, Line, WRAPPED_LINES};

/// Each term may cost the browser a download. Survived errors get a smaller allowance of their own.
const MAX_TERMS: usize = 100;
const MAX_EARLIER_TERMS: usize = 40;
/// The best records overall that are judged.
const CANDIDATES: usize = 10;
/// One decisive line must not drown in the words of the others, so the best records for each of
/// the most telling lines are judged too.
const TELLING_LINES: usize = 10;
const CANDIDATES_A_LINE: usize = 2;
const MAX_PATTERN_CANDIDATES: usize = 60;
/// The last lines are looked up whatever they say.
const TAIL_LINES: usize = 8;

/// The terms of one line, and how much they count, in percent.
pub(super) struct Group {
    pub(super) terms: Vec<String>,
    pub(super) relevance: i32,
}

/// The postings of every term that one question needs.
pub(super) struct Retrieval {
    groups: Vec<Group>,
    /// How many of the first groups bring candidates of their own.
    telling: usize,
    /// The groups of the errors that the run survived.
    earlier: Vec<Group>,
    pattern_keys: BTreeSet<String>,
    /// For each filter, the terms of which a record must have one.
    admitted: HashMap<String, Vec<String>>,
    postings: HashMap<String, Vec<Posting>>,
}

impl Retrieval {
    /// `filters` are catalog paths.
    pub(super) fn new(
        source: &dyn Source,
        scene: &Scene,
        earlier: &[Scene],
        filters: &[String],
    ) -> Result<Self> {
        let log = scene.setting.log;
        let mut filter_terms = Vec::new();
        let mut admitted = HashMap::new();
        for path in filters {
            let terms = hardware::filter_terms(source.lexicon(), path);
            filter_terms.extend_from_slice(&terms);
            admitted.insert(path.clone(), terms);
        }
        let groups = if log.lines.is_empty() {
            vec![Group { terms: filter_terms.clone(), relevance: 100 }]
        } else if log.is_typed {
            typed::groups(source, log)?
        } else {
            let lines = telling_lines(scene, &source.lexicon().cues);
            let lines = lines.into_iter().map(|at| (&log.lines[at], scene.relevance(at)));
            line_groups(lines, MAX_TERMS)
        };
        let survived = earlier.iter().flat_map(|scene| scene.messages.iter().take(WRAPPED_LINES));
        let earlier_groups =
            line_groups(survived.map(|found| (found.line, 100)), MAX_EARLIER_TERMS);
        let messages = earlier.iter().chain([scene]).flat_map(|scene| &scene.messages);
        let pattern_keys: BTreeSet<_> = messages
            .flat_map(|message| possible_key_words(&message.text))
            .map(|word| format!("{PATTERN}{word}"))
            .collect();

        let grouped = groups.iter().chain(&earlier_groups).flat_map(|group| &group.terms);
        let wanted: BTreeSet<_> = grouped.chain(&filter_terms).chain(&pattern_keys).collect();
        let wanted: Vec<_> = wanted.into_iter().map(String::as_str).collect();
        let found = source.postings(&wanted)?;
        let postings = wanted.into_iter().map(String::from).zip(found).collect();
        let telling = if log.is_typed { typed::LITERAL_GROUPS } else { TELLING_LINES };
        Ok(Self { groups, telling, earlier: earlier_groups, pattern_keys, admitted, postings })
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = &String> {
        self.groups.iter().flat_map(|group| &group.terms)
    }

    /// Whether every one of the filters admits the record.
    pub(super) fn is_within(&self, record: Position, filters: &[String]) -> bool {
        filters.iter().all(|path| self.admitted[path].iter().any(|term| self.has(record, term)))
    }

    fn has(&self, record: Position, term: &str) -> bool {
        self.postings[term].binary_search_by_key(&record, |posting| posting.record).is_ok()
    }

    /// Every record within the filters that has any of the terms, the best first.
    pub(super) fn ranking(&self, filters: &[String]) -> Vec<Posting> {
        self.rank(&self.groups, filters, usize::MAX)
    }

    fn rank(&self, groups: &[Group], filters: &[String], count: usize) -> Vec<Posting> {
        let mut counted = HashSet::new();
        let mut scores = FxHashMap::<Position, i32>::default();
        for group in groups {
            for term in group.terms.iter().filter(|term| counted.insert(*term)) {
                for posting in &self.postings[term] {
                    *scores.entry(posting.record).or_default() += posting.score * group.relevance;
                }
            }
        }
        let all = scores.into_iter().map(|(record, score)| Posting { record, score });
        let mut ranking: Vec<_> = all.filter(|hit| self.is_within(hit.record, filters)).collect();
        best_first(&mut ranking, count);
        ranking
    }

    /// The records worth judging, given their `ranking` under the same filters.
    pub(super) fn candidates(&self, ranking: &[Posting], filters: &[String]) -> BTreeSet<Position> {
        let mut candidates: BTreeSet<_> =
            ranking.iter().take(CANDIDATES).map(|hit| hit.record).collect();
        let lines = self.groups.iter().take(self.telling).chain(&self.earlier);
        for group in lines {
            let best = self.rank(std::slice::from_ref(group), filters, CANDIDATES_A_LINE);
            candidates.extend(best.iter().map(|hit| hit.record));
        }
        let listed: BTreeSet<_> = self
            .pattern_keys
            .iter()
            .flat_map(|key| &self.postings[key])
            .map(|hit| hit.record)
            .collect();
        let by_pattern =
            ranking.iter().map(|hit| hit.record).filter(|record| listed.contains(record));
        candidates.extend(by_pattern.take(MAX_PATTERN_CANDIDATES));
        // A wrapper's words are not looked up, so its guide may not be ranked at all.
        let ranked: HashSet<_> = ranking.iter().map(|hit| hit.record).collect();
        let unranked = listed.into_iter().filter(|record| !ranked.contains(record));
        let unranked = unranked.filter(|&record| self.is_within(record, filters));
        candidates.extend(unranked.take(MAX_PATTERN_CANDIDATES));
        candidates
    }
}

/// A group for each line that brings a new term, until there are `most` distinct terms.
fn line_groups<'a>(lines: impl Iterator<Item = (&'a Line, i32)>, most: usize) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut distinct = HashSet::new();
    for (line, relevance) in lines {
        let known = distinct.len();
        if known >= most {
            break;
        }
        let mut terms = terms(&line.own);
        terms.retain(|term| {
            distinct.contains(term) || (distinct.len() < most && distinct.insert(term.clone()))
        });
        if distinct.len() > known {
            groups.push(Group { terms, relevance });
        }
    }
    groups
}

/// The positions of the lines worth looking up: the failure, then the others by relevance.
/// Equals are taken from both ends in turn, since a cause comes first and a crash last.
fn telling_lines(scene: &Scene, cues: &BTreeSet<String>) -> Vec<usize> {
    let lines = &scene.setting.log.lines;
    let mut tiers = BTreeMap::<i32, Vec<usize>>::new();
    for (at, line) in lines.iter().enumerate() {
        let before = &lines[at.saturating_sub(WRAPPED_LINES)..at];
        let is_worth_it = line.level > Level::Plain
            || before.iter().any(|line| line.level.fails())
            || at + TAIL_LINES >= lines.len();
        if scene.failure.is_some_and(|failure| std::ptr::eq(failure, line)) {
            tiers.entry(i32::MAX).or_default().push(at);
        } else if line.words.windows(3).any(|three| cues.contains(&three.join(" "))) {
            tiers.entry(100).or_default().push(at);
        } else if is_worth_it {
            tiers.entry(scene.relevance(at)).or_default().push(at);
        }
    }
    tiers.into_values().rev().flat_map(from_both_ends).collect()
}

fn from_both_ends(tier: Vec<usize>) -> impl Iterator<Item = usize> {
    (0..tier.len())
        .map(move |n| if n % 2 == 0 { tier[tier.len() - 1 - n / 2] } else { tier[n / 2] })
}
