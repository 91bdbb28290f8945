//! An answer for somewhere else: one line for a hook, or a comment for a ticket.
//!
//! Other people will read these, so whatever they quote of the log is redacted.

use crate::corpus::Strings;
use crate::diagnose::Verdict;
use crate::log::Analysis;
use crate::log::redact::{OwnNames, Redactor};
use crate::lookup::{Place, Reply};
use crate::record::Id;
use crate::text::{code_span, fenced, markdown_text, one_line, printable, shorten};

const QUOTED_CHARS: usize = 200;

/// What kind of answer it is.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Match,
    Ambiguous,
    Guide,
    Unknown,
    Healthy,
    /// A list for typed words.
    Results,
    NoResults,
}

impl Kind {
    fn of(reply: &Reply) -> Self {
        match reply.verdict {
            Verdict::Match => Self::Match,
            Verdict::Ambiguous => Self::Ambiguous,
            _ if reply.guide.is_some() => Self::Guide,
            _ if reply.failure.is_some() => Self::Unknown,
            _ if !reply.is_typed => Self::Healthy,
            Verdict::Related => Self::Results,
            Verdict::None => Self::NoResults,
        }
    }

    /// Of its sentence among the `verdict` strings.
    fn key(self) -> &'static str {
        match self {
            Self::Match => "match",
            Self::Ambiguous => "ambiguous",
            Self::Guide => "guide",
            Self::Unknown => "unknown",
            Self::Healthy => "healthy",
            Self::Results => "typed",
            Self::NoResults => "no_results",
        }
    }

    /// Opens the line, for a hook to test.
    fn word(self) -> &'static str {
        match self {
            Self::Results => "related",
            Self::NoResults => "none",
            _ => self.key(),
        }
    }
}

/// A record that the answer is about.
struct Offer<'a> {
    id: &'a Id,
    title: &'a str,
    summary: &'a str,
    first_step: &'a str,
    place: &'a Place,
}

pub(super) struct Brief<'a> {
    reply: &'a Reply,
    strings: &'a Strings,
    redactor: Redactor,
    kind: Kind,
    offers: Vec<Offer<'a>>,
}

impl<'a> Brief<'a> {
    pub(super) fn new(reply: &'a Reply, strings: &'a Strings, log: &Analysis) -> Self {
        let redactor = Redactor::of_log(log, Some(&OwnNames::of_this_machine()));
        let kind = Kind::of(reply);
        let mut offers = Vec::new();
        for hit in reply.hits.iter().filter(|hit| hit.fits || kind == Kind::Results) {
            offers.push(Offer {
                id: &hit.id,
                title: &hit.title,
                summary: &hit.summary,
                first_step: if hit.fits { &hit.first_step } else { "" },
                place: &hit.place,
            });
        }
        if kind == Kind::Guide {
            offers.extend(reply.guide.iter().map(|guide| Offer {
                id: &guide.id,
                title: &guide.title,
                summary: &guide.summary,
                first_step: &guide.first_step,
                place: &guide.place,
            }));
        }
        Self { reply, strings, redactor, kind, offers }
    }

    /// `KIND IDS | TITLE | line N: TEXT | PLACE`, without the parts that do not apply.
    pub(super) fn line(&self) -> String {
        let word = self.kind.word();
        let ids: Vec<_> = self.offers.iter().map(|offer| offer.id.as_str()).collect();
        let mut parts = vec![format!("{word} {}", ids.join(","))];
        let only = if self.offers.len() == 1 { self.offers.first() } else { None };
        parts.extend(only.map(|offer| offer.title.to_owned()));
        if let Some(failure) = &self.reply.failure {
            let text = shorten(&self.redactor.redact(&failure.text), QUOTED_CHARS);
            parts.push(format!("line {}: {text}", failure.line));
        }
        parts.extend(only.map(|offer| offer.place.to_string()));
        one_line(&printable(&parts.join(" | ")))
    }

    pub(super) fn markdown(&self) -> String {
        let mut blocks = self.failure();
        blocks.push(self.sentence(self.kind.key(), 0));
        for offer in &self.offers {
            blocks.extend(self.offer(offer));
        }
        if let Some(tracker) = self.reply.next.as_ref().and_then(|next| next.tracker.as_ref()) {
            let label = markdown_text(&self.strings.tracker_label(tracker.program.as_deref()));
            blocks.push(format!("[{label}](<{}>)", tracker.url));
        }
        printable(&blocks.join("\n\n"))
    }

    fn failure(&self) -> Vec<String> {
        let Some(failure) = &self.reply.failure else { return Vec::new() };
        let mut lines = Vec::new();
        for quote in &failure.context {
            let mark = if quote.line == failure.line { '>' } else { ' ' };
            lines.push(format!("{mark} {}  {}", quote.line, self.redactor.redact(&quote.text)));
        }
        let key = if failure.wrapper { "wrapper" } else { "failure" };
        vec![self.sentence(key, failure.line), fenced(&lines.join("\n"), "text")]
    }

    fn offer(&self, offer: &Offer) -> Vec<String> {
        let title = markdown_text(offer.title);
        let heading = match &offer.place.url {
            Some(url) => format!("### [{title}](<{url}>)"),
            None => format!("### {title}"),
        };
        let mut blocks = vec![heading, markdown_text(offer.summary)];
        let separator = self.strings.get("verdict", "separator");
        let (step, commands) = offer.first_step.split_once('\n').unwrap_or((offer.first_step, ""));
        if !step.is_empty() {
            let label = self.strings.get("search", "first_step");
            blocks.push(format!("**{label}**{separator}{}", markdown_text(step)));
        }
        if !commands.is_empty() {
            blocks.push(fenced(commands, "text"));
        }
        if let Some(command) = &offer.place.command {
            let label = self.strings.get("search", "full_text");
            blocks.push(format!("**{label}**{separator}{}", code_span(command)));
        }
        blocks
    }

    /// A verdict and its detail, which may name a line.
    fn sentence(&self, key: &'static str, line: usize) -> String {
        let detail = self.strings.fill("verdict", &format!("{key}_detail"), "n", line);
        let separator = self.strings.get("verdict", "separator");
        format!("**{}**{separator}{detail}", self.strings.get("verdict", key))
    }
}
