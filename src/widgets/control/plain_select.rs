//! A list in plain mode. It prints numbered lines, and is answered with a number or a name.

use std::collections::BTreeSet;

use super::choice_order::{ChoiceOrder, RECOMMENDED, visible_part};
use super::{Action, Body, Control, DefaultHint, InputLine, custom_answer_label};
use crate::filter::matches_of;
use crate::keys::Key;
use crate::question::{CustomAnswer, Question, Reply, Select, Verdict};
use crate::style::{Line, Size, Theme};
use crate::text;
use crate::widgets::text_field::TextField;

/// A longer list is searched rather than read out.
const MOST_LISTED: usize = 50;
const LONGEST_SEARCH: usize = 500;

pub struct PlainSelect {
    question: Question,
    select: Select,
    rows: ChoiceOrder,
    field: TextField,
    /// The positions of the listed choices, in the order of their numbers. A number keeps its
    /// meaning once it is printed, even if a recommended choice arrives later.
    numbered: Vec<usize>,
    /// Some labels are numbers themselves, so a typed number means a label.
    has_numeric_labels: bool,
    /// The positions to print next, and how many more choices there are.
    listing: (Vec<usize>, usize),
    /// While a custom answer is being written, the positions that were picked along with it.
    writing: Option<Vec<usize>>,
    /// What was answered before, when a form comes back to this question.
    given: Option<Reply>,
    /// The positions of the `--initial` choices.
    initial: Vec<usize>,
    /// The matches of `--query` have been listed in place of the first choices.
    is_searched: bool,
}

enum Pick {
    Position(usize),
    Custom,
}

impl PlainSelect {
    pub fn new(question: &Question, select: &Select) -> Self {
        let mut control = Self {
            question: question.clone(),
            select: select.clone(),
            initial: Vec::new(),
            is_searched: false,
            rows: ChoiceOrder::new(question, select),
            field: TextField::line(true),
            numbered: Vec::new(),
            has_numeric_labels: false,
            listing: (Vec::new(), 0),
            writing: None,
            given: None,
        };
        control.refresh();
        control
    }

    /// Returns what a bare Enter answers.
    fn on_enter(&self) -> Option<Reply> {
        if self.select.is_deliberate {
            return self.given.clone();
        }
        let default = || self.rows.awaited_defaults.is_empty() || self.rows.list.is_complete();
        let initial = || {
            if self.initial.is_empty() {
                return None;
            }
            self.select.reply(&self.rows.list, self.initial.clone(), None).ok()
        };
        self.given
            .clone()
            .or_else(initial)
            .or_else(|| default().then(|| self.question.accept_default().ok()?)?)
    }

    fn custom_number(&self) -> Option<usize> {
        let is_offered = self.select.custom_answer != CustomAnswer::Nobody;
        (is_offered && self.rows.list.is_complete() && !self.has_numeric_labels)
            .then(|| self.rows.list.len() + 1)
    }

    /// Returns a choice's number, from 1. Choices that were not listed follow in the list's order.
    fn number_of(&self, position: usize) -> usize {
        let listed_later = || self.numbered.iter().filter(|&&listed| listed > position).count();
        1 + self
            .numbered
            .iter()
            .position(|&listed| listed == position)
            .unwrap_or_else(|| position + listed_later())
    }

    fn position_of(&self, number: usize) -> Option<usize> {
        let index = number.checked_sub(1)?;
        let mut unlisted =
            (0..self.rows.list.len()).filter(|position| !self.numbered.contains(position));
        self.numbered.get(index).copied().or_else(|| unlisted.nth(index - self.numbered.len()))
    }

