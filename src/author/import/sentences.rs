//! Cuts English or Chinese prose into sentences, never inside brackets or code.

use crate::text::regex;

/// Past this, a bracket that is still open will never be closed.
const LONGEST_SENTENCE_BYTES: usize = 1000;

/// The sentences of a text, each with the space after it. A line end does not end one.
pub(super) fn sentences(text: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for end in regex!(r"[。！？]\s*|[.!?]\s+|\n\n|\n[-*] ").find_iter(text) {
        let sentence = &text[start..end.end()];
        let is_cut = sentence.matches('`').count() % 2 == 1
            || sentence.matches("**").count() % 2 == 1
            || sentence.matches(['[', '(']).count() > sentence.matches([']', ')']).count()
            || regex!(r"(e\.g|i\.e|etc|vs)\. $").is_match(sentence);
        if !is_cut || sentence.len() > LONGEST_SENTENCE_BYTES {
            sentences.push(sentence);
            start = end.end();
        }
    }
    if start < text.len() {
        sentences.push(&text[start..]);
    }
    sentences
}
