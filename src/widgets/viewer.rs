//! Shows a long text on the whole screen, to scroll through and search.

use std::sync::{Arc, OnceLock};

use super::scrolled_text::{Position, WrappedText};
use super::text_field::TextField;
use super::{Closed, Effect, Job, Message, Response, View, Widget};
use crate::keys::Key;
use crate::limits;
use crate::style::{Frame, Line, Style};
use crate::text::long_text::LongText;
use crate::text::search::{Direction, Search};
use crate::text::{quoted, units};

const WHEEL_ROWS: isize = 3;

/// Where the next frame starts, before it is scrolled.
#[derive(Clone, Copy)]
enum Anchor {
    Top(Position),
    /// The line at this offset has a match that is to be shown.
    Match(u64),
    /// The end stays in sight while the text grows.
    End,
}

pub struct Viewer {
    title: Line,
    text: LongText,
    anchor: Anchor,
    /// The rows that keys have scrolled by since the last frame.
    scroll: isize,
    /// The first row of the last frame.
    top: Position,
    height: usize,
    /// The query, while it is being typed.
    field: Option<TextField>,
    search: Option<Search>,
    /// The line of the current match. Scrolling forgets it.
    current_match: Option<u64>,
    /// Receives the result of the search that is running.
    running_search: Option<Arc<OnceLock<Option<u64>>>>,
    has_found_nothing: bool,
    job: Option<Job>,
}

impl Viewer {
    pub fn new(title: Line, text: LongText) -> Self {
        Self {
            title,
            text,
            anchor: Anchor::Top(Position::default()),
            scroll: 0,
            top: Position::default(),
            height: 1,
            field: None,
            search: None,
            current_match: None,
            running_search: None,
            has_found_nothing: false,
            job: None,
        }
    }

    fn start_search(&mut self, direction: Direction) {
        let Some(search) = self.search.clone() else { return };
        let from = match (self.current_match, direction) {
            (Some(line), Direction::Forward) => line + self.text.line_at(line).len() as u64,
            (line, _) => line.unwrap_or(self.top.line),
        };
        let (text, result) = (self.text.clone(), Arc::new(OnceLock::new()));
        self.running_search = Some(result.clone());
        self.job = Some(Job::Compute(Box::new(move || {
            _ = result.set(search.find(&text, from, direction))
        })));
    }

    fn take_search_result(&mut self) {
        let Some(&found) = self.running_search.as_ref().and_then(|result| result.get()) else {
            return;
        };
        (self.running_search, self.current_match) = (None, found);
        self.has_found_nothing = found.is_none();
        self.anchor = found.map_or(self.anchor, Anchor::Match);
    }

    fn press_in_query(&mut self, mut field: TextField, key: &Key) {
        match key {
            Key::Esc => {}
            Key::Backspace if field.is_empty() => {}
            Key::Enter => {
                // An empty query repeats the last search.
                if !field.is_empty() {
                    (self.search, self.current_match) = (Some(Search::new(field.text())), None);
                }
                self.start_search(Direction::Forward);
            }
            _ => {
                field.press(key);
                self.field = Some(field);
            }
        }
    }

    fn scroll_by_key(&mut self, key: &Key) {
        let page = self.height as isize;
        match key {
            Key::Up | Key::Ctrl('p') | Key::Char('k') => self.scroll -= 1,
            Key::Down | Key::Ctrl('n') | Key::Char('j') | Key::Enter => self.scroll += 1,
            Key::WheelUp => self.scroll -= WHEEL_ROWS,
            Key::WheelDown => self.scroll += WHEEL_ROWS,
            Key::PageUp | Key::Char('b') => self.scroll -= page,
            Key::PageDown | Key::Char(' ') => self.scroll += page,
            Key::Ctrl('u') => self.scroll -= page / 2,
            Key::Ctrl('d') => self.scroll += page / 2,
            Key::Home | Key::Char('g') => {
                self.top = Position::default();
                (self.anchor, self.scroll) = (Anchor::Top(self.top), 0);
            }
            Key::End | Key::Char('G') => (self.anchor, self.scroll) = (Anchor::End, 0),
            _ => return,
        }
        self.current_match = None;
    }