    fn pick(&self, word: &str) -> Option<Pick> {
        let number = if self.has_numeric_labels { None } else { word.parse().ok() };
        if number.is_some() && number == self.custom_number()
            || word == "+" && self.select.custom_answer != CustomAnswer::Nobody
        {
            return Some(Pick::Custom);
        }
        let named = |same: fn(&[u8], &[u8]) -> bool| {
            let mut choices = self.rows.list.iter();
            choices
                .find(|(_, c)| same(c.label, word.as_bytes()) || same(c.value, word.as_bytes()))
                .map(|(index, _)| index)
        };
        let position = number.and_then(|number| self.position_of(number));
        position
            .or_else(|| named(|a, b| a == b))
            .or_else(|| named(<[u8]>::eq_ignore_ascii_case))
            .or_else(|| named(|folder, name| folder.strip_suffix(b"/") == Some(name)))
            .map(Pick::Position)
    }

    fn picks(&self, line: &str) -> Option<Vec<Pick>> {
        match (self.pick(line), line) {
            (Some(pick), _) => Some(vec![pick]),
            _ if self.select.multi.is_none() => None,
            (_, "all") => Some((0..self.rows.list.len()).map(Pick::Position).collect()),
            (_, "none" | "0") => Some(Vec::new()),
            _ => line
                .split([' ', ','])
                .filter(|word| !word.is_empty())
                .map(|word| self.pick(word))
                .collect(),
        }
    }

    fn submit(&mut self, positions: Vec<usize>, custom: Option<&str>) -> Action {
        let reply = self.select.reply(&self.rows.list, positions, custom.map(str::as_bytes));
        self.given = reply.clone().ok();
        Action::submit(reply)
    }

    fn enter(&mut self) -> Action {
        let line = self.field.take();
        if let Some(positions) = self.writing.take() {
            return match self.select.validate_custom(&line) {
                Ok(()) => {
                    self.writing = Some(positions.clone());
                    self.submit(positions, Some(&line))
                }
                Err(reason) => {
                    self.writing = if line.is_empty() { None } else { Some(positions) };
                    Action::Reject(reason)
                }
            };
        }
        let line = line.trim();
        if line.is_empty() {
            return match self.on_enter() {
                Some(reply) => Action::submit(Ok(reply)),
                None if self.select.multi.is_some() && self.question.default.is_none() => {
                    self.submit(Vec::new(), None)
                }
                None => Action::Reject("pick one of the choices".to_owned()),
            };
        }
        let Some(picks) = self.picks(line) else { return self.search(line) };
        let position =
            |pick: &Pick| if let Pick::Position(index) = pick { Some(*index) } else { None };
        let positions =
            picks.iter().filter_map(position).collect::<BTreeSet<_>>().into_iter().collect();
        if picks.iter().any(|pick| matches!(pick, Pick::Custom)) {
            (self.writing, self.listing) = (Some(positions), (Vec::new(), 0));
            return Action::NextLine;
        }
        self.submit(positions, None)
    }

    fn search(&mut self, query: &str) -> Action {
        let query = &query[..query.floor_char_boundary(LONGEST_SEARCH)];
        let ranks = &matches_of(query, &self.rows.list).ranks;
        if ranks.is_empty() {
            return Action::Reject("nothing matches: pick one of the choices".to_owned());
        }
        let best = ranks.iter().take(MOST_LISTED).map(|rank| rank.position()).collect();
        self.listing = (best, ranks.len().saturating_sub(MOST_LISTED));
        Action::NextLine
    }

    fn line(&self, position: usize) -> Option<Line> {
        let choice = self.rows.list.get(position)?;
        let mut line = match self.has_numeric_labels {
            true => Line::plain("  - "),
            false => Line::plain(format!("  {}) ", self.number_of(position))),
        };
        line += Line::from_output(visible_part(choice.label, 80));
        if self.rows.is_recommended(position) {
            line = line + " " + RECOMMENDED;
        }
        if !choice.description.is_empty() {
            line = line + ": " + Line::from_output(visible_part(choice.description, 80));
        }
        Some(line)
    }
}

impl Control for PlainSelect {
    fn press(&mut self, key: &Key) -> Action {
        match key {
            Key::Esc => Action::Cancel,
            Key::Ctrl('d') if self.field.is_empty() => Action::Cancel,
            Key::Enter => self.enter(),
            _ => self.field.press(key).into(),
        }
    }

    fn rejected(&mut self) {
        self.given = None;
    }

