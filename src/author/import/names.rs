//! The programs, hardware, models and versions that a write-up names, and its symptom.

use regex::Regex;

use super::code::prose;
use super::placed::Placed;
use super::sentences::sentences;
use super::stated::reports_release;
use crate::author::guess;
use crate::catalog::{Catalog, Kind};
use crate::log::{Analysis, Names};
use crate::record::{Part, Setting, Symptom, Versions};
use crate::text::{fold, regex};

const MAX_MODELS: usize = 4;
/// Where a write-up describes the failing run. Its steps name what works instead.
const DESCRIPTION: [Part; 3] = [Part::Summary, Part::Scenario, Part::Checklist];
const VERSION: &str = r"v?[0-9]+\.[0-9]+(?:\.[0-9]+)*(?:[.-]?(?:rc|RC|beta|post|dev)\.?[0-9]+)?|b[0-9]{4,5}|build [0-9]{4,5}";
const BEFORE_FIXED_VERSION: &str = r"(?i:in|since|as of|在|于) ?(?:[A-Za-z_.-]+ ){0,2}`?";

impl Placed {
    /// `text` is all that the draft was made from.
    pub(super) fn take_names(&mut self, text: &str, names: &Names, catalog: &Catalog) {
        let title = self.title().to_owned();
        let mut headline = title.clone();
        for error in &self.facts.errors {
            headline += &format!("\n{}", error.text);
        }
        // The body also names kernels that were ruled out, so it counts only if nothing else does.
        let mut kernels = names.kernels_in(&headline);
        if kernels.is_empty() {
            kernels = names.kernels_in(&self.text_of(&[Part::Summary]));
        }
        let kernels = kernels.into_iter().map(|kernel| kernel.name.clone()).collect();
        let log = Analysis::of_text(text);
        self.notes.extend(guess::fill(&mut self.facts, &log, &headline, kernels, names, catalog));
        self.take_hardware_of(&title, names, catalog);

        let description = format!("{title}\n\n{}", self.text_of(&DESCRIPTION));
        if !self.given.symptom {
            self.facts.symptom = symptom(&title, &headline, &description);
            self.notes.push(format!("guessed symptom: {}", self.facts.symptom));
        }
        self.take_models(&description);
        self.take_versions(&description);
        self.take_environment(&description);
    }

    fn take_hardware_of(&mut self, title: &str, names: &Names, catalog: &Catalog) {
        let named = catalog.named_by(&self.facts).into_iter();
        let covered: Vec<_> = named
            .flat_map(|topic| catalog.lineage(topic))
            .map(|topic| catalog.path(topic))
            .collect();
        for name in names.typed(title) {
            let path = &name.lineage[0];
            let is_new = !covered.contains(path) && !self.facts.hardware.contains(&name.name);
            if path.starts_with(Kind::Hardware.as_str()) && is_new {
                self.notes.push(format!("guessed hardware from the title: {}", name.name));
                self.facts.hardware.push(name.name.clone());
            }
        }
    }

    fn take_models(&mut self, description: &str) {
        if !self.facts.models.is_empty() {
            return;
        }
        for model in models_in(description) {
            let models = &mut self.facts.models;
            // "Gemma 4" and "Gemma 4 31B" are one model, and the longer name says more.
            if let Some(shorter) = models.iter_mut().find(|it| fold(model).starts_with(&fold(it))) {
                if fold(shorter) != fold(model) {
                    *shorter = model.into();
                }
            } else if models.len() < MAX_MODELS
                && !models.iter().any(|it| fold(it).starts_with(&fold(model)))
            {
                models.push(model.into());
            }
        }
        if !self.facts.models.is_empty() {
            self.notes.push(format!("guessed models: {}", self.facts.models.join(", ")));
        }
    }

    fn take_versions(&mut self, description: &str) {
        let text = prose(&self.all_text());
        let mut releases = sentences(&text).into_iter().filter(|it| reports_release(it));
        let mut fixed = releases.find_map(fixed_version);
        for software in self.facts.software.clone() {
            let affected = version_of(&regex::escape(&software), description);
            // A fix is taken to be in the program that failed, which comes first.
            let fixed = fixed.take();
            let affected = affected.filter(|version| Some(version) != fixed.as_ref());
            if affected.is_some() || fixed.is_some() {
                self.notes.push(format!("guessed the versions of {software}"));
                self.facts.versions.push(Versions { software, affected, fixed });
            }
        }
    }

