//! Draws the rows of a list.

use super::{CursorOrigin, Focus, SelectControl};
use crate::style::{Line, Size, Theme};
use crate::widgets::control::choice_order::{RECOMMENDED, visible_part};
use crate::widgets::control::{Body, custom_answer_label};

const MOST_ROWS: usize = 12;
const MOST_OVERFLOW_ROWS: usize = 3;

/// One row before its description is added.
struct Row {
    line: Line,
    description: Line,
    /// The end of a label that did not fit.
    overflow: Option<Line>,
    /// The column of the terminal's cursor if this is the current row.
    cursor_column: usize,
}

impl SelectControl<'_> {
    pub(super) fn draw(&mut self, theme: &Theme, size: Size) -> Body {
        let count = self.row_count();
        let mut body = Body::default();
        if self.rows.count() == 0 && (count == 0 || size.rows > 1) {
            body.rows.push(theme.hint("  nothing matches"));
        }
        self.height = size.rows.saturating_sub(body.rows.len()).clamp(1, MOST_ROWS);
        self.top = self.top.clamp((self.cursor + 1).saturating_sub(self.height), self.cursor);
        self.top = self.top.min(count.saturating_sub(self.height));
        let shown = self.top..count.min(self.top + self.height);

        let rows: Vec<_> = shown.clone().map(|row| self.row(row, theme, size.columns)).collect();
        let described = rows.iter().filter(|row| !row.description.is_empty());
        let widest = described.map(|row| row.line.width()).max().unwrap_or(0);
        // Whatever the current row has no room for is shown under the list.
        let mut overflow = None;
        for (number, row) in shown.zip(rows) {
            if self.current_row() == Some(number) {
                let is_cut = widest + 2 + row.description.width() > size.columns;
                let cut_description =
                    Some(row.description.clone()).filter(|it| is_cut && !it.is_empty());
                overflow = cut_description.or(row.overflow);
                body.cursor =
                    self.has_cursor_on_row().then_some((body.rows.len(), row.cursor_column));
            }
            body.rows.push(match !row.description.is_empty() && widest + 12 <= size.columns {
                true => row.line.pad(widest + 2) + row.description.with_base(theme.palette.hint),
                false => row.line,
            });
        }
        let room = size.rows.saturating_sub(body.rows.len()).min(MOST_OVERFLOW_ROWS);
        let overflow = overflow.iter().flat_map(|line| line.wrap(size.columns.saturating_sub(2)));
        body.rows.extend(overflow.take(room).map(|row| row.indent(2)));
        body
    }

    /// Says whether the terminal's cursor is on the current row, and not in the filter. While the
    /// list is arriving it stays in the filter, because that is where its producer's errors appear.
    fn has_cursor_on_row(&self) -> bool {
        let is_filtering = self.cursor_origin == CursorOrigin::FirstRow && !self.filter.is_empty();
        self.focus == Focus::CustomAnswer || self.rows.list.is_complete() && !is_filtering
    }

    /// Draws the pointer, the number and the checkbox or radio button.
    fn marks(&self, row: usize, theme: &Theme) -> Line {
        let is_writing = self.focus == Focus::CustomAnswer && !self.custom.is_empty();
        let is_ticked = match self.rows.position(row) {
            Some(position) => self.ticks.has(position) && (self.is_multi() || !is_writing),
            None => self.ticks.has_custom || is_writing,
        };
        let mut line = theme.pointer(self.current_row() == Some(row)) + " ";
        if self.is_numbered() {
            line += theme.hint(if row < 9 { format!("{}. ", row + 1) } else { "   ".to_owned() });
        }
        if self.is_multi() {
            line += theme.checkbox(is_ticked) + " ";
        } else if self.in_form {
            line += theme.radio(is_ticked) + " ";
        }
        line
    }

    fn row(&self, row: usize, theme: &Theme, columns: usize) -> Row {
        let marks = self.marks(row, theme);
        let mut room = columns.saturating_sub(marks.width());
        let output = |text| Line::from_output(visible_part(text, columns));
        let (mut suffix, mut description) = (Line::default(), Line::default());
        let label = match self.rows.choice(row) {
            Some((position, choice)) => {
                if self.rows.is_recommended(position) {
                    suffix = Line::plain(" ") + theme.answer(RECOMMENDED);
                    room = room.saturating_sub(suffix.width()).max(room / 2);
                }
                description = output(choice.description);
                output(choice.label)
            }
            None if self.focus == Focus::CustomAnswer => {
                return self.custom_field(marks, theme, room);
            }
            None if self.ticks.has_custom => output(self.custom.text().as_bytes()),
            None => Line::plain(custom_answer_label(theme)),
        };
        let mut shown = theme.cut(label.clone(), room);
        let overflow = (shown != label).then(|| {
            let kept = shown.text().strip_suffix(theme.marks.ellipsis).unwrap_or(shown.text());
            Line::plain(theme.marks.ellipsis) + label.slice(kept.len()..label.text().len())
        });
        if self.current_row() == Some(row) {
            shown = shown.with_base(theme.palette.accent);
        }
        Row { line: marks + shown + suffix, description, overflow, cursor_column: 0 }
    }

    fn custom_field(&self, marks: Line, theme: &Theme, room: usize) -> Row {
        let start = marks + theme.arrow() + " ";
        let (typed, column) = self.custom.window(theme, room.saturating_sub(2));
        let cursor_column = start.width() + column;
        let line = start + if typed.is_empty() { theme.hint("your answer") } else { typed };
        Row { line, description: Line::default(), overflow: None, cursor_column }
    }

    /// Says how many choices match, or where the cursor is in a list that does not fit.
    pub(super) fn counter(&self, theme: &Theme) -> Option<String> {
        let (count, total) = (self.rows.count(), self.rows.list.len());
        let more = if self.rows.list.is_complete() { "" } else { theme.marks.ellipsis };
        if self.rows.is_filtered() {
            Some(format!("{count} of {total}{more} match"))
        } else {
            (count > self.height || !more.is_empty())
                .then(|| format!("{}/{total}{more}", count.min(self.cursor + 1)))
        }
    }
}
