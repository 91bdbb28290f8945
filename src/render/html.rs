//! Markdown to HTML in which the author's text can only ever be text.

use pulldown_cmark::html::push_html;
use pulldown_cmark::{BlockQuoteKind, CodeBlockKind, CowStr, Event, HeadingLevel, Tag, TagEnd};

use super::footnotes::Footnotes;
use super::{code_block, escape};
use crate::corpus::Strings;
use crate::record::HeadingIds;
use crate::record::link::Target;
use crate::record::markdown::{self, Spanned};
use crate::text::{regex, slug};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// Part of an incident's page, below a second-level heading.
    Section,
    /// A section whose list items can be ticked.
    Checklist,
    /// A whole plain page.
    Page,
}

/// The address of a file or page of the site, and whether it is for an image.
type Address<'a> = &'a dyn Fn(&Target, bool) -> Option<String>;

/// Renders the prose of one page.
pub(crate) struct Html<'a> {
    /// The page's folder within its language, from which links are resolved.
    from: &'a str,
    address: Address<'a>,
    strings: &'a Strings,
    footnotes: Footnotes,
}

/// What opens and what closes a link or an image.
struct Brackets {
    start: Event<'static>,
    end: Event<'static>,
}

impl<'a> Html<'a> {
    pub(crate) fn new(from: &'a str, address: Address<'a>, strings: &'a Strings) -> Self {
        Self { from, address, strings, footnotes: Footnotes::default() }
    }

    /// `ids` are those of the text's headings, in order. An empty one gives its heading none.
    pub(crate) fn render(&mut self, text: &str, style: Style, ids: &[&str]) -> String {
        let events = self.without_footnotes(markdown::parse(text));
        self.write(events.into_iter().map(|(event, _)| event).collect(), style, ids)
    }

    /// A whole plain page, with its footnotes.
    pub(crate) fn page(mut self, text: &str) -> String {
        let events = self.without_footnotes(markdown::parse(text));
        let html = self.write(with_heading_ids(&events), Style::Page, &[]);
        html + &self.footnotes()
    }

    /// The list of the footnotes of all that was rendered. Empty if there are none.
    pub(crate) fn footnotes(mut self) -> String {
        let mut items = String::new();
        for number in 1.. {
            let Some(footnote) = self.footnotes.take(number) else { break };
            let mut content = footnote.content;
            if footnote.is_referred_to {
                let label = escape(self.strings.get("prose", "back"));
                let back = format!(" <a href=\"#fnref:{number}\" aria-label=\"{label}\">↑</a>");
                let ends_in_text = content.last() == Some(&Event::End(TagEnd::Paragraph));
                content.insert(content.len() - usize::from(ends_in_text), raw(back));
            }
            let html = self.write(content, Style::Section, &[]);
            items += &format!("<li id=\"fn:{number}\">{html}</li>\n");
        }
        if items.is_empty() { items } else { format!("<ol class=\"footnotes\">\n{items}</ol>\n") }
    }

