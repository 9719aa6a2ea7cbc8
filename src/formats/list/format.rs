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

/// The name of a column or, if no column has that name, its number. A `-` after the number adds the
/// rest of the line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field(String);

/// The cells of a row that make up its value.
#[derive(Clone, Copy)]
pub(super) struct Selection {
    pub index: usize,
    pub takes_rest: bool,
}

impl Selection {
    pub fn one(index: usize) -> Self {
        Self { index, takes_rest: false }
    }

    /// Returns nothing if the row is too short.
    pub fn among<T>(self, cells: &[T]) -> &[T] {
        let rest = cells.get(self.index..).unwrap_or_default();
        if self.takes_rest { rest } else { rest.get(..1).unwrap_or_default() }
    }
}

impl Field {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let field = Self(text.into());
        if field.number() == Some(0) { Err("fields are counted from 1") } else { Ok(field) }
    }

    pub(super) fn is_name(&self, name: &[u8]) -> bool {
        same_but_for_case(&String::from_utf8_lossy(name.trim_ascii()), self.0.trim())
    }

    /// Says whether the field is a name's first words, as `Mounted` is of `Mounted on`.
    fn begins(&self, name: &[u8]) -> bool {
        // Another case or encoding makes a text at most three times as long.
        (1..name.len().min(3 * self.0.len() + 1))
            .any(|end| b" :".contains(&name[end]) && self.is_name(&name[..end]))
    }

    /// Says whether a line has the field's name among its words.
    pub(super) fn is_named_in(&self, line: &[u8]) -> bool {
        let spaced = |text: &str| {
            let words: Vec<_> = text.split([' ', '\t', '|', '│']).collect();
            format!(" {} ", words.join(" ").to_lowercase())
        };
        self.number().is_none()
            && spaced(&String::from_utf8_lossy(line)).contains(&spaced(self.0.trim()))
    }

    pub(super) fn number(&self) -> Option<usize> {
        self.0.strip_suffix('-').unwrap_or(&self.0).parse().ok()
    }

    /// Returns the indices of the names that fit best.
    pub(super) fn fitting(&self, names: &[impl AsRef<[u8]>]) -> Vec<usize> {
        let is_exact = |name: &[u8]| name == self.0.as_bytes();
        let is_alike = |name: &[u8]| self.is_name(name);
        // A lone name may be a title, or a header that has not been split.
        let is_begun =
            |name: &[u8]| names.len() > 1 && self.number().is_none() && self.begins(name);
        let passing = |test: &dyn Fn(&[u8]) -> bool| -> Vec<_> {
            (0..names.len()).filter(|&index| test(names[index].as_ref().trim_ascii())).collect()
        };
        [passing(&is_exact), passing(&is_alike), passing(&is_begun)]
            .into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// Finds the field among the columns that have these names.
    pub(super) fn select_among(&self, names: &[impl AsRef<[u8]>]) -> Result<Selection> {
        match (&self.fitting(names)[..], self.number()) {
            ([only], _) => Ok(Selection::one(*only)),
            ([one, other, ..], _) => {
                Err(Error::invalid(format!("--field {} names several columns", quoted(&self.0)))
                    .hint(format!("give its number, such as {} or {}", one + 1, other + 1)))
            }
            ([], Some(number)) => {
                Ok(Selection { index: number - 1, takes_rest: self.0.ends_with('-') })
            }
            ([], None) => Err(self.unknown(names)),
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
