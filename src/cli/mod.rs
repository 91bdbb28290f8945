//! The commands. This is the only module that prints: results to stdout, all else to stderr.

mod answer;
mod args;
mod ask;
mod author;
mod brief;
mod build;
mod check;
mod document;
mod exec;
mod explain;
mod faults;
mod github;
mod rows;
mod run;
mod serve;
mod terminal;
mod triage;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{CommandFactory, Parser};

use self::args::{Arguments, Command};
use crate::corpus::CONFIG_FILE;

/// Whether the answer is yes. A command that could not run returns an error instead.
type Answered = Result<bool>;

const ANSWER_IS_NO: u8 = 1;
const COULD_NOT_RUN: u8 = 2;
/// What a shell reports after Ctrl-C.
const INTERRUPTED: u8 = 130;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    match dispatch(Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(ANSWER_IS_NO),
        Err(error) if error.is::<crate::snippet::Interrupted>() => ExitCode::from(INTERRUPTED),
        Err(error) => {
            terminal::error(&format!("{error:#}"));
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}

fn dispatch(Arguments { root: given, command }: Arguments) -> Answered {
    let given = given.as_deref();
    match command {
        Command::Search(search) => ask::search(given, search),
        Command::Show { id, reading } => ask::show(given, &id, &reading),
        Command::Exec(options) => exec::exec(given, &options),
        Command::Triage(options) => triage::triage(given, &options),
        Command::Mcp { allow, reading } => {
            let origin = ask::origin(given, &reading)?;
            crate::mcp::serve(origin, ask::language(&reading), &allow).map(|()| true)
        }
        Command::Check(options) => check::check(&find_root(given)?, &options),
        Command::Build(build) => build::build(&find_root(given)?, build),
        Command::Serve(serve) => serve::serve(&find_root(given)?, &serve),
        Command::Run(run) => run::run(given, run),
        Command::Init { dir, include, ci } => {
            let folder = dir.as_deref().or(given).unwrap_or(Path::new("."));
            author::init(folder, include.is_some(), ci)
        }
        Command::New { id, from_log, guide } => {
            author::new(&find_root(given)?, &id, guide, from_log.as_deref())
        }
        Command::Import { files, id, no_split } => {
            author::import(&find_root(given)?, &files, id.as_ref(), !no_split)
        }
        Command::Translated { id, from } => author::translated(&find_root(given)?, &id, from),
        Command::Rename { old, new } => author::rename(&find_root(given)?, &old, &new),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "faultbook", &mut script);
            terminal::result(String::from_utf8_lossy(&script).trim_end()).map(|()| true)
        }
    }
}

fn find_root(given: Option<&Path>) -> Result<PathBuf> {
    if let Some(root) = given {
        ensure!(
            root.join(CONFIG_FILE).is_file(),
            "{} has no {CONFIG_FILE}; `faultbook init` starts a knowledge base",
            root.display()
        );
        return Ok(root.into());
    }
    let here = std::env::current_dir().context("cannot tell the current folder")?;
    let root = here.ancestors().find(|folder| folder.join(CONFIG_FILE).is_file());
    root.map(Into::into).with_context(|| {
        format!(
            "no {CONFIG_FILE} here or above; give --root, or start a knowledge base with \
             `faultbook init`"
        )
    })
}
