//! Pure functions on strings: cutting them, and making them safe to show.
//!
//! This file needs only `regex`. What needs another crate is in a module of its own, so that
//! the browser's build can leave it out.

#[cfg(not(target_arch = "wasm32"))]
mod digest;
#[cfg(not(target_arch = "wasm32"))]
mod names;
#[cfg(not(target_arch = "wasm32"))]
mod quote;
#[cfg(not(target_arch = "wasm32"))]
mod suggest;

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use self::digest::digest;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use self::names::{fold, slug};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use self::quote::{code_span, fenced, markdown_text, shell_quote, visible_line};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use self::suggest::{closest, did_you_mean};

/// A regular expression that is compiled on first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("a valid pattern"));
        &*COMPILED
    }};
}
pub(crate) use regex;

pub(crate) fn is_han(c: char) -> bool {
    ('\u{3400}'..='\u{9fff}').contains(&c)
}

/// Han characters and the full-width punctuation set among them.
pub(crate) fn is_wide(c: char) -> bool {
    is_han(c) || matches!(c, '\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ffef}')
}

/// The first `count` characters.
pub(crate) fn head(text: &str, count: usize) -> &str {
    if text.len() <= count {
        return text;
    }
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}

/// At most `count` characters, the last being an ellipsis if some were cut.
pub(crate) fn shorten(text: &str, count: usize) -> String {
    /// Half a word reads badly, unless the word is an identifier at least this long.
    const LONG_WORD: usize = 12;

    if head(text, count).len() == text.len() {
        return text.to_owned();
    }
    let kept = head(text, count.saturating_sub(1));
    let whole = kept.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let kept = if kept.len() - whole.len() < LONG_WORD { whole } else { kept };
    format!("{}…", kept.trim_end().trim_end_matches(['.', ',', '。', '，']))
}

pub(crate) fn one_line(text: &str) -> String {
    let text = text.trim();
    // Most texts are one line already, and need not be taken apart.
    if !text.contains("  ") && !text.contains(|c: char| c != ' ' && c.is_whitespace()) {
        return text.to_owned();
    }
    let mut line = String::with_capacity(text.len() + 1);
    for word in text.split_whitespace() {
        line.push_str(word);
        line.push(' ');
    }
    line.pop();
    line
}

/// Whether a character can move a terminal's cursor, reorder text, or invalidate XML.
pub(crate) fn is_unprintable(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// In UTF-8, every unprintable character starts with one of these bytes.
fn may_start_unprintable(byte: u8) -> bool {
    matches!(byte, 0..=8 | 11..=31 | 0x7f | 0xc2 | 0xe2 | 0xef)
}

/// The text without colour codes and control characters.
pub(crate) fn printable(text: &str) -> String {
    // Bytes are far quicker to scan than characters, and more so without an early exit.
    let is_suspect = text.bytes().fold(false, |found, byte| found | may_start_unprintable(byte));
    if !is_suspect || !text.contains(is_unprintable) {
        return text.to_owned();
    }
    let escapes = regex!(r"\x1b(\[[0-9;?]*[ -/]*[@-~]|\([0-9A-Z]|\][^\x07\x1b\n]*(\x07|\x1b\\))");
    escapes.replace_all(text, "").replace(is_unprintable, "")
}

/// The text with each control character spelt out, for when hiding one would mislead.
pub(crate) fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            shown.extend(c.escape_unicode());
        } else {
            shown.push(c);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortening_never_splits_a_character() {
        let text = "非法内存访问 🚀 é 👩‍💻 end";
        for count in 1..30 {
            let short = shorten(text, count);
            assert!(short.chars().count() <= count);
            assert!(text.starts_with(short.trim_end_matches('…')));
        }
    }

    #[test]
    fn shortening_leaves_no_half_of_an_option() {
        assert_eq!(shorten("请去掉 --kv-cache-dtype", 11), "请去掉…");
    }

    #[test]
    fn terminal_codes_are_removed_or_spelt_out() {
        assert_eq!(printable("\x1b[31mred\x1b[0m\x1b]0;title\x07\u{9b}!"), "red!");
        assert_eq!(visible("rm\r"), "rm\\u{d}");
    }
}
