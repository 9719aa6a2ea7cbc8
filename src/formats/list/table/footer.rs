//! Tells the rows of CSV or TSV from the text below them.

use super::footer_in_doubt;
use crate::error::Result;
use crate::formats::csv::Row;
use crate::formats::list::remarks::{Remarks, has_several_words, is_count};

/// Knows what the rows before the first empty line look like. Rows may be short, so a footer is only
/// what looks like none of them.
pub struct Footer {
    columns: usize,
    remarks: Remarks,
    has_lone_cells: bool,
    has_phrases: bool,
    has_spaced_cells: bool,
    has_title: bool,
    /// An empty line or a border has come, and no row since.
    is_after_break: bool,
}

fn has_spaced_cells(row: &Row) -> bool {
    row.cells.iter().skip(1).any(|cell| cell.starts_with(b" "))
}

impl Footer {
    pub fn new(header: &Row, rows: &[Row], has_title: bool) -> Self {
        let firsts: Vec<_> = rows.iter().map(|row| &row.cells[0]).collect();
        Self {
            columns: header.width(),
            remarks: Remarks::unlike(&firsts),
            has_lone_cells: rows.iter().any(|row| row.width() == 1),
            has_phrases: firsts.iter().any(|cell| has_several_words(cell)),
            has_spaced_cells: rows.iter().chain([header]).any(has_spaced_cells),
            has_title,
            is_after_break: false,
        }
    }

    pub fn holds(&mut self, row: &Row, follows_break: bool, is_last: bool) -> Result<bool> {
        self.is_after_break |= follows_break;
        let (first, is_lone) = (&*row.cells[0], row.width() == 1);
        let is_quoted = row.written.starts_with(b"\"");
        if is_lone && is_count(first) && !is_quoted && (is_last || self.columns > 1) {
            self.is_after_break = true;
            return Ok(true);
        }
        let is_remark = self.remarks.include(first);
        let is_phrase = has_several_words(first);
        let is_stray = is_lone && self.columns > 1 && !self.has_lone_cells && is_phrase;
        if !self.is_after_break {
            let is_in_doubt = self.has_title && is_last && is_stray;
            return if is_in_doubt { Err(footer_in_doubt()) } else { Ok(false) };
        }
        // A comma in a sentence has a space after it.
        let is_prose = is_phrase && has_spaced_cells(row) && !self.has_spaced_cells;
        self.is_after_break = match row.cells.len() {
            _ if is_remark && (is_lone || is_prose) => true,
            _ if is_prose && self.remarks.include(row.written) => true,
            1 => is_stray,
            count if is_prose && count != self.columns => true,
            _ if is_prose || is_stray && !self.has_phrases => return Err(footer_in_doubt()),
            _ => false,
        };
        Ok(self.is_after_break)
    }
}
