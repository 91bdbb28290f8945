//! One file, read and turned into drafts that are not written yet.

use anyhow::{Context, Result, anyhow, ensure};

use super::blocks::{self, Block, Kind};
use super::front_matter::{self, FrontMatter};
use super::inputs::{self, Input};
use super::placed::Placed;
use super::problems::{self, Problem};
use super::thread::Thread;
use super::{code, cues, dialects, headings, html, marks, place, restructured, title};
use crate::author::guess;
use crate::catalog::Catalog;
use crate::input::{MAX_TEXT_BYTES, decode};
use crate::log::{Analysis, Names};
use crate::record::Lang;
use crate::text::{fold, is_han, printable, regex};

const MAX_FILE_BYTES: u64 = 5 << 20;
/// More than any FAQ has. Such a file is something else, and would flood the knowledge base.
const MAX_PROBLEMS: usize = 200;
/// A Han character says as much as several letters, and Chinese prose is full of identifiers.
const LETTERS_PER_HAN: usize = 8;

/// What reading any page needs.
pub(super) struct Reader<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) names: Names,
    pub(super) may_split: bool,
}

pub(super) struct Page {
    /// What its author called it in addresses.
    pub(super) name: String,
    pub(super) drafts: Vec<Draft>,
    /// About the file as a whole.
    pub(super) notes: Vec<String>,
}

pub(super) struct Draft {
    pub(super) lang: Lang,
    pub(super) placed: Placed,
    /// Whether it is one of the page's several problems.
    pub(super) is_section: bool,
    /// Its headings in folded form, by which links name them.
    pub(super) anchors: Vec<String>,
}

/// A file's content in the one form that all formats are reduced to.
#[derive(Default)]
struct Content {
    text: String,
    is_markdown: bool,
    front_matter: FrontMatter,
    thread: Option<Thread>,
}

impl Reader<'_> {
    /// `None` for a file that was only found in a folder, and is no write-up.
    pub(super) fn read(&self, input: &Input) -> Result<Option<Page>> {
        let metadata = input.file.metadata().context("cannot read it")?;
        ensure!(metadata.is_file(), "it is not a file");
        ensure!(metadata.len() <= MAX_FILE_BYTES, "it is larger than {} MiB", MAX_FILE_BYTES >> 20);
        let bytes = std::fs::read(&input.file).context("cannot read it")?;
        let text = decode::file(&input.file.to_string_lossy(), &bytes)
            .map_err(|fault| anyhow!("line {}: {}; {}", fault.line, fault.message, fault.help))?;
        self.convert(&text, input)
    }

    pub(super) fn convert(&self, text: &str, input: &Input) -> Result<Option<Page>> {
        let extension = inputs::extension(&input.file);
        let was_found = input.folder.is_some();
        if was_found && extension == "json" && Thread::parse(text).is_err() {
            return Ok(None);
        }
        let mut whole = Placed::new();
        let content = content(text, &extension, &mut whole)?;
        if content.text.trim().is_empty() && content.thread.is_none() {
            ensure!(was_found, "it holds no text");
            return Ok(None);
        }
        let name = take_name_and_address(input, &content.front_matter, &mut whole);

        let mut blocks = blocks::split(&content.text, content.is_markdown);
        if content.thread.is_none() {
            title::take(&mut blocks, &mut whole);
        }
        let blocks = headings::promote_labels(blocks);
        let lang = language(&blocks, whole.title());
        let problems = if self.may_split && content.thread.is_none() {
            problems::split(blocks, whole.outline.title.as_deref().unwrap_or(&name))
        } else {
            vec![Problem { heading: None, blocks }]
        };
        ensure!(problems.len() <= MAX_PROBLEMS, "it has over {MAX_PROBLEMS} problems; split it");

        let mut notes = std::mem::take(&mut whole.notes);
        if !whole.given.date {
            notes.push("found no date, so today's is used".into());
        }
        if problems.len() > 1 {
            notes.push(format!("split into {} drafts; --no-split keeps it whole", problems.len()));
            // A FAQ names its program once, and not in every answer.
            if whole.facts.software.is_empty() {
                let log = Analysis::of_text(&whole.with_context(&content.text));
                notes.extend(guess::fill_software(&mut whole.facts, &log, self.catalog));
                whole.facts.software.truncate(1);
            }
        }
        let mut drafts = Vec::new();
        for problem in problems {
            drafts.push(self.draft(problem, whole.share(), lang, content.thread.as_ref())?);
        }
        Ok(Some(Page { name, drafts, notes }))
    }

    fn draft(
        &self,
        problem: Problem,
        mut placed: Placed,
        lang: Lang,
        thread: Option<&Thread>,
    ) -> Result<Draft> {
        let mut blocks = problem.blocks;
        let text = blocks.iter().map(|block| block.text.as_str()).collect::<Vec<_>>().join("\n\n");
        // Its prose and its logs go to two files, so beyond this it cannot fit. Reading it is slow.
        ensure!(
            text.len() as u64 <= 2 * MAX_TEXT_BYTES,
            "it is too long for a record; keep only the part that shows the fault"
        );
        let own_headings = blocks.iter().filter(|block| block.level().is_some());
        let mut anchors: Vec<_> = own_headings.map(|block| fold(&block.text)).collect();
        if let Some(heading) = &problem.heading {
            anchors.insert(0, fold(heading));
            placed.outline.title = Some(headings::unnumbered(heading).into());
        }
        if thread.is_none() {
            blocks = cues::add_headings(blocks, problem.heading.is_some(), &mut placed.notes);
        }
        placed.place_all(&blocks, lang);
        if let Some(thread) = thread {
            blocks.extend(blocks::split(&thread.add_comments(&mut placed), true));
        }
        placed.lift_error(&blocks, lang);
        placed.take_names(&placed.with_context(&text), &self.names, self.catalog);
        placed.shorten_long_logs(&self.names, lang);
        placed.take_status();
        placed.take_confidence();
        placed.put_preferred_step_first();
        for block in placed.outline.blocks_mut() {
            *block = marks::mark_code(block);
        }
        Ok(Draft { lang, placed, is_section: problem.heading.is_some(), anchors })
    }
}

