//! `Site`: the bytes that belong at each path of the plan.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, OnceLock, mpsc};

use anyhow::Result;
use rayon::prelude::*;

use super::address::{Addresses, SEARCH_FOLDER};
use super::edition::{Edition, Reused};
use super::incident_ref::IncidentRef;
use super::plan::{FEED_TEMPLATE, File, Plan, SITEMAP_TEMPLATE};
use super::{aliases, copies, views};
use crate::corpus::{Collection, Corpus, as_base};
use crate::diagnostic::{self, Diagnostic};
use crate::index::{self, Cache, Index, Sink};
use crate::record::Lang;
use crate::render::Theme;

/// More than most records take.
const EXPORTED_BYTES_A_RECORD: usize = 16 << 10;

#[derive(Debug, Clone, Default)]
pub(crate) struct Options {
    pub(crate) base_url: Option<String>,
    /// Links name `index.html`, which `file://` needs.
    pub(crate) offline: bool,
}

pub(crate) struct Site {
    pub(crate) corpus: Corpus,
    theme: Theme,
    addresses: Addresses,
    plan: Plan,
    languages: BTreeMap<Lang, Converted>,
    index: OnceLock<Result<Index, Arc<anyhow::Error>>>,
}

/// What the pages of one language share. Converting it for tera is costly, so that is done once.
struct Converted {
    variables: tera::Context,
    reused: Reused,
}

/// A template that failed while rendering: a fault in content, found late.
#[derive(Debug)]
pub(crate) struct ContentFault(pub(crate) Box<Diagnostic>);

impl std::fmt::Display for ContentFault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0.layout(false))
    }
}

impl std::error::Error for ContentFault {}

impl Site {
    /// `None` if the templates do not compile.
    pub(crate) fn new(
        mut corpus: Corpus,
        options: &Options,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        if let Some(url) = &options.base_url {
            corpus.collection.config.base_url = as_base(url);
        }
        let mut theme = Theme::read(&corpus.root, faults)?;
        if options.offline {
            theme.add_offline_assets();
        }
        let addresses =
            Addresses { base_url: corpus.config().base_url.clone(), offline: options.offline };
        let mut plan = Plan::new(&corpus, &theme);
        aliases::add_redirects(&corpus, &mut plan.files, faults);

        let mut languages = BTreeMap::new();
        for &lang in &corpus.config().languages {
            let reused = Reused::new(&corpus);
            let edition = Edition {
                lang,
                corpus: &corpus,
                plan: &plan,
                addresses: &addresses,
                reused: &reused,
            };
            let variables = views::shared(&edition, &theme.version);
            languages.insert(lang, Converted { variables, reused });
        }
        Some(Self { corpus, theme, addresses, plan, languages, index: OnceLock::new() })
    }

    /// Built on first use, which lets `serve` reload a page before anyone searches.
    pub(crate) fn index(&self) -> Result<&Index> {
        self.index_by(|collection| Index::in_memory(collection, 0))
    }

    /// Builds the index from the documents that an earlier command left, and leaves them in turn.
    pub(crate) fn index_through_cache(&self) -> Result<&Index> {
        let cache = Cache::of_knowledge_base(&self.corpus.root);
        let _turn = cache.take_turn();
        self.index_by(|collection| cache.index(collection, 0))
    }

    fn index_by(&self, make: impl FnOnce(&Collection) -> Result<Index>) -> Result<&Index> {
        let built = self.index.get_or_init(|| make(&self.corpus.collection).map_err(Arc::new));
        built.as_ref().map_err(|error| anyhow::anyhow!("cannot build the search index: {error:#}"))
    }

