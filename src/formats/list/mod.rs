//! Turns a stream of bytes into choices.

mod bars;
mod body;
mod clean_lines;
mod columns;
mod drawing;
mod fields;
mod format;
mod header;
mod marks;
mod remarks;
mod tabbed;
mod table;
mod words;

pub use format::{Delimiter, Field, ListFormat};
pub use words::fields_of;

use std::mem;

use self::body::{Body, Role};
use self::fields::FieldFinder;
use self::header::Header;
use super::lines::LineSplitter;
use crate::error::{Error, Result};
use crate::limits;
use crate::question::{Chunk, Heading};
use crate::text::decode::{utf16_without_mark, without_line_end};
use crate::text::{Bytes, without_colour};

/// The columns under a heading are worked out from at most this many rows and bytes.
const SAMPLE_ROWS: usize = 1_000;
const SAMPLE_BYTES: usize = 1 << 20;
/// Of a longer heading, only the end is kept.
const MOST_HEADING_LINES: usize = 100;

pub struct ListParser {
    splitter: LineSplitter,
    state: State,
}

#[derive(Default)]
struct State {
    format: ListFormat,
    heading: Heading,
    /// How many lines of the heading are still to come.
    heading_left: usize,
    /// This is known once the heading and the sample are.
    finder: Option<FieldFinder>,
    /// This too, unless there is no heading, or the choices are arguments.
    body: Option<Body>,
    /// The last line with its number, if it looks like a count.
    count: Option<(usize, Vec<u8>)>,
    /// The first lines under a heading, each with its number.
    sample: Vec<(usize, Vec<u8>)>,
    /// The text of a table, which is parsed at its end, and the number of lines above it.
    table: Option<(Vec<u8>, usize)>,
    chunk: Chunk,
    lines: usize,
    choices: usize,
    bytes: usize,
    has_arguments: bool,
}

impl ListParser {
    pub fn new(format: ListFormat) -> Self {
        let splitter = LineSplitter::new(&[format.delimiter.byte()]);
        let heading = Heading { lines: Vec::new(), is_table: format.is_table };
        let heading_left = format.header_lines.unwrap_or(0);
        Self { splitter, state: State { format, heading, heading_left, ..State::default() } }
    }

    pub fn heading(&self) -> &Heading {
        &self.state.heading
    }

    pub fn push(&mut self, input: &[u8]) -> Result<()> {
        let after_feed = |found: Option<usize>| found.map_or(0, |index| index + 1);
        let (whole, unfinished) = input.split_at(after_feed(memchr::memrchr(b'\n', input)));
        let (first, lines) = whole.split_at(after_feed(memchr::memchr(b'\n', whole)));
        self.push_line_by_line(first)?;
        if self.splitter.splits_at_feeds()
            && self.state.takes_lines_as_they_are()
            && limits::TEXT.allows(lines.len())
            && let Some(ends) = clean_lines::ends_of(lines)
        {
            self.state.add_clean_lines(lines, &ends)?;
        } else {
            self.push_line_by_line(lines)?;
        }
        self.push_line_by_line(unfinished)
    }

    fn push_line_by_line(&mut self, input: &[u8]) -> Result<()> {
        self.splitter.push(input, |line| self.state.add_line(line))?;
        self.state.check_length(self.splitter.pending())
    }

    /// Adds a choice that was given as an argument.
    pub fn add_argument(&mut self, argument: &[u8]) -> Result<()> {
        let state = &mut self.state;
        state.has_arguments = true;
        match state.heading_left {
            0 => state.add_below_heading(argument),
            _ => {
                state.add_heading_line(argument);
                Ok(())
            }
        }
    }

    /// Says whether rows are held back, until more of them show where the columns are.
    pub fn is_sampling(&self) -> bool {
        self.state.sample.iter().any(|(_, line)| drawing::is_text(line))
    }

    pub fn end_sample(&mut self) -> Result<()> {
        self.state.end_sample()
    }

    pub fn finish(&mut self) -> Result<()> {
        let state = &mut self.state;
        self.splitter.finish(|line| state.add_line(line))?;
        state.end_sample()?;
        if let Some((text, lines_before)) = state.table.take() {
            let (heading, rows) = table::parse(&text, &state.format, lines_before)?;
            state.heading.lines.extend(heading);
            (state.choices, state.chunk) = (rows.len(), rows);
        }
        if state.choices == 0 { Err(no_choices()) } else { Ok(()) }
    }

    /// Returns the choices that have been read and not yet taken.
    pub fn chunk(&self) -> &Chunk {
        &self.state.chunk
    }

    pub fn take_chunk(&mut self) -> Chunk {
        self.replace_chunk(Chunk::default())
    }

