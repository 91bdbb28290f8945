//! What `run` shows before a snippet starts, after it ends, and after the last one.

use serde_json::json;

use super::jobs::Job;
use crate::cli::terminal::{self, ACCENT, BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, pad, paint};
use crate::corpus::Strings;
use crate::record::{Finding, Outcome};
use crate::snippet::{self, Run, Runner};
use crate::text::{shell_quote, visible};

const SHOWN_OUTPUT_LINES: usize = 15;
/// The width of the longest finding, "Mechanism shown".
const FINDING_COLUMNS: usize = 15;
/// A trial's outcome is padded to this width.
const OUTCOME_COLUMNS: usize = 8;

fn indented(text: &str) -> String {
    textwrap::indent(text.trim_end(), "    ")
}

pub(super) fn preview(job: Job, runner: &Runner, with_sources: bool) -> String {
    let snippet = job.snippet;
    let mut lines = vec![paint(BOLD, &job.name())];
    for file in &snippet.files {
        lines.push(paint(DIM, &format!("  file {}", file.name)));
        if with_sources {
            lines.push(paint(PLAIN, &indented(&file.text)));
        }
    }
    let trial = job.trial.map(|(_, trial)| trial);
    for param in &snippet.params {
        let of_trial = trial.and_then(|trial| trial.params.get(&param.name));
        if let Some(value) = of_trial.map(String::as_str).or(runner.value(param)) {
            lines.push(visible(&format!("  {}={}", param.name, shell_quote(value))));
        }
    }
    if let Some(setup) = trial.and_then(|trial| trial.setup.as_ref()) {
        lines.push(paint(ACCENT, &format!("  $ {}", indented(setup).trim_start())));
    }
    lines.push(paint(ACCENT, &format!("  $ {}", indented(&snippet.run).trim_start())));
    lines.join("\n")
}

/// The end of the output where it helps, then the result with its reasons.
pub(super) fn report(job: Job, run: &Run, is_alone: bool, strings: &Strings) -> String {
    let mut lines = Vec::new();
    if is_alone || matches!(run.outcome, Outcome::Failed | Outcome::TimedOut) {
        let output: Vec<_> = run.output.lines().collect();
        let end = &output[output.len().saturating_sub(SHOWN_OUTPUT_LINES)..];
        lines.extend(end.iter().map(|line| paint(DIM, &format!("  | {line}"))));
    }
    if job.trial.is_some() {
        let style = match run.outcome {
            Outcome::Passed => GOOD,
            Outcome::Skipped => CAUTION,
            Outcome::Failed | Outcome::TimedOut => BAD,
        };
        let outcome = paint(style, run.outcome.as_str());
        lines.push(format!("{} {}", pad(&outcome, OUTCOME_COLUMNS), job.name()));
    } else {
        let style = match run.finding {
            Finding::Affected | Finding::Reproduced => BAD,
            Finding::NotAffected => GOOD,
            Finding::CouldNotTell => CAUTION,
            Finding::MechanismShown | Finding::NotReproduced => BOLD,
        };
        let finding = paint(style, strings.get("finding", run.finding.as_str()));
        lines.push(format!("{} {}", pad(&finding, FINDING_COLUMNS), job.name()));
        if run.finding != Finding::CouldNotTell {
            lines.push(format!("  {}", snippet::meaning(job.snippet, run.finding, strings)));
        }
    }
    lines.extend(run.reasons.iter().map(|reason| paint(PLAIN, &format!("  {reason}"))));
    lines.join("\n")
}

pub(super) fn as_json(jobs: &[Job], runs: &[Run]) -> serde_json::Value {
    let mut entries = Vec::new();
    for (job, run) in jobs.iter().zip(runs) {
        let mut entry = json!({
            "incident": job.incident,
            "snippet": job.snippet.id,
            "outcome": run.outcome,
            "finding": run.finding,
            "reasons": run.reasons,
            "exit": run.exit,
            "output": run.output,
        });
        if let Some((number, _)) = job.trial {
            entry["trial"] = number.into();
        }
        entries.push(entry);
    }
    json!({ "runs": entries })
}

pub(super) fn count_trials(runs: &[Run]) -> String {
    let counts = [Outcome::Passed, Outcome::Failed, Outcome::Skipped].map(|outcome| {
        format!("{outcome}: {}", runs.iter().filter(|run| run.outcome == outcome).count())
    });
    format!("{} ({})", terminal::plural(runs.len(), "trial"), counts.join(", "))
}

pub(super) fn count_findings(runs: &[Run], strings: &Strings) -> String {
    let mut parts = vec![strings.fill("snippet", "count", "n", runs.len())];
    for &finding in Finding::ALL {
        let count = runs.iter().filter(|run| run.finding == finding).count();
        if count > 0 {
            parts.push(format!("{} {count}", strings.get("finding", finding.as_str())));
        }
    }
    parts.join(" · ")
}
