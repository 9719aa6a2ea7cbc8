//! Reads output whose cells line up under their names, as that of `docker ps` or `df` does. Names
//! and cells may hold spaces there, and a cell may be empty, so only positions tell them apart.

mod names;
mod span;

use self::names::{Sample, limits_of, names_in};
use self::span::{Measure, Span, joined, lines_up, words};
use super::format::{Field, too_few_fields};
use crate::error::{Error, Result};

pub struct Columns {
    header: Vec<u8>,
    names: Vec<Span>,
    /// For each column, the place at which its cells end at the latest.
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
        let is_aligned = if is_padded { fitting >= others } else { is_exact() };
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
