//! What the commands that check records say about them.

use std::sync::Arc;

use super::terminal::{self, BAD, CAUTION, GOOD, paint, plural};
use crate::diagnostic::Diagnostic;
use crate::record::Record;

/// Where warnings are not what was asked for, they must not bury the result.
const MAX_PASSING_WARNINGS: usize = 5;

/// "12 incidents", or "12 incidents and 1 guide".
pub(super) fn census<'a>(records: impl IntoIterator<Item = &'a Arc<Record>>) -> String {
    let (guides, incidents): (Vec<_>, Vec<_>) =
        records.into_iter().partition(|record| record.incident.facts.is_guide());
    let incidents = plural(incidents.len(), "incident");
    if guides.is_empty() {
        return incidents;
    }
    format!("{incidents} and {}", plural(guides.len(), "guide"))
}

/// Prints every error and the first few warnings to stderr.
pub(super) fn report_in_passing(faults: &[Diagnostic]) {
    let (errors, warnings): (Vec<_>, Vec<_>) = faults.iter().partition(|fault| fault.is_error());
    for fault in warnings.iter().take(MAX_PASSING_WARNINGS).chain(&errors) {
        terminal::message(&(fault.layout(true) + "\n"));
    }
    if warnings.len() > MAX_PASSING_WARNINGS {
        terminal::note(&format!("`faultbook check` lists all {} warnings", warnings.len()));
    }
}

pub(super) fn tally(faults: &[Diagnostic]) -> String {
    let errors = faults.iter().filter(|fault| fault.is_error()).count();
    let style = if errors > 0 {
        BAD
    } else if faults.is_empty() {
        GOOD
    } else {
        CAUTION
    };
    let warnings = faults.len() - errors;
    paint(style, &format!("{}, {}", plural(errors, "error"), plural(warnings, "warning")))
}
