//! Splits a stream of bytes into choices, wherever its pieces happen to end.

use std::mem;

use super::{Bytes, Chunk};
use crate::error::{Error, Result};
use crate::limits;
use crate::text::decode::{Decoder, without_line_end};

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

    /// Returns the choices that have been read and not yet taken.
    pub fn chunk(&self) -> &Chunk {
        &self.chunk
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
        // Blank lines count toward the limit too, so that an endless stream of them ends.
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
