//! Reads the choices of `--table`, which are CSV or TSV with a header row.

mod drawn;
mod footer;

use self::footer::Footer;
use super::body::footer_in_doubt;
use super::drawing::{is_border, is_rule};
use super::format::{ListFormat, Selection, too_few_fields};
use super::remarks::has_several_words;
use crate::error::{Error, Result};
use crate::formats::csv::{self, Row};
use crate::limits;
use crate::question::Chunk;
use crate::text::decode::without_line_end;
use crate::text::{Bytes, quoted, units, without_colour};

/// The delimiter and the header are found in this many rows.
const SAMPLE: usize = 50;
const DELIMITERS: [u8; 4] = *b"\t;,|";

/// Returns the lines of the heading, and the rows. In the header and the rows, the label is the cells
/// with tabs between them. `lines_before` is the number of lines that were skipped above the text.
pub fn parse(text: &[u8], format: &ListFormat, lines_before: usize) -> Result<(Vec<Bytes>, Chunk)> {
    let (text, lines_before, declared) = match declared_delimiter(text) {
        Some((delimiter, length)) => (&text[length..], lines_before + 1, Some(delimiter)),
        None => (text, lines_before, None),
    };
    let at = |offset: usize| {
        move |error: Error| {
            let line = lines_before + memchr::memchr_iter(b'\n', &text[..offset]).count() + 1;
            error.at(format_args!("stdin, line {line}"))
        }
    };
    if let Err(error) = str::from_utf8(text) {
        return Err(at(error.valid_up_to())(
            Error::invalid("the table is not UTF-8, but perhaps Windows-1252")
                .hint("save it as UTF-8, or pass it through iconv -f windows-1252"),
        ));
    }
    if format.cell_delimiter.or(declared).is_none_or(|delimiter| delimiter == b'|')
        && let Some(table) = drawn::parse(text, format, lines_before)
    {
        return table;
    }
    let delimiter = match format.cell_delimiter.or(declared) {
        Some(delimiter) => delimiter,
        None => guess_delimiter(text, format)?,
    };
    let is_split_rule = |row: Row| is_rule(row.written) && has_several_words(row.written);
    if delimiter == 0
        && format.field.is_some()
        && csv::rows(text, 0).take(SAMPLE).any(is_split_rule)
    {
        return Err(Error::invalid("the table's cells are separated by spaces alone")
            .hint("read it with --header-lines in place of --table"));
    }
    let sample = sample_of(text, delimiter);
    let Some(first) = sample.first() else { return Ok(Default::default()) };
    let (titles, rest) =
        sample.split_at(count_titles(&sample, text, format).map_err(at(first.start))?);
    let mut header = Header::new(&rest[0], delimiter, format).map_err(at(rest[0].start))?;
    // psql pads even a single column.
    header.is_padded |= rest[0].written.starts_with(b" ") && rest[0].cells.len() == 1;

    // The last row may be a footer, which must not pass for a typical row.
    let typical = first_block(text, &rest[1..]);
    let typical = &typical[..typical.len().min(rest.len().saturating_sub(2))];
    let mut footer = Footer::new(
        &rest[0],
        typical,
        !titles.is_empty() || format.header_lines.is_some_and(|count| count > 0),
    );
    let (mut chunk, mut above) = (Chunk::default(), None);
    let mut rows = rows_of(text, delimiter).skip_while(|row| row.start <= rest[0].start).peekable();
    while let Some(row) = rows.next() {
        let follows_break = above.as_ref().is_some_and(|above| has_gap(text, above, &row));
        if !footer.holds(&row, follows_break, rows.peek().is_none()).map_err(at(row.start))? {
            header.add_row(&mut chunk, &row, format).map_err(at(row.start))?;
        }
        above = Some(row);
    }
    let heading = titles.iter().map(|title| label_of(&title.cells[..title.width()]));
    Ok((heading.chain([header.label]).map(Bytes).collect(), chunk))
}

