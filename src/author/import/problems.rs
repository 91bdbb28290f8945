//! Cuts a page of several problems, such as a FAQ, into one run of blocks for each.

use super::blocks::{Block, Kind, LABEL_LEVEL};
use super::headings::{self, fact_named, part_named, part_suggested_by, unnumbered};
use super::logs::logs_in;
use super::messages::is_error_message;
use crate::record::Part;
use crate::text::{head, is_han, regex};

/// A heading with more text than this above its first subheading is no mere category.
const MAX_CATEGORY_INTRO_CHARS: usize = 200;
/// "The fix" belongs to a problem. "How to fix the error X" is one.
const MAX_PART_HEADING_BYTES: usize = 18;
/// An answer that is about a failure says so this early.
const OPENING_CHARS: usize = 500;

/// What becomes one draft.
pub(super) struct Problem {
    /// `None` for the page as a whole, and for what is left of it.
    pub(super) heading: Option<String>,
    pub(super) blocks: Vec<Block>,
}

/// Whether the heading at `at` is one of several of its level that each have their own parts.
pub(super) fn has_peer_problem(blocks: &[Block], at: usize) -> bool {
    let Kind::Heading(level) = blocks[at].kind else { return false };
    let (_, sections) = sections(&blocks[at..], level);
    sections.first().is_some_and(|first| has_part(first, &[Part::Cause, Part::Steps]))
        && repeats_parts(&[], &sections)
}

/// `name` is the page's title, or failing that its file's name.
pub(super) fn split(blocks: Vec<Block>, name: &str) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut rest = Vec::new();
    if is_collection(&blocks, name) {
        collect(&blocks, &mut problems, &mut rest);
    } else if names_a_collection(name) && blocks.iter().all(|block| block.level().is_none()) {
        collect(&questions_as_headings(&blocks), &mut problems, &mut rest);
    }
    if problems.is_empty() {
        return vec![Problem { heading: None, blocks }];
    }
    if rest.iter().any(|block| matches!(block.kind, Kind::Heading(_))) {
        problems.push(Problem { heading: None, blocks: rest });
    } else if let Some(first) = rest.first() {
        // An introduction alone is worth no draft.
        let heading = if rest.iter().any(|it| it.text.contains(is_han)) {
            "原页面的引言"
        } else {
            "Introduction of the original page"
        };
        problems[0].blocks.push(Block { kind: Kind::Heading(1), ..first.with_text(heading) });
        problems[0].blocks.extend(rest);
    }
    share_link_definitions(&blocks, &mut problems);
    problems
}

fn is_collection(blocks: &[Block], name: &str) -> bool {
    for level in 1..LABEL_LEVEL {
        let (above, all) = sections(blocks, level);
        if repeats_parts(above, &all) {
            return true;
        }
    }
    let Some(top) = top_level(blocks) else { return false };
    let mut outer =
        blocks.iter().filter(|block| matches!(block.kind, Kind::Heading(level) if level <= top));
    let tells_one_story = outer.any(|block| {
        matches!(part_of(&block.text), Some(Part::Scenario | Part::Cause | Part::Steps))
    });
    let own: Vec<_> = blocks.iter().filter(|block| is_own_heading(block)).collect();
    // A FAQ may have only one entry so far, but a lone subheading below text is an aside.
    let has_entries = own.len() > 1 || is_own_heading(&blocks[0]);
    if tells_one_story || !has_entries {
        return false;
    }
    let numbered = regex!(r"(?i)^(问题|案例|报错|Q|Problem|Issue) ?[0-9一二三四五六七八九十]");
    let entries = own.iter().filter(|it| numbered.is_match(&it.text) || is_error_message(&it.text));
    names_a_collection(name) || entries.count() > 1
}

fn names_a_collection(name: &str) -> bool {
    let collective = regex!(
        r"(?i)faq|frequently asked|q&a|troubleshooting( guide)?$|(common|known) (\w+ )?(issues|errors|problems)|常见|汇总|合集|大全|踩坑|(故障|问题)(排查|排除|处理)$"
    );
    collective.is_match(name)
}

/// A FAQ without headings may be a list, with each answer indented below its question.
fn questions_as_headings(blocks: &[Block]) -> Vec<Block> {
    let mut headed = Vec::new();
    let mut is_in_answer = false;
    for (at, block) in blocks.iter().enumerate() {
        let is_answered = blocks.get(at + 1).is_some_and(|next| next.text.starts_with(' '));
        let question = regex!(r"^(?:[-*]|\d+\.) +(.+)$").captures(&block.text);
        if let Some(question) = question
            && block.kind == Kind::Text
            && is_answered
        {
            let heading = block.with_text(&headings::cleaned(&question[1]));
            headed.push(Block { kind: Kind::Heading(2), ..heading });
            is_in_answer = true;
        } else if is_in_answer && block.kind == Kind::Text {
            headed.push(block.with_text(&textwrap::dedent(&block.text)));
        } else {
            headed.push(block.clone());
        }
    }
    headed
}

