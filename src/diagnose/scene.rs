//! The part of a log that one verdict is about, prepared once for all candidates.

use std::ops::Range;

use super::align::Aligner;
use super::weights::WEIGHTS;
use crate::log::{
    Analysis, Device, Event, Level, Line, Name, Names, WRAPPED_LINES, backends, phrase,
};
use crate::order::OrderBy;

/// Patterns are tried on this many failing lines of one event.
const MAX_MESSAGES: usize = 12;

/// What is true of the whole log, whichever failure is asked about.
pub(super) struct Setting<'a> {
    pub(super) log: &'a Analysis,
    pub(super) names: &'a Names,
    pub(super) aligner: Aligner<'a>,
    pub(super) haystack: String,
    pub(super) devices: Vec<Device>,
    /// The programs that wrote it.
    pub(super) writers: Vec<&'a Name>,
    /// The catalog paths of those, and of the programs they are built on.
    pub(super) programs: Vec<String>,
}

impl<'a> Setting<'a> {
    pub(super) fn new(log: &'a Analysis, names: &'a Names) -> Self {
        let haystack = log.haystack();
        let writers = names.programs(&haystack);
        Self {
            log,
            names,
            aligner: Aligner::new(&log.lines),
            devices: log.devices(names),
            programs: program_paths(&writers),
            writers,
            haystack,
        }
    }
}

fn program_paths(programs: &[&Name]) -> Vec<String> {
    let mut paths = Vec::new();
    for program in programs {
        paths.push(program.path().to_owned());
        paths.extend_from_slice(&program.built_on);
    }
    paths
}

/// A line that patterns are tried on.
pub(super) struct Message<'a> {
    pub(super) line: &'a Line,
    /// The line and those it may go on in, as a phrase.
    pub(super) text: String,
    /// How much of `text` is the line's own.
    pub(super) own_length: usize,
}

pub(super) struct Scene<'a> {
    pub(super) setting: &'a Setting<'a>,
    /// The line that says why, unless nothing failed.
    pub(super) failure: Option<&'a Line>,
    /// The positions of the lines in which a record's key line must be.
    pub(super) lines: Range<usize>,
    /// The failure first, then the lines that explain it.
    pub(super) messages: Vec<Message<'a>>,
    /// What the failing lines and frames name.
    pub(super) kernels: Vec<(&'a Name, &'a Line)>,
    pub(super) programs: Vec<String>,
    pub(super) backends: Vec<String>,
}

impl<'a> Scene<'a> {
    /// Without an event, the scene is the whole log.
    pub(super) fn new(setting: &'a Setting<'a>, event: Option<&Event>) -> Self {
        let log = setting.log;
        let lines = extent(log, event);
        let witnesses: Vec<_> = lines
            .clone()
            .filter(|&at| is_witness(log, event, at))
            .map(|at| &log.lines[at])
            .collect();
        let testimony: Vec<_> = witnesses.iter().map(|line| line.full.as_str()).collect();
        let testimony = phrase(&testimony.join(" "));
        Self {
            setting,
            failure: event.map(|event| &log.lines[event.line]),
            lines,
            messages: messages(log, event),
            kernels: setting.names.kernels(witnesses),
            programs: program_paths(&setting.names.programs(&testimony)),
            backends: backends(&testimony),
        }
    }

    /// How much the line at a position counts in ranking, in percent.
    pub(super) fn relevance(&self, at: usize) -> i32 {
        let log = self.setting.log;
        let line = &log.lines[at];
        let by_level = if log.is_typed || line.level.is_cause() {
            100
        } else if line.level == Level::Plain {
            WEIGHTS.relevance.plain
        } else {
            WEIGHTS.relevance.nearby
        };
        if self.lines.contains(&at) {
            by_level
        } else {
            by_level * WEIGHTS.relevance.elsewhere / 100
        }
    }
}

/// Whether the kernels, programs and back ends that a line names say something about the failure.
fn is_witness(log: &Analysis, event: Option<&Event>, at: usize) -> bool {
    let line = &log.lines[at];
    let leads_to_it = event.is_some_and(|event| {
        at < event.line && line.order + WRAPPED_LINES >= log.lines[event.line].order
    });
    log.is_typed || line.level.fails() || line.level == Level::Frame || leads_to_it
}

fn extent(log: &Analysis, event: Option<&Event>) -> Range<usize> {
    event.map_or(0..log.lines.len(), |event| event.lines.clone())
}

/// Wrappers are among them only if the log holds nothing better.
fn messages<'a>(log: &'a Analysis, event: Option<&Event>) -> Vec<Message<'a>> {
    let mut positions: Vec<_> = extent(log, event).collect();
    if let Some(event) = event {
        let has_cause = log.lines[event.line].level.is_cause();
        positions.retain(|&at| {
            let level = log.lines[at].level;
            level.is_cause() || level == Level::Warning || (level.fails() && !has_cause)
        });
        positions.order_by(|&at| (at != event.line, !log.lines[at].level.fails()));
    } else if !log.is_typed {
        positions.retain(|&at| log.lines[at].level >= Level::Warning);
        positions.reverse();
    }
    positions.into_iter().take(MAX_MESSAGES).map(|at| message(log, at)).collect()
}

fn message(log: &Analysis, at: usize) -> Message<'_> {
    let lines = &log.lines;
    let line = &lines[at];
    let mut text = phrase(&log.statement(at));
    let own_length = text.len();
    for next in lines[at + 1..].iter().take(WRAPPED_LINES) {
        if next.order > line.order + WRAPPED_LINES || next.level >= Level::Error {
            break;
        }
        text.extend([" ", &phrase(next.message())]);
    }
    Message { line, text, own_length }
}
