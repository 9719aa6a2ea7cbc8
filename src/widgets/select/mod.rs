//! A list to pick from: one choice or several, filtered by typing.

mod draw;

use super::control::{Action, Body, Control, Head, Place, hints};
use super::field::Field;
use super::rows::Rows;
use super::{Message, Pace, Theme};
use crate::limits::Limit;
use crate::process::helper::Verdict;
use crate::question::{OwnAnswer, Question, Reply, Select};
use crate::terminal::{Key, Size};
use crate::text;

const FILTER: Limit = Limit { most: 500, name: "500 bytes for a filter" };

pub struct SelectControl<'q> {
    select: &'q Select,
    in_form: bool,
    has_default: bool,
    rows: Rows<'q>,
    filter: Field,
    cursor: usize,
    /// The first row on the screen, and how many fit.
    top: usize,
    height: usize,
    /// Whether the person has put the cursor where it is.
    moved: bool,
    /// Whether the person has done anything to the list.
    touched: bool,
    /// By position; in a radio list, the one that was chosen.
    ticked: Vec<bool>,
    own: Field,
    own_ticked: bool,
    /// The own answer's field has the keys.
    writing: bool,
}

impl<'q> SelectControl<'q> {
    pub fn new(question: &'q Question, select: &'q Select, place: Place) -> Self {
        let mut control = Self {
            select,
            in_form: place.in_form,
            has_default: question.default.is_some(),
            rows: Rows::new(question, select),
            filter: Field::line(false).limited_to(FILTER),
            cursor: 0,
            top: 0,
            height: 1,
            moved: false,
            touched: false,
            ticked: Vec::new(),
            own: Field::line(false),
            own_ticked: false,
            writing: false,
        };
        control.refresh();
        control
    }

    fn is_multi(&self) -> bool {
        self.select.multi.is_some()
    }

    /// With the row for an own answer.
    fn row_count(&self) -> usize {
        self.rows.count() + usize::from(self.select.own_answer != OwnAnswer::Nobody)
    }

    /// While nothing matches, the row for an own answer has the cursor only once moved onto.
    fn current_row(&self) -> Option<usize> {
        let is_chosen = self.cursor < self.rows.count() || self.moved || !self.rows.is_filtered();
        (is_chosen && self.cursor < self.row_count()).then_some(self.cursor)
    }

    /// Where a label has a digit, a digit must filter.
    fn is_numbered(&self) -> bool {
        let has_digit = |label| {
            text::without_colour(&String::from_utf8_lossy(label))
                .chars()
                .any(|c| c.is_ascii_digit())
        };
        let list = &self.rows.list;
        list.is_complete()
            && list.len() <= 9
            && self.filter.is_empty()
            && !list.iter().any(|(_, choice)| has_digit(choice.label))
    }

    fn is_ticked(&self, position: usize) -> bool {
        self.ticked.get(position) == Some(&true)
    }

    fn tick(&mut self, position: usize, on: bool) {
        if self.ticked.len() <= position {
            self.ticked.resize(position + 1, false);
        }
        self.ticked[position] = on;
    }

    fn reply(&self) -> Verdict<Reply> {
        let positions = (0..self.ticked.len()).filter(|&position| self.ticked[position]).collect();
        let own = self.own_ticked.then(|| self.own.text().as_bytes());
        self.select.reply(&self.rows.list, positions, own)
    }

    /// Picks or toggles a row.
    fn activate(&mut self, row: usize, pace: Pace) -> Action {
        (self.cursor, self.moved, self.touched) = (row, true, true);
        match self.rows.position(row) {
            Some(position) if self.is_multi() => self.tick(position, !self.is_ticked(position)),
            Some(position) => {
                (self.ticked, self.own_ticked) = (Vec::new(), false);
                self.tick(position, true);
                return self
                    .reply()
                    .map_or_else(Action::Reject, |reply| Action::Answer(reply, pace));
            }
            None if self.is_multi() && self.own_ticked => self.own_ticked = false,
            None => self.writing = true,
        }
        Action::Changed
    }

    fn enter(&mut self) -> Action {
        match self.current_row() {
            // A bare Enter means the default, which has yet to arrive.
            _ if !self.touched && !self.rows.awaited_defaults.is_empty() => Action::Ignored,
            None => Action::Ignored,
            Some(_) if !self.touched && self.has_default => Action::submit(self.reply()),
            Some(row) if self.is_multi() && (row < self.rows.count() || self.own_ticked) => {
                Action::submit(self.reply())
            }
            Some(row) => self.activate(row, Pace::Deliberate),
        }
    }

    fn toggle_all(&mut self) -> Action {
        let shown: Vec<_> =
            (0..self.rows.count()).filter_map(|row| self.rows.position(row)).collect();
        let on = !shown.iter().all(|&position| self.is_ticked(position));
        shown.into_iter().for_each(|position| self.tick(position, on));
        self.touched = true;
        Action::Changed
    }

    /// The row that a key moves the cursor to. Only the arrows wrap around.
    fn destination(&self, key: &Key) -> Option<usize> {
        let (at, last) = (self.cursor, self.row_count().saturating_sub(1));
        Some(match key {
            Key::Up | Key::Ctrl('p') => at.checked_sub(1).unwrap_or(last),
            Key::Down | Key::Ctrl('n') if at >= last => 0,
            Key::Down | Key::Ctrl('n') => at + 1,
            Key::PageUp => at.saturating_sub(self.height),
            Key::PageDown => last.min(at + self.height),
            Key::Home => 0,
            Key::End => last,
            _ => return None,
        })
    }

