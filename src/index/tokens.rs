//! How terms stand in tantivy. They reach it finished, made by the code that makes a query's.
//!
//! A few thousand Han characters make millions of pairs, and tantivy's time and memory go by the
//! number of different tokens. So the token of a pair is its first character, and the token's
//! position is the code of its second. Any other term is a token of its own.

use std::vec;

use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

use crate::log::terms::finished_terms;
use crate::text::is_han;

/// The position of a token that is a whole term.
const WHOLE: u32 = 0;

/// The token and the position under which a term is found.
pub(super) fn split(term: &str) -> (&str, u32) {
    match han_pair(term) {
        Some((first, second)) => (&term[..first.len_utf8()], second.into()),
        None => (term, WHOLE),
    }
}

/// Undoes `split`, into `term`.
pub(super) fn join(token: &str, position: u32, term: &mut String) {
    token.clone_into(term);
    if position != WHOLE {
        term.extend(char::from_u32(position));
    }
}

/// Whether a token can have a position other than `WHOLE`.
pub(super) fn starts_pairs(token: &str) -> bool {
    token.starts_with(is_han)
}

fn han_pair(term: &str) -> Option<(char, char)> {
    let mut characters = term.chars();
    let first = characters.next().filter(|&c| is_han(c))?;
    let second = characters.next().filter(|&c| is_han(c))?;
    characters.as_str().is_empty().then_some((first, second))
}

/// Splits a text in which a space follows every term.
#[derive(Clone, Default)]
pub(super) struct Finished(Token);

/// The whole terms, and then the pairs by their second character, since positions must not fall.
pub(super) struct Tokens<'a> {
    whole: vec::IntoIter<&'a str>,
    pairs: vec::IntoIter<(char, char)>,
    token: &'a mut Token,
}

impl Tokenizer for Finished {
    type TokenStream<'a> = Tokens<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Tokens<'a> {
        let mut whole = Vec::new();
        let mut pairs = Vec::new();
        for (_, term) in finished_terms(text) {
            match han_pair(term) {
                Some(pair) => pairs.push(pair),
                None => whole.push(term),
            }
        }
        pairs.sort_unstable_by_key(|&(_, second)| second);
        self.0.reset();
        Tokens { whole: whole.into_iter(), pairs: pairs.into_iter(), token: &mut self.0 }
    }
}

impl TokenStream for Tokens<'_> {
    fn advance(&mut self) -> bool {
        self.token.text.clear();
        if let Some(term) = self.whole.next() {
            self.token.text.push_str(term);
            self.token.position = WHOLE as usize;
        } else if let Some((first, second)) = self.pairs.next() {
            self.token.text.push(first);
            self.token.position = second as usize;
        } else {
            return false;
        }
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
