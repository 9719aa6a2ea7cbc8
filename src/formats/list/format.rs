//! How a line of a list becomes a choice.

use super::list_parser::Delimiter;
use crate::error::{Error, Result};
use crate::question::Chunk;
use crate::text::{Bytes, units, without_colour};

#[derive(Clone, Default)]
pub struct ListFormat {
    pub delimiter: Delimiter,
    /// Each line is a value, a label and a description, with this between them.
    pub separator: Option<Bytes>,
    /// The part of a line that is its value.
    pub field: Option<Field>,
    /// Colour codes are not part of a value.
    pub strips_colour: bool,
    /// This many lines at the start are a heading.
    pub header_lines: usize,
    /// The lines are CSV or TSV.
    pub is_table: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    /// A word or column, counted from 1.
    Number(usize),
    /// The column under this name in the header.
    Name(String),
}

impl Field {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        match text.parse() {
            Ok(0) => Err("fields are counted from 1"),
            Ok(number) => Ok(Self::Number(number)),
            Err(_) => Ok(Self::Name(text.to_owned())),
        }
    }

    /// Returns the field's index among the columns of this header.
    pub fn index_in(&self, header: &[&[u8]]) -> Result<usize> {
        let name = match self {
            Self::Number(number) => return Ok(number - 1),
            Self::Name(name) => name,
        };
        let names = || header.iter().map(|name| String::from_utf8_lossy(name.trim_ascii()));
        let exact = names().position(|it| it == *name);
        exact.or_else(|| names().position(|it| it.to_lowercase() == name.to_lowercase())).ok_or_else(|| {
            let columns: Vec<_> = header.iter().map(crate::text::quoted).collect();
            Error::invalid(format!("--field names no column: {}", crate::text::quoted(name))).hint(match columns[..] {
                [] => "a column has a name only under --table or --header-lines; otherwise give its number".to_owned(),
                _ => format!("the columns are {}", columns.join(", ")),
            })
        })
    }
}

/// Splits a line into its columns if it has tabs, and otherwise into its words.
pub fn fields_of(line: &[u8]) -> Vec<&[u8]> {
    match line.contains(&b'\t') {
        true => line.split(|&byte| byte == b'\t').collect(),
        false => line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect(),
    }
}

/// Returns the field at an index, or an error that says how many there are.
pub fn field_at<'a>(fields: &[&'a [u8]], index: usize) -> Result<&'a [u8]> {
    fields.get(index).copied().ok_or_else(|| {
        let count = units::count(fields.len() as u64, "field");
        Error::invalid(format!("--field asks for field {}, but this row has {count}", index + 1))
            .hint("lower it, or skip a heading with --header-lines")
    })
}

/// Where a line has the field that is its value.
#[derive(Clone, Copy)]
pub struct FieldPlace {
    index: usize,
    /// How many characters stand before the field's name in an aligned heading. Counting words
    /// would go wrong after a name such as "CONTAINER ID", or a value such as "2 hours ago".
    offset: Option<usize>,
}

impl FieldPlace {
    pub fn under(header: &[u8], field: &Field) -> Result<Self> {
        let names = fields_of(header);
        let index = field.index_in(&names)?;
        let is_named = matches!(field, Field::Name(_)) && !header.contains(&b'\t');
        let offset = (0..header.len())
            .filter(|_| is_named)
            .find(|&offset| aligned_word(header, offset) == Some(names[index]));
        Ok(Self { index, offset })
    }

    fn find(self, line: &[u8]) -> Result<&[u8]> {
        let aligned = self.offset.and_then(|offset| aligned_word(line, offset));
        aligned.map_or_else(|| field_at(&fields_of(line), self.index), Ok)
    }
}

/// Returns the word that starts after this many characters, if a gap of two spaces is before it.
fn aligned_word(line: &[u8], offset: usize) -> Option<&[u8]> {
    let (start, _) = str::from_utf8(line).ok()?.char_indices().nth(offset)?;
    let word = line[start..].split(u8::is_ascii_whitespace).next()?;
    (line[..start].ends_with(b"  ") && !word.is_empty()).then_some(word)
}

impl ListFormat {
    /// Adds the choice that a line stands for.
    pub fn push_line(
        &self,
        chunk: &mut Chunk,
        line: &[u8],
        field: Option<FieldPlace>,
    ) -> Result<()> {
        if self.separator.is_none() && field.is_none() && !self.strips_colour {
            chunk.push_plain(line);
            return Ok(());
        }
        let split = |text| match self
            .separator
            .as_ref()
            .and_then(|it| Some((memchr::memmem::find(text, it)?, it.len())))
        {
            Some((index, length)) => (&text[..index], &text[index + length..]),
            None => (text, &[][..]),
        };
        let (written, rest) = split(line);
        let (label, description) = split(rest);
        let whole = if self.strips_colour { without_colour(written) } else { written.into() };
        let value = field.map_or(Ok(&*whole), |place| place.find(&whole))?;
        chunk.push_labelled(
            value,
            if label.is_empty() && value != written { written } else { label },
            description,
        );
        Ok(())
    }
}
