//! Gives headings to an answer that has none, where its wording turns to the cause and the fix.

use super::blocks::{Block, Kind, LABEL_LEVEL, is_command};
use super::headings::{part_named, part_suggested_by};
use super::logs::logs_in;
use super::sentences::sentences;
use crate::record::{Lang, Part};
use crate::text::regex;

/// The text only moves on, from scenario to cause to steps, so its order never changes.
/// In one problem of a page, `is_section`, subheadings are a part of the answer too.
pub(super) fn add_headings(
    blocks: Vec<Block>,
    is_section: bool,
    notes: &mut Vec<String>,
) -> Vec<Block> {
    if blocks.iter().any(heads_steps) {
        return blocks;
    }
    let end = (0..blocks.len())
        .find(|&at| ends_answer(&blocks[at], blocks.get(at + 1), is_section))
        .unwrap_or(blocks.len());
    // What comes before the error tells how it came about.
    let start = blocks[..end].iter().position(|it| !logs_in(it).is_empty()).map_or(0, |at| at + 1);
    let mut headed = blocks[..start].to_vec();
    let mut current = Part::Scenario;
    for block in &blocks[start..end] {
        let block = &as_text(block);
        let mut pending = String::new();
        for passage in passages(block) {
            if let Some(part) = cue(passage, block).filter(|&part| part > current) {
                if !pending.is_empty() {
                    headed.push(block.with_text(std::mem::take(&mut pending).trim_end()));
                }
                let name = part.heading(Lang::En);
                notes.push(format!("line {}: guessed that {name} starts here", block.line));
                headed.push(Block { kind: Kind::Heading(LABEL_LEVEL), ..block.with_text(name) });
                current = part;
            }
            pending += passage;
        }
        headed.push(block.with_text(&pending));
    }
    headed.extend_from_slice(&blocks[end..]);
    headed
}

fn ends_answer(block: &Block, next: Option<&Block>, is_section: bool) -> bool {
    if block.level().is_none() {
        return false;
    }
    match part_named(&block.text) {
        // Without a fence there is no telling where the log ends, and a log must not be cut.
        Some(Part::Error) => !next.is_some_and(|next| matches!(next.kind, Kind::Code(_))),
        Some(part) => part != Part::Scenario,
        None => !is_section,
    }
}

/// A subheading of the author's own stays within the part that the text has reached.
fn as_text(block: &Block) -> Block {
    if block.level().is_none() || part_named(&block.text).is_some() {
        return block.clone();
    }
    Block { kind: Kind::Text, is_markdown: true, ..block.with_text(&format!("### {}", block.text)) }
}

fn heads_steps(block: &Block) -> bool {
    block.level().is_some()
        && part_named(&block.text).or_else(|| part_suggested_by(&block.text)) == Some(Part::Steps)
}

/// The pieces between which a block may be cut.
fn passages(block: &Block) -> Vec<&str> {
    let is_structured = regex!(r"(?m)^(\s|[-*+] |[>|•#]|\d+[.、)]|```)").is_match(&block.text);
    if block.kind != Kind::Text || is_structured {
        return vec![&block.text];
    }
    sentences(&block.text)
}

fn cue(passage: &str, block: &Block) -> Option<Part> {
    if let Kind::Code(language) = &block.kind {
        let is_script = ["sh", "bash"].contains(&language.as_str()) && logs_in(block).is_empty();
        return (is_script || passage.lines().any(is_command)).then_some(Part::Steps);
    }
    let fix = regex!(
        r"(?i)\bto (fix|solve|resolve|avoid|address|work around|mitigate)\b|\b(you (can|could|should|need to|must|may need)|try|please|make sure|ensure|workaround|recommend\w*|consider|solution|(re)?solved by|fixed by|refer to)\b|(^|, |# |\d\. )(go to|get|disable|enable|edit|switch|increase|lower|upgrade|update|install|reinstall|set|use|run|add|remove|check|verify|restart|reduce)\b|解决|建议|请[^求]|确保|可以?(通过|尝试|使用|设置)|尝试|推荐|需要(安装|设置|升级)|即可"
    );
    let cause = regex!(
        r"(?i)\b(because|caused by|due to|indicates?|means|(happens|occurs) (when|if)|the (reason|cause))\b|因为|由于|原因|导致|说明"
    );
    if fix.is_match(passage) {
        return Some(Part::Steps);
    }
    cause.is_match(passage).then_some(Part::Cause)
}
