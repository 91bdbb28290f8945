//! Finds a page's title among its first blocks.

use super::blocks::{Block, Kind};
use super::headings::{fact_named, part_named, unnumbered};
use super::placed::{Placed, excerpt};
use super::problems::has_peer_problem;
use crate::text::{one_line, regex};

const MAX_TITLE_CHARS: usize = 200;
/// Badges, a logo and links to other languages may stand above a title.
const MAX_BANNER_BLOCKS: usize = 4;

/// Moves the title from `blocks` to `page`, and drops the banners above it.
pub(super) fn take(blocks: &mut Vec<Block>, page: &mut Placed) {
    let Some(at) = title_position(blocks, page.outline.title.as_deref()) else { return };
    let text = std::mem::take(&mut blocks[at].text);
    let (line, rest) = text.split_once('\n').unwrap_or((&text, ""));
    let title = one_line(line.trim_start_matches("# "));
    if let Some(earlier) = page.outline.title.replace(title.clone())
        && earlier != title
    {
        page.unplaced.push(earlier);
    }
    blocks[at].text = rest.into();
    blocks[at].kind = Kind::Text;
    for banner in blocks[..at].iter_mut().filter(|block| is_banner(&block.text)) {
        page.note(banner.line, &format!("dropped as a banner: {}", excerpt(&banner.text)));
        banner.text.clear();
    }
    blocks.retain(|block| !block.text.is_empty());
}

/// `given` is the title from the front matter.
fn title_position(blocks: &[Block], given: Option<&str>) -> Option<usize> {
    let first = blocks.first()?;
    let at = blocks.iter().take(MAX_BANNER_BLOCKS + 1).position(|block| block.kind != Kind::Text);
    if let Some(at) = at
        && let Kind::Heading(level) = blocks[at].kind
    {
        let text = &blocks[at].text;
        let peers = blocks.iter().filter(|block| block.kind == Kind::Heading(level)).count();
        let is_only_h1 = level == 1 && peers == 1;
        let is_own = part_named(text).is_none() && fact_named(text).is_none();
        let is_on_top = blocks[..at].iter().all(|block| is_banner(&block.text));
        let is_title = match given {
            Some(given) => given == text || (is_only_h1 && is_own),
            // The first of several questions is no title of the others.
            None if peers > 1 && unnumbered(text) != text => false,
            None => is_only_h1 || (is_own && is_on_top && !has_peer_problem(blocks, at)),
        };
        if is_title {
            return Some(at);
        }
    }
    let line = first.text.lines().next()?;
    let is_title = first.kind == Kind::Text
        && given.is_none()
        && line.chars().count() <= MAX_TITLE_CHARS
        && !line.ends_with(['。', '.'])
        && !line.starts_with([' ', '`', '~'])
        && !is_banner(line);
    is_title.then_some(0)
}

/// Whether it is little more than links and pictures.
fn is_banner(text: &str) -> bool {
    let markup = regex!(r"\[!\[[^\]]*\]\([^)]*\)\]\([^)]*\)|\[[^\]]*\]\([^)]*\)|<[^>]*>");
    let rest = markup.replace_all(text, "");
    let words = regex!("English|简体|繁體|中文|日本語").replace_all(&rest, "");
    rest.len() < text.len() && !words.contains(char::is_alphanumeric) && !text.starts_with("![")
}
