//! `build`.

use std::path::Path;
use std::time::Instant;

use super::Answered;
use super::args::Build;
use super::faults::{census, report_in_passing, tally};
use super::terminal::{self, GOOD, paint};
use crate::check::{self, Checker};
use crate::diagnostic::{self, has_errors};
use crate::site::{ContentFault, Destination, Options};

pub(super) fn build(root: &Path, build: Build) -> Answered {
    let start = Instant::now();
    let out = build.out.unwrap_or_else(|| root.join("site/public"));
    let bar = terminal::progress("waiting for another build");
    let destination = Destination::claim(&out, root)?;
    bar.set_message("checking");
    let options = Options { base_url: build.base_url, offline: build.offline };
    let mut faults = Vec::new();
    let site = Checker::new(root, build.drafts).site(&options, &mut faults);
    if let Some(site) = &site {
        // The last checks need the index, which is built while the pages are written. They may
        // still discard what was staged.
        if !has_errors(&faults) {
            terminal::count_on(&bar, "writing", site.paths().count());
            if let Err(error) = destination.stage(site, &|| bar.inc(1)) {
                faults.push(*error.downcast::<ContentFault>()?.0);
            }
        }
        faults.extend(check::slow_checks(site)?);
    }
    drop(bar);
    diagnostic::sort(&mut faults);
    report_in_passing(&faults);
    let site = match site {
        Some(site) if !has_errors(&faults) => site,
        _ => {
            terminal::message(&format!("Nothing was written: {}", tally(&faults)));
            return Ok(false);
        }
    };
    destination.commit()?;
    let incidents = census(&site.corpus.records);
    let seconds = start.elapsed().as_secs_f32();
    terminal::message(&format!(
        "{} {incidents} into {} in {seconds:.2} s",
        paint(GOOD, "Built"),
        terminal::path(&out)
    ));
    // Freeing a large site piece by piece takes longer than leaving it to the system.
    std::mem::forget(site);
    Ok(true)
}
