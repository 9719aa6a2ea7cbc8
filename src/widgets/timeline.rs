//! A run's history: a list above, and a preview of the current entry below.

use super::inspector::{self, scrolled};
use super::{Effect, Message, Response, View, Widget};
use crate::keys::Key;
use crate::style::{Frame, Line};
use crate::text;
use crate::text::excerpt::Excerpt;

#[derive(Debug, PartialEq, Eq)]
pub enum TimelineEvent {
    /// The preview of [`Timeline::current`] is wanted.
    Moved,
    /// The current entry's highlight has changed to this.
    Highlighted(bool),
    Closed,
}

pub enum Preview {
    Text(String),
    Output(Excerpt),
}

pub struct Timeline<F> {
    title: String,
    highlighted: Vec<bool>,
    /// Makes an entry's line. It is only called for entries that are on the screen.
    line: F,
    pub current: usize,
    pub preview: Preview,
    top: usize,
    height: usize,
}

impl<F: Fn(usize) -> String> Timeline<F> {
    /// There must be at least one entry.
    pub fn new(title: &str, highlighted: Vec<bool>, line: F) -> Self {
        let (current, preview) =
            (highlighted.len().saturating_sub(1), Preview::Text(String::new()));
        Self { title: text::visible(title), highlighted, line, current, preview, top: 0, height: 1 }
    }

    fn highlight(&mut self, on: bool) -> TimelineEvent {
        self.highlighted[self.current] = on;
        TimelineEvent::Highlighted(on)
    }
}

impl<F: Fn(usize) -> String> Widget for Timeline<F> {
    type Event = TimelineEvent;

    fn handle(&mut self, message: Message) -> Response<TimelineEvent> {
        let Message::Key(key) = message else { return Effect::None.into() };
        let before = self.current;
        match key {
            Key::Esc | Key::Char('q') | Key::Ctrl('d') => {
                return Effect::Event(TimelineEvent::Closed).into();
            }
            Key::Enter => return Effect::Event(self.highlight(!self.highlighted[before])).into(),
            Key::Click { row, .. }
                if (1..=self.height).contains(&row) && self.top + row <= self.highlighted.len() =>
            {
                self.current = self.top + row - 1;
                if self.highlighted[self.current] {
                    return Effect::Event(self.highlight(false)).into();
                }
            }
            key => {
                self.current = scrolled(&key, before, self.height).min(self.highlighted.len() - 1)
            }
        }
        if self.current == before { Effect::None } else { Effect::Event(TimelineEvent::Moved) }
            .into()
    }

    fn draw(&mut self, view: &View) -> Frame {
        let (theme, size, count) = (view.theme, view.size, self.highlighted.len());
        self.height = (size.rows.saturating_sub(3) / 2).clamp(1, count);
        self.top = self
            .top
            .clamp((self.current + 1).saturating_sub(self.height), self.current)
            .min(count - self.height);
        let counter = format!(" {} {}/{count}", theme.marks.dot, self.current + 1);
        let mut lines = vec![theme.rule(theme.question(&self.title) + &counter[..], size.columns)];
        lines.extend((self.top..self.top + self.height).map(|index| {
            let line = theme.cut(Line::from_output((self.line)(index).as_bytes()), size.columns);
            let (mark, line) = match self.highlighted[index] {
                true => {
                    (theme.answer(theme.marks.highlight), line.with_base(theme.palette.question))
                }
                false => (Line::plain(" "), line),
            };
            let is_current = index == self.current;
            let line = if is_current { line.with_base(theme.palette.accent) } else { line };
            theme.pointer(is_current) + mark + " " + line
        }));
        lines.push(theme.rule(Line::plain("preview"), size.columns));
        let room = size.rows.saturating_sub(lines.len() + 1);
        match &self.preview {
            Preview::Text(preview) => {
                let wrap = |line: Line| line.wrap(size.columns).take(room).collect::<Vec<_>>();
                lines.extend(Line::from_text(preview).flat_map(wrap).take(room));
            }
            Preview::Output(excerpt) => {
                let mut rows = inspector::rows(excerpt, theme);
                // The end of an output is where a failure is explained.
                if rows.len() > room {
                    let gap =
                        theme.hint(format!("{} ask inspect shows more", theme.marks.ellipsis));
                    rows.splice(room / 3..rows.len() - (room - room / 3).saturating_sub(1), [gap]);
                }
                lines.extend(rows);
            }
        }
        lines.resize(size.rows.saturating_sub(1).max(self.height + 1), Line::default());
        let hints = [
            &format!("{} move", theme.marks.up_down),
            "enter highlight",
            "q close",
            "click removes it",
        ];
        lines.push(theme.key_hints(&hints.map(str::to_owned), size.columns));
        theme.fit(Frame::new(lines, (1 + self.current - self.top, 0)), size)
    }
}
