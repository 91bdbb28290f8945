//! `check --format github`: a diagnostic as an annotation of a pull request.

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::text::visible;

/// A workflow command, which GitHub shows beside the line.
pub(super) fn annotation(fault: &Diagnostic, root: &Path) -> String {
    let file = escape_data(&path_from_here(root, &fault.file));
    format!(
        "::{} file={},line={},col={},title={}::{}",
        fault.severity.name(),
        file.replace(':', "%3A").replace(',', "%2C"),
        fault.line,
        fault.column,
        fault.code.name(),
        escape_data(&format!("{}\nhelp: {}", fault.message, fault.help)),
    )
}

/// GitHub wants paths from the repository's root, where workflows start.
fn path_from_here(root: &Path, file: &str) -> String {
    let path = root.join(file);
    let here = std::env::current_dir().unwrap_or_default();
    let path = path.strip_prefix(here).or(path.strip_prefix(".")).unwrap_or(&path);
    if path.is_absolute() {
        // The knowledge base lies outside this folder.
        return file.to_owned();
    }
    path.to_string_lossy().replace('\\', "/")
}

fn escape_data(text: &str) -> String {
    visible(text).replace('%', "%25").replace('\n', "%0A")
}
