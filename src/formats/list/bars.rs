//! Reads a table that has bars between its cells, as those of psql, mysql and Markdown do.

use std::ops::Range;

use super::drawing::BARS;
use super::format::{Field, Selection, too_few_fields};
use crate::error::{Error, Result};
use crate::text;

pub struct Bars {
    /// The kinds of bar that separate cells. In a box, `|` is text.
    kinds: &'static [char],
    pub names: Vec<Vec<u8>>,
    /// The column of the screen in which each of the header's bars stands.
    places: Vec<usize>,
    /// The header begins with a bar.
    is_framed: bool,
    /// The width of the rule under the names, if it may be that of psql.
    psql_width: Option<usize>,
}

fn width(text: &[u8]) -> usize {
    text::width(&String::from_utf8_lossy(text))
}

impl Bars {
    /// Returns `None` if the header has no bars, or if they are part of a name such as `IN|OUT`.
    pub fn find(header: &[u8], rule: Option<&[u8]>, field: Option<&Field>) -> Option<Self> {
        let line = String::from_utf8_lossy(header);
        let kinds = if line.contains(&BARS[1..]) { &BARS[1..] } else { &BARS[..1] };
        let is_psql = |rule: &&[u8]| !rule.contains(&b'|') && !rule.trim_ascii().contains(&b' ');
        let mut bars = Self {
            kinds,
            names: Vec::new(),
            places: Vec::new(),
            is_framed: line.trim_start().starts_with(BARS),
            psql_width: rule.filter(is_psql).map(width),
        };
        let found = bars.bars_in(header);
        bars.places = found.iter().map(|&(_, place)| place).collect();
        let cells = bars.between(header, &found);
        bars.names = cells.into_iter().map(|cell| header[cell].trim_ascii().to_vec()).collect();
        let separates = bars.is_framed
            || rule.is_some_and(|rule| rule.contains(&b'|'))
            || line.split(' ').any(|word| word.strip_prefix(kinds) == Some(""))
            || !line.trim().contains([' ', '\t'])
            || field.is_some_and(|field| bars.names.iter().any(|name| field.is_name(name)));
        (!found.is_empty() && !bars.names.is_empty() && separates).then_some(bars)
    }

    /// Returns the bytes of each bar in a line, and its column of the screen.
    fn bars_in(&self, line: &[u8]) -> Vec<(Range<usize>, usize)> {
        let (mut found, mut offset) = (Vec::new(), 0);
        let (mut measured, mut place) = (0, 0);
        for chunk in line.utf8_chunks() {
            for (index, bar) in chunk.valid().match_indices(self.kinds) {
                let start = offset + index;
                place += width(&line[measured..start]);
                measured = start;
                if !line[..start].ends_with(b"\\") {
                    found.push((start..start + bar.len(), place));
                }
            }
            offset += chunk.valid().len() + chunk.invalid().len();
        }
        found
    }

    /// Returns what stands between these bars, but not the nothing outside a frame.
    fn between(&self, line: &[u8], bars: &[(Range<usize>, usize)]) -> Vec<Range<usize>> {
        let starts = [0].into_iter().chain(bars.iter().map(|(bar, _)| bar.end));
        let ends = bars.iter().map(|(bar, _)| bar.start).chain([line.len()]);
        let mut cells: Vec<_> = starts.zip(ends).map(|(start, end)| start..end).collect();
        let is_blank = |cell: &Range<usize>| line[cell.clone()].trim_ascii().is_empty();
        if self.is_framed {
            cells.pop_if(|last| is_blank(last));
            if cells.first().is_some_and(is_blank) {
                cells.remove(0);
            }
        }
        cells
    }

    /// Returns the cells with their padding. If bars stand under all of the header's, others are text.
    fn padded_cells(&self, line: &[u8]) -> Vec<Range<usize>> {
        let mut bars = self.bars_in(line);
        let is_in_place =
            |(_, place): &(Range<usize>, usize)| self.places.binary_search(place).is_ok();
        let is_padded =
            |(bar, _): &(Range<usize>, usize)| line.get(bar.end).is_none_or(|&next| next == b' ');
        if bars.iter().filter(|it| is_in_place(it) && is_padded(it)).count() == self.places.len() {
            bars.retain(is_in_place);
        }
        self.between(line, &bars)
    }

    pub fn is_drawn_in(&self, line: &[u8]) -> bool {
        !self.bars_in(line).is_empty()
    }

    /// Says whether a line is drawn as the rows are.
    pub fn fits(&self, line: &[u8]) -> bool {
        match self.is_framed {
            true => String::from_utf8_lossy(line).trim_start().starts_with(BARS),
            false => self.is_drawn_in(line) && self.padded_cells(line).len() == self.names.len(),
        }
    }

    /// psql puts a sign in place of the last space of a cell that goes on in the next line.
    fn goes_on(&self, line: &[u8], cell: &Range<usize>) -> bool {
        let text = &line[cell.clone()];
        text.starts_with(b" ")
            && (text.ends_with(b"+") || text.ends_with("↵".as_bytes()))
            && self.psql_width.is_some_and(|full| cell.end < line.len() || width(line) == full)
    }

    /// Says whether the next line is part of this row.
    pub fn is_continued(&self, line: &[u8]) -> bool {
        self.padded_cells(line).iter().any(|cell| self.goes_on(line, cell))
    }

    pub fn cells<'a>(&self, line: &'a [u8]) -> Vec<&'a [u8]> {
        self.padded_cells(line).into_iter().map(|cell| line[cell].trim_ascii()).collect()
    }

    pub fn value(&self, line: &[u8], selection: Selection) -> Result<Vec<u8>> {
        let (cells, count) = (self.padded_cells(line), self.names.len());
        if selection.index >= count {
            return Err(too_few_fields(selection.index, count));
        }
        let is_surplus = |cell: &Range<usize>| !line[cell.clone()].trim_ascii().is_empty();
        if cells.iter().skip(count).any(is_surplus) || count > 1 && !self.is_drawn_in(line) {
            return Err(Error::invalid("the bars in this row are not those of the heading")
                .hint(r"write a bar in a cell as \|, and put an empty line above a footer"));
        }
        let chosen = selection.among(&cells);
        if chosen.iter().any(|cell| self.goes_on(line, cell)) {
            return Err(Error::invalid("a cell of this row has several lines")
                .hint("have the command print CSV, and read that with --table"));
        }
        let text = chosen.first().zip(chosen.last()).map(|(one, last)| &line[one.start..last.end]);
        let text = text.unwrap_or_default().trim_ascii();
        let is_escape = |index: usize| text[index..].starts_with(br"\|");
        Ok((0..text.len()).filter(|&index| !is_escape(index)).map(|index| text[index]).collect())
    }
}
