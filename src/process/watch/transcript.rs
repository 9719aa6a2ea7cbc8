//! Digests what a command prints, less its secrets and `ask`'s own lines. This does no I/O.

use std::collections::HashMap;

use super::tail::Tail;
use crate::digest::{Digest, Digester};
use crate::system::streams::Stream;
use crate::system::uncounted::LONGEST_LINE;
use crate::system::watchers::PrintedEnd;
use crate::text::secrets::{Piece, SecretSearch, Secrets};

/// Digesting a long text twice would slow it down. Beyond this, all text stands in for the recent.
const MOST_RECENT_BYTES: u64 = 16 << 20;
/// Lines that were announced and never came are forgotten once they are this many.
const MOST_EXPECTED_LINES: usize = 100_000;
/// A note starts with this, also where the script has left a line unfinished before it.
const NOTE_START: &[u8] = b"ask: ";

#[derive(Default)]
pub struct Transcript {
    pub secrets: Secrets,
    /// How often each line that must not count is still to come.
    expected: HashMap<u64, u32>,
    stdout: StreamState,
    stderr: StreamState,
    /// A buffer for text that has been searched for secrets.
    masked: Vec<u8>,
    all: Tally,
    /// What has been printed since the previous question.
    recent: Tally,
    tail: Tail,
}

#[derive(Default)]
struct StreamState {
    /// This is held back until it is known whether it is an expected line.
    unfinished_line: Vec<u8>,
    search: SecretSearch,
}

#[derive(Default)]
struct Tally {
    /// The text of stdout and of stderr. Apart, it does not matter which of them is read first.
    streams: [blake3::Hasher; 2],
    /// The output of the steps of each name, in their order.
    steps: HashMap<Digest, Digest>,
    /// The sum of those, which does not depend on the order in which parallel steps end.
    steps_sum: u128,
}

fn line_key(line: &[u8]) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(line)
}

impl Transcript {
    /// Notes lines that will not count when they come.
    pub fn expect(&mut self, lines: &[u8]) {
        if self.expected.len() > MOST_EXPECTED_LINES {
            self.expected.clear();
        }
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            *self.expected.entry(line_key(line)).or_default() += 1;
        }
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
        unfinished.extend_from_slice(rest);
        if unfinished.len() > LONGEST_LINE {
            self.count(stream, Some(&unfinished));
            unfinished.clear();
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
        let key = line_key(line);
        let Some(times) = self.expected.remove(&key) else { return false };
        if times > 1 {
            self.expected.insert(key, times - 1);
        }
        true
    }

    fn state(&mut self, stream: Stream) -> &mut StreamState {
        if stream == Stream::Stderr { &mut self.stderr } else { &mut self.stdout }
    }

    /// Digests text or, without any, what the search for secrets still holds back.
    fn count(&mut self, stream: Stream, text: Option<&[u8]>) {
        let index = usize::from(stream == Stream::Stderr);
        self.tail.add(index, text.unwrap_or_default());
        let (all, recent) = (&mut self.all.streams[index], &mut self.recent.streams[index]);
        let mut digest = |text: &[u8]| {
            all.update(text);
            if recent.count() <= MOST_RECENT_BYTES {
                recent.update(text);
            }
        };
        if self.secrets.is_empty() {
            return digest(text.unwrap_or_default());
        }
        // Many small pieces take far longer to digest than one large one.
        self.masked.clear();
        let search = &mut [&mut self.stdout, &mut self.stderr][index].search;
        search.advance(&self.secrets, text, |piece| {
            self.masked.extend_from_slice(if let Piece::Text(text) = piece {
                text
            } else {
                b"\0secret\0"
            });
        });
        digest(&self.masked);
    }

    pub fn add_step(&mut self, name: Digest, output: Digest) {
        self.all.add_step(name, output);
        self.recent.add_step(name, output);
    }

