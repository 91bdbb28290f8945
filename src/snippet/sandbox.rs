//! A shell inside bubblewrap: no network, no home folder, nothing writable but the scratch folder.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

const SYSTEM: [&str; 10] =
    ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/sys", "/nix/store"];
/// What a program in some `bin` needs from the folder above it.
const TOOL_FOLDERS: [&str; 5] = ["bin", "lib", "lib64", "include", "share"];
/// How the names of accelerators' files in `/dev` start.
const ACCELERATORS: [&str; 7] = ["nvidia", "dri", "kfd", "dxg", "davinci", "devmm_svm", "hisi_hdc"];

/// What a sandboxed snippet may reach besides the system's programs.
pub(super) struct Access {
    /// Accelerators' device files.
    pub(super) devices: bool,
    /// Read-only.
    pub(super) paths: Vec<PathBuf>,
}

/// Fails unless a sandbox really starts: bubblewrap is often installed where namespaces are forbidden.
pub(crate) fn ensure_available() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut command = shell(scratch.path(), &Access { devices: false, paths: Vec::new() });
    match command.args(["-c", ":"]).output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => {
            bail!("--sandbox is unavailable: {}", String::from_utf8_lossy(&output.stderr).trim())
        }
        Err(error) => {
            bail!("--sandbox is unavailable: it needs bubblewrap (bwrap) on Linux: {error}")
        }
    }
}

pub(super) fn shell(scratch: &Path, access: &Access) -> Command {
    let mut command = Command::new("bwrap");
    command.args(["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]);
    command.args(["--proc", "/proc", "--dev", "/dev"]);
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    for folder in SYSTEM.map(PathBuf::from).into_iter().chain(tool_folders(home.as_deref())) {
        command.arg("--ro-bind-try").args([&folder, &folder]);
    }
    // A service account's home can lie below a system folder.
    let exposed_home = home.filter(|home| {
        SYSTEM.iter().any(|system| home.starts_with(system) && home != Path::new(system))
    });
    if let Some(home) = &exposed_home {
        command.arg("--tmpfs").arg(home);
    }
    for path in &access.paths {
        command.arg("--ro-bind").args([path, path]);
    }
    if access.devices {
        for device in accelerators() {
            command.arg("--dev-bind").args([&device, &device]);
        }
    }
    // Python's multiprocessing and NCCL cannot start without shared memory.
    command.arg("--bind").args([scratch, Path::new("/dev/shm")]);
    command.arg("--bind").args([scratch, scratch]).arg("--chdir").arg(scratch);
    for folder in ["/dev", "/proc", "/"].map(Path::new).into_iter().chain(exposed_home.as_deref()) {
        command.arg("--remount-ro").arg(folder);
    }
    command.arg("sh");
    command
}

/// Each `bin` folder on the search path with its libraries, unless it is in the home folder.
fn tool_folders(home: Option<&Path>) -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut folders = Vec::new();
    for bin in std::env::split_paths(&path) {
        let is_system = SYSTEM.iter().any(|system| bin.starts_with(system));
        if bin.is_absolute() && bin.ends_with("bin") && !is_system && !is_private(&bin, home) {
            folders.extend(TOOL_FOLDERS.map(|name| bin.with_file_name(name)));
        }
    }
    folders
}

fn is_private(folder: &Path, home: Option<&Path>) -> bool {
    let real = folder.canonicalize().unwrap_or_default();
    // In a container the home may be `/`, which does not make everything private.
    real.starts_with("/home")
        || home.is_some_and(|home| real.starts_with(home) && home.parent().is_some())
}

fn accelerators() -> Vec<PathBuf> {
    let Ok(entries) = std::fs::read_dir("/dev") else { return Vec::new() };
    let mut devices = Vec::new();
    for entry in entries.flatten() {
        let name = entry.file_name();
        if ACCELERATORS.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            devices.push(entry.path());
        }
    }
    devices
}
