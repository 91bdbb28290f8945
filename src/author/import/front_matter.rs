//! The `key: value` or `key = value` lines that blog engines put above an article.

use std::collections::BTreeMap;

use regex::Captures;

use super::placed::{Placed, items};
use crate::text::{fenced, fold, one_line, regex};

/// How the blog filed and showed the post, which is nothing to a reader of the record.
const OF_THE_ENGINE: &str = "^(author|authors|tags?|categor(y|ies)|keywords|layout|draft|published|slug|abbrlink|weight|icon|comments?|math(jax)?|type|lang|top|sticky|.*toc|sidebar.*|cover|thumbnail|image|series)$";

/// The entries, by their keys in folded form.
#[derive(Default)]
pub(super) struct FrontMatter(BTreeMap<String, String>);

/// Takes the facts from any front matter, and returns the text with blank lines in its place,
/// so that line numbers still hold. Keys without a meaning here are kept as unplaced text.
pub(super) fn take(text: &str, page: &mut Placed) -> (FrontMatter, String) {
    let mut matter = FrontMatter::default();
    // Hexo allows the opening line to be left out.
    let block = regex!(
        r"(?s)\A(?:\s*(?:---|\+\+\+) *\n(.*?)|(title: [^\n]*(?:\n[^\n]+)*?))\n(?:---|\+\+\+) *(?:\n|\z)"
    );
    let Some(found) = block.captures(text) else { return (matter, text.into()) };
    let mut unknown = Vec::new();
    let mut dropped = Vec::new();
    for entry in entries(found.get(1).or(found.get(2)).map_or("", |lines| lines.as_str())) {
        let Some(pair) = regex!(r"(?s)^([\w-]+) *[:=] *(?:[>|]-?\n)?(.*)").captures(&entry) else {
            unknown.push(entry);
            continue;
        };
        let key = fold(&pair[1]);
        let value = unquoted(pair[2].trim());
        matter.0.insert(key.clone(), value.clone());
        if regex!(OF_THE_ENGINE).is_match(&key) {
            dropped.push(one_line(&entry));
        } else if !value.is_empty() && page.set_fact(&key, &value).is_none() {
            unknown.push(entry);
        }
    }
    if !dropped.is_empty() {
        page.notes.push(format!("left out of the text: {}", dropped.join("; ")));
    }
    if !unknown.is_empty() {
        let count = unknown.len();
        page.notes.push(format!("kept {count} entries of the front matter as unplaced text"));
        page.unplaced.push(fenced(&unknown.join("\n"), "text"));
    }
    page.context = items(matter.get("tags").unwrap_or_default()).join(" ");
    (matter, "\n".repeat(found[0].matches('\n').count()) + &text[found[0].len()..])
}

/// Each key's line, with the lines that continue it.
fn entries(lines: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for line in lines.lines().filter(|line| !line.trim().is_empty()) {
        match entries.last_mut() {
            Some(entry) if line.starts_with([' ', '\t', '-', ']']) => {
                *entry += &format!("\n{line}")
            }
            _ => entries.push(line.into()),
        }
    }
    entries
}

fn unquoted(value: &str) -> String {
    for quote in ['"', '\''] {
        if let Some(inner) = value.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)) {
            return inner.replace("\\\"", "\"");
        }
    }
    value.into()
}

impl FrontMatter {
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The address that a blog's `rule` gives this post. `None` if it needs what is not known.
    pub(super) fn address(&self, rule: &str, name: &str, date: Option<&str>) -> Option<String> {
        let mut is_complete = true;
        let address = regex!(":([a-z_]+)").replace_all(rule, |found: &Captures| {
            let value = self.variable(&found[1], name, date);
            is_complete &= value.is_some();
            value.unwrap_or_default()
        });
        is_complete.then(|| regex!("/+").replace_all(&format!("/{address}"), "/").into_owned())
    }

    fn variable(&self, variable: &str, name: &str, date: Option<&str>) -> Option<String> {
        let value = match variable {
            "year" => date?.split('-').next()?,
            "month" => date?.split('-').nth(1)?,
            "day" => date?.split('-').nth(2)?,
            "title" | "slug" => self.get("slug").unwrap_or(name),
            "name" | "filename" => name,
            "output_ext" => ".html",
            "categories" => {
                let listed = self.get("categories").or(self.get("category")).unwrap_or_default();
                return Some(items(listed).join("/").replace(' ', "/").to_lowercase());
            }
            other => self.get(other)?,
        };
        Some(value.into())
    }
}
