//! A list to pick one or several choices from, which typing filters.

mod columns;
mod draw;
mod preview;
mod ticks;

use self::columns::Columns;
use self::preview::PreviewPane;
use self::ticks::Ticks;
use super::choice_order::ChoiceOrder;
use super::{Action, Body, Control, InputLine, Placement, hints};
use crate::keys::{Key, LineHandling};
use crate::question::{CustomAnswer, Question, Reply, Select, Verdict};
use crate::style::{Size, Theme};
use crate::text::long_text::LongText;
use crate::widgets::text_field::TextField;
use crate::widgets::{InputRules, Job, Message, TrailingKeys};
use crate::{limits, text};

/// Why the cursor is where it is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CursorOrigin {
    /// It is on the first row, and stays there when better matches arrive.
    FirstRow,
    /// It was put on a choice, by a key or by the default, and follows that choice.
    Choice,
}

/// The part of the control that gets the keys.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Focus {
    List,
    CustomAnswer,
}

pub struct SelectControl {
    select: Select,
    in_form: bool,
    has_default: bool,
    /// The person has moved, filtered or ticked, so Enter no longer means the default.
    is_touched: bool,
    focus: Focus,
    rows: ChoiceOrder,
    filter: TextField,
    custom: TextField,
    ticks: Ticks,
    cursor: usize,
    cursor_origin: CursorOrigin,
    /// The choice that the cursor is to start on, until the matches of `--query` are known.
    start_under_query: Option<usize>,
    /// The first row on the screen.
    top: usize,
    /// How many rows fit on the screen.
    height: usize,
    columns: Columns,
    /// How many choices the list had when the columns were last measured.
    measured: usize,
    preview: PreviewPane,
}

impl SelectControl {
    pub fn new(question: &Question, select: &Select, placement: Placement) -> Self {
        let mut control = Self {
            select: select.clone(),
            in_form: placement.in_form,
            has_default: question.default.is_some() && select.initial.is_empty(),
            is_touched: false,
            focus: Focus::List,
            rows: ChoiceOrder::new(question, select),
            filter: TextField::line(false).limited_to(limits::QUERY),
            custom: TextField::line(false),
            ticks: Ticks::default(),
            cursor: 0,
            cursor_origin: CursorOrigin::FirstRow,
            start_under_query: None,
            top: 0,
            height: 1,
            columns: Columns::default(),
            measured: 0,
            preview: PreviewPane::default(),
        };
        control.press_in_filter(&Key::Text(select.display.query.clone()));
        control.refresh();
        control
    }

    fn is_multi(&self) -> bool {
        self.select.multi.is_some()
    }

    /// Counts the rows, including the one for a custom answer.
    fn row_count(&self) -> usize {
        self.rows.count() + usize::from(self.select.custom_answer != CustomAnswer::Nobody)
    }

    /// Returns the row that Enter acts on. When nothing matches, the row for a custom answer is
    /// only current if the person has moved onto it.
    fn current_row(&self) -> Option<usize> {
        if self.select.is_deliberate && self.cursor_origin == CursorOrigin::FirstRow {
            let typed = self.filter.text().trim().as_bytes();
            let is_named = |&row: &usize| {
                self.rows
                    .choice(row)
                    .is_some_and(|(_, choice)| choice.label.eq_ignore_ascii_case(typed))
            };
            return (0..self.rows.count()).find(is_named).filter(|_| !typed.is_empty());
        }
        let is_meant = self.cursor < self.rows.count()
            || self.cursor_origin == CursorOrigin::Choice
            || !self.rows.is_filtered();
        (is_meant && self.cursor < self.row_count()).then_some(self.cursor)
    }

    /// Says whether digits pick rows. If a label has a digit, digits must filter instead.
    fn is_numbered(&self) -> bool {
        let has_digit = |label| text::without_colour(label).iter().any(u8::is_ascii_digit);
        let list = &self.rows.list;
        list.is_complete()
            && !self.select.display.hides_numbers
            && list.len() <= 9
            && self.filter.is_empty()
            && !list.iter().any(|(_, choice)| has_digit(choice.label))
    }