fn content(text: &str, extension: &str, page: &mut Placed) -> Result<Content> {
    let mut content = Content { is_markdown: true, ..Content::default() };
    let is_html = extension.starts_with("htm")
        || regex!(r"(?i)^\s*(<!--.*?-->\s*)*<(!doctype html|html)").is_match(text);
    let looks_like_json = regex!(r#"^\s*\{\s*""#).is_match(text);
    if extension == "json" || (looks_like_json && Thread::parse(text).is_ok()) {
        let thread = Thread::parse(text)?;
        content.text = dialects::to_markdown(&thread.open(page), &mut page.notes);
        content.thread = Some(thread);
    } else if is_html {
        content.text = html::to_markdown(text, page)?;
    } else if extension == "rst" {
        content.text = restructured::to_markdown(&printable(text));
    } else {
        (content.front_matter, content.text) = front_matter::take(&printable(text), page);
        content.is_markdown = ["md", "markdown", "mdx"].contains(&extension)
            || regex!(r"(?m)^(##+\s|```)").is_match(&content.text);
        if content.is_markdown {
            content.text = dialects::to_markdown(&content.text, &mut page.notes);
        }
    }
    Ok(content)
}

/// Takes the date in a name such as `2024-05-01-oom.md`, and the address that the blog gave it.
fn take_name_and_address(input: &Input, matter: &FrontMatter, page: &mut Placed) -> String {
    let full_name = input.name();
    let mut name = full_name.as_str();
    if let Some(found) = regex!(r"^([0-9]{4}-[0-9]{2}-[0-9]{2})-(.+)").captures(&full_name) {
        if !page.given.date {
            page.set_fact("date", &found[1]);
        }
        name = found.get(2).map_or(name, |rest| rest.as_str());
    }
    let has_own_address = matter.get("permalink").or(matter.get("url")).is_some();
    if let Some(rule) = &input.permalink
        && !has_own_address
    {
        let date = page.given.date.then(|| page.facts.date.to_string());
        match matter.address(rule, name, date.as_deref()) {
            Some(address) => {
                page.notes.push(format!("guessed the old address: {address}"));
                page.add_alias(&address);
            }
            None => page.notes.push(format!("cannot tell its old address from `{rule}`")),
        }
    }
    matter.get("slug").unwrap_or(name).into()
}

fn language(blocks: &[Block], title: &str) -> Lang {
    let mut prose = title.to_owned();
    for block in blocks.iter().filter(|block| block.kind == Kind::Text) {
        prose += &format!("\n{}", code::prose(&block.text));
    }
    // The choices of an issue form, `hang / 卡死`, are in both languages whoever fills it in.
    let is_choice = regex!(r"^(- \[.\] )?[A-Za-z -]+ / \p{Han}+$");
    let mut han = 0;
    let mut letters = 0;
    for line in prose.lines() {
        if blocks::is_command(line) || line == place::NO_RESPONSE || is_choice.is_match(line) {
            continue;
        }
        let words = regex!(r"https?://[!-~]+|`[^`]*`").replace_all(line, "");
        han += words.chars().filter(|&c| is_han(c)).count();
        letters += words.chars().filter(char::is_ascii_alphabetic).count();
    }
    if han * LETTERS_PER_HAN > letters { Lang::Zh } else { Lang::En }
}
