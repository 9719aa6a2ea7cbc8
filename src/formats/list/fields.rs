//! Finds the field in a line of a command's output.

use super::columns::{self, Columns};
use super::format::{Field, too_few_fields};
use super::tabbed::TabbedColumns;
use crate::error::Result;

/// Splits a line into its columns if it has tabs, and otherwise into its words.
pub fn fields_of(line: &[u8]) -> Vec<&[u8]> {
    match line.contains(&b'\t') {
        true => line.split(|&byte| byte == b'\t').collect(),
        false => line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect(),
    }
}

pub struct FieldFinder {
    layout: Layout,
    index: usize,
}

enum Layout {
    /// There is no heading.
    Bare,
    /// The heading has one name, so each line is one cell.
    OneColumn,
    /// Spaces around a field are padding.
    Fields,
    Tabbed(TabbedColumns),
    Aligned(Columns),
}

impl FieldFinder {
    /// Works out the layout from the heading and the first rows, all without colour codes.
    pub fn new(field: &Field, heading: &[Vec<u8>], rows: &[Vec<u8>]) -> Result<Self> {
        let is_names = |line: &Vec<u8>| !line.trim_ascii().is_empty() && !columns::is_rule(line);
        let Some(names_at) = heading.iter().rposition(is_names) else {
            return Ok(Self { layout: Layout::Bare, index: field.index_in(&[] as &[&[u8]])? });
        };
        let (header, rule) = (&heading[names_at], heading.get(names_at + 1));
        if field.is_name(header) {
            return Ok(Self { layout: Layout::OneColumn, index: 0 });
        }
        if let Some(columns) = Columns::find(header, rule, rows, field) {
            return Ok(Self { index: columns.index_of(field)?, layout: Layout::Aligned(columns) });
        }
        if let Some(columns) = TabbedColumns::find(header, rows) {
            return Ok(Self { index: columns.index_of(field)?, layout: Layout::Tabbed(columns) });
        }
        Ok(Self { index: field.index_in(&trimmed_fields_of(header))?, layout: Layout::Fields })
    }

    /// Says whether a line must be rid of its colour codes before its field can be found.
    pub fn goes_by_position(&self) -> bool {
        matches!(self.layout, Layout::Aligned(_))
    }

    pub fn find<'a>(&self, line: &'a [u8]) -> Result<&'a [u8]> {
        let fields = match &self.layout {
            Layout::Bare => fields_of(line),
            Layout::OneColumn => vec![line.trim_ascii()],
            Layout::Fields => trimmed_fields_of(line),
            Layout::Tabbed(columns) => columns.cells(line)?,
            Layout::Aligned(columns) => return columns.cell(line, self.index),
        };
        fields.get(self.index).copied().ok_or_else(|| too_few_fields(self.index, fields.len()))
    }
}

fn trimmed_fields_of(line: &[u8]) -> Vec<&[u8]> {
    fields_of(line).into_iter().map(<[u8]>::trim_ascii).collect()
}