    fn reply(&self) -> Verdict<Reply> {
        let custom = self.ticks.has_custom.then(|| self.custom.text().as_bytes());
        let mut positions: Vec<_> = self.ticks.positions().collect();
        if self.select.keeps_order {
            self.ticks.sort_by_time(&mut positions);
        }
        self.select.reply(&self.rows.list, positions, custom)
    }

    fn move_to(&mut self, row: usize) {
        (self.cursor, self.cursor_origin, self.is_touched) = (row, CursorOrigin::Choice, true);
    }

    fn move_to_start_under_query(&mut self) {
        let Some(start) = self.start_under_query else { return };
        if let Some(row) =
            (0..self.rows.count()).find(|&row| self.rows.position(row) == Some(start))
            && !self.rows.is_stale()
        {
            self.start_under_query = None;
            self.move_to(row);
        }
    }

    /// Picks or toggles a row.
    fn activate(&mut self, row: usize, trailing: TrailingKeys) -> Action {
        self.move_to(row);
        match self.rows.position(row) {
            Some(position) if self.is_multi() => {
                self.ticks.set(position, !self.ticks.has(position))
            }
            Some(position) => {
                self.ticks = Ticks::default();
                self.ticks.set(position, true);
                return self.reply().map_or_else(Action::Reject, |it| Action::Answer(it, trailing));
            }
            None if self.is_multi() && self.ticks.has_custom => self.ticks.has_custom = false,
            None => self.focus = Focus::CustomAnswer,
        }
        Action::Changed
    }

    fn enter(&mut self) -> Action {
        match self.current_row() {
            // A bare Enter means the default, which has yet to arrive.
            _ if !self.is_touched && !self.rows.awaited_defaults.is_empty() => Action::Ignored,
            None if self.select.display.takes_query => {
                self.custom.set(self.filter.text());
                self.take_custom_answer()
            }
            None => Action::Ignored,
            Some(_) if !self.is_touched && self.has_default => Action::submit(self.reply()),
            Some(row) if self.is_multi() && (row < self.rows.count() || self.ticks.has_custom) => {
                Action::submit(self.reply())
            }
            Some(row) => self.activate(row, TrailingKeys::Keep),
        }
    }

    /// Tab and Shift-Tab also move on. They stop at the end, so that no tick is undone by accident.
    fn toggle_current(&mut self, key: &Key) -> Action {
        let Some(row) = self.current_row() else { return Action::Ignored };
        let action = self.activate(row, TrailingKeys::Keep);
        match key {
            Key::Tab if row + 1 < self.rows.count() => self.move_to(row + 1),
            Key::BackTab if self.focus == Focus::List => self.move_to(row.saturating_sub(1)),
            _ => {}
        }
        action
    }

    /// Ticks all choices that match the filter or, if they all are ticked, none of them.
    fn toggle_all(&mut self) -> Action {
        let matching = || (0..self.rows.count()).filter_map(|row| self.rows.position(row));
        let tick = !matching().all(|position| self.ticks.has(position));
        matching().for_each(|position| self.ticks.set(position, tick));
        self.is_touched = true;
        Action::Changed
    }

    /// Returns the row that a key moves the cursor to. Only the arrows wrap around.
    fn destination(&self, key: &Key) -> Option<usize> {
        let (row, last) = (self.cursor, self.row_count().saturating_sub(1));
        Some(match key {
            Key::Down | Key::Ctrl('n' | 'j')
                if self.select.is_deliberate && self.current_row().is_none() =>
            {
                0
            }
            Key::Up | Key::ShiftUp | Key::Ctrl('p' | 'k') => row.checked_sub(1).unwrap_or(last),
            Key::Down | Key::ShiftDown | Key::Ctrl('n' | 'j') => {
                if row >= last {
                    0
                } else {
                    row + 1
                }
            }
            Key::PageUp => row.saturating_sub(self.height),
            Key::PageDown => last.min(row + self.height),
            Key::Home => 0,
            Key::End => last,
            _ => return None,
        })
    }

