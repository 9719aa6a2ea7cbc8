//! Scores one choice against a query. The query is words that must all match, in fzf's syntax:
//! `fuzzy`, `'exact`, `^start`, `end$` and `!not`.

use std::ops::Range;

use nucleo_matcher::pattern::{Atom, AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str, chars};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::letter_set::LetterSet;
use super::prefilter::Prefilter;
use crate::text;

pub struct Scorer {
    matcher: Matcher,
    words: Vec<Atom>,
    /// What every match has.
    pub(super) letters: LetterSet,
    prefilter: Prefilter,
    folded: Vec<char>,
}

impl Scorer {
    pub fn new(query: &str) -> Self {
        let query: String = fold(query).collect();
        let words = Pattern::parse(&query, CaseMatching::Ignore, Normalization::Never).atoms;
        let required =
            words.iter().filter(|word| !word.negative).map(|word| word.needle_text().to_string());
        let letters = LetterSet::of(required.clone().collect::<String>().as_bytes());
        let longest = required.max_by_key(String::len).unwrap_or_default();
        let mut config = Config::DEFAULT;
        config.normalize = false;
        Self {
            matcher: Matcher::new(config),
            words,
            letters,
            prefilter: Prefilter::new(longest.as_bytes()),
            folded: Vec::new(),
        }
    }

    /// Says whether some matches are better than others. If the query only excludes, none is.
    pub fn ranks(&self) -> bool {
        self.words.iter().any(|word| !word.negative)
    }

    #[inline(always)]
    pub fn score(&mut self, label: &[u8]) -> Option<u16> {
        if self.prefilter.allows(label) { self.score_fully(label) } else { None }
    }

    fn score_fully(&mut self, label: &[u8]) -> Option<u16> {
        let is_plain = label.is_ascii() && !text::escape::may_be_styled(label);
        let label = if is_plain {
            Utf32Str::Ascii(label)
        } else {
            self.folded.clear();
            self.folded.extend(fold(&String::from_utf8_lossy(&text::without_colour(label))));
            Utf32Str::Unicode(&self.folded)
        };
        self.words.iter().try_fold(0u16, |total, word| {
            let score = match word.kind {
                AtomKind::Substring if word.negative => find(label, word).is_none().then_some(0),
                AtomKind::Substring => find(label, word)
                    .and_then(|_| self.matcher.fuzzy_match(label, word.needle_text())),
                _ => word.score(label, &mut self.matcher),
            };
            Some(total.saturating_add(score?))
        })
    }

    /// Returns the bytes of each character of a text that the query matches, in order.
    pub fn matched_bytes(&mut self, text: &str) -> Vec<Range<usize>> {
        let bytes = text.char_indices().map(|(start, c)| start..start + c.len_utf8());
        let (folded, origins): (Vec<char>, Vec<Range<usize>>) = bytes
            .flat_map(|span| fold(&text[span.clone()]).map(move |c| (c, span.clone())))
            .unzip();
        let label = if text.is_ascii() {
            Utf32Str::Ascii(text.as_bytes())
        } else {
            Utf32Str::Unicode(&folded)
        };
        let mut indices = Vec::new();
        for word in self.words.iter().filter(|word| !word.negative) {
            match word.kind {
                AtomKind::Substring => indices.extend(find(label, word).unwrap_or_default()),
                _ => _ = word.indices(label, &mut self.matcher, &mut indices),
            }
        }
        indices.sort_unstable();
        indices.into_iter().filter_map(|index| origins.get(index as usize).cloned()).collect()
    }
}

/// Returns the characters of a label that spell the word. nucleo's own search for this misses a
/// match at the end of a label that is not ASCII.
fn find(label: Utf32Str, word: &Atom) -> Option<Range<u32>> {
    let word = word.needle_text();
    let length = word.len() as u32;
    let is_at = |start: &u32| {
        (0..length).all(|index| label.get(start + index).to_ascii_lowercase() == word.get(index))
    };
    (0..=(label.len() as u32).checked_sub(length)?).find(is_at).map(|start| start..start + length)
}

/// Removes case and accents: the marks that decompose, and those of letters such as ø that do not.
fn fold(text: &str) -> impl Iterator<Item = char> {
    let bare = text.nfd().filter(|&c| !is_combining_mark(c));
    bare.map(|c| chars::to_lower_case(chars::normalize(chars::to_lower_case(c))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_word_matches_as_a_simple_search_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let letters = ['a', 'B', '1', '-', '猫', 'я'];
        for _ in 0..20_000 {
            let [label, word] = [0..8, 1..4].map(|lengths| {
                (0..random.usize(lengths))
                    .map(|_| letters[random.usize(..letters.len())])
                    .collect::<String>()
            });
            let matches = |query: String| Scorer::new(&query).score(label.as_bytes()).is_some();
            let found =
                [format!("'{word}"), format!("^{word}"), format!("{word}$"), format!("!{word}")]
                    .map(matches);
            let expected = [
                label.contains(&word),
                label.starts_with(&word),
                label.ends_with(&word),
                !label.contains(&word),
            ];
            assert_eq!(found, expected, "{word} in {label}");
        }
    }

    #[test]
    fn matched_letters_are_found_behind_accents() {
        assert_eq!(Scorer::new("em !x").matched_bytes("crème"), [2..4, 4..5]);
    }
}