    /// Sets the definitions of footnotes aside, for the end of the page.
    fn without_footnotes(&mut self, events: Vec<Spanned>) -> Vec<Spanned> {
        let mut body = Vec::with_capacity(events.len());
        let mut open_definitions = Vec::new();
        for (event, span) in events {
            match event {
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    open_definitions.push((label, Vec::new()));
                }
                Event::End(TagEnd::FootnoteDefinition) => {
                    if let Some((label, content)) = open_definitions.pop() {
                        self.footnotes.define(&label, content);
                    }
                }
                _ => match open_definitions.last_mut() {
                    Some((_, content)) => content.push(event),
                    None => body.push((event, span)),
                },
            }
        }
        body
    }

    fn write(&mut self, events: Vec<Event<'static>>, style: Style, ids: &[&str]) -> String {
        let mut output = Vec::with_capacity(events.len());
        let mut events = events.into_iter().peekable();
        let mut ids = ids.iter();
        // One for each link or image that is open.
        let mut link_ends = Vec::new();
        let mut list_depth = 0;
        while let Some(event) = events.next() {
            let is_tickable = style == Style::Checklist && list_depth == 1;
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let language = match &kind {
                        CodeBlockKind::Fenced(label) => label,
                        CodeBlockKind::Indented => "",
                    };
                    output.push(raw(code_block(&take_code(&mut events), language)));
                }
                Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
                    let has_text = events.peek() != Some(&Event::End(tag.to_end()));
                    let Brackets { start, end } = self.link(tag);
                    let bare_address = match &start {
                        Event::Start(Tag::Link { dest_url, .. }) if !has_text => {
                            Some(dest_url.clone())
                        }
                        _ => None,
                    };
                    output.push(start);
                    // An image that became a link would otherwise leave nothing to see.
                    if let Some(address) = bare_address {
                        output.push(Event::Text(address));
                    }
                    link_ends.push(end);
                }
                Event::End(TagEnd::Link | TagEnd::Image) => output.extend(link_ends.pop()),
                Event::Text(text) if link_ends.is_empty() && text.contains("://") => {
                    output.push(raw(link_addresses(&text)))
                }
                Event::FootnoteReference(label) => output.push(raw(self.footnotes.refer(&label))),
                Event::Start(Tag::BlockQuote(Some(kind))) => output.push(raw(self.alert(kind))),
                Event::End(TagEnd::BlockQuote(Some(_))) => output.push(raw("</div>\n")),
                Event::Start(Tag::Heading { level, id, .. }) => {
                    let given = ids.next().filter(|id| !id.is_empty());
                    output.push(Event::Start(Tag::Heading {
                        level: demote(level, style),
                        id: id.or(given.map(|&id| id.to_owned().into())),
                        classes: Vec::new(),
                        attrs: Vec::new(),
                    }));
                }
                Event::End(TagEnd::Heading(level)) => {
                    output.push(Event::End(TagEnd::Heading(demote(level, style))))
                }
                // A wide table scrolls within its wrapper, also by keyboard.
                Event::Start(Tag::Table(_)) => {
                    output.extend([raw("<div class=\"table\" tabindex=\"0\">"), event])
                }
                Event::End(TagEnd::Table) => output.extend([event, raw("</div>\n")]),
                Event::Start(Tag::List(_)) => {
                    list_depth += 1;
                    output.push(event);
                }
                Event::End(TagEnd::List(_)) => {
                    list_depth -= 1;
                    output.push(event);
                }
                Event::Start(Tag::Item) if is_tickable => {
                    // In a list with blank lines, the marker is inside the first paragraph.
                    events.next_if_eq(&Event::Start(Tag::Paragraph));
                    let is_done = events.peek() == Some(&Event::TaskListMarker(true));
                    let state = if is_done { " checked" } else { "" };
                    output.push(raw(format!(
                        "<li class=\"tick\"><label><input type=\"checkbox\"{state}><span>"
                    )));
                }
                Event::End(TagEnd::Item) if is_tickable => {
                    output.push(raw("</span></label></li>\n"))
                }
                // A label cannot hold paragraphs, and it has its box already.
                Event::Start(Tag::Paragraph) | Event::TaskListMarker(_) if is_tickable => {}
                Event::End(TagEnd::Paragraph) if is_tickable => output.push(Event::SoftBreak),
                Event::TaskListMarker(done) => {
                    output.push(Event::Text(if done { "☑ " } else { "☐ " }.into()))
                }
                other => output.push(other),
            }
        }
        let mut html = String::new();
        push_html(&mut html, output.into_iter());
        html
    }

    /// What opens `> [!WARNING]` and its like.
    fn alert(&self, kind: BlockQuoteKind) -> String {
        let name = alert_name(kind);
        let title = escape(self.strings.get("prose", name));
        format!(
            "<div class=\"alert alert-{name}\" role=\"note\"><p class=\"alert-title\">{title}</p>\n"
        )
    }

    fn link(&self, tag: Tag<'static>) -> Brackets {
        let is_image = matches!(tag, Tag::Image { .. });
        let (Tag::Link { link_type, dest_url, title, id }
        | Tag::Image { link_type, dest_url, title, id }) = tag
        else {
            unreachable!("called only with a link or an image");
        };
        let target = Target::of(&dest_url, self.from);
        let address = match &target {
            Target::Web => Some(dest_url.to_string()),
            Target::Anchor(anchor) => Some(format!("#{anchor}")),
            Target::Unsafe | Target::Outside => None,
            Target::File(_) | Target::Page { .. } => (self.address)(&target, is_image),
        };
        let Some(address) = address else {
            // A link that cannot be made stays as it was typed.
            let end = Event::Text(format!("]({dest_url})").into());
            return Brackets { start: Event::Text(if is_image { "![" } else { "[" }.into()), end };
        };
        // An image from elsewhere would be a request that leaves the site, so it becomes a link.
        let tag = if is_image && target != Target::Web {
            Tag::Image { link_type, dest_url: address.into(), title, id }
        } else {
            Tag::Link { link_type, dest_url: address.into(), title, id }
        };
        Brackets { end: Event::End(tag.to_end()), start: Event::Start(tag) }
    }
}

