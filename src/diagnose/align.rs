//! How much of one line of a record is in the log, in order.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::card::WeightedLine;
use super::weights::WEIGHTS;
use crate::log::terms::is_number;
use crate::log::{Line, WRAPPED_LINES};
use crate::order::OrderBy;

/// The lines with most weight in common that are aligned in full.
const ANCHORS: usize = 4;
/// An anchor has at least one part in this many of the line's weight.
const ANCHOR_SHARE: i32 = 5;
const MAX_WINDOW_WORDS: usize = 400;
/// Scores are scaled by this, so that even weightless words pair up and mark their place.
const SCALE: i32 = 4;
/// A word that is merely absent, as from a cut-off line, counts this many times less than one replaced.
const CUT_OFF_DISCOUNT: i32 = 4;
/// The same, where so little matched that a cut is no longer the likely reason.
const ABSENT_DISCOUNT: i32 = 2;
/// A shorter word is another word without its first letter.
const MIN_BEHEADED_BYTES: usize = 5;
const SIBLING_BYTES: usize = 9;

#[derive(Debug, Default)]
pub(super) struct Fit {
    /// Positions of the record's words that the log has.
    pub(super) words: Vec<usize>,
    /// Their weight.
    pub(super) matched: i32,
    /// The weight of the words in whose place the log says something else.
    pub(super) replaced: i32,
    /// Whether the log gives another error code, or another cause, in the record's place.
    pub(super) conflicts: bool,
    /// In percent.
    pub(super) coverage: i32,
    /// Whether the log has its first sentence or its last clause, however the rest is worded.
    pub(super) has_gist: bool,
    /// Positions of the log's lines that hold the match.
    pub(super) lines: Vec<usize>,
}

/// Stands for one of the log's distinct words, and is far quicker to compare.
type WordId = usize;

/// A word of the log, with the position of its line.
#[derive(Clone, Copy)]
struct Logged<'a> {
    word: &'a str,
    id: WordId,
    line: usize,
}

/// A word that both have, by its position in each.
#[derive(Clone, Copy)]
struct Pair {
    recorded: usize,
    logged: usize,
}

/// A word of the record that the log has somewhere.
struct Sought {
    /// Among the record's words.
    position: usize,
    id: Option<WordId>,
    /// Of the same word without its first letter, which a copy may have missed.
    beheaded: Option<WordId>,
    /// What pairing it gains.
    gain: i32,
}

impl Sought {
    fn is(&self, logged: &Logged) -> bool {
        self.id == Some(logged.id) || self.beheaded == Some(logged.id)
    }
}

/// A log with its lines indexed by word.
pub(super) struct Aligner<'a> {
    lines: &'a [Line],
    ids: FxHashMap<&'a str, WordId>,
    /// By word, the positions of the lines that have it.
    lines_with: Vec<Vec<usize>>,
    /// By line, as many of its words as are aligned.
    words_in: Vec<Vec<Logged<'a>>>,
}

impl<'a> Aligner<'a> {
    pub(super) fn new(lines: &'a [Line]) -> Self {
        let mut ids = FxHashMap::default();
        let mut lines_with = Vec::<Vec<usize>>::new();
        let mut words_in = Vec::new();
        for (at, line) in lines.iter().enumerate() {
            let mut logged = Vec::with_capacity(line.words.len());
            for word in &line.words {
                let id = *ids.entry(word.as_str()).or_insert(lines_with.len());
                if id == lines_with.len() {
                    lines_with.push(Vec::new());
                }
                if lines_with[id].last() != Some(&at) {
                    lines_with[id].push(at);
                }
                logged.push(Logged { word, id, line: at });
            }
            logged.truncate(MAX_WINDOW_WORDS);
            words_in.push(logged);
        }
        Self { lines, ids, lines_with, words_in }
    }

    /// The best fit among the log's lines at the positions `within`.
    pub(super) fn best_fit(&self, line: &WeightedLine, within: Range<usize>) -> Fit {
        let sought = self.sought(line);
        let mut best = Fit::default();
        for anchor in self.anchors(line, &sought, within) {
            let window = self.window(anchor);
            let pairs = pairs(&sought, &window);
            let matched: i32 = pairs.iter().map(|pair| line.weights[pair.recorded]).sum();
            if matched > best.matched {
                best = Alignment { line, window: &window, pairs }.fit();
            }
        }
        best
    }

