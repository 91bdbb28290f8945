//! A new record's `incident.toml`, with comments that say what the author must still decide.

use crate::record::{Alias, ErrorSample, Facts, Genre, PLACEHOLDER};

const SYMPTOMS: &str = "crash | hang | wrong-output | slowdown | out-of-memory | load-failure | build-failure | request-failure";

pub(super) fn text(facts: &Facts) -> String {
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
