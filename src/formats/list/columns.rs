//! Reads output whose cells line up under their names, as that of `docker ps` or `df` does. Names
//! and cells may hold spaces there, and a cell may be empty, so only positions tell them apart.

use std::ops::Range;

use super::format::{Field, too_few_fields};
use crate::error::{Error, Result};
use crate::text;

/// A word, or a column's name.
#[derive(Clone)]
struct Span {
    bytes: Range<usize>,
    /// The columns of the screen that it covers.
    place: Range<usize>,
}

/// How a program has counted when it padded its cells. The two differ for wide characters.
#[derive(Clone, Copy)]
enum Measure {
    Width,
    Characters,
}

pub struct Columns {
    header: Vec<u8>,
    names: Vec<Span>,
    limits: Vec<usize>,
    /// In the first rows, the cells before this column are one word each.
    first_irregular: usize,
}

/// Recognises the line of dashes that some programs draw under the names.
pub fn is_rule(line: &[u8]) -> bool {
    let Ok(line) = str::from_utf8(line) else { return false };
    line.chars().all(|c| "-=─━+|: \t".contains(c))
        && ["--", "==", "──", "━━"].iter().any(|it| line.contains(it))
}

fn words(line: &[u8], measure: Measure) -> Vec<Span> {
    let (mut words, mut offset, mut column) = (Vec::new(), 0, 0);
    for word in line.split(|&byte| byte == b' ') {
        let width = match measure {
            _ if word.is_ascii() => word.len(),
            Measure::Width => text::width(&String::from_utf8_lossy(word)),
            Measure::Characters => String::from_utf8_lossy(word).chars().count(),
        };
        if !word.is_empty() {
            words.push(Span { bytes: offset..offset + word.len(), place: column..column + width });
        }
        (offset, column) = (offset + word.len() + 1, column + width + 1);
    }
    words
}

fn joined(words: &[Span]) -> Option<Span> {
    let (first, last) = (words.first()?, words.last()?);
    Some(Span {
        bytes: first.bytes.start..last.bytes.end,
        place: first.place.start..last.place.end,
    })
}

fn lines_up(cell: &Span, name: &Span) -> bool {
    cell.place.start == name.place.start || cell.place.end == name.place.end
}

impl Columns {
    /// Returns `None` if the rows do not line up under the header.
    pub fn find(
        header: &[u8],
        rule: Option<&Vec<u8>>,
        rows: &[Vec<u8>],
        field: &Field,
    ) -> Option<Self> {
        let lines = || rows.iter().chain(rule).map(Vec::as_slice).chain([header]);
        let is_padded = lines().any(|line| line.windows(2).any(|pair| pair == b"  "));
        if lines().any(|line| line.contains(&b'\t')) {
            return None;
        }
        let rule = rule.filter(|rule| rule.trim_ascii().contains(&b' '));
        let sample =
            Sample(rows.iter().chain(rule).map(|row| words(row, Measure::Width)).collect());
        let names = names_in(header, &sample, field);
        let mut columns = Self {
            header: header.to_vec(),
            first_irregular: names.len(),
            limits: limits_of(&names, &sample),
            names,
        };
        let (mut fitting, mut others) = (0, 0);
        for row in rows {
            let count = words(row, Measure::Width).len();
            match columns.cells(row) {
                // Words that stand under the first name alone may just not be padded.
                Some(cells) if cells[1..].iter().all(Option::is_none) && !row.ends_with(b" ") => {
                    others += usize::from(count > 1 && count == columns.names.len());
                }
                Some(cells) => {
                    fitting += 1;
                    let is_one_word = |it: &Span| !row[it.bytes.clone()].contains(&b' ');
                    let irregular =
                        cells.iter().position(|it| !it.as_ref().is_some_and(is_one_word));
                    columns.first_irregular =
                        columns.first_irregular.min(irregular.unwrap_or(usize::MAX));
                }
                None => others += 1,
            }
        }
        // Without any padding, words may line up by chance, so all of them must.
        let is_exact = || {
            let is_full = |cells: Vec<Option<Span>>| {
                cells
                    .iter()
                    .zip(&columns.names)
                    .all(|(cell, name)| cell.as_ref().is_some_and(|it| lines_up(it, name)))
            };
            rows.iter().all(|row| columns.cells(row).is_some_and(is_full))
        };
        let is_aligned = if is_padded { others == 0 || fitting >= others } else { is_exact() };
        (is_aligned && columns.names.len() > 1).then_some(columns)
    }