    fn sought(&self, line: &WeightedLine) -> Vec<Sought> {
        let mut all = Vec::new();
        for (position, word) in line.words.iter().enumerate() {
            let id = self.ids.get(word.as_str()).copied();
            let mut beheaded = None;
            if position == 0 && word.len() >= MIN_BEHEADED_BYTES && !is_number(word) {
                beheaded = word.get(1..).and_then(|rest| self.ids.get(rest).copied());
            }
            if id.is_some() || beheaded.is_some() {
                all.push(Sought {
                    position,
                    id,
                    beheaded,
                    gain: SCALE * line.weights[position] + 1,
                });
            }
        }
        all
    }

    /// The lines with most weight in common, the best first, and of equals the earliest.
    fn anchors(&self, line: &WeightedLine, sought: &[Sought], within: Range<usize>) -> Vec<usize> {
        let mut shared = vec![0; self.lines.len()];
        for word in sought {
            let Some(id) = word.id else { continue };
            let weight = line.weights[word.position];
            for &at in &self.lines_with[id] {
                shared[at] += weight;
            }
        }
        // In a long log hundreds of lines qualify, so only the best so far are kept in order.
        let mut anchors = Vec::new();
        let mut least = (line.total() + ANCHOR_SHARE - 1) / ANCHOR_SHARE;
        for at in within {
            if shared[at] < least {
                continue;
            }
            anchors.insert(anchors.partition_point(|&other| shared[other] >= shared[at]), at);
            anchors.truncate(ANCHORS);
            if anchors.len() == ANCHORS {
                least = shared[anchors[ANCHORS - 1]] + 1;
            }
        }
        anchors
    }

    /// The words around a line, since messages get wrapped.
    fn window(&self, anchor: usize) -> Vec<Logged<'a>> {
        let end = self.lines.len().min(anchor + WRAPPED_LINES + 1);
        let mut window = Vec::new();
        for at in anchor.saturating_sub(WRAPPED_LINES)..end {
            if self.lines[at].order.abs_diff(self.lines[anchor].order) <= WRAPPED_LINES {
                window.extend_from_slice(&self.words_in[at]);
            }
        }
        window
    }
}

/// The heaviest common subsequence, with a cost for each word of the log that it steps over.
fn pairs(sought: &[Sought], window: &[Logged]) -> Vec<Pair> {
    let gap = SCALE * WEIGHTS.line.gap;
    // One row for each sought word and one column for each logged word, after a first of zeros.
    let width = window.len() + 1;
    let mut score = vec![0; (sought.len() + 1) * width];
    let mut best = 0;
    for (row, word) in sought.iter().enumerate() {
        for (column, logged) in window.iter().enumerate() {
            let here = (row + 1) * width + column + 1;
            let paired = if word.is(logged) { score[here - width - 1] + word.gain } else { 0 };
            let without_recorded = score[here - width];
            let without_logged = score[here - 1] - gap;
            score[here] = paired.max(without_recorded).max(without_logged);
            if score[here] > score[best] {
                best = here;
            }
        }
    }
    let mut pairs = Vec::new();
    let mut here = best;
    while score[here] > 0 {
        let word = &sought[here / width - 1];
        let logged = here % width - 1;
        if word.is(&window[logged]) && score[here] == score[here - width - 1] + word.gain {
            pairs.push(Pair { recorded: word.position, logged });
            here -= width + 1;
        } else if score[here] == score[here - width] {
            here -= width;
        } else {
            here -= 1;
        }
    }
    pairs.reverse();
    pairs
}

struct Alignment<'a> {
    line: &'a WeightedLine,
    window: &'a [Logged<'a>],
    pairs: Vec<Pair>,
}

