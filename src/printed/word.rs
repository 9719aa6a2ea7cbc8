//! Turns a line into the digests by which it is compared.

use std::collections::HashMap;

use regex_automata::meta::Regex;
use serde::{Deserialize, Serialize};

use super::noise::{self, Clock, Noise};
use crate::digest::Digest;
use crate::text::escape::{ESC, control_sequence_length, without_control_sequences};
use crate::text::secrets::addresses;

/// A digest of 61 bits, and its [`Kind`] in the lowest three. A line has a word for each time and
/// each temporary name in it, and then one for the rest of its text. Runs store these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Word(pub(super) u64);

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// A line without its noise. This is the last word of the line.
    Text,
    Time,
    Now,
    /// A temporary name. Before it is compared, its digest is replaced by its number.
    TemporaryName,
    /// Says which source the words after it are from.
    Source,
}

const KIND_BITS: u32 = 3;
/// Further temporary names get no number. They count as they are, like a time in the past.
const MOST_NAMES: u64 = 10_000;

impl Word {
    pub(super) fn new(kind: Kind, value: u64) -> Self {
        Self(value << KIND_BITS | kind as u64)
    }

    pub(super) fn of(kind: Kind, text: &[u8]) -> Self {
        Self::new(kind, Digest::from(blake3::hash(text)).short())
    }

    pub(super) fn value(self) -> u64 {
        self.0 >> KIND_BITS
    }

    pub(super) fn is(self, kind: Kind) -> bool {
        self == Self::new(kind, self.value())
    }

    pub(super) fn is_time(self) -> bool {
        self.is(Kind::Time) || self.is(Kind::Now)
    }

    /// Two times match if they are equal, or if each lies within its own attempt.
    pub(super) fn matches(self, other: Self) -> bool {
        self == other
            || self.is(Kind::Now) && other.is(Kind::Now)
            || self.is_time() && other.is_time() && self.value() == other.value()
    }

    /// Returns what the word adds to a digest of many lines.
    pub(super) fn without_now(self) -> [u8; 8] {
        if self.is(Kind::Now) { Self::new(Kind::Now, 0) } else { self }.0.to_le_bytes()
    }

    /// Makes the digest differ from run to run, before it is stored.
    pub(super) fn salted(self, salt: Digest) -> Self {
        if self.is(Kind::TemporaryName) || self.is(Kind::Source) {
            return self;
        }
        let mut bytes = [0; 24];
        bytes[..16].copy_from_slice(&salt.0);
        bytes[16..].copy_from_slice(&self.value().to_le_bytes());
        let digest = Self::of(Kind::Text, &bytes);
        Self(digest.0 | self.0 & ((1 << KIND_BITS) - 1))
    }
}

/// Numbers temporary names as they first appear, so that two of them cannot change roles.
#[derive(Default)]
pub(super) struct TemporaryNames(HashMap<Word, u64>);

impl TemporaryNames {
    pub fn number(&mut self, word: Word) -> Word {
        if !word.is(Kind::TemporaryName) {
            return word;
        }
        let next = self.0.len() as u64;
        if next == MOST_NAMES && !self.0.contains_key(&word) {
            return Word::new(Kind::Time, word.value());
        }
        Word::new(Kind::TemporaryName, *self.0.entry(word).or_insert(next))
    }
}

/// Says what is left out of the output, besides the noise that always is.
#[derive(Default)]
pub struct LineRules {
    /// The patterns of `--ignore-output`.
    pub ignored: Vec<Regex>,
    /// The value of `TMPDIR`.
    pub temporary_folder: Vec<u8>,
}

impl LineRules {
    pub(super) fn ignores(&self, line: &[u8]) -> bool {
        if self.ignored.is_empty() {
            return false;
        }
        let plain = without_control_sequences(line.strip_suffix(b"\r").unwrap_or(line));
        self.ignored.iter().any(|pattern| pattern.is_match(&plain))
    }

    /// Appends the words of a line's times and temporary names, and returns the rest of its text.
    pub(super) fn split(&self, line: &[u8], clock: &Clock, words: &mut Vec<Word>) -> Vec<u8> {
        // Another password leads to the same place.
        let line = &*addresses::without_passwords(line);
        let (mut text, mut done) = (Vec::with_capacity(line.len()), 0);
        for (range, noise) in noise::find(line, clock, &self.temporary_folder) {
            let part = &line[range.clone()];
            let (kind, placeholder) = match noise {
                Noise::Measure => (None, b'm'),
                Noise::Now => (Some(Kind::Now), b't'),
                Noise::Time => (Some(Kind::Time), b't'),
                Noise::TemporaryName => (Some(Kind::TemporaryName), b'n'),
            };
            words.extend(kind.map(|kind| Word::of(kind, part)));
            // No line holds a line end, so no text can pass for this.
            text.extend_from_slice(&line[done..range.start]);
            text.extend([b'\n', placeholder]);
            // Colours count, even inside noise.
            for code in memchr::memchr_iter(ESC, part).map(|start| &part[start..]) {
                text.extend_from_slice(&code[..control_sequence_length(code)]);
            }
            done = range.end;
        }
        text.extend_from_slice(&line[done..]);
        text
    }

    /// Appends all words of a line.
    pub(super) fn add_words(&self, line: &[u8], clock: &Clock, words: &mut Vec<Word>) {
        let text = self.split(line, clock, words);
        words.push(Word::of(Kind::Text, &text));
    }
}
