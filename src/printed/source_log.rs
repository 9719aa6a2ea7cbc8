//! What a watcher remembers of the lines of one source. Its memory is bounded, however much is printed.

use std::hash::Hasher;

use twox_hash::XxHash3_64;

use super::word::{Kind, TemporaryNames, Word};
use crate::digest::Digest;

/// Beyond this many words, lines are no longer listed one by one.
pub const MOST_WORDS: usize = 250_000;
/// Stands for the text of lines that are not listed.
const BLOCK_TEXT: &[u8] = b"(more output than can be compared line by line)";

#[derive(Default)]
pub struct SourceLog {
    pub words: Vec<Word>,
    /// How many of the words have been handed out to be stored, and the digest of those.
    stored: usize,
    stored_digest: blake3::Hasher,
    /// Where the words since the previous question start.
    recent: usize,
    /// The digest of the lines since the previous question that are not listed. They count as one.
    /// There may be gigabytes of them, for which BLAKE3 would take longer than passing them on.
    block: Option<Box<XxHash3_64>>,
    /// The text of the latest lines, each with a line end, so that a new one can be shown.
    pub text: Vec<u8>,
    /// How many lines came before those.
    pub lines_before_text: usize,
}

impl SourceLog {
    pub fn is_listing(&self) -> bool {
        self.words.len() < MOST_WORDS && self.block.is_none()
    }

    /// Adds the text of a line whose words have been added.
    pub fn add_text(&mut self, line: &[u8]) {
        self.text.extend_from_slice(line);
        self.text.push(b'\n');
    }

    pub fn add_to_block(&mut self, bytes: &[u8]) {
        self.block.get_or_insert_default().write(bytes);
    }

    pub fn block_word(&self) -> Option<Word> {
        Some(Word::new(Kind::Text, self.block.as_ref()?.finish()))
    }

    pub fn end_block(&mut self) {
        if let Some(word) = self.block_word() {
            self.words.push(word);
            self.add_text(BLOCK_TEXT);
            self.block = None;
        }
    }

    /// Appends the lines of a step, which come with all of their text or with its end.
    pub fn append(&mut self, words: Vec<Word>, text: &[u8], lines_before_text: usize) {
        self.words.extend(words);
        self.text.extend(std::iter::repeat_n(b'\n', lines_before_text).chain(text.iter().copied()));
    }

    /// Returns the words that are new since the last call.
    pub fn take_unstored(&mut self, names: &mut TemporaryNames) -> Vec<Word> {
        let words: Vec<_> = self.words[self.stored..].iter().map(|&it| names.number(it)).collect();
        self.stored_digest.update(&Vec::from_iter(words.iter().flat_map(|it| it.without_now())));
        self.stored = self.words.len();
        words
    }

    /// Digests the stored words followed by these. It returns `None` if there are none at all.
    pub fn digest_with(&self, more: &[Word]) -> Option<Digest> {
        let mut hasher = self.stored_digest.clone();
        more.iter().for_each(|word| _ = hasher.update(&word.without_now()));
        (hasher.count() > 0).then(|| hasher.finalize().into())
    }

    pub fn recent_words(&self) -> &[Word] {
        &self.words[self.recent..]
    }

    pub fn start_recent(&mut self) {
        self.recent = self.words.len();
    }

    /// Forgets the older half of the text.
    pub fn halve_text(&mut self) {
        let middle = self.text.len() / 2;
        let end = memchr::memchr(b'\n', &self.text[middle..]).map_or(0, |end| middle + end + 1);
        self.lines_before_text += memchr::memchr_iter(b'\n', &self.text[..end]).count();
        self.text.drain(..end);
        self.text.shrink_to_fit();
    }
}
