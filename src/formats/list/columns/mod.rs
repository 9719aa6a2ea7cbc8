//! Reads output whose cells line up under their names, as that of `docker ps` or `df` does. Names
//! and cells may hold spaces there, and a cell may be empty, so only positions tell them apart.

mod names;
mod span;

use self::names::{Sample, limits_of, names_in};
use self::span::{Measure, Span, joined, lines_up, words};
use super::format::{Field, Selection, too_few_fields};
use super::header::Header;
use crate::error::{Error, Result};

pub struct Columns {
    header: Vec<u8>,
    names: Vec<Span>,
    /// For each column, the place at which its cells end at the latest.
    limits: Vec<usize>,
    /// In the first rows, the cells before this column are one word each.
    first_irregular: usize,
    /// For each column, the most words that a cell has in the first rows.
    most_words: Vec<usize>,
}

/// How a line stands under the names.
pub struct Fit {
    /// The number of cells that are not empty.
    pub cells: usize,
    /// Each of them starts or ends where its name does.
    pub lines_up: bool,
    /// One has more words than any above it.
    pub has_more_words: bool,
}

fn count_words_in(line: &[u8], cell: &Span) -> usize {
    line[cell.bytes.clone()].split(|&byte| byte == b' ').filter(|word| !word.is_empty()).count()
}

fn texts_of<'a>(header: &'a [u8], names: &[Span]) -> Vec<&'a [u8]> {
    names.iter().map(|name| &header[name.bytes.clone()]).collect()
}

impl Columns {
    /// Returns `None` if the rows do not line up under the header.
    pub fn find(header: Header, rows: &[Vec<u8>], field: Option<&Field>) -> Option<Self> {
        let Header { names: header, rule, .. } = header;
        let lines = || rows.iter().map(Vec::as_slice).chain(rule).chain([header]);
        let is_padded = lines().any(|line| line.windows(2).any(|pair| pair == b"  "));
        if lines().any(|line| line.contains(&b'\t')) {
            return None;
        }
        let rule = rule.filter(|rule| rule.trim_ascii().contains(&b' '));
        let sample = rows.iter().map(Vec::as_slice).chain(rule);
        let sample = Sample(sample.map(|row| words(row, Measure::Width)).collect());
        let mut names = names_in(header, &sample, None);
        // The field settles where names end only if it would otherwise find none. `NODE` must not
        // split `NOMINATED NODE` when it has a column of its own.
        if field.is_some_and(|field| field.fitting(&texts_of(header, &names)).len() != 1) {
            names = names_in(header, &sample, field);
        }
        let mut columns = Self {
            header: header.to_vec(),
            first_irregular: names.len(),
            most_words: vec![1; names.len()],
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
                    for (most, cell) in columns.most_words.iter_mut().zip(&cells) {
                        *most = cell.as_ref().map_or(0, |it| count_words_in(row, it)).max(*most);
                    }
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
        let is_aligned = if is_padded { fitting >= others } else { is_exact() };
        (is_aligned && columns.names.len() > 1).then_some(columns)
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn select(&self, field: &Field) -> Result<Selection> {
        field.select_among(&texts_of(&self.header, &self.names))
    }

    /// Returns `None` if the line's words do not stand under the names.
    pub fn fit(&self, line: &[u8]) -> Option<Fit> {
        let cells = self.cells(line)?;
        let filled = || cells.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?)));
        Some(Fit {
            cells: filled().count(),
            lines_up: filled().all(|(at, cell)| lines_up(cell, &self.names[at])),
            has_more_words: filled().any(|(at, it)| count_words_in(line, it) > self.most_words[at]),
        })
    }

    pub fn value<'a>(&self, line: &'a [u8], selection: Selection) -> Result<&'a [u8]> {
        let count = self.names.len();
        let cell = match self.cells(line) {
            _ if selection.index >= count => return Err(too_few_fields(selection.index, count)),
            Some(cells) => {
                joined(&selection.among(&cells).iter().flatten().cloned().collect::<Vec<_>>())
            }
            None => Some(self.count_words(line, selection)?),
        };
        Ok(cell.map_or(&[], |cell| &line[cell.bytes]))
    }

    /// Finds a cell in a row that a long number has pushed out of line, as happens in `ps`.
    fn count_words(&self, line: &[u8], Selection { index, takes_rest }: Selection) -> Result<Span> {
        let (words, count) = (words(line, Measure::Width), self.names.len());
        let is_last = takes_rest || index + 1 == count;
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
