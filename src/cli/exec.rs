//! `exec`: the command's own run, then a diagnosis if it failed.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::args::Exec;
use super::terminal::{self, BOLD, paint};
use super::{Answered, ask};
use crate::corpus::Strings;
use crate::exec::{self, Ended};
use crate::lookup::Question;

/// The statuses that shells give to a command that they cannot start.
const NOT_FOUND: i32 = 127;
const NOT_STARTED: i32 = 126;

/// Never returns once the command has run, since the process must end as the command did.
pub(super) fn exec(root: Option<&Path>, options: &Exec) -> Answered {
    let (program, arguments) = options.command.split_first().expect("clap requires a command");
    let mut command = Command::new(program);
    command.args(arguments);
    let ended = exec::run(command).unwrap_or_else(|error| {
        terminal::error(&format!("cannot run {}: {error}", program.display()));
        let is_missing = error.kind() == ErrorKind::NotFound;
        std::process::exit(if is_missing { NOT_FOUND } else { NOT_STARTED })
    });
    if let Some(error) = &ended.lost_output {
        terminal::error(&format!("some of the command's output was lost: {error}"));
    }
    let was_stopped = ended.signal.as_ref().is_some_and(|signal| signal.is_routine);
    if !ended.status.success()
        && !was_stopped
        && let Err(error) = diagnose(root, options, program, &ended)
    {
        terminal::error(&format!("cannot diagnose the failure: {error:#}"));
    }
    exec::exit_like(ended.status)
}

fn diagnose(root: Option<&Path>, options: &Exec, program: &OsStr, ended: &Ended) -> Result<()> {
    let lang = ask::language(&options.reading);
    let strings = Strings::built_in(lang);
    let ending = match &ended.signal {
        Some(signal) => strings.fill("exec", "signal", "name", &signal.name),
        None => strings.fill("exec", "status", "n", ended.status.code().unwrap_or(1)),
    };
    let heading = format!("faultbook: {} {ending}", program.display());
    terminal::message(&format!("\n{}", paint(BOLD, &heading)));
    if ended.log.failure.is_none() {
        terminal::message(strings.get("exec", "silent"));
        return Ok(());
    }
    let question = Question::new(&ended.log, lang);
    let reply = ask::open(root, &options.reading)?.search(&question)?;
    terminal::message(&format!("\n{}", ask::layout(options.format, &reply, &question)?));
    Ok(())
}