impl Alignment<'_> {
    /// There must be a pair.
    fn fit(&self) -> Fit {
        let weighty = self.pairs.iter().filter(|pair| self.line.weights[pair.recorded] > 0);
        let mut lines: Vec<_> = weighty.map(|pair| self.window[pair.logged].line).collect();
        lines.dedup();
        let words: Vec<_> = self.pairs.iter().map(|pair| pair.recorded).collect();
        let gone = self.replaced_words(&lines);
        let matched = self.weight(&words, 0);
        let replaced = self.weight(&gone, 0);

        let cause_gone = self.weight(&gone, self.line.cause);
        let has_other_cause =
            cause_gone >= WEIGHTS.line.cause && cause_gone > self.weight(&words, self.line.cause);
        let has_gist = self.has_statement(&words) || self.has_cause(&words);
        let whole = coverage(matched, replaced, self.line.total() - matched - replaced);
        Fit {
            conflicts: has_other_cause || self.has_other_code(&words, &lines),
            coverage: if has_gist { whole.max(WEIGHTS.line.shown) } else { whole },
            has_gist,
            words,
            matched,
            replaced,
            lines,
        }
    }

    fn has_statement(&self, words: &[usize]) -> bool {
        let end = self.line.statement;
        let total: i32 = self.line.weights.iter().take(end).sum();
        let matched = self.weight(words, 0) - self.weight(words, end);
        end < self.line.words.len()
            && self.is_compact(end)
            && matched >= WEIGHTS.line.gist
            && 100 * matched >= WEIGHTS.line.statement * total
    }

    /// Whether the paired words before position `end` stand close together in the log. A few words
    /// scattered over a long message are a coincidence.
    fn is_compact(&self, end: usize) -> bool {
        let paired = &self.pairs[..self.pairs.partition_point(|pair| pair.recorded < end)];
        let [first, .., last] = paired else { return true };
        last.logged - first.logged < 2 * paired.len()
    }

    fn has_cause(&self, words: &[usize]) -> bool {
        let total: i32 = self.line.weights.iter().skip(self.line.cause).sum();
        total >= WEIGHTS.line.gist && self.weight(words, self.line.cause) == total
    }

    /// The weight of the record's words at `positions`, from position `start` on.
    fn weight(&self, positions: &[usize], start: usize) -> i32 {
        positions.iter().filter(|&&at| at >= start).map(|&at| self.line.weights[at]).sum()
    }

    /// The record's words in whose place the log has others. It replaces no more words than it
    /// has there, give or take.
    fn replaced_words(&self, lines: &[usize]) -> Vec<usize> {
        let first = self.pairs[0];
        let last = self.pairs[self.pairs.len() - 1];
        let leading = self.on_the_line_of(first, &self.window[..first.logged]);
        let trailing = self.on_the_line_of(last, &self.window[last.logged + 1..]);
        let before = first.recorded.saturating_sub(leading)..first.recorded;
        let after = last.recorded + 1..self.line.words.len().min(last.recorded + 1 + trailing);

        let mut gone: Vec<_> =
            before.chain(after).filter(|&at| self.is_missed(at, lines)).collect();
        for step in self.pairs.windows(2) {
            let between = step[0].recorded + 1..step[1].recorded;
            let mut skipped: Vec<_> = between.filter(|&at| self.is_missed(at, lines)).collect();
            skipped.order_by(|&at| -self.line.weights[at]);
            let logged_between = step[1].logged - step[0].logged - 1;
            gone.extend(skipped.into_iter().take(2 * logged_between));
        }
        gone
    }

    fn on_the_line_of(&self, pair: Pair, words: &[Logged]) -> usize {
        words.iter().filter(|word| word.line == self.window[pair.logged].line).count()
    }

    /// A label may differ freely. A word that the same lines have in another place was moved, and
    /// one whose sibling they have was not contradicted.
    fn is_missed(&self, recorded: usize, lines: &[usize]) -> bool {
        if self.line.weights[recorded] <= WEIGHTS.word.label {
            return false;
        }
        let is_moved = self.window.iter().enumerate().any(|(at, logged)| {
            lines.contains(&logged.line)
                && is_same_or_sibling(&self.line.words[recorded], logged.word)
                && self.pairs.iter().all(|pair| pair.logged != at)
        });
        !is_moved
    }

    /// Whether a code is missing, and the same lines have another number after the word before it.
    fn has_other_code(&self, words: &[usize], lines: &[usize]) -> bool {
        let mut missing = self.line.codes.iter().filter(|at| !words.contains(at));
        missing.any(|&at| {
            let Some(label) = at.checked_sub(1).map(|before| &self.line.words[before]) else {
                return false;
            };
            self.window.windows(2).any(|two| {
                two[0].word == label
                    && lines.contains(&two[1].line)
                    && is_number(two[1].word)
                    && two[1].word != self.line.words[at]
            })
        })
    }
}

/// Two functions of one library share a long start. So do two error codes, which are not siblings.
fn is_same_or_sibling(recorded: &str, logged: &str) -> bool {
    let shared = recorded.bytes().zip(logged.bytes()).take_while(|(a, b)| a == b).count();
    recorded == logged || (shared >= SIBLING_BYTES && !recorded.contains("error"))
}

/// The matched share of a line, in percent.
fn coverage(matched: i32, replaced: i32, absent: i32) -> i32 {
    let against = if matched >= WEIGHTS.line.solid {
        100 * absent.min(WEIGHTS.line.absent) / CUT_OFF_DISCOUNT
    } else {
        100 * absent / ABSENT_DISCOUNT
    };
    100 * 100 * matched / (100 * (matched + replaced) + against).max(1)
}
