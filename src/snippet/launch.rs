//! A shell in a scratch folder, with a small environment.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::sandbox;
use super::watch::{Ended, watch};
use crate::corpus::Strings;
use crate::record::{Needs, Setting, Snippet};
use crate::text::{regex, shorten};

/// All that a snippet inherits: where tools and libraries are, and which devices to use.
const INHERITED: [&str; 16] = [
    "PATH",
    "LD_LIBRARY_PATH",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "CUDA_HOME",
    "CUDA_PATH",
    "CUDA_VISIBLE_DEVICES",
    "ROCM_PATH",
    "HIP_PATH",
    "HIP_VISIBLE_DEVICES",
    "ROCR_VISIBLE_DEVICES",
    "HSA_OVERRIDE_GFX_VERSION",
    "ASCEND_HOME_PATH",
    "ASCEND_OPP_PATH",
    "ASCEND_RT_VISIBLE_DEVICES",
    "SYSTEMROOT",
];
/// These make a snippet's output the same on any machine, and in the order it was printed.
const FIXED: [(&str, &str); 3] =
    [("LANG", "C.UTF-8"), ("NO_COLOR", "1"), ("PYTHONUNBUFFERED", "1")];
/// A packaged program often cannot tell its own version, but the package's record can.
const CONDA_VERSION: &str = r#"conda_version() {
    grep -l "\"bin/$1\"" "$(dirname "$(command -v "$1")")"/../conda-meta/*.json 2>/dev/null |
        sed -En 's|.*/(.*)-([^-]*)-[^-]*$|version \2 (conda package \1)|p' | grep .
}"#;
const QUERY_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_VERSION_CHARS: usize = 60;

pub(super) struct Launcher {
    scratch: TempDir,
    environment: BTreeMap<String, OsString>,
    sandbox: Option<sandbox::Access>,
}

impl Launcher {
    pub(super) fn unconfined() -> Result<Self> {
        Self::new(false, false)
    }

    /// `devices` says whether the sandbox, if there is one, lets the accelerators through.
    pub(super) fn new(sandboxed: bool, devices: bool) -> Result<Self> {
        let scratch =
            TempDir::with_prefix("faultbook-").context("cannot create a scratch folder")?;
        let home = scratch.path().to_owned();
        let sandbox = sandboxed.then(|| sandbox::Access { devices, paths: Vec::new() });
        let mut launcher = Self { scratch, environment: BTreeMap::new(), sandbox };
        for name in INHERITED {
            if let Some(value) = std::env::var_os(name) {
                launcher.set(name, value);
            }
        }
        for (name, value) in FIXED {
            launcher.set(name, value);
        }
        launcher.set("HOME", &home);
        launcher.set("TMPDIR", &home);
        Ok(launcher)
    }

    pub(super) fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.environment.insert(name.into(), value.into());
    }

    /// Sets a parameter to a path, which the sandbox may then read.
    pub(super) fn set_path(&mut self, name: &str, path: PathBuf) {
        self.set(name, &path);
        if let Some(access) = &mut self.sandbox {
            access.paths.push(path);
        }
    }

    pub(super) fn write_files(&self, snippet: &Snippet) -> Result<()> {
        for file in &snippet.files {
            let path = self.scratch.path().join(&file.name);
            std::fs::create_dir_all(path.parent().unwrap_or(self.scratch.path()))?;
            std::fs::write(&path, &file.text)
                .with_context(|| format!("cannot write {}", path.display()))?;
            #[cfg(unix)]
            std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        }
        Ok(())
    }

    pub(super) fn run(
        &self,
        script: &str,
        timeout: Duration,
        expected: &[String],
    ) -> Result<Ended> {
        let mut command = match &self.sandbox {
            Some(access) => sandbox::shell(self.scratch.path(), access),
            None => Command::new("sh"),
        };
        command
            .args(["-c", script])
            .current_dir(self.scratch.path())
            .env_clear()
            .envs(&self.environment);
        watch(command, self.scratch.path(), timeout, expected)
    }

    /// The output of a short command that succeeded.
    pub(super) fn ask(&self, script: &str) -> Result<Option<String>> {
        let ended = self.run(script, QUERY_TIMEOUT, &[])?;
        Ok((ended.exit == Some(0)).then_some(ended.tail))
    }

    /// Asks the same shell that would run the snippet, since the sandbox hides some programs.
    pub(super) fn missing(&self, needs: &Needs, strings: &Strings) -> Result<Vec<String>> {
        let mut missing = Vec::new();
        for (test, reason) in tests(needs, strings) {
            if self.ask(&test)?.is_none() {
                missing.push(reason);
            }
        }
        Ok(missing)
    }

    pub(super) fn versions(&self, needs: &Needs) -> Result<Vec<Setting>> {
        let programs = needs.commands.iter().map(|name| {
            (name, format!("{CONDA_VERSION}; conda_version {name} || {name} --version"))
        });
        let modules = needs.python.iter().map(|name| {
            (name, format!("python3 -c 'import {name} as m; print(\"version\", m.__version__)'"))
        });
        let mut versions = Vec::new();
        for (name, query) in programs.chain(modules) {
            let answer = self.ask(&query)?.unwrap_or_default();
            if let Some(value) = version_in(&answer) {
                versions.push(Setting { name: name.clone(), value });
            }
        }
        Ok(versions)
    }
}

/// What follows the word "version" or "release", or else the first number with a dot.
fn version_in(answer: &str) -> Option<String> {
    let labelled = regex!(r"(?i)(?:release|version) *:? +(\d[.\d].*)").captures(answer);
    let found = labelled.or_else(|| regex!(r"(\d+\.\d+[^\s)]*)").captures(answer))?;
    Some(shorten(found[1].trim(), MAX_VERSION_CHARS))
}

/// For each program and module, a shell test and what to say if it fails. Reading a record has
/// confined the names to characters that a shell takes literally.
pub(super) fn tests(needs: &Needs, strings: &Strings) -> Vec<(String, String)> {
    let mut tests = Vec::new();
    for name in &needs.commands {
        tests.push((format!("command -v {name}"), strings.fill("reason", "command", "name", name)));
    }
    for name in &needs.python {
        let test = format!(
            "python3 -c 'import importlib.util as u, sys; sys.exit(not u.find_spec(\"{name}\"))'"
        );
        tests.push((test, strings.fill("reason", "module", "name", name)));
    }
    tests
}
