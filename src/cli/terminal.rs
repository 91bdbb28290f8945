//! Writing to a terminal or a pipe. Colour goes only to a terminal, and respects NO_COLOR.

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use textwrap::WordSeparator;
use textwrap::core::Word;

use crate::text::printable;

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const ACCENT: Style = AnsiColor::Cyan.on_default();

const MIN_WIDTH: usize = 30;
const MAX_WIDTH: usize = 100;
/// No line is this wide, and textwrap can still add to it.
const UNLIMITED_WIDTH: usize = usize::MAX / 2;
const SPINNER_TICK: Duration = Duration::from_millis(100);

/// Styles a text, whose own control codes are removed. All text from outside goes through here.
pub(super) fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

/// Prints to stdout. A reader that has gone, like `head`, is no error.
pub(super) fn result(text: &str) -> Result<()> {
    match writeln!(anstream::stdout().lock(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the result"),
    }
}

pub(super) fn json(value: &impl serde::Serialize) -> Result<()> {
    result(&printable(&serde_json::to_string_pretty(value)?))
}

/// Prints painted text to stderr.
pub(super) fn message(text: &str) {
    let _ = writeln!(anstream::stderr().lock(), "{text}");
}

pub(super) fn note(text: &str) {
    message(&format!("{} {}", paint(CAUTION, "note:"), paint(PLAIN, text)));
}

pub(super) fn error(text: &str) {
    message(&format!("{} {}", paint(BAD, "error:"), paint(PLAIN, text)));
}

/// Wraps by display width, between Han characters too. A pipe gets whole lines.
pub(super) fn wrap(text: &str, first: &str, later: &str) -> String {
    let width = if std::io::stdout().is_terminal() {
        textwrap::termwidth().clamp(MIN_WIDTH, MAX_WIDTH)
    } else {
        UNLIMITED_WIDTH
    };
    let options = textwrap::Options::new(width)
        .initial_indent(first)
        .subsequent_indent(later)
        .break_words(false)
        .word_separator(WordSeparator::Custom(words))
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::fill(text, options)
}

/// Unicode's places to break a line, except those inside an address, a path or an option.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut words = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for piece in WordSeparator::UnicodeBreakProperties.find_words(line) {
        end += piece.len() + piece.whitespace.len();
        let is_inside = line[..end].ends_with(|c: char| c.is_ascii_graphic())
            && line[end..].starts_with(|c: char| c.is_ascii());
        if !is_inside {
            words.push(Word::from(&line[start..end]));
            start = end;
        }
    }
    Box::new(words.into_iter())
}

/// Pads to a display width, in which a Han character counts two and a colour code nothing.
pub(super) fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(textwrap::core::display_width(text))))
}

/// A path as short as the current folder allows.
pub(super) fn path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    paint(PLAIN, &path.strip_prefix(here).unwrap_or(path).to_string_lossy())
}

/// Shown on a terminal only, and gone when dropped.
pub(super) fn progress(doing: &'static str) -> ProgressBar {
    let bar = ProgressBar::new_spinner()
        .with_message(doing)
        .with_finish(indicatif::ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(SPINNER_TICK);
    }
    bar
}

pub(super) fn count_on(bar: &ProgressBar, doing: &'static str, total: usize) {
    bar.set_message(doing);
    bar.set_length(total as u64);
    bar.set_style(
        ProgressStyle::with_template("{spinner} {msg} {bar:30} {pos}/{len}")
            .expect("a valid template"),
    );
}

pub(super) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
