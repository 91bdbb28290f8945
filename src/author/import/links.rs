//! Points a write-up's links at the drafts and the copies that their targets became.

use std::collections::HashMap;
use std::path::PathBuf;

use percent_encoding::percent_decode_str;

use super::code;
use super::images::{Images, is_image};
use super::inputs::Input;
use super::page::Page;
use super::placed::Placed;
use crate::record::{Alias, Id, web_address};
use crate::text::{fold, regex};

/// The pages of one import, by all that a link may call them.
#[derive(Default)]
pub(super) struct Destinations {
    /// For each page, its drafts.
    pages: Vec<Vec<Destination>>,
    by_file: HashMap<PathBuf, usize>,
    /// By the file that an old address stands for.
    by_address: HashMap<String, usize>,
    /// `None` if several pages have the name.
    by_name: HashMap<String, Option<usize>>,
}

struct Destination {
    id: Id,
    link: String,
    anchors: Vec<String>,
}

impl Destinations {
    pub(super) fn add(&mut self, input: &Input, page: &Page, ids: &[Id]) {
        let number = self.pages.len();
        if let Ok(file) = input.file.canonicalize() {
            self.by_file.insert(file, number);
        }
        for name in [input.name(), page.name.clone()] {
            let known = self.by_name.entry(name).or_insert(Some(number));
            if *known != Some(number) {
                *known = None;
            }
        }
        let mut drafts = Vec::new();
        for (draft, id) in page.drafts.iter().zip(ids) {
            for alias in &draft.placed.facts.aliases {
                self.by_address.insert(alias.file(), number);
            }
            let link = format!("../{id}/{}.md", draft.lang);
            drafts.push(Destination { id: id.clone(), link, anchors: draft.anchors.clone() });
        }
        self.pages.push(drafts);
    }

    /// Rewrites the links of the draft `id`, which came from `input`.
    pub(super) fn rewrite(&self, draft: &mut Placed, id: &Id, input: &Input) {
        let link = regex!(r"(?m)(\]\( *|^\[[^\]^\n]+\]: +)(<[^>\n]+>|(?:[^()\s]|\([^()\s]*\))+)");
        let mut images = Images::default();
        let mut notes = Vec::new();
        for block in draft.outline.blocks_mut() {
            *block = code::replace(block, link, |found| {
                let address = found[2].trim_matches(['<', '>']);
                match self.new_address(address, id, input, &mut images) {
                    Ok(Some(address)) => return format!("{}{address}", &found[1]),
                    Ok(None) => {}
                    Err(reason) => notes.push(format!("left the link to {address}: {reason}")),
                }
                found[0].to_owned()
            });
        }
        draft.notes.append(&mut notes);
        draft.outline.images = images.copies;
    }

    /// `None` if the address is right as it is.
    fn new_address(
        &self,
        address: &str,
        id: &Id,
        input: &Input,
        images: &mut Images,
    ) -> Result<Option<String>, &'static str> {
        let (path, anchor) = address.split_once('#').unwrap_or((address, ""));
        let path = decoded(path.split('?').next().unwrap_or(path));
        if regex!("^[A-Za-z][A-Za-z+]+:|^//").is_match(address) {
            if is_image(&path) {
                return Err("images are not downloaded");
            }
            return Ok(self.on_own_blog(address, input));
        }
        if is_image(&path) {
            return images.add(&path, input).map(Some);
        }
        let drafts = &self.pages[self.page_at(&path, input).ok_or("it was not imported")?];
        let anchor = fold(&decoded(anchor));
        let target = drafts.iter().find(|draft| draft.anchors.contains(&anchor));
        if path.is_empty() && target.is_none_or(|target| target.id == *id) {
            return Ok(None);
        }
        Ok(Some(target.unwrap_or(&drafts[0]).link.clone()))
    }

    /// A post may link to another by its full address.
    fn on_own_blog(&self, address: &str, input: &Input) -> Option<String> {
        let url = web_address(address)?;
        if url.host_str() != Some(input.host.as_deref()?) {
            return None;
        }
        let page = self.by_address.get(&Alias::parse(url.path()).ok()?.file())?;
        Some(self.pages[*page][0].link.clone())
    }

    fn page_at(&self, path: &str, input: &Input) -> Option<usize> {
        if path.is_empty() {
            return self.by_file.get(&input.file.canonicalize().ok()?).copied();
        }
        if let Ok(alias) = Alias::parse(path)
            && let Some(&page) = self.by_address.get(&alias.file())
        {
            return Some(page);
        }
        if let Ok(file) = input.file.with_file_name("").join(path).canonicalize()
            && file.is_file()
        {
            return self.by_file.get(&file).copied();
        }
        // Engines turn `oom.md` into `oom/` or `oom.html`, and their tags take the bare name.
        let bare = regex!(r"(/_?index)?(\.(md|html?))?/?$").replace(path, "");
        *self.by_name.get(bare.rsplit('/').next()?)?
    }
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
