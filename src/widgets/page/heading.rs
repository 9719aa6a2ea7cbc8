//! The rows that hold a question and what is typed in reply: `? Question (cue) › field`.

use super::{MOST_ROWS, title};
use crate::question::{MASK, Question};
use crate::terminal::{Frame, Size};
use crate::text::{self, units, wrapped};
use crate::widgets::Theme;
use crate::widgets::control::{Cue, Head};

/// A field that would be narrower than this goes on a row of its own.
const NARROWEST_FIELD: usize = 16;

pub fn draw(question: &Question, head: &Head, theme: &Theme, size: Size) -> Frame {
    let Some(follow_up) = head.follow_up else { return ask(&question.text, head, theme, size) };
    if size.rows == 1 {
        return ask(follow_up, head, theme, size);
    }
    let mut frame = ask(follow_up, head, theme, Size { rows: size.rows - 1, ..size });
    let so_far = if question.confirm().is_some() { "no" } else { MASK };
    frame.lines.insert(0, theme.answered(&title(&question.text), so_far, size.columns));
    frame.cursor.0 += 1;
    frame
}

fn ask(question: &str, head: &Head, theme: &Theme, size: Size) -> Frame {
    let columns = size.columns.saturating_sub(2);
    let (cue, ghost) = cue_and_ghost(head, theme, columns);
    let typed_width =
        head.field.map_or(0, |field| text::width(&field.window(theme, NARROWEST_FIELD).0));
    let needed =
        1 + text::width(&cue) + typed_width.max(text::width(&ghost).min(NARROWEST_FIELD)) + 1;

    let mut rows = wrapped(question, columns, MOST_ROWS);
    let fits_beside = rows.last().is_some_and(|last| text::width(last) + needed <= columns);
    let has_own_row = !fits_beside && size.rows > 1;
    shorten(&mut rows, size.rows - usize::from(has_own_row), theme);
    if has_own_row {
        rows.push(String::new());
    } else if let Some(last) = rows.last_mut() {
        *last = theme.cut(last, columns.saturating_sub(needed).max(columns / 2)) + " ";
    }

    let mark = |at: usize| if at == 0 { theme.question_mark() } else { " ".to_owned() };
    let style = |(at, row): (usize, &String)| format!("{} {}", mark(at), theme.strong(row));
    let mut lines: Vec<_> = rows.iter().enumerate().map(style).collect();
    let start = lines.pop().unwrap_or_default() + &cue;
    let room = size.columns.saturating_sub(text::width(&start));
    let typed = head.field.filter(|field| !field.is_empty());
    let (shown, column) = typed.map_or((ghost, 0), |field| field.window(theme, room));
    let cursor = (lines.len(), text::width(&start) + column);
    lines.push(start + &shown);
    Frame { lines, cursor, round: 0 }
}

/// What stands before the field, and what stands in it while it is empty.
fn cue_and_ghost(head: &Head, theme: &Theme, columns: usize) -> (String, String) {
    let placeholder = head.placeholder.as_ref().map(|placeholder| theme.dim(placeholder));
    let (cue, ghost) = match &head.cue {
        Cue::None => (String::new(), placeholder),
        Cue::Default(default) => {
            (theme.dim(&format!("({}) ", theme.cut(default, columns / 2))), placeholder)
        }
        Cue::YesNo(default) => {
            (theme.dim("(y/n) "), default.map(|yes| theme.active(units::yes_or_no(yes))))
        }
    };
    (cue + &theme.arrow() + " ", ghost.unwrap_or_default())
}

/// Drops rows from the middle, since what is being asked tends to come last.
fn shorten(rows: &mut Vec<String>, most: usize, theme: &Theme) {
    if rows.len() > most {
        let first_half = most.div_ceil(2);
        rows.drain(first_half..rows.len() - (most - first_half));
        rows[first_half - 1] += theme.marks.ellipsis;
    }
}
