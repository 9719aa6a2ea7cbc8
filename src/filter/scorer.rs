//! Scores one choice against a query.

use nucleo_matcher::{Config, Matcher, Utf32Str, Utf32String, chars};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text;

pub struct Scorer {
    matcher: Matcher,
    /// All of these must match, in any order.
    words: Vec<Utf32String>,
    folded: Vec<char>,
}

impl Scorer {
    pub fn new(query: &str) -> Self {
        let mut config = Config::DEFAULT;
        config.normalize = false;
        let words = query.split_whitespace().map(|word| fold(word).collect::<String>().into());
        Self { matcher: Matcher::new(config), words: words.collect(), folded: Vec::new() }
    }

    pub fn score(&mut self, label: &[u8]) -> Option<u16> {
        // There is no early exit, so that the compiler can use vector instructions.
        let is_plain = label.iter().fold(true, |plain, &byte| plain & (byte as i8 > 0x1b));
        let label = if is_plain {
            Utf32Str::Ascii(label)
        } else {
            self.folded.clear();
            self.folded.extend(fold(&String::from_utf8_lossy(&text::without_colour(label))));
            Utf32Str::Unicode(&self.folded)
        };
        self.words.iter().try_fold(0u16, |total, word| {
            Some(total.saturating_add(self.matcher.fuzzy_match(label, word.slice(..))?))
        })
    }
}

/// Removes case and accents: the marks that decompose, and those of letters such as ø that do not.
fn fold(text: &str) -> impl Iterator<Item = char> {
    let bare = text.nfd().filter(|&c| !is_combining_mark(c));
    bare.map(|c| chars::to_lower_case(chars::normalize(chars::to_lower_case(c))))
}