    /// Every path but those below `search/`.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.plan.files.keys().map(String::as_str)
    }

    /// Hands over each file below `search/`, by its path from the site's root.
    pub(super) fn export_index(&self, sink: Sink) -> Result<()> {
        index::export(self.index()?, &self.corpus.collection, &|name, bytes| {
            sink(&format!("{SEARCH_FOLDER}/{name}"), bytes)
        })
    }

    /// All files below `search/`, by their path.
    pub(crate) fn search_files(&self) -> Result<HashMap<String, Vec<u8>>> {
        let (sender, made) = mpsc::channel();
        self.export_index(&|path, bytes| Ok(sender.send((path.to_owned(), bytes))?))?;
        Ok(made.try_iter().collect())
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.plan.files.contains_key(path)
    }

    pub(crate) fn render(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let Some(file) = self.plan.files.get(path) else { return Ok(None) };
        let bytes = match file {
            File::Page(lang, page) => {
                let own = views::page(&self.edition(*lang), path, page);
                self.fill(page.template(), &self.with_shared(*lang, own))?
            }
            File::Feed(lang) => {
                let own = views::feed(&self.edition(*lang));
                self.fill(FEED_TEMPLATE, &self.with_shared(*lang, own))?
            }
            File::Sitemap => {
                self.fill(SITEMAP_TEMPLATE, &views::sitemap(&self.default_edition()))?
            }
            File::SitemapPart(part) => {
                self.fill(SITEMAP_TEMPLATE, &views::sitemap_part(&self.default_edition(), *part))?
            }
            File::Copy(lang, page) => copies::markdown_copy(&self.edition(*lang), page).into(),
            File::LlmsText => copies::llms_text(&self.default_edition()).into(),
            File::Export => self.export()?,
            File::PackedExport => pack(&self.export()?)?,
            File::Script { incident, snippet, lang } => {
                self.script(*incident, *snippet, *lang).into()
            }
            File::Asset(name) => self.theme.assets[name].to_vec(),
            File::Attachment(folder, name) => folder.bytes(name).map_err(ContentFault)?,
            File::Text(text) => text.clone().into(),
        };
        Ok(Some(bytes))
    }

    /// Renders one file with each template. That is quick, and finds most of the faults that only
    /// rendering shows. The built-in templates need no trial.
    pub(crate) fn try_templates(&self) -> Vec<Diagnostic> {
        if !self.theme.has_own_templates {
            return Vec::new();
        }
        let mut tried = HashSet::new();
        let mut samples = Vec::new();
        for (path, template) in self.templated_files() {
            if tried.insert(template) {
                samples.push(path);
            }
        }
        distinct(samples.into_iter().filter_map(|path| self.fault_in(path)).collect())
    }

    /// The faults that `try_templates` misses and that would still stop a build: those in a branch
    /// that only some pages take. It renders every page, unless all templates are built in.
    pub(crate) fn try_remaining_pages(&self) -> Vec<Diagnostic> {
        if !self.theme.has_own_templates {
            return Vec::new();
        }
        let paths: Vec<_> = self.templated_files().map(|(path, _)| path).collect();
        let mut faults =
            distinct(paths.into_par_iter().filter_map(|path| self.fault_in(path)).collect());
        let reported = self.try_templates();
        faults.retain(|fault| !reported.iter().any(|other| is_same_line(fault, other)));
        faults
    }

    /// Each path that is made with a template, and that template.
    fn templated_files(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.plan.files.iter().filter_map(|(path, file)| Some((path.as_str(), file.template()?)))
    }

    fn fault_in(&self, path: &str) -> Option<Diagnostic> {
        let error = self.render(path).err()?;
        let ContentFault(fault) = error.downcast().ok()?;
        Some(*fault)
    }

    fn edition(&self, lang: Lang) -> Edition<'_> {
        Edition {
            lang,
            corpus: &self.corpus,
            plan: &self.plan,
            addresses: &self.addresses,
            reused: &self.languages[&lang].reused,
        }
    }

    /// For the files that all languages share.
    fn default_edition(&self) -> Edition<'_> {
        self.edition(self.corpus.config().languages[0])
    }

    fn with_shared(&self, lang: Lang, own: tera::Context) -> tera::Context {
        let mut variables = self.languages[&lang].variables.clone();
        variables.extend(own);
        variables
    }

    fn fill(&self, template: &str, variables: &tera::Context) -> Result<Vec<u8>, ContentFault> {
        self.theme.render(template, variables).map_err(ContentFault)
    }

    pub(super) fn export(&self) -> Result<Vec<u8>> {
        // Room that stays unused costs nothing, whereas growing copies what is there.
        let mut json = Vec::with_capacity(self.corpus.records.len() * EXPORTED_BYTES_A_RECORD);
        serde_json::to_writer(&mut json, &self.corpus.collection)?;
        Ok(json)
    }

    fn script(&self, at: IncidentRef, snippet: usize, lang: Lang) -> String {
        let incident = &self.corpus[at].incident;
        let config = self.corpus.config();
        // A site without English pages has the English script's address too, in its own language.
        let lang = config.nearest_language(lang);
        let script = crate::snippet::Script {
            snippet: &incident.facts.snippets[snippet],
            page: &config.incident_url(&incident.id, lang),
            catalog: self.corpus.catalog(),
            strings: &self.corpus.strings[&lang],
        };
        script.file()
    }
}

pub(super) fn pack(export: &[u8]) -> Result<Vec<u8>> {
    Ok(zstd::bulk::compress(export, zstd::DEFAULT_COMPRESSION_LEVEL)?)
}

/// One faulty line of a template fails many pages, and is reported once.
fn distinct(mut faults: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostic::sort(&mut faults);
    faults.dedup_by(|a, b| is_same_line(a, b));
    faults
}

fn is_same_line(a: &Diagnostic, b: &Diagnostic) -> bool {
    a.file == b.file && a.line == b.line
}

#[cfg(test)]
mod tests {
    use super::super::plan::{Page, sitemap_parts};
    use super::*;

    fn read(site: &Site, path: &str) -> String {
        String::from_utf8(site.render(path).unwrap().unwrap()).unwrap()
    }

    #[test]
    fn a_long_sitemap_is_split_and_loses_no_page() {
        let mut site =
            Site::new(crate::check::fixture(), &Default::default(), &mut Vec::new()).unwrap();
        let own = read(&site, "sitemap.xml").matches("<url>").count();
        let files = &mut site.plan.files;
        files.extend((0..50_001).map(|n| (format!("en/{n}/"), File::Page(Lang::En, Page::Home))));
        files.extend(sitemap_parts(&site.corpus, files));

        let index = read(&site, "sitemap.xml");
        assert!(index.contains("<loc>https://example.org/a/b/sitemap-1.xml</loc>"));
        assert!(!index.contains("<url>"));
        let sizes = ["sitemap-0.xml", "sitemap-1.xml"]
            .map(|part| read(&site, part).matches("<url>").count());
        assert_eq!(sizes, [40_000, own + 10_001]);
    }
}
