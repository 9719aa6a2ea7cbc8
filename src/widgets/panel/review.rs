//! The last page of a form, which lists the answers before they are submitted.

use super::{Focus, Panel, PanelEvent};
use crate::keys::Key;
use crate::style::{Frame, Line, Size, Theme};
use crate::widgets::page::PlainPart;
use crate::widgets::{Effect, Response, TrailingKeys};

pub const REVIEW: &str = "Review";
const UNANSWERED: &str = "not answered yet";

impl Panel<'_> {
    pub(super) fn press_in_review(&mut self, key: &Key) -> Response<PanelEvent> {
        match key {
            Key::Esc | Key::Ctrl('d') => return self.cancel().into(),
            Key::Enter if !self.review_field.is_empty() => {
                self.start_block(PlainPart::ErrorOnly);
                let number = self.review_field.take().trim().parse().unwrap_or(0);
                self.change_answer(number);
            }
            Key::Enter if self.pages.first_unanswered().is_some() => {
                self.turn_to_first_unanswered()
            }
            Key::Enter => return Effect::Event(PanelEvent::Submitted).into(),
            _ if self.placement.plain => drop(self.review_field.press(key)),
            Key::Char(digit @ '1'..='9') => {
                self.change_answer(*digit as usize - '0' as usize);
                return Response { effect: Effect::None, trailing: TrailingKeys::Discard };
            }
            Key::Up => self.review_top = self.review_top.saturating_sub(1),
            Key::Down => self.review_top += 1,
            _ => {}
        }
        Effect::None.into()
    }

    /// Turns to the answer that has this number in the review, if there is one.
    fn change_answer(&mut self, number: usize) {
        if let Some(&index) = self.pages.shown().get(number.wrapping_sub(1)) {
            self.turn_to(Focus::Page(index));
        }
    }

    pub(super) fn draw_review(
        &mut self,
        theme: &Theme,
        size: Size,
        mut hints: Vec<String>,
    ) -> Frame {
        let shown = self.pages.shown();
        let mut frame = panel_question("Submit these answers?", theme);
        let height = size.rows.saturating_sub(2).max(1);
        self.review_top = self.review_top.min(shown.len().saturating_sub(height));
        let listed = shown.iter().enumerate().skip(self.review_top).take(height);
        let widest = listed.clone().map(|(_, &index)| self.pages.header(index).width()).max();
        let widest = widest.unwrap_or(0).min(size.columns * 2 / 5);
        frame.lines.extend(listed.map(|(number, &index)| {
            let number =
                theme.hint(format!("  {:>1$}. ", number + 1, shown.len().to_string().len()));
            let header = theme.cut(self.pages.header(index), widest).pad(widest + 2);
            let answer = self.pages.answer_text(index);
            number
                + header
                + answer.map_or_else(|| theme.error(UNANSWERED), |text| theme.answer(text))
        }));
        let is_complete = self.pages.first_unanswered().is_none();
        hints.push(if is_complete { "enter submit" } else { "enter continue" }.to_owned());
        hints.extend((shown.len() > height).then(|| format!("{} scroll", theme.marks.up_down)));
        hints.push(format!("1-{} change", shown.len().min(9)));
        let escape = self.pages[0].page.question.local.cancel_label.as_deref().unwrap_or("cancel");
        hints.extend(["shift-tab back".to_owned(), format!("esc {escape}")]);
        frame.lines.push(theme.key_hints(&hints, size.columns));
        frame
    }

    pub(super) fn plain_review(&self, theme: &Theme, mut lines: Vec<Line>) -> Vec<Line> {
        lines.push(Line::plain(format!("[{REVIEW}]")));
        lines.extend(self.pages.shown().into_iter().enumerate().map(|(number, index)| {
            let answer = self.pages.answer_text(index).unwrap_or(UNANSWERED.to_owned());
            Line::plain(format!("  {}) {}: {answer}", number + 1, self.pages.header(index).text()))
        }));
        lines.retain(|_| self.block.1 == PlainPart::Whole);
        let label = theme.plain_input("Enter submits; a number changes that answer", None);
        lines.push(label + &self.review_field.echo()[..]);
        lines
    }
}

/// Starts a frame with a question that the panel itself asks.
pub fn panel_question(question: &str, theme: &Theme) -> Frame {
    let line = theme.warning("?") + " " + theme.question(question) + " " + theme.arrow() + " ";
    let cursor = (0, line.width());
    Frame::new(vec![line], cursor)
}
