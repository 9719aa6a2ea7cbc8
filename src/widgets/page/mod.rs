//! Lays out one question: its text, its details, its control, an error and the keys.

mod heading;
mod transcript;

pub use transcript::Extent;

use super::Theme;
use super::confirm::ConfirmControl;
use super::control::{Action, Control, Place};
use super::input::InputControl;
use super::line_select::LineSelect;
use super::select::SelectControl;
use crate::question::{Kind, Question};
use crate::terminal::{Frame, Key, Size};
use crate::text::{self, units, wrapped};

/// Of a question's text, or of its details.
const MOST_ROWS: usize = 20_000;

pub struct Page<'q> {
    pub question: &'q Question,
    pub control: Box<dyn Control + 'q>,
    pub error: Option<String>,
    /// A check's reason stays until the next Enter, or keys typed meanwhile would wipe it unseen.
    pub error_stays: bool,
    /// Why it is asked although it was answered before.
    pub notice: Option<String>,
    /// How far details that do not fit are scrolled, and how many rows of them show.
    scroll: Option<(usize, usize)>,
}

impl<'q> Page<'q> {
    pub fn new(question: &'q Question, place: Place) -> Self {
        let control = control_for(question, place);
        Self { question, control, error: None, error_stays: false, notice: None, scroll: None }
    }

    /// Details that do not fit scroll by the page keys, and by the arrows where those are free.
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

    fn details(&self) -> impl Iterator<Item = String> {
        let gate = self.question.confirm().and_then(|confirm| confirm.gate.as_ref());
        let detail = self.question.detail.as_deref().unwrap_or_default();
        text::visible_lines(detail)
            .chain(gate.into_iter().flat_map(|gate| gate.preview.iter().map(text::visible)))
    }

    /// `first_hints` come before the control's own, and `last_hints` before its last.
    pub fn draw(
        &mut self,
        theme: &Theme,
        size: Size,
        first_hints: Vec<String>,
        last_hints: &[&str],
    ) -> Frame {
        let (columns, indented) = (size.columns, size.columns.saturating_sub(2));
        // On a short screen each part gets its rows only if it leaves `keep` to the others.
        let mut left = size.rows;
        let mut spend = |wanted: usize, keep: usize| {
            let spent = wanted.min(left.saturating_sub(keep));
            left -= spent;
            spent
        };
        let has_hints = spend(1, if self.question.select().is_some() { 3 } else { 2 }) == 1;
        let mut error = wrapped(self.error.as_deref().unwrap_or_default(), indented, 4);
        error.truncate(spend(error.len(), if size.rows > 2 { 2 } else { 1 }));
        let mut notice = wrapped(self.notice.as_deref().unwrap_or_default(), indented, 2);
        notice.truncate(spend(notice.len(), 4));
        let details = self
            .details()
            .flat_map(|line| text::wrap(&line, indented).map(str::to_owned).collect::<Vec<_>>());
        let details: Vec<_> = details.take(MOST_ROWS).collect();

        let for_heading = Size { columns, rows: (left - left / 3).max(1) };
        let mut frame = heading::draw(self.question, &self.control.head(), theme, for_heading);
        left = left.saturating_sub(frame.lines.len());
        let body =
            self.control.body(theme, Size { columns, rows: left - details.len().min(left / 2) });
        let scroll_hint =
            self.add_details(&mut frame, theme, &details, left.saturating_sub(body.rows.len()));
        frame.lines.extend(theme.notice(&notice));
        if let Some((row, column)) = body.cursor {
            frame.cursor = (frame.lines.len() + row, column);
        }
        frame.lines.extend(body.rows);
        frame.lines.extend(theme.error_rows(&error));
        if has_hints {
            let mut hints = [first_hints, self.control.hints(theme)].concat();
            let last = hints.pop();
            hints.extend(
                scroll_hint
                    .into_iter()
                    .chain(last_hints.iter().map(|&hint| hint.to_owned()))
                    .chain(last),
            );
            frame.lines.push(theme.hints(&hints, columns));
        }
        frame
    }

    /// Returns a hint if there is more to scroll to.
    fn add_details(
        &mut self,
        frame: &mut Frame,
        theme: &Theme,
        details: &[String],
        room: usize,
    ) -> Option<String> {
        let height = if details.len() > room { room.saturating_sub(1) } else { details.len() };
        let top = self.scroll.map_or(0, |(top, _)| top).min(details.len() - height);
        self.scroll = (height < details.len()).then_some((top, height));
        frame.lines.extend(details[top..top + height].iter().map(|row| format!("  {row}")));
        if height == details.len() || room == 0 {
            return None;
        }
        let (ellipsis, below) = (theme.marks.ellipsis, details.len() - height - top);
        frame.lines.push(theme.dim(&match top {
            0 => format!("  {ellipsis} {} not shown", units::count(below as u64, "more line")),
            _ => format!("  {ellipsis} not shown: {top} above, {below} below"),
        }));
        Some("pgup/pgdn scroll".to_owned())
    }
}

fn control_for(question: &Question, place: Place) -> Box<dyn Control + '_> {
    match &question.kind {
        Kind::Confirm(confirm) => Box::new(ConfirmControl::new(question, confirm, place)),
        Kind::Input(input) => Box::new(InputControl::new(question, input, place)),
        Kind::Select(select) if place.plain => Box::new(LineSelect::new(question, select)),
        Kind::Select(select) => Box::new(SelectControl::new(question, select, place)),
    }
}

/// A question on one line.
pub fn title(question: &str) -> String {
    text::visible_lines(question).collect::<Vec<_>>().join(" ")
}
