//! Tells a write-up's logs from the text and code around them, and moves them to `[[errors]]`.

use super::blocks::{Block, Kind, is_command};
use super::code::{self, Piece};
use super::messages::{messages_in, messages_in_heading};
use super::placed::{Placed, excerpt};
use crate::log::{Analysis, Names};
use crate::record::{ErrorSample, Lang, Part, markdown};
use crate::text::{fenced, is_han, one_line, regex, shorten};

/// A longer log is mostly start-up lines, which other faults print too.
const MAX_SAMPLE_LINES: usize = 40;
/// Of the errors that are copied from outside the scenario.
const MAX_LIFTED: usize = 3;
/// A line is Chinese prose if more than one in this many of its characters is Han.
const CHARS_PER_HAN: usize = 3;
/// Of a caption that a note quotes.
const QUOTED_CAPTION_CHARS: usize = 40;
/// The labels of a fence that holds what a program printed, rather than source code.
const OUTPUT_LABELS: [&str; 11] =
    ["", "text", "log", "logs", "console", "shell", "txt", "plaintext", "plain", "output", "none"];

impl Placed {
    /// Under the error heading everything is a log, except the captions between logs.
    pub(super) fn unfenced_logs(&mut self, block: &Block) {
        if self.outline.title.as_deref() == Some(&one_line(&block.text)) {
            self.note(block.line, "dropped the error text, which only repeats the title");
            return;
        }
        let lines: Vec<_> = block.text.lines().collect();
        for run in lines.chunk_by(|a, b| is_caption(a, &lines) == is_caption(b, &lines)) {
            if is_caption(run[0], &lines) {
                self.add_caption(run.join("\n\n"), block.line);
            } else {
                self.add_error(&run.join("\n"));
            }
        }
    }

    /// A page shows all captions above all logs, so one that introduces a later log names it.
    fn add_caption(&mut self, caption: String, line: usize) {
        let kept = shorten(&one_line(&caption), QUOTED_CAPTION_CHARS);
        self.note(line, &format!("kept “{kept}” as a caption, not as a log"));
        let number = self.facts.errors.len() + 1;
        let caption = match caption.strip_suffix([':', '：']) {
            Some(_) if number == 1 => caption,
            Some(words) if words.contains(is_han) => format!("第 {number} 段：{words}"),
            Some(words) => format!("Block {number}: {words}"),
            None => caption,
        };
        self.outline.add(Part::Error, caption);
    }

    /// If no error stood where errors belong, copies one from wherever it stands.
    pub(super) fn lift_error(&mut self, blocks: &[Block], lang: Lang) {
        if !self.facts.errors.is_empty() {
            return;
        }
        let mut found: Vec<_> = blocks.iter().flat_map(logs_in).collect();
        if found.is_empty() {
            found = blocks.windows(2).filter_map(|pair| announced(&pair[0], &pair[1])).collect();
        }
        if found.is_empty() {
            found = messages_in_heading(self.title(), lang);
        }
        if found.is_empty() {
            found = blocks.iter().flat_map(|block| messages_in(block, lang)).collect();
        }
        for text in found {
            let is_new = self.facts.errors.iter().all(|error| error.text != text);
            if is_new && self.facts.errors.len() < MAX_LIFTED {
                let quoted = excerpt(&text);
                self.notes.push(format!("guessed that this is the error, and copied it: {quoted}"));
                self.add_error(&text);
            }
        }
    }

    /// Keeps the failing lines of a long log as the sample, and all of it in a section.
    pub(super) fn shorten_long_logs(&mut self, names: &Names, lang: Lang) {
        let prose = self.all_text();
        let mut whole_logs = Vec::new();
        for error in &mut self.facts.errors {
            if error.text.lines().count() <= MAX_SAMPLE_LINES {
                continue;
            }
            let log = Analysis::of_text(&error.text);
            if log.failure.is_none() {
                continue;
            }
            let lines: Vec<_> = log.excerpt(names).iter().map(|line| line.shown.as_str()).collect();
            let whole = std::mem::replace(&mut error.text, lines.join("\n"));
            if !prose.contains(&whole) {
                whole_logs.push(fenced(&whole, "text"));
            }
        }
        if !whole_logs.is_empty() {
            let heading = if lang == Lang::Zh { "完整日志" } else { "Full log" };
            self.notes
                .push(format!("took the failing lines of a long log, which is under “{heading}”"));
            self.outline.other_sections.push((heading.into(), whole_logs));
        }
    }

