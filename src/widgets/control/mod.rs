//! A control takes the answer to one question. A single prompt and a form's page use the same ones.

mod browser;
mod choice_order;
mod confirm;
mod input;
mod pause;
mod plain_select;
mod select;

use super::text_field::{Edit, TextField};
use super::{InputRules, Job, Message, TrailingKeys};
use crate::keys::Key;
use crate::question::{Confirm, ConfirmKind, Kind, Question, Reply, Select, Verdict};
use crate::style::{Line, Size, Theme};
use crate::text::Bytes;
use crate::text::long_text::LongText;

pub trait Control {
    fn press(&mut self, key: &Key) -> Action;

    /// Takes a message that is not a key, such as the result of an [`Action::Edit`].
    fn receive(&mut self, _: Message) -> Action {
        Action::Ignored
    }

    /// Tells the control that its answer has failed validation.
    fn rejected(&mut self) {}

    /// Tells the control that its answer has passed validation.
    fn accepted(&mut self) {}

    /// Takes in the choices and results that have arrived. It returns [`Action::NextLine`] if plain
    /// mode has more to print.
    fn refresh(&mut self) -> Action {
        Action::Ignored
    }

    fn take_job(&mut self) -> Option<Job> {
        None
    }

    fn input_rules(&self) -> InputRules {
        InputRules::default()
    }

    /// Says whether the person has typed something that rules out taking the default for them.
    fn contradicts_default(&self) -> bool {
        false
    }

    /// Returns what has been entered so far, which a form keeps when Tab turns the page.
    fn draft(&self) -> Option<Verdict<Reply>>;

    /// Enters an answer that the person gave before the form was interrupted.
    fn restore(&mut self, reply: &Reply);

    /// Starts on these choices, in place of the default, once they have arrived.
    fn start_on_choices(&mut self, _: &[Bytes]) {}

    /// Takes away the default and the initial answer, so that Enter alone answers nothing.
    fn start_unmarked(&mut self) {}

    /// Shows or hides the button Keep.
    fn offer_keep(&mut self, _: bool) {}

    fn input_line(&self) -> InputLine<'_>;

    fn body(&mut self, _: &Theme, _: Size) -> Body {
        Body::default()
    }

    /// Says how many choices match, or where the cursor is in a list that does not fit.
    fn counter(&self, _: &Theme) -> Option<String> {
        None
    }

    /// Returns the preview of the current choice, for the viewer.
    fn preview_text(&self) -> Option<LongText> {
        None
    }

    /// Names the keys that apply now, the most needed first. Esc is added by the page.
    fn hints(&self, theme: &Theme) -> Vec<String>;

    /// Returns what the line that the prompt leaves should add to the answer.
    fn remark(&self) -> Option<&'static str> {
        None
    }

    /// Returns what Esc does, if that is not to cancel the question.
    fn escape_hint(&self) -> Option<&'static str> {
        None
    }
}

/// What a key has done to a control.
pub enum Action {
    Ignored,
    Changed,
    /// Like `Changed`, and plain mode prints the body and starts a new line.
    NextLine,
    /// The key must wait until the filter has caught up.
    NotReady,
    Reject(String),
    /// The text is over the limit. The keys that follow must not submit the part that did fit.
    Overflow(String),
    Answer(Reply, TrailingKeys),
    /// The answer is no for good, and the control goes on to take the reason.
    AskForFeedback(TrailingKeys),
    Cancel,
    /// The saved answer is to stand despite what has changed.
    Keep,
    Edit(String),
    Complete(String),
    /// Text that is only part of an answer is to be matched against the question's pattern.
    MatchPattern(Bytes),
}

impl Action {
    pub fn submit(verdict: Verdict<Reply>) -> Self {
        verdict.map_or_else(Self::Reject, |reply| Self::Answer(reply, TrailingKeys::Keep))
    }
}

impl From<Edit> for Action {
    fn from(edit: Edit) -> Self {
        match edit {
            Edit::Ignored => Self::Ignored,
            Edit::Done => Self::Changed,
            Edit::PasteTooLong(reason) => Self::Reject(reason),
            Edit::TextTooLong(reason) => Self::Overflow(reason),
        }
    }
}

/// The line on which the person types.
#[derive(Default)]
pub struct InputLine<'a> {
    /// A second question that takes over the line, such as "Type it again".
    pub follow_up: Option<&'static str>,
    pub default_hint: DefaultHint,
    pub field: Option<&'a TextField>,
    /// The text that is shown while the field is empty.
    pub placeholder: Option<&'a str>,
}

/// What the input line says about the answer that a bare Enter gives.
#[derive(Default)]
pub enum DefaultHint {
    #[default]
    None,
    YesNo(Option<bool>),
    Text(String),
}

/// The rows under the question.
#[derive(Default)]
pub struct Body {
    pub rows: Vec<Line>,
    /// The row and column of the cursor, if it is here and not on the input line.
    pub cursor: Option<(usize, usize)>,
}

impl Body {
    pub fn prepend(&mut self, rows: Vec<Line>) {
        self.cursor = self.cursor.map(|(row, column)| (row + rows.len(), column));
        self.rows.splice(0..0, rows);
    }
}

/// Where a control is shown.
#[derive(Clone, Copy)]
pub struct Placement {
    pub plain: bool,
    pub in_form: bool,
}

pub fn for_question(question: &Question, placement: Placement) -> Box<dyn Control + '_> {
    match &question.kind {
        Kind::Confirm(Confirm { kind: ConfirmKind::Pause { .. }, .. }) => {
            Box::new(pause::PauseControl)
        }
        Kind::Confirm(kind) => Box::new(confirm::ConfirmControl::new(question, kind, placement)),
        Kind::Input(kind) => match &kind.rules.path {
            Some(rule) => {
                Box::new(browser::Browser::new(question, kind.initial.as_deref(), rule, placement))
            }
            None => Box::new(input::InputControl::new(question, kind, placement)),
        },
        Kind::Select(kind) => select_control(question, kind, placement),
    }
}

fn select_control(question: &Question, select: &Select, placement: Placement) -> Box<dyn Control> {
    match placement.plain {
        true => Box::new(plain_select::PlainSelect::new(question, select)),
        false => Box::new(select::SelectControl::new(question, select, placement)),
    }
}

fn hints<const N: usize>(hints: [&str; N]) -> Vec<String> {
    hints.map(str::to_owned).into()
}

/// Returns the label of the row that opens a field for a custom answer.
fn custom_answer_label(theme: &Theme) -> String {
    format!("Write my own answer{}", theme.marks.ellipsis)
}
