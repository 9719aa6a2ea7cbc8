//! Text of any size, which is read a piece at a time and never as a whole.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::decode;
use super::excerpt::{LineCounter, character_boundary};

/// A longer line is treated as several, so that showing one never takes long.
pub const LONGEST_LINE: u64 = 16 << 10;
/// How much is read at once when all of a text is gone through.
pub const BLOCK: u64 = 256 << 10;

/// Something that holds text, such as a string or a file. It may grow at its end.
pub trait TextSource: Send + Sync {
    fn size(&self) -> u64;

    /// Appends the bytes of a span that lies within the size. If they cannot be read, as from a
    /// file that has shrunk, it appends as many other bytes.
    fn read_into(&self, span: Range<u64>, out: &mut Vec<u8>);

    /// Returns the number of lines, if that is known without reading them.
    fn known_lines(&self) -> Option<u64> {
        None
    }
}

impl TextSource for String {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_into(&self, span: Range<u64>, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.as_bytes()[span.start as usize..span.end as usize]);
    }
}

/// Text in memory that one thread adds to while another shows it.
#[derive(Default)]
pub struct GrowingText(Mutex<Vec<u8>>);

impl GrowingText {
    pub fn append(&self, bytes: &[u8]) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend_from_slice(bytes);
    }
}

impl TextSource for GrowingText {
    fn size(&self) -> u64 {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).len() as u64
    }

    fn read_into(&self, span: Range<u64>, out: &mut Vec<u8>) {
        let bytes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        out.extend_from_slice(&bytes[span.start as usize..span.end as usize]);
    }
}

/// Several sources, one after another. Only the last of them may grow.
#[derive(Clone, Default)]
pub struct LongText {
    parts: Vec<Arc<dyn TextSource>>,
    /// The lines from this offset on are data, which is set off from the text above it.
    pub data_start: Option<u64>,
}

impl fmt::Debug for LongText {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "LongText({} bytes)", self.size())
    }
}

impl LongText {
    pub fn new(source: Arc<dyn TextSource>) -> Self {
        Self { parts: vec![source], data_start: None }
    }

    /// Converts the text if it is UTF-16, which needs all of it in memory.
    pub fn decoded(self) -> Self {
        if !matches!(self.read(0..2)[..], [0xff, 0xfe] | [0xfe, 0xff]) {
            return self;
        }
        decode::to_string(&self.read(0..self.size())).map_or(self, |text| Self::new(Arc::new(text)))
    }

    /// Marks all of the text as data.
    pub fn into_data(self) -> Self {
        Self { data_start: Some(0), ..self }
    }

    /// Adds another text, which starts on a line of its own.
    pub fn append(&mut self, other: Self) {
        let size = self.size();
        if size > 0 && self.read(size - 1..size) != b"\n" {
            self.parts.push(Arc::new("\n".to_owned()));
        }
        self.data_start = self.data_start.or(other.data_start.map(|start| start + self.size()));
        self.parts.extend(other.parts);
    }

    pub fn size(&self) -> u64 {
        self.parts.iter().map(|part| part.size()).sum()
    }

    /// Returns as much of the span as there is.
    pub fn read(&self, span: Range<u64>) -> Vec<u8> {
        let (mut bytes, mut offset) = (Vec::new(), 0);
        for part in &self.parts {
            let size = part.size();
            let [start, end] = [span.start, span.end].map(|it| it.saturating_sub(offset).min(size));
            if start < end {
                part.read_into(start..end, &mut bytes);
            }
            offset += size;
        }
        bytes
    }

    /// Returns the line that starts at this offset, including its line end.
    pub fn line_at(&self, start: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        // Most lines are short, so a little is read first.
        for length in [256, LONGEST_LINE + 1] {
            bytes = self.read(start..start + length);
            if let Some(end) = memchr::memchr(b'\n', &bytes) {
                bytes.truncate(end + 1);
                return bytes;
            }
        }
        bytes.truncate(character_boundary(&bytes, LONGEST_LINE as usize));
        bytes
    }

    /// Returns the start of the line that ends at this offset.
    pub fn line_before(&self, end: u64) -> u64 {
        let start = end.saturating_sub(LONGEST_LINE);
        let bytes = self.read(start..end.saturating_sub(1));
        let first_character = || bytes.iter().take(4).position(|byte| byte & 0xc0 != 0x80);
        match memchr::memrchr(b'\n', &bytes) {
            Some(line_end) => start + line_end as u64 + 1,
            None if start == 0 => 0,
            None => start + first_character().unwrap_or(0) as u64,
        }
    }

    pub fn lines_in(&self, span: Range<u64>) -> u64 {
        let mut counter = LineCounter::default();
        for start in span.clone().step_by(BLOCK as usize) {
            counter.add(&self.read(start..span.end.min(start + BLOCK)));
        }
        counter.total()
    }

    pub fn line_count(&self) -> u64 {
        let count = |part: &Arc<dyn TextSource>| {
            part.known_lines().unwrap_or_else(|| Self::new(part.clone()).lines_in(0..part.size()))
        };
        // A part that is only a line end completes the part before it.
        let is_joint = |part: &&Arc<dyn TextSource>| Self::new((*part).clone()).read(0..2) == b"\n";
        self.parts.iter().filter(|part| !is_joint(part)).map(count).sum()
    }
}

/// Leaves out lines from the middle of a text, so that it has at most this many bytes.
pub fn shorten_middle(text: &str, most: usize) -> String {
    const LONGEST_GAP_LINE: usize = 40;
    if text.len() <= most {
        return text.to_owned();
    }
    let half = most.saturating_sub(LONGEST_GAP_LINE) / 2;
    let start = &text[..text.floor_char_boundary(half)];
    let end = &text[text.ceil_char_boundary(text.len() - half)..];
    let head = start.rsplit_once('\n').map_or(start, |(lines, _)| lines);
    let tail = end.split_once('\n').map_or(end, |(_, lines)| lines);
    let between = text[head.len()..text.len() - tail.len()].matches('\n').count().max(2) - 1;
    format!("{head}\n... {} left out ...\n{tail}", super::units::count(between as u64, "line"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn long(text: &str) -> LongText {
        LongText::new(Arc::new(text.to_owned()))
    }

    #[test]
    fn parts_read_as_one_text() {
        let mut text = long("one\ntwo");
        text.append(LongText { data_start: Some(0), ..long("three\n") });
        assert_eq!(text.read(5..100), b"wo\nthree\n");
        assert_eq!((text.line_count(), text.data_start), (3, Some(8)));
        assert_eq!((text.line_at(4), text.line_before(8)), (b"two\n".to_vec(), 4));
    }

    #[test]
    fn a_very_long_line_is_split_between_characters() {
        let text = long(&"猫".repeat(20_000));
        assert!(str::from_utf8(&text.line_at(0)).is_ok());
        assert_eq!(text.line_before(text.size()) % 3, 0);
    }

    #[test]
    fn shortening_keeps_both_ends() {
        let text: Vec<_> = (1..=100).map(|number| format!("line {number}")).collect();
        let short = shorten_middle(&text.join("\n"), 76);
        assert_eq!(short, "line 1\nline 2\n... 96 lines left out ...\nline 99\nline 100");
    }
}
