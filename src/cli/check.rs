//! `check`: which diagnostics to report, in what order and form.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::json;

use super::args::{Check, Format};
use super::faults::{census, tally};
use super::terminal::{self, plural};
use super::{Answered, github};
use crate::check::{self, Checker};
use crate::corpus::{CONFIG_FILE, Shelf};
use crate::diagnostic::{self, Diagnostic, has_errors};
use crate::site::Options;
use crate::text::{closest, did_you_mean};

pub(super) fn check(root: &Path, options: &Check) -> Answered {
    let chosen = chosen_records(root, options)?;
    let changed = options.changed_since.as_ref().map(|revision| changed_since(root, revision));
    let changed = changed.transpose()?;

    let bar = terminal::progress("checking");
    let mut faults = Vec::new();
    let site = Checker::new(root, true).site(&Options::default(), &mut faults);
    if let Some(site) = &site {
        // `build` meets these faults as it writes the pages.
        faults.extend(site.try_remaining_pages());
        faults.extend(check::slow_checks(site)?);
    }
    drop(bar);

    faults.retain(|fault| fault.is_error() || !options.allow.contains(&fault.code));
    // Without a site, the chosen records were not checked in full, and the reason must show.
    if !chosen.is_empty() && site.is_some() {
        faults.retain(|fault| chosen.contains(owner(&fault.file)) || fault.file == CONFIG_FILE);
    }
    diagnostic::sort(&mut faults);
    // GitHub shows only ten annotations of a level.
    if changed.is_some() || matches!(options.format, Format::Github) {
        let changed = changed.unwrap_or_default();
        faults.sort_by_key(|fault| (!fault.is_error(), !changed.contains(owner(&fault.file))));
    }
    print(&faults, root, options)?;

    let corpus = site.iter().map(|site| &site.corpus);
    let all = corpus.flat_map(|corpus| corpus.records.iter().chain(&corpus.left_out));
    let records = all.filter(|it| chosen.is_empty() || chosen.contains(&it.folder.label_of("")));
    terminal::message(&format!("Checked {}: {}", census(records), tally(&faults)));
    // Freeing a large site piece by piece takes longer than leaving it to the system.
    std::mem::forget(site);
    Ok(if options.deny_warnings { faults.is_empty() } else { !has_errors(&faults) })
}

/// The folder of the record that a file is in, or else the file itself.
fn owner(file: &str) -> &str {
    match file.strip_prefix("incidents/").and_then(|rest| rest.split_once('/')) {
        Some((id, _)) => &file[.."incidents/".len() + id.len()],
        None => file,
    }
}

/// The folders of the records that the command line names.
fn chosen_records(root: &Path, options: &Check) -> Result<BTreeSet<String>> {
    let mut chosen = BTreeSet::new();
    if options.records.is_empty() {
        return Ok(chosen);
    }
    let names = Shelf::Own.record_folders(root)?;
    let incidents = root.canonicalize()?.join("incidents");
    for given in &options.records {
        let real = given.canonicalize().unwrap_or_default();
        let folder = real.strip_prefix(&incidents).ok().and_then(|path| path.iter().next());
        let name = folder.unwrap_or(given.as_os_str()).to_string_lossy();
        ensure!(
            names.iter().any(|known| *known == name),
            "there is no record `{name}`{}",
            did_you_mean(closest(&name, names.iter().map(String::as_str)))
        );
        chosen.insert(format!("incidents/{name}"));
    }
    Ok(chosen)
}

/// The `owner` of each file that differs from a revision, or that git does not know yet.
fn changed_since(root: &Path, revision: &str) -> Result<BTreeSet<String>> {
    let differing = ["diff", "--name-only", "--relative", "-z", "--end-of-options", revision, "--"];
    let untracked = ["ls-files", "--others", "--exclude-standard", "-z"];
    let mut changed = BTreeSet::new();
    for arguments in [&differing[..], &untracked] {
        let output = Command::new("git").current_dir(root).args(arguments).output();
        let output = output.context("--changed-since needs git")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        let complaint = complaint.lines().next().unwrap_or_default();
        ensure!(output.status.success(), "cannot compare with `{revision}`: {complaint}");
        let files = String::from_utf8_lossy(&output.stdout);
        changed.extend(files.split_terminator('\0').map(|file| owner(file).to_owned()));
    }
    Ok(changed)
}

fn print(faults: &[Diagnostic], root: &Path, options: &Check) -> Result<()> {
    let lines: Vec<String> = match options.format {
        Format::Json if options.summary => {
            return terminal::json(&json!({ "summary": summary(faults) }));
        }
        Format::Json => return terminal::json(&json!({ "diagnostics": faults })),
        _ if options.summary => summary(faults).iter().map(Count::line).collect(),
        Format::Human => faults.iter().map(|fault| fault.layout(true) + "\n").collect(),
        Format::Github => faults.iter().map(|fault| github::annotation(fault, root)).collect(),
    };
    lines.iter().try_for_each(|line| terminal::result(line))
}

#[derive(Serialize)]
struct Count {
    severity: &'static str,
    code: &'static str,
    count: usize,
    files: usize,
}

impl Count {
    fn line(&self) -> String {
        let files = plural(self.files, "file");
        format!("{:>6}  {:<7}  {} in {files}", self.count, self.severity, self.code)
    }
}

/// Errors first, then the most frequent.
fn summary(faults: &[Diagnostic]) -> Vec<Count> {
    let mut files_by_code = BTreeMap::<_, Vec<&str>>::new();
    for fault in faults {
        let key = (fault.severity.name(), fault.code.name());
        files_by_code.entry(key).or_default().push(&fault.file);
    }
    let mut counts = Vec::new();
    for ((severity, code), files) in files_by_code {
        let count = files.len();
        counts.push(Count { severity, code, count, files: BTreeSet::from_iter(files).len() });
    }
    counts.sort_by_key(|count| (count.severity, Reverse(count.count)));
    counts
}
