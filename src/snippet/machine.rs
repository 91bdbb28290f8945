//! What this machine really has.

use anyhow::Result;

use super::hardware;
use super::launch::Launcher;
use crate::catalog::Catalog;
use crate::index;
use crate::log::Analysis;
use crate::record::Setting;
use crate::text::shell_quote;

pub(super) const PROBE: &str = include_str!("probe.sh");

/// macOS has `sw_vers` and no `/etc/os-release`.
const SYSTEM: &str = r#"if command -v sw_vers >/dev/null; then echo "macOS $(sw_vers -productVersion)"
elif [ -r /etc/os-release ]; then . /etc/os-release; echo "$PRETTY_NAME"
else uname -sr; fi"#;

/// The names are keys of the `machine` strings, which translate them.
const VERSION_QUERIES: [(&str, &str); 4] = [
    ("system", SYSTEM),
    ("NVIDIA driver", "nvidia-smi --query-gpu=driver_version --format=csv,noheader"),
    ("ROCm", "cat \"${ROCM_PATH:-/opt/rocm}/.info/version\""),
    ("Ascend driver", "sed -n 's/^Version=//p' /usr/local/Ascend/driver/version.info"),
];

pub(crate) struct Machine {
    /// What `PROBE` printed.
    report: String,
    /// The accelerators' names.
    pub(super) devices: Vec<String>,
    /// Of the system and the drivers.
    pub(super) versions: Vec<Setting>,
}

impl Machine {
    pub(crate) fn probe(catalog: &Catalog) -> Result<Self> {
        let shell = Launcher::unconfined()?;
        let report = shell.ask(&format!("{PROBE}\nprobe"))?.unwrap_or_default();
        let mut versions = Vec::new();
        for (name, query) in VERSION_QUERIES {
            let answer = shell.ask(query)?.and_then(|text| text.lines().next().map(Into::into));
            versions.extend(answer.map(|value| Setting { name: name.into(), value }));
        }
        Ok(Self { devices: device_names(&report, catalog), report, versions })
    }

    /// Whether any of the needs is met by a device at or below it. No need is always met.
    pub(super) fn has_any(&self, needs: &[String], catalog: &Catalog) -> Result<bool> {
        if needs.is_empty() {
            return Ok(true);
        }
        let report = shell_quote(&self.report);
        let test = format!("printf '%s\\n' {report} | {}", hardware::test(needs, catalog));
        Ok(Launcher::unconfined()?.ask(&test)?.is_some())
    }
}

/// The catalog's names, or the driver's own for devices that the catalog lacks.
fn device_names(report: &str, catalog: &Catalog) -> Vec<String> {
    let known = Analysis::of_text(report).devices(&index::names(catalog));
    if !known.is_empty() {
        return known.into_iter().map(|device| device.name).collect();
    }
    let mut lines: Vec<_> = report.lines().filter(|line| !line.starts_with("CPU ")).collect();
    lines.dedup();
    lines.into_iter().map(Into::into).collect()
}
