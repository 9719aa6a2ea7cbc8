//! What takes the answer to one question. A single prompt and a form's page use the same ones.

use super::field::Field;

use super::{InputRules, Message, Pace, Theme};
use crate::process::helper::Verdict;
use crate::question::{Bytes, Reply};
use crate::terminal::{Key, Size};

pub trait Control {
    fn press(&mut self, key: &Key) -> Action;

    /// Takes a message that is not a key, such as the result of an [`Action::Edit`].
    fn receive(&mut self, _: Message) -> Action {
        Action::Ignored
    }

    fn input_rules(&self) -> InputRules {
        InputRules::default()
    }

    /// Says whether the person has typed something that rules out taking the default for them.
    fn contradicts_default(&self) -> bool {
        false
    }

    /// Its answer has been turned down.
    fn rejected(&mut self) {}

    /// Its answer has passed validation.
    fn accepted(&mut self) {}

    /// Takes in what has arrived meanwhile, and says whether plain mode has more to print.
    fn refresh(&mut self) -> bool {
        false
    }

    /// What has been entered so far, which Tab keeps.
    fn draft(&self) -> Option<Verdict<Reply>>;

    fn head(&self) -> Head<'_>;

    fn body(&mut self, _: &Theme, _: Size) -> Body {
        Body::default()
    }

    /// The keys that apply now, the most needed first.
    fn hints(&self, theme: &Theme) -> Vec<String>;
}

pub enum Action {
    Ignored,
    Changed,
    /// Changed so that plain mode goes on with the body and a new line.
    Advanced,
    Later,
    Reject(String),
    /// Text past the limit. What follows it, an Enter above all, must not submit the part before.
    Overflow(String),
    Answer(Reply, Pace),
    /// A no that is final, although its reason is still to come.
    Refuse(Pace),
    Cancel,
    Edit(String),
    Complete(String),
    /// Text that is only part of an answer is to be matched against the question's pattern.
    MatchPattern(Bytes),
}

impl Action {
    pub fn submit(verdict: Verdict<Reply>) -> Self {
        verdict.map_or_else(Self::Reject, |reply| Self::Answer(reply, Pace::Deliberate))
    }
}

/// The line on which the person types. All of its texts are safe.
#[derive(Default)]
pub struct Head<'a> {
    /// A second question that takes over the line: "What should be done differently?"
    pub follow_up: Option<&'static str>,
    pub cue: Cue,
    pub field: Option<&'a Field>,
    /// Shown while the field is empty.
    pub placeholder: Option<String>,
}

#[derive(Default)]
pub enum Cue {
    #[default]
    None,
    /// With the default.
    YesNo(Option<bool>),
    Default(String),
}

/// The rows under the question.
#[derive(Default)]
pub struct Body {
    pub rows: Vec<String>,
    /// If the cursor is here rather than in the head.
    pub cursor: Option<(usize, usize)>,
}

/// Where a control stands.
#[derive(Clone, Copy)]
pub struct Place {
    pub plain: bool,
    pub in_form: bool,
}

pub fn hints<const N: usize>(hints: [&str; N]) -> Vec<String> {
    hints.map(str::to_owned).into()
}
