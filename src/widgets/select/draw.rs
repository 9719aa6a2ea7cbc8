//! The rows of a list on the screen.

use super::SelectControl;
use crate::terminal::Size;
use crate::text;
use crate::widgets::Theme;
use crate::widgets::control::Body;
use crate::widgets::rows::RECOMMENDED;

const MOST_ROWS: usize = 12;
const MOST_DESCRIPTION_ROWS: usize = 3;

impl SelectControl<'_> {
    pub(super) fn draw(&mut self, theme: &Theme, size: Size) -> Body {
        let count = self.row_count();
        let mut body = Body::default();
        if self.rows.count() == 0 && (count == 0 || size.rows > 1) {
            body.rows.push(theme.dim("  nothing matches"));
        }
        self.height = size.rows.saturating_sub(body.rows.len()).clamp(1, MOST_ROWS);
        self.top = self.top.clamp((self.cursor + 1).saturating_sub(self.height), self.cursor);
        self.top = self.top.min(count.saturating_sub(self.height));
        let shown = self.top..count.min(self.top + self.height);

        let labels: Vec<_> =
            shown.clone().map(|row| self.label(row, theme, size.columns)).collect();
        let described =
            shown.clone().zip(&labels).filter(|(row, _)| !self.description(*row).is_empty());
        let widest = described.map(|(_, (label, _))| text::width(label)).max().unwrap_or(0);
        // What the current row has no room for stands under the list.
        let mut cut_off = None;
        for (row, (mut line, column)) in shown.zip(labels) {
            let is_current = self.current_row() == Some(row);
            let description =
                text::without_colour(&theme.output(self.description(row), size.columns))
                    .into_owned();
            if is_current && !self.writing {
                cut_off = self.cut_off_label(row, &line, theme);
            }
            if !description.is_empty() {
                if widest + 2 + text::width(&description) > size.columns && is_current {
                    cut_off = Some(description.clone());
                }
                if widest + 12 <= size.columns {
                    line = format!("{}  {}", text::pad(&line, widest), theme.dim(&description));
                }
            }
            // While the filter is being typed, its own cursor matters more.
            // While the list arrives, its producer's errors are printed where the cursor is.
            let is_on_row = self.rows.list.is_complete() && (self.moved || self.filter.is_empty());
            if is_current && (self.writing || is_on_row) {
                body.cursor = Some((body.rows.len(), column));
            }
            body.rows.push(line);
        }
        if let Some(text) = cut_off {
            let room = size.rows.saturating_sub(body.rows.len()).min(MOST_DESCRIPTION_ROWS);
            let rows = text::wrap(&text, size.columns.saturating_sub(2)).take(room);
            body.rows.extend(rows.map(|row| format!("  {row}")));
        }
        body
    }

    /// The end of a label that its row cuts off, where two long paths differ.
    fn cut_off_label(&self, row: usize, line: &str, theme: &Theme) -> Option<String> {
        let label =
            text::without_colour(&theme.output(self.rows.choice(row)?.1.label, 100)).into_owned();
        let line = text::without_colour(line);
        let shown = line.strip_suffix(theme.marks.ellipsis).filter(|_| !line.ends_with(&label))?;
        let start = shown
            .char_indices()
            .map(|(at, _)| &shown[at..])
            .find(|start| label.starts_with(start))?;
        Some(format!("{}{}", theme.marks.ellipsis, &label[start.len()..]))
    }

    fn description(&self, row: usize) -> &[u8] {
        self.rows.choice(row).map_or(&[], |(_, choice)| choice.description)
    }

    /// A row up to its description, and the column of the real cursor if it is there.
    fn label(&self, row: usize, theme: &Theme, columns: usize) -> (String, usize) {
        let is_current = self.current_row() == Some(row);
        let choice = self.rows.choice(row);
        let is_own_drafted = self.writing && !self.own.is_empty();
        let is_ticked =
            |(position, _)| self.is_ticked(position) && (self.is_multi() || !is_own_drafted);
        let ticked = choice.map_or(self.own_ticked || is_own_drafted, is_ticked);
        let mut line = theme.pointer(is_current) + " ";
        if self.is_numbered() {
            line += &if row < 9 { theme.dim(&format!("{}. ", row + 1)) } else { "   ".to_owned() };
        }
        if self.is_multi() {
            line += &(theme.checkbox(ticked) + " ");
        } else if self.in_form {
            line += &(theme.radio(ticked) + " ");
        }
        let room = columns.saturating_sub(text::width(&line));
        let (label, mark) = match choice {
            None if self.writing => {
                line += &(theme.arrow() + " ");
                let (window, column) = self.own.window(theme, room.saturating_sub(2));
                let shown = if window.is_empty() { theme.dim("your answer") } else { window };
                return (line.clone() + &shown, text::width(&line) + column);
            }
            None if self.own_ticked => (theme.output(self.own.text().as_bytes(), room), None),
            None => (theme.own_answer(), None),
            Some((position, choice)) => (
                theme.output(choice.label, room),
                self.rows.is_recommended(position).then_some(RECOMMENDED),
            ),
        };
        let label = theme.cut(
            &label,
            mark.map_or(room, |mark| room.saturating_sub(mark.len() + 1).max(room / 2)),
        );
        line += &if is_current { theme.active(&text::without_colour(&label)) } else { label };
        line.extend(mark.map(|mark| format!(" {}", theme.value(mark))));
        (line, 0)
    }

    /// Where the cursor is in a list that does not fit, or how much of it matches.
    pub(super) fn tally(&self, theme: &Theme) -> Option<String> {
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
