//! The error messages that a heading or a sentence quotes, for a write-up that shows no log.

use super::blocks::{Block, Kind, is_command};
use super::code;
use super::logs::reports_failure;
use crate::record::{Lang, markdown};
use crate::text::{is_han, regex};

/// Fewer words in quotation marks are a name, not a message.
const MIN_MESSAGE_WORDS: usize = 3;

/// Whether a line has a form that only programs print.
pub(super) fn is_error_message(text: &str) -> bool {
    regex!(
        r"[a-z](Error|Exception): +[!-~]|(?i:\b(error|fatal|panic)( [0-9]+)? ?): +[!-~]+ [!-~]|No module named|undefined (symbol|reference)|Segmentation fault|cannot open shared object|\.so[.0-9]* (is )?not (found|defined)|GGML_ASSERT\("
    )
    .is_match(text)
}

pub(super) fn messages_in_heading(heading: &str, lang: Lang) -> Vec<String> {
    let quoted = quoted_messages(heading);
    let text = markdown::plain(&format!("# {heading}"));
    let asks = regex!(r"(?i)^(how|why|what|fix\w*|solv\w*)\b").is_match(&text);
    if !quoted.is_empty() && (asks || !is_error_message(&text) || text.contains(is_han)) {
        return quoted;
    }
    let lead_in = regex!(r"(?i)^((how to )?(fix(ing)?|solv(e|ing))|\[?\w* ?bug\]?):? +");
    let mut messages = Vec::new();
    for run in regex!(r"[A-Za-z\[][ -~]*[!-~]").find_iter(&text) {
        let run = lead_in.replace(run.as_str(), "");
        // In a Chinese heading, a whole English sentence is a quotation.
        if is_error_message(&run) || (lang == Lang::Zh && is_complaint(&run)) {
            messages.push(run.into_owned());
        }
    }
    messages
}

pub(super) fn messages_in(block: &Block, lang: Lang) -> Vec<String> {
    match block.kind {
        Kind::Heading(_) => messages_in_heading(&block.text, lang),
        Kind::Code(_) => Vec::new(),
        Kind::Text => {
            let prose = code::prose(&block.text);
            let mut messages = quoted_messages(&prose);
            let bare = regex!(
                r"(?m)(?:^[> \t]*|[：，\p{Han}] ?)((?:[\w.]*(?:Error|Exception)|\w+ error): [ -~]+)"
            );
            for found in bare.captures_iter(&prose).filter(|found| found[1].is_ascii()) {
                messages.push(found[1].trim().into());
            }
            messages
        }
    }
}

/// The failures that a sentence quotes, in backticks or quotation marks.
fn quoted_messages(text: &str) -> Vec<String> {
    let mut messages = Vec::new();
    for found in regex!(r#"`[^`\n]+`|"[^"\n]+"|“[^”\n]+”|「[^」\n]+」"#).find_iter(text) {
        let inner = unquoted(found.as_str());
        // Space at an end means that these marks close one quotation and open the next.
        if inner.contains(is_han) || inner.trim() != inner || inner.is_empty() {
            continue;
        }
        let is_called_error = !found.as_str().starts_with('`')
            && (text[..found.start()].ends_with("the error ")
                || text[found.end()..].starts_with("报错"))
            && !inner.starts_with("import ")
            && !is_command(&inner);
        if is_called_error || is_error_message(&inner) || is_complaint(&inner) {
            messages.push(inner);
        }
    }
    messages
}

/// The text between the marks, as it was printed.
fn unquoted(quotation: &str) -> String {
    let mut characters = quotation.chars();
    let is_code = characters.next() == Some('`');
    characters.next_back();
    let inner = regex!(r#"^["`]([^"`]*)["`]$"#).replace(characters.as_str(), "$1");
    if is_code {
        return inner.into_owned();
    }
    regex!(r"\\([_*\[\]<>])").replace_all(&inner, "$1").into_owned()
}

fn is_complaint(text: &str) -> bool {
    text.split_whitespace().count() >= MIN_MESSAGE_WORDS
        && !is_command(text)
        && !text.starts_with('-')
        && reports_failure(text)
}
