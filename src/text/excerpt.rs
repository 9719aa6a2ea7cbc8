//! The head and tail of an output, found without reading what lies between.

use super::decode::without_line_end;

const MOST_LINES: usize = 120;
/// No screen or clipboard takes more of one line.
const LONGEST_LINE: usize = 64 << 10;

#[derive(Debug, Default)]
pub struct Excerpt {
    pub head: Vec<Vec<u8>>,
    pub tail: Vec<Vec<u8>>,
    /// The number of lines between the head and the tail.
    pub left_out: u64,
    /// At least one of the lines has been cut.
    pub shortened: bool,
}

impl Excerpt {
    /// How much of each end of a large output is looked at.
    pub const WINDOW: u64 = 4 << 20;

    pub fn of_whole(bytes: &[u8]) -> Self {
        let total = count_lines(bytes);
        let shown = total.min(MOST_LINES as u64) as usize;
        let head = shown.min(MOST_LINES / 2);
        Self::build(lines(bytes).take(head), lines(bytes).rev().take(shown - head), total)
    }

    /// Builds the excerpt from the first and the last [`Self::WINDOW`] bytes of an output that has
    /// `total` lines.
    pub fn of_ends(start: &[u8], end: &[u8], total: u64) -> Self {
        let head = count_lines(start).min(MOST_LINES as u64 / 2);
        let tail = count_lines(end).min(MOST_LINES as u64 / 2).min(total.saturating_sub(head));
        let (first, last) =
            (lines(start).take(head as usize), lines(end).rev().take(tail as usize));
        Self::build(first, last, total)
    }

    fn build<'a>(
        head: impl Iterator<Item = &'a [u8]>,
        tail_backwards: impl Iterator<Item = &'a [u8]>,
        total: u64,
    ) -> Self {
        let mut shortened = false;
        let mut keep = |line| {
            let line = as_last_drawn(line);
            shortened |= line.len() > LONGEST_LINE;
            line[..character_boundary(line, LONGEST_LINE)].to_vec()
        };
        let head: Vec<_> = head.map(&mut keep).collect();
        let mut tail: Vec<_> = tail_backwards.map(&mut keep).collect();
        tail.reverse();
        let left_out = total.saturating_sub((head.len() + tail.len()) as u64);
        Self { head, tail, left_out, shortened }
    }

    /// Returns the last lines that are not blank, without their colours.
    pub fn last_lines(&self, count: usize) -> Vec<String> {
        let lines = self.lines().rev().map(super::without_colour);
        let lines = lines.filter(|line| !line.trim_ascii().is_empty()).take(count);
        let mut lines: Vec<_> = lines.map(|line| super::lossless(&line).into_owned()).collect();
        lines.reverse();
        lines
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.head.iter().chain(&self.tail).map(|line| &line[..])
    }
}

/// Counts the lines of a stream; the last one counts without its line end too.
#[derive(Default)]
pub struct LineCounter {
    ended: u64,
    within_line: bool,
}

impl LineCounter {
    pub fn add(&mut self, bytes: &[u8]) {
        self.ended += memchr::memchr_iter(b'\n', bytes).count() as u64;
        self.within_line = bytes.last().map_or(self.within_line, |&last| last != b'\n');
    }

    pub fn total(&self) -> u64 {
        self.ended + u64::from(self.within_line)
    }
}

fn count_lines(bytes: &[u8]) -> u64 {
    let mut counter = LineCounter::default();
    counter.add(bytes);
    counter.total()
}

fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').map(without_line_end)
}

/// Returns what a terminal would end up showing of a line that a progress bar rewrites after each
/// CR.
fn as_last_drawn(line: &[u8]) -> &[u8] {
    line.rsplit(|&byte| byte == b'\r').find(|drawn| !drawn.is_empty()).unwrap_or_default()
}

/// Returns the nearest offset at or before `limit` that is not inside a UTF-8 character.
pub fn character_boundary(bytes: &[u8], limit: usize) -> usize {
    let starts_character =
        |&offset: &usize| bytes.get(offset).is_none_or(|byte| byte & 0xc0 != 0x80);
    let limit = limit.min(bytes.len());
    (limit.saturating_sub(3)..=limit).rev().find(starts_character).unwrap_or(limit)
}
