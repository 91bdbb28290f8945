//! Follows a process to its end, its time-out or Ctrl-C, and takes its children with it.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::text::printable;

const TAIL_BYTES: usize = 16 << 10;
const CHUNK_BYTES: usize = 64 << 10;
/// Room for colour codes inside an expected text that arrives in two pieces.
const COLOUR_BYTES: usize = 256;
const POLL: Duration = Duration::from_millis(5);
/// How long output is still awaited from a process that left its group and holds the pipe.
const DRAIN: Duration = Duration::from_secs(1);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

#[derive(Debug)]
pub(crate) struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// From here on, Ctrl-C ends the running snippet, which is outside the terminal's process group.
pub(crate) fn stop_on_interrupt() -> Result<()> {
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
    }
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&INTERRUPTED))?;
    Ok(())
}

pub(super) struct Ended {
    /// `None` after a time-out. Death by a signal is 128 plus its number, as in a shell.
    pub(super) exit: Option<u32>,
    pub(super) tail: String,
    /// The expected texts that it never printed.
    pub(super) unseen: Vec<String>,
}

/// The end of an output of any length, searched as it passes.
struct Output {
    tail: Vec<u8>,
    unseen: Vec<String>,
    is_cut: bool,
}

impl Output {
    fn push(&mut self, bytes: &[u8]) {
        let overlap = self.unseen.iter().map(|text| text.len() + COLOUR_BYTES).max().unwrap_or(0);
        let start = self.tail.len().saturating_sub(overlap);
        self.tail.extend(bytes);
        let fresh = printable(&String::from_utf8_lossy(&self.tail[start..]));
        self.unseen.retain(|text| !fresh.contains(text.as_str()));
        let excess = self.tail.len().saturating_sub(TAIL_BYTES.max(overlap));
        self.tail.drain(..excess);
        self.is_cut |= excess > 0;
    }

    fn text(&self) -> String {
        let text = String::from_utf8_lossy(&self.tail).replace("\r\n", "\n").replace('\r', "\n");
        let text = text.trim_end();
        match text.split_once('\n').or(text.split_once(' ')) {
            // Half a line may hold half a secret, which redaction would not recognise.
            Some((_, rest)) if self.is_cut => printable(rest),
            _ => printable(text),
        }
    }
}

/// `scratch` is the command's `HOME`, which no other process has.
pub(super) fn watch(
    mut command: Command,
    scratch: &Path,
    timeout: Duration,
    expected: &[String],
) -> Result<Ended> {
    let (mut pipe, writer) = std::io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command
        .spawn()
        .with_context(|| format!("cannot start {}", command.get_program().display()))?;
    // The command holds the pipe's writing end, which must close for the reader to finish.
    drop(command);

    let output =
        Arc::new(Mutex::new(Output { tail: Vec::new(), unseen: expected.to_vec(), is_cut: false }));
    let shared = Arc::clone(&output);
    let reader = std::thread::spawn(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        while let Ok(count @ 1..) = pipe.read(&mut buffer) {
            shared.lock().unwrap_or_else(PoisonError::into_inner).push(&buffer[..count]);
        }
    });
    let status = wait_for(timeout, || child.try_wait().ok().flatten());
    kill_all(&mut child, &[b"HOME=", scratch.as_os_str().as_encoded_bytes()].concat());
    child.wait()?;
    wait_for(DRAIN, || reader.is_finished().then_some(()));
    if INTERRUPTED.load(Ordering::Relaxed) {
        return Err(Interrupted.into());
    }
    let output = output.lock().unwrap_or_else(PoisonError::into_inner);
    Ok(Ended { exit: status.map(exit_code), tail: output.text(), unseen: output.unseen.clone() })
}

fn wait_for<T>(timeout: Duration, mut done: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let result = done();
        if result.is_some() || start.elapsed() > timeout || INTERRUPTED.load(Ordering::Relaxed) {
            return result;
        }
        std::thread::sleep(POLL);
    }
}

/// `mark` is an entry of the environment that only the child and its descendants have.
#[cfg(unix)]
fn kill_all(child: &mut Child, mark: &[u8]) {
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};
    // This fails only if the whole group has ended already.
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    // Programs such as `timeout` leave the group, but Linux shows whose home is the scratch folder.
    for process in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let pid = process.file_name().to_str().and_then(|name| Pid::from_raw(name.parse().ok()?));
        let Some(pid) = pid else { continue };
        let Ok(environment) = std::fs::read(process.path().join("environ")) else { continue };
        if environment.split(|&byte| byte == 0).any(|variable| variable == mark) {
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

#[cfg(not(unix))]
fn kill_all(child: &mut Child, _mark: &[u8]) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
    let _ = child.kill();
}

fn exit_code(status: ExitStatus) -> u32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal.unsigned_abs();
    }
    status.code().map_or(u32::MAX, i32::cast_unsigned)
}
