//! A page in plain mode: lines that are printed once, and a last line that is typed on.

use super::{Page, title};
use crate::question::{InputMode, Kind};
use crate::style::Line;
use crate::widgets::View;
use crate::widgets::control::DefaultHint;

/// How much of a page is printed before the line that is typed on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlainPart {
    Whole,
    BodyOnly,
    ErrorOnly,
    /// The lines of a long detail that Ctrl-O has asked for.
    MoreDetail,
}

impl Page<'_> {
    /// Returns the lines to print. `preface` is printed along with the question.
    pub fn plain_lines(&mut self, view: &View, part: PlainPart, preface: Vec<Line>) -> Vec<Line> {
        let theme = view.theme;
        let changes = self.doubt.as_mut().map(|(_, text)| text.plain_lines(theme));
        let more =
            (part == PlainPart::MoreDetail).then(|| Some(self.cut_text()?.more_plain_lines(theme)));
        let body = self.control.body(theme, view.size).rows;
        let input = self.control.input_line();
        let mode = match &self.question.kind {
            Kind::Input(input) => input.mode,
            _ => InputMode::Line,
        };

        let mut under = self.detail.plain_lines(theme);
        under.extend(changes.into_iter().flatten());
        under.extend(self.notice.iter().map(Line::plain).chain(body.clone()));
        under.extend(input.placeholder.map(|text| Line::plain("  Hint: ") + text));
        under.extend(
            self.question
                .local
                .cancel_label
                .iter()
                .map(|label| Line::plain(format!("  Esc: {label}"))),
        );
        if let Some(field) = input.field
            && mode.is_multiline()
        {
            under.push(Line::plain("  Enter adds a line, Ctrl-D submits."));
            under.extend(field.ended_lines().map(|line| Line::plain("> ") + &line[..]));
        }
        // If nothing is under the question, the question itself is the line to type on.
        let label = match input.follow_up {
            None if mode == InputMode::Editor => Some("Enter opens your editor"),
            None if part == PlainPart::Whole && !under.is_empty() => Some("Answer"),
            follow_up => follow_up,
        };
        let mut lines = match part {
            PlainPart::Whole => {
                let question = Line::from_text(&self.question.text).filter(|_| label.is_some());
                preface.into_iter().chain(question).chain(under).collect()
            }
            PlainPart::BodyOnly => body,
            PlainPart::ErrorOnly => Vec::new(),
            PlainPart::MoreDetail => more.flatten().unwrap_or_default(),
        };
        lines.extend(Line::from_text(self.error()).map(|line| Line::plain("error: ") + line));

        let label = label.map_or_else(|| title(&self.question.text), Line::plain);
        let line = match &input.default_hint {
            _ if mode.is_multiline() => Line::plain("> "),
            DefaultHint::YesNo(default) => theme.plain_confirm(label.text(), *default),
            DefaultHint::Text(default) => theme.plain_input(label.text(), Some(default)),
            DefaultHint::None => theme.plain_input(label.text(), None),
        };
        lines.push(line + &input.field.map(|field| field.echo()).unwrap_or_default()[..]);
        lines
    }
}
