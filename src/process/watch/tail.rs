//! Holds the end of what a command has printed, in memory. An adopted script asks with that text.

use crate::system::watchers::PrintedEnd;
use crate::text::escape::without_control_sequences;
use crate::text::lossless;

const KEPT_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct Tail {
    streams: [StreamTail; 2],
    /// The index of the stream that was written to last.
    latest: usize,
}

#[derive(Default)]
struct StreamTail {
    text: Vec<u8>,
    /// How many of the last bytes have come since the previous question.
    new: usize,
}

impl Tail {
    pub fn add(&mut self, stream: usize, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        let StreamTail { text, new } = &mut self.streams[stream];
        text.extend_from_slice(&bytes[bytes.len().saturating_sub(KEPT_BYTES)..]);
        if text.len() > 2 * KEPT_BYTES {
            text.drain(..text.len() - KEPT_BYTES);
        }
        *new = new.saturating_add(bytes.len());
        self.latest = stream;
    }

    /// Notes a question, whose answer ends the line on the screen.
    pub fn end_question(&mut self) {
        for StreamTail { text, new } in &mut self.streams {
            if !text.ends_with(b"\n") {
                text.push(b'\n');
            }
            *new = 0;
        }
    }

    /// Returns how each stream ends, the likeliest to hold a question first. Which of two pipes was
    /// written to last cannot be told for certain.
    pub fn ends(&self) -> Vec<PrintedEnd> {
        let streams = [self.latest, 1 - self.latest].map(|index| self.streams[index].end());
        let mut ends: Vec<_> = streams.into_iter().filter(|end| !end.lines.is_empty()).collect();
        ends.sort_by_key(|end| (!end.is_unfinished, end.new_lines == 0));
        ends
    }
}

impl StreamTail {
    fn end(&self) -> PrintedEnd {
        let lines = |start: usize| {
            let raw = self.text[start..].split(|&byte| byte == b'\n');
            raw.map(as_shown).filter(|line| !line.is_empty())
        };
        let last = self.text.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        PrintedEnd {
            lines: lines(0).collect(),
            new_lines: lines(self.text.len().saturating_sub(self.new)).count(),
            is_unfinished: !as_shown(last).is_empty(),
        }
    }
}

/// Returns what a line leaves on the screen, where a CR starts it anew.
fn as_shown(line: &[u8]) -> String {
    let plain = without_control_sequences(line);
    let mut parts = plain.rsplit(|&byte| byte == b'\r').map(|part| part.trim_ascii());
    lossless(parts.find(|part| !part.is_empty()).unwrap_or_default()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_line_comes_before_a_later_whole_one() {
        let mut tail = Tail::default();
        tail.add(0, b"50%\r\x1b[1mName?\x1b[0m ");
        tail.add(1, b"warning\n");
        assert_eq!(tail.ends()[0].lines, ["Name?"]);
    }

    #[test]
    fn a_question_ends_the_line() {
        let mut tail = Tail::default();
        tail.add(0, b"Name? ");
        tail.end_question();
        tail.add(0, b"\nAge? ");
        let end = &tail.ends()[0];
        assert_eq!((end.lines.join("|"), end.new_lines), ("Name?|Age?".to_owned(), 1));
    }
}