    /// Takes the choices, and goes on in this empty chunk.
    pub fn replace_chunk(&mut self, next: Chunk) -> Chunk {
        mem::replace(&mut self.state.chunk, next)
    }
}

impl State {
    fn add_line(&mut self, written: &[u8]) -> Result<()> {
        let (line, is_blank) = match self.format.delimiter {
            Delimiter::Newline => {
                (without_line_end(written), written.trim_ascii_start().is_empty())
            }
            Delimiter::Nul => (written, written.is_empty()),
        };
        self.check_length(line.len())?;
        if self.is_utf16(written) {
            return Err(Error::invalid("the list looks like UTF-16 without a byte order mark")
                .hint("save it as UTF-8; or add --null if a NUL ends each choice"));
        }
        // Blank lines count toward the limit too, so that an endless stream of them ends.
        self.bytes += line.len() + if is_blank { 16 } else { 0 };
        limits::LIST.check(self.bytes, "the list on stdin")?;
        if self.heading_left > 0 {
            limits::CHOICES.check(self.lines, "the heading on stdin")?;
            if self.format.is_table && self.lines == 0 && table::declared_delimiter(line).is_some()
            {
                self.table = Some(([line, b"\n"].concat(), self.heading_left));
            } else if !is_blank || !self.heading.lines.is_empty() {
                self.add_heading_line(line);
            }
        } else if self.format.is_table {
            self.add_table_line(written, is_blank)?;
        } else if !self.heading.lines.is_empty() {
            self.add_below_heading(line)?;
        } else if !is_blank {
            self.add_choice(line, self.number())?;
        }
        self.lines += 1;
        Ok(())
    }

    /// Whatever its letters, UTF-16 has a NUL on one side of its first line end.
    fn is_utf16(&self, written: &[u8]) -> bool {
        match self.lines {
            0 => {
                written.len() > 2
                    && (utf16_without_mark(written).is_some() || written.ends_with(&[0]))
            }
            1 => written.starts_with(&[0]),
            _ => false,
        }
    }

    /// Says whether each further line is a choice, and its own value.
    fn takes_lines_as_they_are(&self) -> bool {
        self.choices > 0
            && !self.format.is_table
            && self.heading.lines.is_empty()
            && self.format.keeps_lines_whole()
    }

    fn add_clean_lines(&mut self, text: &[u8], ends: &[u32]) -> Result<()> {
        self.lines += ends.len();
        self.choices += ends.len();
        self.bytes += text.len() - ends.len();
        limits::LIST.check(self.bytes, "the list on stdin")?;
        limits::CHOICES.check(self.choices, "the list on stdin")?;
        self.chunk.push_lines(text, ends);
        Ok(())
    }

    fn add_heading_line(&mut self, line: &[u8]) {
        if self.heading.lines.len() == 2 * MOST_HEADING_LINES {
            self.heading.lines.drain(..MOST_HEADING_LINES);
        }
        self.heading.lines.push(line.into());
        self.heading_left -= 1;
    }

    fn add_table_line(&mut self, written: &[u8], is_blank: bool) -> Result<()> {
        // The header and a `sep=` line are no choices. The exact count is checked at the end.
        self.choices += usize::from(!is_blank);
        limits::CHOICES.check(self.choices.saturating_sub(2), "the table")?;
        let (text, _) = self.table.get_or_insert((Vec::new(), self.lines));
        text.try_reserve(written.len() + 1).map_err(|_| {
            Error::invalid("the table does not fit in memory").hint("give fewer rows")
        })?;
        text.extend_from_slice(written);
        text.push(b'\n');
        Ok(())
    }

    /// Holds the first lines back, since only together do they show the shape of the table.
    fn add_below_heading(&mut self, line: &[u8]) -> Result<()> {
        if self.body.is_some() || self.choices > 0 || self.heading.lines.is_empty() {
            return self.add_if_row(line, self.number());
        }
        self.sample.push((self.number(), line.to_vec()));
        let is_enough = self.sample.len() >= SAMPLE_ROWS || self.bytes >= SAMPLE_BYTES;
        if is_enough { self.end_sample() } else { Ok(()) }
    }

    fn add_if_row(&mut self, line: &[u8], number: usize) -> Result<()> {
        let role = self.body.as_mut().map_or(Ok(Role::Row), |it| it.role_of(&without_colour(line)));
        let role = role.map_err(|error| self.locate(error, number))?;
        self.add_in_role(line, number, role)
    }

