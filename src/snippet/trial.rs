//! Runs a snippet on the input that one of its trials prepares.

use anyhow::Result;

use super::judge::judge;
use super::launch::{self, Launcher};
use super::{Run, Runner};
use crate::record::{Outcome, Snippet, Trial};
use crate::text::shell_quote;

/// Exit statuses of the steps before the snippet, which no shell or signal gives.
const SETUP_FAILED: u32 = 241;
const LACKS_A_NEED: u32 = 242;

/// A trial's `outcome` says whether it gave the finding that it should.
pub(super) fn run(runner: &Runner, snippet: &Snippet, trial: &Trial) -> Result<Run> {
    let mut launcher = Launcher::new(runner.sandbox, false)?;
    for param in &snippet.params {
        let given = trial.params.get(&param.name);
        let Some(value) = param.value(given.map(String::as_str)) else {
            let reason = format!("the trial gives no value to {}", param.name);
            return Ok(Run::undecided(Outcome::Failed, vec![reason]));
        };
        launcher.set(&param.name, value);
    }
    launcher.write_files(snippet)?;
    let script = script(runner, snippet, trial);
    let ended = launcher.run(&script, snippet.time_limit(), &snippet.watched_texts())?;
    match ended.exit {
        Some(SETUP_FAILED) => {
            let reason = format!("the trial's setup failed: {}", ended.tail);
            Ok(Run::undecided(Outcome::Failed, vec![reason]))
        }
        Some(LACKS_A_NEED) => Ok(Run::undecided(Outcome::Skipped, vec![ended.tail])),
        _ => {
            let mut run = judge(snippet, ended, &[], runner.strings);
            run.outcome = Outcome::Passed;
            if run.finding != trial.finding {
                run.outcome = Outcome::Failed;
                run.reasons.insert(0, format!("expected {}, got {}", trial.finding, run.finding));
            }
            Ok(run)
        }
    }
}

/// One shell does every step, so that a stand-in server started by the setup is still there.
fn script(runner: &Runner, snippet: &Snippet, trial: &Trial) -> String {
    let mut lines = vec!["mkdir -p bin; PATH=$PWD/bin:$PATH".to_owned()];
    if let Some(setup) = &trial.setup {
        let setup = shell_quote(setup);
        lines.push(format!("sh -c {setup} >.setup 2>&1 || {{ cat .setup; exit {SETUP_FAILED}; }}"));
    }
    for (test, reason) in launch::tests(&snippet.needs, runner.strings) {
        let reason = shell_quote(&reason);
        lines.push(format!("{test} >/dev/null 2>&1 || {{ echo {reason}; exit {LACKS_A_NEED}; }}"));
    }
    lines.push(format!("exec sh -c {}", shell_quote(&snippet.run)));
    lines.join("\n")
}