    /// The parts of a chained Python traceback stay together.
    pub(super) fn add_error(&mut self, text: &str) {
        let goes_on = text.lines().next().is_some_and(chains_tracebacks);
        match self.facts.errors.last_mut() {
            Some(last) if goes_on || last.text.lines().last().is_some_and(chains_tracebacks) => {
                last.text += &format!("\n\n{text}");
            }
            _ => self.facts.errors.push(ErrorSample::new(text.into())),
        }
    }
}

fn chains_tracebacks(line: &str) -> bool {
    regex!("^(During handling of the|The) above exception").is_match(line)
}

/// Whether `line`, one of a paragraph's `lines`, is the author's own remark among logs.
fn is_caption(line: &str, lines: &[&str]) -> bool {
    let han = line.chars().filter(|&c| is_han(c)).count();
    let has_log_prefix = regex!(r"^(\[[!-~]+\]|[A-Za-z0-9_.]+:) ").is_match(line);
    let is_chinese_prose = han * CHARS_PER_HAN > line.chars().count() && !has_log_prefix;
    if is_chinese_prose && line.ends_with(['：', ':', '。']) {
        return true;
    }
    // Programs print English sentences too, so one counts only alone, or as it opens the paragraph.
    let is_sentence = regex!(r"^[A-Z][a-z]* [\w ,'`-]{6,}[:.]$").is_match(line)
        && !regex!(r"(?i)error|fail|exception").is_match(line);
    let opens_the_rest = line == lines[0] && line.ends_with(':');
    is_sentence && (lines.len() == 1 || opens_the_rest)
}

/// Whether a block in the error section is what the author ran, rather than what it printed.
pub(super) fn is_source(block: &Block) -> bool {
    let is_labelled = matches!(&block.kind, Kind::Code(language) if !is_output(language));
    (is_labelled || block.text.lines().all(is_command)) && !reports_failure(&block.text)
}

/// Whether a block outside the error section is a program's report of a failure.
pub(super) fn is_log(block: &Block) -> bool {
    match &block.kind {
        Kind::Code(language) => is_failing_output(&block.text, language),
        Kind::Text => {
            let printed =
                regex!(r"(?m)^(Traceback \(|[\w.]*(Error|Exception): |\w+ error: |\S+:\d+: )");
            printed.is_match(&block.text)
                && !block.text.contains(is_han)
                && !block.text.contains("```")
                && reports_failure(&block.text)
        }
        Kind::Heading(_) => false,
    }
}

/// The block if it is a log, or else those that are fenced within a list item or a quotation.
pub(super) fn logs_in(block: &Block) -> Vec<String> {
    if is_log(block) {
        return vec![block.text.clone()];
    }
    if block.kind != Kind::Text {
        return Vec::new();
    }
    let mut logs = Vec::new();
    for piece in code::pieces(&block.text) {
        let Piece::Fenced(fenced) = piece else { continue };
        let language = regex!(r"[`~]{3,} *(\w*)").captures(fenced);
        for text in markdown::code_blocks(&textwrap::dedent(fenced)) {
            if is_failing_output(&text, language.as_ref().map_or("", |found| &found[1])) {
                logs.push(text.trim_end().into());
            }
        }
    }
    logs
}

fn is_failing_output(text: &str, language: &str) -> bool {
    // People label a log `bash` or `python` for the colours, so there it must be unmistakable.
    if !is_output(language) {
        let printed = regex!(
            r"(?m)^(Traceback \(|[\w.]*(Error|Exception): |(\S+ ){0,3}\[?(ERROR|[Ee]rror:|fatal))"
        );
        return printed.is_match(&without_input(text)) && reports_failure(text);
    }
    reports_failure(&without_input(text))
}

/// Output with no word of failure is an error all the same if the text above it says so.
fn announced(lead_in: &Block, block: &Block) -> Option<String> {
    let Kind::Code(language) = &block.kind else { return None };
    let announcement = regex!(
        r"(?i)(following (error|warning)( message)?|error like this|(报错|错误)(信息)?如下|(如下|以下)(报错|错误))(信息)?[:：]\s*$"
    );
    if !is_output(language)
        || !announcement.is_match(&lead_in.text)
        || block.text.lines().all(is_command)
    {
        return None;
    }
    Some(block.text.clone())
}

/// A comment or a command may speak of an error without being one.
fn without_input(text: &str) -> String {
    let is_comment = regex!(r"^\s*(#|//) ");
    let printed = text.lines().filter(|line| !is_command(line) && !is_comment.is_match(line));
    printed.collect::<Vec<_>>().join("\n")
}

fn is_output(language: &str) -> bool {
    OUTPUT_LABELS.contains(&language.to_lowercase().as_str())
}

pub(super) fn reports_failure(text: &str) -> bool {
    Analysis::of_text(text).lines.iter().any(|line| line.level.fails() || line.complains())
}
