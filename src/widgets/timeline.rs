//! A run's history: a list above, and a preview of the current entry below.

use super::inspector::{self, scrolled};
use super::{Effect, Message, Response, View, Widget};
use crate::terminal::{Frame, Key};
use crate::text::{self, excerpt::Excerpt};

#[derive(Debug, PartialEq, Eq)]
pub enum Report {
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
    /// An entry's line, made only when it is on the screen.
    line: F,
    pub current: usize,
    pub preview: Preview,
    top: usize,
    height: usize,
}

impl<F: Fn(usize) -> String> Timeline<F> {
    /// There is at least one entry.
    pub fn new(title: &str, highlighted: Vec<bool>, line: F) -> Self {
        let (current, preview) =
            (highlighted.len().saturating_sub(1), Preview::Text(String::new()));
        Self { title: text::visible(title), highlighted, line, current, preview, top: 0, height: 1 }
    }

    fn highlight(&mut self, on: bool) -> Report {
        self.highlighted[self.current] = on;
        Report::Highlighted(on)
    }
}

impl<F: Fn(usize) -> String> Widget for Timeline<F> {
    type Report = Report;

    fn handle(&mut self, message: Message) -> Response<Report> {
        let Message::Key(key) = message else { return Effect::None.into() };
        let before = self.current;
        match key {
            Key::Esc | Key::Char('q') | Key::Ctrl('d') => {
                return Effect::Report(Report::Closed).into();
            }
            Key::Enter => return Effect::Report(self.highlight(!self.highlighted[before])).into(),
            Key::Click { row, .. }
                if (1..=self.height).contains(&row) && self.top + row <= self.highlighted.len() =>
            {
                self.current = self.top + row - 1;
                if self.highlighted[self.current] {
                    return Effect::Report(self.highlight(false)).into();
                }
            }
            key => {
                self.current = scrolled(&key, before, self.height).min(self.highlighted.len() - 1)
            }
        }
        if self.current == before { Effect::None } else { Effect::Report(Report::Moved) }.into()
    }

    fn draw(&mut self, view: &View) -> Frame {
        let (theme, size, count) = (view.theme, view.size, self.highlighted.len());
        self.height = (size.rows.saturating_sub(3) / 2).clamp(1, count);
        self.top = self
            .top
            .clamp((self.current + 1).saturating_sub(self.height), self.current)
            .min(count - self.height);
        let title = format!(
            "{} {} {}/{count}",
            theme.strong(&self.title),
            theme.marks.dot,
            self.current + 1
        );
        let mut lines = vec![theme.rule(&title, size.columns)];
        lines.extend((self.top..self.top + self.height).map(|at| {
            let line = theme.cut(&text::visible((self.line)(at)), size.columns);
            let (mark, line) = match self.highlighted[at] {
                true => (theme.value(theme.marks.highlight), theme.strong(&line)),
                false => (" ".to_owned(), line),
            };
            let is_current = at == self.current;
            format!(
                "{}{mark} {}",
                theme.pointer(is_current),
                if is_current { theme.active(&line) } else { line }
            )
        }));
        lines.push(theme.rule("preview", size.columns));
        let room = size.rows.saturating_sub(lines.len() + 1);
        match &self.preview {
            Preview::Text(preview) => lines.extend(text::wrapped(preview, size.columns, room)),
            Preview::Output(excerpt) => {
                let mut rows: Vec<_> = inspector::rows(excerpt, theme, size.columns).collect();
                // The end of an output is where a failure is explained.
                if rows.len() > room {
                    let gap =
                        theme.dim(&format!("{} ask inspect shows more", theme.marks.ellipsis));
                    rows.splice(room / 3..rows.len() - (room - room / 3).saturating_sub(1), [gap]);
                }
                lines.extend(rows);
            }
        }
        lines.resize(size.rows.saturating_sub(1).max(self.height + 1), String::new());
        let hints = [
            &format!("{} move", theme.marks.up_down),
            "enter highlight",
            "q close",
            "click removes it",
        ];
        lines.push(theme.hints(&hints.map(str::to_owned), size.columns));
        theme.fit(Frame { lines, cursor: (1 + self.current - self.top, 0), round: 0 }, size)
    }
}
