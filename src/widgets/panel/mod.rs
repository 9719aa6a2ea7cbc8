//! One or more questions on one panel. A single prompt is a form of one.

mod draw;

use super::control::{Action, Place};
use super::field::Field;
use super::page::Extent;
pub use super::page::title;
pub use super::sheet::Role;
use super::sheet::Sheet;
use super::{Effect, Message, Pace, Response, View, Widget};
use crate::question::{Entry, Kind, Question, Reply, Value};
use crate::terminal::{Frame, Key};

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

pub struct Panel<'q> {
    sheet: Sheet<'q>,
    place: Place,
    has_review: bool,
    focus: Focus,
    /// An answer whose `--check` is running.
    checking: Option<Reply>,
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

    fn tab(&mut self, key: &Key) {
        let mut before = usize::MAX;
        if let Focus::Page(at) = self.focus {
            before = at;
            let row = &mut self.sheet.rows[at];
            match row.page.control.draft() {
                Some(Ok(draft)) if row.answer.as_ref() == Some(&draft) => {}
                Some(Ok(draft)) => (row.answer, row.confirmed) = (Some(draft), false),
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
        let shown = self.sheet.shown();
        let page = match (key, self.focus) {
            (Key::Tab, Focus::Page(at)) => return self.turn_to(self.next_after(at)),
            (Key::Tab, Focus::Review) => shown.first(),
            _ => shown.iter().rfind(|&&at| at < before),
        };
        if let Some(&at) = page {
            self.turn_to(Focus::Page(at));
        }
    }

    fn review(&mut self, key: &Key) -> Effect<'q, Report> {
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

    fn act(&mut self, at: usize, action: Action) -> Response<'q, Report> {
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
            Action::Complete(text) => Effect::Complete(text),
            Action::Advanced => {
                self.next_round(Extent::Body);
                Effect::None
            }
            Action::Reject(reason) | Action::Overflow(reason) => {
                (row.page.error, row.page.error_stays) =
                    (Some(reason), self.checking.take().is_some());
                row.page.control.rejected();
                self.next_round(Extent::Error);
                Effect::None
            }
            Action::Refuse(pace) => {
                (row.answer, row.confirmed) = (Some(Reply::of(Value::Bool(false))), true);
                self.next_round(Extent::Body);
                return Response { effect: Effect::Report(Report::Refused), pace };
            }
            Action::Answer(reply, pace) => match (reply.written(), question.rules()) {
                (Some(text), Some(rules)) if rules.check.is_some() => {
                    let effect = Effect::Check(question, text.clone());
                    self.checking = Some(reply);
                    effect
                }
                _ => return self.accept(at, reply, pace),
            },
        };
        Response { effect, pace }
    }

    fn accept(&mut self, at: usize, reply: Reply, pace: Pace) -> Response<'q, Report> {
        let row = &mut self.sheet.rows[at];
        (row.answer, row.confirmed) = (Some(reply), true);
        if !self.has_review {
            return Response { effect: Effect::Report(Report::Submitted), pace };
        }
        self.turn_to(self.next_after(at));
        Response { effect: Effect::None, pace }
    }
}

impl Widget for Panel<'_> {
    type Report = Report;

    fn handle(&mut self, message: Message) -> Response<'_, Report> {
        match (message, self.focus) {
            (Message::Key(Key::Esc), _) if self.checking.is_some() => {
                Effect::Report(Report::Cancelled).into()
            }
            (Message::Key(_), _) if self.checking.is_some() => Effect::Later.into(),
            (Message::Key(key @ (Key::Tab | Key::BackTab)), _) if self.has_review => {
                self.tab(&key);
                Effect::None.into()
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
            (Message::Checked(verdict), Focus::Page(at)) => {
                match (self.checking.take_if(|_| verdict.is_ok()), verdict) {
                    (_, Err(reason)) => self.act(at, Action::Reject(reason)),
                    (Some(reply), _) => self.accept(at, reply, Pace::Deliberate),
                    (None, _) => Effect::None.into(),
                }
            }
            (message, Focus::Page(at)) => {
                let action = self.sheet.rows[at].page.control.receive(message);
                self.act(at, action)
            }
        }
    }

    fn draw(&mut self, view: &View) -> Frame {
        if self.place.plain { self.transcript(view) } else { self.picture(view) }
    }

    fn takes_typed_ahead(&self) -> bool {
        // Not in a form, where an Enter typed ahead would go on to answer the next page.
        let is_text = |kind: &Kind| matches!(kind, Kind::Input(input) if matches!(input.entry, Entry::Line | Entry::Multiline));
        !self.place.in_form && self.sheet.rows.iter().all(|row| is_text(&row.page.question.kind))
    }
}