/// Yields the rows that are neither empty nor drawn.
fn rows_of(text: &[u8], delimiter: u8) -> impl Iterator<Item = Row<'_>> {
    let is_drawn = move |index: usize, row: &Row| {
        // Dashes with delimiters between them are cells, except under the names.
        let has_cells = row.cells.len() > 1;
        is_border(row.written) && !has_cells
            || index == 1 && delimiter == b'|' && is_rule(row.written)
    };
    let rows = csv::rows(text, delimiter).enumerate();
    rows.filter_map(move |(index, row)| (!is_drawn(index, &row)).then_some(row))
}

fn sample_of(text: &[u8], delimiter: u8) -> Vec<Row<'_>> {
    rows_of(text, delimiter).take(SAMPLE).collect()
}

/// Says whether an empty row or a border stands between two rows.
fn has_gap(text: &[u8], above: &Row, row: &Row) -> bool {
    memchr::memchr_iter(b'\n', &text[above.start + above.written.len()..row.start]).count() > 1
}

/// Returns the rows before the first gap.
fn first_block<'a>(text: &[u8], rows: &'a [Row<'a>]) -> &'a [Row<'a>] {
    rows.chunk_by(|above, row| !has_gap(text, above, row)).next().unwrap_or_default()
}

struct Header {
    label: Vec<u8>,
    /// The index of the first column, which is 1 if each row starts with a `|`, and that after the last.
    columns: std::ops::Range<usize>,
    /// The columns that hold the values.
    field: Option<Selection>,
    delimiter: u8,
    /// A space follows each delimiter, and is not part of the cell.
    is_padded: bool,
}

impl Header {
    fn new(row: &Row, delimiter: u8, format: &ListFormat) -> Result<Self> {
        row.check_quotes()?;
        let is_framed = delimiter == b'|' && row.written.trim_ascii().starts_with(b"|");
        let columns = usize::from(is_framed)..row.cells.len();
        let names = &row.cells[columns.clone()];
        let field = format.field.as_ref().map(|field| field.select_among(names)).transpose();
        let field = field.map_err(|error| {
            error.hint("if that is a title above the header, skip it with --header-lines")
        })?;
        if let Some(index) = field.map(|it| it.index).filter(|&index| index >= names.len()) {
            return Err(too_few_fields(index, names.len()));
        }
        let mut later = row.cells[1..row.width()].iter().peekable();
        let is_padded = later.peek().is_some() && later.all(|cell| cell.starts_with(b" "));
        Ok(Self { label: label_of(names), columns, field, delimiter, is_padded })
    }

    fn add_row(&self, chunk: &mut Chunk, row: &Row, format: &ListFormat) -> Result<()> {
        row.check_quotes()?;
        limits::TEXT.check(row.written.len(), "a row")?;
        limits::CHOICES.check(chunk.len() + 1, "the table")?;
        if row.width() > self.columns.end {
            let found = units::count(row.cells.len() as u64, "column");
            return Err(Error::invalid(format!(
                "this row has {found}, but the header has {}",
                self.columns.end
            ))
            .hint(
                "put quotes around a cell that holds the delimiter, or name that with --delimiter",
            )
            .hint("or skip a title above the header with --header-lines"));
        }
        let cells = &row.cells[self.columns.start..row.cells.len().min(self.columns.end)];
        let rest;
        let value = match self.field.map(|field| field.among(cells)) {
            Some([]) => &[],
            Some([cell]) => &**cell,
            Some(several) => {
                rest = csv::write_row(several, self.delimiter);
                &rest
            }
            None => row.written,
        };
        let value = if self.is_padded && self.field.is_some() { value.trim_ascii() } else { value };
        let value = if format.strips_colour { without_colour(value) } else { value.into() };
        chunk.push_labelled(&value, &label_of(cells), b"");
        Ok(())
    }
}

fn label_of(cells: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let without_tabs =
        |cell: &[u8]| cell.iter().map(|&byte| if byte == b'\t' { b' ' } else { byte }).collect();
    cells.iter().map(|cell| without_tabs(cell.as_ref())).collect::<Vec<Vec<u8>>>().join(&b'\t')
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

/// Returns the delimiter that gives a header with several names, and the most rows as wide as that.
fn guess_delimiter(text: &[u8], format: &ListFormat) -> Result<u8> {
    let score = |delimiter: u8| {
        let sample = sample_of(text, delimiter);
        let header = sample.iter().position(|row| row.cells.len() > 1)?;
        let (width, rows) = (sample[header].cells.len(), &sample[header + 1..]);
        let is_as_wide = |row: &&Row| (row.width()..=row.cells.len()).contains(&width);
        let fitting = rows.iter().filter(is_as_wide).count();
        // Below a lone first cell, only rows that all agree are a sign of a title. The last of them,
        // and what follows a gap, may be a footer.
        let is_footer = |row: &&Row| !is_as_wide(row);
        let body = first_block(text, rows);
        let body = &body[..body.len() - usize::from(body.last().filter(is_footer).is_some())];
        let is_likely = header == 0
            || fitting > 0
                && body.iter().all(|row| is_as_wide(&row))
                && !is_number(&sample[header].cells[0]);
        let names_field = sample.iter().any(|row| row.cells.len() > 1 && has_field(row, format));
        (names_field || is_likely && !has_field(&sample[0], format))
            .then_some((names_field, fitting))
    };
    let scored: Vec<_> = DELIMITERS.into_iter().filter_map(|it| Some((it, score(it)?))).collect();
    let best = scored.iter().map(|&(_, score)| score).max();
    let if_best = |&(delimiter, score)| (Some(score) == best).then_some(delimiter);
    let mut tied: Vec<_> = scored.iter().filter_map(if_best).collect();
    if tied.contains(&b';') && has_only_decimal_commas(text) {
        tied.retain(|&delimiter| delimiter != b',');
    }
    match tied[..] {
        // The table has one column. NUL serves as its delimiter, so that no row is split.
        [] => Ok(0),
        // Text has no tabs, and without a field the value is the whole row.
        [one, other, ..] if one != b'\t' && format.field.is_some() => {
            let [one, other] = [one, other].map(|delimiter| quoted([delimiter]));
            Err(Error::invalid(format!(
                "the table's cells could be separated by {one} or by {other}"
            ))
            .hint(format!("say which, as in: --delimiter {one}")))
        }
        [first, ..] => Ok(first),
    }
}

/// Says whether a row has the name that `--field` gives.
fn has_field(row: &Row, format: &ListFormat) -> bool {
    // A number such as 2024 can only be a name.
    let field = format.field.as_ref().filter(|it| it.number().is_none_or(|n| n > row.cells.len()));
    field.is_some_and(|field| row.cells.iter().any(|cell| field.is_name(cell)))
}

fn is_number(cell: &[u8]) -> bool {
    str::from_utf8(cell).is_ok_and(|text| text.trim().replace(',', ".").parse::<f64>().is_ok())
}

fn has_only_decimal_commas(text: &[u8]) -> bool {
    let sample = sample_of(text, b';');
    sample
        .iter()
        .skip(1)
        .flat_map(|row| &row.cells)
        .all(|cell| !cell.contains(&b',') || is_number(cell))
}

/// Returns how many rows stand above the header.
fn count_titles(sample: &[Row], text: &[u8], format: &ListFormat) -> Result<usize> {
    let first_wide = sample.iter().position(|row| row.width() > 1);
    let follows_gap = |index: usize| has_gap(text, &sample[index - 1], &sample[index]);
    if let Some(header) = sample.iter().position(|row| has_field(row, format)) {
        // Further down, the name is a cell like any other.
        let is_title = |row: &Row| row.width() < sample[header].width();
        let has_titles = sample[..header].iter().all(is_title) || header == 1 && follows_gap(1);
        return Ok(if has_titles { header } else { 0 });
    }
    let Some(header @ 1..) = first_wide.filter(|_| format.header_lines.is_none()) else {
        return Ok(0);
    };
    if follows_gap(header) {
        return Ok(header);
    }
    Err(Error::invalid("this row has one name, so it may be a title above the header")
        .hint(format!("if it is, skip it with --header-lines {header}"))
        .hint("if it is the header, give --header-lines 0, and --delimiter if it has one column"))
}
