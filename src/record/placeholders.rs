//! Keeps from readers the prompts that a draft left for its author. `check` still reports them.

use pulldown_cmark::{Event, Tag};

use super::markdown;
use super::prose::Prose;
use super::values::{Lang, Localized};
use crate::text::regex;

/// Starts each line that a draft leaves for its author to write. Patterns hold it unescaped.
pub(crate) const PLACEHOLDER: &str = "TODO";

pub(super) fn hide(versions: &mut Localized<Prose>) {
    for prose in versions.0.values_mut() {
        hide_in(prose);
    }
    // A language that was never started is as good as missing, so its page shows the other.
    for &lang in Lang::ALL {
        if versions.0.len() > 1 && versions.0.get(&lang).is_some_and(is_blank) {
            let blank = versions.0.remove(&lang).unwrap_or_default();
            for other in versions.0.values_mut() {
                // Links to its headings must still lead somewhere.
                let ids = blank.heading_ids.iter().filter(|id| !id.is_subheading);
                other.heading_ids.extend(ids.cloned());
            }
        }
    }
}

fn is_blank(prose: &Prose) -> bool {
    prose.is_unfinished && prose.title.is_empty() && prose.bodies().all(str::is_empty)
}

fn hide_in(prose: &mut Prose) {
    if !prose.title.contains(PLACEHOLDER) && !prose.bodies().any(|body| body.contains(PLACEHOLDER))
    {
        return;
    }
    prose.keep_digest();
    if is_placeholder(&prose.title) {
        prose.title.clear();
        prose.is_unfinished = true;
    }
    // An emptied section stays, since links may name its anchor. Pages leave it out.
    let sections = prose.sections.iter_mut().map(|section| &mut section.markdown);
    for body in sections.chain([&mut prose.summary]) {
        if let Some(rest) = without_placeholders(body) {
            *body = rest;
            prose.is_unfinished = true;
        }
    }
}

fn is_placeholder(line: &str) -> bool {
    regex!(&format!(r"^\s*([-*+] +|\d+[.)] +)?{PLACEHOLDER}([:：]|\s*$)")).is_match(line)
}

/// `None` if there is none. Only the line goes: an author may have typed on just below it.
fn without_placeholders(body: &str) -> Option<String> {
    let mut holes = Vec::new();
    for (event, span) in markdown::parse(body) {
        if !matches!(event, Event::Start(Tag::Paragraph | Tag::Item)) {
            continue;
        }
        let line = body[span.clone()].split_inclusive('\n').next().unwrap_or_default();
        if is_placeholder(line) {
            holes.push(span.start..span.start + line.len());
        }
    }
    if holes.is_empty() {
        return None;
    }
    Some(markdown::without(body, 0..body.len(), &holes).trim_matches('\n').into())
}
