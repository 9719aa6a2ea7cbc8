//! One or more questions on one panel. A single prompt is a form of one.

mod draw;

use super::control::{Action, Place};
use super::field::Field;
use super::page::Extent;
pub use super::page::title;
pub use super::sheet::Role;
use super::sheet::Sheet;
use super::{Effect, InputRules, Message, Pace, Response, View, Widget};
use crate::question::{Bytes, Question, Reply, Rules, Value};
use crate::terminal::{Frame, Key, LineHandling};

#[derive(Debug, PartialEq, Eq)]
pub enum Report {
    Submitted,
    Cancelled,
    /// The answer is no whatever happens next; the panel goes on, to take the reason.
    Refused,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Focus {
    Page(usize),
    Review,
}

/// What the event loop is working on for the current page. Keys wait until it is done.
enum Awaited {
    /// The validation of an answer that was submitted.
    Answer(Reply),
    /// The validation of a draft that the person is leaving with this key.
    Draft(Reply, Key),
    /// Something that the page's control has asked for.
    ForControl,
}

pub struct Panel<'q> {
    sheet: Sheet<'q>,
    place: Place,
    has_review: bool,
    focus: Focus,
    checking: Option<Awaited>,
    /// Plain mode: which block of lines is being printed, and how much it holds.
    round: (u64, Extent),
    /// Plain mode: the number of an answer to change.
    review_line: Field,
    review_top: usize,
}

impl<'q> Panel<'q> {
    pub fn single(question: &'q Question, plain: bool) -> Self {
        Self::new(std::slice::from_ref(question), vec![Role::Open], Place { plain, in_form: false })
    }

    pub fn form(questions: &'q [Question], roles: Vec<Role>, plain: bool) -> Self {
        Self::new(questions, roles, Place { plain, in_form: true })
    }

    fn new(questions: &'q [Question], roles: Vec<Role>, place: Place) -> Self {
        let has_review = roles.iter().filter(|role| **role == Role::Open).count() > 1;
        let sheet = Sheet::new(questions, roles, place);
        let focus = sheet.first_unanswered().map_or(Focus::Review, Focus::Page);
        let (round, review_line) = ((0, Extent::Whole), Field::line(true));
        Self { sheet, place, has_review, focus, checking: None, round, review_line, review_top: 0 }
    }

    /// Takes in what other sources have settled meanwhile, and says whether that turned the page.
    pub fn set_roles(&mut self, roles: Vec<Role>) -> bool {
        let mut has_changed = false;
        for (row, role) in self.sheet.rows.iter_mut().zip(roles) {
            has_changed |= std::mem::replace(&mut row.role, role) != row.role;
        }
        let stays = matches!(self.focus, Focus::Page(at) if self.sheet.shown().contains(&at));
        if has_changed && !stays {
            self.turn_to(self.sheet.first_unanswered().map_or(Focus::Review, Focus::Page));
        }
        has_changed && !stays
    }

    pub fn set_notice(&mut self, at: usize, notice: String) {
        self.sheet.rows[at].page.notice = Some(notice);
        if self.focus == Focus::Page(at) {
            self.next_round(Extent::Whole);
        }
    }

    /// The answers of a submitted panel, each with its question's position.
    pub fn answers(&self) -> Vec<(usize, Reply)> {
        self.sheet
            .shown()
            .into_iter()
            .filter_map(|at| Some((at, self.sheet.rows[at].answer.clone()?)))
            .collect()
    }

    /// The answers that stand when time runs out: no draft, and no half-typed text.
    pub fn confirmed_answers(&self) -> Vec<(usize, Reply)> {
        self.answers().into_iter().filter(|(at, _)| self.sheet.rows[*at].confirmed).collect()
    }

    /// Returns the questions whose default must not be taken when time runs out.
    pub fn contradicted_defaults(&self) -> Vec<usize> {
        let is_contradicted = |&at: &usize| self.sheet.rows[at].page.control.contradicts_default();
        self.sheet.shown().into_iter().filter(is_contradicted).collect()
    }

    fn validate(
        &mut self,
        at: usize,
        rules: Rules,
        text: Bytes,
        awaited: Awaited,
    ) -> Effect<Report> {
        self.checking = Some(awaited);
        Effect::Validate { rules, text, is_secret: self.sheet.rows[at].page.question.is_secret() }
    }

