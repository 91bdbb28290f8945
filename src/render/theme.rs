//! Templates and assets: the built-in ones, overridden by the knowledge base's own.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use include_dir::{Dir, include_dir};
use tera::{Context, Tera};

use super::search_assets;
use crate::diagnostic::{Code, Diagnostic};
use crate::input::{Folder, packed_files};
use crate::text::{digest, printable, regex};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// An overriding template can extend the one it replaces under this prefix.
const BUILT_IN: &str = "faultbook/";
/// More than most pages take. Room that stays unused costs nothing, whereas growing copies.
const PAGE_BYTES: usize = 48 << 10;

pub(crate) struct Theme {
    tera: Tera,
    pub(crate) assets: BTreeMap<String, Cow<'static, [u8]>>,
    /// Changes with any asset, so that browsers drop their cached copies.
    pub(crate) version: String,
    pub(crate) has_own_templates: bool,
}

impl Theme {
    pub(crate) fn read(root: &Path, faults: &mut Vec<Diagnostic>) -> Option<Self> {
        let assets = read_assets(root, faults);
        let own_templates = read_own_templates(root, faults);
        let has_own_templates = !own_templates.is_empty();
        match compile(own_templates) {
            Ok(tera) => {
                Some(Self { tera, version: digest(assets.values()), assets, has_own_templates })
            }
            Err(error) => {
                faults.push(template_fault(&error));
                None
            }
        }
    }

    /// Adds what search needs in a page that is opened by `file://`.
    pub(crate) fn add_offline_assets(&mut self) {
        search_assets::add_offline_engine(&mut self.assets);
    }

    pub(crate) fn render(
        &self,
        template: &str,
        context: &Context,
    ) -> Result<Vec<u8>, Box<Diagnostic>> {
        let mut page = Vec::with_capacity(PAGE_BYTES);
        let written = self.tera.render_to(template, context, &mut page);
        written.map_err(|error| Box::new(template_fault(&error)))?;
        Ok(page)
    }
}

fn read_assets(root: &Path, faults: &mut Vec<Diagnostic>) -> BTreeMap<String, Cow<'static, [u8]>> {
    let mut assets: BTreeMap<_, _> = packed_files(&ASSETS)
        .into_iter()
        .map(|(name, bytes)| (name, Cow::Borrowed(bytes)))
        .collect();
    let own = Folder::open(root, "assets", faults);
    for name in own.files() {
        match own.bytes(name) {
            Ok(bytes) => {
                assets.insert(name.into(), bytes.into());
            }
            Err(fault) => faults.push(*fault),
        }
    }
    // Type declarations serve the type checker, and no browser.
    assets.retain(|name, _| !name.ends_with(".d.ts"));
    search_assets::add_retired_scripts(&mut assets);
    search_assets::add_notices(&mut assets);
    assets
}

/// Each name with its text.
fn read_own_templates(root: &Path, faults: &mut Vec<Diagnostic>) -> Vec<(String, String)> {
    let folder = Folder::open(root, "templates", faults);
    let mut templates = Vec::new();
    for name in folder.files() {
        if let Some(source) = folder.text(name, faults) {
            templates.push((name.into(), source.text));
        }
    }
    templates
}

fn compile(own_templates: Vec<(String, String)>) -> Result<Tera, tera::Error> {
    let built_in = packed_files(&TEMPLATES).into_iter().map(|(name, bytes)| {
        (format!("{BUILT_IN}{name}"), String::from_utf8_lossy(bytes).into_owned())
    });
    let mut tera = Tera::new();
    tera.set_fallback_prefixes([BUILT_IN])?;
    tera.add_raw_templates(built_in.chain(own_templates))?;
    Ok(tera)
}

/// tera lays its errors out as text, with the place after an arrow.
fn template_fault(error: &tera::Error) -> Diagnostic {
    let report = printable(&error.to_string());
    let message = report.lines().next().unwrap_or_default().trim_start_matches("error: ");
    let Some((_, [file, line, column])) =
        regex!(r"--> (\S+):(\d+):(\d+)").captures(&report).map(|found| found.extract())
    else {
        return Diagnostic::new(Code::Template, "templates", &report);
    };
    let fault = Diagnostic::new(Code::Template, format!("templates/{file}"), message);
    Diagnostic { line: line.parse().unwrap_or(1), column: column.parse().unwrap_or(1), ..fault }
}