    fn press_in_custom_answer(&mut self, key: &Key) -> Action {
        match key {
            Key::Ctrl('d') if self.custom.is_empty() => return Action::Cancel,
            Key::Backspace if self.custom.is_empty() => self.focus = Focus::List,
            Key::Up | Key::Ctrl('p') => self.focus = Focus::List,
            Key::Enter => {
                return match self.select.validate_custom(self.custom.text()) {
                    Err(reason) => Action::Reject(reason),
                    Ok(()) if self.select.rules.pattern.is_some() => {
                        Action::MatchPattern(self.custom.text().into())
                    }
                    Ok(()) => self.take_custom_answer(),
                };
            }
            _ => {
                let edit = self.custom.press(key);
                self.ticks.has_custom &= !self.custom.is_empty();
                return edit.into();
            }
        }
        Action::Changed
    }

    fn take_custom_answer(&mut self) -> Action {
        if !self.is_multi() {
            self.ticks = Ticks::default();
        }
        self.ticks.has_custom = true;
        if self.is_multi() {
            self.focus = Focus::List;
            return Action::Changed;
        }
        Action::submit(self.reply())
    }

    fn press_in_filter(&mut self, key: &Key) -> Action {
        let edit = self.filter.press(key);
        if self.rows.set_query(self.filter.text()) {
            (self.cursor, self.top, self.cursor_origin) = (0, 0, CursorOrigin::FirstRow);
            self.is_touched = true;
        }
        edit.into()
    }
}

impl Control for SelectControl {
    fn press(&mut self, key: &Key) -> Action {
        self.refresh();
        let is_tab = matches!(key, Key::Tab | Key::BackTab) && !self.in_form;
        let is_toggle_key = is_tab || matches!(key, Key::Char(' ') | Key::Ctrl('a'));
        let toggles = self.is_multi() && is_toggle_key;
        if self.select.has_preview() && matches!(key, Key::ShiftUp | Key::ShiftDown) {
            self.preview.rows_to_scroll += if *key == Key::ShiftUp { -1 } else { 1 };
            return Action::Changed;
        }
        let destination = self.destination(key);
        let acts_on_rows = toggles || destination.is_some() || *key == Key::Enter;
        match key {
            Key::Esc => Action::Cancel,
            _ if self.focus == Focus::CustomAnswer => self.press_in_custom_answer(key),
            Key::Ctrl('d') if self.filter.is_empty() => Action::Cancel,
            _ if acts_on_rows && self.rows.is_stale() => Action::NotReady,
            Key::Enter => self.enter(),
            Key::Ctrl('a') if toggles => self.toggle_all(),
            _ if toggles => self.toggle_current(key),
            Key::Char(' ') if self.filter.is_empty() => Action::Ignored,
            Key::Char(digit @ '1'..='9') if self.is_numbered() => {
                match *digit as usize - '1' as usize {
                    row if row < self.row_count() => self.activate(row, TrailingKeys::Discard),
                    _ => Action::Ignored,
                }
            }
            _ => match destination {
                Some(row) => {
                    self.move_to(row);
                    Action::Changed
                }
                None => self.press_in_filter(key),
            },
        }
    }

    fn receive(&mut self, message: Message) -> Action {
        match message {
            Message::Validated(Ok(())) => self.take_custom_answer(),
            _ => Action::Ignored,
        }
    }

    fn refresh(&mut self) -> Action {
        let follows_choice = self.cursor_origin == CursorOrigin::Choice;
        let was_on_custom_row =
            follows_choice && self.cursor == self.rows.count() && self.cursor < self.row_count();
        let mut defaults = self.rows.refresh(follows_choice.then_some(&mut self.cursor));
        if self.select.is_deliberate {
            (defaults, self.rows.custom_default) = (Vec::new(), None);
        }
        let mut default_row = defaults.first().map(|&position| self.rows.unfiltered_row(position));
        if self.rows.is_filtered()
            && self.filter.text() == self.select.display.query
            && !follows_choice
        {
            self.start_under_query = self.start_under_query.or(defaults.first().copied());
            self.move_to_start_under_query();
        }
        if self.is_multi() || !self.is_touched {
            defaults.into_iter().for_each(|position| self.ticks.set(position, true));
        }
        if let Some(custom) = self.rows.custom_default.take() {
            self.custom.set(&custom.lossy());
            self.ticks.has_custom = true;
            default_row = default_row.or(Some(self.rows.count()));
        }
        match default_row {
            Some(row) if !self.is_touched && !follows_choice => {
                (self.cursor, self.cursor_origin) = (row, CursorOrigin::Choice);
            }
            _ if was_on_custom_row => self.cursor = self.rows.count(),
            _ => {}
        }
        Action::Ignored
    }

