//! The digests of many lines: how they are stored, and how two sets of them differ.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp};

use super::word::{Kind, Word};
use crate::digest::{Digest, Digester};

/// After this long, the search for the smallest difference settles for a larger one.
const LONGEST_SEARCH: Duration = Duration::from_millis(500);

/// Where lines come from: the stdout or stderr of the script, or of its steps of one name. Lines
/// have an order only within their source, since two pipes or two parallel steps have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Source(u64);

/// A line's source, and its index there.
pub type LineId = (Source, usize);

impl Source {
    /// The script's stdout and stderr.
    pub(super) const STREAMS: [Self; 2] = [Self(0), Self(1)];

    /// Returns what this source of a step is called outside that step.
    pub fn in_step(self, name: Digest) -> Self {
        Self(Word::new(Kind::Source, self.0.wrapping_add(name.short() << 1)).value())
    }

    /// The two streams of one writer have the same number.
    pub(super) fn writer(self) -> u64 {
        self.0 >> 1
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Word>", into = "Vec<Word>")]
pub struct Lines(pub(super) BTreeMap<Source, Vec<Word>>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Difference {
    pub new: Vec<LineId>,
    /// How many lines are gone.
    pub gone: usize,
}

/// Says that output which starts with some lines now starts with others.
pub struct Replacement {
    pub from: Lines,
    pub to: Lines,
}

fn split(words: &[Word]) -> impl DoubleEndedIterator<Item = &[Word]> {
    words.split_inclusive(|word| word.is(Kind::Text))
}

fn all_match(one: &[Word], other: &[Word]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| one.matches(*other))
}

impl Lines {
    /// Digests a script's text, in which nothing is noise.
    pub fn of_text(text: &[u8], salt: Digest) -> Self {
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        let words =
            lines.map(|line| Word::of(Kind::Text, line.strip_suffix(b"\n").unwrap_or(line)));
        Self([(Source::STREAMS[0], words.collect())].into()).salted(salt)
    }

    pub fn is_empty(&self) -> bool {
        self.0.values().all(Vec::is_empty)
    }

    /// Returns the stored form. Appending one such form to another appends the lines.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.tagged_words().flat_map(|word| word.0.to_le_bytes()).collect()
    }

    /// Yields the words of each source, after one that names the source.
    fn tagged_words(&self) -> impl Iterator<Item = Word> {
        let sources = self.0.iter().filter(|(_, words)| !words.is_empty());
        sources.flat_map(|(source, words)| {
            [Word::new(Kind::Source, source.0)].into_iter().chain(words.iter().copied())
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let words = bytes.as_chunks().0.iter().map(|&word| Word(u64::from_le_bytes(word)));
        words.collect::<Vec<_>>().into()
    }

    /// Returns a digest of the stored form, to name a file by.
    pub fn digest(&self) -> Digest {
        Digester::new("lines").add(self.to_bytes()).finish()
    }

    pub fn salted(mut self, salt: Digest) -> Self {
        self.0.values_mut().flatten().for_each(|word| *word = word.salted(salt));
        self
    }

    pub fn append(&mut self, other: Self) {
        for (source, words) in other.0 {
            self.0.entry(source).or_default().extend(words);
        }
    }

    /// Returns the lines of a step as they count outside it.
    pub fn in_step(self, name: Digest) -> Self {
        Self(self.0.into_iter().map(|(source, words)| (source.in_step(name), words)).collect())
    }

    /// Returns how many lines each source has.
    pub fn counts(&self) -> Vec<(Source, usize)> {
        self.0.iter().map(|(source, words)| (*source, split(words).count())).collect()
    }

    fn words(&self, source: Source) -> &[Word] {
        self.0.get(&source).map_or(&[], Vec::as_slice)
    }

    /// Returns a writer's stdout followed by its stderr. At a terminal the two are one stream, so it
    /// must make no difference which of them a script uses.
    fn of_writer(&self, writer: u64) -> Vec<(LineId, &[Word])> {
        let lines = |source: Source| {
            split(self.words(source)).enumerate().map(move |(index, line)| ((source, index), line))
        };
        lines(Source(writer << 1)).chain(lines(Source(writer << 1 | 1))).collect()
    }

    fn writers_with(&self, other: &Self) -> BTreeSet<u64> {
        self.0.keys().chain(other.0.keys()).map(|source| source.writer()).collect()
    }

    pub fn matches(&self, other: &Self) -> bool {
        self.writers_with(other).into_iter().all(|writer| {
            let (own, others) = (self.of_writer(writer), other.of_writer(writer));
            own.len() == others.len()
                && own.iter().zip(&others).all(|((_, one), (_, other))| all_match(one, other))
        })
    }

    pub fn difference_from(&self, earlier: &Self) -> Difference {
        let deadline = Instant::now() + LONGEST_SEARCH;
        let (mut difference, mut of_script) = (Difference::default(), HashSet::new());
        for writer in self.writers_with(earlier) {
            let (old, new) = (earlier.of_writer(writer), self.of_writer(writer));
            let (mut is_gone, mut is_new) = (vec![true; old.len()], vec![true; new.len()]);
            for (at_old, at_new) in lines_with_equal_text(&old, &new, deadline) {
                let differs = !all_match(old[at_old].1, new[at_new].1);
                (is_gone[at_old], is_new[at_new]) = (differs, differs);
            }
            // What a step prints through a filter is among the script's lines too.
            let mut is_untold = |line: &[Word]| {
                if writer == 0 {
                    of_script.insert(line.to_vec());
                }
                writer == 0 || !of_script.contains(line)
            };
            let gone =
                old.iter().zip(is_gone).filter(|(line, is_gone)| *is_gone && is_untold(line.1));
            difference.gone += gone.count();
            let new = new.iter().zip(is_new).filter(|(line, is_new)| *is_new && is_untold(line.1));
            difference.new.extend(new.map(|(line, _)| line.0));
        }
        difference
    }
}

/// Pairs the indexes of the lines that have stayed, if their times are not looked at.
fn lines_with_equal_text(
    old: &[(LineId, &[Word])],
    new: &[(LineId, &[Word])],
    deadline: Instant,
) -> Vec<(usize, usize)> {
    let [old, new] = [old, new].map(|lines| Vec::from_iter(lines.iter().map(|line| line.1.last())));
    let edits = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline));
    let equal = edits.iter().filter(|edit| matches!(edit, DiffOp::Equal { .. }));
    equal.flat_map(|edit| edit.old_range().zip(edit.new_range())).collect()
}

impl Replacement {
    /// The lines that both end with are left out, so that it also fits a question that comes
    /// earlier, in a parallel branch.
    pub fn new(mut from: Lines, mut to: Lines) -> Self {
        for (source, old) in &mut from.0 {
            let Some(new) = to.0.get_mut(source) else { continue };
            let pairs = split(old).rev().zip(split(new).rev());
            let same = pairs.take_while(|(old, new)| all_match(old, new));
            let shared: usize = same.map(|(line, _)| line.len()).sum();
            old.truncate(old.len() - shared);
            new.truncate(new.len() - shared);
        }
        Self { from, to }
    }

