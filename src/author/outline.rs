//! A new record's Markdown, with a placeholder wherever the author must write.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::record::{Genre, Lang, PLACEHOLDER, Part};

/// What to write in each part, in English and Chinese.
const PROMPTS: [(Part, [&str; 2]); 6] = [
    (
        Part::Summary,
        [
            "the answer in two sentences: what goes wrong, and what to do",
            "用两句话给出结论：出了什么问题，该怎么办",
        ],
    ),
    (
        Part::Scenario,
        ["what you ran, on what, and when it failed", "在什么环境运行了什么，何时出错"],
    ),
    (Part::Cause, ["why it happens, and how sure that is", "问题的原因，以及有多大把握"]),
    (
        Part::Checklist,
        ["a list of things to check to know it is this fault", "列出用来确认是此问题的检查项"],
    ),
    (Part::Steps, ["numbered steps, the best fix first", "按编号列出步骤，最好的办法放在最前"]),
    (Part::Verification, ["how to tell that it is fixed", "如何确认问题已解决"]),
];
const TITLE_PROMPT: [&str; 2] = ["what fails, and when", "什么情况下出现什么故障"];
const GUIDE_PROMPTS: [(Part, [&str; 2]); 6] = [
    (
        Part::Summary,
        ["what the message means, and what to do next", "这条报错是什么意思，下一步该做什么"],
    ),
    (Part::Scenario, ["which programs print it, and when", "哪些程序会在什么时候输出这条报错"]),
    (
        Part::Cause,
        [
            "the causes and how to tell them apart, with a link to each incident",
            "列出各种原因及其区分方法，并链接到对应的故障",
        ],
    ),
    (
        Part::Checklist,
        ["a list of things to check that narrow it down", "列出用来缩小范围的检查项"],
    ),
    (
        Part::Steps,
        ["numbered steps to the real error or the fix", "按编号列出找到真正报错或解决问题的步骤"],
    ),
    (Part::Verification, ["how to tell that it is fixed", "如何确认问题已解决"]),
];
const GUIDE_TITLE_PROMPT: [&str; 2] = ["the message, as people know it", "大家熟悉的那条报错"];

/// One language's text so far.
#[derive(Default)]
pub(super) struct Outline {
    pub(super) title: Option<String>,
    /// Blocks of Markdown.
    pub(super) parts: BTreeMap<Part, Vec<String>>,
    pub(super) other_sections: Vec<(String, Vec<String>)>,
    /// The name of each in the record's folder, and the file to copy.
    pub(super) images: Vec<(String, PathBuf)>,
}

impl Outline {
    pub(super) fn add(&mut self, part: Part, block: String) {
        self.parts.entry(part).or_default().push(block);
    }

    pub(super) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let others = self.other_sections.iter_mut().map(|(_, blocks)| blocks);
        self.parts.values_mut().chain(others).flatten()
    }

    pub(super) fn markdown(&self, lang: Lang, kind: Genre) -> String {
        let (title_prompt, prompts) = match kind {
            Genre::Incident => (TITLE_PROMPT, PROMPTS),
            Genre::Guide => (GUIDE_TITLE_PROMPT, GUIDE_PROMPTS),
        };
        let title = self.title.clone().unwrap_or_else(|| placeholder(title_prompt, lang));
        let mut blocks = vec![format!("# {title}")];
        for part in Part::all() {
            let written = self.parts.get(&part).filter(|blocks| !blocks.is_empty());
            let body = match (written, prompts.iter().find(|(of, _)| *of == part)) {
                (Some(written), _) => written.join("\n\n"),
                (None, Some(&(_, prompt))) => placeholder(prompt, lang),
                (None, None) => continue,
            };
            if part != Part::Summary {
                blocks.push(format!("## {}", part.heading(lang)));
            }
            blocks.push(body);
        }
        for (heading, body) in &self.other_sections {
            blocks.push(format!("## {heading}"));
            blocks.extend(body.iter().cloned());
        }
        blocks.join("\n\n") + "\n"
    }
}

fn placeholder(prompt: [&str; 2], lang: Lang) -> String {
    format!("{PLACEHOLDER}: {}", prompt[lang as usize])
}
