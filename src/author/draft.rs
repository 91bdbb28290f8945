//! The files of a new record, with a placeholder wherever the author must write.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::record::{
    Alias, Date, ErrorSample, FACTS_FILE, Facts, Genre, Id, Lang, PLACEHOLDER, Part, exceeded_limit,
};
use crate::save;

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
const SCHEMA_LINE: &str = "#:schema ../../site/incident.schema.json\n";
const SYMPTOMS: &str = "crash | hang | wrong-output | slowdown | out-of-memory | load-failure | build-failure | request-failure";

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
    pub(super) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let others = self.other_sections.iter_mut().map(|(_, blocks)| blocks);
        self.parts.values_mut().chain(others).flatten()
    }

    fn markdown(&self, lang: Lang, kind: Genre) -> String {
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

pub(super) fn blank_facts() -> Facts {
    Facts { date: Date::today(), ..Facts::default() }
}

pub(super) fn ensure_free(root: &Path, id: &Id) -> Result<()> {
    let folder = root.join("incidents").join(id.as_str());
    ensure!(folder.symlink_metadata().is_err(), "incidents/{id} exists already; choose another id");
    Ok(())
}

/// A draft that `check` could not even read would stop every build.
pub(super) fn ensure_within_limits(facts: &Facts, lang: Lang, outline: &Outline) -> Result<()> {
    let files = [
        (FACTS_FILE.to_owned(), format!("{SCHEMA_LINE}{}", toml(facts))),
        (format!("{lang}.md"), outline.markdown(lang, facts.kind)),
    ];
    for (name, text) in files {
        if let Some(limit) = exceeded_limit(&name, &text) {
            bail!(
                "`check` would refuse its {name} ({limit}); keep only the part that shows the fault"
            );
        }
    }
    Ok(())
}

/// Writes the whole folder or nothing.
pub(super) fn write(
    root: &Path,
    id: &Id,
    facts: &Facts,
    outlines: &[(Lang, Outline)],
) -> Result<PathBuf> {
    ensure_free(root, id)?;
    let folder = save::inside(root, format!("incidents/{id}"))?;
    let partial = save::inside(root, format!("incidents/.{id}.{}", std::process::id()))?;
    let write_all = || {
        // A folder that is there already could hold links.
        fs::create_dir_all(root.join("incidents"))?;
        fs::create_dir(&partial)?;
        let schema = if root.join(super::init::SCHEMA_FILE).is_file() { SCHEMA_LINE } else { "" };
        fs::write(partial.join(FACTS_FILE), format!("{schema}{}", toml(facts)))?;
        for (lang, outline) in outlines {
            fs::write(partial.join(format!("{lang}.md")), outline.markdown(*lang, facts.kind))?;
            for (name, original) in &outline.images {
                // Unlike `fs::copy`, this does not carry over a read-only mode.
                fs::write(partial.join(name), fs::read(original)?)?;
            }
        }
        fs::rename(&partial, &folder)
    };
    write_all()
        .inspect_err(|_| drop(fs::remove_dir_all(&partial)))
        .with_context(|| format!("cannot write {}", folder.display()))?;
    Ok(folder)
}

fn toml(facts: &Facts) -> String {
    match facts.kind {
        Genre::Incident => incident_toml(facts),
        Genre::Guide => guide_toml(facts),
    }
}

fn incident_toml(facts: &Facts) -> String {
    let mut text = format!(
        "draft = true\n\
         date = {}\n\
         # {PLACEHOLDER}: confirm status, confidence and symptom, then delete this line\n\
         status = \"{}\"  # open | workaround | fixed\n\
         confidence = \"{}\"  # of the cause: confirmed | likely | unknown\n\
         symptom = \"{}\"  # {SYMPTOMS}\n",
        facts.date, facts.status, facts.confidence, facts.symptom,
    );
    text += &list("software", &facts.software);
    text += &list("backends", &facts.backends);
    text += &list("hardware", &facts.hardware);
    text += &list("kernels", &facts.kernels);
    text += &list("models", &facts.models);
    text += &list("sources", &facts.sources);
    if let Some(updated) = &facts.updated {
        text += &format!("updated = {updated}\n");
    }
    if !facts.aliases.is_empty() {
        text += &list("aliases", &facts.aliases.iter().map(Alias::written).collect::<Vec<_>>());
    }
    text += &environment_and_versions(facts);
    text.extend(facts.errors.iter().map(error_table));
    if facts.errors.is_empty() {
        text += "\n# Unless the failure is silent, add what it prints:\n# [[errors]]\n# text = '''\n# '''\n";
    }
    text
}

fn environment_and_versions(facts: &Facts) -> String {
    let mut text = String::new();
    if !facts.environment.is_empty() {
        text += "\n[environment]\n";
    }
    for setting in &facts.environment {
        text += &entry(&setting.name, &setting.value);
    }
    for versions in &facts.versions {
        text += "\n[[versions]]\n";
        text += &entry("software", &versions.software);
        text.extend(versions.affected.iter().map(|version| entry("affected", version)));
        text.extend(versions.fixed.iter().map(|version| entry("fixed", version)));
    }
    text
}

fn entry(key: &str, value: &str) -> String {
    format!("{} = {}\n", toml_edit::Key::new(key), toml_edit::Value::from(value))
}

fn guide_toml(facts: &Facts) -> String {
    let mut text = format!(
        "kind = \"guide\"\n\
         draft = true\n\
         date = {}\n\
         # {PLACEHOLDER}: confirm the symptom and the patterns, then delete this line\n\
         symptom = \"{}\"  # {SYMPTOMS}\n",
        facts.date, facts.symptom,
    );
    text += &list("software", &facts.software);
    text += &list("sources", &facts.sources);
    text.extend(facts.errors.iter().map(error_table));
    if facts.errors.is_empty() {
        text += "\n# Add an example of the message, and its wordings with * for what varies:\n\
                 # [[errors]]\n# text = '''\n# '''\n# patterns = []\n";
    }
    text
}

fn error_table(error: &ErrorSample) -> String {
    let sample = if error.text.contains("'''") {
        toml_edit::Value::from(&error.text).to_string()
    } else {
        format!("'''\n{}\n'''", error.text)
    };
    let mut text = format!("\n[[errors]]\ntext = {sample}\n");
    if !error.signature.is_empty() {
        text += "# A log must have all of these, so keep only what every run prints.\n";
        text += &list("signature", &error.signature);
    }
    if !error.patterns.is_empty() {
        text += "# The failure must hold one of these. * stands for any text.\n";
        text += &list("patterns", &error.patterns);
    }
    text
}

fn list(key: &str, items: &[String]) -> String {
    format!("{key} = {}\n", items.iter().collect::<toml_edit::Array>())
}