    /// Returns `None` if the lines do not start as this expects.
    pub fn apply(&self, lines: &Lines) -> Option<Lines> {
        let mut rest = lines.clone();
        for (source, start) in self.from.0.iter().filter(|(_, start)| !start.is_empty()) {
            let words = rest.0.get_mut(source)?;
            all_match(words.get(..start.len())?, start).then(|| words.drain(..start.len()))?;
        }
        let mut replaced = self.to.clone();
        replaced.append(rest);
        Some(replaced)
    }
}

impl From<Lines> for Vec<Word> {
    fn from(lines: Lines) -> Self {
        lines.tagged_words().collect()
    }
}

impl From<Vec<Word>> for Lines {
    fn from(words: Vec<Word>) -> Self {
        let mut lines = Self::default();
        for run in words.chunk_by(|_, next| !next.is(Kind::Source)) {
            lines.0.entry(Source(run[0].value())).or_default().extend(&run[1..]);
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a line.
    fn lines(letters: &str) -> Lines {
        let text: String = letters.chars().flat_map(|letter| [letter, '\n']).collect();
        Lines::of_text(text.as_bytes(), Digest::default())
    }

    fn difference(old: &str, new: &str) -> (String, usize) {
        let Difference { new: ids, gone } = lines(new).difference_from(&lines(old));
        (ids.iter().map(|&(_, index)| &new[index..=index]).collect(), gone)
    }

    #[test]
    fn a_difference_has_the_new_lines_and_counts_those_that_are_gone() {
        assert_eq!(difference("abcd", "axcdy"), ("xy".to_owned(), 1));
        assert_eq!(difference("abcd", "ad"), (String::new(), 2));
        assert_eq!(difference("ab", "ab"), (String::new(), 0));
    }

    #[test]
    fn lines_that_have_changed_places_differ() {
        assert!(!lines("ab").matches(&lines("ba")));
        assert_eq!(difference("ab", "ba").1, 1);
    }

    #[test]
    fn stored_lines_can_be_appended() {
        let bytes = [lines("ab").to_bytes(), lines("").to_bytes(), lines("c").to_bytes()].concat();
        assert_eq!(Lines::from_bytes(&bytes), lines("abc"));
    }

    #[test]
    fn a_replacement_fits_longer_and_shorter_output_with_the_same_start() {
        let replacement = Replacement::new(lines("abcd"), lines("axcd"));
        assert_eq!(replacement.apply(&lines("abcdef")), Some(lines("axcdef")));
        assert_eq!(replacement.apply(&lines("ab")), Some(lines("ax")));
        assert_eq!(replacement.apply(&lines("a")), None);
        assert_eq!(replacement.apply(&lines("zbcd")), None);
    }

    #[test]
    fn a_line_that_a_step_has_printed_through_a_filter_is_told_once() {
        let twice = |letters| {
            let mut both = lines(letters);
            both.append(lines(letters).in_step(Digest([7; 16])));
            both
        };
        let difference = twice("ax").difference_from(&twice("ab"));
        assert_eq!((difference.new.len(), difference.gone), (1, 1));
    }
}
