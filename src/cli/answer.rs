//! A search's answer for a terminal: the failure, what is known about it, and what to do next.

use anstyle::Style;

use super::rows::Rows;
use super::terminal::{ACCENT, BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, paint, wrap};
use crate::corpus::Strings;
use crate::diagnose::{Evidence, Verdict};
use crate::log::{Device, Failure};
use crate::lookup::{Reply, ReplyGuide, ReplyHit};
use crate::record::Genre;
use crate::text::shorten;

const LINE_CHARS: usize = 200;
/// More results would push a failure or a guide off the screen.
const RESULTS_UNDER_AN_ANSWER: usize = 3;
/// The lines around the failure are there to be recognised, not read to the end.
const CONTEXT_CHARS: usize = 120;

pub(super) fn layout(reply: &Reply, strings: &Strings) -> String {
    let answer = Answer { reply, strings };
    let mut blocks = vec![answer.reading()];
    blocks.extend(answer.known());
    blocks.push(answer.caveats());
    blocks.push(answer.earlier());
    blocks.extend(answer.next());
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

/// Each method gives one or more blocks of text. An empty block is left out.
struct Answer<'a> {
    reply: &'a Reply,
    strings: &'a Strings,
}

impl Answer<'_> {
    /// What the log itself says: its failure or that it has none, and its devices.
    fn reading(&self) -> String {
        let mut lines = Vec::new();
        if let Some(failure) = &self.reply.failure {
            let (key, style) =
                if failure.wrapper { ("wrapper", CAUTION) } else { ("failure", BAD) };
            let detail = self.strings.fill("verdict", &format!("{key}_detail"), "n", failure.line);
            lines.push(self.sentence(style, self.strings.get("verdict", key), &detail));
            lines.extend(context(failure));
        } else if !self.reply.is_typed && self.has_fit() {
            // A recorded warning follows, so the log must not be called healthy.
            lines.push(paint(BOLD, self.strings.get("verdict", "survived")));
        } else if !self.reply.is_typed {
            lines.push(self.headline(GOOD, "healthy"));
        }
        if !self.reply.devices.is_empty() {
            let names: Vec<_> = self.reply.devices.iter().map(Device::to_string).collect();
            lines.push(self.sentence(DIM, self.label("devices"), &names.join(", ")));
        }
        lines.join("\n")
    }

    fn known(&self) -> Vec<String> {
        let reply = self.reply;
        let fitting = reply.hits.iter().filter(|hit| hit.fits);
        let mut blocks = Vec::new();
        if reply.verdict == Verdict::Match {
            blocks.push(self.headline(GOOD, "match"));
            blocks.extend(fitting.map(|hit| self.diagnosis(hit)));
            return blocks;
        }
        if reply.verdict == Verdict::Ambiguous {
            let advice = prose(self.label("paste_more"), "");
            blocks.push(format!("{}\n{advice}", self.headline(CAUTION, "ambiguous")));
            blocks.extend(fitting.map(|hit| self.possibility(hit)));
            return blocks;
        }
        if let Some(guide) = &reply.guide {
            blocks.extend([self.headline(GOOD, "guide"), self.guide(guide)]);
        }
        let closest = reply.hits.iter().find(|hit| hit.closest);
        if let Some(closest) = closest {
            blocks.extend([self.headline(CAUTION, "closest"), self.possibility(closest)]);
        }
        if reply.is_typed {
            blocks.extend(self.results());
        }
        if blocks.is_empty() && reply.is_typed {
            blocks.push(self.headline(CAUTION, "no_results"));
        } else if blocks.is_empty() && reply.failure.is_some() {
            blocks.push(self.headline(CAUTION, "unknown"));
        }
        blocks
    }

    /// The list that typed words get, without the records that stand above it.
    fn results(&self) -> Vec<String> {
        let guide = self.reply.guide.as_ref().map(|guide| &guide.id);
        let mut hits: Vec<_> = self.reply.hits.iter().collect();
        hits.retain(|hit| !hit.closest && Some(&hit.id) != guide);
        if hits.is_empty() {
            return Vec::new();
        }
        if guide.is_some() || self.reply.failure.is_some() {
            hits.truncate(RESULTS_UNDER_AN_ANSWER);
        }
        let mut blocks = vec![self.headline(BOLD, "typed")];
        for hit in hits {
            let summary = prose(&shorten(&hit.summary, LINE_CHARS), "  ");
            let place = paint(ACCENT, &hit.place.to_string());
            blocks.push(format!("{}\n{summary}\n  {place}", self.title(hit)));
        }
        blocks
    }

    fn diagnosis(&self, hit: &ReplyHit) -> String {
        let mut rows = self.evidence(&hit.evidence);
        rows.text(self.label("first_step"), &hit.first_step);
        rows.place(&hit.place, self.strings);
        rows.under(&format!("{}\n{}", self.title(hit), prose(&hit.summary, "  ")))
    }

    /// An incident that may be the reader's. How to find out comes before what to do about it.
    fn possibility(&self, hit: &ReplyHit) -> String {
        let mut rows = self.evidence(&hit.evidence);
        if let Some(line) = &hit.look_for {
            rows.text(self.label("look_for"), &shorten(line, LINE_CHARS));
        }
        rows.text(self.label("check_next"), &hit.first_check);
        rows.text(self.strings.get("fact", "kernels"), &hit.kernels.join(", "));
        rows.text(self.strings.get("fact", "hardware"), &hit.hardware.join(", "));
        if hit.fits {
            rows.text(self.strings.get("section", "telling-apart"), &hit.telling_apart);
            rows.text(self.label("first_step"), &hit.first_step);
        }
        rows.place(&hit.place, self.strings);
        rows.under(&self.title(hit))
    }

    fn guide(&self, guide: &ReplyGuide) -> String {
        let mut rows = Rows::default();
        for evidence in &guide.evidence {
            self.quote(evidence, &mut rows);
        }
        rows.text(self.label("first_step"), &guide.first_step);
        rows.place(&guide.place, self.strings);
        let title = wrap(&paint(BOLD, &guide.title), "", "");
        let id = paint(DIM, guide.id.as_str());
        rows.under(&format!("{title}\n  {id}\n{}", prose(&guide.summary, "  ")))
    }

    /// The log's lines, each followed by the record's own where that reads differently.
    fn evidence(&self, all: &[Evidence]) -> Rows {
        let mut rows = Rows::default();
        for group in all.chunk_by(|a, b| a.recorded == b.recorded) {
            for evidence in group {
                self.quote(evidence, &mut rows);
            }
            let recorded = &group[0].recorded;
            if !group.iter().any(|evidence| evidence.text.contains(recorded)) {
                rows.text(self.label("recorded"), &shorten(recorded, LINE_CHARS));
            }
        }
        rows
    }

    /// A row for a line of the log, unless it is the failure, which opens the answer.
    fn quote(&self, evidence: &Evidence, rows: &mut Rows) {
        if self.reply.failure.as_ref().is_none_or(|failure| failure.text != evidence.text) {
            rows.text(&self.line_label(evidence.line), &shorten(&evidence.text, LINE_CHARS));
        }
    }

    fn caveats(&self) -> String {
        let keys = self.reply.caveats.iter().map(|caveat| caveat.as_str());
        let lines: Vec<_> = keys.map(|key| prose(self.strings.get("verdict", key), "")).collect();
        lines.join("\n")
    }

    fn earlier(&self) -> String {
        if self.reply.earlier.is_empty() {
            return String::new();
        }
        let mut rows = Rows::default();
        for earlier in &self.reply.earlier {
            rows.text(&self.line_label(earlier.line), &earlier.title);
            rows.link("", &earlier.place.to_string());
        }
        rows.under(&paint(BOLD, self.label("earlier")))
    }

    /// A tracker can help with any failure that has no match. Reporting is for one that has no answer.
    fn next(&self) -> Vec<String> {
        let reply = self.reply;
        let is_answered = self.has_fit() || reply.guide.is_some();
        let is_unknown = match reply.failure {
            Some(_) => !is_answered,
            None => reply.is_typed && !is_answered && reply.hits.is_empty(),
        };
        let mut lines = Vec::new();
        if let Some(tracker) = reply.next.as_ref().and_then(|next| next.tracker.as_ref()) {
            let label = self.strings.tracker_label(tracker.program.as_deref());
            lines.push(self.link(&label, &tracker.url));
        }
        if is_unknown && let Some(url) = &reply.report_url {
            lines.push(self.link(self.label("report"), url));
        }
        let mut blocks = Vec::new();
        if !lines.is_empty() {
            blocks.push(format!("{}\n{}", paint(BOLD, self.label("next")), lines.join("\n")));
        }
        if is_unknown && let Some(next) = &reply.next {
            blocks.push(self.sentence(BOLD, self.label("redacted"), self.label("redacted_note")));
            // Not wrapped or indented, so that it can be copied as it stands.
            blocks.push(paint(PLAIN, &next.report));
        }
        blocks
    }

    fn has_fit(&self) -> bool {
        self.reply.hits.iter().any(|hit| hit.fits)
    }

    fn title(&self, hit: &ReplyHit) -> String {
        let facts = if hit.kind == Genre::Guide {
            format!("{} · {}", hit.id, self.strings.get("verdict", "guide"))
        } else {
            let status = self.strings.get("status", hit.status.as_str());
            let confidence = self.strings.get("confidence", hit.confidence.as_str());
            format!("{} · {status} · {confidence}", hit.id)
        };
        let mut lines =
            vec![wrap(&paint(BOLD, &hit.title), "", ""), format!("  {}", paint(DIM, &facts))];
        if hit.hardware_excluded {
            let warning = self.strings.fill("search", "excluded", "names", hit.affects.join(", "));
            lines.push(wrap(&paint(CAUTION, &warning), "  ", "  "));
        }
        lines.join("\n")
    }

    fn headline(&self, style: Style, key: &str) -> String {
        let detail = format!("{key}_detail");
        self.sentence(style, self.strings.get("verdict", key), self.strings.get("verdict", &detail))
    }

    fn sentence(&self, style: Style, lead: &str, rest: &str) -> String {
        let separator = self.strings.get("verdict", "separator");
        wrap(&format!("{}{separator}{}", paint(style, lead), paint(PLAIN, rest)), "", "")
    }

    fn link(&self, label: &str, url: &str) -> String {
        let separator = self.strings.get("verdict", "separator");
        format!("  {}{separator}{}", paint(PLAIN, label), paint(ACCENT, url))
    }

    fn label(&self, key: &'static str) -> &str {
        self.strings.get("search", key)
    }

    fn line_label(&self, number: usize) -> String {
        self.strings.fill("search", "line", "n", number)
    }
}

/// The failure among its neighbours, each with its number.
fn context(failure: &Failure) -> Vec<String> {
    let digits = failure.context.last().map_or(0, |last| last.line.to_string().len());
    let mut lines = Vec::new();
    for quote in &failure.context {
        let number = format!("{:>digits$}", quote.line);
        // Escaped newlines give several lines one number, so the text is compared too.
        if quote.line == failure.line && quote.text == failure.text {
            let lead = format!("> {number}  ");
            lines.push(wrap(&paint(BOLD, &quote.text), &lead, &" ".repeat(lead.len())));
        } else {
            let lead = format!("  {number}  ");
            let text = paint(DIM, &shorten(&quote.text, CONTEXT_CHARS));
            lines.push(wrap(&text, &lead, &" ".repeat(lead.len())));
        }
    }
    lines
}

fn prose(text: &str, indent: &str) -> String {
    wrap(&paint(PLAIN, text), indent, indent)
}
