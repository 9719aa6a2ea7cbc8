//! The rows that hold a question and what is typed in reply: `? Question (default) › text`.

use super::title;
use crate::question::Question;
use crate::style::{Frame, Line, Size, Theme};
use crate::text::secrets::MASK;
use crate::widgets::control::{DefaultHint, InputLine};

/// A field that would be narrower than this goes on a row of its own.
const NARROWEST_FIELD: usize = 16;
const MOST_ROWS: usize = 20_000;

pub fn draw(question: &Question, input: &InputLine, theme: &Theme, size: Size) -> Frame {
    let Some(follow_up) = input.follow_up else {
        return question_rows(&question.text, input, theme, size);
    };
    let mut frame =
        question_rows(follow_up, input, theme, Size { rows: (size.rows - 1).max(1), ..size });
    if size.rows > 1 {
        let is_no = question.confirm().is_some();
        let answer = if is_no { "no" } else { MASK };
        frame.prepend([theme.answered(title(&question.text), answer, is_no, size.columns)]);
    }
    frame
}

/// Says whether a question's text has more rows than it gets.
pub fn is_cut(question: &str, size: Size) -> bool {
    let rows = Line::from_text(question)
        .take(size.rows + 1)
        .map(|line| line.wrap(size.columns.saturating_sub(2)).take(size.rows + 1).count());
    rows.sum::<usize>() > size.rows
}

fn question_rows(question: &str, input: &InputLine, theme: &Theme, size: Size) -> Frame {
    let columns = size.columns.saturating_sub(2);
    let (before_field, placeholder) = field_surroundings(input, theme, columns);
    let typed_width = input.field.map_or(0, |field| field.window(theme, NARROWEST_FIELD).0.width());
    let needed =
        before_field.width() + typed_width.max(placeholder.width().min(NARROWEST_FIELD)) + 2;

    let wrap = |line: Line| line.wrap(columns).take(MOST_ROWS).collect::<Vec<_>>();
    let mut rows: Vec<_> = Line::from_text(question).flat_map(wrap).take(MOST_ROWS).collect();
    let fits_beside = rows.last().is_some_and(|last| last.width() + needed <= columns);
    let field_has_own_row = !fits_beside && size.rows > 1;
    shorten(&mut rows, size.rows - usize::from(field_has_own_row), theme);
    let last_row = match rows.pop_if(|_| !field_has_own_row) {
        Some(last) => theme.cut(last, columns.saturating_sub(needed).max(columns / 2)) + " ",
        None => Line::default(),
    };

    let mut marks = [theme.warning("?") + " "].into_iter();
    let mut style = |row: Line| {
        marks.next().unwrap_or_else(|| Line::plain("  ")) + row.with_base(theme.palette.question)
    };
    let mut lines: Vec<_> = rows.into_iter().map(&mut style).collect();
    let start = style(last_row) + before_field;
    let room = size.columns.saturating_sub(start.width());
    let typed = input.field.filter(|field| !field.is_empty());
    let (shown, column) = typed.map_or((placeholder, 0), |field| field.window(theme, room));
    let cursor = (lines.len(), start.width() + column);
    lines.push(start + shown);
    Frame::new(lines, cursor)
}

/// Returns what stands before the field, and what stands in it while it is empty.
fn field_surroundings(input: &InputLine, theme: &Theme, columns: usize) -> (Line, Line) {
    let placeholder = input.placeholder.map(|text| theme.hint(text));
    let (default, placeholder) = match &input.default_hint {
        // The buttons show the default of a confirm, and the last row names its keys.
        DefaultHint::None | DefaultHint::YesNo(_) => (Line::default(), placeholder),
        DefaultHint::Text(default) => {
            let default = theme.cut(theme.hint(default), columns / 2);
            (theme.hint("(") + default + theme.hint(") "), placeholder)
        }
    };
    (default + theme.arrow() + " ", placeholder.unwrap_or_default())
}

/// Drops rows from the middle, since what is being asked tends to come last.
fn shorten(rows: &mut Vec<Line>, most: usize, theme: &Theme) {
    if rows.len() > most {
        let first_half = most.div_ceil(2);
        rows.drain(first_half..rows.len() - (most - first_half));
        rows[first_half - 1] += Line::plain(theme.marks.ellipsis);
    }
}