/// Whether several sections each have parts of their own. `above` is what precedes them.
fn repeats_parts(above: &[Block], sections: &[&[Block]]) -> bool {
    let is_repeated =
        several_have(sections, &[Part::Scenario]) || several_have(sections, &[Part::Cause]);
    if is_repeated && several_have(sections, &[Part::Cause, Part::Steps]) {
        return true;
    }
    // Several ways to fix one problem also repeat Steps, but below that problem's description.
    let is_described_above = has_part(above, &[Part::Scenario, Part::Error, Part::Cause]);
    !is_described_above && several_have(sections, &[Part::Steps])
}

fn several_have(sections: &[&[Block]], parts: &[Part]) -> bool {
    sections.iter().filter(|section| has_part(section, parts)).count() > 1
}

/// Sorts the sections into problems and the `rest`, looking inside categories.
fn collect(blocks: &[Block], problems: &mut Vec<Problem>, rest: &mut Vec<Block>) {
    let (above, all) = sections(blocks, top_level(blocks).unwrap_or(0));
    if top_level(above).is_some() {
        collect(above, problems, rest);
    } else {
        rest.extend_from_slice(above);
    }
    for section in all {
        let body = &section[1..];
        if is_category(body) {
            collect(body, problems, rest);
        } else if is_problem(section) {
            let heading = Some(section[0].text.clone());
            problems.push(Problem { heading, blocks: body.to_vec() });
        } else {
            rest.extend_from_slice(section);
        }
    }
}

/// The blocks above the first own heading of this level, and a run from each such heading on.
fn sections(blocks: &[Block], level: usize) -> (&[Block], Vec<&[Block]>) {
    let starts_one = |block: &Block| block.kind == Kind::Heading(level) && is_own_heading(block);
    let first = blocks.iter().position(starts_one).unwrap_or(blocks.len());
    let (above, below) = blocks.split_at(first);
    (above, below.chunk_by(|_, next| !starts_one(next)).collect())
}

fn top_level(blocks: &[Block]) -> Option<usize> {
    blocks.iter().filter(|block| is_own_heading(block)).filter_map(Block::level).min()
}

/// A heading in the author's own words, which names no part, form field or advert.
fn is_own_heading(block: &Block) -> bool {
    block.level().is_some()
        && part_of(&block.text).is_none()
        && fact_named(&block.text).is_none()
        && !headings::is_advert(&block.text)
}

fn part_of(heading: &str) -> Option<Part> {
    if let Some(part) = part_named(heading) {
        return Some(part);
    }
    // A Han character takes three bytes, and says as much as two or three letters.
    let is_short = unnumbered(heading).len() <= MAX_PART_HEADING_BYTES;
    if !is_short || regex!("(?i)问题$|issues$").is_match(heading) {
        return None;
    }
    part_suggested_by(heading).filter(|&part| part != Part::Checklist)
}

fn has_part(blocks: &[Block], parts: &[Part]) -> bool {
    blocks.iter().filter_map(Block::heads).any(|part| parts.contains(&part))
}

fn is_category(body: &[Block]) -> bool {
    let Some(first) = body.iter().position(|block| block.level().is_some()) else { return false };
    if !is_own_heading(&body[first]) {
        return false;
    }
    let intro = &body[..first];
    let is_brief = intro.iter().all(|block| block.kind == Kind::Text)
        && intro.iter().map(|it| it.text.chars().count()).sum::<usize>()
            <= MAX_CATEGORY_INTRO_CHARS;
    let (_, inner) = sections(body, body[first].level().unwrap_or(0));
    (is_brief && inner.iter().any(|section| is_problem(section))) || repeats_parts(intro, &inner)
}

fn is_problem(section: &[Block]) -> bool {
    let in_heading = regex!(
        r"(?i)error|exception|fail|crash|\bhangs?\b|stuck|slow|\boom\b|out.of.memory|timeout|timed out|\bnot\b|n't|cannot|unable|missing|mismatch|incorrect|incompatib|wrong|denied|refused|broken|issues?\b|problem|already in use|locked|lost|gone|disconnect|incoherent|garbled|high memory|consume|changed|^no |错|失败|异常|崩溃|卡[死住]|慢|不足|无法|不[能了到一匹兼支生]|缺[少失]|超时|拒绝|溢出|乱码|问题|占用"
    );
    let in_answer = regex!(r"(?i)\berrors?\b|\bfail(s|ed|ures?)?\b|\bcrash|报错|失败|崩溃");
    let [heading, first, ..] = section else { return false };
    in_heading.is_match(&heading.text)
        || heading.text.starts_with(['"', '“'])
        || in_answer.is_match(head(&first.text, OPENING_CHARS))
        || has_part(section, &[Part::Scenario, Part::Cause, Part::Steps])
        || section.iter().any(|block| !logs_in(block).is_empty())
}

/// `[label]: address` lines stand at the end of a page, and any of its problems may use them.
fn share_link_definitions(page: &[Block], problems: &mut [Problem]) {
    let definition = regex!(r"(?m)^(\[[^\]\n]+\]): +\S.*");
    for block in page.iter().filter(|block| block.kind == Kind::Text) {
        for found in definition.captures_iter(&block.text) {
            for problem in problems.iter_mut() {
                let is_used = problem.blocks.iter().any(|it| it.text.contains(&found[1]));
                if is_used && !problem.blocks.iter().any(|it| it.text.contains(&found[0])) {
                    problem.blocks.push(block.with_text(&found[0]));
                }
            }
        }
    }
}
