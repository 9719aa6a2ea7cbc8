//! Searches a long text. Colour codes are ignored, and so is letter case unless the query has a
//! capital letter.

use std::ops::Range;

use memchr::memmem::Finder;
use wide::u8x16;

use super::excerpt::character_boundary;
use super::long_text::{BLOCK, LONGEST_LINE, LongText};
use super::without_colour;

/// Blocks that cut a line overlap by this much, so that no match is lost between them.
const OVERLAP: u64 = 4 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Clone)]
pub struct Search {
    pub query: String,
    finder: Finder<'static>,
    ignores_case: bool,
}

impl Search {
    pub fn new(query: &str) -> Self {
        let ignores_case = !query.chars().any(char::is_uppercase);
        Self { query: query.to_owned(), finder: Finder::new(query).into_owned(), ignores_case }
    }

    /// Removes letter case if that is ignored. Every character keeps its offset.
    fn fold(&self, mut text: Vec<u8>) -> Vec<u8> {
        if self.ignores_case && self.query.is_ascii() {
            make_ascii_lowercase(&mut text);
        } else if self.ignores_case {
            let lower = |c: char| c.to_lowercase().find(|it| it.len_utf8() == c.len_utf8());
            let folded = String::from_utf8_lossy(&text);
            text = folded.chars().map(|c| lower(c).unwrap_or(c)).collect::<String>().into();
        }
        text
    }

    fn first_match(&self, bytes: &[u8]) -> Option<usize> {
        self.finder.find(&self.fold(without_colour(bytes).into_owned()))
    }

    /// Returns the bytes of each match in text that has no colour codes.
    pub fn matches_in(&self, text: &str) -> Vec<Range<usize>> {
        let folded = self.fold(text.into());
        self.finder.find_iter(&folded).map(|start| start..start + self.query.len()).collect()
    }

    /// Returns the start of the nearest line with a match, going on at the other end of the text
    /// if need be. A forward search includes the line at `from`.
    pub fn find(&self, text: &LongText, from: u64, direction: Direction) -> Option<u64> {
        let (before, after) = (0..from, from..text.size());
        match direction {
            Direction::Forward => {
                self.first_in(text, after).or_else(|| self.first_in(text, before))
            }
            Direction::Backward => self.last_in(text, before).or_else(|| self.last_in(text, after)),
        }
    }

    fn first_in(&self, text: &LongText, mut span: Range<u64>) -> Option<u64> {
        loop {
            let block = text.read(span.start..span.end.min(span.start + BLOCK));
            if let Some(offset) = self.lines_matching(&block).next() {
                return Some(span.start + offset);
            } else if span.start + BLOCK >= span.end {
                return None;
            }
            span.start +=
                memchr::memrchr(b'\n', &block).map_or(BLOCK - OVERLAP, |end| end as u64 + 1);
        }
    }

    fn last_in(&self, text: &LongText, mut span: Range<u64>) -> Option<u64> {
        loop {
            let mut start = span.end.saturating_sub(BLOCK).max(span.start);
            if start > span.start {
                start = text.line_before(start).max(span.start);
            }
            if let Some(offset) = self.lines_matching(&text.read(start..span.end)).last() {
                return Some(start + offset);
            } else if start == span.start {
                return None;
            }
            span.end = start + if text.read(start - 1..start) == b"\n" { 0 } else { OVERLAP };
        }
    }

    /// Yields the offset of each line with a match. In a very long line, it is near the match.
    fn lines_matching<'a>(&'a self, block: &'a [u8]) -> impl Iterator<Item = u64> {
        let lines = self.first_match(block).map(|_| block.split_inclusive(|&byte| byte == b'\n'));
        let mut next = 0;
        lines.into_iter().flatten().filter_map(move |line| {
            let start = next;
            next += line.len();
            let index = self.first_match(line)?;
            let is_long = line.len() as u64 > LONGEST_LINE;
            Some((start + if is_long { character_boundary(line, index) } else { 0 }) as u64)
        })
    }
}

/// In a build for size, the standard library does this a byte at a time.
fn make_ascii_lowercase(text: &mut [u8]) {
    let (blocks, rest) = text.as_chunks_mut();
    for block in blocks {
        let bytes = u8x16::from_array(*block);
        let is_capital = bytes.max(u8x16::splat(b'A')).min(u8x16::splat(b'Z')).simd_eq(bytes);
        *block = (bytes | is_capital & u8x16::splat(b'a' - b'A')).to_array();
    }
    rest.make_ascii_lowercase();
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn only_capital_letters_are_made_small() {
        let mut bytes: Vec<u8> = (0..=255).chain(*b"Rest").collect();
        let expected = bytes.to_ascii_lowercase();
        make_ascii_lowercase(&mut bytes);
        assert_eq!(bytes, expected);
    }

    #[test]
    fn it_finds_text_across_colours_blocks_and_ends() {
        let filler = "nothing here\n".repeat(50_000);
        let text =
            LongText::new(Arc::new(format!("a \x1b[1mÜber\x1b[0m b\n{filler}über b\n{filler}")));
        let second = 18 + filler.len() as u64;
        let find = |query, from, direction| Search::new(query).find(&text, from, direction);
        assert_eq!(find("über b", 18, Direction::Forward), Some(second));
        assert_eq!(find("Über b", 18, Direction::Forward), Some(0));
        assert_eq!(find("über b", second, Direction::Backward), Some(0));
        assert_eq!(find("über b", 0, Direction::Backward), Some(second));
        assert_eq!(find("1m", 0, Direction::Forward), None);
    }
}
