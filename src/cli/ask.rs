//! `search` and `show`, and what every command that asks shares: where, and in which language.

use std::io::IsTerminal;
use std::mem::ManuallyDrop;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::args::{self, AnswerFormat, Reading, Search};
use super::brief::Brief;
use super::{Answered, answer, document, explain, find_root, terminal};
use crate::corpus::Strings;
use crate::diagnose::{Explained, Verdict};
use crate::log::Analysis;
use crate::lookup::{Lookup, Origin, Question, Reply};
use crate::record::Lang;
use crate::text::{printable, shell_quote};

/// `--site`, `--root`, `FAULTBOOK_SITE`, the folder around the current one, the built-in records.
pub(super) fn origin(root: Option<&Path>, reading: &Reading) -> Result<Origin> {
    if let Some(site) = &reading.site {
        return Ok(Origin::Site(site.clone()));
    }
    if root.is_some() {
        return find_root(root).map(Origin::Local);
    }
    if let Some(site) = site_from_environment() {
        return Ok(Origin::Site(site));
    }
    Ok(find_root(None).map_or(Origin::BuiltIn, Origin::Local))
}

pub(super) fn site_from_environment() -> Option<String> {
    std::env::var("FAULTBOOK_SITE").ok().filter(|site| !site.is_empty())
}

pub(super) fn language(reading: &Reading) -> Lang {
    language_or_locale(reading.lang)
}

pub(super) fn language_or_locale(chosen: Option<Lang>) -> Lang {
    if let Some(lang) = chosen {
        return lang;
    }
    for locale in sys_locale::get_locales() {
        // These ask for untranslated messages, whatever a later variable says.
        if locale == "C" || locale == "POSIX" {
            break;
        }
        if let Ok(lang) = args::language(&locale) {
            return lang;
        }
    }
    Lang::default()
}

pub(super) fn open(root: Option<&Path>, reading: &Reading) -> Result<Lookup> {
    let origin = origin(root, reading)?;
    let bar = terminal::progress("reading the incidents");
    let lookup = Lookup::open(&origin)?;
    drop(bar);
    lookup.notices.iter().for_each(|notice| terminal::note(notice));
    Ok(lookup)
}

/// `-` is standard input.
pub(super) fn read_log(path: &Path) -> Result<Analysis> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
    let read = if is_stdin {
        Analysis::read(std::io::stdin().lock())
    } else {
        std::fs::File::open(path).and_then(Analysis::read)
    };
    let log = read.with_context(|| format!("cannot read {name}"))?;
    ensure!(!log.lines.is_empty(), "{name} is empty; to save a program's errors too, add 2>&1");
    Ok(log)
}

/// The name of a log is a slip for `--file`. A bare word such as `ollama` may well be meant as one.
fn read_words(words: &[String]) -> Result<Analysis> {
    if let Some(first) = words.first()
        && words.iter().all(|word| Path::new(word).is_file())
    {
        let command = format!("faultbook search --file {}", shell_quote(first));
        let advice = format!("{first} is a file; to read it, run: {command}");
        ensure!(!first.contains(['.', '/', '\\']), advice);
        terminal::note(&advice);
    }
    Ok(Analysis::of_text(&words.join(" ")))
}

#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    reply: &'a Reply,
    explanation: &'a [Explained],
}

pub(super) fn search(root: Option<&Path>, search: Search) -> Answered {
    let filters = [search.hardware, search.kernel, search.software];
    // Freeing the records of a large knowledge base takes longer than leaving them to the system.
    let lookup = ManuallyDrop::new(open(root, &search.reading)?);
    let mut log = match (&search.file, search.words.as_slice()) {
        (Some(file), _) => read_log(file)?,
        (None, [dash]) if dash == "-" => read_log(Path::new("-"))?,
        (None, []) if filters.iter().all(Option::is_none) => {
            ensure!(
                !std::io::stdin().is_terminal(),
                "give some words, --file FILE, or - with a log on standard input"
            );
            read_log(Path::new("-"))?
        }
        (None, words) => read_words(words)?,
    };
    let format = if search.json { AnswerFormat::Json } else { search.format };
    // A hook passes on what a job printed, however short that is.
    let is_hook = matches!(format, AnswerFormat::Line | AnswerFormat::Markdown);
    if is_hook && !log.lines.is_empty() && search.words.iter().all(|word| word == "-") {
        log.is_typed = false;
    }
    let lang = language(&search.reading);
    let question = Question { log: &log, filters, lang, limit: search.limit.into() };
    let reply = lookup.search(&question)?;
    if search.explain && format == AnswerFormat::Json {
        terminal::json(&Printed { reply: &reply, explanation: &reply.explanation })?;
    } else {
        terminal::result(&layout(format, &reply, &question)?)?;
        if search.explain {
            terminal::result(&format!("\n{}", explain::layout(&reply)))?;
        }
    }
    if search.require_match {
        return Ok(reply.verdict == Verdict::Match);
    }
    Ok(!reply.hits.is_empty() || reply.guide.is_some())
}

pub(super) fn layout(format: AnswerFormat, reply: &Reply, question: &Question) -> Result<String> {
    let strings = &Strings::built_in(question.lang);
    Ok(match format {
        AnswerFormat::Human => answer::layout(reply, strings),
        AnswerFormat::Line => Brief::new(reply, strings, question.log).line(),
        AnswerFormat::Markdown => Brief::new(reply, strings, question.log).markdown(),
        AnswerFormat::Json => printable(&serde_json::to_string_pretty(reply)?),
    })
}

pub(super) fn show(root: Option<&Path>, id: &str, reading: &Reading) -> Answered {
    match open(root, reading)?.show(id, language(reading))? {
        Ok(markdown) => terminal::result(&document::layout(&markdown)).map(|()| true),
        Err(why) => {
            terminal::error(&why);
            Ok(false)
        }
    }
}
