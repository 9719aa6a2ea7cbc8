//! The pages of a panel: which of them are to be asked, and what has been entered on each.

use std::ops::{Index, IndexMut};

use crate::question::{Progress, Question, Reply, Value};
use crate::style::Line;
use crate::widgets::control::Placement;
use crate::widgets::page::{Page, title};

/// Whether the panel is to ask a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Need {
    Ask,
    /// Another source has answered it. It is not shown, but later conditions see its value.
    AnsweredElsewhere(Value),
    Skipped,
}

#[derive(Default)]
pub enum Entered {
    #[default]
    Nothing,
    /// What Tab has kept, or what was filled in on a resume. It does not count on a timeout.
    Draft(Reply),
    /// The person has given this answer with Enter or its key.
    Confirmed(Reply),
}

impl Entered {
    pub fn reply(&self) -> Option<&Reply> {
        match self {
            Self::Nothing => None,
            Self::Draft(reply) | Self::Confirmed(reply) => Some(reply),
        }
    }
}

pub struct PageState<'q> {
    pub page: Page<'q>,
    pub need: Need,
    pub entered: Entered,
}

pub struct Pages<'q>(Vec<PageState<'q>>);

impl<'q> Pages<'q> {
    pub fn new(questions: &'q [Question], needs: Vec<Need>, placement: Placement) -> Self {
        let state = |(question, need)| PageState {
            page: Page::new(question, placement),
            need,
            entered: Entered::Nothing,
        };
        Self(questions.iter().zip(needs).map(state).collect())
    }

    pub fn questions(&self) -> impl Iterator<Item = &'q Question> {
        self.0.iter().map(|state| state.page.question)
    }

    /// Returns the questions that are to be asked and whose conditions hold, given what has been
    /// entered so far.
    pub fn shown(&self) -> Vec<usize> {
        let (mut progress, mut shown) = (Vec::<Progress>::new(), Vec::new());
        for (index, state) in self.0.iter().enumerate() {
            let applies = state.page.question.applies(|earlier| progress[earlier]);
            progress.push(match (&state.need, applies) {
                (Need::Skipped, _) | (_, Some(false)) => Progress::Skipped,
                (_, None) => Progress::Undecided,
                (Need::AnsweredElsewhere(value), _) => Progress::Answered(value),
                (Need::Ask, _) => {
                    shown.push(index);
                    state
                        .entered
                        .reply()
                        .map_or(Progress::Undecided, |it| Progress::Answered(&it.value))
                }
            });
        }
        shown
    }

    pub fn first_unanswered(&self) -> Option<usize> {
        self.shown().into_iter().find(|&index| self[index].entered.reply().is_none())
    }

    /// Returns the name of a question on its tab and in the review.
    pub fn header(&self, index: usize) -> Line {
        let question = self[index].page.question;
        title(question.header.as_deref().unwrap_or(question.name()))
    }

    /// Returns an answer as it may be shown.
    pub fn answer_text(&self, index: usize) -> Option<String> {
        let PageState { page, entered, .. } = &self[index];
        entered.reply().map(|reply| page.question.show_labels(reply))
    }
}

impl<'q> Index<usize> for Pages<'q> {
    type Output = PageState<'q>;

    fn index(&self, index: usize) -> &Self::Output {
        &self.0[index]
    }
}

impl IndexMut<usize> for Pages<'_> {
    fn index_mut(&mut self, index: usize) -> &mut Self::Output {
        &mut self.0[index]
    }
}
