//! Sorts out what counts as printed: all that a command writes, less its secrets and `ask`'s own lines.

use std::collections::HashMap;

use super::line_record::LineRecord;
use super::tail::Tail;
use crate::digest::Digest;
use crate::system::streams::Stream;
use crate::system::uncounted::LONGEST_LINE;
use crate::system::watchers::{PrintedEnd, Reading, StepReading};
use crate::text::secrets::{Piece, SecretSearch, Secrets};

/// What counts as printed in place of a secret.
pub const SECRET: &[u8] = b"\0secret\0";
/// Lines that were announced and never came are forgotten once they are this many.
const MOST_EXPECTED_LINES: usize = 100_000;
/// A note starts with this, also where the script has left a line unfinished before it.
const NOTE_START: &[u8] = b"ask: ";

pub struct Transcript {
    pub secrets: Secrets,
    /// How often each line that must not count is still to come.
    expected: HashMap<u64, u32>,
    /// The expected lines that somebody waits for, and whether each has come.
    checkpoints: HashMap<u64, bool>,
    stdout: StreamState,
    stderr: StreamState,
    /// A buffer for text that has been searched for secrets.
    masked: Vec<u8>,
    pub lines: LineRecord,
    tail: Tail,
}

#[derive(Default)]
struct StreamState {
    /// This is held back until it is known whether it is an expected line.
    unfinished_line: Vec<u8>,
    search: SecretSearch,
}

pub fn index_of(stream: Stream) -> usize {
    usize::from(stream == Stream::Stderr)
}

fn hash_of(line: &[u8]) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(line)
}

impl Transcript {
    pub fn new(lines: LineRecord) -> Self {
        let (secrets, expected, checkpoints, stdout, stderr, masked, tail) = Default::default();
        Self { secrets, expected, checkpoints, stdout, stderr, masked, lines, tail }
    }

    /// Notes lines that will not count when they come.
    pub fn expect(&mut self, lines: &[u8]) {
        if self.expected.len() > MOST_EXPECTED_LINES {
            self.expected.clear();
        }
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            *self.expected.entry(hash_of(line)).or_default() += 1;
        }
    }

    /// The first call for a line starts the wait for it.
    pub fn has_passed_checkpoint(&mut self, line: &[u8]) -> bool {
        if !self.checkpoints.contains_key(&hash_of(line)) {
            self.expect(line);
        }
        *self.checkpoints.entry(hash_of(line)).or_default()
    }

    pub fn add(&mut self, stream: Stream, bytes: &[u8]) {
        let (lines, rest) = bytes.split_at(memchr::memrchr(b'\n', bytes).map_or(0, |end| end + 1));
        let mut unfinished = std::mem::take(&mut self.state(stream).unfinished_line);
        if let Some(first_end) = memchr::memchr(b'\n', lines) {
            unfinished.extend_from_slice(&lines[..=first_end]);
            self.add_lines(stream, &unfinished);
            self.add_lines(stream, &lines[first_end + 1..]);
            unfinished.clear();
        }
        if unfinished.len() + rest.len() > LONGEST_LINE {
            self.count(stream, Some(&unfinished));
            self.count(stream, Some(rest));
            unfinished.clear();
        } else {
            unfinished.extend_from_slice(rest);
        }
        self.state(stream).unfinished_line = unfinished;
    }

    fn add_lines(&mut self, stream: Stream, lines: &[u8]) {
        let (mut counted, mut start) = (0, 0);
        while !self.expected.is_empty()
            && let Some(length) = memchr::memchr(b'\n', &lines[start..])
        {
            let line = &lines[start..=start + length];
            let starts = [Some(0), memchr::memmem::find(line, NOTE_START)];
            if let Some(own) =
                starts.into_iter().flatten().find(|&at| self.take_expected(&line[at..]))
            {
                self.count(stream, Some(&lines[counted..start + own]));
                counted = start + line.len();
            }
            start += line.len();
        }
        self.count(stream, Some(&lines[counted..]));
    }

    fn take_expected(&mut self, line: &[u8]) -> bool {
        let hash = hash_of(line);
        let Some(times) = self.expected.remove(&hash) else { return false };
        self.checkpoints.entry(hash).and_modify(|has_come| *has_come = true);
        if times > 1 {
            self.expected.insert(hash, times - 1);
        }
        true
    }

    fn state(&mut self, stream: Stream) -> &mut StreamState {
        if stream == Stream::Stderr { &mut self.stderr } else { &mut self.stdout }
    }

    /// Counts text or, without any, what the search for secrets still holds back.
    fn count(&mut self, stream: Stream, text: Option<&[u8]>) {
        let index = index_of(stream);
        self.tail.add(index, text.unwrap_or_default());
        let finder = self.secrets.credential_finder();
        if finder.finds_nothing() {
            return self.lines.add(index, text.unwrap_or_default());
        }
        // Many small pieces take far longer to digest than one large one.
        self.masked.clear();
        let search = &mut [&mut self.stdout, &mut self.stderr][index].search;
        search.advance(finder, text, |piece| {
            self.masked.extend_from_slice(if let Piece::Text(text) = piece {
                text
            } else {
                SECRET
            });
        });
        self.lines.add(index, &self.masked);
    }

    fn count_what_is_held_back(&mut self) {
        for stream in [Stream::Stdout, Stream::Stderr] {
            let unfinished = std::mem::take(&mut self.state(stream).unfinished_line);
            self.count(stream, Some(&unfinished));
            self.count(stream, None);
        }
    }

    /// A question starts the recent text anew.
    pub fn read(&mut self, question: Option<Digest>) -> Reading {
        self.count_what_is_held_back();
        if question.is_some() {
            self.tail.end_question();
        }
        self.lines.read(question)
    }

    pub fn ends(&mut self) -> Vec<PrintedEnd> {
        self.count_what_is_held_back();
        self.tail.ends()
    }

    pub fn finish(&mut self) -> Option<StepReading> {
        self.count_what_is_held_back();
        self.lines.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::process::watch::OutputRules;
    use crate::text::secrets::{Secret, SecretKind};

    fn transcript() -> Transcript {
        Transcript::new(LineRecord::new(&OutputRules::default(), None))
    }

    fn digest(mut transcript: Transcript, text: &str, write_size: usize) -> Digest {
        for write in text.as_bytes().chunks(write_size) {
            transcript.add(Stream::Stdout, write);
        }
        transcript.read(None).summary.digest
    }

    #[test]
    fn an_expected_line_is_left_out_once_wherever_the_writes_end() {
        for size in 1..40 {
            let mut expecting = transcript();
            expecting.expect(b"ask: note\nnoise\n");
            let text = "noise\nplan...ask: note\nnoise\nend";
            assert_eq!(
                digest(expecting, text, size),
                digest(transcript(), "plan...noise\nend", 99)
            );
        }
    }

    #[test]
    fn a_secret_counts_as_any_other_would() {
        let with = |secret: &str| {
            let mut transcript = transcript();
            transcript.secrets.add([Secret { value: secret.into(), kind: SecretKind::Answer }]);
            digest(transcript, &format!("using {secret}"), 3)
        };
        assert_eq!(with("hunter2"), with("tulip77"));
    }
}
