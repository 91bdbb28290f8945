//! The one way from files to a `Corpus`, which admits only records without errors.
//!
//! There are three stages, and a command goes as far as it needs:
//!
//! 1. `Checker::corpus` reads the files, and checks each record alone and against the others.
//! 2. `Checker::site` does that, then tries the templates.
//! 3. `slow_checks` asks the index whether each record is found when it should be, and reads the files
//!    that no page shows. `build` writes the pages first, and `serve` shows them first.
//!
//! The search cache renders nothing, so `searchable` goes from the first stage to the third.

mod duplicates;
mod files;
mod included;
mod match_tests;
mod names;
mod portable;
mod privacy;
mod records;
mod references;
mod samples;
mod signatures;
mod translation;
mod wording;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::prelude::*;

use self::included::Joined;
use self::names::{Memo, Names};
pub(crate) use self::portable::portability_fault;
pub(crate) use self::records::Report;
#[cfg(any(test, feature = "fuzz"))]
pub(crate) use self::records::check_alone;
use self::records::{CheckedRecords, Reading};
use crate::catalog::Catalog;
use crate::corpus::{
    CONFIG_FILE, Collection, Config, Corpus, FORMAT, Links, Shelf, Strings, read_pages,
};
use crate::diagnostic::{Diagnostic, has_errors};
use crate::index::Index;
use crate::input::Folder;
use crate::record::{Lang, Record};
use crate::site::{Options, Site};

/// Checks a knowledge base. A later run reads only the records that it was told to forget.
pub(crate) struct Checker {
    root: PathBuf,
    with_drafts: bool,
    report: Report,
    /// As in `Reading`. Only `searchable` knows of any.
    passed: HashSet<String>,
    shelves: BTreeMap<Shelf, CheckedRecords>,
    name_memo: Memo,
}

impl Checker {
    pub(crate) fn new(root: &Path, with_drafts: bool) -> Self {
        Self {
            root: root.into(),
            with_drafts,
            report: Report::Everything,
            passed: HashSet::new(),
            shelves: BTreeMap::new(),
            name_memo: Memo::default(),
        }
    }

    /// `name` is the record's folder.
    pub(crate) fn forget(&mut self, name: &str) {
        self.shelves.entry(Shelf::Own).or_default().forget(name);
        self.name_memo.forget(name);
    }

    /// A change to the catalog calls for this.
    pub(crate) fn forget_all(&mut self) {
        self.shelves.clear();
        self.name_memo = Memo::default();
    }

    /// There is no corpus if the configuration cannot be read at all.
    pub(crate) fn corpus(&mut self, faults: &mut Vec<Diagnostic>) -> Option<Corpus> {
        let root = &self.root.clone();
        let config = Config::read(root, faults)?;
        let strings =
            Lang::ALL.iter().map(|&lang| (lang, Strings::read(root, lang, faults))).collect();
        let page_folder = Folder::open(root, "site/pages", faults);
        let pages = read_pages(&page_folder, config.languages[0], faults);
        portable::check_folder(&page_folder, faults);
        let (all, catalog) = self.read_shelves(&config, faults);

        let with_drafts = self.with_drafts;
        let names = Names { listed: &catalog, memo: &self.name_memo, report: self.report };
        faults.extend(names.check(&all.records));
        let with_pages = all.records.iter();
        let with_pages =
            with_pages.filter(|it| is_wanted(it, with_drafts) && !has_errors(&it.faults));
        let catalog = names.extended(with_pages, faults);
        references::check(&all, &catalog, &pages, &page_folder, faults);
        included::drop_warnings(&config, faults);

        let broken = broken_records(&config, faults);
        let (mut records, mut left_out): (Vec<_>, Vec<_>) =
            all.records.into_iter().partition(|record| {
                is_wanted(record, with_drafts) && !broken.contains(&record.folder.label_of(""))
            });
        left_out.extend(all.displaced);
        sort_for_collection(&mut records);
        let incidents = records.iter().map(|record| Arc::clone(&record.incident)).collect();
        let collection = Collection { format: FORMAT, config, catalog, incidents };
        Some(Corpus {
            root: root.clone(),
            links: Links::new(&collection, &records),
            collection,
            records,
            left_out,
            strings,
            pages,
            page_folder,
        })
    }

    /// The records and the catalog, each joined with those that the configuration includes.
    fn read_shelves(&mut self, config: &Config, faults: &mut Vec<Diagnostic>) -> (Joined, Catalog) {
        let root = &self.root;
        let languages = &config.languages;
        let passed = &self.passed;
        let reading = Reading {
            root,
            shelf: &Shelf::Own,
            origin: None,
            languages,
            report: self.report,
            passed,
        };
        let mut own = Vec::new();
        for checked in self.shelves.entry(Shelf::Own).or_default().refresh(&reading, faults) {
            faults.extend_from_slice(&checked.faults);
            own.extend(checked.record.clone());
        }
        let mut all = Joined::new(own, self.with_drafts);
        let mut catalogs = vec![Shelf::Own.base()];
        for shelf in &config.include {
            let Some(origin) = included::origin(root, shelf, faults) else { continue };
            let reading =
                Reading { shelf, origin: Some(origin), report: Report::Errors, ..reading };
            let records = self.shelves.entry(shelf.clone()).or_default();
            all.include(records.refresh(&reading, faults), faults);
            if *shelf != Shelf::BuiltIn {
                catalogs.insert(0, shelf.base());
            }
        }
        (all, Catalog::read(root, &catalogs, faults))
    }