    /// Returns the first row to show.
    fn first_row(&self, wrapped: WrappedText) -> Position {
        let last_page = wrapped.last_rows(self.height);
        let anchored = match self.anchor {
            Anchor::Top(position) => position,
            Anchor::End => last_page,
            Anchor::Match(line) => {
                // A line of many rows may have its match below the screen.
                let is_highlighted = |row: &Line| {
                    row.spans().any(|(_, it)| {
                        it.get_effects().contains(Style::new().invert().get_effects())
                    })
                };
                let rows = wrapped.rows(Position::of_line(line), 10 * self.height).0;
                let row = rows.iter().position(is_highlighted).filter(|&row| row >= self.height);
                Position { line, row: row.unwrap_or(0) }
            }
        };
        wrapped.moved(anchored.min(last_page), self.scroll).min(last_page)
    }

    fn status(&self, view: &View, end: Position) -> Line {
        let theme = view.theme;
        if let Some(search) = &self.search
            && self.has_found_nothing
        {
            return theme.warning(format!("  not found: {}", quoted(&search.query)));
        }
        let share = (end.line * 100).checked_div(self.text.size()).unwrap_or(100);
        let mut hints = vec![format!("{share}%")];
        hints.extend(view.time_left.map(|left| format!("{} left", units::countdown(left))));
        hints.extend(
            self.running_search.as_ref().map(|_| format!("searching{}", theme.marks.ellipsis)),
        );
        hints.extend(["q close", "/ search"].map(str::to_owned));
        hints.extend(self.search.as_ref().map(|_| "n/N next/previous".to_owned()));
        hints.extend([format!("{} scroll", theme.marks.up_down), "g/G start/end".to_owned()]);
        theme.key_hints(&hints, view.size.columns)
    }
}

impl Widget for Viewer {
    type Event = Closed;

    fn handle(&mut self, message: Message) -> Response<Closed> {
        let Message::Key(key) = message else { return Effect::None.into() };
        self.take_search_result();
        self.has_found_nothing = false;
        match (self.field.take(), key) {
            (Some(field), key) => self.press_in_query(field, &key),
            (_, Key::Esc | Key::Char('q' | 'Q') | Key::Ctrl('o')) => {
                return Effect::Event(Closed).into();
            }
            _ if self.running_search.is_some() => return Effect::NotReady.into(),
            (_, Key::Char('/')) => {
                self.field = Some(TextField::line(false).limited_to(limits::QUERY))
            }
            (_, Key::Char('n')) => self.start_search(Direction::Forward),
            (_, Key::Char('N')) => self.start_search(Direction::Backward),
            (_, key) => self.scroll_by_key(&key),
        }
        Effect::None.into()
    }

    fn draw(&mut self, view: &View) -> Frame {
        self.take_search_result();
        let (theme, size) = (view.theme, view.size);
        self.height = size.rows.saturating_sub(2).max(1);
        let wrapped = WrappedText {
            text: &self.text,
            theme,
            columns: size.columns,
            search: self.search.as_ref(),
        };
        self.top = self.first_row(wrapped);
        if std::mem::take(&mut self.scroll) != 0 || !matches!(self.anchor, Anchor::End) {
            self.anchor = Anchor::Top(self.top);
        }
        let (rows, end) = wrapped.rows(self.top, self.height);
        let title = theme.cut(self.title.clone(), size.columns.saturating_sub(6));
        let mut lines = vec![theme.rule(title.with_base(theme.palette.question), size.columns)];
        lines.extend(rows);
        lines.resize(self.height + 1, Line::default());
        let (last_line, column) =
            match self.field.as_ref().map(|it| it.window(theme, size.columns - 1)) {
                Some((typed, column)) => (Line::plain("/") + typed, column + 1),
                None => (self.status(view, end), 0),
            };
        lines.push(last_line);
        theme.fit(Frame::new(lines, (self.height + 1, column)), size)
    }

    fn take_job(&mut self) -> Option<Job> {
        self.job.take()
    }
}