    pub fn index_of(&self, field: &Field) -> Result<usize> {
        let names: Vec<_> =
            self.names.iter().map(|name| &self.header[name.bytes.clone()]).collect();
        // The first word of a name is enough, as in `Mounted`.
        let first_words: Vec<_> =
            names.iter().filter_map(|it| it.split(|&byte| byte == b' ').next()).collect();
        field.index_in(&names).or_else(|error| field.index_in(&first_words).map_err(|_| error))
    }

    pub fn cell<'a>(&self, line: &'a [u8], index: usize) -> Result<&'a [u8]> {
        let count = self.names.len();
        let cell = match self.cells(line) {
            _ if index >= count => return Err(too_few_fields(index, count)),
            Some(mut cells) => cells.swap_remove(index),
            None => Some(self.count_words(line, index)?),
        };
        Ok(cell.map_or(&[], |cell| &line[cell.bytes]))
    }

    /// Finds a cell in a row that a long number has pushed out of line, as happens in `ps`.
    fn count_words(&self, line: &[u8], index: usize) -> Result<Span> {
        let (words, count) = (words(line, Measure::Width), self.names.len());
        let is_last = index + 1 == count;
        if index >= self.first_irregular && self.first_irregular + 1 < count && words.len() != count
        {
            return Err(Error::invalid("this row does not line up under the heading")
                .hint("have the command print tabs between its columns, or leave the row out"));
        }
        let cell =
            if is_last { words.get(index..).and_then(joined) } else { words.get(index).cloned() };
        cell.ok_or_else(|| too_few_fields(index, words.len()))
    }

    /// Returns `None` if the line does not fit under the names.
    fn cells(&self, line: &[u8]) -> Option<Vec<Option<Span>>> {
        let by_width = self.cells_of(&words(line, Measure::Width));
        if line.is_ascii() {
            return by_width;
        }
        let fit = |cells: &Vec<Option<Span>>| {
            cells
                .iter()
                .zip(&self.names)
                .filter(|(cell, name)| cell.iter().any(|it| lines_up(it, name)))
                .count()
        };
        self.cells_of(&words(line, Measure::Characters)).into_iter().chain(by_width).max_by_key(fit)
    }

    fn cells_of(&self, mut words: &[Span]) -> Option<Vec<Option<Span>>> {
        let mut cells = Vec::new();
        for (index, name) in self.names.iter().enumerate() {
            let limit = self.limits[index];
            let (own, rest) = words.split_at(words.partition_point(|word| word.place.end <= limit));
            let cell = joined(own);
            if let (Some(cell), Some(previous)) = (&cell, self.names[..index].last()) {
                // Only a cell that is aligned to the right starts before its name.
                let starts_well = cell.place.start >= name.place.start
                    || cell.place.start > previous.place.end
                        && cell.place.end >= name.place.end - 1;
                if !starts_well || cell.place.start >= name.place.end {
                    return None;
                }
            }
            cells.push(cell);
            words = rest;
        }
        Some(cells)
    }
}

/// The words of each of the first rows.
struct Sample(Vec<Vec<Span>>);

impl Sample {
    fn rows_with(&self, fits: impl Fn(&Span) -> bool) -> usize {
        self.0.iter().filter(|row| row.iter().any(&fits)).count()
    }

    fn all_have(&self, fits: impl Fn(&Span) -> bool) -> bool {
        self.rows_with(fits) == self.0.len()
    }

