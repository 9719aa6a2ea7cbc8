//! Draws the rows of a list.

use super::{CursorOrigin, Focus, SelectControl};
use crate::filter::Scorer;
use crate::style::{Line, Size, Theme};
use crate::widgets::control::choice_order::{RECOMMENDED, visible_part};
use crate::widgets::control::{Body, custom_answer_label};

/// A long list gets half of the terminal, but at least this many rows.
const USUAL_ROWS: usize = 12;
/// In a narrower window, a preview is below the list and not beside it.
const NARROWEST_SIDE_BY_SIDE: usize = 76;
/// The columns are measured on this many choices at the start, and on all that are shown.
const MEASURED_CHOICES: usize = 1_000;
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

impl SelectControl {
    pub(super) fn draw(&mut self, theme: &Theme, size: Size) -> Body {
        // The size is that of the terminal without the question and the keys.
        let most = self.select.display.height.unwrap_or(USUAL_ROWS.max(size.rows / 2 + 1));
        if !self.select.has_preview() || size.rows < 4 {
            return self.draw_list(theme, size, most);
        }
        let is_beside = size.columns >= NARROWEST_SIDE_BY_SIDE;
        let with_heading = most.saturating_add(self.rows.list.heading.lines.len());
        let for_list = match is_beside {
            true => Size { columns: size.columns / 2 - 1, rows: size.rows.min(with_heading) },
            false => Size { rows: with_heading.min(size.rows / 2), ..size },
        };
        let mut body = self.draw_list(theme, for_list, most);
        let for_pane = match is_beside {
            true => Size { columns: size.columns - for_list.columns - 3, ..for_list },
            false => Size {
                columns: size.columns.saturating_sub(2),
                rows: size.rows.saturating_sub(body.rows.len() + 1).min(most),
            },
        };
        // Rows that belong to an earlier filter are about to change, so they start no command.
        if !self.rows.is_stale() {
            let position = self.current_row().and_then(|row| self.rows.position(row));
            self.preview.show(&self.select, &self.rows.list, position, for_pane);
        }
        let pane = self.preview.rows(theme, for_pane).into_iter();
        if is_beside {
            let mut list = std::mem::take(&mut body.rows).into_iter();
            let mut left = || {
                theme.cut(list.next().unwrap_or_default(), for_list.columns).pad(for_list.columns)
            };
            body.rows = pane
                .map(|row| left() + " " + theme.hint(theme.marks.divider) + " " + row)
                .collect();
        } else {
            body.rows.push(theme.hint(theme.marks.rule.repeat(size.columns)));
            body.rows.extend(pane.map(|row| row.indent(2)));
        }
        body
    }

    /// Draws the heading and the choices.
    fn draw_list(&mut self, theme: &Theme, size: Size, most: usize) -> Body {
        let list = self.rows.list.clone();
        let heading = &list.heading.lines[list.heading.lines.len().saturating_sub(size.rows / 2)..];
        let unmeasured =
            list.iter().take(MEASURED_CHOICES).skip(self.measured).map(|(_, choice)| choice.label);
        for label in heading.iter().map(|line| &**line).chain(unmeasured) {
            self.columns.measure(visible_part(label, size.columns));
        }
        self.measured = list.len();
        let mut body =
            self.draw_choices(theme, Size { rows: size.rows - heading.len(), ..size }, most);
        let indent = self.marks(0, theme).width();
        let align =
            |line: &[u8]| self.columns.align(visible_part(line, size.columns), size.columns / 2);
        body.prepend(
            heading
                .iter()
                .map(|line| align(line).with_base(theme.palette.question).indent(indent))
                .collect(),
        );
        body
    }

    fn draw_choices(&mut self, theme: &Theme, size: Size, most: usize) -> Body {
        let count = self.row_count();
        let mut body = Body::default();
        if self.rows.count() == 0 && self.rows.is_filtered() && (count == 0 || size.rows > 1) {
            body.rows.push(theme.hint("  nothing matches"));
        } else if count == 0 && self.rows.list.is_complete() {
            body.rows.push(theme.hint("  nothing here"));
        }
        self.height = size.rows.saturating_sub(body.rows.len()).clamp(1, most);
        self.top = self.top.clamp((self.cursor + 1).saturating_sub(self.height), self.cursor);
        self.top = self.top.min(count.saturating_sub(self.height));
        let shown = self.top..count.min(self.top + self.height);

        for (_, choice) in shown.clone().filter_map(|row| self.rows.choice(row)) {
            self.columns.measure(visible_part(choice.label, size.columns));
        }
        let mut scorer = self.rows.is_filtered().then(|| Scorer::new(self.filter.text()));
        let rows: Vec<_> =
            shown.clone().map(|row| self.row(row, theme, size.columns, scorer.as_mut())).collect();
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

    fn row(&self, row: usize, theme: &Theme, columns: usize, scorer: Option<&mut Scorer>) -> Row {
        let marks = self.marks(row, theme);
        let mut room = columns.saturating_sub(marks.width());
        let output = |text| Line::from_output(visible_part(text, columns));
        let (mut suffix, mut description) = (Line::default(), Line::default());
        let mut hidden_columns = 0;
        let label = match self.rows.choice(row) {
            Some((position, choice)) => {
                if self.rows.is_recommended(position) {
                    suffix = Line::plain(" ") + theme.answer(RECOMMENDED);
                    room = room.saturating_sub(suffix.width()).max(room / 2);
                }
                description = output(choice.description);
                let label = self.columns.align(visible_part(choice.label, columns), columns / 2);
                let matched =
                    scorer.map(|scorer| scorer.matched_bytes(label.text())).unwrap_or_default();
                // The end of a long path is what tells it from its neighbours, and where it matches.
                if let Some(last) = matched.last()
                    && !choice.label.contains(&b'\t')
                {
                    let needed = label.slice(0..last.end).width() + room / 3;
                    hidden_columns = needed.min(label.width()).saturating_sub(room);
                }
                matched
                    .into_iter()
                    .fold(label, |label, bytes| label.highlight(bytes, theme.palette.matched))
            }
            None if self.focus == Focus::CustomAnswer => {
                return self.custom_field(marks, theme, room);
            }
            None if self.ticks.has_custom => output(self.custom.text().as_bytes()),
            None => Line::plain(custom_answer_label(theme)),
        };
        let ellipsis = Line::plain(theme.marks.ellipsis);
        let label = match hidden_columns {
            0 => label,
            _ => ellipsis.clone() + label.skip_columns(hidden_columns + ellipsis.width()),
        };
        let mut shown = theme.cut(label.clone(), room);
        let overflow = (shown != label).then(|| {
            let kept = shown.text().strip_suffix(theme.marks.ellipsis).unwrap_or(shown.text());
            ellipsis + label.slice(kept.len()..label.text().len())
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
    pub(super) fn position_counter(&self, theme: &Theme) -> Option<String> {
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
