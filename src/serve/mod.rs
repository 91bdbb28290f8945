//! The preview server: renders pages on request, and tells browsers when the files have changed.

mod http;
mod watch;

use std::collections::HashMap;
use std::net::TcpListener;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use tokio::sync::watch::{Sender, channel};

use self::watch::{Change, Watcher};
use crate::check::{self, Checker};
use crate::diagnostic::{self, Diagnostic, has_errors};
use crate::site::{Options, Site};

const MAX_SHOWN_ERRORS: usize = 20;
/// After this long without a save, the checks that need the search index run.
const PAUSE: Duration = Duration::from_millis(400);
/// While they run, this is how often it is asked whether they are done.
const GLANCE: Duration = Duration::from_millis(50);

/// What the front end is told while serving.
pub(crate) enum Event<'a> {
    Loaded { incidents: usize, took: Duration },
    Diagnostics(&'a [Diagnostic]),
    Notice(String),
}

/// A site that passed its checks.
struct Good {
    site: Site,
    /// Differs between loads and between runs of the server.
    version: String,
    search_files: OnceLock<Result<HashMap<String, Vec<u8>>>>,
}

#[derive(Clone, Default)]
struct State {
    /// The last good site, if there has been one.
    good: Option<Arc<Good>>,
    /// The current errors, laid out; empty if there are none.
    errors: String,
}

/// Serves until the process is ended.
pub(crate) fn serve(
    root: &Path,
    listener: TcpListener,
    drafts: bool,
    poll: bool,
    tell: &dyn Fn(Event),
) -> Result<()> {
    let options =
        Options { base_url: Some(format!("http://{}/", listener.local_addr()?)), offline: false };
    let mut watcher = Watcher::start(root, poll).or_else(|error| {
        tell(Event::Notice(format!("cannot watch for changes ({error}); polling instead")));
        Watcher::start(root, true)
    })?;
    let (sender, receiver) = channel(State::default());
    let mut previews = Previews { checker: Checker::new(root, drafts), options, sender, tell };
    let mut unfinished = previews.load();
    let server = std::thread::spawn(move || http::run(listener, receiver));
    let mut running: Option<SlowChecks> = None;
    while !server.is_finished() {
        let changes = watcher.changes(if running.is_some() { GLANCE } else { PAUSE });
        for change in &changes {
            match change {
                Change::Record(name) => previews.checker.forget(name),
                Change::AllRecords => previews.checker.forget_all(),
                Change::Site => {}
            }
        }
        if !changes.is_empty() {
            unfinished = previews.load();
            if let Some(checks) = &mut running {
                checks.is_outdated = true;
            }
        } else if running.is_none() {
            running = unfinished.take().map(SlowChecks::start);
        } else if let Some(checks) = running.take_if(|checks| checks.thread.is_finished()) {
            let faults = checks.thread.join().map_err(|_| anyhow!("the checks stopped"))??;
            if !checks.is_outdated {
                previews.report(faults);
            }
        }
    }
    server.join().map_err(|_| anyhow!("the server stopped"))?
}

struct Previews<'a> {
    checker: Checker,
    options: Options,
    sender: Sender<State>,
    tell: &'a dyn Fn(Event),
}

/// A site that is being shown, and whose slow checks are still to run.
struct Unfinished {
    good: Arc<Good>,
    warnings: Vec<Diagnostic>,
}

/// Indexing a large site takes seconds, for which a save must not wait. So it has its own threads.
struct SlowChecks {
    /// Gives all the site's faults.
    thread: JoinHandle<Result<Vec<Diagnostic>>>,
    /// Whether the files have changed since.
    is_outdated: bool,
}

impl SlowChecks {
    fn start(Unfinished { good, warnings }: Unfinished) -> Self {
        let thread = std::thread::spawn(move || {
            let pool = rayon::ThreadPoolBuilder::new().build()?;
            Ok([warnings, pool.install(|| check::slow_checks(&good.site))?].concat())
        });
        Self { thread, is_outdated: false }
    }
}

impl Previews<'_> {
    /// Shows the site at once if it has no errors so far.
    fn load(&mut self) -> Option<Unfinished> {
        let start = Instant::now();
        let mut faults = Vec::new();
        let site = match self.checker.site(&self.options, &mut faults) {
            Some(site) if !has_errors(&faults) => site,
            _ => {
                self.report(faults);
                return None;
            }
        };
        let incidents = site.corpus.collection.without_guides().len();
        let good = Arc::new(Good {
            site,
            version: jiff::Timestamp::now().as_nanosecond().to_string(),
            search_files: OnceLock::new(),
        });
        let state = State { good: Some(Arc::clone(&good)), errors: String::new() };
        let replaced = self.sender.send_replace(state);
        (self.tell)(Event::Loaded { incidents, took: start.elapsed() });
        // Freeing the old site takes a while, and is no part of loading.
        drop(replaced);
        Some(Unfinished { good, warnings: faults })
    }

    fn report(&self, mut faults: Vec<Diagnostic>) {
        diagnostic::sort(&mut faults);
        let errors = faults.iter().filter(|fault| fault.is_error()).take(MAX_SHOWN_ERRORS);
        let errors = errors.map(|fault| fault.layout(false)).collect::<Vec<_>>().join("\n\n");
        self.sender.send_modify(|state| state.errors = errors);
        (self.tell)(Event::Diagnostics(&faults));
    }
}
