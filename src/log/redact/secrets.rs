//! Finds credentials, by a vendor's prefix or by the place in which they stand.
//!
//! This errs towards finding one, as redaction should. `check` is stricter about what it reports.

use std::ops::Range;

use regex::Regex;

use super::group_spans;
use super::places::{self, Demand, Place};

/// In a rejected value of up to this length, another label is looked for, as in `secret: token=…`.
/// Reading longer ones again would make the time quadratic.
const MAX_REREAD_BYTES: usize = 200;
const MIN_BYTES: usize = 3;
const MIN_MIXED_BYTES: usize = 8;

/// Where each credential stands, in no order. Two spans may overlap.
pub(crate) fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = by_prefix(text);
    spans.extend(by_place(text, places::all()));
    spans
}

/// The text with an asterisk for each byte of a credential, so that offsets and lines stay.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn masked(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for at in spans(text).into_iter().flatten() {
        if bytes[at] != b'\n' {
            bytes[at] = b'*';
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The credentials in a file, by how they were found.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) struct Found {
    pub(crate) by_prefix: Vec<Range<usize>>,
    pub(crate) by_place: Vec<Range<usize>>,
}

/// Finds what `spans` does, and is quicker where there are many files. Few of them have a label or
/// a key, which one pass shows in place of one for each pattern.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn in_file(text: &str) -> Found {
    use std::sync::LazyLock;

    /// Each place's lead, and then the key.
    static PATTERNS: LazyLock<regex::RegexSet> = LazyLock::new(|| {
        let patterns = places::all().map(|place| place.lead).into_iter().chain([prefixed_key()]);
        regex::RegexSet::new(patterns.map(Regex::as_str)).expect("valid patterns")
    });
    let present = PATTERNS.matches(text);
    let has_key = present.matched(PATTERNS.len() - 1);
    let places = places::all().into_iter().enumerate().filter(|(at, _)| present.matched(*at));
    Found {
        by_prefix: if has_key { by_prefix(text) } else { Vec::new() },
        by_place: by_place(text, places.map(|(_, place)| place)),
    }
}

fn prefixed_key() -> &'static Regex {
    ascii!(
        r"(?x)(?:\b|\[[0-9;]*m|\\n|%20|%3D)(
            (?:hf_|gh[pousr]_|github_pat_|glpat-|sk-|nvapi-|xox[abprs]-|AIza|dckr_pat_|pypi-AgE|ya29\.|tgp_v1_|wandb_v1_)[\w-]{20,}
          | (?:gsk_|xai-|r8_)[A-Za-z0-9]{20,}
          | (?:[sr]k_live_|npm_|pplx-|csk-|tvly-|lsv2_pt_|AKID)[A-Za-z0-9]{24,}
          | LTAI[A-Za-z0-9]{12,} | ms-[0-9a-f]{8}-[0-9a-f-]{27} | A[KS]IA[0-9A-Z]{16}
          | eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}
          | BEGIN\ [A-Z\ ]*PRIVATE\ KEY-----
            (?:(?:\s|\\+n)*[A-Za-z0-9+/=]{16,})* (?:(?:\s|\\+n)+[A-Za-z0-9+/=]+(?:\s|\\+n)+-----END)? )"
    )
}

fn by_prefix(text: &str) -> Vec<Range<usize>> {
    // Functions and packages have these prefixes too, as `hf_hub_download_v2` does.
    let identifier = ascii!(r"^[a-z_-]+$|^[a-z]+(?:[_-][a-z]+\d{0,2}){2,}$");
    let mut spans = group_spans(prefixed_key(), text);
    spans.retain(|span| {
        let value = &text[span.clone()];
        !identifier.is_match(value) && !is_stand_in(value)
    });
    spans
}

fn by_place(text: &str, places: impl IntoIterator<Item = Place>) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for place in places {
        let mut read_to = 0;
        let mut field_end = 0;
        for lead in place.lead.find_iter(text) {
            if lead.end() < read_to {
                continue;
            }
            // Many labels may share one long line, which is searched only once.
            if field_end < lead.end() {
                field_end = end_of_field(text, lead.end());
            }
            let Some(span) = value_at(&text[..field_end], lead.end(), &place) else { continue };
            if is_secret(&text[span.clone()], place.demand) {
                read_to = span.end;
                spans.push(span);
            } else if span.len() > MAX_REREAD_BYTES {
                read_to = span.end;
            }
        }
    }
    spans
}

/// The value that starts at `start`, without its quotes and the punctuation after it.
fn value_at(text: &str, start: usize, place: &Place) -> Option<Range<usize>> {
    let found = place.value.captures(&text[start..])?;
    let value = found.get(1).or(found.get(2))?;
    let kept = value.as_str().trim_end_matches(['.', ',', ';', ':', ')', ']', '}', '&']);
    let start = start + value.start();
    Some(start..start + kept.len())
}

/// Where the line ends, or the next field of a query or a connection string starts. A lone `&` or
/// `;` may be part of a password.
fn end_of_field(text: &str, start: usize) -> usize {
    match ascii!(r"[&;,][A-Za-z][\w-]*=|\n").find_at(text, start) {
        Some(next) => next.start(),
        None => text.len(),
    }
}

fn is_secret(value: &str, demand: Demand) -> bool {
    let meets_demand = match demand {
        Demand::Anything => value.len() >= MIN_BYTES,
        Demand::Mixed => is_mixed(value) || is_opaque(value),
        Demand::Opaque => is_opaque(value),
    };
    meets_demand && !is_stand_in(value) && !is_reference(value)
}

/// Whether it has both letters and digits, as no word of a sentence does.
pub(crate) fn is_mixed(value: &str) -> bool {
    value.len() >= MIN_MIXED_BYTES
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(|c: char| c.is_ascii_alphabetic())
}

/// Whether it goes on unbroken for longer than the names of types and models do.
fn is_opaque(value: &str) -> bool {
    let is_long_mix = is_mixed(value) && ascii!("[A-Za-z0-9+/]{12}").is_match(value);
    is_long_mix || ascii!("^[A-Za-z]{20,}=*$").is_match(value)
}

/// Whether it is what people write in place of a secret, or says that there is none.
fn is_stand_in(value: &str) -> bool {
    let stand_in = ascii!(
        r"(?ix) xxxx | \*\*\* | \.\.\. | your[_-] | example | redacted | ^token-abc
          | ^(?: x+ | pass | none | null | nil | true | false | empty | unset | str | string | dummy
               | required | missing | invalid | incorrect | expired | ollama | lm-studio )$
          | ^(?:not?|must|field)[\ _-]"
    );
    stand_in.is_match(value)
}

/// Whether it says where the secret is kept: a variable, a template, an expression or a file.
fn is_reference(value: &str) -> bool {
    let reference = ascii!(
        r"(?x) ^(?: [<{\[(=,] | \$[{(] | \$env: | \$[A-Za-z_]+$ | \$[A-Z_][A-Z_\d]*(?:$|[/:]) | %\w+%$ | %\(
          | --[a-z] | [A-Z]+_[A-Z_]+= | [A-Za-z_][A-Za-z_.]{2,}[(\[] | (?:self|args|config|settings|os|process)\.
          | [~.]*/[a-z_.-]+/ | [a-z]+:// | [\w/-]+\.(?:txt|json|pem|py|ya?ml)(?:$|:)
          | (?i:(?:[a-z_.-]*[_.-])?(?:(?:api)?key|token|secret|password))$ )"
    );
    reference.is_match(value)
}
