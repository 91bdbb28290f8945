//! Writes the receipt of a run. This is the only code that does.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};

use super::{Run, Runner};
use crate::log::redact::{OwnNames, Redactor, SECRET};
use crate::record::{Date, Id, Receipt, Setting, Snippet, receipt_file};
use crate::text::{regex, shorten};

const OUTPUT_LINES: usize = 20;
const LINE_CHARS: usize = 400;
/// A shorter secret is replaced only as a parameter, since it may be part of any word of the output.
const MIN_ECHOED_BYTES: usize = 6;

/// Stores a run beside its record, in place of an earlier one on the same device and of any stale one.
pub(crate) fn record(
    root: &Path,
    incident: &Id,
    snippet: &Snippet,
    run: &Run,
    runner: &Runner,
) -> Result<PathBuf> {
    let new = receipt(snippet, run, runner);
    let current =
        snippet.receipts.iter().filter(|old| old.device != new.device && old.digest == new.digest);
    let runs: ArrayOfTables = [&new].into_iter().chain(current).map(table).collect();
    let mut document = DocumentMut::new();
    document.decor_mut().set_prefix("# Written by `faultbook run --record`. Do not edit.\n");
    document.insert("runs", runs.into());

    let path = format!("incidents/{incident}/{}", receipt_file(&snippet.id));
    crate::save::replace_file(root, &path, document.to_string().as_bytes())
        .with_context(|| format!("cannot write {path}"))?;
    Ok(root.join(path))
}

fn receipt(snippet: &Snippet, run: &Run, runner: &Runner) -> Receipt {
    let mut given = Vec::new();
    for param in &snippet.params {
        if let Some(value) = runner.changed_value(param) {
            given.push(Setting { name: param.name.clone(), value: value.into() });
        }
    }
    let privacy = Privacy::new(&run.output, &given);

    let output = privacy.text(&run.output);
    let lines: Vec<_> = output.lines().map(|line| shorten(line.trim_end(), LINE_CHARS)).collect();
    let machine = &runner.machine;
    let versions = machine.versions.iter().chain(&run.versions);
    Receipt {
        date: Date::today(),
        outcome: run.outcome,
        finding: Some(run.finding),
        exit: run.exit,
        device: if machine.devices.is_empty() || snippet.needs.hardware.is_empty() {
            format!("{} CPU", std::env::consts::ARCH)
        } else {
            machine.devices.join(", ")
        },
        versions: versions.map(|version| privacy.setting(version)).collect(),
        params: given.iter().map(|param| privacy.setting(param)).collect(),
        output: lines[lines.len().saturating_sub(OUTPUT_LINES)..].join("\n"),
        digest: snippet.digest(),
    }
}

/// Takes out of a receipt what belongs to the person who made the run.
struct Privacy {
    redactor: Redactor,
    /// The values of the parameters that are named as secrets.
    secrets: Vec<String>,
}

impl Privacy {
    fn new(output: &str, params: &[Setting]) -> Self {
        let mut context = output.to_owned();
        let mut secrets = Vec::new();
        for param in params {
            context += &format!("\n{}={}", param.name, param.value);
            if names_a_secret(&param.name) && param.value.len() >= MIN_ECHOED_BYTES {
                secrets.push(param.value.clone());
            }
        }
        Self { redactor: Redactor::learn(&context, Some(&OwnNames::of_this_machine())), secrets }
    }

    fn text(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for secret in &self.secrets {
            text = text.replace(secret, SECRET);
        }
        // Where the scratch folder and Python's packages lie differs from one machine to the next.
        let text = regex!(r"(/[\w.-]+)*/faultbook-\w{6}").replace_all(&text, ".");
        let text = regex!(r"(/[\w.-]+)+/((site|dist)-packages/)").replace_all(&text, ".../$2");
        self.redactor.redact(&text)
    }

    fn setting(&self, setting: &Setting) -> Setting {
        let is_secret = names_a_secret(&setting.name) && !setting.value.is_empty();
        let value = if is_secret { SECRET.into() } else { self.text(&setting.value) };
        Setting { name: setting.name.clone(), value }
    }
}

fn names_a_secret(name: &str) -> bool {
    regex!("(^|_)((API)?KEY|TOKEN|SECRET|PASS(WORD|WD|PHRASE)?|CREDENTIALS?|COOKIE)$")
        .is_match(name)
}

fn table(receipt: &Receipt) -> Table {
    let mut table = Table::new();
    table["date"] = value(receipt.date.to_string());
    table["outcome"] = value(receipt.outcome.as_str());
    if let Some(finding) = receipt.finding {
        table["finding"] = value(finding.as_str());
    }
    if let Some(exit) = receipt.exit {
        table["exit"] = value(i64::from(exit));
    }
    table["device"] = value(&receipt.device);
    table["versions"] = inline(&receipt.versions);
    if !receipt.params.is_empty() {
        table["params"] = inline(&receipt.params);
    }
    table["digest"] = value(&receipt.digest);
    table["output"] = value(&receipt.output);
    table
}

fn inline(settings: &[Setting]) -> Item {
    let pairs = settings.iter().map(|setting| (setting.name.as_str(), setting.value.as_str()));
    value(pairs.collect::<InlineTable>())
}
