//! The state of a panel's questions: which are to be asked, and what has been entered.

use super::control::Place;
use super::page::Page;
use crate::question::{Progress, Question, Reply, Value};

/// What a question is to the panel, as far as other sources have settled that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Open,
    /// Not shown, but other questions' conditions see its value.
    Settled(Value),
    Skipped,
}

pub struct Row<'q> {
    pub page: Page<'q>,
    pub role: Role,
    pub answer: Option<Reply>,
    /// The answer was given with Enter or its key, and is not just a draft that Tab kept.
    pub confirmed: bool,
}

pub struct Sheet<'q> {
    pub rows: Vec<Row<'q>>,
}

impl<'q> Sheet<'q> {
    pub fn new(questions: &'q [Question], roles: Vec<Role>, place: Place) -> Self {
        let row = |(question, role)| Row {
            page: Page::new(question, place),
            role,
            answer: None,
            confirmed: false,
        };
        Self { rows: questions.iter().zip(roles).map(row).collect() }
    }

    /// The open questions whose conditions hold, given what has been entered so far.
    pub fn shown(&self) -> Vec<usize> {
        let (mut progress, mut shown) = (Vec::<Progress>::new(), Vec::new());
        for (at, row) in self.rows.iter().enumerate() {
            progress.push(
                match (&row.role, row.page.question.applies(|earlier| progress[earlier])) {
                    (Role::Skipped, _) | (_, Some(false)) => Progress::Skipped,
                    (_, None) => Progress::Undecided,
                    (Role::Settled(value), _) => Progress::Answered(value),
                    (Role::Open, _) => {
                        shown.push(at);
                        row.answer
                            .as_ref()
                            .map_or(Progress::Undecided, |reply| Progress::Answered(&reply.value))
                    }
                },
            );
        }
        shown
    }

    pub fn first_unanswered(&self) -> Option<usize> {
        self.shown().into_iter().find(|&at| self.rows[at].answer.is_none())
    }

    /// What a tab or the review calls a question.
    pub fn header(&self, at: usize) -> String {
        let question = self.rows[at].page.question;
        super::page::title(question.header.as_deref().unwrap_or(question.name()))
    }

    /// An answer as it may be shown.
    pub fn answer_text(&self, at: usize) -> Option<String> {
        let Row { page, answer, .. } = &self.rows[at];
        answer.as_ref().map(|reply| page.question.show_labels(reply))
    }
}
