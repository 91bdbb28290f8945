//! Rewrites the markup of blog engines and documentation tools as plain Markdown.

use regex::Captures;

use super::code;
use super::placed::excerpt;
use crate::text::{one_line, regex};

/// How far MkDocs indents the body of a note or a tab.
const BODY_INDENT: &str = "    ";

pub(super) fn to_markdown(text: &str, notes: &mut Vec<String>) -> String {
    let text = without_comments(&unindent_notes(text), notes);
    let listing =
        regex!(r"(?m)^\{(?:%|\{<) *(end|/)?(?:highlight|codeblock) *(\w*).*(?:%|>\})\} *$");
    let text = listing.replace_all(&text, "```$2");
    let image = regex!(r#"(?i)(?:<img|\{\{< *figure)\s[^>]*?src=["']([^"']+)["'][^>]*>(?:\}\})?"#);
    let text = code::replace(&text, image, |found| {
        let caption = regex!(r#"(?:alt|caption|title)="([^"\[\]]*)""#).captures(&found[0]);
        let caption = caption.as_ref().map_or("", |caption| &caption[1]);
        format!("![{caption}]({})", found[1].replace(' ', "%20"))
    });
    let text =
        code::replace(&text, regex!(r"\{% *(asset_img|post_link) +(\S+) *(.*?) *%\}"), hexo_tag);
    let reference = regex!(
        r#"\{\{[<%] *(?:rel)?ref +"([^"]+)" *[>%]\}\}|\{% *(?:post_url|link) +(\S+) *%\}|\{\{ *site\.(?:baseurl|url) *\}\}"#
    );
    let text = code::replace(&text, reference, |found| {
        found.get(1).or(found.get(2)).map_or("", |target| target.as_str()).into()
    });
    // A fold may span what becomes several sections, so only its caption and content are kept.
    let text = code::replace(&text, regex!(r"(?is)<summary>(.*?)</summary>"), |found| {
        format!("**{}**\n", one_line(&regex!("</?[a-z]+>").replace_all(&found[1], "")))
    });
    let wrapper = regex!(
        r#"(?m)</?(?:details(?: open)?|Note|Tip|Warning|Info)>|<a (?:name|id)=[^>]*></a>|^:::+ *\{?\w*\}? *$|^\([\w-]+\)=$|^\[(?:TOC|toc)\]$"#
    );
    code::replace(&text, wrapper, |_| String::new())
}

fn hexo_tag(found: &Captures) -> String {
    let caption = found[3].trim_matches(['"', '\'']);
    if &found[1] == "asset_img" {
        return format!("![{caption}]({})", &found[2]);
    }
    format!("[{}]({})", if caption.is_empty() { &found[2] } else { caption }, &found[2])
}

/// Line ends are kept, so that line numbers still hold.
fn without_comments(text: &str, notes: &mut Vec<String>) -> String {
    let mut kept = String::new();
    let mut rest = text;
    // A comment may hold a fence, and a fence a comment: whichever opens first counts.
    let opening =
        regex!(r"(?ms)^[ \t]*```.*?^[ \t]*```+|^[ \t]*~~~.*?^[ \t]*~~~+|`[^`\n]+`|<!--(.*?)-->");
    while let Some(found) = opening.captures(rest) {
        let whole = found.get_match();
        match found.get(1) {
            Some(comment) => {
                kept += &rest[..whole.start()];
                kept += &"\n".repeat(comment.as_str().matches('\n').count());
                let said = excerpt(comment.as_str());
                if !["", "more"].contains(&said.as_str()) {
                    notes.push(format!("dropped a comment: {said}"));
                }
            }
            None => kept += &rest[..whole.end()],
        }
        rest = &rest[whole.end()..];
    }
    kept + rest
}

/// MkDocs writes `!!! note "Title"` above an indented body, which Markdown would show as code.
fn unindent_notes(text: &str) -> String {
    let opening = regex!(r#"^(?:!!!|\?\?\?\+?|===) +(?:([a-z]+) *)?(?:"(.*)")? *$"#);
    let mut lines = Vec::new();
    let mut is_inside = false;
    for line in text.lines() {
        if let Some(found) = opening.captures(line)
            && let Some(caption) = found.get(2).or(found.get(1))
        {
            is_inside = true;
            lines.push(format!("*{}:*", caption.as_str()));
        } else if is_inside && let Some(body) = line.strip_prefix(BODY_INDENT) {
            lines.push(body.into());
        } else {
            is_inside = is_inside && line.trim().is_empty();
            lines.push(line.into());
        }
    }
    lines.join("\n")
}
