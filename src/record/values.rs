//! The small validated types that records and configuration are made of.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Code;
use crate::input::Value;
use crate::text::{closest, fold, regex, slug};

/// An enum that is written as one of a fixed set of words. The first is its default.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub(crate) enum $name {
            $(#[serde(rename = $word)] $variant,)+
        }

        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant,)+];

            pub(crate) fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)+ }
            }

            pub(crate) fn read(value: Value) -> Option<Self> {
                Some(Self::ALL[choose(value, &[$($word,)+])?])
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}

choice!(Lang { En = "en", Zh = "zh" });
choice!(
    /// An incident is one cause; a guide is one kind of message with many causes.
    Genre { Incident = "incident", Guide = "guide" }
);
choice!(
    /// The stages of a program's life, in order.
    Stage {
        Install = "install",
        Download = "download",
        Load = "load",
        Request = "request",
        LongRun = "long-run",
        SeveralGpus = "several-gpus",
    }
);
choice!(
    /// The kind of host that a repository is on.
    Forge { Github = "github", Gitlab = "gitlab" }
);
choice!(Status { Open = "open", Workaround = "workaround", Fixed = "fixed" });
choice!(
    /// How sure the cause is.
    Confidence { Unknown = "unknown", Likely = "likely", Confirmed = "confirmed" }
);
choice!(Symptom {
    Crash = "crash",
    Hang = "hang",
    WrongOutput = "wrong-output",
    Slowdown = "slowdown",
    OutOfMemory = "out-of-memory",
    LoadFailure = "load-failure",
    BuildFailure = "build-failure",
    RequestFailure = "request-failure",
});
choice!(Role { Check = "check", Reproduce = "reproduce", Verify = "verify" });
choice!(
    /// Whether a snippet reproduces the failure itself or a stand-in for its cause.
    Scope { Mechanism = "mechanism", Whole = "whole" }
);
choice!(Outcome { Passed = "passed", Failed = "failed", Skipped = "skipped", TimedOut = "timed-out" });
choice!(
    /// A snippet's answer to its reader. The last three are those of a reproduction.
    Finding {
        CouldNotTell = "could-not-tell",
        Affected = "affected",
        NotAffected = "not-affected",
        Reproduced = "reproduced",
        MechanismShown = "mechanism-shown",
        NotReproduced = "not-reproduced",
    }
);

fn choose(value: Value, words: &[&'static str]) -> Option<usize> {
    let typed = value.verbatim()?;
    let folded = fold(typed);
    words.iter().position(|word| fold(word) == folded).or_else(|| {
        let fault =
            value.fault(Code::InvalidValue, format!("`{typed}` is not a known {}", value.key()));
        let fault = fault.help(format!("the values are: {}", words.join(", ")));
        value.reject(fault.suggest(closest(typed, words.iter().copied())))
    })
}

/// Something that exists in one language or both.
#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub(crate) struct Localized<T>(pub(crate) BTreeMap<Lang, T>);

impl<T> Default for Localized<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Localized<T> {
    /// The version in `wanted`, or else another, with the language it is in.
    pub(crate) fn nearest(&self, wanted: Lang) -> Option<(Lang, &T)> {
        let found = self.0.get_key_value(&wanted).or(self.0.first_key_value());
        found.map(|(lang, value)| (*lang, value))
    }
}

impl Localized<String> {
    /// Reads `{ en = "…", zh = "…" }`, or one string that serves both.
    pub(crate) fn read(value: Value) -> Option<Self> {
        if !value.raw().is_table() {
            return Some(Self([(Lang::default(), value.line()?)].into()));
        }
        value.table(|fields| {
            let read = |lang: &Lang| Some((*lang, fields.optional(lang.as_str())?.line()?));
            Some(Self(Lang::ALL.iter().filter_map(read).collect()))
        })
    }

    pub(crate) fn text(&self, wanted: Lang) -> &str {
        self.nearest(wanted).map_or("", |(_, text)| text)
    }
}

/// A name that is safe as a folder and as a segment of a URL.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Id(String);

impl TryFrom<String> for Id {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_word = |word: &str| {
            !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
        };
        if name.len() <= 80 && name.split('-').all(is_word) {
            return Ok(Self(name));
        }
        Err(format!("`{name}` is not a valid id: lower-case letters, digits and hyphens only"))
    }
}

impl Id {
    pub(crate) fn read(value: Value) -> Option<Self> {
        let id = Self::try_from(value.verbatim()?.to_owned());
        id.map_or_else(|message| value.reject(value.fault(Code::InvalidId, message)), Some)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A calendar day, held as `YYYY-MM-DD`, which sorts by time.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Date(String);

impl Date {
    pub(crate) fn today() -> Self {
        Self(jiff::ZonedDateTime::now().date().to_string())
    }

    /// Parses a date that starts with its year; any other order is ambiguous.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let found = regex!(r"^([0-9]{4})[-/.年]([0-9]{1,2})[-/.月]([0-9]{1,2})(日|[T ].*)?$")
            .captures(text.trim())?;
        let date = jiff::civil::Date::new(
            found[1].parse().ok()?,
            found[2].parse().ok()?,
            found[3].parse().ok()?,
        );
        Some(Self(date.ok()?.to_string()))
    }

    pub(crate) fn read(value: Value) -> Option<Self> {
        let written = value.raw().as_datetime().map(ToString::to_string);
        let written = written.as_deref().or(value.raw().as_str()).unwrap_or_default();
        Self::parse(written).or_else(|| {
            let help = "write year-month-day, as in 2026-08-28";
            if !regex!(r"^\d\d?[-/.]\d\d?[-/.]\d+$").is_match(written) {
                return value.invalid("a real date", help);
            }
            let message = format!("`{written}` is ambiguous: the day or the month may come first");
            value.reject(value.fault(Code::InvalidValue, message).help(help))
        })
    }
}

/// Stands in for the date that a draft does not have yet.
impl Default for Date {
    fn default() -> Self {
        Self("1970-01-01".into())
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// An `http` or `https` address; no other kind is safe to put in a link.
pub(crate) fn web_address(text: &str) -> Option<url::Url> {
    url::Url::parse(text.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()))
}

pub(crate) fn read_web_address(value: Value) -> Option<String> {
    let address = web_address(value.verbatim()?).map(String::from);
    address.or_else(|| value.invalid("a web address", "write it in full, starting with https://"))
}

/// A name that can become a page.
pub(super) fn read_name(value: Value) -> Option<String> {
    let name = value.line()?;
    if slug(&name).is_empty() {
        value.invalid("a name", "use letters or digits")
    } else {
        Some(name)
    }
}
