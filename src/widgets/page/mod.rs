//! Lays out one question: its text, its detail, its control, an error and the keys.

mod heading;
mod plain;

pub use plain::PlainPart;

use super::control::{self, Action, Control, Placement};
use crate::keys::Key;
use crate::question::Question;
use crate::style::{Frame, Line, Size, Theme};
use crate::text::units;

const MOST_DETAIL_ROWS: usize = 20_000;

/// Why an answer was not accepted.
pub enum Rejection {
    /// The message goes away with the next change.
    UntilEdited(String),
    /// The message stays until the next Enter. Keys typed during a slow check would otherwise wipe
    /// its reason before it is seen.
    UntilSubmitted(String),
}

/// The key hints that a panel adds before and after those of a page's control.
#[derive(Default)]
pub struct ExtraHints {
    pub before: Vec<String>,
    pub after: Vec<String>,
}

pub struct Page<'q> {
    pub question: &'q Question,
    pub control: Box<dyn Control + 'q>,
    pub rejection: Option<Rejection>,
    /// Why the question is asked although it was answered before.
    pub notice: Option<String>,
    /// How far a detail that does not fit is scrolled, and how many rows of it show.
    scroll: Option<(usize, usize)>,
}

impl<'q> Page<'q> {
    pub fn new(question: &'q Question, placement: Placement) -> Self {
        let control = control::for_question(question, placement);
        Self { question, control, rejection: None, notice: None, scroll: None }
    }

    /// A detail that does not fit scrolls by the page keys, and by the arrows where those are free.
    pub fn press(&mut self, key: &Key) -> Action {
        let action = match (key, self.scroll) {
            (Key::PageUp | Key::PageDown, Some(_)) => Action::Ignored,
            _ => self.control.press(key),
        };
        if let (Action::Ignored, Some((top, height))) = (&action, &mut self.scroll) {
            *top = match key {
                Key::Up => top.saturating_sub(1),
                Key::Down => *top + 1,
                Key::PageUp => top.saturating_sub(*height),
                Key::PageDown => *top + *height,
                _ => *top,
            };
        }
        action
    }

    fn details(&self) -> impl Iterator<Item = Line> {
        let gate = self.question.confirm().and_then(|confirm| confirm.gate.as_ref());
        let detail = self.question.detail.as_deref().map_or("", String::as_str);
        Line::from_text(detail)
            .chain(gate.into_iter().flat_map(|gate| gate.preview.iter().map(Line::plain)))
    }

    fn error(&self) -> &str {
        match &self.rejection {
            Some(Rejection::UntilEdited(reason) | Rejection::UntilSubmitted(reason)) => reason,
            None => "",
        }
    }

    pub fn draw(&mut self, theme: &Theme, size: Size, extra: ExtraHints) -> Frame {
        let columns = size.columns;
        // On a short screen, each part only gets rows if it leaves `reserve` rows to the others.
        let mut left = size.rows;
        let mut spend = |wanted: usize, reserve: usize| {
            let spent = wanted.min(left.saturating_sub(reserve));
            left -= spent;
            spent
        };
        let has_hints = spend(1, if self.question.select().is_some() { 3 } else { 2 }) == 1;
        let mut error = theme.error_rows(self.error(), columns, 4);
        error.truncate(spend(error.len(), if size.rows > 2 { 2 } else { 1 }));
        let mut notice = theme.notice_rows(self.notice.as_deref().unwrap_or_default(), columns, 3);
        notice.truncate(spend(notice.len(), 4));
        let details = self
            .details()
            .flat_map(|line| line.wrap(columns.saturating_sub(2)).collect::<Vec<_>>());
        let details: Vec<_> = details.take(MOST_DETAIL_ROWS).collect();

        let for_heading = Size { columns, rows: (left - left / 3).max(1) };
        let mut frame =
            heading::draw(self.question, &self.control.input_line(), theme, for_heading);
        left = left.saturating_sub(frame.lines.len());
        let body =
            self.control.body(theme, Size { columns, rows: left - details.len().min(left / 2) });
        let scroll_hint =
            self.add_details(&mut frame, theme, &details, left.saturating_sub(body.rows.len()));
        frame.lines.extend(notice);
        if let Some((row, column)) = body.cursor {
            frame.cursor = (frame.lines.len() + row, column);
        }
        frame.lines.extend(body.rows.into_iter().chain(error));
        if has_hints {
            let escape = format!("esc {}", self.control.escape_hint().unwrap_or("cancel"));
            let hints =
                extra.before.into_iter().chain(self.control.hints(theme)).chain(scroll_hint);
            let hints: Vec<_> = hints.chain(extra.after).chain([escape]).collect();
            frame.lines.push(theme.key_hints(&hints, columns));
        }
        frame
    }

    /// Returns a hint if there is more to scroll to.
    fn add_details(
        &mut self,
        frame: &mut Frame,
        theme: &Theme,
        details: &[Line],
        room: usize,
    ) -> Option<String> {
        let height = if details.len() > room { room.saturating_sub(1) } else { details.len() };
        let top = self.scroll.map_or(0, |(top, _)| top).min(details.len() - height);
        self.scroll = (height < details.len()).then_some((top, height));
        frame.lines.extend(details[top..top + height].iter().map(|row| row.clone().indent(2)));
        if height == details.len() || room == 0 {
            return None;
        }
        let (ellipsis, below) = (theme.marks.ellipsis, details.len() - height - top);
        frame.lines.push(theme.hint(match top {
            0 => format!("  {ellipsis} {} not shown", units::count(below as u64, "more line")),
            _ => format!("  {ellipsis} not shown: {top} above, {below} below"),
        }));
        Some("pgup/pgdn scroll".to_owned())
    }
}

/// Puts the text of a question on one line.
pub fn title(question: &str) -> Line {
    Line::join(Line::from_text(question), " ")
}
