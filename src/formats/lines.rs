//! Splits a stream of bytes into the lines of a list, wherever its pieces happen to end.

use std::mem;

use crate::error::Result;
use crate::limits;
use crate::text::Bytes;
use crate::text::decode::{without_bom, without_line_end};

pub struct LineSplitter {
    separator: Bytes,
    /// The bytes of a line that has not ended yet.
    partial: Vec<u8>,
    has_seen_separator: bool,
}

impl LineSplitter {
    /// The separator must not be empty.
    pub fn new(separator: &[u8]) -> Self {
        Self { separator: separator.into(), partial: Vec::new(), has_seen_separator: false }
    }

    pub fn splits_at_feeds(&self) -> bool {
        *self.separator == *b"\n"
    }

    /// Returns the length of the line that has not ended yet.
    pub fn pending(&self) -> usize {
        without_line_end(&self.partial).len()
    }

    /// Hands on each line that has ended, as it was written, but for its separator and a byte order
    /// mark. Joined files have one of those in the middle.
    #[inline(always)]
    pub fn push(&mut self, input: &[u8], mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut text = mem::take(&mut self.partial);
        let searched = text.len();
        text.extend_from_slice(input);
        let Some((&last, before)) = self.separator.split_last() else { return Ok(()) };
        let mut start = 0;
        for found in memchr::memchr_iter(last, &text[searched..]) {
            let line = &text[start..searched + found];
            if before.is_empty() || line.ends_with(before) {
                let line = &line[..line.len() - before.len()];
                take(if last == 0 { line } else { without_bom(line) })?;
                start = searched + found + 1;
            }
        }
        self.has_seen_separator |= start > 0;
        text.drain(..start);
        self.partial = text;
        if limits::TEXT.allows(self.pending()) { Ok(()) } else { self.split_at_returns(&mut take) }
    }

    pub fn finish(&mut self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.split_at_returns(&mut take)?;
        let last = mem::take(&mut self.partial);
        if last.is_empty() { Ok(()) } else { take(without_bom(&last)) }
    }

    /// Takes CR for the line end if the text has no LF. Otherwise it may be part of a file's name.
    fn split_at_returns(&mut self, take: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        if self.has_seen_separator || !self.splits_at_feeds() {
            return Ok(());
        }
        self.separator = "\r".into();
        let text = mem::take(&mut self.partial);
        self.push(&text, take)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(separator: &str, text: &str) -> Vec<String> {
        let (mut splitter, mut lines) = (LineSplitter::new(separator.as_bytes()), Vec::new());
        let mut take = |line: &[u8]| {
            lines.push(String::from_utf8_lossy(line).into_owned());
            Ok(())
        };
        text.as_bytes().chunks(1).try_for_each(|byte| splitter.push(byte, &mut take)).unwrap();
        splitter.finish(&mut take).unwrap();
        lines
    }

    #[test]
    fn a_return_ends_a_line_only_where_no_line_feed_does() {
        assert_eq!(lines("\n", "a\rb\r"), ["a", "b"]);
        assert_eq!(lines("\n", "a\rb\nc\rd"), ["a\rb", "c\rd"]);
    }

    #[test]
    fn a_separator_may_have_several_bytes() {
        assert_eq!(lines("::", "a:b:::c"), ["a:b", ":c"]);
    }
}
