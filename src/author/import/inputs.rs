//! The files that the arguments stand for, and what a blog's own layout says of their addresses.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::input::{decode, is_scratch_name};
use crate::text::regex;

const EXTENSIONS: [&str; 8] = ["md", "markdown", "mdx", "rst", "txt", "html", "htm", "json"];
/// Where Hexo, Jekyll and Hugo keep their posts.
const POST_FOLDERS: [&str; 3] = ["source/_posts", "_posts", "content"];
const CONFIG_FILES: [&str; 6] =
    ["_config.yml", "hugo.toml", "hugo.yaml", "config.toml", "config.yaml", "config.yml"];
/// What tools download or generate.
const GENERATED: [&str; 4] = ["node_modules", "themes", "public", "_site"];

#[derive(Default)]
pub(super) struct Input {
    pub(super) file: PathBuf,
    /// The folder that was named, if the file was found in one. Images may lie anywhere in it.
    pub(super) folder: Option<PathBuf>,
    /// The blog's rule for addresses, such as `/:year/:month/:title/`.
    pub(super) permalink: Option<String>,
    /// Where the blog was published.
    pub(super) host: Option<String>,
}

impl Input {
    pub(super) fn stem(&self) -> String {
        self.file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// What the post is called: `oom` for `oom.md` and for `oom/index.md`.
    pub(super) fn name(&self) -> String {
        let stem = self.stem();
        if !regex!(r"(?i)^(_?index|readme)([._-][a-z-]{2,5})?$").is_match(&stem) {
            return stem;
        }
        let folder = self.file.parent().and_then(Path::file_name);
        folder.map_or(stem, |folder| folder.to_string_lossy().into_owned())
    }
}

/// `root` is the knowledge base, whose own files are no write-ups.
pub(super) fn find(path: &Path, root: &Path, notes: &mut Vec<String>) -> Vec<Input> {
    if !path.is_dir() {
        return vec![Input { file: path.into(), ..Input::default() }];
    }
    let posts = POST_FOLDERS.iter().map(|name| path.join(name)).find(|it| is_real_folder(it));
    if let Some(posts) = &posts {
        notes.push(format!("read only the posts in {}", posts.display()));
    }
    let config = read_config(path);
    let host = config.as_deref().and_then(host);
    let start = posts.as_deref().unwrap_or(path);
    let walk = WalkDir::new(start).sort_by_file_name().into_iter();
    let mut inputs = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry, root)) {
        match entry {
            Err(error) => notes.push(format!("skipped: {error}")),
            Ok(entry) if entry.depth() > 0 && entry.path_is_symlink() => {
                notes.push(format!("skipped {}, as it is a link", entry.path().display()));
            }
            Ok(entry) if entry.file_type().is_file() && is_write_up(entry.path()) => {
                let permalink =
                    config.as_ref().and_then(|config| permalink(config, start, entry.path()));
                inputs.push(Input {
                    file: entry.into_path(),
                    folder: Some(path.into()),
                    permalink,
                    host: host.clone(),
                });
            }
            Ok(_) => {}
        }
    }
    inputs
}

pub(super) fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

fn is_skipped(entry: &DirEntry, root: &Path) -> bool {
    let name = entry.file_name().to_string_lossy();
    if is_scratch_name(&name) {
        return true;
    }
    if !entry.file_type().is_dir() {
        return false;
    }
    let real = entry.path().canonicalize().ok();
    let mut own = ["", "incidents", "site", "templates"].iter();
    GENERATED.contains(&&*name) || own.any(|folder| root.join(folder).canonicalize().ok() == real)
}

fn is_write_up(file: &Path) -> bool {
    EXTENSIONS.contains(&extension(file).as_str())
}

/// In lower case, and empty if there is none.
pub(super) fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The rule that the blog's configuration gives, or else its engine's default.
fn permalink(config: &str, posts: &Path, file: &Path) -> Option<String> {
    if posts.ends_with("content") {
        return hugo_permalink(config, file.strip_prefix(posts).ok()?);
    }
    if !posts.ends_with("_posts") {
        return None;
    }
    let rule = regex!(r#"(?m)^permalink: *["']?([^\s"']+)"#).captures(config);
    let is_hexo = posts.ends_with("source/_posts");
    let rule = match rule.as_ref().map(|found| &found[1]) {
        None if is_hexo => "/:year/:month/:day/:title/",
        None | Some("date") => "/:categories/:year/:month/:day/:title.html",
        Some("pretty") => "/:categories/:year/:month/:day/:title/",
        Some("none") => "/:categories/:title.html",
        Some(rule) => rule,
    };
    Some(rule.into())
}

/// `post` is a path within `content/`.
fn hugo_permalink(config: &str, post: &Path) -> Option<String> {
    let mut folders: Vec<_> = post.parent()?.iter().map(|step| step.to_string_lossy()).collect();
    if post.file_stem()?.to_string_lossy().ends_with("index") {
        folders.pop();
    }
    let rules = config.split_once("permalinks").map_or("", |(_, rules)| rules);
    let rule = regex!(r#"(?m)^\s*([\w-]+) *[:=] *["']?(/[^\s"']*)"#);
    let section = folders.first().map_or("", |folder| folder);
    match rule.captures_iter(rules).find(|found| &found[1] == section) {
        // Hugo's `:title` is made from the title, by rules of its own.
        Some(found) if found[2].contains(":title") => None,
        Some(found) => Some(found[2].replace(":section", section)),
        None => Some(format!("/{}/:slug/", folders.join("/").to_lowercase())),
    }
}

fn read_config(blog: &Path) -> Option<String> {
    let mut files = CONFIG_FILES.iter().map(|name| blog.join(name));
    let file = files.find(|file| file.symlink_metadata().is_ok_and(|found| found.is_file()))?;
    Some(decode::lossy(&std::fs::read(file).ok()?))
}

fn host(config: &str) -> Option<String> {
    let address = regex!(r#"(?mi)^(?:base_?)?url *[:=] *["']?https?://([^/\s"']+)"#);
    Some(address.captures(config)?[1].to_lowercase())
}
