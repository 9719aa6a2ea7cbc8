//! Reads output that has tabs between its cells. Some programs write one tab after each cell, and
//! others as many as it takes to line the cells up.

use super::format::{Field, Selection};
use crate::error::{Error, Result};
use crate::text;

pub struct TabbedColumns {
    /// Each name, and the column of the screen in which it starts.
    names: Vec<(Vec<u8>, usize)>,
    /// The header has several tabs between two names.
    is_padded: bool,
}

/// Returns the trimmed text between each two tabs, and the column of the screen in which it starts.
fn pieces<'a>(line: &'a [u8]) -> Vec<(&'a [u8], usize)> {
    let mut next_start = 0;
    let place = |piece: &'a [u8]| {
        let start = next_start;
        let end = start + text::width(&String::from_utf8_lossy(piece));
        next_start = (end + 1).next_multiple_of(text::TAB_WIDTH);
        (piece.trim_ascii(), start)
    };
    line.split(|&byte| byte == b'\t').map(place).collect()
}

fn filled(line: &[u8]) -> Vec<(&[u8], usize)> {
    pieces(line).into_iter().filter(|(piece, _)| !piece.is_empty()).collect()
}

impl TabbedColumns {
    /// Returns `None` unless both the header and a row have tabs.
    pub fn find(header: &[u8], rows: &[Vec<u8>]) -> Option<Self> {
        if !header.contains(&b'\t') || !rows.iter().any(|row| row.contains(&b'\t')) {
            return None;
        }
        // Two tabs in the header may also stand around a column that has no name.
        let is_padded = header.trim_ascii().windows(2).any(|pair| pair == b"\t\t")
            && rows.iter().all(|row| filled(row).len() <= filled(header).len());
        let names = if is_padded { filled(header) } else { pieces(header) };
        let names = names.into_iter().map(|(name, start)| (name.to_vec(), start)).collect();
        Some(Self { names, is_padded })
    }

    pub fn select(&self, field: &Field) -> Result<Selection> {
        field.select_among(&self.names.iter().map(|(name, _)| name).collect::<Vec<_>>())
    }

    /// Returns at least one cell for each name.
    pub fn cells<'a>(&self, line: &'a [u8]) -> Result<Vec<&'a [u8]>> {
        let (all, filled, count) = (pieces(line.trim_ascii_end()), filled(line), self.names.len());
        let has_padding = self.is_padded || all.len() > count && filled.len() <= count;
        if !has_padding || filled.len() >= count {
            let pieces = if has_padding { filled } else { all };
            let mut cells: Vec<_> = pieces.into_iter().map(|(cell, _)| cell).collect();
            cells.resize(cells.len().max(count), &[]);
            return Ok(cells);
        }
        // Some cells are empty, and only their places tell which.
        let mut cells = vec![&[][..]; count];
        for (cell, start) in filled {
            let index = self.names.iter().position(|name| name.1 == start).ok_or_else(|| {
                Error::invalid("this row has an empty cell, and does not line up under the heading")
                    .hint("have the command print one tab between its columns")
            })?;
            cells[index] = cell;
        }
        Ok(cells)
    }
}
