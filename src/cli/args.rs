//! The command line's grammar and help.

use std::ffi::OsString;
use std::net::IpAddr;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::diagnostic::Code;
use crate::record::{Id, Lang, web_address};

/// Turns records of LLM-inference failures into a site, and tells which one a log shows.
#[derive(Parser)]
#[command(
    name = "faultbook",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  faultbook exec -- llama-server -m model.gguf
  faultbook search --file crash.log
  faultbook init my-kb --include builtin

Exit status: 0 fine, 1 the answer is no, 2 it could not run."
)]
pub(super) struct Arguments {
    /// The knowledge base [default: the nearest folder with site/config.toml]
    #[arg(long, global = true, value_name = "DIR")]
    pub(super) root: Option<PathBuf>,
    #[command(subcommand)]
    pub(super) command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Find the incident behind a log or a few words
    #[command(after_help = "\
Examples:
  llama-server -m model.gguf 2>&1 | faultbook search -
  faultbook search --file server.log --site https://example.org/kb/
  faultbook search slow decode --hardware 'Strix Halo'
  faultbook search -- -sm tensor")]
    Search(Search),
    /// Run a command untouched, and diagnose its output if it fails
    #[command(after_help = "Example:\n  faultbook exec -- llama-server -m model.gguf")]
    Exec(Exec),
    /// Group many logs by incident, guide or unknown failure
    #[command(after_help = "Example:\n  faultbook triage /var/log/jobs slurm-*.out")]
    Triage(Triage),
    /// Print an incident or a guide
    #[command(after_help = "Example:\n  faultbook show rms-norm-grid-y-limit --lang zh")]
    Show {
        /// The record's id
        id: String,
        #[command(flatten)]
        reading: Reading,
    },
    /// Validate everything and report every fault
    #[command(after_help = "\
Examples:
  faultbook check my-incident
  faultbook check --summary
  faultbook check --deny-warnings --allow missing-translation --format github")]
    Check(Check),
    /// Check, then write the site
    #[command(after_help = "Example:\n  faultbook build --base-url https://example.org/kb/")]
    Build(Build),
    /// Preview the site, reloading on each change
    #[command(after_help = "Example:\n  faultbook serve --drafts --open")]
    Serve(Serve),
    /// Run an incident's snippets, after showing them
    #[command(after_help = "\
Examples:
  faultbook run rms-norm-grid-y-limit context-limit --param SLOTS=4
  faultbook run --all --sandbox --yes")]
    Run(Run),
    /// Start a knowledge base; existing files are left alone
    #[command(after_help = "Example:\n  faultbook init my-kb --include builtin --ci gitlab")]
    Init {
        /// Where [default: --root, or the current folder]
        dir: Option<PathBuf>,
        /// Also search and publish the records that faultbook comes with
        #[arg(long, value_parser = ["builtin"], value_name = "builtin")]
        include: Option<String>,
        /// The host whose workflows and forms to write
        #[arg(long, default_value = "github")]
        ci: Ci,
    },
    /// Start a record as a draft
    #[command(after_help = "Example:\n  faultbook new cuda-oom-on-load --from-log crash.log")]
    New {
        /// Lower-case words joined by hyphens
        #[arg(value_parser = new_id)]
        id: Id,
        /// Take the error and facts from this log; - is standard input
        #[arg(long, value_name = "FILE")]
        from_log: Option<PathBuf>,
        /// Start a guide, for a message that has many causes
        #[arg(long)]
        guide: bool,
    },
    /// Turn write-ups (text, Markdown, HTML, a GitHub thread, a blog's folder) into drafts
    #[command(after_help = "Example:\n  faultbook import notes/*.md")]
    Import {
        /// The write-ups, or folders of them
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The id, for a single file [default: from its name]
        #[arg(long, value_parser = id)]
        id: Option<Id>,
        /// Make one draft of each file, even of a page with several problems
        #[arg(long)]
        no_split: bool,
    },
    /// Mark a record's translation as current
    #[command(after_help = "Example:\n  faultbook translated cuda-oom-on-load --from zh")]
    Translated {
        /// The record's id
        #[arg(value_parser = id)]
        id: Id,
        /// The language of the original [default: as last marked, or en]
        #[arg(long, value_parser = language, value_name = "en|zh")]
        from: Option<Lang>,
    },
    /// Give a record a new id; its old address redirects
    #[command(after_help = "Example:\n  faultbook rename cuda-oom cuda-oom-on-load")]
    Rename {
        /// The present id
        #[arg(value_parser = id)]
        old: Id,
        /// The new id
        #[arg(value_parser = new_id)]
        new: Id,
    },
    /// Serve the tools `search` and `show` to a coding agent over stdio
    #[command(after_help = "Example:\n  faultbook mcp --site https://example.org/kb/")]
    Mcp {
        /// Let `search` read log files below this folder; may be repeated
        #[arg(long, value_name = "DIR")]
        allow: Vec<PathBuf>,
        #[command(flatten)]
        reading: Reading,
    },
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  faultbook completions bash > ~/.local/share/bash-completion/completions/faultbook"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    Human,
    Json,
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Ci {
    Github,
    Gitlab,
    None,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum AnswerFormat {
    Human,
    /// One redacted line, for a hook
    Line,
    /// A redacted comment, for a ticket
    Markdown,
    Json,
}

#[derive(Args)]
pub(super) struct Exec {
    /// How to print the diagnosis
    #[arg(long, default_value = "human")]
    pub(super) format: AnswerFormat,
    #[command(flatten)]
    pub(super) reading: Reading,
    /// The command and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    pub(super) command: Vec<OsString>,
}

#[derive(Args)]
pub(super) struct Triage {
    /// Logs, compressed or not, and folders of them
    #[arg(required = true, value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) reading: Reading,
}

#[derive(Args)]
pub(super) struct Reading {
    /// Ask a published site or a built folder; the log stays here [env: FAULTBOOK_SITE]
    #[arg(long, value_name = "URL")]
    pub(super) site: Option<String>,
    /// The language of the answer [default: your locale's]
    #[arg(long, value_parser = language, value_name = "en|zh")]
    pub(super) lang: Option<Lang>,
}

#[derive(Args)]
pub(super) struct Search {
    /// Words or an error line; - reads a log from standard input
    #[arg(conflicts_with = "file")]
    pub(super) words: Vec<String>,
    /// Read a log from this file
    #[arg(long)]
    pub(super) file: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub(super) json: bool,
    /// How to print the answer
    #[arg(long, default_value = "human", conflicts_with = "json")]
    pub(super) format: AnswerFormat,
    /// Exit with 1 unless the verdict is a match
    #[arg(long)]
    pub(super) require_match: bool,
    /// Show what spoke for each candidate, and why it was turned down
    #[arg(long)]
    pub(super) explain: bool,
    /// Only incidents that were seen on, or can affect, this device, architecture or vendor
    #[arg(long, value_name = "NAME")]
    pub(super) hardware: Option<String>,
    /// Only incidents in this kernel or operation
    #[arg(long, value_name = "NAME")]
    pub(super) kernel: Option<String>,
    /// Only incidents in this program
    #[arg(long, value_name = "NAME")]
    pub(super) software: Option<String>,
    /// The most hits to list
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub(super) limit: u16,
    #[command(flatten)]
    pub(super) reading: Reading,
}

#[derive(Args)]
pub(super) struct Check {
    /// Report only on these records, by id or by a path in their folder
    #[arg(value_name = "RECORD")]
    pub(super) records: Vec<PathBuf>,
    /// How to print the diagnostics
    #[arg(long, default_value = "human")]
    pub(super) format: Format,
    /// Exit with 1 on warnings too
    #[arg(long)]
    pub(super) deny_warnings: bool,
    /// Do not report the warnings with this code; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = Code::of_warnings)]
    pub(super) allow: Vec<Code>,
    /// Print how often each code occurs, in place of the diagnostics
    #[arg(long)]
    pub(super) summary: bool,
    /// Put the records and files that differ from this git revision first
    #[arg(long, value_name = "REV")]
    pub(super) changed_since: Option<String>,
}

#[derive(Args)]
pub(super) struct Build {
    /// Where to write the site [default: site/public]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Where it will be published [default: from site/config.toml]
    #[arg(long, value_name = "URL", value_parser = address)]
    pub(super) base_url: Option<String>,
    /// Include drafts
    #[arg(long)]
    pub(super) drafts: bool,
    /// Make links that work when the files are opened without a server
    #[arg(long)]
    pub(super) offline: bool,
}

#[derive(Args)]
pub(super) struct Serve {
    /// 0 picks any free port [default: the first free one from 4000]
    #[arg(long, value_name = "N")]
    pub(super) port: Option<u16>,
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1", value_name = "IP")]
    pub(super) bind: IpAddr,
    /// Open the site in a browser
    #[arg(long)]
    pub(super) open: bool,
    /// Look for changes by polling, for network and WSL drives
    #[arg(long)]
    pub(super) poll: bool,
    /// Include drafts
    #[arg(long)]
    pub(super) drafts: bool,
}

#[derive(Args)]
pub(super) struct Run {
    /// The incident
    #[arg(required_unless_present_any = ["all", "trials"], conflicts_with = "all")]
    pub(super) id: Option<String>,
    /// One of its snippets [default: all of them]
    pub(super) snippet: Option<String>,
    /// Run every incident's snippets
    #[arg(long)]
    pub(super) all: bool,
    /// Do not ask first
    #[arg(long, short)]
    pub(super) yes: bool,
    /// Set a snippet's parameter
    #[arg(long = "param", short, value_name = "NAME=VALUE", value_parser = assignment)]
    pub(super) params: Vec<(String, String)>,
    /// Print JSON
    #[arg(long)]
    pub(super) json: bool,
    /// Write a receipt beside the record
    #[arg(long)]
    pub(super) record: bool,
    /// Run in bubblewrap, without network or home folder
    #[arg(long)]
    pub(super) sandbox: bool,
    /// Test the snippets on their trials, of every incident unless one is named
    #[arg(long, conflicts_with_all = ["record", "params"])]
    pub(super) trials: bool,
    /// The language of the findings [default: your locale's; en with --json]
    #[arg(long, value_parser = language, value_name = "en|zh")]
    pub(super) lang: Option<Lang>,
}

fn id(text: &str) -> Result<Id, String> {
    Id::try_from(text.to_owned())
}

fn new_id(text: &str) -> Result<Id, String> {
    match crate::check::portability_fault(text) {
        Some(fault) if id(text).is_ok() => Err(fault.into()),
        _ => id(text),
    }
}

/// Also takes a locale, such as `zh_CN.UTF-8`.
pub(super) fn language(text: &str) -> Result<Lang, &'static str> {
    let code = text.split(['-', '_', '.']).next().unwrap_or_default();
    Lang::ALL
        .iter()
        .copied()
        .find(|lang| code.eq_ignore_ascii_case(lang.as_str()))
        .ok_or("the languages are en and zh")
}

fn address(text: &str) -> Result<String, &'static str> {
    web_address(text).map(String::from).ok_or("give a full address, starting with https://")
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write NAME=VALUE")
}
