//! `run`: shows the snippets, asks, runs them and reports.

mod jobs;
mod layout;

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use self::jobs::{Job, ensure_known, select};
use super::faults::report_in_passing;
use super::{Answered, args, ask, terminal};
use crate::catalog::Catalog;
use crate::check::{self, Checker};
use crate::corpus::{Strings, as_base};
use crate::diagnostic::has_errors;
use crate::lookup::without_login;
use crate::record::{Lang, Outcome, Record};
use crate::snippet::{self, Machine, Runner};

pub(super) fn run(root: Option<&Path>, options: args::Run) -> Answered {
    let root = match super::find_root(root) {
        Ok(root) => root,
        Err(error) if root.is_some() => return Err(error),
        Err(error) => return run_built_in(&options, error),
    };
    let mut faults = Vec::new();
    let corpus = Checker::new(&root, true).corpus(&mut faults);
    let all = corpus.iter().flat_map(|corpus| corpus.records.iter().chain(&corpus.left_out));
    let mut records: Vec<&Record> = all.map(AsRef::as_ref).collect();
    // An included record's snippets run only when it is named, and leave no receipt.
    if options.id.is_none() {
        records.retain(|record| record.incident.origin.is_none());
    }
    let mut chosen = records
        .iter()
        .filter(|record| options.id.as_ref().is_none_or(|id| id == record.incident.id.as_str()));
    if options.record && chosen.clone().any(|record| record.incident.origin.is_some()) {
        bail!("this record is included; its receipts belong in the knowledge base that it is from");
    }
    // A broken link or a leaked token does not change what runs; a misread file could.
    let is_misread = chosen.any(|record| has_errors(&record.faults));
    let corpus = match &corpus {
        Some(corpus) if !is_misread => corpus,
        _ => {
            faults.retain(|fault| fault.is_error());
            report_in_passing(&faults);
            terminal::message("Nothing was run: fix the errors first");
            return Ok(false);
        }
    };
    let incidents = records.iter().map(|record| &*record.incident).collect();
    let receipts_in = options.record.then_some(root.as_path());
    run_jobs(&select(incidents, &options)?, corpus.catalog(), &options, receipts_in)
}

/// Outside any knowledge base, one built-in record's snippets can be run.
fn run_built_in(options: &args::Run, no_root: anyhow::Error) -> Answered {
    if let Some(site) = ask::site_from_environment() {
        let id = options.id.as_deref().unwrap_or("ID");
        let snippet = options.snippet.as_deref().unwrap_or("SNIPPET");
        bail!(
            "FAULTBOOK_SITE names a published site, and faultbook runs no code that it downloads. \
             Fetch the script, read it, then run it with sh:\n  {}snippets/{id}/{snippet}.sh\n\
             `faultbook show {id}` gives the address of each snippet",
            as_base(&without_login(&site))
        );
    }
    if options.id.is_none() || options.record {
        return Err(no_root);
    }
    let built_in = check::built_in();
    let incidents = built_in.incidents.iter().map(AsRef::as_ref).collect();
    run_jobs(&select(incidents, options)?, &built_in.catalog, options, None)
}

/// Receipts are written in the knowledge base at `receipts_in`.
fn run_jobs(
    jobs: &[Job],
    catalog: &Catalog,
    options: &args::Run,
    receipts_in: Option<&Path>,
) -> Answered {
    let params: BTreeMap<_, _> = options.params.iter().cloned().collect();
    ensure_known(&params, jobs)?;
    if options.sandbox {
        snippet::ensure_sandbox()?;
    }

    // A program that reads the JSON gets the same words wherever it runs.
    let lang = if options.json { options.lang.or(Some(Lang::En)) } else { options.lang };
    let strings = Strings::built_in(ask::language_or_locale(lang));
    let runner = Runner {
        catalog,
        strings: &strings,
        machine: Machine::probe(catalog)?,
        params: &params,
        sandbox: options.sandbox,
        versions: options.record,
    };
    if !options.yes && !jobs.is_empty() {
        for &job in jobs {
            terminal::message(&layout::preview(job, &runner, true));
        }
        ask_consent(jobs.len(), options.sandbox)?;
    }
    snippet::stop_on_interrupt()?;
    let mut runs = Vec::new();
    for &job in jobs {
        if options.yes && !options.trials {
            terminal::message(&layout::preview(job, &runner, false));
        }
        let bar = terminal::progress("running");
        let run = match job.trial {
            Some((_, trial)) => runner.run_trial(job.snippet, trial)?,
            None => runner.run(job.snippet)?,
        };
        drop(bar);
        if !options.json {
            terminal::result(&layout::report(job, &run, jobs.len() == 1, &strings))?;
        }
        if let Some(root) = receipts_in
            && run.outcome != Outcome::Skipped
        {
            let receipt = snippet::record(root, job.incident, job.snippet, &run, &runner)?;
            terminal::message(&format!("Wrote {}", terminal::path(&receipt)));
        }
        runs.push(run);
    }
    if options.json {
        terminal::json(&layout::as_json(jobs, &runs))?;
    }
    if options.trials {
        terminal::message(&layout::count_trials(&runs));
    } else if runs.len() != 1 {
        terminal::message(&layout::count_findings(&runs, &strings));
    }
    Ok(runs.iter().all(|run| matches!(run.outcome, Outcome::Passed | Outcome::Skipped)))
}

fn ask_consent(count: usize, sandbox: bool) -> Result<()> {
    ensure!(
        std::io::stdin().is_terminal(),
        "nothing was run: there is no terminal to ask on; read the above, then add --yes"
    );
    let how = if sandbox {
        "in the sandbox"
    } else {
        "with your own permissions (--sandbox confines them)"
    };
    terminal::message(&format!("\nRun {} {how}? [y/N]", terminal::plural(count, "snippet")));
    let mut reply = String::new();
    std::io::stdin().read_line(&mut reply)?;
    ensure!(["y", "yes"].contains(&reply.trim().to_lowercase().as_str()), "nothing was run");
    Ok(())
}
