//! `vocabulary.toml`, read: the concepts that a record or a query mentions, in whatever words.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::source::TOPIC;
use crate::log::terms::{finished_terms, terms};

pub(crate) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let json = include_str!(concat!(env!("OUT_DIR"), "/vocabulary.json"));
    Vocabulary::new(serde_json::from_str(json).expect("the vocabulary is valid"))
});

#[derive(Deserialize)]
struct Lists {
    filler: String,
    series: String,
    concepts: BTreeMap<String, String>,
    traditional: Traditional,
}

#[derive(Deserialize)]
struct Traditional {
    characters: String,
    words: Vec<(String, String)>,
}

struct Phrase {
    /// Its terms, as they stand in a text's.
    terms: String,
    concept: String,
}

pub(crate) struct Vocabulary {
    /// By first term, so that reading a text costs one look-up a term.
    phrases: FxHashMap<String, Vec<Phrase>>,
    filler: HashSet<String>,
    series: String,
    traditional: Traditional,
}

impl Vocabulary {
    fn new(lists: Lists) -> Self {
        let mut phrases = FxHashMap::<String, Vec<Phrase>>::default();
        for (concept, list) in &lists.concepts {
            for entry in list.split(',').map(str::trim) {
                let own = if entry.starts_with(TOPIC) { vec![entry.into()] } else { terms(entry) };
                let Some(first) = own.first() else { continue };
                let mut terms = own.join(" ");
                // A last Han character may be the start of a pair: "30 系" is in "30系显卡".
                if entry.ends_with(|c: char| c.is_ascii()) {
                    terms.push(' ');
                }
                let phrase = Phrase { terms, concept: concept.clone() };
                phrases.entry(first.clone()).or_default().push(phrase);
            }
        }
        Self {
            phrases,
            filler: terms(&lists.filler).into_iter().collect(),
            series: lists.series,
            traditional: lists.traditional,
        }
    }

    /// A concept for each mention in `terms`, in which a space follows every term.
    pub(crate) fn concepts(&self, terms: &str) -> Vec<&str> {
        let mut found = Vec::new();
        for (start, term) in finished_terms(terms) {
            for phrase in self.phrases.get(term).into_iter().flatten() {
                if terms[start..].starts_with(&phrase.terms) {
                    found.push(phrase.concept.as_str());
                }
            }
        }
        found
    }

    /// Whether a phrase starts with the term.
    pub(super) fn knows(&self, term: &str) -> bool {
        self.phrases.contains_key(term)
    }

    pub(super) fn is_filler(&self, term: &str) -> bool {
        self.filler.contains(term)
    }

    pub(super) fn series(&self) -> impl Iterator<Item = &str> {
        self.series.split(',')
    }

    /// Traditional Chinese as a writer of Simplified would put it. Other text stays as it is.
    pub(super) fn simplified(&self, text: &str) -> String {
        let mut text: String = text.chars().map(|c| self.simplified_character(c)).collect();
        for (regional, mainland) in &self.traditional.words {
            text = text.replace(regional, mainland);
        }
        text
    }

    fn simplified_character(&self, character: char) -> char {
        let mut table = self.traditional.characters.chars().filter(|c| !c.is_ascii());
        while let (Some(traditional), Some(simplified)) = (table.next(), table.next()) {
            if traditional == character {
                return simplified;
            }
        }
        character
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn concepts(text: &str) -> Vec<&'static str> {
        VOCABULARY.concepts(&(terms(text).join(" ") + " "))
    }

    #[test]
    fn a_concept_is_found_in_either_language_whatever_the_ending() {
        assert_eq!(concepts("it ran on Two GPUs"), ["multi-gpu"]);
        assert_eq!(concepts("我用双卡跑"), ["multi-gpu"]);
        assert_eq!(concepts("30系显卡"), ["rtx-30"]);
        assert_eq!(concepts("freezing"), ["hang"]);
    }

    #[test]
    fn part_of_a_phrase_or_of_a_word_is_no_mention() {
        assert_eq!(concepts("two cats, old gpuz, portal"), [""; 0]);
    }

    #[test]
    fn traditional_chinese_becomes_simplified() {
        assert_eq!(VOCABULARY.simplified("驅動 編譯失敗 on Linux"), "驱动 编译失败 on Linux");
        assert_eq!(VOCABULARY.simplified("顯示卡記憶體不夠"), "显卡内存不够");
        // The table's last pair, which a character lost before it would shift.
        assert_eq!(VOCABULARY.simplified("詞彙 词汇"), "词汇 词汇");
    }

    #[test]
    fn every_catalog_entry_that_it_names_exists() {
        let hardware: toml::Table =
            include_str!("../../site/catalog/hardware.toml").parse().unwrap();
        for topic in VOCABULARY.phrases.keys().filter(|term| term.starts_with(TOPIC)) {
            assert!(hardware.contains_key(topic.trim_start_matches("@hardware/")), "{topic}");
        }
    }
}