    fn next_round(&mut self, extent: Extent) {
        self.round = (self.round.0 + 1, extent);
    }

    fn turn_to(&mut self, focus: Focus) {
        self.focus = focus;
        self.next_round(Extent::Whole);
    }

    fn next_after(&self, at: usize) -> Focus {
        self.sheet.shown().into_iter().find(|&later| later > at).map_or(Focus::Review, Focus::Page)
    }

    /// Keeps what was entered on the current page as a draft, and then turns the page.
    fn tab(&mut self, key: Key) -> Effect<Report> {
        if let Focus::Page(at) = self.focus {
            let row = &mut self.sheet.rows[at];
            match row.page.control.draft() {
                Some(Ok(draft)) if row.answer.as_ref() == Some(&draft) => {}
                Some(Ok(draft)) => match row.page.question.slow_validation(&draft) {
                    Some((rules, text)) => {
                        return self.validate(at, rules, text, Awaited::Draft(draft, key));
                    }
                    None => (row.answer, row.confirmed) = (Some(draft), false),
                },
                Some(Err(reason)) => (row.answer, row.page.error) = (None, Some(reason)),
                // An empty answer that was confirmed leaves nothing to see as a draft.
                None => {
                    row.answer = row
                        .answer
                        .take()
                        .filter(|reply| reply.value.texts().iter().all(|text| text.is_empty()))
                }
            }
        }
        self.turn_by(&key);
        Effect::None
    }

    fn turn_by(&mut self, key: &Key) {
        let shown = self.sheet.shown();
        let page = match (key, self.focus) {
            (Key::Tab, Focus::Page(at)) => return self.turn_to(self.next_after(at)),
            (Key::Tab, Focus::Review) => shown.first(),
            (_, Focus::Page(current)) => shown.iter().rfind(|&&at| at < current),
            (_, Focus::Review) => shown.last(),
        };
        if let Some(&at) = page {
            self.turn_to(Focus::Page(at));
        }
    }

    fn take_result(&mut self, at: usize, message: Message) -> Response<Report> {
        let row = &mut self.sheet.rows[at];
        match (self.checking.take(), message) {
            (Some(Awaited::Draft(draft, key)), Message::Checked(verdict)) => {
                (row.answer, row.confirmed) = (verdict.is_ok().then_some(draft), false);
                row.page.error = verdict.err();
                self.turn_by(&key);
                Effect::None.into()
            }
            (_, Message::Checked(Err(reason))) => {
                let response = self.act(at, Action::Reject(reason));
                let page = &mut self.sheet.rows[at].page;
                page.error_stays = page.question.rules().is_some_and(|rules| rules.check.is_some());
                response
            }
            (Some(Awaited::Answer(reply)), Message::Checked(_)) => {
                self.accept(at, reply, Pace::Deliberate)
            }
            (_, message) => {
                let action = row.page.control.receive(message);
                self.act(at, action)
            }
        }
    }

    fn review(&mut self, key: &Key) -> Effect<Report> {
        let mut change = None;
        match key {
            Key::Esc | Key::Ctrl('d') => return Effect::Report(Report::Cancelled),
            Key::Enter if !self.review_line.is_empty() => {
                change = self.review_line.take().trim().parse().ok();
                self.next_round(Extent::Error);
            }
            Key::Enter => match self.sheet.first_unanswered() {
                Some(at) => self.turn_to(Focus::Page(at)),
                None => return Effect::Report(Report::Submitted),
            },
            _ if self.place.plain => drop(self.review_line.press(key)),
            Key::Char(digit) => change = digit.to_digit(10).map(|number| number as usize),
            Key::Up => self.review_top = self.review_top.saturating_sub(1),
            Key::Down => self.review_top += 1,
            _ => {}
        }
        if let Some(&at) =
            self.sheet.shown().get(change.map_or(usize::MAX, |number| number.wrapping_sub(1)))
        {
            self.turn_to(Focus::Page(at));
        }
        Effect::None
    }