    fn add_in_role(&mut self, line: &[u8], number: usize, role: Role) -> Result<()> {
        if let Some((number, count)) = self.count.take().filter(|_| role != Role::Surrounding) {
            self.add_choice(&count, number)?;
        }
        match role {
            Role::Row => self.add_choice(line, number)?,
            Role::Count => self.count = Some((number, line.to_vec())),
            Role::Surrounding => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn add_choice(&mut self, line: &[u8], number: usize) -> Result<()> {
        self.choices += 1;
        limits::CHOICES.check(self.choices, "the list on stdin")?;
        if self.format.keeps_lines_whole() {
            self.chunk.push_plain(line);
            return Ok(());
        }
        if let (Some(field), None) = (&self.format.field, &self.finder) {
            self.finder = Some(FieldFinder::new(field, None, &[])?);
        }
        self.add_parts(line).map_err(|error| self.locate(error, number))
    }

    fn end_sample(&mut self) -> Result<()> {
        let mut sample = mem::take(&mut self.sample);
        if sample.is_empty() {
            return Ok(());
        }
        let field = self.format.field.as_ref();
        let plain = |line: &[u8]| without_colour(line).into_owned();
        let mut heading: Vec<_> = self.heading.lines.iter().map(|line| plain(line)).collect();
        let mut lines: Vec<_> = sample.iter().map(|(_, line)| plain(line)).collect();
        if !self.has_arguments {
            let overhang = header::overhang(&heading, &lines, field)?;
            heading.extend(lines.drain(..overhang));
            self.heading.lines.extend(sample.drain(..overhang).map(|(_, line)| Bytes(line)));
            self.body = Some(Body::new(Header::of(&heading), &lines, field));
        }
        let (mut roles, mut rows) = (Vec::new(), Vec::new());
        for (line, (number, _)) in lines.into_iter().zip(&sample) {
            let role = self.body.as_mut().map_or(Ok(Role::Row), |body| body.role_of(&line));
            let role = role.map_err(|error| self.locate(error, *number))?;
            roles.push(role);
            rows.extend((role == Role::Row).then_some(line));
        }
        let finder = field.map(|field| FieldFinder::new(field, Header::of(&heading), &rows));
        self.finder = finder.transpose()?;
        let mut lines = sample.into_iter().zip(roles);
        lines.try_for_each(|((number, line), role)| self.add_in_role(&line, number, role))
    }

    /// Adds a choice whose value is not simply its line.
    fn add_parts(&mut self, line: &[u8]) -> Result<()> {
        let separator = self.format.separator.as_deref().unwrap_or_default();
        let split = |text| match memchr::memmem::find(text, separator) {
            Some(index) if !separator.is_empty() => {
                (&text[..index], &text[index + separator.len()..])
            }
            _ => (text, &[][..]),
        };
        let (written, rest) = split(line);
        let (label, description) = split(rest);
        let is_plain = self.format.strips_colour
            || self.finder.as_ref().is_some_and(FieldFinder::goes_by_position);
        let whole = if is_plain { without_colour(written) } else { written.into() };
        let value =
            self.finder.as_ref().map_or(Ok((&*whole).into()), |finder| finder.find(&whole))?;
        let label = if label.is_empty() && *value != *written { written } else { label };
        self.chunk.push_labelled(&value, label, description);
        Ok(())
    }

    #[inline(always)]
    fn check_length(&self, length: usize) -> Result<()> {
        limits::TEXT.check(length, "a choice").map_err(|error| self.locate(error, self.number()))
    }

    /// Returns the number of the current argument or line.
    fn number(&self) -> usize {
        if self.has_arguments { self.choices + self.sample.len() + 1 } else { self.lines + 1 }
    }

    fn locate(&self, error: Error, number: usize) -> Error {
        error.at(format_args!(
            "{} {number}",
            if self.has_arguments { "choice" } else { "stdin, line" }
        ))
    }
}

pub fn no_choices() -> Error {
    Error::invalid("there are no choices")
        .hint("give them as arguments after the question, or on stdin, one a line")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &[u8], piece_size: usize) -> Vec<Vec<u8>> {
        let mut parser = ListParser::new(ListFormat::default());
        text.chunks(piece_size).for_each(|piece| parser.push(piece).unwrap());
        parser.finish().unwrap();
        parser.chunk().iter().map(|(_, choice)| choice.value.to_vec()).collect()
    }

    #[test]
    fn many_lines_at_once_give_what_single_bytes_give() {
        let mut random = fastrand::Rng::with_seed(1);
        let rare = ["\n\n", "\r\n", "\n \n", "\n a", "\n\u{feff}", "\r", "é"];
        for _ in 0..2_000 {
            let piece = |_| match random.usize(..100) {
                0 => rare[random.usize(..rare.len())],
                1..10 => "\nb",
                _ => "a",
            };
            let text: String = ["a"].into_iter().chain((0..300).map(piece)).collect();
            assert_eq!(values(text.as_bytes(), 200), values(text.as_bytes(), 1), "{text:?}");
        }
    }
}
