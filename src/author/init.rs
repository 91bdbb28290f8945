//! `init`: the files of a new knowledge base.

use std::path::Path;

use anyhow::{Context, Result};

use crate::corpus::CONFIG_FILE;
use crate::record::Forge;
use crate::save::replace_file;

pub(super) const SCHEMA_FILE: &str = "site/incident.schema.json";

/// A file that this repository uses itself, or one from `scaffold/`.
macro_rules! file {
    ($path:literal) => {
        ($path, include_str!(concat!("../../", $path)))
    };
    ($path:literal from $name:literal) => {
        ($path, include_str!(concat!("../../scaffold/", $name)))
    };
}

const EXAMPLE: [(&str, &str); 3] = [
    file!("incidents/example-no-module-named-torch/incident.toml" from "example/incident.toml"),
    file!("incidents/example-no-module-named-torch/en.md" from "example/en.md"),
    file!("incidents/example-no-module-named-torch/zh.md" from "example/zh.md"),
];
const CONFIG: (&str, &str) = file!("site/config.toml" from "config.toml");

const SUPPORT: [(&str, &str); 4] = [
    file!(".gitignore" from "gitignore"),
    file!("site/incident.schema.json"),
    file!("CONTRIBUTING.md"),
    file!("CONTRIBUTING.zh.md"),
];
const GITHUB: &[(&str, &str)] = &[
    file!(".github/ISSUE_TEMPLATE/incident.yml"),
    file!(".github/pull_request_template.md"),
    file!(".github/actions/install-faultbook/action.yml"),
    file!(".github/workflows/check.yml"),
    file!(".github/workflows/deploy.yml"),
];
const GITLAB: &[(&str, &str)] = &[
    file!(".gitlab-ci.yml" from "gitlab-ci.yml"),
    file!(".gitlab/issue_templates/Incident.md" from "gitlab-issue.md"),
];

/// Says where the workflows get faultbook from.
const SOURCE: (&str, &str) = file!("site/faultbook-source.txt" from "faultbook-source.txt");
/// The release workflow sets this to the release that it builds.
const OWN_RELEASE: Option<&str> = option_env!("FAULTBOOK_SOURCE");

pub(crate) struct Started {
    /// Each file's path, and whether it was written; one that exists is left alone.
    pub(crate) files: Vec<(&'static str, bool)>,
    pub(crate) notes: Vec<String>,
}

/// Without a `forge`, no workflows are written.
pub(crate) fn init(folder: &Path, with_built_in: bool, forge: Option<Forge>) -> Result<Started> {
    let config = config(with_built_in, forge);
    let source = format!("{}{}\n", SOURCE.1, OWN_RELEASE.unwrap_or_default());
    let mut wanted = Vec::new();
    // A knowledge base in use wants any support files it lacks, but not the example back.
    let is_new = !folder.join(CONFIG_FILE).exists();
    if is_new {
        wanted.extend(EXAMPLE);
        wanted.push((CONFIG.0, &config));
    }
    wanted.extend(SUPPORT);
    if let Some(forge) = forge {
        wanted.extend(if forge == Forge::Gitlab { GITLAB } else { GITHUB });
        wanted.push((SOURCE.0, &source));
    }
    let mut files = Vec::new();
    for (name, text) in wanted {
        files.push((name, create(folder, name, text)?));
    }

    let mut notes = Vec::new();
    // Whoever starts without them may want them, and an existing configuration is never edited.
    if is_new != with_built_in {
        let line = "include = [\"builtin\"]";
        notes.push(format!("for the built-in records too, {CONFIG_FILE} needs the line {line}"));
    }
    if OWN_RELEASE.is_none() && files.contains(&(SOURCE.0, true)) {
        notes.push(format!("before the workflows can run, say in {} where faultbook is", SOURCE.0));
    }
    Ok(Started { files, notes })
}

/// The scaffold has each choice as a comment.
fn config(with_built_in: bool, forge: Option<Forge>) -> String {
    let mut config = CONFIG.1.to_owned();
    if with_built_in {
        config = config.replace("# include =", "include =");
    }
    if forge == Some(Forge::Gitlab) {
        config = config.replace("# forge =", "forge =").replace("github.com", "gitlab.com");
    }
    config
}

/// Returns whether the file was written.
fn create(folder: &Path, name: &str, text: &str) -> Result<bool> {
    if folder.join(name).symlink_metadata().is_ok() {
        return Ok(false);
    }
    replace_file(folder, name, text.as_bytes()).with_context(|| format!("cannot write {name}"))?;
    Ok(true)
}
