//! Looking things up in a knowledge base, a published site or the built-in records, through a
//! cached index.

mod connection;
mod download;
mod local;
mod passed;
mod remote;
mod reply;

use std::path::PathBuf;

use anyhow::{Result, bail};

pub(crate) use self::remote::without_login;
pub(crate) use self::reply::{Place, Reply, ReplyGuide, ReplyHit};
use crate::catalog::Kind;
use crate::check;
use crate::corpus::Strings;
use crate::diagnose::{Query, diagnose};
use crate::index::{Cache, Index};
use crate::log::Analysis;
use crate::log::redact::OwnNames;
use crate::record::Lang;
use crate::render::document;
use crate::text::{closest, did_you_mean};

/// Where the user sets no limit. It is enough to name every incident of an ambiguous verdict.
const USUAL_HITS: usize = 5;

#[derive(Debug, Clone)]
pub(crate) enum Origin {
    /// A knowledge base's root.
    Local(PathBuf),
    /// A published site's address, or a built folder.
    Site(String),
    /// The records in the binary.
    BuiltIn,
}

pub(crate) struct Lookup {
    pub(crate) index: Index,
    /// What the user should know about the answers, such as that they come from an old copy.
    pub(crate) notices: Vec<String>,
}

pub(crate) struct Question<'a> {
    pub(crate) log: &'a Analysis,
    /// A name to narrow the search to, for each of `Kind::ALL`.
    pub(crate) filters: [Option<String>; 3],
    pub(crate) lang: Lang,
    pub(crate) limit: usize,
}

impl<'a> Question<'a> {
    /// With no filters, and the usual limit.
    pub(crate) fn new(log: &'a Analysis, lang: Lang) -> Self {
        Self { log, filters: Default::default(), lang, limit: USUAL_HITS }
    }
}

impl Lookup {
    pub(crate) fn open(origin: &Origin) -> Result<Self> {
        let mut notices = Vec::new();
        let index = match origin {
            Origin::Local(root) => local::index(root)?,
            Origin::Site(site) => remote::index(site, &mut notices)?,
            Origin::BuiltIn => built_in_index()?,
        };
        if index.header.broken > 0 {
            notices.push(format!(
                "{} record(s) have errors and were left out; run `faultbook check`",
                index.header.broken
            ));
        }
        Ok(Self { index, notices })
    }

    pub(crate) fn search(&self, question: &Question) -> Result<Reply> {
        let catalog = &self.index.header.catalog;
        let mut filters = Vec::new();
        for (kind, name) in Kind::ALL.into_iter().zip(&question.filters) {
            let Some(name) = name.as_ref().filter(|name| !name.is_empty()) else { continue };
            let Some(topic) = catalog.find(kind, name) else {
                let hint = did_you_mean(catalog.suggest(kind, name));
                bail!("`{name}` is not in the {} catalog{hint}", kind.as_str());
            };
            filters.push(catalog.path(topic));
        }
        let own_names = OwnNames::of_this_machine();
        let query = Query { filters: &filters, limit: question.limit, own_names: Some(&own_names) };
        let answer = diagnose(&self.index, question.log, &query)?;
        Reply::new(answer, question, &self.index)
    }

    /// The incident as Markdown, or else why there is none.
    pub(crate) fn show(&self, id: &str, lang: Lang) -> Result<Result<String, String>> {
        if let Some(incident) = self.index.incident(id)? {
            let config = &self.index.header.config;
            return Ok(Ok(document(&incident, lang, config, &Strings::built_in(lang))));
        }
        let ids = self.index.ids()?;
        let starting = ids.iter().map(String::as_str).find(|known| known.starts_with(id));
        let hint = did_you_mean(starting.or_else(|| closest(id, ids.iter().map(String::as_str))));
        Ok(Err(format!("there is no incident `{id}`{hint}")))
    }
}

fn built_in_index() -> Result<Index> {
    // The records change only with the program, which every cache's key includes.
    let cache = Cache::of_user("builtin");
    cache.open_or("", || cache.index(&check::built_in(), 0))
}
