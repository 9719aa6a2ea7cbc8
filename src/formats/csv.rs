//! Splits CSV and TSV into rows and cells.

use std::borrow::Cow;

use memchr::{memchr, memchr2};

use crate::error::{Error, Result};
use crate::text::decode::without_line_end;

pub struct Row<'a> {
    /// The offset at which it starts in the text.
    pub start: usize,
    pub written: &'a [u8],
    pub cells: Vec<Cow<'a, [u8]>>,
    /// A cell starts with a quote that is never closed. It has been read as text.
    has_open_quote: bool,
}

impl Row<'_> {
    /// Returns how many cells it has up to the last that is not empty.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim_ascii().is_empty()).map_or(0, |last| last + 1)
    }

    pub fn check_quotes(&self) -> Result<()> {
        match self.has_open_quote {
            true => Err(Error::invalid("a quote in this row is never closed")
                .hint("inside a quoted cell, write a quote twice")),
            false => Ok(()),
        }
    }
}

/// Yields the rows that are not empty.
pub fn rows(text: &[u8], delimiter: u8) -> impl Iterator<Item = Row<'_>> {
    let mut position = 0;
    let all = std::iter::from_fn(move || {
        let (start, mut cells, mut has_open_quote) = (position, Vec::new(), false);
        text.get(start)?;
        loop {
            let rest = &text[position..];
            let (cell, length) = quoted_cell(rest, delimiter).unwrap_or_else(|| {
                let length = memchr2(delimiter, b'\n', rest).unwrap_or(rest.len());
                let cell = without_line_end(&rest[..length]);
                // TSV is often written without any quoting.
                has_open_quote |= delimiter != b'\t' && is_left_open(cell);
                (cell.into(), length)
            });
            cells.push(cell);
            position += length + 1;
            if rest.get(length) != Some(&delimiter) {
                let written = without_line_end(&text[start..position - 1]);
                return Some(Row { start, written, cells, has_open_quote });
            }
        }
    });
    all.filter(|row| row.width() > 0)
}

fn is_left_open(cell: &[u8]) -> bool {
    cell.starts_with(b"\"") && cell.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
}

/// If quotes enclose all of the first cell, returns what it holds and where it ends.
fn quoted_cell(text: &[u8], delimiter: u8) -> Option<(Cow<'_, [u8]>, usize)> {
    let skip_padding = |from: usize| {
        let is_padding = |&&byte: &&u8| byte != delimiter && matches!(byte, b' ' | b'\r');
        from + text[from..].iter().take_while(is_padding).count()
    };
    let mut position = skip_padding(0) + 1;
    if text.get(position - 1) != Some(&b'"') {
        return None;
    }
    let mut cell = Vec::new();
    loop {
        let quote = position + memchr(b'"', &text[position..])?;
        cell.extend_from_slice(&text[position..quote]);
        position = quote + 1;
        if text.get(position) != Some(&b'"') {
            break;
        }
        cell.push(b'"');
        position += 1;
    }
    let end = skip_padding(position);
    // Two stray quotes must not join the rows between them.
    let joins_rows = delimiter == b'\t' && cell.contains(&b'\t') && cell.contains(&b'\n');
    let is_whole = text.get(end).is_none_or(|&next| next == delimiter || next == b'\n');
    (is_whole && !joins_rows).then_some((cell.into(), end))
}

/// Writes cells as one row, without a line end.
pub fn write_row(cells: &[impl AsRef<[u8]>], delimiter: u8) -> Vec<u8> {
    let write = |cell: &[u8]| {
        if !cell.iter().any(|byte| [delimiter, b'"', b'\r', b'\n'].contains(byte)) {
            return cell.to_vec();
        }
        let parts: Vec<_> = cell.split(|&byte| byte == b'"').collect();
        [&b"\""[..], &parts.join(&b"\"\""[..]), b"\""].concat()
    };
    cells.iter().map(|cell| write(cell.as_ref())).collect::<Vec<_>>().join(&delimiter)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(text: &str, delimiter: u8) -> Vec<Vec<String>> {
        let text_of = |cell: &Cow<[u8]>| String::from_utf8_lossy(cell).into_owned();
        rows(text.as_bytes(), delimiter)
            .map(|row| row.cells.iter().map(text_of).collect())
            .collect()
    }

    #[test]
    fn what_is_written_is_read_back() {
        let row = ["a,b", "", "say \"hi\"\r\n", "\"", "x"];
        assert_eq!(cells(str::from_utf8(&write_row(&row, b',')).unwrap(), b','), [row]);
    }

    #[test]
    fn quotes_are_text_unless_they_enclose_a_whole_cell() {
        assert_eq!(cells("\"A\" 1\t \"b\" \r\n", b'\t'), [["\"A\" 1", "b"]]);
        assert_eq!(cells("1\t\"a\n2\t5\"\n", b'\t'), [["1", "\"a"], ["2", "5\""]]);
    }
}
