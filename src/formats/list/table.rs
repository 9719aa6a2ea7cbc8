//! Reads the choices of `--table`, which are CSV or TSV with a header row.

use csv::{ByteRecord, ReaderBuilder};

use super::list_format::{ListFormat, field_at};
use crate::error::{Error, Result};
use crate::limits;
use crate::question::Chunk;
use crate::text::decode::without_line_end;
use crate::text::{Bytes, units, without_colour};

/// Returns the header and the rows. In both, the label is the cells with tabs between them.
/// `lines_before` is the number of lines that have been skipped above the text.
pub fn parse(
    text: &[u8],
    format: &ListFormat,
    lines_before: usize,
) -> Result<(Option<Bytes>, Chunk)> {
    let (delimiter, start) = declared_delimiter(text).unwrap_or_else(|| (guess_delimiter(text), 0));
    let mut reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(&text[start..]);
    let (mut header, mut chunk, mut record) = (None::<Header>, Chunk::default(), ByteRecord::new());
    let mut end = start;
    while reader.read_byte_record(&mut record).map_err(|error| Error::invalid(error.to_string()))? {
        let row_start = end + text[end..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        end = start + reader.position().byte() as usize;
        let written = without_line_end(&text[row_start.min(end)..end]);
        let cells: Vec<_> = record.iter().collect();
        let added = match &header {
            _ if cells.iter().all(|cell| cell.trim_ascii().is_empty()) => Ok(()),
            _ if has_open_quote(written, delimiter) => {
                Err(Error::invalid("a quote in this row is never closed")
                    .hint("inside a quoted cell, write a quote twice"))
            }
            None => Header::new(&cells, format).map(|new| header = Some(new)),
            Some(header) => header.add_row(&mut chunk, written, &cells, format),
        };
        added.map_err(|error| {
            let line = lines_before + memchr::memchr_iter(b'\n', &text[..row_start]).count() + 1;
            error.at(format_args!("stdin, line {line}"))
        })?;
    }
    Ok((header.map(|header| header.label), chunk))
}

struct Header {
    label: Bytes,
    columns: usize,
    /// The index of the column that holds the values.
    field: Option<usize>,
    /// A space follows each delimiter, and is not part of the cell.
    is_padded: bool,
}

impl Header {
    fn new(cells: &[&[u8]], format: &ListFormat) -> Result<Self> {
        let field = format.field.as_ref().map(|field| field.index_in(cells)).transpose();
        let field = field.map_err(|error| {
            error.hint("if that is a title above the header, skip it with --header-lines")
        })?;
        let is_padded = cells.len() > 1 && cells[1..].iter().all(|cell| cell.starts_with(b" "));
        Ok(Self { label: Bytes(label_of(cells)), columns: cells.len(), field, is_padded })
    }

    fn add_row(
        &self,
        chunk: &mut Chunk,
        written: &[u8],
        cells: &[&[u8]],
        format: &ListFormat,
    ) -> Result<()> {
        limits::TEXT.check(written.len(), "a row")?;
        limits::CHOICES.check(chunk.len() + 1, "the table")?;
        if cells.len() != self.columns {
            let found = units::count(cells.len() as u64, "column");
            return Err(Error::invalid(format!("this row has {found}, but the header has {}", self.columns))
                .hint("put quotes around a cell that holds the delimiter, or skip a title above the header with --header-lines"));
        }
        let value = self.field.map_or(Ok(written), |index| field_at(cells, index))?;
        let value = if self.is_padded && self.field.is_some() { value.trim_ascii() } else { value };
        let value = if format.strips_colour { without_colour(value) } else { value.into() };
        chunk.push_labelled(&value, &label_of(cells), b"");
        Ok(())
    }
}

fn label_of(cells: &[&[u8]]) -> Vec<u8> {
    let without_tabs =
        |cell: &&[u8]| cell.iter().map(|&byte| if byte == b'\t' { b' ' } else { byte }).collect();
    cells.iter().map(without_tabs).collect::<Vec<Vec<u8>>>().join(&b'\t')
}

/// Reads a first line such as `sep=;`, which spreadsheets write. It returns the delimiter and the
/// length of that line.
pub fn declared_delimiter(text: &[u8]) -> Option<(u8, usize)> {
    let line = text.split_inclusive(|&byte| byte == b'\n').next()?;
    let written = without_line_end(line);
    match written.strip_prefix(b"\"").and_then(|it| it.strip_suffix(b"\"")).unwrap_or(written) {
        [name @ .., delimiter] if name.eq_ignore_ascii_case(b"sep=") => {
            Some((*delimiter, line.len()))
        }
        _ => None,
    }
}

/// Returns the delimiter that splits the header, and splits the most rows in the same way.
fn guess_delimiter(text: &[u8]) -> u8 {
    const SAMPLE: usize = 50;
    let score = |delimiter: &u8| {
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(*delimiter)
            .from_reader(text);
        let rows = reader
            .into_byte_records()
            .flatten()
            .filter(|row| !row.as_slice().trim_ascii().is_empty());
        let widths: Vec<_> = rows.take(SAMPLE).map(|row| row.len()).collect();
        let header = widths.first().copied().unwrap_or(0);
        (header > 1, widths.iter().filter(|&&width| width == header).count(), header)
    };
    [b';', b',', b'\t'].into_iter().max_by_key(score).unwrap_or(b',')
}

/// Says whether a row ends inside a quoted cell. The CSV reader accepts that without a word.
fn has_open_quote(row: &[u8], delimiter: u8) -> bool {
    let (mut is_open, mut may_open) = (false, true);
    for &byte in row {
        // A doubled quote closes the cell and opens it again.
        let toggles = byte == b'"' && (is_open || may_open);
        is_open ^= toggles;
        may_open = toggles || byte == delimiter;
    }
    is_open
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Result<Vec<String>, String> {
        let (_, chunk) =
            parse(text.as_bytes(), &ListFormat::default(), 0).map_err(|error| error.cause)?;
        Ok(chunk
            .iter()
            .map(|(_, choice)| String::from_utf8_lossy(choice.value).into_owned())
            .collect())
    }

    #[test]
    fn a_row_is_kept_as_it_was_written() {
        assert_eq!(
            values("sep=;\r\na;b\r\n\r\n;\r\n1,5;\"x\r\n\"\"y\"\r\n2;5\" disk").unwrap(),
            ["1,5;\"x\r\n\"\"y\"", "2;5\" disk"]
        );
        assert_eq!(values("name, full;age\nA;1\nB;2,5\n").unwrap(), ["A;1", "B;2,5"]);
    }

    #[test]
    fn a_broken_row_is_named_by_its_line() {
        assert_eq!(
            values("a,b\r\n\r\n1,2,3\r\n").unwrap_err(),
            "stdin, line 3: this row has 3 columns, but the header has 2"
        );
        assert_eq!(
            values("a,b\n1,\"2\n3,4\n").unwrap_err(),
            "stdin, line 2: a quote in this row is never closed"
        );
    }
}
