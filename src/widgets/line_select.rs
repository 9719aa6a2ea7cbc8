//! The list in plain mode: numbered lines, answered by a number or a name.

use std::collections::BTreeSet;

use super::Theme;
use super::control::{Action, Body, Control, Cue, Head};
use super::field::Field;
use super::filter::matches_of;
use super::rows::{RECOMMENDED, Rows};
use crate::process::helper::Verdict;
use crate::question::{OwnAnswer, Question, Reply, Select};
use crate::terminal::{Key, Size};
use crate::text;

/// A longer list is searched rather than read out.
const MOST_LISTED: usize = 50;
const LONGEST_SEARCH: usize = 500;

pub struct LineSelect<'q> {
    question: &'q Question,
    select: &'q Select,
    rows: Rows<'q>,
    field: Field,
    /// Positions, in the order of their numbers. A number keeps its meaning once it is printed,
    /// also when a recommended choice arrives late.
    numbered: Vec<usize>,
    /// Among labels that are numbers themselves, a typed number is a label.
    has_numeric_labels: bool,
    /// What to print next, and how many more there are.
    listing: (Vec<usize>, usize),
    /// The own answer is being written; these rows were picked along with it.
    writing: Option<Vec<usize>>,
    given: Option<Reply>,
}

enum Pick {
    Position(usize),
    Own,
}

impl<'q> LineSelect<'q> {
    pub fn new(question: &'q Question, select: &'q Select) -> Self {
        let mut control = Self {
            question,
            select,
            rows: Rows::new(question, select),
            field: Field::line(true),
            numbered: Vec::new(),
            has_numeric_labels: false,
            listing: (Vec::new(), 0),
            writing: None,
            given: None,
        };
        control.refresh();
        control
    }

    /// What a bare Enter takes.
    fn on_enter(&self) -> Option<Reply> {
        let default = || self.rows.awaited_defaults.is_empty() || self.rows.list.is_complete();
        self.given.clone().or_else(|| default().then(|| self.question.accept_default().ok()?)?)
    }

    fn own_number(&self) -> Option<usize> {
        let is_offered = self.select.own_answer != OwnAnswer::Nobody;
        (is_offered && self.rows.list.is_complete() && !self.has_numeric_labels)
            .then(|| self.rows.list.len() + 1)
    }

    /// From 1. Those beyond the listing follow it in the list's order.
    fn number_of(&self, position: usize) -> usize {
        let listed_later = || self.numbered.iter().filter(|&&listed| listed > position).count();
        1 + self
            .numbered
            .iter()
            .position(|&listed| listed == position)
            .unwrap_or_else(|| position + listed_later())
    }

    fn position_of(&self, number: usize) -> Option<usize> {
        let at = number.checked_sub(1)?;
        let mut unlisted =
            (0..self.rows.list.len()).filter(|position| !self.numbered.contains(position));
        self.numbered.get(at).copied().or_else(|| unlisted.nth(at - self.numbered.len()))
    }

