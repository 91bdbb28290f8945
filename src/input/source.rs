//! A decoded file that can point at places in itself.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::decode;
use crate::diagnostic::{Code, Diagnostic, Excerpt};
use crate::log::redact::secrets;
use crate::text::{head, is_unprintable};

const MAX_LINE_BYTES: usize = 100_000;
const MAX_LINES: usize = 10_000;
/// Only a file this long can have so many faults that parsing it for each would be slow.
const LONG_TOML_BYTES: usize = 8 << 10;
/// How much of a long line is shown before a mark, in it, and after it.
const EXCERPT_REACH: usize = 300;

#[derive(Debug, Clone)]
pub(crate) struct Source {
    /// Relative to the knowledge base's root, with forward slashes.
    pub(crate) path: String,
    pub(crate) text: String,
    /// Of a long TOML file, each value's place by its dotted path, kept from the first fault on.
    places: OnceLock<HashMap<String, Range<usize>>>,
}

impl Source {
    pub(crate) fn new(path: String, text: String) -> Self {
        Self { path, text, places: OnceLock::new() }
    }

    pub(crate) fn decode(path: String, bytes: &[u8]) -> Result<Self, Box<Diagnostic>> {
        let text = decode::file(&path, bytes)?;
        // Most files have too few bytes to pass either limit.
        if text.len() <= MAX_LINES.min(MAX_LINE_BYTES) {
            return Ok(Self::new(path, text));
        }
        for (content, line) in text.lines().zip(1..) {
            let message = if content.len() > MAX_LINE_BYTES {
                format!("this line is longer than {MAX_LINE_BYTES} bytes")
            } else if line > MAX_LINES {
                format!("this file has over {MAX_LINES} lines")
            } else {
                continue;
            };
            let fault = Diagnostic::new(Code::Limit, path, message);
            return Err(Box::new(Diagnostic { line, ..fault }));
        }
        Ok(Self::new(path, text))
    }

    /// A diagnostic that marks `span`, or as much of it as lies on its first line.
    pub(crate) fn fault(
        &self,
        code: Code,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> Diagnostic {
        let start = self.text.floor_char_boundary(span.start);
        let (earlier, later) = self.text.split_at(start);
        let before = earlier.rsplit('\n').next().unwrap_or_default();
        let rest = later.lines().next().unwrap_or_default();
        let column = 1 + before.chars().count();
        // Any fault may share its line with a credential, and the logs of CI are public.
        let line = secrets::masked(&format!("{before}{rest}"));
        let (before, rest) = line.split_at(before.len());
        let (marked, after) = rest.split_at(rest.floor_char_boundary(span.len()));
        let lead_start = before.ceil_char_boundary(before.len().saturating_sub(EXCERPT_REACH));
        let lead = shown(&before[lead_start..]);
        let marked = shown(marked);
        Diagnostic {
            line: 1 + earlier.matches('\n').count(),
            column,
            excerpt: Some(Excerpt {
                text: format!("{lead}{marked}{}", shown(after)),
                marked: lead.len()..lead.len() + marked.len(),
            }),
            ..Diagnostic::new(code, &self.path, secrets::masked(&message.into()))
        }
    }

    /// A diagnostic that marks the first occurrence of `needle`.
    pub(crate) fn fault_at_text(
        &self,
        code: Code,
        needle: &str,
        message: impl Into<String>,
    ) -> Diagnostic {
        let span = self.text.find(needle).map_or(0..0, |start| start..start + needle.len());
        self.fault(code, span, message)
    }

    /// A diagnostic that marks the TOML value at a dotted path such as `errors.0.text`,
    /// or the nearest value that encloses it.
    pub(crate) fn fault_at_key(
        &self,
        code: Code,
        path: &str,
        message: impl Into<String>,
    ) -> Diagnostic {
        let for_now;
        let places = if self.text.len() < LONG_TOML_BYTES {
            for_now = places_in(&self.text);
            &for_now
        } else {
            self.places.get_or_init(|| places_in(&self.text))
        };
        let mut enclosing =
            std::iter::successors(Some(path), |path| Some(path.rsplit_once('.')?.0));
        let span = enclosing.find_map(|path| places.get(path).cloned());
        self.fault(code, span.unwrap_or(0..0), message)
    }
}

fn places_in(toml: &str) -> HashMap<String, Range<usize>> {
    let (table, _) = DeTable::parse_recoverable(toml);
    let mut places = HashMap::new();
    for (key, value) in table.get_ref() {
        add_places(key.to_string(), value, &mut places);
    }
    places
}

fn add_places(path: String, value: &Spanned<DeValue>, places: &mut HashMap<String, Range<usize>>) {
    match value.get_ref() {
        DeValue::Table(table) => {
            for (key, inner) in table {
                add_places(format!("{path}.{key}"), inner, places);
            }
        }
        DeValue::Array(items) => {
            for (index, inner) in items.iter().enumerate() {
                add_places(format!("{path}.{index}"), inner, places);
            }
        }
        _ => {}
    }
    places.insert(path, value.span());
}

/// A piece of a line as an excerpt shows it.
fn shown(piece: &str) -> String {
    head(piece, EXCERPT_REACH).replace(is_unprintable, "\u{fffd}")
}