    /// Returns the digests of all text and of the recent text, which a question starts anew.
    pub fn read(&mut self, question: Option<Digest>) -> (Digest, Digest) {
        for stream in [Stream::Stdout, Stream::Stderr] {
            let unfinished = std::mem::take(&mut self.state(stream).unfinished_line);
            self.count(stream, Some(&unfinished));
            self.count(stream, None);
        }
        let is_long = self.recent.streams.iter().any(|text| text.count() > MOST_RECENT_BYTES);
        let recent = if is_long { &self.all } else { &self.recent }.digest();
        if let Some(question) = question {
            // In a loop, it may be the only thing that names the item.
            self.recent = Tally::default();
            self.recent.add_step(Digest::default(), question);
            self.tail.end_question();
        }
        (self.all.digest(), recent)
    }

    pub fn ends(&mut self) -> Vec<PrintedEnd> {
        self.read(None);
        self.tail.ends()
    }

    pub fn digest_unless_empty(&mut self) -> Option<Digest> {
        let (all, _) = self.read(None);
        (all != Tally::default().digest()).then_some(all)
    }
}

impl Tally {
    fn add_step(&mut self, name: Digest, output: Digest) {
        let chain = self.steps.entry(name).or_default();
        let before = u128::from_le_bytes(chain.0);
        *chain = Digester::new("step output").add(name).add(*chain).add(output).finish();
        self.steps_sum =
            self.steps_sum.wrapping_sub(before).wrapping_add(u128::from_le_bytes(chain.0));
    }

    /// A stream without text leaves no trace. So a script that prints to only one of them has the
    /// same digest at a terminal, where the two are merged, as in CI.
    fn digest(&self) -> Digest {
        let used = self.streams.iter().filter(|text| text.count() > 0);
        Digester::new("printed")
            .add(self.steps_sum.to_le_bytes())
            .add_all(used.map(|text| Digest::from(text.finalize())))
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digest(mut transcript: Transcript, text: &str, write_size: usize) -> Digest {
        for write in text.as_bytes().chunks(write_size) {
            transcript.add(Stream::Stdout, write);
        }
        transcript.read(None).0
    }

    fn plain(text: &str) -> Digest {
        digest(Transcript::default(), text, 100)
    }

    #[test]
    fn the_order_of_lines_counts() {
        assert_ne!(plain("delete:\na\nkeep:\nb\n"), plain("delete:\nb\nkeep:\na\n"));
    }

    #[test]
    fn an_expected_line_is_left_out_once_wherever_the_writes_end() {
        for size in 1..40 {
            let mut transcript = Transcript::default();
            transcript.expect(b"ask: note\nnoise\n");
            let text = "noise\nplan...ask: note\nnoise\nend";
            assert_eq!(digest(transcript, text, size), plain("plan...noise\nend"));
        }
    }

    #[test]
    fn a_secret_counts_as_any_other_would() {
        let with = |secret: &str| {
            let mut transcript = Transcript::default();
            transcript.secrets.add([secret.as_bytes()]);
            digest(transcript, &format!("using {secret}"), 3)
        };
        assert_eq!(with("hunter2"), with("tulip77"));
    }

    #[test]
    fn a_question_starts_the_recent_text_anew_and_leaves_no_trace_in_all() {
        let mut transcript = Transcript::default();
        transcript.add(Stream::Stdout, b"a");
        transcript.read(Some(Digest([1; 16])));
        transcript.add(Stream::Stdout, b"b");
        let mut other = Transcript::default();
        other.read(Some(Digest([1; 16])));
        other.add(Stream::Stdout, b"b");
        assert_eq!(transcript.read(None), (plain("ab"), other.read(None).1));
    }

    #[test]
    fn only_steps_of_one_name_have_an_order() {
        let of = |steps: [(u8, u8); 2]| {
            let mut transcript = Transcript::default();
            for (name, output) in steps {
                transcript.add_step(Digest([name; 16]), Digest([output; 16]));
            }
            transcript.read(None).0
        };
        assert_eq!(of([(1, 1), (2, 2)]), of([(2, 2), (1, 1)]));
        assert_ne!(of([(1, 1), (1, 2)]), of([(1, 2), (1, 1)]));
    }
}
