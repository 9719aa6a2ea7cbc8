//! Cuts one stream into lines. The result does not depend on where the writes have ended.

use super::noise::overwritten;

/// A longer line is cut into pieces, each of which counts as a line.
const LONGEST_LINE: usize = 128 << 10;

#[derive(Default)]
pub struct Splitter {
    unfinished: Vec<u8>,
}

impl Splitter {
    /// Hands each line that these bytes complete to `take`, without its overwritten noise.
    pub fn add(&mut self, mut bytes: &[u8], mut take: impl FnMut(&[u8])) {
        while !bytes.is_empty() {
            let room = &bytes[..bytes.len().min(LONGEST_LINE - self.unfinished.len())];
            let end = memchr::memchr(b'\n', room);
            self.unfinished.extend_from_slice(&room[..end.unwrap_or(room.len())]);
            bytes = &bytes[end.map_or(room.len(), |end| end + 1)..];
            if end.is_some() || self.unfinished.len() == LONGEST_LINE && !self.shorten() {
                take(&overwritten::resolve(&self.unfinished));
                self.unfinished.clear();
            }
        }
    }

    /// A progress bar may write over its line for hours. This drops what that has left behind so
    /// far, and says whether that has made enough room.
    fn shorten(&mut self) -> bool {
        if let Some(last_row) = memchr::memrchr(b'\r', &self.unfinished) {
            let (earlier, rest) = self.unfinished.split_at(last_row);
            self.unfinished = [&overwritten::resolve(earlier), rest].concat();
        }
        self.unfinished.len() < LONGEST_LINE / 2
    }

    /// Returns the line that has no end yet, if there is one.
    pub fn unfinished(&self) -> Option<Vec<u8>> {
        Some(overwritten::resolve(&self.unfinished).into_owned()).filter(|line| !line.is_empty())
    }

    /// Returns the bytes of the line that has no end yet, and starts a new one.
    pub fn take_rest(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.unfinished)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &[u8], write_size: usize) -> Vec<Vec<u8>> {
        let (mut splitter, mut lines) = (Splitter::default(), Vec::new());
        for write in text.chunks(write_size) {
            splitter.add(write, |line| lines.push(line.to_vec()));
        }
        lines
    }

    #[test]
    fn a_long_line_is_cut_in_the_same_places_wherever_the_writes_end() {
        let text = [&b"x".repeat(2 * LONGEST_LINE + 5)[..], b"\n\nend\n"].concat();
        for size in [1, 999, LONGEST_LINE, usize::MAX] {
            let lengths: Vec<_> = lines(&text, size).iter().map(Vec::len).collect();
            assert_eq!(lengths, [LONGEST_LINE, LONGEST_LINE, 5, 0, 3]);
        }
    }

    #[test]
    fn a_bar_that_runs_for_long_leaves_only_its_last_row() {
        let rows: String = (0..50_000).map(|done| format!("\rCopying {done}/50000")).collect();
        assert_eq!(lines(format!("{rows}\n").as_bytes(), 4096), [b"Copying 49999/50000"]);
    }
}
