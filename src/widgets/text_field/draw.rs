//! Lays out the text of a field: as a window on one line, as wrapped rows, or for plain mode.

use std::iter;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::{Edit, TextField};
use crate::style::{Line, Theme};
use crate::text;

fn visible(grapheme: &str) -> String {
    if grapheme == "\t" { "    ".to_owned() } else { text::visible(grapheme) }
}

impl TextField {
    fn shown(&self, grapheme: &str, theme: &Theme) -> String {
        if self.options.masked { theme.marks.mask.to_owned() } else { visible(grapheme) }
    }

    /// Returns as many graphemes as fit, each made safe or masked.
    fn fitting<'a>(
        &self,
        graphemes: impl Iterator<Item = &'a str>,
        theme: &Theme,
        columns: usize,
    ) -> Vec<String> {
        let mut used = 0;
        let fits = |shown: &String| {
            used += text::width(shown);
            used <= columns
        };
        graphemes
            .map(|grapheme| self.shown(grapheme, theme))
            .take(4 * columns)
            .take_while(fits)
            .collect()
    }

    /// Returns the part of the cursor's line that fits, and the cursor's column in it.
    pub fn window(&self, theme: &Theme, columns: usize) -> (Line, usize) {
        let before = &self.text[self.line_start(self.cursor)..self.cursor];
        let after = &self.text[self.cursor..self.line_end(self.cursor)];
        let ahead = self.fitting(after.graphemes(true), theme, columns / 4).concat();
        let room = columns.saturating_sub(text::width(&ahead).max(1));
        let left: String =
            self.fitting(before.graphemes(true).rev(), theme, room).into_iter().rev().collect();
        let column = text::width(&left);
        let right = self.fitting(after.graphemes(true), theme, columns.saturating_sub(column));
        (Line::plain(left + &right.concat()), column)
    }

    fn width_of(&self, grapheme: &str) -> usize {
        if self.options.masked { 1 } else { text::width(&visible(grapheme)) }
    }

    /// Splits the line around an offset into rows. They end after a space if they can, except in a
    /// secret, whose shape that would give away.
    fn wrap_line(&self, offset: usize) -> Vec<Range<usize>> {
        let (line_start, line_end) = (self.line_start(offset), self.line_end(offset));
        let (mut rows, mut start, mut used) = (Vec::new(), line_start, 0);
        // Where the last word begins, and how wide the row is up to there.
        let mut word = None;
        for (index, grapheme) in self.text[line_start..line_end].grapheme_indices(true) {
            let (index, width) = (line_start + index, self.width_of(grapheme));
            if used + width > self.columns && index > start {
                let (end, moved_up) = word.take().unwrap_or((index, used));
                rows.push(start..end);
                (start, used) = (end, used - moved_up);
            }
            used += width;
            if grapheme == " " && !self.options.masked {
                word = Some((index + 1, used));
            }
        }
        rows.push(start..line_end);
        rows
    }

    /// Returns the rows from the cursor's upwards.
    fn rows_upwards(&self) -> impl Iterator<Item = Range<usize>> {
        let above = |&offset: &usize| self.line_start(offset).checked_sub(1);
        let lines = iter::successors(Some(self.cursor), above);
        let rows = lines.flat_map(|offset| self.wrap_line(offset).into_iter().rev());
        rows.skip_while(|row| row.start > self.cursor)
    }

    fn rows_below(&self) -> impl Iterator<Item = Range<usize>> {
        let below =
            |&offset: &usize| Some(self.line_end(offset) + 1).filter(|&it| it <= self.text.len());
        let lines = iter::successors(Some(self.cursor), below);
        lines.flat_map(|offset| self.wrap_line(offset)).skip_while(|row| row.start <= self.cursor)
    }

    fn cursor_column(&self) -> usize {
        let start = self.rows_upwards().next().map_or(0, |row| row.start);
        self.text[start..self.cursor].graphemes(true).map(|it| self.width_of(it)).sum()
    }

    pub(super) fn move_up(&mut self) -> Edit {
        let row = self.rows_upwards().nth(1);
        self.move_to(row)
    }

    pub(super) fn move_down(&mut self) -> Edit {
        let row = self.rows_below().next();
        self.move_to(row)
    }

    fn move_to(&mut self, row: Option<Range<usize>>) -> Edit {
        let Some(Range { start, end }) = row else { return Edit::Ignored };
        // The end of a wrapped row is the start of the next.
        let end = if end == self.line_end(end) { end } else { self.previous(end) };
        let (column, mut used) = (self.cursor_column(), 0);
        let before = self.text[start..end].graphemes(true).take_while(|grapheme| {
            used += self.width_of(grapheme);
            used <= column
        });
        self.cursor = start + before.map(str::len).sum::<usize>();
        Edit::Done
    }

    /// Returns the wrapped rows around the cursor, and the cursor's row and column among them.
    pub fn rows(
        &mut self,
        theme: &Theme,
        columns: usize,
        most: usize,
    ) -> (Vec<Line>, (usize, usize)) {
        // The last column is for the cursor.
        self.columns = columns.saturating_sub(1);
        let mut rows: Vec<_> = self.rows_upwards().take(most.max(1)).collect();
        rows.reverse();
        let cursor = (rows.len() - 1, self.cursor_column());
        rows.extend(self.rows_below().take(most.saturating_sub(rows.len())));
        let show = |row: Range<usize>| {
            Line::plain(self.fitting(self.text[row].graphemes(true), theme, columns).concat())
        };
        (rows.into_iter().map(show).collect(), cursor)
    }

    /// Returns the lines before the last, for plain mode.
    pub fn ended_lines(&self) -> impl Iterator<Item = String> {
        text::visible_lines(if self.options.masked {
            ""
        } else {
            &self.text[..self.line_start(self.cursor)]
        })
    }

    /// Returns the last line, for plain mode. A secret shows nothing, as at a password prompt.
    pub fn echo(&self) -> String {
        if self.options.masked {
            String::new()
        } else {
            text::visible(self.text[self.line_start(self.cursor)..].replace('\t', "    "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keys::Key;
    use crate::style::Capabilities;
    use crate::widgets::text_field::FieldOptions;

    fn shown(field: &mut TextField) -> (Vec<String>, (usize, usize)) {
        let theme = Theme::new(Capabilities { plain: false, colour: false, unicode: false });
        let (rows, cursor) = field.rows(&theme, 9, 4);
        (rows.iter().map(|row| row.text().to_owned()).collect(), cursor)
    }

    fn field(text: &str, masked: bool) -> TextField {
        let mut field = TextField::new(FieldOptions { multiline: true, masked, plain: false });
        field.set(text);
        field
    }

    #[test]
    fn lines_wrap_between_words_and_the_arrows_move_by_rows() {
        let mut field = field("one two three\n日本語の文", false);
        assert_eq!(shown(&mut field).0, ["one two ", "three", "日本語の", "文"]);
        for (key, cursor) in
            [(Key::Up, (2, 2)), (Key::Up, (1, 2)), (Key::Up, (0, 2)), (Key::Down, (1, 2))]
        {
            field.press(&key);
            assert_eq!(shown(&mut field).1, cursor);
        }
    }

    #[test]
    fn a_secret_wraps_without_showing_its_spaces() {
        assert_eq!(shown(&mut field("one three four", true)).0, ["********", "******"]);
    }
}
