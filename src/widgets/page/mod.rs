//! Lays out one question: its text, its detail, its control, an error and the keys.

mod detail;
mod heading;
mod outline;
mod plain;

pub use plain::PlainPart;

use std::sync::Arc;

use self::detail::Detail;

use super::control::{self, Action, Control, Placement};
use crate::keys::Key;
use crate::question::Question;
use crate::style::{Frame, Line, Size, Theme};
use crate::text::long_text::LongText;
use crate::widgets::viewer::Viewer;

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

/// Says that a question is asked again because something has changed.
#[derive(Clone, PartialEq, Eq)]
pub struct ShownDoubt {
    /// What has changed, with its colour codes.
    pub text: String,
    pub offers_keep: bool,
    /// Nothing is preselected, so that an Enter out of habit answers nothing.
    pub starts_unmarked: bool,
    /// Its default is still taken when time runs out.
    pub takes_default: bool,
}

pub struct Page<'q> {
    pub question: &'q Question,
    pub control: Box<dyn Control + 'q>,
    pub rejection: Option<Rejection>,
    /// Why the question is asked although it was answered before.
    pub notice: Option<String>,
    pub detail: Detail,
    /// What has changed since it was answered, and how that is laid out.
    doubt: Option<(ShownDoubt, Detail)>,
    /// The question's own text did not fit in the last frame.
    is_heading_cut: bool,
}

impl<'q> Page<'q> {
    pub fn new(question: &'q Question, placement: Placement) -> Self {
        let control = control::for_question(question, placement);
        Self {
            question,
            control,
            rejection: None,
            notice: None,
            doubt: None,
            detail: Detail::of(question),
            is_heading_cut: false,
        }
    }

    /// Says whether that is news.
    pub fn set_doubt(&mut self, doubt: ShownDoubt) -> bool {
        if self.doubt.as_ref().is_some_and(|(shown, _)| *shown == doubt) {
            return false;
        } else if self.doubt.is_none() && doubt.starts_unmarked {
            self.control.start_unmarked();
        }
        self.control.offer_keep(doubt.offers_keep);
        let text = Detail::outline(LongText::new(Arc::new(doubt.text.clone())));
        self.doubt = Some((doubt, text));
        true
    }

    pub fn takes_default(&self) -> bool {
        self.doubt.as_ref().is_none_or(|(doubt, _)| doubt.takes_default)
    }

    /// Returns the text that does not fit, if there is one. What has changed comes before the detail.
    pub fn cut_text(&mut self) -> Option<&mut Detail> {
        let changes = self.doubt.as_mut().map(|(_, text)| text);
        changes.into_iter().chain([&mut self.detail]).find(|text| text.is_cut())
    }

    /// A text that does not fit scrolls by the page keys, and by the arrows where those are free.
    pub fn press(&mut self, key: &Key) -> Action {
        let action = match key {
            Key::PageUp | Key::PageDown if self.cut_text().is_some() => Action::Ignored,
            _ => self.control.press(key),
        };
        if let (Action::Ignored, Some(text)) = (&action, self.cut_text()) {
            text.scroll(key);
        }
        action
    }

    /// Returns the viewer that Ctrl-O opens, if there is anything to view.
    pub fn viewer(&self) -> Option<Viewer> {
        let mut text = if self.is_heading_cut {
            LongText::new(Arc::new(self.question.text.clone()))
        } else {
            LongText::default()
        };
        self.doubt.iter().for_each(|(_, changes)| text.append(changes.text.clone()));
        text.append(self.detail.text.clone());
        match self.control.preview_text() {
            Some(preview) if self.detail.is_cut() || self.is_heading_cut => text.append(preview),
            Some(preview) => text = preview,
            None if text.size() == 0 => return None,
            None => {}
        }
        Some(Viewer::new(title(&self.question.text), text))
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
        let detail_height = self.detail.height(theme, size);
        let doubt_height = self.doubt.as_ref().map_or(0, |(_, text)| text.height(theme, size));

        let for_heading = Size { columns, rows: (left - left / 3).max(1) };
        self.is_heading_cut = heading::is_cut(&self.question.text, for_heading);
        let mut frame =
            heading::draw(self.question, &self.control.input_line(), theme, for_heading);
        left = left.saturating_sub(frame.lines.len());
        let for_body = left - (detail_height + doubt_height).min(left / 2);
        let body = self.control.body(theme, Size { columns, rows: for_body });
        left = left.saturating_sub(body.rows.len());
        // If not both fit, what has changed gets two thirds of the rows.
        let for_doubt = doubt_height.min(left - detail_height.min(left / 3));
        frame.lines.extend(self.detail.draw(theme, Size { columns, rows: left - for_doubt }));
        if let Some((_, changes)) = &mut self.doubt {
            frame.lines.extend(changes.draw(theme, Size { columns, rows: for_doubt }));
        }
        frame.lines.extend(notice);
        if let Some((row, column)) = body.cursor {
            frame.cursor = (frame.lines.len() + row, column);
        }
        frame.lines.extend(body.rows.into_iter().chain(error));
        if has_hints {
            let is_cut = self.cut_text().is_some();
            let label = self.control.escape_hint().or(self.question.local.cancel_label.as_deref());
            let escape = format!("esc {}", label.unwrap_or("cancel"));
            let amount = if self.question.lines_if_cut().is_some() { "this part" } else { "all" };
            let view = (is_cut || self.is_heading_cut).then(|| format!("ctrl-o read {amount}"));
            let scroll = is_cut.then(|| "pgup/pgdn scroll".to_owned());
            let hints =
                extra.before.into_iter().chain(view).chain(self.control.hints(theme)).chain(scroll);
            let mut hints: Vec<_> = hints.chain(extra.after).collect();
            // Everybody knows that Esc cancels. Any other meaning must not be the first hint to be dropped.
            hints.insert(if label.is_some() { hints.len().min(1) } else { hints.len() }, escape);
            frame.lines.push(theme.key_hints(&hints, columns));
        }
        frame
    }
}

/// Puts the text of a question on one line.
pub fn title(question: &str) -> Line {
    Line::join(Line::from_text(question), " ")
}
