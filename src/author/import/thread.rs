//! A GitHub issue, as `gh issue view --json title,body,comments,url,state,createdAt` prints it.

use anyhow::{Context, Result};
use serde::Deserialize;

use super::code::{self, prose};
use super::dialects;
use super::placed::Placed;
use super::sentences::sentences;
use super::stated::{is_doubted, reports_release};
use crate::record::{Part, web_address};
use crate::text::{markdown_text, printable, regex};

/// Of the pieces between the slashes of `https://github.com/OWNER/REPOSITORY/issues/1`.
const REPOSITORY_PIECE: usize = 4;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Thread {
    title: String,
    body: Option<String>,
    #[serde(default)]
    comments: Vec<Comment>,
    url: Option<String>,
    state: Option<String>,
    created_at: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Comment {
    body: String,
    author: Option<Author>,
    url: Option<String>,
    /// A maintainer hid it, as spam or as outdated.
    #[serde(default)]
    is_minimized: bool,
}

#[derive(Deserialize)]
struct Author {
    login: String,
}

/// What a comment adds. Of the first three, the earlier is the better step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Release,
    /// Its author, or a later one, says that it worked.
    Success,
    Advice,
    Cause,
    Chatter,
}

impl Thread {
    pub(super) fn parse(json: &str) -> Result<Self> {
        serde_json::from_str(json).context(
            "it is not an issue as `gh issue view --json title,body,comments,url,state,createdAt` prints one",
        )
    }

    /// Takes the facts, and returns the opening post.
    pub(super) fn open(&self, page: &mut Placed) -> String {
        let title = printable(&self.title);
        let tag =
            regex!(r"(?i)^\s*(\[(bug|usage|question|issue|installation)\]|(\w+\.? )?bug:):? *");
        page.set_fact("title", &markdown_text(&tag.replace(&title, "")));
        if let Some(url) = &self.url {
            page.set_fact("source", url);
            // A tracker's own program is seldom named in its issues.
            page.context = url.split('/').nth(REPOSITORY_PIECE).unwrap_or_default().into();
        }
        if let Some(date) = &self.created_at {
            page.set_fact("date", date);
        }
        plain_lines(self.body.as_deref().unwrap_or_default())
    }

    /// Adds the comments that report a fix or a cause, and returns the text of all of them.
    pub(super) fn add_comments(&self, draft: &mut Placed) -> String {
        let shown: Vec<_> = self.comments.iter().filter(|it| !it.is_minimized).collect();
        let mut bodies = Vec::new();
        for comment in &shown {
            bodies.push(dialects::to_markdown(&plain_lines(&comment.body), &mut draft.notes));
        }
        let roles = roles(&bodies);
        let mut order: Vec<_> = (0..shown.len()).filter(|&at| roles[at] != Role::Chatter).collect();
        order.sort_by_key(|&at| roles[at]);
        for (&at, number) in order.iter().zip(1..) {
            let text = shown[at].quoted(&bodies[at]);
            if roles[at] == Role::Cause {
                draft.outline.add(Part::Cause, text);
            } else {
                let marker = format!("{number}. ");
                let indented = textwrap::indent(&text, &" ".repeat(marker.len()));
                draft.outline.add(Part::Steps, marker + indented.trim_start());
            }
        }
        let left_out = self.comments.len() - order.len();
        if left_out > 0 {
            draft.notes.push(format!("left out {left_out} comment(s) that report no fix or cause"));
        }
        if self.state.as_deref() == Some("CLOSED") && !roles.contains(&Role::Release) {
            draft.notes.push("the issue is closed, but no comment names a merged fix".into());
        }
        bodies.join("\n\n")
    }
}

impl Comment {
    /// The body with its author's name, and with no heading that would start a section.
    fn quoted(&self, body: &str) -> String {
        let body =
            code::replace(body, regex!(r"(?m)^#+ +(.*)"), |found| format!("**{}**", &found[1]));
        let body = body.trim();
        let Some(author) = &self.author else { return body.into() };
        let name = markdown_text(&printable(&author.login));
        match self.url.as_deref().and_then(web_address) {
            Some(url) => format!("{body}\n\n— [{name}]({url})"),
            None => format!("{body}\n\n— {name}"),
        }
    }
}

fn plain_lines(text: &str) -> String {
    printable(&text.replace("\r\n", "\n"))
}

fn roles(bodies: &[String]) -> Vec<Role> {
    let thanks = regex!(
        r"(?i)\b(that|this|it) (worked|works|fixed it|did it|did the trick|solved it|helped)\b|可以了|好了|解决了|有效|有用"
    );
    let refusal =
        regex!(r"(?i)\b(did|does|do)(n't| not) (help|work|fix)|no luck|no effect|没用|不行|无效");
    let mut roles: Vec<Role> = Vec::new();
    for body in bodies {
        // What it quotes of an earlier comment is not its own report.
        let own = regex!(r"(?m)^>.*").replace_all(&prose(body), "").into_owned();
        let role = role(&own);
        if let Some(previous) = roles.last_mut() {
            let is_thanked =
                sentences(&own).iter().any(|it| thanks.is_match(it) && !is_doubted(it));
            if is_thanked && *previous > Role::Success {
                *previous = Role::Success;
            } else if *previous == Role::Advice && refusal.is_match(&own) {
                *previous = Role::Chatter;
            }
        }
        roles.push(role);
    }
    roles
}

fn role(text: &str) -> Role {
    text.lines().flat_map(sentences).map(role_of_sentence).min().unwrap_or(Role::Chatter)
}

fn role_of_sentence(sentence: &str) -> Role {
    let success = regex!(
        r"(?i)\b(solved?|resolved|fixe[sd]|workaround|work(s|ed|ing) (for me|fine|now|again|great|after|with|on)|(and|now) it work(s|ed)|went away|is ok)\b|已解决|解决了|解决(办法|方法|方案)[:：是]|就(好|行|可以|正常)|即可|后正常|可以解决"
    );
    let advice = regex!(
        r"(?i)\b(try|you (can|need to|should)|please (upgrade|update|use|set)|(up|down)grade to)\b|试试|试一下|建议|可以(尝试|通过|用)|请?(升级|降级|回退)到"
    );
    let asks = regex!(r"(?i)[?？]|\b(share|provide|post|attach|let me know)\b|提供|吗");
    let cause = regex!(
        r"(?i)\b(caused by|root cause|the (problem|issue|reason) is|because|due to)\b|原因是|是因为|由于|导致"
    );
    if reports_release(sentence) {
        Role::Release
    } else if success.is_match(sentence) && !is_doubted(sentence) {
        Role::Success
    } else if asks.is_match(sentence) {
        Role::Chatter
    } else if advice.is_match(sentence) || regex!(r"(?i)should be fixed (in|by)").is_match(sentence)
    {
        Role::Advice
    } else if cause.is_match(sentence) {
        Role::Cause
    } else {
        Role::Chatter
    }
}