    fn act(&mut self, at: usize, action: Action) -> Response<Report> {
        let row = &mut self.sheet.rows[at];
        let question = row.page.question;
        match action {
            Action::Ignored | Action::Later => {}

            Action::Changed if self.place.plain || row.page.error_stays => {}
            _ => row.page.error = None,
        }
        let pace = if let Action::Overflow(_) = action { Pace::OneKey } else { Pace::Deliberate };
        let effect = match action {
            Action::Ignored | Action::Changed => Effect::None,
            Action::Later => Effect::Later,
            Action::Cancel => Effect::Report(Report::Cancelled),
            Action::Edit(text) => Effect::Edit(text),
            Action::Complete(text) => {
                self.checking = Some(Awaited::ForControl);
                Effect::Complete(text)
            }
            Action::MatchPattern(text) => {
                let rules = question.rules().map(Rules::without_check).unwrap_or_default();
                self.validate(at, rules, text, Awaited::ForControl)
            }
            Action::Advanced => {
                self.next_round(Extent::Body);
                Effect::None
            }
            Action::Reject(reason) | Action::Overflow(reason) => {
                (row.page.error, row.page.error_stays) = (Some(reason), false);
                row.page.control.rejected();
                self.next_round(Extent::Error);
                Effect::None
            }
            Action::Refuse(pace) => {
                (row.answer, row.confirmed) = (Some(Reply::of(Value::Bool(false))), true);
                self.next_round(Extent::Body);
                return Response { effect: Effect::Report(Report::Refused), pace };
            }
            Action::Answer(reply, pace) => match question.slow_validation(&reply) {
                Some((rules, text)) => self.validate(at, rules, text, Awaited::Answer(reply)),
                None => return self.accept(at, reply, pace),
            },
        };
        Response { effect, pace }
    }

    fn accept(&mut self, at: usize, reply: Reply, pace: Pace) -> Response<Report> {
        let row = &mut self.sheet.rows[at];
        (row.answer, row.confirmed) = (Some(reply), true);
        row.page.control.accepted();
        if !self.has_review {
            return Response { effect: Effect::Report(Report::Submitted), pace };
        }
        self.turn_to(self.next_after(at));
        Response { effect: Effect::None, pace }
    }
}

impl Widget for Panel<'_> {
    type Report = Report;

    fn handle(&mut self, message: Message) -> Response<Report> {
        match (message, self.focus) {
            (Message::Key(Key::Esc), _) if self.checking.is_some() => {
                Effect::Report(Report::Cancelled).into()
            }
            (Message::Key(_), _) if self.checking.is_some() => Effect::Later.into(),
            (Message::Key(key @ (Key::Tab | Key::BackTab)), _) if self.has_review => {
                self.tab(key).into()
            }
            (Message::Key(key), Focus::Review) => {
                let effect = self.review(&key);
                let by_number = matches!(key, Key::Char(_)) && self.focus != Focus::Review;
                Response { effect, pace: if by_number { Pace::OneKey } else { Pace::Deliberate } }
            }
            (_, Focus::Review) => Effect::None.into(),
            (Message::Key(key), Focus::Page(at)) => {
                let action = self.sheet.rows[at].page.press(&key);
                self.act(at, action)
            }
            (message, Focus::Page(at)) => self.take_result(at, message),
        }
    }

    fn draw(&mut self, view: &View) -> Frame {
        if self.place.plain { self.transcript(view) } else { self.picture(view) }
    }

    fn input_rules(&self) -> InputRules {
        let has_confirm =
            || self.sheet.rows.iter().any(|row| row.page.question.confirm().is_some());
        let rules = match self.focus {
            Focus::Page(at) => self.sheet.rows[at].page.control.input_rules(),
            // Submitting the review gives every yes in it.
            Focus::Review if has_confirm() => {
                InputRules { lines: LineHandling::RejectAnyOfSeveral, ..InputRules::default() }
            }
            Focus::Review => InputRules::default(),
        };
        // In a form, an Enter that was typed ahead would go on to answer the next page.
        InputRules { takes_typed_ahead: rules.takes_typed_ahead && !self.place.in_form, ..rules }
    }

    fn shares_screen(&self) -> bool {
        let mut selects = self.sheet.rows.iter().filter_map(|row| row.page.question.select());
        selects.any(|select| select.choices.snapshot().is_piped)
    }
}
