//! Finds the field in a line of a command's output.

use std::borrow::Cow;

use super::bars::Bars;
use super::columns::Columns;
use super::format::{Field, Selection, too_few_fields};
use super::header::Header;
use super::marks::without_mark_under;
use super::tabbed::TabbedColumns;
use super::words::{fields_of, split};
use crate::error::Result;

pub struct FieldFinder {
    layout: Layout,
    selection: Selection,
    names: Vec<u8>,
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
    Barred(Bars),
}

impl FieldFinder {
    /// Works out the layout from the heading and the first rows, all without colour codes.
    pub fn new(field: &Field, header: Option<Header>, rows: &[Vec<u8>]) -> Result<Self> {
        let Some(header) = header else {
            let selection = field.select_among(&[] as &[&[u8]])?;
            return Ok(Self { layout: Layout::Bare, selection, names: Vec::new() });
        };
        let names = header.names;
        let rows: Vec<_> = rows.iter().map(|row| without_mark_under(names, row).to_vec()).collect();
        let is_underlined_word = header.rule.is_some() && split(names).len() == 1;
        let (selection, layout) = if field.is_name(names) {
            (Selection::one(0), Layout::OneColumn)
        } else if let Some(bars) = header.bars(&rows, Some(field)) {
            (field.select_among(&bars.names)?, Layout::Barred(bars))
        } else if is_underlined_word && field.number() == Some(1) {
            (Selection::one(0), Layout::OneColumn)
        } else if let Some(columns) = Columns::find(header, &rows, Some(field)) {
            (columns.select(field)?, Layout::Aligned(columns))
        } else if let Some(columns) = TabbedColumns::find(names, &rows) {
            (columns.select(field)?, Layout::Tabbed(columns))
        } else {
            (field.select_among(&trimmed_fields_of(names))?, Layout::Fields)
        };
        Ok(Self { layout, selection, names: names.to_vec() })
    }

    /// Says whether a line must be rid of its colour codes before its field can be found.
    pub fn goes_by_position(&self) -> bool {
        matches!(self.layout, Layout::Aligned(_) | Layout::Barred(_))
    }

    pub fn find<'a>(&self, line: &'a [u8]) -> Result<Cow<'a, [u8]>> {
        match without_mark_under(&self.names, line) {
            Cow::Borrowed(line) => self.find_unmarked(line),
            Cow::Owned(line) => Ok(self.find_unmarked(&line)?.into_owned().into()),
        }
    }

    fn find_unmarked<'a>(&self, line: &'a [u8]) -> Result<Cow<'a, [u8]>> {
        let Selection { index, takes_rest } = self.selection;
        let fields = match &self.layout {
            Layout::Bare => fields_of(line),
            Layout::OneColumn => vec![line.trim_ascii()],
            Layout::Fields => trimmed_fields_of(line),
            Layout::Tabbed(columns) => columns.cells(line)?,
            Layout::Aligned(columns) => return Ok(columns.value(line, self.selection)?.into()),
            Layout::Barred(bars) => return Ok(bars.value(line, self.selection)?.into()),
        };
        let field = fields.get(index).ok_or_else(|| too_few_fields(index, fields.len()))?;
        if !takes_rest {
            return Ok((*field).into());
        }
        // The rest keeps its spaces as they were written, since it may be the name of a file.
        let first = fields[index..].iter().find_map(|field| field.first());
        let start = first.and_then(|byte| line.element_offset(byte)).unwrap_or(line.len());
        Ok(line[start..].into())
    }
}

fn trimmed_fields_of(line: &[u8]) -> Vec<&[u8]> {
    split(line).into_iter().map(<[u8]>::trim_ascii).collect()
}
