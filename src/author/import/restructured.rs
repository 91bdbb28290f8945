//! Rewrites reStructuredText as Markdown.

use crate::text::{fenced, regex};

/// Stands for the rule above a title. The text has lost its own control characters.
const OVERLINE: &str = "\0";

/// Its headings, code and links. Other directives stay as text.
pub(super) fn to_markdown(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    // The format fixes no levels: a heading's level is the order in which its style first appears.
    let mut styles = Vec::new();
    let mut source = text.lines().peekable();
    while let Some(line) = source.next() {
        let listing = regex!(r"^( *)\.\. (?:code-block|code|sourcecode):: *(\S*)").captures(line);
        if listing.is_some() || (line.ends_with("::") && !line.trim_start().starts_with("..")) {
            let depth = indentation(line);
            if listing.is_none() {
                lines.push(format!("{}\n", &line[..line.len() - 1]));
            }
            let mut body = Vec::new();
            while let Some(next) =
                source.next_if(|it| it.trim().is_empty() || indentation(it) > depth)
            {
                body.push(next);
            }
            let language = listing.as_ref().map_or("", |found| &found[2]);
            let listed = textwrap::dedent(&body.join("\n"));
            lines.push(fenced(listed.trim_matches('\n'), language) + "\n");
        } else if is_rule(line) {
            let Some(title) = lines.pop_if(|above| !above.trim().is_empty()) else {
                // An overline. It is kept until its title is known, as it makes a style of its own.
                lines.push(String::new());
                lines.push(OVERLINE.into());
                continue;
            };
            let has_overline = lines.pop_if(|above| above == OVERLINE).is_some();
            let style = (line.chars().next(), has_overline);
            if !styles.contains(&style) {
                styles.push(style);
            }
            let level = 1 + styles.iter().take_while(|other| **other != style).count();
            lines.push(format!("{} {}", "#".repeat(level), title.trim()));
        } else if !regex!(r"^\.\. _[\w-]+: *$").is_match(line) {
            let linked = regex!(r"`([^`<]+?) *<([^>]+)>`__?").replace_all(line, "[$1]($2)");
            lines.push(linked.replace("``", "`"));
        }
    }
    lines.join("\n").replace(OVERLINE, "")
}

fn is_rule(line: &str) -> bool {
    regex!(r"^(={3,}|-{3,}|~{3,}|\^{3,}|\*{3,}|#{3,}) *$").is_match(line)
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
