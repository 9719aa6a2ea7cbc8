//! Reads choices from stdin, on a thread, and shares them as they arrive.

use std::time::{Duration, Instant};
use std::{mem, thread};

use super::{Bytes, Choices, Chunk, Loading};
use crate::error::{Context, Error, Result};
use crate::limits;
use crate::system::{streams, wait_readable, waker};
use crate::text::decode::{Decoder, without_line_end};

/// A chunk is shared once it is this big or this old. The wait lets a short list arrive whole,
/// so that it is numbered from its first frame.
const CHUNK_SIZE: usize = 256 << 10;
const CHUNK_AGE: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Delimiter {
    #[default]
    Newline,
    Nul,
}

impl Delimiter {
    pub fn byte(self) -> u8 {
        match self {
            Self::Newline => b'\n',
            Self::Nul => 0,
        }
    }
}

#[derive(Default)]
pub struct ListParser {
    delimiter: Delimiter,
    separator: Option<Bytes>,
    decoder: Decoder,
    /// Decoded bytes whose line has not ended yet.
    partial: Vec<u8>,
    chunk: Chunk,
    lines: usize,
    choices: usize,
    bytes: usize,
}

impl ListParser {
    pub fn new(delimiter: Delimiter, separator: Option<Bytes>) -> Self {
        Self { delimiter, separator, ..Self::default() }
    }

    pub fn push(&mut self, input: &[u8]) -> Result<()> {
        let mut text = mem::take(&mut self.partial);
        let searched = text.len();
        let decoded = self.decoder.push(input, &mut text);
        let mut start = 0;
        for end in memchr::memchr_iter(self.delimiter.byte(), &text[searched..]) {
            self.add_line(&text[start..searched + end])?;
            start = searched + end + 1;
        }
        text.drain(..start);
        self.partial = text;
        decoded.map_err(|_| self.broken_utf16())?;
        self.check_length(without_line_end(&self.partial))
    }

    pub fn finish(&mut self) -> Result<()> {
        let mut last = mem::take(&mut self.partial);
        self.decoder.finish(&mut last).map_err(|_| self.broken_utf16())?;
        if !last.is_empty() {
            self.add_line(&last)?;
        }
        if self.choices == 0 {
            return Err(no_choices());
        }
        Ok(())
    }

    pub fn take_chunk(&mut self) -> Chunk {
        mem::take(&mut self.chunk)
    }

    fn add_line(&mut self, line: &[u8]) -> Result<()> {
        let (line, blank) = match self.delimiter {
            Delimiter::Newline => (without_line_end(line), line.trim_ascii_start().is_empty()),
            Delimiter::Nul => (line, line.is_empty()),
        };
        self.check_length(line)?;
        self.lines += 1;
        // Blank lines weigh in too, so that an endless stream of them ends.
        self.bytes += line.len() + if blank { 16 } else { 0 };
        limits::LIST.check(self.bytes, "the list on stdin")?;
        if !blank {
            self.choices += 1;
            limits::CHOICES.check(self.choices, "the list on stdin")?;
            self.chunk.push_line(line, self.separator.as_deref());
        }
        Ok(())
    }

    fn check_length(&self, line: &[u8]) -> Result<()> {
        limits::TEXT.check(line.len(), "a choice").map_err(|error| self.locate(error))
    }

    fn broken_utf16(&self) -> Error {
        self.locate(Error::invalid("broken UTF-16").hint("save the list as UTF-8"))
    }

    fn locate(&self, error: Error) -> Error {
        error.at(format_args!("stdin, line {}", self.lines + 1))
    }
}

pub fn no_choices() -> Error {
    Error::invalid("there are no choices")
        .hint("give them as arguments after the question, or on stdin, one a line")
}

/// Starts reading stdin. The waker rings whenever the list has grown or ended.
pub fn stream(mut parser: ListParser) -> Result<Choices> {
    let choices = Choices::piped();
    let shared = choices.clone();
    let read = move || {
        let ending = match read_all(&mut parser, &shared) {
            Ok(()) => Loading::Complete,
            Err(error) => Loading::Broken(error),
        };
        shared.extend(parser.take_chunk(), ending);
        waker::wake();
    };
    thread::Builder::new().spawn(read).or_failed("start a thread")?;
    Ok(choices)
}

fn read_all(parser: &mut ListParser, choices: &Choices) -> Result<()> {
    let stdin = rustix::stdio::stdin();
    let mut buffer = vec![0; 64 << 10];
    let mut due = None;
    loop {
        match streams::read(stdin, &mut buffer).or_invalid("read the choices from stdin")? {
            0 => return parser.finish(),
            size => parser.push(&buffer[..size])?,
        }
        if parser.chunk.is_empty() {
            continue;
        }
        let due_at = *due.get_or_insert_with(|| Instant::now() + CHUNK_AGE);
        let more_soon = due_at.checked_duration_since(Instant::now()).is_some_and(|left| {
            wait_readable([Some(stdin)], Some(left)).is_ok_and(|ready| ready == [true])
        });
        if parser.chunk.size() >= CHUNK_SIZE || !more_soon {
            choices.extend(parser.take_chunk(), Loading::Going);
            waker::wake();
            due = None;
        }
    }
}
