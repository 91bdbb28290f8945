//! A paragraph as Markdown. In plain text, its commands, tables and lists must first be recognised.

use super::blocks::is_command;
use crate::text::{fenced, is_han, regex};

/// What several lines become if they have no markers of their own.
#[derive(Clone, Copy)]
pub(super) enum BareLines {
    Paragraphs,
    Numbered,
    Bulleted,
}

pub(super) fn markdown(text: &str, is_markdown: bool, bare_lines: BareLines) -> String {
    if is_markdown {
        return regex!(r"(?m)^( *)[•·▪●] *").replace_all(text, "$1- ").into_owned();
    }
    let lines: Vec<_> = text.lines().collect();
    if lines.iter().any(|line| is_command(line)) {
        if lines.iter().all(|line| is_command(line) || line.starts_with(['#', ' '])) {
            return fenced(text, "sh");
        }
        let mut blocks = Vec::new();
        for run in lines.chunk_by(|a, b| is_command(a) == is_command(b)) {
            blocks.push(markdown(&run.join("\n"), false, BareLines::Paragraphs));
        }
        return blocks.join("\n\n");
    }
    if lines.len() > 1 && lines.iter().all(|line| line.trim_end().contains('\t') && !is_item(line))
    {
        return table(&lines);
    }
    prose(&lines, bare_lines)
}

fn prose(lines: &[&str], bare_lines: BareLines) -> String {
    // A line that starts in lower case goes on with the sentence above it.
    let is_wrapped = lines.len() > 1
        && !lines.iter().any(|line| line.contains(is_han))
        && lines[1..].iter().any(|line| line.starts_with(char::is_lowercase));
    let is_bare_list = lines.len() > 1 && !is_wrapped && !lines.iter().any(|line| is_item(line));
    let mut text = String::new();
    for (line, number) in lines.iter().zip(1..) {
        let line = protect(regex!(r"^\s*[•·▪●]\s*").replace(line, "- ").trim());
        let line = regex!(r"^(\d+)[、）)]\s*").replace(&line, "$1. ");
        text += &match bare_lines {
            BareLines::Numbered if is_bare_list => format!("\n{number}. {line}"),
            BareLines::Bulleted if is_bare_list => format!("\n- {line}"),
            _ if is_wrapped || is_item(&line) => format!("\n{line}"),
            _ => format!("\n\n{line}"),
        };
    }
    text.trim_start().into()
}

fn is_item(line: &str) -> bool {
    regex!(r"^\s*([-*] |[•·▪●]|\d+(\. |[、）)]))").is_match(line)
}

/// The cells of each line are separated by tabs, and the first line is the header.
fn table(lines: &[&str]) -> String {
    let width = lines.iter().map(|line| line.split('\t').count()).max().unwrap_or(1);
    let mut rows = Vec::new();
    for line in lines {
        let mut cells: Vec<_> =
            line.split('\t').map(|cell| protect(cell.trim()).replace('|', "\\|")).collect();
        cells.resize(width, String::new());
        rows.push(format!("| {} |", cells.join(" | ")));
    }
    rows.insert(1, format!("|{}", "---|".repeat(width)));
    rows.join("\n")
}

/// Puts in backticks whatever Markdown would change, outside those already there.
fn protect(line: &str) -> String {
    let fragile = regex!(
        r"`[^`]*`|\*\*[^*]+\*\*|[A-Za-z0-9_]*__[A-Za-z0-9_]+|[A-Za-z0-9_./-]+\*[A-Za-z0-9_.*/-]*|[A-Z]:\\[!-~]+"
    );
    let protected = fragile.replace_all(line, |found: &regex::Captures| match &found[0] {
        marked if marked.starts_with(['`', '*']) => marked.to_owned(),
        bare => format!("`{bare}`"),
    });
    if protected.starts_with(['#', '>']) {
        format!("\\{protected}")
    } else {
        protected.into_owned()
    }
}
