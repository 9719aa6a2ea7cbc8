//! Wraps the part of a long text that is on the screen, and moves through it by rows.

use crate::style::{Line, Style, Theme};
use crate::text::decode::{without_bom, without_line_end};
use crate::text::long_text::LongText;
use crate::text::search::Search;

/// How far back a colour code is looked for that still applies to the first line shown.
const COLOUR_REACH: u64 = 4 << 10;

/// A row of the wrapped text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The offset at which its line starts.
    pub line: u64,
    pub row: usize,
}

impl Position {
    pub fn of_line(line: u64) -> Self {
        Self { line, row: 0 }
    }
}

/// A text as it is laid out for one width.
#[derive(Clone, Copy)]
pub struct WrappedText<'a> {
    pub text: &'a LongText,
    pub theme: &'a Theme,
    pub columns: usize,
    /// Its matches are highlighted.
    pub search: Option<&'a Search>,
}

impl WrappedText<'_> {
    /// Returns the rows of the line that starts at this offset, and the start of the next line.
    fn wrap_line(&self, start: u64, style: &mut Style) -> (Vec<Line>, u64) {
        let bytes = self.text.line_at(start);
        let content = without_line_end(if start == 0 { without_bom(&bytes) } else { &bytes });
        let mut line = Line::continuing_output(content, style);
        for found in self.search.map(|search| search.matches_in(line.text())).unwrap_or_default() {
            line = line.highlight(found, Style::new().invert());
        }
        let is_data = self.text.data_start.is_some_and(|data| start >= data);
        let margin = if is_data { self.theme.hint("| ") } else { Line::default() };
        let rows = line.wrap(self.columns.saturating_sub(margin.width()));
        (rows.map(|row| margin.clone() + row).collect(), start + bytes.len() as u64)
    }

    /// Returns up to `count` rows, and the position after them.
    pub fn rows(&self, mut position: Position, count: usize) -> (Vec<Line>, Position) {
        let mut style = Style::new();
        let before = self.text.read(position.line.saturating_sub(COLOUR_REACH)..position.line);
        Line::continuing_output(&before, &mut style);
        let mut rows = Vec::new();
        while rows.len() < count && !self.is_end(position) {
            let (wrapped, next) = self.wrap_line(position.line, &mut style);
            let end = position.row.saturating_add(count - rows.len());
            let is_whole = end >= wrapped.len();
            rows.extend(wrapped.into_iter().take(end).skip(position.row));
            position =
                if is_whole { Position::of_line(next) } else { Position { row: end, ..position } };
        }
        (rows, position)
    }

    pub fn is_end(&self, position: Position) -> bool {
        position.line >= self.text.size()
    }

    /// Returns the position that is this many rows further down, or up for a negative number.
    pub fn moved(&self, mut position: Position, rows: isize) -> Position {
        let mut count = rows.unsigned_abs();
        if rows >= 0 {
            return self.rows(position, count).1;
        }
        while count > position.row && position.line > 0 {
            count -= position.row;
            position.line = self.text.line_before(position.line);
            position.row = self.wrap_line(position.line, &mut Style::new()).0.len();
        }
        Position { row: position.row.saturating_sub(count), ..position }
    }

    /// Returns the position from which this many rows reach the end of the text.
    pub fn last_rows(&self, count: usize) -> Position {
        self.moved(Position::of_line(self.text.size()), -(count as isize))
    }
}