/// Markup of our own, which is written unescaped.
fn raw(html: impl Into<CowStr<'static>>) -> Event<'static> {
    Event::Html(html.into())
}

/// Consumes a code block's text, and the event that ends the block.
fn take_code(events: &mut impl Iterator<Item = Event<'static>>) -> String {
    let mut code = String::new();
    while let Some(Event::Text(text)) = events.next() {
        code += &text;
    }
    code
}

pub(crate) fn alert_name(kind: BlockQuoteKind) -> &'static str {
    match kind {
        BlockQuoteKind::Note => "note",
        BlockQuoteKind::Tip => "tip",
        BlockQuoteKind::Important => "important",
        BlockQuoteKind::Warning => "warning",
        BlockQuoteKind::Caution => "caution",
    }
}

/// Gives each heading its id on GitHub. The slug of its first words is a published address too.
fn with_heading_ids(events: &[Spanned]) -> Vec<Event<'static>> {
    let mut ids = HeadingIds::default();
    let mut output = Vec::new();
    for (index, (event, _)) in events.iter().enumerate() {
        let Event::Start(Tag::Heading { level, .. }) = *event else {
            output.push(event.clone());
            continue;
        };
        let end = Event::End(TagEnd::Heading(level));
        let inside = events[index + 1..].split(|it| it.0 == end).next().unwrap_or_default();
        let id = ids.next(&markdown::words(inside));
        let short_id = match inside.first() {
            Some((Event::Text(words), _)) => slug(words),
            _ => String::new(),
        };
        let needs_both = !short_id.is_empty() && short_id != id && ids.next(&short_id) == short_id;
        let id = if id.is_empty() { None } else { Some(id.into()) };
        output.push(Event::Start(Tag::Heading {
            level,
            id,
            classes: Vec::new(),
            attrs: Vec::new(),
        }));
        if needs_both {
            output.push(raw(format!("<span id=\"{short_id}\"></span>")));
        }
    }
    output
}

fn demote(level: HeadingLevel, style: Style) -> HeadingLevel {
    level.max(if style == Style::Page { HeadingLevel::H2 } else { HeadingLevel::H3 })
}

