//! `new`: a draft in every language, started from a log if there is one.

use std::path::Path;

use anyhow::Result;

use super::outline::Outline;
use super::{Written, draft, guess, wording};
use crate::diagnose::{Verdict, fitting, pattern};
use crate::index::Index;
use crate::log::redact::{OwnNames, Redactor};
use crate::log::{Analysis, Line, phrase};
use crate::lookup::{Lookup, Origin, Question};
use crate::record::{ErrorSample, Facts, Genre, Id, Incident, Lang};

pub(crate) fn new(root: &Path, id: &Id, kind: Genre, log: Option<&Analysis>) -> Result<Written> {
    let lookup = Lookup::open(&Origin::Local(root.into()))?;
    let mut facts = Facts { kind, ..draft::blank_facts() };
    let mut notes = Vec::new();
    if let Some(log) = log {
        notes.extend(fill_from_log(id, &mut facts, log, &lookup.index));
        notes.extend(weakness(id, &facts, log, &lookup.index));
        notes.extend(known_already(&lookup, log, kind)?);
    }
    let languages = &lookup.index.header.config.languages;
    let outlines: Vec<_> = languages.iter().map(|&lang| (lang, Outline::default())).collect();
    Ok(Written { folder: draft::write(root, id, &facts, &outlines)?, notes })
}

/// Returns notes on what was taken and guessed.
fn fill_from_log(id: &Id, facts: &mut Facts, log: &Analysis, index: &Index) -> Vec<String> {
    let names = &index.lexicon.names;
    let excerpt = log.excerpt(names);
    let lifted = excerpt.iter().map(|line| line.shown.as_str()).collect::<Vec<_>>().join("\n");
    let mut notes = if facts.is_guide() {
        // A guide is about a message, whatever machine and kernel it comes from.
        guess::fill_software(facts, log, &index.header.catalog)
    } else {
        let kernels = names.kernels(excerpt.iter().copied());
        let kernels = kernels.into_iter().map(|(kernel, _)| kernel.name.clone()).collect();
        guess::fill(facts, log, &lifted, kernels, names, &index.header.catalog)
    };

    let redactor = Redactor::of_log(log, Some(&OwnNames::of_this_machine()));
    let text = redactor.redact(&lifted);
    facts.symptom = guess::symptom(&text);
    notes.push(format!("guessed symptom: {}", facts.symptom));
    let Some(&last) = excerpt.last() else {
        let advice = "add [[errors]] yourself unless the failure is silent";
        notes.push(format!("no line of the log reports a failure; {advice}"));
        return notes;
    };
    let mut taken = format!("took {} line(s) from the log", excerpt.len());
    if text != lifted {
        taken += " and replaced personal details; read them before you commit";
    }
    notes.push(taken);

    let mut error = ErrorSample::new(text);
    let line = failure(log).unwrap_or(last);
    let message = redactor.redact(line.message());
    if facts.is_guide() {
        error.patterns.extend(proposed_pattern(&message, line, &error, log));
        notes.extend(error.patterns.iter().map(|text| format!("proposed the pattern `{text}`")));
    } else if identifies_a_fault(id, line, index) {
        error.signature = proposed_signature(&message, &error, log);
        if !error.signature.is_empty() {
            notes.push(format!("proposed the signature `{}`", error.signature.join("`, `")));
        }
    }
    facts.errors.push(error);
    notes
}

/// A signature vouches for a match. On a stock message, such as "CUDA error: invalid argument", it
/// would claim every fault that prints the same.
fn identifies_a_fault(id: &Id, line: &Line, index: &Index) -> bool {
    let facts = Facts { errors: vec![ErrorSample::new(line.shown.clone())], ..Facts::default() };
    !line.level.is_wrapper() && would_match(id, &facts, &Analysis::of_text(&line.shown), index)
}

/// Whether the log would be a match for a record that is not in the index, rivals aside.
fn would_match(id: &Id, facts: &Facts, log: &Analysis, index: &Index) -> bool {
    let incident =
        Incident { id: id.clone(), facts: facts.clone(), prose: Default::default(), origin: None };
    let (verdict, _) = fitting(log, &index.lexicon, vec![index.card_of(incident.into()).into()]);
    verdict == Verdict::Match
}

/// Unlike `Analysis::failing_line`, this takes one short line for a log too.
fn failure(log: &Analysis) -> Option<&Line> {
    log.failure.as_ref().map(|event| &log.lines[event.line])
}

/// Redacting and shortening change a line, so a proposal must hold in the sample and in the log.
fn both_forms(error: &ErrorSample, log: &Analysis) -> [String; 2] {
    [Analysis::of_text(&error.text).haystack(), log.haystack()]
}

fn proposed_signature(message: &str, error: &ErrorSample, log: &Analysis) -> Vec<String> {
    let forms = both_forms(error, log);
    let mut signature = wording::signature(message);
    signature.retain(|text| forms.iter().all(|form| form.contains(&phrase(text))));
    signature
}

fn proposed_pattern(
    message: &str,
    line: &Line,
    error: &ErrorSample,
    log: &Analysis,
) -> Option<String> {
    let forms = both_forms(error, log);
    let proposal = if line.level.is_wrapper() {
        wording::wrapper_pattern(message)?
    } else {
        wording::pattern(message)?
    };
    let compared = phrase(&proposal);
    let is_usable = pattern::key_word(&compared).is_some()
        && forms.iter().all(|form| pattern::matches(&compared, form));
    is_usable.then_some(proposal)
}

/// Why the draft, as it stands, would not answer the log.
fn weakness(id: &Id, facts: &Facts, log: &Analysis, index: &Index) -> Option<String> {
    let error = facts.errors.first()?;
    let note = if facts.is_guide() {
        if !error.patterns.is_empty() {
            return None;
        }
        "found no lasting words in the message; write `patterns` yourself"
    } else if failure(log).is_some_and(|line| line.level.is_wrapper()) {
        "the log holds only a wrapper, which says that something failed but not why; \
         use the log that has the real error, or write a guide with --guide"
    } else if would_match(id, facts, log, index) {
        return None;
    } else {
        "these lines are too common to identify the fault; add a telling line or a `signature`"
    };
    Some(note.into())
}

fn known_already(lookup: &Lookup, log: &Analysis, kind: Genre) -> Result<Option<String>> {
    let reply = lookup.search(&Question::new(log, Lang::En))?;
    let fitting = reply.hits.iter().filter(|hit| hit.fits);
    let fitting: Vec<_> = fitting.map(|hit| format!("`{}` ({})", hit.id, hit.title)).collect();
    let fitting = fitting.join(" and ");
    let note = match (kind, reply.verdict, reply.guide) {
        (Genre::Incident, Verdict::Match, _) => {
            format!("this log already matches {fitting}; consider adding to that record instead")
        }
        (Genre::Incident, Verdict::Ambiguous, _) => {
            format!(
                "this log also fits {fitting}; if the cause differs, list them in `look_alikes`"
            )
        }
        (Genre::Incident, _, Some(guide)) => {
            format!("this log gets the guide `{}`; link to your record from there", guide.id)
        }
        (Genre::Guide, _, Some(guide)) => {
            format!("this log already gets the guide `{}`; consider adding to it instead", guide.id)
        }
        (Genre::Guide, Verdict::Match | Verdict::Ambiguous, None) => {
            format!("this log fits {fitting}, which comes before any guide; link to it from yours")
        }
        (_, Verdict::Related | Verdict::None, None) => return Ok(None),
    };
    Ok(Some(note))
}
