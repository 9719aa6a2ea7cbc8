//! Splits a stream of bytes into choices, wherever its pieces happen to end.

use std::mem;

use super::list_format::{FieldPlace, ListFormat};
use super::table;
use crate::error::{Error, Result};
use crate::limits;
use crate::question::{Chunk, Heading};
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
    format: ListFormat,
    heading: Heading,
    /// This is known once the heading is.
    field: Option<FieldPlace>,
    /// The text of a table, which is parsed at its end, and the number of lines above it.
    table: Option<(Vec<u8>, usize)>,
    decoder: Decoder,
    /// Decoded bytes whose line has not ended yet.
    partial: Vec<u8>,
    chunk: Chunk,
    lines: usize,
    choices: usize,
    bytes: usize,
}

impl ListParser {
    pub fn new(format: ListFormat) -> Self {
        Self {
            heading: Heading { lines: Vec::new(), is_table: format.is_table },
            format,
            ..Self::default()
        }
    }

    pub fn heading(&self) -> &Heading {
        &self.heading
    }

    pub fn push(&mut self, input: &[u8]) -> Result<()> {
        let mut text = mem::take(&mut self.partial);
        let searched = text.len();
        let decoded = self.decoder.push(input, &mut text);
        let mut start = 0;
        for end in memchr::memchr_iter(self.format.delimiter.byte(), &text[searched..]) {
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
        if let Some((text, lines_before)) = self.table.take() {
            let (header, rows) = table::parse(&text, &self.format, lines_before)?;
            self.heading.lines.extend(header);
            (self.choices, self.chunk) = (rows.len(), rows);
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
        self.replace_chunk(Chunk::default())
    }

    /// Takes the choices, and goes on in this empty chunk.
    pub fn replace_chunk(&mut self, next: Chunk) -> Chunk {
        mem::replace(&mut self.chunk, next)
    }

    fn add_line(&mut self, written: &[u8]) -> Result<()> {
        let (line, is_blank) = match self.format.delimiter {
            Delimiter::Newline => {
                (without_line_end(written), written.trim_ascii_start().is_empty())
            }
            Delimiter::Nul => (written, written.is_empty()),
        };
        self.check_length(line)?;
        // Blank lines count toward the limit too, so that an endless stream of them ends.
        self.bytes += line.len() + if is_blank { 16 } else { 0 };
        limits::LIST.check(self.bytes, "the list on stdin")?;
        if self.heading.lines.len() < self.format.header_lines {
            self.add_heading_line(written, is_blank);
        } else if self.format.is_table {
            let (text, _) = self.table.get_or_insert((Vec::new(), self.lines));
            text.extend(written.iter().chain(b"\n"));
        } else if !is_blank {
            self.add_choice(line)?;
        }
        self.lines += 1;
        Ok(())
    }

    fn add_heading_line(&mut self, written: &[u8], is_blank: bool) {
        if self.format.is_table && self.lines == 0 && table::declared_delimiter(written).is_some() {
            self.table = Some(([written, b"\n"].concat(), self.format.header_lines));
        } else if !is_blank || !self.heading.lines.is_empty() {
            self.heading.lines.push(without_line_end(written).into());
        }
    }

    /// Adds a choice that was given as an argument.
    pub fn add_argument(&mut self, argument: &[u8]) -> Result<()> {
        if self.heading.lines.len() < self.format.header_lines {
            self.heading.lines.push(argument.into());
            return Ok(());
        }
        self.add_choice(argument)
    }

    fn add_choice(&mut self, line: &[u8]) -> Result<()> {
        if let Some(field) = self.format.field.as_ref().filter(|_| self.field.is_none()) {
            let header = self
                .heading
                .lines
                .last()
                .map(|line| crate::text::without_colour(line))
                .unwrap_or_default();
            self.field = Some(FieldPlace::under(&header, field)?);
        }
        self.choices += 1;
        limits::CHOICES.check(self.choices, "the list on stdin")?;
        self.format.push_line(&mut self.chunk, line, self.field).map_err(|error| self.locate(error))
    }

    #[inline(always)]
    fn check_length(&self, line: &[u8]) -> Result<()> {
        limits::TEXT.check(line.len(), "a choice").map_err(|error| self.locate(error))
    }

    fn broken_utf16(&self) -> Error {
        self.locate(Error::invalid("broken UTF-16").hint("save the list as UTF-8"))
    }

    fn locate(&self, error: Error) -> Error {
        // Only choices that are arguments are added without counting their bytes.
        match self.bytes == 0 && self.choices > 0 {
            true => error.at(format_args!("choice {}", self.choices)),
            false => error.at(format_args!("stdin, line {}", self.lines + 1)),
        }
    }
}

pub fn no_choices() -> Error {
    Error::invalid("there are no choices")
        .hint("give them as arguments after the question, or on stdin, one a line")
}
