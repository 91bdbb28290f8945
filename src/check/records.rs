//! Reads each record and runs the checks that need no other. The results are kept, so that a save
//! under `serve` costs one record's work.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::{files, portable, samples, translation, wording};
use crate::corpus::Shelf;
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::record::{Lang, Origin, Record};

/// The records of one shelf.
#[derive(Default)]
pub(super) struct CheckedRecords {
    /// The site's languages at the time of checking. They decide which translations are missing.
    languages: Vec<Lang>,
    by_folder: BTreeMap<String, Checked>,
}

pub(super) struct Checked {
    /// `None` if the folder's name is no id.
    pub(super) record: Option<Arc<Record>>,
    pub(super) faults: Vec<Diagnostic>,
}

/// Which faults someone will see.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Report {
    Everything,
    /// The costly checks that can only warn are left out.
    Errors,
}

/// How to read the records of a shelf.
pub(super) struct Reading<'a> {
    pub(super) root: &'a Path,
    pub(super) shelf: &'a Shelf,
    pub(super) origin: Option<Origin>,
    pub(super) languages: &'a [Lang],
    pub(super) report: Report,
    /// The labels of the folders in which `check_alone` is known to find no error.
    pub(super) passed: &'a HashSet<String>,
}

impl CheckedRecords {
    pub(super) fn forget(&mut self, name: &str) {
        self.by_folder.remove(name);
    }

    /// Every record in the order of their ids, including drafts and those with errors.
    pub(super) fn refresh(
        &mut self,
        reading: &Reading,
        faults: &mut Vec<Diagnostic>,
    ) -> impl Iterator<Item = &Checked> + use<'_> {
        if self.languages != reading.languages {
            self.languages = reading.languages.to_vec();
            self.by_folder.clear();
        }
        let names = reading.shelf.record_folders(reading.root).unwrap_or_else(|error| {
            let folder = reading.shelf.base() + "incidents";
            let message = format!("cannot list the records: {error}");
            faults.push(Diagnostic::new(Code::Unreadable, folder, message));
            Vec::new()
        });
        self.by_folder.retain(|name, _| names.binary_search(name).is_ok());
        let unread = names.par_iter().filter(|name| !self.by_folder.contains_key(*name));
        let read: Vec<_> = unread.map(|name| (name.clone(), reading.read(name))).collect();
        self.by_folder.extend(read);
        self.by_folder.values()
    }
}

impl Reading<'_> {
    fn read(&self, name: &str) -> Checked {
        let mut record = match self.shelf.record(self.root, name, self.origin.clone()) {
            Ok(record) => record,
            Err(fault) => return Checked { record: None, faults: vec![*fault] },
        };
        // The built-in records were checked before they were built in.
        let has_passed =
            *self.shelf == Shelf::BuiltIn || self.passed.contains(&record.folder.label_of(""));
        let faults = if has_passed {
            record.faults.clone()
        } else {
            check_alone(&record, self.languages, self.report)
        };
        record.forget_checked_text();
        Checked { faults, record: Some(Arc::new(record)) }
    }
}

/// Every fault that shows in one record's own folder, those found in reading it included.
pub(crate) fn check_alone(record: &Record, languages: &[Lang], report: Report) -> Vec<Diagnostic> {
    let mut faults = record.faults.clone();
    files::check(record, &mut faults);
    wording::check_encoding(record, &mut faults);
    if report == Report::Everything {
        portable::check(record, &mut faults);
        wording::check(record, &mut faults);
    }
    // On a record that was read only in part, these would repeat its errors in other words.
    if !has_errors(&record.faults) {
        samples::check(record, &mut faults);
        if report == Report::Everything {
            translation::check(record, languages, &mut faults);
        }
    }
    faults
}