    fn take_environment(&mut self, description: &str) {
        let stack = [
            ("CUDA", "CUDA(?: toolkit)?|toolkit"),
            ("ROCm", "ROCm"),
            ("CANN", "CANN"),
            ("Driver", "driver|驱动"),
            ("PyTorch", "(?:py)?torch"),
            ("Python", "Python"),
        ];
        for (name, spellings) in stack {
            if let Some(version) = version_of(spellings, description) {
                self.add_setting(name, &version);
            }
        }
        let system =
            regex!(r"(Ubuntu|Debian|CentOS|openEuler|Fedora|Windows|macOS) [0-9]+(\.[0-9]+)*");
        if let Some(system) = system.find(description) {
            self.add_setting("OS", system.as_str());
        }
    }

    pub(super) fn add_setting(&mut self, name: &str, value: &str) {
        if !self.facts.environment.iter().any(|setting| fold(&setting.name) == fold(name)) {
            self.facts.environment.push(Setting { name: name.into(), value: value.into() });
        }
    }
}

/// An error that names its kind outweighs the title. Otherwise a log's stray "slow" must not.
fn symptom(title: &str, headline: &str, description: &str) -> Symptom {
    let in_headline = guess::symptom_named(headline);
    if let Some(kind @ (Symptom::OutOfMemory | Symptom::BuildFailure | Symptom::LoadFailure)) =
        in_headline
    {
        return kind;
    }
    let named = guess::symptom_named(title).or(in_headline);
    named.or_else(|| guess::symptom_named(description)).unwrap_or(Symptom::Crash)
}

/// The models, except those that a clause calls unaffected.
fn models_in(text: &str) -> Vec<&str> {
    let model = regex!(
        r"(?x)(?-u:\b)
        (?i-u: (?:qwen|qwq|gemma|(?:chat)?glm|phi|intern(?:lm|vl)|baichuan|mistral|mixtral|granite|(?:code)?llama|llava|falcon|ernie|hunyuan) [-\ ]? [0-9]+ (?:\.[0-9]+)? (?:b|x[0-9]+b)?
            | (?:deepseek|kimi|minimax) [-\ ] [rvkm] [0-9]+ (?:\.[0-9]+)?
            | minicpm (?:-[ov])? [-\ ]? [0-9]+ (?:\.[0-9]+)?
            | gpt-oss | qwen-(?:vl|image|omni) | deepseek-(?:coder|ocr) | bge-[a-z0-9]+ )
        (?: [-:] [A-Za-z0-9]+ (?:[._][A-Za-z0-9]+)* | \ [0-9]+B )*
        (?-u:\b)"
    );
    let unaffected = regex!(
        r"(?i)works? (fine|well)|is fine|unaffected|not affected|运行正常|无问题|没有?问题|不受影响"
    );
    let clauses = regex!(r"[，。；;\n]|[,.] ").split(text).filter(|it| !unaffected.is_match(it));
    let names = clauses.flat_map(|clause| model.find_iter(clause));
    names.map(|name| name.as_str().trim_end_matches(".gguf").trim_end_matches("-GGUF")).collect()
}

/// The version that follows one of the `spellings`, which are a regular expression.
fn version_of(spellings: &str, text: &str) -> Option<String> {
    // After the word "version" a few more may come. Without it, the number must follow at once.
    let gap = r"[ `*:：=]{1,4}|[ `*]*(?:[Vv]ersion|版本)[^\n,，。;；]{0,24}?";
    let pattern = format!(
        r"(?:^|[^A-Za-z0-9_.-])(?i-u:{})(?:(?:{gap})(?-u:\b)({VERSION})| ?(?:version|版本)[:： ]*([0-9]{{4,5}}))(?-u:\b)",
        spellings.replace("驱动", "(?u:驱动)")
    );
    let found = Regex::new(&pattern).ok()?.captures(text)?;
    match found.get(1) {
        Some(version) => Some(version.as_str().replace("build ", "b")),
        None => Some(format!("b{}", &found[2])),
    }
}

fn fixed_version(sentence: &str) -> Option<String> {
    let found =
        regex!(&format!(r"{BEFORE_FIXED_VERSION}({VERSION})|({VERSION})`? ?(?:版本)?中?已"))
            .captures(sentence)?;
    Some(found.get(1).or(found.get(2))?.as_str().replace("build ", "b"))
}
