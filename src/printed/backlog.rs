//! Holds lines that have not been searched for noise yet.
//!
//! That search takes some microseconds a line, and is often not needed: no question may follow, or
//! so much output that it is compared byte for byte. So it is put off for as long as memory allows.
//! Compressing the lines is far quicker, and lets most logs fit.

use std::collections::VecDeque;

const MOST_BYTES: usize = 5 << 20;
/// This bounds how long a question waits for the search.
const MOST_LINES: usize = 400_000;
const BLOCK_SIZE: usize = 64 << 10;

#[derive(Default)]
pub struct Backlog {
    compressed: VecDeque<Vec<u8>>,
    /// The lines that do not fill a block yet. Here and in the blocks, each has a line end.
    latest: Vec<u8>,
    bytes: usize,
    lines: usize,
}

impl Backlog {
    pub fn push(&mut self, line: &[u8]) {
        self.latest.extend_from_slice(line);
        self.latest.push(b'\n');
        self.lines += 1;
        if self.latest.len() >= BLOCK_SIZE {
            let mut block = lz4_flex::block::compress_prepend_size(&self.latest);
            block.shrink_to_fit();
            self.bytes += block.len();
            self.compressed.push_back(block);
            self.latest.clear();
        }
    }

    pub fn is_too_long(&self) -> bool {
        self.bytes > MOST_BYTES || self.lines > MOST_LINES
    }

    /// Takes some of the oldest lines.
    pub fn pop(&mut self) -> Option<Vec<u8>> {
        let lines = match self.compressed.pop_front() {
            Some(block) => {
                self.bytes -= block.len();
                lz4_flex::block::decompress_size_prepended(&block).ok()?
            }
            None => std::mem::take(&mut self.latest),
        };
        self.lines -= memchr::memchr_iter(b'\n', &lines).count();
        (!lines.is_empty()).then_some(lines)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_comes_out_once_and_in_order() {
        let (mut backlog, mut all, mut taken) = (Backlog::default(), Vec::new(), Vec::new());
        for number in 0..2 * MOST_LINES {
            all.extend(format!("{number}\n").bytes());
            backlog.push(number.to_string().as_bytes());
            if backlog.is_too_long() {
                taken.extend(backlog.pop().unwrap());
            }
        }
        assert!(!backlog.is_too_long() && !taken.is_empty());
        taken.extend(std::iter::from_fn(|| backlog.pop()).flatten());
        assert!(taken == all);
    }
}
