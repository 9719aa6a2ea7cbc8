//! What the flags say about a list.

use crate::error::{Error, Result};
use crate::text::{Bytes, quoted, same_but_for_case};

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
    pub header_lines: Option<usize>,
    /// The lines are CSV or TSV.
    pub is_table: bool,
    /// What stands between a table's cells, if that is not to be detected.
    pub cell_delimiter: Option<u8>,
}

impl ListFormat {
    /// Says whether a choice's value and label are both all of its line.
    pub(super) fn keeps_lines_whole(&self) -> bool {
        self.separator.is_none() && self.field.is_none() && !self.strips_colour
    }
}

/// What ends a line.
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

/// The name of a column or, if no column has that name, its number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field(String);

impl Field {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        if text.parse() == Ok(0) { Err("fields are counted from 1") } else { Ok(Self(text.into())) }
    }

    pub(super) fn is_name(&self, name: &[u8]) -> bool {
        same_but_for_case(&String::from_utf8_lossy(name.trim_ascii()), self.0.trim())
    }

    pub(super) fn number(&self) -> Option<usize> {
        self.0.parse().ok()
    }

    /// Returns the field's index among the columns that have these names.
    pub(super) fn index_in(&self, names: &[impl AsRef<[u8]>]) -> Result<usize> {
        let with = |fits: &dyn Fn(&[u8]) -> bool| -> Vec<_> {
            (0..names.len()).filter(|&index| fits(names[index].as_ref())).collect()
        };
        let exact = with(&|name| name.trim_ascii() == self.0.as_bytes());
        let fitting = if exact.is_empty() { with(&|name| self.is_name(name)) } else { exact };
        match (&fitting[..], self.0.parse::<usize>()) {
            ([only], _) => Ok(*only),
            ([one, other, ..], _) => {
                Err(Error::invalid(format!("--field {} names several columns", quoted(&self.0)))
                    .hint(format!("give its number, such as {} or {}", one + 1, other + 1)))
            }
            ([], Ok(number)) => Ok(number - 1),
            ([], Err(_)) => Err(self.unknown(names)),
        }
    }

    fn unknown(&self, names: &[impl AsRef<[u8]>]) -> Error {
        let error = Error::invalid(format!("--field names no column: {}", quoted(&self.0)));
        if names.is_empty() {
            return error.hint(
                "a column has a name only under --table or --header-lines; otherwise give its number",
            );
        }
        let listed: Vec<_> = names.iter().map(quoted).collect();
        let error = error.hint(format!("the columns are {}", listed.join(", ")));
        match names.iter().all(|name| str::from_utf8(name.as_ref()).is_ok()) {
            true => error,
            false => error.hint("the heading is not UTF-8; save the list as UTF-8"),
        }
    }
}

pub(super) fn too_few_fields(index: usize, count: usize) -> Error {
    let count = crate::text::units::count(count as u64, "field");
    Error::invalid(format!("--field asks for field {}, but this row has {count}", index + 1))
        .hint("lower it, or skip a heading with --header-lines")
}
