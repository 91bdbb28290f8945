//! A saved web page's article as Markdown.

use anyhow::{Result, anyhow, ensure};
use htmd::HtmlToMarkdown;
use htmd::options::{BulletListMarker, Options};

use super::placed::Placed;
use crate::text::{printable, regex};

/// The converter recurses once for each level.
const MAX_NESTING: usize = 200;
const CONTROLS: [&str; 3] = ["nav", "form", "button"];
/// Around an article these are furniture too. Within one they hold its warnings and updates.
const MARGINS: [&str; 2] = ["aside", "footer"];
const INVISIBLE: [&str; 7] = ["head", "script", "style", "noscript", "template", "svg", "iframe"];

pub(super) fn to_markdown(page: &str, placed: &mut Placed) -> Result<String> {
    ensure!(nesting(page) <= MAX_NESTING, "its HTML is nested more than {MAX_NESTING} deep");
    if let Some(address) = value_of(regex!(r#"<link[^>]*rel=["']canonical[^>]*>"#), page) {
        placed.set_fact("source", address);
    }
    if let Some(date) = value_of(regex!("<meta[^>]*published_time[^>]*>"), page) {
        placed.set_fact("date", date);
    }

    let containers =
        [regex!(r"(?is)<article[\s>].*</article>"), regex!(r"(?is)<main[\s>].*</main>")];
    let article =
        containers.iter().find_map(|container| container.find(page)).map(|found| found.as_str());
    let body = article.unwrap_or(page);
    let mut furniture = CONTROLS.to_vec();
    if article.is_none() {
        furniture.extend(MARGINS);
    }
    let present = furniture.iter().filter(|tag| body.contains(&format!("<{tag}")));
    let mut dropped: Vec<_> = present.map(|tag| format!("<{tag}>")).collect();
    if article.is_some() {
        dropped.push("everything outside the article".into());
    }
    if !dropped.is_empty() {
        placed.notes.push(format!("dropped the page's furniture: {}", dropped.join(", ")));
    }

    let markdown = convert(&plain_code(&spelt_out(body)), &furniture)?;
    if !markdown.trim_start().starts_with("# ") {
        let headings =
            [regex!(r"(?is)<h1[^>]*>(.*?)</h1>"), regex!(r"(?is)<title[^>]*>(.*?)</title>")];
        if let Some(title) = headings.iter().find_map(|heading| heading.captures(page)) {
            placed.set_fact("title", &convert(&title[1], &furniture)?);
        }
    }
    Ok(markdown)
}

/// The address or the content of the first element that `tag` finds.
fn value_of<'a>(tag: &regex::Regex, page: &'a str) -> Option<&'a str> {
    let element = tag.find(page)?.as_str();
    let found = regex!(r#"(?:href|content)=["']([^"']+)"#).captures(element)?;
    Some(found.get(1)?.as_str())
}

/// The elements that `furniture` names are left out.
fn convert(html: &str, furniture: &[&str]) -> Result<String> {
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let skipped = [furniture, &INVISIBLE].concat();
    let converter = HtmlToMarkdown::builder().options(options).skip_tags(skipped).build();
    let markdown =
        converter.convert(html).map_err(|error| anyhow!("cannot read its HTML: {error}"))?;
    Ok(printable(&markdown))
}

/// Marks that change a sentence's meaning, as text, since the converter would drop them.
fn spelt_out(html: &str) -> String {
    let raised = regex!(r"(?i)<sup(\s[^>]*)?>").replace_all(html, "^");
    regex!(r"(?i)</?(del|s|strike)(\s[^>]*)?>").replace_all(&raised, "~~").into_owned()
}

/// Every `<pre>` as `<pre><code>`, the only form that the converter keeps exact, without the
/// line numbers and line elements of a highlighter.
fn plain_code(html: &str) -> String {
    let gutter = regex!(r#"(?is)<td[^>]*class=["'][^"']*(gutter|lineno)[^>]*>.*?</td>"#);
    let block = regex!(r"(?is)<pre[^>]*>(?:\s*(<code[^>]*>))?(.*?)(?:</code>\s*)?</pre>");
    block.replace_all(&gutter.replace_all(html, ""), plain_block).into_owned()
}

/// `found` holds the block's own `<code>` tag, if it has one, and its content.
fn plain_block(found: &regex::Captures) -> String {
    let opening = found.get(1).map_or("<code>", |code| code.as_str());
    let lines = regex!(r"(?i)(<br\s*/?>)?</div>\n?|<br\s*/?>").replace_all(&found[2], "\n");
    let lines = regex!(r"(?i)<div[^>]*>").replace_all(&lines, "");
    format!("<pre>{opening}{lines}</code></pre>")
}

/// An upper estimate of how deep the elements nest.
fn nesting(page: &str) -> usize {
    let never_nests = regex!(
        "^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr|p|li|dt|dd|tr|td|th|option|path|use)$"
    );
    let visible =
        regex!(r"(?is)<script.*?</script>|<style.*?</style>|<!--.*?-->").replace_all(page, "");
    let mut open = Vec::new();
    for tag in regex!(r"<(/?)([A-Za-z][^\s/>]*)").captures_iter(&visible) {
        let name = tag[2].to_ascii_lowercase();
        if tag[1].is_empty() && !never_nests.is_match(&name) {
            open.push(name);
        } else if let Some(at) = open.iter().rposition(|other| *other == name) {
            open.truncate(at);
        }
        if open.len() > MAX_NESTING {
            break;
        }
    }
    open.len()
}
