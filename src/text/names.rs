//! The forms in which names are compared and put into addresses.

use unicode_normalization::UnicodeNormalization;

use super::head;

const MAX_SLUG_CHARS: usize = 60;

/// The form in which names are compared: no case, no separators.
pub(crate) fn fold(name: &str) -> String {
    // Most names are ASCII, and normalizing is slow.
    if name.is_ascii() {
        let mut folded = String::with_capacity(name.len());
        for byte in name.bytes().filter(u8::is_ascii_alphanumeric) {
            folded.push(byte.to_ascii_lowercase().into());
        }
        return folded;
    }
    let letters = name.nfkc().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// A name as one segment of a URL. Empty if the name has no letter or digit.
pub(crate) fn slug(name: &str) -> String {
    let lower = name.nfkc().collect::<String>().to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric());
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    head(&joined, MAX_SLUG_CHARS).trim_end_matches('-').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_compare_without_case_or_separators() {
        assert_eq!(fold("ＲＴＸ 3090"), fold("rtx-3090"));
        assert_eq!(slug("MUL_MAT (fused)"), "mul-mat-fused");
    }
}