    /// The site, with every check done but those of `slow_checks`. There is none if there is no
    /// corpus, or if the templates do not compile.
    pub(crate) fn site(&mut self, options: &Options, faults: &mut Vec<Diagnostic>) -> Option<Site> {
        let corpus = self.corpus(faults)?;
        faults.extend(privacy::check_site_files(&corpus.root));
        let site = Site::new(corpus, options, faults)?;
        faults.extend(site.try_templates());
        Some(site)
    }
}

/// The checks that take long on a large site. This builds the search index unless the site has it.
pub(crate) fn slow_checks(site: &Site) -> Result<Vec<Diagnostic>> {
    let index = site.index()?;
    let mut faults = failed_tests(&site.corpus.records, index)?;
    faults.extend(duplicates::check(&site.corpus, index)?);
    faults.extend(samples::only_wrappers(&site.corpus, index));
    faults.extend(signatures::check(&site.corpus)?);
    faults.extend(privacy::check_scratch_files(&site.corpus));
    included::drop_warnings(site.corpus.config(), &mut faults);
    Ok(faults)
}

/// An included record's tests are not run, since the team's own records may rightly outdo it.
fn failed_tests(records: &[Arc<Record>], index: &Index) -> Result<Vec<Diagnostic>> {
    let own = records.par_iter().filter(|record| record.incident.origin.is_none());
    let tested = own.map(|record| match_tests::run(record, index));
    Ok(tested.collect::<Result<Vec<_>>>()?.concat())
}

pub(crate) struct Searchable {
    pub(crate) index: Index,
    /// The labels of the folders of records that have no error of their own.
    pub(crate) passed: HashSet<String>,
}

/// The index of the records that are neither drafts nor have errors.
///
/// `make_index` is given those, and how many records were left out for their errors. It is called
/// again if a record fails its own `[tests]`, which only an index can show.
///
/// `passed` is what an earlier call gave, less the folders that have changed since. Those records
/// are checked only against the others.
pub(crate) fn searchable(
    root: &Path,
    passed: HashSet<String>,
    make_index: impl Fn(&Collection, usize) -> Result<Index>,
) -> Result<Searchable> {
    let mut faults = Vec::new();
    let corpus =
        Checker { report: Report::Errors, passed, ..Checker::new(root, false) }.corpus(&mut faults);
    if let Some(fault) = faults.iter().find(|fault| fault.is_error() && fault.file == CONFIG_FILE) {
        bail!("{CONFIG_FILE} cannot be used\n{}", fault.layout(false));
    }
    let Some(Corpus { mut collection, records, .. }) = corpus else {
        bail!("{CONFIG_FILE} cannot be used");
    };

    let passed = records.iter().map(|record| record.folder.label_of("")).collect();
    let index = make_index(&collection, broken_records(&collection.config, &faults).len())?;
    let failures = failed_tests(&records, &index)?;
    if failures.is_empty() {
        return Ok(Searchable { index, passed });
    }
    // Windows cannot replace the files of an index that is open.
    drop(index);
    faults.extend(failures);
    let broken = broken_records(&collection.config, &faults);
    let sound = records.iter().filter(|record| !broken.contains(&record.folder.label_of("")));
    collection.incidents = sound.map(|record| Arc::clone(&record.incident)).collect();
    Ok(Searchable { index: make_index(&collection, broken.len())?, passed })
}

fn is_wanted(record: &Record, with_drafts: bool) -> bool {
    with_drafts || !record.incident.facts.draft
}

/// The incidents, newest first, and then the guides. Records of one day stay in the order of their ids.
fn sort_for_collection(records: &mut [Arc<Record>]) {
    records.sort_by_cached_key(|record| {
        let facts = &record.incident.facts;
        (facts.is_guide(), Reverse(facts.date.clone()))
    });
}

/// The labels of the records' folders that hold an error, whichever check found it.
fn broken_records(config: &Config, faults: &[Diagnostic]) -> BTreeSet<String> {
    let mut broken = BTreeSet::new();
    for shelf in [&Shelf::Own].into_iter().chain(&config.include) {
        let prefix = shelf.base() + "incidents/";
        for fault in faults.iter().filter(|fault| fault.is_error()) {
            let name = fault.file.strip_prefix(&prefix).and_then(|rest| rest.split('/').next());
            broken.extend(name.map(|name| format!("{prefix}{name}")));
        }
    }
    broken
}

/// The records in the binary, for use outside any knowledge base.
pub(crate) fn built_in() -> Collection {
    let root = Path::new("");
    let reading = Reading {
        root,
        shelf: &Shelf::BuiltIn,
        origin: None,
        languages: Lang::ALL,
        report: Report::Errors,
        passed: &HashSet::new(),
    };
    let mut shelf = CheckedRecords::default();
    let sound = shelf.refresh(&reading, &mut Vec::new()).filter(|it| !has_errors(&it.faults));
    let mut records: Vec<_> = sound.filter_map(|checked| checked.record.clone()).collect();
    records.retain(|record| is_wanted(record, false));
    sort_for_collection(&mut records);
    Collection {
        format: FORMAT,
        config: Config::built_in(),
        catalog: Catalog::read(root, &[], &mut Vec::new()),
        incidents: records.iter().map(|record| Arc::clone(&record.incident)).collect(),
    }
}

#[cfg(any(test, feature = "fuzz"))]
pub(crate) fn fixture() -> Corpus {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/kb");
    Checker::new(&root, false).corpus(&mut Vec::new()).expect("the fixture loads")
}
