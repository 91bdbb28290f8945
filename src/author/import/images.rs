//! Finds the images that a write-up shows, and names their copies in the record's folder.

use std::path::{Path, PathBuf};

use super::inputs::{self, Input, is_real_folder};
use crate::input::MAX_FILE_BYTES;
use crate::record::link::is_raster_image;
use crate::text::slug;

pub(super) fn is_image(path: &str) -> bool {
    is_raster_image(path) || path.to_lowercase().ends_with(".svg")
}

/// The images of one draft.
#[derive(Default)]
pub(super) struct Images {
    /// The name in the record's folder, and the file to copy.
    pub(super) copies: Vec<(String, PathBuf)>,
}

impl Images {
    /// Returns the name of the copy.
    pub(super) fn add(&mut self, path: &str, input: &Input) -> Result<String, &'static str> {
        let file = find_image(path, input)?;
        if let Some((name, _)) = self.copies.iter().find(|(_, other)| *other == file) {
            return Ok(name.clone());
        }
        let extension = inputs::extension(&file);
        let stem = slug(&file.file_stem().unwrap_or_default().to_string_lossy());
        let mut name = format!("{stem}.{extension}");
        let mut number = 0;
        while name.starts_with('.') || self.copies.iter().any(|(other, _)| *other == name) {
            number += 1;
            name = format!("image-{number}.{extension}");
        }
        self.copies.push((name.clone(), file));
        Ok(name)
    }
}

/// The real path of an image. A stranger's page must not pull in any file but its own.
fn find_image(path: &str, input: &Input) -> Result<PathBuf, &'static str> {
    // Joining the dot gives a bare file name a folder.
    let beside = Path::new(".").join(&input.file).with_file_name("");
    let top = input.folder.clone().unwrap_or(beside.clone());
    let mut allowed = vec![top.clone()];
    let places = if path.starts_with('/') {
        allowed.extend(static_folder(&beside));
        [allowed.clone(), vec![top.join("static"), top.join("source")]].concat()
    } else {
        // Hexo keeps a post's images in a folder of the post's name.
        vec![beside.join(input.stem()), beside]
    };
    let relative = path.trim_start_matches('/');
    let mut found = places.iter().filter_map(|place| place.join(relative).canonicalize().ok());
    let file = found.next().ok_or("there is no such image")?;
    let mut bounds = allowed.iter().filter_map(|folder| folder.canonicalize().ok());
    if !bounds.any(|folder| file.starts_with(folder)) {
        return Err("it lies outside the imported folder");
    }
    let metadata = file.metadata().or(Err("it cannot be read"))?;
    if !metadata.is_file() || !is_image(&file.to_string_lossy()) {
        return Err("it is not an image file");
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err("it is too large for a record");
    }
    Ok(file)
}

/// Hugo serves the `static/` beside its `content/` from the site's root.
fn static_folder(post_folder: &Path) -> Option<PathBuf> {
    let real = post_folder.canonicalize().ok()?;
    let content = real.ancestors().find(|folder| folder.ends_with("content"))?;
    Some(content.with_file_name("static")).filter(|folder| is_real_folder(folder))
}