    fn take_job(&mut self) -> Option<Job> {
        self.rows.take_job().map(Job::Filter).or_else(|| self.preview.job.take())
    }

    fn input_rules(&self) -> InputRules {
        let lines = match self.focus {
            Focus::List => LineHandling::SeparateAtReturn,
            Focus::CustomAnswer => LineHandling::Separate,
        };
        InputRules { lines, ..InputRules::default() }
    }

    fn counter(&self, theme: &Theme) -> Option<String> {
        self.position_counter(theme)
    }

    fn preview_text(&self) -> Option<LongText> {
        self.select.has_preview().then(|| self.preview.text.clone())
    }

    fn draft(&self) -> Option<Verdict<Reply>> {
        if self.focus == Focus::CustomAnswer && !self.custom.is_empty() {
            let ticked = self.ticks.positions().filter(|_| self.is_multi()).collect();
            let custom = Some(self.custom.text().as_bytes());
            return Some(self.select.reply(&self.rows.list, ticked, custom));
        }
        let is_entered =
            self.ticks.count() > 0 || self.is_multi() && (self.is_touched || self.has_default);
        is_entered.then(|| self.reply())
    }

    fn restore(&mut self, reply: &Reply) {
        self.ticks = Ticks::default();
        reply.positions.iter().for_each(|&position| self.ticks.set(position, true));
        if let Some(custom) = reply.written() {
            self.custom.set(&custom.lossy());
        }
        self.ticks.has_custom = reply.written().is_some();
        match reply.positions.first() {
            Some(&position) => self.move_to(self.rows.unfiltered_row(position)),
            None if self.ticks.has_custom => self.move_to(self.rows.count()),
            None => self.move_to(0),
        }
    }

    fn start_on_choices(&mut self, values: &[text::Bytes]) {
        self.select.initial = values.to_vec();
        self.rows.start_over(&self.select);
        (self.ticks, self.has_default) = (Ticks::default(), false);
        (self.cursor, self.cursor_origin) = (0, CursorOrigin::FirstRow);
        self.rows.set_query(self.filter.text());
        self.refresh();
    }

    fn start_unmarked(&mut self) {
        (self.select.is_deliberate, self.has_default) = (true, false);
        (self.ticks, self.cursor, self.cursor_origin) =
            (Ticks::default(), 0, CursorOrigin::FirstRow);
    }

    fn input_line(&self) -> InputLine<'_> {
        InputLine { field: Some(&self.filter), ..InputLine::default() }
    }

    fn body(&mut self, theme: &Theme, size: Size) -> Body {
        self.draw(theme, size)
    }

    fn hints(&self, theme: &Theme) -> Vec<String> {
        if self.focus == Focus::CustomAnswer {
            return hints([if self.is_multi() { "enter add" } else { "enter submit" }, "up back"]);
        }
        let ticked = (self.is_multi() && self.ticks.count() > 0)
            .then(|| format!("{} ticked", self.ticks.count()));
        let mut keys: Vec<_> = ticked.into_iter().chain(self.counter(theme)).collect();
        keys.extend(match self.is_multi() {
            true => hints(["space toggle", "enter submit", "ctrl-a all"]),
            false => hints([&format!("{} move", theme.marks.up_down), "enter choose"]),
        });
        keys.extend(self.select.has_preview().then(|| "ctrl-o read all".to_owned()));
        keys.push(match self.row_count().min(9) {
            last @ 2.. if self.is_numbered() => {
                format!("1-{last} {}", if self.is_multi() { "toggle" } else { "pick" })
            }
            _ => "type to filter".to_owned(),
        });
        keys
    }
}