    /// For two words of the header with one space between them, counts the rows that have a cell for
    /// each, and the rows in which one word runs on from the first to the second.
    fn votes(&self, first: &Span, second: &Span) -> (usize, usize) {
        let Range { start, end } = second.place;
        let (mut apart, mut together) = (0, 0);
        for row in &self.0 {
            let Some(word) = row.iter().find(|it| it.place.end >= start && it.place.start < end)
            else {
                continue;
            };
            // A long number may reach back under the first name, as in the `ADDR SZ` of `ps`.
            let follows_own_cell =
                word.place.end == end && row.iter().any(|it| ends_under(it, first));
            if word.place.start + 1 >= start || follows_own_cell {
                apart += 1;
            } else {
                together += 1;
            }
        }
        (apart, together)
    }
}

fn ends_under(word: &Span, name: &Span) -> bool {
    (name.place.start + 1..=name.place.end).contains(&word.place.end)
}

/// Joins the header's words into names. Two with one space between them may be `CONTAINER ID`, or
/// `%CPU %MEM`, and the rows below tell which.
fn names_in(header: &[u8], sample: &Sample, field: &Field) -> Vec<Span> {
    let parts = words(header, Measure::Width);
    let text_of = |span: &Span| &header[span.bytes.clone()];
    let is_close = |first: &Span, second: &Span| first.place.end + 1 == second.place.start;
    let has_close_columns = parts.windows(2).any(|pair| {
        let (apart, together) = sample.votes(&pair[0], &pair[1]);
        is_close(&pair[0], &pair[1]) && apart > together
    });
    let continues = |name: &Span, previous: &Span, part: &Span| {
        let is_capitalised = matches!(text_of(name), [b'A'..=b'Z', b'a'..=b'z', ..]);
        match sample.votes(previous, part) {
            _ if field.is_name(&header[name.bytes.start..part.bytes.end]) => true,
            (0, 0) if field.is_name(text_of(part)) => false,
            // This is so for `Mounted on`, and for the `Local Address:Port` of `ss`.
            _ if is_capitalised && text_of(part)[0].is_ascii_lowercase() => true,
            (1.., _)
                if is_capitalised
                    && sample.rows_with(|it| {
                        it.place.start <= name.place.start && it.place.end > name.place.start
                            || ends_under(it, name)
                    }) == 0 =>
            {
                !field.is_name(text_of(name)) && !field.is_name(text_of(part))
            }
            (0, 0) => !has_close_columns,
            (apart, together) => together > apart,
        }
    };

    let mut names: Vec<Span> = Vec::new();
    // `free` has no name for its first column.
    if let Some(first) = parts.first()
        && sample.rows_with(|word| word.place.end < first.place.start) * 2 > sample.0.len()
    {
        names.push(Span { bytes: 0..0, place: 0..0 });
    }
    for (index, part) in parts.iter().enumerate() {
        match (names.last_mut(), parts[..index].last()) {
            (Some(name), Some(previous))
                if is_close(previous, part) && continues(name, previous, part) =>
            {
                (name.bytes.end, name.place.end) = (part.bytes.end, part.place.end);
            }
            _ => names.push(part.clone()),
        }
    }
    names
}

/// Returns, for each column, the place at which its cells end at the latest.
fn limits_of(names: &[Span], sample: &Sample) -> Vec<usize> {
    let is_flush_right = |name: &Span| sample.all_have(|word| word.place.end == name.place.end);
    let is_flush_left = |name: &Span| sample.all_have(|word| word.place.start == name.place.start);
    let limit = |pair: &[Span]| {
        // Between two columns that are aligned to the right, all belongs to the second.
        let (name, next) = (&pair[0], &pair[1]);
        let reaches_back = is_flush_right(name) && is_flush_right(next) && !is_flush_left(next);
        if reaches_back { name.place.end } else { next.place.start }
    };
    names.windows(2).map(limit).chain([usize::MAX]).collect()
}
