//! Finds any of several texts in a stream.

use std::ops::Range;

use aho_corasick::{AhoCorasick, Input, MatchKind};

use super::{MASK, addresses};

/// A text of fewer characters is found only as a whole word.
pub(super) const SHORTEST_INSIDE_WORDS: usize = 6;
const SAMPLE_LENGTH: usize = 4;
const LONGEST_STRIDE: usize = 64;

#[derive(Default)]
pub struct Finder {
    /// These are sorted.
    texts: Vec<Vec<u8>>,
    automaton: Option<AhoCorasick>,
    samples: Option<Samples>,
    finds_addresses: bool,
}

/// The automaton needs seconds for a gigabyte. But long texts cannot hide between samples that are
/// taken a few bytes apart, so it need only look where a sample is a part of one of them.
struct Samples {
    stride: usize,
    /// For each hash, whether some text has four bytes of that hash near its start.
    is_known: Vec<bool>,
}

/// A part of a text that has been searched.
pub enum Piece<'a> {
    Text(&'a [u8]),
    Secret(&'a [u8]),
}

impl<'a> Piece<'a> {
    pub fn masked(&self) -> &'a [u8] {
        if let Self::Text(text) = self { text } else { MASK.as_bytes() }
    }
}

impl Samples {
    fn of(texts: &[Vec<u8>]) -> Option<Self> {
        let spare = texts.iter().map(Vec::len).min()?.checked_sub(SAMPLE_LENGTH)?;
        let stride = LONGEST_STRIDE.min(spare + 1);
        let mut is_known = vec![false; 1 << u16::BITS];
        for sample in texts.iter().flat_map(|text| text.array_windows().take(stride)) {
            is_known[hash(*sample)] = true;
        }
        Some(Self { stride, is_known })
    }

    /// Returns where the first sample from an offset on is that may be a part of a text.
    fn next_known(&self, text: &[u8], mut at: usize) -> Option<usize> {
        while !self.is_known[hash(*text.get(at..)?.first_chunk()?)] {
            at += self.stride;
        }
        Some(at)
    }
}

fn hash(sample: [u8; SAMPLE_LENGTH]) -> usize {
    (u32::from_le_bytes(sample).wrapping_mul(0x9e37_79b1) >> u16::BITS) as usize
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

impl Finder {
    pub fn new(texts: impl Iterator<Item = Vec<u8>>) -> Self {
        let mut texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
        texts.sort_unstable();
        texts.dedup();
        let build = || {
            let mut builder = AhoCorasick::builder();
            builder.match_kind(MatchKind::LeftmostLongest).prefilter(false).build(&texts).ok()
        };
        let automaton = (!texts.is_empty()).then(build).flatten();
        Self { automaton, samples: Samples::of(&texts), texts, finds_addresses: false }
    }

    pub(super) fn with_addresses(self) -> Self {
        Self { finds_addresses: true, ..self }
    }

    pub fn finds_nothing(&self) -> bool {
        self.texts.is_empty() && !self.finds_addresses
    }

    pub(super) fn is_in(&self, text: &[u8]) -> bool {
        !self.find_all(text, 0).is_empty()
    }

    /// Hands on the pieces of a whole text.
    pub fn split(&self, text: &[u8], mut take: impl FnMut(Piece)) {
        let mut search = SecretSearch::default();
        [Some(text), None].into_iter().for_each(|part| search.advance(self, part, &mut take));
    }

    fn find_from(&self, text: &[u8], from: usize) -> Option<Range<usize>> {
        let automaton = self.automaton.as_ref()?;
        let find = |span| Some(automaton.find(Input::new(text).range(span))?.range());
        let Some(samples) = &self.samples else { return find(from..text.len()) };
        let mut at = from;
        loop {
            at = samples.next_known(text, at)?;
            let start = from.max((at + 1).saturating_sub(samples.stride));
            let end = text.len().min(at + automaton.max_pattern_len());
            match find(start..end).filter(|found| found.start <= at) {
                None => at += samples.stride,
                found => return found,
            }
        }
    }

    /// Returns the secrets in order, and joins those that overlap. `before` is the byte before the text.
    fn find_all(&self, text: &[u8], before: u8) -> Vec<Range<usize>> {
        let (mut all, mut from) = (Vec::new(), 0);
        while let Some(found) = self.find_from(text, from) {
            let is_short = found.len() < 4 * SHORTEST_INSIDE_WORDS
                && String::from_utf8_lossy(&text[found.clone()]).chars().count()
                    < SHORTEST_INSIDE_WORDS;
            let previous = text[..found.start].last().copied().unwrap_or(before);
            let next = text.get(found.end).copied().unwrap_or_default();
            if is_short && (is_in_word(previous) || is_in_word(next)) {
                from = found.start + 1;
            } else {
                from = found.end;
                all.push(found);
            }
        }
        if self.finds_addresses {
            all.extend(addresses::passwords_in(text));
            all.sort_by_key(|found| found.start);
            all.dedup_by(|later, earlier| {
                let overlaps = later.start < earlier.end;
                earlier.end = earlier.end.max(if overlaps { later.end } else { 0 });
                overlaps
            });
        }
        all
    }

    /// Returns from where on the end of a text is one of the texts, or the start of one.
    fn start_of_unfinished(&self, text: &[u8]) -> Option<usize> {
        let longest = self.automaton.as_ref()?.max_pattern_len();
        let may_start = |&at: &usize| {
            let next = self.texts.partition_point(|known| known[..] < text[at..]);
            self.texts.get(next).is_some_and(|known| known.starts_with(&text[at..]))
        };
        (text.len().saturating_sub(longest)..text.len()).find(may_start)
    }

    /// Returns where a secret starts, if a text has been cut off after a telling part of it.
    pub(super) fn start_of_cut_secret(&self, text: &[u8]) -> Option<usize> {
        let of_text = self.start_of_unfinished(text).filter(|at| text.len() - at >= SAMPLE_LENGTH);
        of_text.into_iter().chain(addresses::start_of_cut_password(text)).min()
    }

    /// Returns how much of a text can be judged before more has come.
    fn certain_length(&self, text: &[u8]) -> usize {
        let address = self.finds_addresses.then(|| addresses::start_of_unfinished(text)).flatten();
        self.start_of_unfinished(text).into_iter().chain(address).min().unwrap_or(text.len())
    }
}

/// Searches one stream. A secret may be split between two writes, so the end of one is held back
/// if a secret starts like it.
#[derive(Default)]
pub struct SecretSearch {
    held: Vec<u8>,
    /// The byte before those.
    before: u8,
}

impl SecretSearch {
    /// Searches the next bytes. Without any, it hands on what is held back.
    pub fn advance(&mut self, finder: &Finder, bytes: Option<&[u8]>, mut take: impl FnMut(Piece)) {
        let mut joined = std::mem::take(&mut self.held);
        let text = if joined.is_empty() {
            bytes.unwrap_or_default()
        } else {
            joined.extend_from_slice(bytes.unwrap_or_default());
            &joined
        };
        let mut certain = if bytes.is_some() { finder.certain_length(text) } else { text.len() };
        let mut done = 0;
        for secret in finder.find_all(text, self.before) {
            if secret.end > certain {
                certain = certain.min(secret.start);
                break;
            }
            take(Piece::Text(&text[done..secret.start]));
            take(Piece::Secret(&text[secret.clone()]));
            done = secret.end;
        }
        take(Piece::Text(&text[done..certain]));
        self.before = text[..certain].last().copied().unwrap_or(self.before);
        self.held = text[certain..].to_vec();
    }
}
