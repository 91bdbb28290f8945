//! The stable name, severity and usual fix of every diagnostic. `docs/diagnostics.md` lists them.

use serde::Serialize;

use super::Severity;
use crate::text::{closest, did_you_mean};

macro_rules! codes {
    ($($code:ident, $name:literal, $severity:ident, $help:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
        pub(crate) enum Code {
            $(#[serde(rename = $name)] $code,)*
        }

        impl Code {
            const ALL: &[Self] = &[$(Self::$code,)*];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$code => $name,)* }
            }

            pub(super) fn severity(self) -> Severity {
                match self { $(Self::$code => Severity::$severity,)* }
            }

            pub(super) fn help(self) -> &'static str {
                match self { $(Self::$code => $help,)* }
            }
        }
    };
}

codes! {
    Unreadable, "unreadable", Error, "make it a plain file that you can read";
    Encoding, "encoding", Error, "save the file as UTF-8";
    Garbled, "garbled", Error, "restore the text from its original; put quoted garbage in backticks";
    Limit, "limit", Error, "keep only the part that shows the fault";
    Syntax, "syntax", Error, "correct the TOML at the marked place";
    NewerFormat, "newer-format", Error, "upgrade faultbook";
    UnknownKey, "unknown-key", Error, "remove the key or correct its spelling";
    MissingKey, "missing-key", Error, "add the key";
    InvalidValue, "invalid-value", Error, "correct the value";
    InvalidId, "invalid-id", Error, "use lower-case letters, digits and single hyphens, 80 at most";
    Collision, "collision", Error, "rename one of the two";
    MissingFile, "missing-file", Error, "add the file or correct its name";
    StrayFile, "stray-file", Warning, "rename, move or remove it";
    UnportableName, "unportable-name", Warning, "rename it, with letters, digits, `-`, `_` and `.`";
    PathEscape, "path-escape", Error, "put the file itself inside the folder and name it from there";
    MissingTitle, "missing-title", Error, "start the file with `# ` and a title";
    MissingSection, "missing-section", Error, "add the section";
    BrokenLink, "broken-link", Error, "correct the link or remove it";
    UnsafeLink, "unsafe-link", Warning, "link to an http, https or mailto address";
    RemoteImage, "remote-image", Warning, "copy the image into the record's folder";
    UnknownName, "unknown-name", Warning, "correct the name, or add it to site/catalog/";
    UnknownIncident, "unknown-incident", Error, "name another incident's folder";
    Template, "template", Error, "correct the template, or delete it to use the built-in one";
    SignatureMismatch, "signature-mismatch", Error, "copy the phrase from the sample, or remove it";
    InvalidPattern, "invalid-pattern", Error, "spell out one word that no `*` touches";
    PatternMismatch, "pattern-mismatch", Error, "copy a pattern from the sample, with `*` for what varies";
    UnknownProgram, "unknown-program", Error, "name a program that has `markers` in site/catalog/software.toml";
    BroadPattern, "broad-pattern", Warning, "spell out more of the message, or tie it to its `programs`";
    WrapperOnly, "wrapper-only", Warning, "quote the line that says why, or make the record a guide";
    MatchTest, "match-test", Error, "add the wording to [[errors]], or sharpen it with `signature` and `unless`";
    BroadSignature, "broad-signature", Warning, "add a phrase that only this error has, or an `unless`";
    Duplicate, "duplicate", Warning, "merge the two, or name the other in `look_alikes` and say how to tell them apart";
    NoExpectedOutput, "no-expected-output", Warning, "add `expect.output`, so that failing for another reason does not pass";
    CannotTell, "cannot-tell", Warning, "give it `affected` and `not_affected`, each with output or an exit status that the other lacks";
    StaleReceipt, "stale-receipt", Warning, "run the snippet again with `faultbook run --record`";
    Secret, "secret", Error, "revoke the credential, then replace it with `<redacted>`";
    PersonalPath, "personal-path", Warning, "replace the name with `user`";
    MissingTranslation, "missing-translation", Warning, "add the file; until then the page shows the other language";
    StaleTranslation, "stale-translation", Warning, "update the translation, then run `faultbook translated` with the id";
    TranslationMismatch, "translation-mismatch", Warning, "make the two languages agree";
    MangledText, "mangled-text", Warning, "put it in backticks";
    Placeholder, "placeholder", Warning, "write the text, or remove the placeholder";
    Draft, "draft", Warning, "remove `draft = true` when the record is ready";
}

impl Code {
    /// The code of this name, which must be one that warnings can have.
    pub(crate) fn of_warnings(name: &str) -> Result<Self, String> {
        let names = Self::ALL.iter().map(|code| code.name());
        match Self::ALL.iter().find(|code| code.name() == name) {
            // What a draft still lacks is a warning under the code of the error.
            Some(&code) if code.severity() == Severity::Warning || UNFINISHED.contains(&code) => {
                Ok(code)
            }
            Some(_) => Err("this is an error, and only warnings can be allowed".into()),
            None => Err(format!("there is no such code{}", did_you_mean(closest(name, names)))),
        }
    }
}

/// What a draft may still lack.
pub(crate) const UNFINISHED: [Code; 3] =
    [Code::MissingKey, Code::MissingTitle, Code::MissingSection];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_is_documented_with_its_severity() {
        let manual = include_str!("../../docs/diagnostics.md");
        for code in Code::ALL {
            let severity = code.severity().name();
            let row = format!("| `{}` | {severity} |", code.name());
            assert!(manual.contains(&row), "docs/diagnostics.md lacks {row}");
        }
    }
}