    fn pick(&self, word: &str) -> Option<Pick> {
        let number = word.parse().ok().filter(|_| !self.has_numeric_labels);
        if number.is_some() && number == self.own_number()
            || word == "+" && self.select.own_answer != OwnAnswer::Nobody
        {
            return Some(Pick::Own);
        }
        let named = |same: fn(&[u8], &[u8]) -> bool| {
            let mut choices = self.rows.list.iter();
            choices
                .find(|(_, c)| same(c.label, word.as_bytes()) || same(c.value, word.as_bytes()))
                .map(|(at, _)| at)
        };
        let position = number.and_then(|number| self.position_of(number));
        position
            .or_else(|| named(|a, b| a == b))
            .or_else(|| named(<[u8]>::eq_ignore_ascii_case))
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

    fn submit(&mut self, positions: Vec<usize>, own: Option<&str>) -> Action {
        let reply = self.select.reply(&self.rows.list, positions, own.map(str::as_bytes));
        self.given = reply.clone().ok();
        Action::submit(reply)
    }

    fn enter(&mut self) -> Action {
        let line = self.field.take();
        if let Some(positions) = self.writing.take() {
            return match self.select.objection_to_own(&line) {
                None => {
                    self.writing = Some(positions.clone());
                    self.submit(positions, Some(&line))
                }
                Some(reason) => {
                    self.writing = Some(positions).filter(|_| !line.is_empty());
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
        let position = |pick: &Pick| if let Pick::Position(at) = pick { Some(*at) } else { None };
        let positions =
            picks.iter().filter_map(position).collect::<BTreeSet<_>>().into_iter().collect();
        if picks.iter().any(|pick| matches!(pick, Pick::Own)) {
            (self.writing, self.listing) = (Some(positions), (Vec::new(), 0));
            return Action::Advanced;
        }
        self.submit(positions, None)
    }

    fn search(&mut self, query: &str) -> Action {
        let ranks =
            matches_of(&query[..query.floor_char_boundary(LONGEST_SEARCH)], &self.rows.list);
        if ranks.is_empty() {
            return Action::Reject("nothing matches: pick one of the choices".to_owned());
        }
        let best = ranks.iter().take(MOST_LISTED).map(|rank| rank.position()).collect();
        self.listing = (best, ranks.len().saturating_sub(MOST_LISTED));
        Action::Advanced
    }

    fn line(&self, position: usize, theme: &Theme) -> Option<String> {
        let choice = self.rows.list.get(position)?;
        let mut line = if self.has_numeric_labels {
            "  - ".to_owned()
        } else {
            format!("  {}) ", self.number_of(position))
        };
        line += &theme.output(choice.label, 80);
        if self.rows.is_recommended(position) {
            line += &format!(" {RECOMMENDED}");
        }
        if !choice.description.is_empty() {
            line += &format!(": {}", theme.output(choice.description, 80));
        }
        Some(line)
    }
}

impl Control for LineSelect<'_> {
    fn press(&mut self, key: &Key) -> Action {
        match key {
            Key::Esc => Action::Cancel,
            Key::Ctrl('d') if self.field.is_empty() => Action::Cancel,
            Key::Enter => self.enter(),
            _ => self.field.press(key),
        }
    }

    fn rejected(&mut self) {
        self.given = None;
    }

    fn accepted(&mut self) {
        self.writing = None;
    }

    fn refresh(&mut self) -> bool {
        // New lines wait until the person's own is finished.
        if !self.field.is_empty() || self.writing.is_some() {
            return false;
        }
        let earlier = self.rows.list.clone();
        self.rows.refresh(None);
        let is_number = |label: &[u8]| !label.is_empty() && label.iter().all(u8::is_ascii_digit);
        self.has_numeric_labels |=
            self.rows.list.since(&earlier).any(|(_, choice)| is_number(choice.label));
        let shown = (0..self.rows.count()).filter_map(|row| self.rows.position(row));
        let unlisted = shown.filter(|position| !self.numbered.contains(position));
        let new: Vec<_> = unlisted.take(MOST_LISTED - self.numbered.len()).collect();
        self.numbered.extend(&new);
        let more = self.rows.count() - self.numbered.len();
        let has_ended = self.rows.list.is_complete() && !earlier.is_complete();
        let has_news = !new.is_empty() || has_ended && (more > 0 || self.own_number().is_some());
        if has_news {
            self.listing = (new, more);
        }
        has_news
    }

    fn draft(&self) -> Option<Verdict<Reply>> {
        self.on_enter().map(Ok)
    }

    fn head(&self) -> Head<'_> {
        let follow_up = match (self.select.multi, self.has_numeric_labels) {
            _ if self.writing.is_some() => "Your own answer",
            (Some(_), false) => "Numbers with spaces between, all or none",
            (Some(_), true) => "Choices with spaces between, all or none",
            (None, false) => "Number",
            (None, true) => "Choice",
        };
        let default = match &self.given {
            Some(given) => given.value.summary(),
            None => self
                .question
                .default_values()
                .iter()
                .map(text::visible)
                .collect::<Vec<_>>()
                .join(", "),
        };
        let cue = if default.is_empty() || self.writing.is_some() {
            Cue::None
        } else {
            Cue::Default(default)
        };
        Head { follow_up: Some(follow_up), cue, field: Some(&self.field), placeholder: None }
    }

    fn body(&mut self, theme: &Theme, _: Size) -> Body {
        let (positions, more) = &self.listing;
        let mut rows: Vec<_> =
            positions.iter().filter_map(|&position| self.line(position, theme)).collect();
        if *more > 0 {
            rows.push(format!("  and {more} more; type part of a name to list what matches"));
        }
        if self.select.own_answer != OwnAnswer::Nobody && self.writing.is_none() {
            let number = self.own_number().map_or("+".to_owned(), |number| number.to_string());
            rows.push(format!("  {number}) {}", theme.own_answer()));
        }
        Body { rows, cursor: None }
    }

    fn hints(&self, _: &Theme) -> Vec<String> {
        Vec::new()
    }
}