/// Escapes `text`, and links the bare web addresses in it.
fn link_addresses(text: &str) -> String {
    let mut html = String::new();
    let mut copied = 0;
    for found in regex!(r"https?://[A-Za-z0-9._~:/?#@!$&*+,;=%-]*[A-Za-z0-9/_=-]").find_iter(text) {
        let address = escape(found.as_str());
        html +=
            &format!("{}<a href=\"{address}\">{address}</a>", escape(&text[copied..found.start()]));
        copied = found.end();
    }
    html + &escape(&text[copied..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn html(text: &str) -> String {
        Html::new("incidents/x", &|_, _| None, &Strings::default())
            .render(text, Style::Section, &[])
            .trim()
            .trim_start_matches("<p>")
            .trim_end_matches("</p>")
            .into()
    }

    #[test]
    fn markup_and_template_syntax_stay_text() {
        assert_eq!(
            html("<unk> kernel<<<1,2>>> {{ x() }}"),
            "&lt;unk&gt; kernel&lt;&lt;&lt;1,2&gt;&gt;&gt; {{ x() }}"
        );
        assert_eq!(
            html("<script>\nalert(1) **b**\n</script>"),
            "&lt;script&gt;\nalert(1) <strong>b</strong>\n&lt;/script&gt;"
        );
        assert_eq!(html("[a](javascript:alert(1))"), "[a](javascript:alert(1))");
        assert_eq!(html("<javascript:alert(1)>"), "&lt;javascript:alert(1)&gt;");
    }

    #[test]
    fn identifiers_keep_their_characters() {
        let text = "__CUDA_ARCH__ and __global__ take float const*, float* with --parallel 4 at ~1K to ~2K";
        assert_eq!(html(text), text);
    }

    #[test]
    fn formulas_variables_and_tildes_keep_their_characters() {
        assert_eq!(html("$a_{i} + b_{j}$"), "<code>$a_{i} + b_{j}$</code>");
        assert_eq!(html(r"$$x \\ *y* < z$$"), r"<code>$$x \\ *y* &lt; z$$</code>");
        assert_eq!(html(r"$5 or `a=$B \$`, \$6"), r"$5 or <code>a=$B \$</code>, $6");
        for text in ["$HOME/$USER and $$", "PATH=~/a:~/b", "1~2 or 3~4"] {
            assert_eq!(html(text), text);
        }
        assert_eq!(html("~~old~~ new"), "<del>old</del> new");
    }

    #[test]
    fn comments_breaks_and_mail_addresses_are_as_on_github() {
        assert_eq!(html("a<!-- b -->c `<!-- d -->`"), "ac <code>&lt;!-- d --&gt;</code>");
        assert_eq!(html("<!--\n# a\n\nb\n--> c"), " c");
        assert_eq!(html("<!-- never closed"), "&lt;!-- never closed");
        assert_eq!(
            html(r"**a:**<br>b<BR/>\<br>"),
            "<strong>a:</strong><br />\nb<br />\n&lt;br&gt;"
        );
        assert_eq!(html("<br>\n**a**"), "<br />\n\n<strong>a</strong>");
        assert_eq!(html("<me@host>"), "<a href=\"mailto:me@host\">me@host</a>");
    }

    #[test]
    fn only_a_whole_plain_fold_is_one() {
        let folded = "<details><summary>The <code>log</code></summary><p>a</p></details>";
        for text in [
            "<details>\n    <summary>The `log`</summary>\n\na\n\n</details>",
            "<details><summary>The `log`</summary>a</details>",
            "<details>\n\n<summary>\nThe `log`\n</summary>\na\n</details>",
        ] {
            assert_eq!(html(text).replace('\n', ""), folded);
        }
        assert!(html("<details open>\n\n- a\n</details>").ends_with("</ul>\n</details>"));
        assert_eq!(html("`<details></details>`"), "<code>&lt;details&gt;&lt;/details&gt;</code>");
        for text in [
            "a <details> b",
            "</details>",
            "<details id=x>a</details>",
            "- <details>\n\n</details>",
        ] {
            assert!(!html(text).contains("details>"), "{text}");
        }
    }

    #[test]
    fn chinese_emphasis_closes_after_punctuation() {
        assert_eq!(html("**快速结论：**该错误"), "<strong>快速结论：</strong>该错误");
        assert_eq!(html("**甲。**乙**丙。**丁"), "<strong>甲。</strong>乙<strong>丙。</strong>丁");
        assert_eq!(
            html("设为**`-ub 4`**即可，**注意：**CUDA"),
            "设为<strong><code>-ub 4</code></strong>即可，<strong>注意：</strong>CUDA"
        );
    }

    #[test]
    fn a_line_break_is_a_space_only_between_words() {
        assert_eq!(html("上下\n文"), "上下文");
        assert_eq!(html("long\ncontext"), "long\ncontext");
    }

    #[test]
    fn bare_addresses_are_linked_and_remote_images_are_not_loaded() {
        assert_eq!(
            html("见 https://a.example/1。"),
            "见 <a href=\"https://a.example/1\">https://a.example/1</a>。"
        );
        assert_eq!(
            html("![plot](https://a.example/p.png)"),
            "<a href=\"https://a.example/p.png\">plot</a>"
        );
    }

    #[test]
    fn code_is_highlighted_unless_a_line_is_huge() {
        assert!(html("```cuda\nreturn 1; // <b>\n```").contains("<span class=\"k\">return</span>"));
        assert!(
            !html(&format!("```cpp\nreturn {};\n```", "1+".repeat(2_500_000))).contains("<span")
        );
    }
}