    fn write(&mut self, key: &Key) -> Action {
        match key {
            Key::Ctrl('d') if self.own.is_empty() => return Action::Cancel,
            Key::Backspace if self.own.is_empty() => self.writing = false,
            Key::Up | Key::Ctrl('p') => self.writing = false,
            Key::Enter => {
                if let Some(reason) = self.select.objection_to_own(self.own.text()) {
                    return Action::Reject(reason);
                }
                return match self.select.rules.pattern {
                    Some(_) => Action::MatchPattern(self.own.text().into()),
                    None => self.take_own(),
                };
            }
            _ => {
                let action = self.own.press(key);
                self.own_ticked &= !self.own.is_empty();
                return action;
            }
        }
        Action::Changed
    }

    fn take_own(&mut self) -> Action {
        self.own_ticked = true;
        if !self.is_multi() {
            self.ticked.clear();
            return Action::submit(self.reply());
        }
        self.writing = false;
        Action::Changed
    }

    fn type_into_filter(&mut self, key: &Key) -> Action {
        let action = self.filter.press(key);
        if self.rows.set_query(self.filter.text()) {
            (self.cursor, self.top, self.moved, self.touched) = (0, 0, false, true);
        }
        action
    }
}

impl Control for SelectControl<'_> {
    fn press(&mut self, key: &Key) -> Action {
        self.refresh();
        let toggles = self.is_multi() && matches!(key, Key::Char(' ') | Key::Ctrl('a'));
        let destination = self.destination(key);
        match key {
            Key::Esc => Action::Cancel,
            _ if self.writing => self.write(key),
            Key::Ctrl('d') if self.filter.is_empty() => Action::Cancel,
            _ if self.rows.is_stale()
                && (toggles || destination.is_some() || *key == Key::Enter) =>
            {
                Action::Later
            }
            Key::Enter => self.enter(),
            Key::Ctrl('a') if toggles => self.toggle_all(),
            _ if toggles => self
                .current_row()
                .map_or(Action::Ignored, |row| self.activate(row, Pace::Deliberate)),
            Key::Char(' ') if self.filter.is_empty() => Action::Ignored,
            Key::Char(digit @ '1'..='9') if self.is_numbered() => {
                match *digit as usize - '1' as usize {
                    row if row < self.row_count() => self.activate(row, Pace::OneKey),
                    _ => Action::Ignored,
                }
            }
            _ => match destination {
                Some(row) => {
                    (self.cursor, self.moved, self.touched) = (row, true, true);
                    Action::Changed
                }
                None => self.type_into_filter(key),
            },
        }
    }

    fn receive(&mut self, message: Message) -> Action {
        if matches!(message, Message::Checked(Ok(()))) { self.take_own() } else { Action::Ignored }
    }

    fn refresh(&mut self) -> bool {
        let stays_on_own_row =
            self.cursor == self.rows.count() && self.moved && self.cursor < self.row_count();
        let defaults = self.rows.refresh(self.moved.then_some(&mut self.cursor));
        let mut first_default = None;
        for position in defaults {
            if self.is_multi() || !self.touched {
                self.tick(position, true);
            }
            first_default = first_default.or(Some(self.rows.unfiltered_row(position)));
        }
        if let Some(own) = self.rows.own_default.take() {
            self.own.set(&own.lossy());
            self.own_ticked = true;
            first_default = first_default.or(Some(self.rows.count()));
        }
        match first_default {
            Some(row) if !self.touched && !self.moved => (self.cursor, self.moved) = (row, true),
            _ if stays_on_own_row => self.cursor = self.rows.count(),
            _ => {}
        }
        false
    }

    fn draft(&self) -> Option<Verdict<Reply>> {
        if self.writing && !self.own.is_empty() {
            let ticked = (0..self.ticked.len()).filter(|&at| self.ticked[at] && self.is_multi());
            return Some(self.select.reply(
                &self.rows.list,
                ticked.collect(),
                Some(self.own.text().as_bytes()),
            ));
        }
        let is_entered = self.own_ticked
            || self.ticked.contains(&true)
            || self.is_multi() && (self.touched || self.has_default);
        is_entered.then(|| self.reply())
    }

    fn head(&self) -> Head<'_> {
        Head { field: Some(&self.filter), ..Head::default() }
    }

    fn body(&mut self, theme: &Theme, size: Size) -> Body {
        self.draw(theme, size)
    }

    fn hints(&self, theme: &Theme) -> Vec<String> {
        if self.writing {
            return hints([
                if self.is_multi() { "enter add" } else { "enter submit" },
                "up back",
                "esc cancel",
            ]);
        }
        let mut keys: Vec<_> = self.tally(theme).into_iter().collect();
        keys.extend(match self.is_multi() {
            true => hints(["space toggle", "enter submit", "ctrl-a all"]),
            false => hints([&format!("{} move", theme.marks.up_down), "enter choose"]),
        });
        keys.push(match self.row_count().min(9) {
            last @ 2.. if self.is_numbered() => {
                format!("1-{last} {}", if self.is_multi() { "toggle" } else { "pick" })
            }
            _ => "type to filter".to_owned(),
        });
        keys.push("esc cancel".to_owned());
        keys
    }
}
