//! Yes or no: by one key, by a line in plain mode, or by a phrase.

use super::control::{Action, Body, Control, Cue, Head, Place, hints};
use super::field::Field;
use super::{Pace, Theme};
use crate::process::helper::Verdict;
use crate::question::{Confirm, Question, Reply, Value};
use crate::terminal::{Key, Size};
use crate::text::{self, units};

pub struct ConfirmControl<'q> {
    confirm: &'q Confirm,
    default: Option<bool>,
    plain: bool,
    field: Field,
    /// The answer is no, and the field now takes the reason.
    explaining: bool,
    /// What was answered before, when a form comes back to it.
    given: Option<bool>,
}

impl<'q> ConfirmControl<'q> {
    pub fn new(question: &Question, confirm: &'q Confirm, Place { plain, .. }: Place) -> Self {
        let default = question.accept_default().ok().flatten().map(|reply| reply.is_yes());
        Self { confirm, default, plain, field: Field::line(plain), explaining: false, given: None }
    }

    fn takes_a_line(&self) -> bool {
        self.plain || self.explaining || self.confirm.phrase.is_some()
    }

    fn on_enter(&self) -> Option<bool> {
        self.given.or(self.default)
    }

    fn answer(&mut self, yes: bool, pace: Pace) -> Action {
        self.given = Some(yes);
        self.explaining = !yes && self.confirm.feedback;
        if self.explaining {
            Action::Refuse(pace)
        } else {
            Action::Answer(Reply::of(Value::Bool(yes)), pace)
        }
    }

    fn explain(&mut self, key: &Key) -> Action {
        let feedback = match key {
            Key::Enter => Some(self.field.text().to_owned()).filter(|text| !text.trim().is_empty()),
            Key::Esc => None,
            Key::Ctrl('d') if self.field.is_empty() => None,
            _ => return self.field.press(key),
        };
        Action::Answer(Reply { feedback, ..Reply::of(Value::Bool(false)) }, Pace::Deliberate)
    }

    fn enter(&mut self) -> Action {
        let line = self.field.take();
        let yes = match &self.confirm.phrase {
            _ if line.is_empty() => self.on_enter(),
            Some(phrase) => Some(line == *phrase),
            None => units::parse_bool(line.as_bytes()),
        };
        match yes {
            Some(yes) => self.answer(yes, Pace::Deliberate),
            None if !line.is_empty() => Action::Reject("answer yes or no".to_owned()),
            None => Action::Advanced,
        }
    }
}

impl Control for ConfirmControl<'_> {
    fn press(&mut self, key: &Key) -> Action {
        match key {
            _ if self.explaining => self.explain(key),
            Key::Esc => Action::Cancel,
            Key::Ctrl('d') if self.field.is_empty() => Action::Cancel,
            Key::Enter => self.enter(),
            _ if self.takes_a_line() => self.field.press(key),
            Key::Char('y' | 'Y') => self.answer(true, Pace::OneKey),
            Key::Char('n' | 'N') => self.answer(false, Pace::OneKey),
            _ => Action::Ignored,
        }
    }

    fn draft(&self) -> Option<Verdict<Reply>> {
        self.on_enter().map(|yes| Ok(Reply::of(Value::Bool(yes))))
    }

    fn head(&self) -> Head<'_> {
        let field = self.takes_a_line().then_some(&self.field);
        match &self.confirm.phrase {
            _ if self.explaining => Head {
                follow_up: Some("What should be done differently?"),
                field,
                ..Head::default()
            },
            Some(_) => Head { field, ..Head::default() },
            None => Head { cue: Cue::YesNo(self.on_enter()), field, ..Head::default() },
        }
    }

    fn body(&mut self, theme: &Theme, size: Size) -> Body {
        let Some(phrase) = self.confirm.phrase.as_ref().filter(|_| !self.explaining) else {
            return Body::default();
        };
        let demand = format!("To say yes, type: {}", text::visible(phrase));
        let rows = text::wrap(&demand, size.columns.saturating_sub(2)).take(size.rows);
        Body { rows: rows.map(|row| format!("  {}", theme.active(row))).collect(), cursor: None }
    }

    fn hints(&self, _: &Theme) -> Vec<String> {
        match self.on_enter().map(units::yes_or_no) {
            _ if self.explaining => hints(["enter send", "esc skip"]),
            _ if self.takes_a_line() => hints(["enter submit", "esc cancel"]),
            Some(answer) => hints(["y/n answer", &format!("enter {answer}"), "esc cancel"]),
            None => hints(["y/n answer", "esc cancel"]),
        }
    }
}
