//! Raw file events, reduced to what must be read again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, PollWatcher, RecursiveMode};

use crate::corpus::{CONFIG_FILE, SOURCE_FOLDERS, included_folders};
use crate::input::is_scratch_name;

/// A save is several events; they are gathered until this much quiet, or for `LONGEST_BURST`.
const QUIET: Duration = Duration::from_millis(15);
const LONGEST_BURST: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    Record(String),
    AllRecords,
    /// Configuration, strings, pages or theme, all of which every load reads.
    Site,
}

pub(super) struct Watcher {
    root: PathBuf,
    /// The source folders of the included knowledge bases, from the root.
    included: Vec<PathBuf>,
    is_gone: bool,
    inner: Box<dyn notify::Watcher>,
    events: Receiver<notify::Result<Event>>,
}

impl Watcher {
    pub(super) fn start(root: &Path, poll: bool) -> anyhow::Result<Self> {
        let (sender, events) = channel();
        let inner: Box<dyn notify::Watcher> = if poll {
            Box::new(PollWatcher::new(sender, Config::default().with_poll_interval(POLL_INTERVAL))?)
        } else {
            Box::new(notify::recommended_watcher(sender)?)
        };
        let mut watcher = Self {
            root: root.canonicalize()?,
            included: Vec::new(),
            is_gone: false,
            inner,
            events,
        };
        watcher.watch_folders()?;
        Ok(watcher)
    }

    /// The root and `site/` are watched shallowly: they hold build output, and show a folder appearing.
    fn watch_folders(&mut self) -> notify::Result<()> {
        let shallow = ["", "site"].map(|name| (name, RecursiveMode::NonRecursive));
        for (name, mode) in
            shallow.into_iter().chain(SOURCE_FOLDERS.map(|name| (name, RecursiveMode::Recursive)))
        {
            if self.root.join(name).is_dir() {
                self.inner.watch(&self.root.join(name), mode)?;
            }
        }
        self.included = included_folders(&self.root);
        for folder in self.included.iter().map(|folder| self.root.join(folder)) {
            if folder.is_dir() {
                self.inner.watch(&folder, RecursiveMode::Recursive)?;
            }
        }
        Ok(())
    }

    /// The next burst of changes, or none after `patience`.
    pub(super) fn changes(&mut self, patience: Duration) -> BTreeSet<Change> {
        let mut changes = BTreeSet::new();
        let start = Instant::now();
        let mut deadline = start + patience;
        while let Some(event) = deadline
            .checked_duration_since(Instant::now())
            .and_then(|left| self.events.recv_timeout(left).ok())
        {
            let found = match event {
                Ok(event) if !event.need_rescan() => {
                    event.paths.iter().filter_map(|path| self.classify(event.kind, path)).collect()
                }
                // Polling reports a dangling link, such as Emacs's lock, on every round.
                Err(notify::Error { kind: notify::ErrorKind::Io(_), .. }) => Vec::new(),
                _ => vec![Change::AllRecords],
            };
            if !found.is_empty() {
                deadline = (Instant::now() + QUIET).min(start + patience + LONGEST_BURST);
            }
            changes.extend(found);
        }
        // Nothing is watched while the root is gone, so no event tells of its return.
        let was_gone = std::mem::replace(&mut self.is_gone, !self.root.is_dir());
        if was_gone && !self.is_gone {
            changes.insert(Change::AllRecords);
        }
        if changes.contains(&Change::AllRecords) {
            // A folder can vanish again during a branch switch; its return is another event.
            let _ = self.watch_folders();
        }
        changes
    }

    fn classify(&self, kind: EventKind, path: &Path) -> Option<Change> {
        // Reading is no change, and a folder is "modified" by an editor's swap file too.
        let is_touch = matches!(kind, EventKind::Modify(how) if !matches!(how, ModifyKind::Name(_)))
            && path.is_dir();
        if kind.is_access() || is_touch {
            return None;
        }
        let path = path.strip_prefix(&self.root).ok()?;
        if path.iter().any(|name| is_scratch_name(&name.to_string_lossy())) {
            None
        } else if path == Path::new("site")
            || path.starts_with("site/catalog")
            || self.included.iter().any(|folder| path.starts_with(folder))
            || (path == Path::new(CONFIG_FILE) && included_folders(&self.root) != self.included)
            || SOURCE_FOLDERS.iter().any(|folder| path == Path::new(folder))
        {
            Some(Change::AllRecords)
        } else if let Ok(within) = path.strip_prefix("incidents") {
            within.iter().next().map(|name| Change::Record(name.to_string_lossy().into_owned()))
        } else {
            (path == Path::new(CONFIG_FILE)
                || SOURCE_FOLDERS.iter().any(|folder| path.starts_with(folder)))
            .then_some(Change::Site)
        }
    }
}
