//! One reading of a log, which the judge, `new` and snippets share.
//!
//! Each physical line passes through `wrap` (line ends restored), `envelope` (JSON and logfmt
//! opened) and `select` (bounded memory). The kept lines are made comparable by `clean` and given
//! a `level`, and `failure` finds the one that says why the run failed. `names` and `devices` read
//! what the log mentions. Only `stream` and `machine` touch the machine, and the browser has neither.

mod clean;
mod devices;
mod envelope;
mod failure;
mod level;
#[cfg(not(target_arch = "wasm32"))]
mod machine;
mod names;
pub(crate) mod redact;
mod rules;
mod select;
#[cfg(not(target_arch = "wasm32"))]
mod stream;
mod summary;
pub(crate) mod terms;
mod wrap;

pub(crate) use self::clean::Line;
pub(crate) use self::devices::Device;
pub(crate) use self::failure::Event;
pub(crate) use self::level::Level;
pub(crate) use self::names::{Name, Names, backends};
pub(crate) use self::rules::{Pattern, RULES, load};
pub(crate) use self::select::WRAPPED_LINES;
use self::select::{FIRST_LINES, LAST_LINES, Selector};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use self::stream::is_binary;
pub(crate) use self::summary::{Failure, looks_generated};
use self::wrap::Joiner;

/// One line of up to this many characters may be words that a person typed.
const MAX_TYPED_CHARS: usize = 200;
/// The start of a log, from which it is told whether a terminal wrapped it.
const OPENING_LINES: usize = 200;
const OPENING_BYTES: usize = 1 << 20;
/// Escaped newlines can turn each kept line into many; this many times the limit are cleaned.
const MAX_GROWTH: usize = 4;

#[derive(Debug)]
pub(crate) struct Analysis {
    /// The kept lines, in order.
    pub(crate) lines: Vec<Line>,
    pub(crate) failure: Option<Event>,
    /// The failures that the run survived, in order.
    pub(crate) earlier: Vec<Event>,
    /// Whether it is one short line.
    pub(crate) is_typed: bool,
    /// Whether it had too many different lines for all to be kept.
    pub(crate) is_cut: bool,
}

impl Analysis {
    pub(crate) fn of_text(text: &str) -> Self {
        let mut reader = Reader::default();
        for (line, number) in text.trim_end_matches(['\n', '\r']).split('\n').zip(1..) {
            reader.push(number, line);
        }
        reader.finish()
    }

    /// Whether this reads as a person's words rather than as a program's output.
    pub(crate) fn is_question(&self) -> bool {
        let is_printed = |line: &Line| {
            line.level.fails()
                && (RULES.printed.is_match(line.message()) || line.message() != line.full.trim())
        };
        self.is_typed && !self.lines.iter().any(is_printed)
    }

    /// The kept lines as one text, in which signatures and programs' markers are looked for.
    pub(crate) fn haystack(&self) -> String {
        // Cleaning drops Windows folders and joins escapes, so each form has phrases that the others lack.
        let mut parts = Vec::new();
        for line in &self.lines {
            if line.shown.contains('\\') {
                parts.push(line.shown.as_str());
            }
            parts.push(&line.full);
        }
        parts.extend(self.lines.iter().map(|line| line.clean.as_str()));
        phrase(&parts.join(" "))
    }
}

/// The form in which a phrase is compared: lower case, single spaces, one kind of quotation mark.
pub(crate) fn phrase(text: &str) -> String {
    let narrow = terms::narrowed(text).replace(['"', '`'], "'");
    let mut phrase = String::with_capacity(narrow.len() + 1);
    for word in narrow.split_ascii_whitespace() {
        phrase += word;
        phrase.push(' ');
    }
    phrase.pop();
    phrase.make_ascii_lowercase();
    phrase
}

/// Takes a log line by line, holding only its opening and the lines that `select` keeps.
#[derive(Default)]
struct Reader {
    opening: Vec<String>,
    opening_numbers: Vec<usize>,
    opening_bytes: usize,
    /// Made once the opening has shown how wide the log's lines are.
    joiner: Option<Joiner>,
    selector: Selector,
}

impl Reader {
    /// A very long line may arrive in pieces, each with the same number.
    fn push(&mut self, number: usize, line: &str) {
        let line = line.trim_end_matches(['\n', '\r']);
        if let Some(joiner) = &mut self.joiner {
            joiner.push(number, line, &mut |number, line| select(&mut self.selector, number, line));
            return;
        }
        self.opening.push(line.into());
        self.opening_numbers.push(number);
        self.opening_bytes += line.len();
        if self.opening.len() == OPENING_LINES || self.opening_bytes > OPENING_BYTES {
            self.read_opening();
        }
    }

    fn read_opening(&mut self) {
        let opening = std::mem::take(&mut self.opening);
        let numbers = std::mem::take(&mut self.opening_numbers);
        self.joiner = Some(Joiner::new(wrap::hard_width(&opening)));
        let is_one_line = opening.iter().filter(|line| !line.is_empty()).count() == 1;
        for (line, number) in opening.iter().zip(numbers) {
            if !is_one_line || line.chars().count() <= MAX_TYPED_CHARS {
                self.push(number, line);
                continue;
            }
            // A line of JSON still has its line ends, as escapes.
            let parts =
                if line.starts_with('{') { vec![line.as_str()] } else { wrap::unglued(line) };
            for part in parts {
                select(&mut self.selector, number, part);
            }
        }
    }

    fn finish(mut self) -> Analysis {
        if self.joiner.is_none() {
            self.read_opening();
        }
        if let Some(joiner) = &mut self.joiner {
            joiner.flush(&mut |number, line| select(&mut self.selector, number, line));
        }
        let selection = self.selector.finish();
        let is_typed = match selection.lines.as_slice() {
            [] => true,
            [only] => only.order == 1 && only.raw.chars().count() <= MAX_TYPED_CHARS,
            _ => false,
        };
        let mut lines: Vec<_> = selection.lines.iter().flat_map(clean::clean).collect();
        let is_overgrown = lines.len() > MAX_GROWTH * (FIRST_LINES + LAST_LINES);
        if is_overgrown {
            lines.drain(MAX_GROWTH * FIRST_LINES..lines.len() - MAX_GROWTH * LAST_LINES);
        }
        level::complete_headings(&mut lines);
        let events = failure::events(&lines, selection.end);
        Analysis {
            lines,
            failure: events.failure,
            earlier: events.earlier,
            is_typed,
            is_cut: selection.is_cut || is_overgrown,
        }
    }
}

fn select(selector: &mut Selector, number: usize, line: &str) {
    envelope::open(line, &mut |content| selector.push(number, content));
}
