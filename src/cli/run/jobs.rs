//! Which snippets, or which of their trials, the command line asks for.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use crate::cli::args;
use crate::record::{Id, Incident, Snippet, Trial};
use crate::text::{closest, did_you_mean};

/// One run to make.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) incident: &'a Id,
    pub(super) snippet: &'a Snippet,
    /// With its number among the snippet's trials, from 1.
    pub(super) trial: Option<(usize, &'a Trial)>,
}

impl Job<'_> {
    pub(super) fn name(&self) -> String {
        let name = format!("{} {}", self.incident, self.snippet.id);
        match self.trial {
            Some((number, trial)) => format!("{name}, trial {number} ({})", trial.finding),
            None => name,
        }
    }
}

pub(super) fn select<'a>(
    mut incidents: Vec<&'a Incident>,
    options: &args::Run,
) -> Result<Vec<Job<'a>>> {
    incidents.sort_by_key(|incident| &incident.id);
    if let Some(id) = &options.id {
        let Some(&found) = incidents.iter().find(|incident| incident.id.as_str() == id) else {
            let known = incidents.iter().map(|incident| incident.id.as_str());
            bail!("there is no incident `{id}`{}", did_you_mean(closest(id, known)));
        };
        incidents = vec![found];
    }
    let mut jobs = Vec::new();
    for incident in incidents {
        for snippet in &incident.facts.snippets {
            jobs.push(Job { incident: &incident.id, snippet, trial: None });
        }
    }
    if let Some(name) = &options.snippet {
        let names = jobs.iter().map(|job| job.snippet.id.as_str()).collect::<Vec<_>>().join(", ");
        jobs.retain(|job| job.snippet.id.as_str() == name);
        if jobs.is_empty() {
            let names = if names.is_empty() { "none" } else { &names };
            bail!("there is no snippet `{name}`; this incident has: {names}");
        }
    }
    Ok(if options.trials { trials_of(&jobs) } else { jobs })
}

fn trials_of<'a>(jobs: &[Job<'a>]) -> Vec<Job<'a>> {
    let mut trials = Vec::new();
    for &job in jobs {
        for numbered in (1..).zip(&job.snippet.trials) {
            trials.push(Job { trial: Some(numbered), ..job });
        }
    }
    trials
}

/// A misspelt parameter would silently leave its snippet with the default.
pub(super) fn ensure_known(params: &BTreeMap<String, String>, jobs: &[Job]) -> Result<()> {
    let declared = jobs.iter().flat_map(|job| &job.snippet.params);
    let known: Vec<_> = declared.map(|param| param.name.as_str()).collect();
    if let Some(name) = params.keys().find(|name| !known.contains(&name.as_str())) {
        bail!("no chosen snippet has the parameter `{name}`{}", did_you_mean(closest(name, known)));
    }
    Ok(())
}
