//! Finds the field in a line of a command's output.

use super::columns::{self, Columns};
use super::format::{Field, too_few_fields};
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
    /// Spaces around a field are padding.
    Fields,
    /// So are further tabs.
    PaddedWithTabs,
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
        if let Some(columns) = Columns::find(header, rule, rows, field) {
            return Ok(Self { index: columns.index_of(field)?, layout: Layout::Aligned(columns) });
        }
        // Two tabs in the header may also stand around a column that has no name.
        let count = |line: &[u8]| Layout::PaddedWithTabs.split(line).len();
        let has_tab_runs = header.trim_ascii().windows(2).any(|pair| pair == b"\t\t")
            && rows.iter().all(|row| count(row) <= count(header));
        let layout = if has_tab_runs { Layout::PaddedWithTabs } else { Layout::Fields };
        Ok(Self { index: field.index_in(&layout.split(header))?, layout })
    }

    /// Says whether a line must be rid of its colour codes before its field can be found.
    pub fn goes_by_position(&self) -> bool {
        matches!(self.layout, Layout::Aligned(_))
    }

    pub fn find<'a>(&self, line: &'a [u8]) -> Result<&'a [u8]> {
        if let Layout::Aligned(columns) = &self.layout {
            return columns.cell(line, self.index);
        }
        let fields = self.layout.split(line);
        fields.get(self.index).copied().ok_or_else(|| too_few_fields(self.index, fields.len()))
    }
}

impl Layout {
    fn split<'a>(&self, line: &'a [u8]) -> Vec<&'a [u8]> {
        let mut fields = fields_of(line);
        if !matches!(self, Self::Bare) {
            fields.iter_mut().for_each(|field| *field = field.trim_ascii());
        }
        if matches!(self, Self::PaddedWithTabs) {
            fields.retain(|field| !field.is_empty());
        }
        fields
    }
}