    fn accepted(&mut self) {
        self.writing = None;
    }

    fn refresh(&mut self) -> Action {
        // New choices are not printed while the person is in the middle of a line.
        if !self.field.is_empty() || self.writing.is_some() {
            return Action::Ignored;
        }
        let earlier = self.rows.list.clone();
        let starting = self.rows.refresh(None);
        if !self.select.initial.is_empty() {
            self.initial.extend(starting);
        }
        let is_number = |label: &[u8]| !label.is_empty() && label.iter().all(u8::is_ascii_digit);
        self.has_numeric_labels |=
            self.rows.list.since(&earlier).any(|(_, choice)| is_number(choice.label));
        // The first listing is that of `--query`, for which the list must be whole.
        if !self.select.display.query.is_empty() {
            if !self.rows.list.is_complete() {
                return Action::Ignored;
            }
            let query = std::mem::take(&mut self.select.display.query);
            if let Action::NextLine = self.search(&query) {
                self.is_searched = true;
                return Action::NextLine;
            }
        }
        if self.is_searched {
            return Action::Ignored;
        }
        let shown = (0..self.rows.count()).filter_map(|row| self.rows.position(row));
        let unlisted = shown.filter(|position| !self.numbered.contains(position));
        let new: Vec<_> = unlisted.take(MOST_LISTED - self.numbered.len()).collect();
        self.numbered.extend(&new);
        let more = self.rows.count() - self.numbered.len();
        let has_ended = self.rows.list.is_complete() && !earlier.is_complete();
        let has_news = !new.is_empty() || has_ended && (more > 0 || self.custom_number().is_some());
        if !has_news {
            return Action::Ignored;
        }
        self.listing = (new, more);
        Action::NextLine
    }

    fn restore(&mut self, reply: &Reply) {
        self.given = Some(reply.clone());
    }

    fn start_unmarked(&mut self) {
        (self.select.is_deliberate, self.question.default) = (true, None);
    }

    fn draft(&self) -> Option<Verdict<Reply>> {
        self.on_enter().map(Ok)
    }

    fn input_line(&self) -> InputLine<'_> {
        let follow_up = match (self.select.multi, self.has_numeric_labels) {
            _ if self.writing.is_some() => "Your own answer",
            (Some(_), false) => "Numbers with spaces between, all or none",
            (Some(_), true) => "Choices with spaces between, all or none",
            (None, false) => "Number",
            (None, true) => "Choice",
        };
        let default = match &self
            .given
            .clone()
            .or_else(|| if self.initial.is_empty() { None } else { self.on_enter() })
        {
            Some(given) => given.value.summary(),
            None => self
                .question
                .default_values()
                .iter()
                .map(text::visible)
                .collect::<Vec<_>>()
                .join(", "),
        };
        let default_hint = if default.is_empty() || self.writing.is_some() {
            DefaultHint::None
        } else {
            DefaultHint::Text(default)
        };
        InputLine {
            follow_up: Some(follow_up),
            default_hint,
            field: Some(&self.field),
            placeholder: None,
        }
    }

    fn body(&mut self, theme: &Theme, _: Size) -> Body {
        let (positions, more) = &self.listing;
        let heading = self.rows.list.heading.lines.iter().filter(|_| !positions.is_empty());
        let mut rows: Vec<_> =
            heading.map(|line| Line::from_output(visible_part(line, 80)).indent(5)).collect();
        rows.extend(positions.iter().filter_map(|&position| self.line(position)));
        if *more > 0 {
            rows.push(Line::plain(format!(
                "  and {more} more; type part of a name to list what matches"
            )));
        }
        if self.select.custom_answer != CustomAnswer::Nobody && self.writing.is_none() {
            let number = self.custom_number().map_or("+".to_owned(), |number| number.to_string());
            rows.push(Line::plain(format!("  {number}) {}", custom_answer_label(theme))));
        }
        Body { rows, cursor: None }
    }

    fn hints(&self, _: &Theme) -> Vec<String> {
        Vec::new()
    }
}
