//! How far each question of a call has come. The resolver and its front ends all read this.

use super::changes::Explanation;
use crate::journal::record::{Asked, Open};
use crate::question::{ForgeApproval, Progress, Question, Reply, Source, Value};
use crate::resume::answers::StandIn;
use crate::resume::{AnswerKind, Reason};
use crate::text::Bytes;

/// An answer that the script gets.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub reply: Reply,
    pub source: Source,
    pub replayed: bool,
    /// For a remote answer, the name that `--by` gave.
    pub by: Option<String>,
    pub approval: Option<ForgeApproval>,
    /// The id of the message that has brought it, if a service has.
    pub message: Option<String>,
}

impl Resolved {
    pub fn new(reply: Reply, source: Source) -> Self {
        Self { reply, source, replayed: false, by: None, approval: None, message: None }
    }
}

pub enum State {
    /// In a form, its turn has not come, because it depends on an earlier question. `expected` is the
    /// answer that it would get now without anybody being asked.
    NotReached {
        expected: Option<Value>,
    },
    /// Only a person or the default can answer it.
    Open,
    Answered(Resolved),
    /// It has ended with an Esc that was supplied or replayed.
    Cancelled,
    /// In a form, its conditions do not hold.
    Skipped,
}

/// A question's line of `--stdin`.
pub enum StdinLine {
    Unread,
    /// The line is `None` if it was empty.
    Read(Option<Bytes>),
}

/// Whether a question's default can be taken.
pub enum DefaultState {
    NotValidated,
    Valid(Reply),
    NotTaken(Objection),
}

/// Why a default is not taken.
#[derive(Clone, Copy)]
pub enum Objection {
    /// When time ran out, the person had typed something else.
    Contradicted,
    /// It is a yes, and a coding agent has started the script.
    Agent,
    /// It is a yes, and the question or a reply to it may have been lost.
    Unheard,
    /// The link to the person may only have stalled.
    Silent,
    /// The question is for its approvers.
    Approvers,
}

/// What is known of a question that was put to people elsewhere, when its time has run out.
/// Of several places, the one that comes last here counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Delivery {
    NotSent,
    /// It was delivered, and nobody has replied.
    Ignored,
    Doubtful,
}

pub struct Doubt {
    pub explanation: Explanation,
    /// If Keep is offered, the answers and steps that it would reuse.
    pub reused: Option<Vec<String>>,
}

pub struct Entry<'q> {
    pub question: &'q Question,
    pub state: State,
    /// How the attempt has counted the question. There is none outside a run.
    pub asked: Option<Asked>,
    /// The ticket under which it can be answered from elsewhere.
    pub ticket: Option<Open>,
    /// Why it is asked although an answer was saved.
    pub reason: Option<Reason>,
    /// If that is because something has changed, what.
    pub doubt: Option<Doubt>,
    /// Where the answer that is saved for it came from, and how it is replayed.
    pub(super) saved: Option<(Source, AnswerKind)>,
    /// Keep would settle all of its changes.
    pub(super) can_be_kept: bool,
    pub(super) was_kept: bool,
    /// How many decisions a person had made in the attempt when it was last judged.
    pub(super) decisions: u64,
    /// What may answer it in place of the person whose answer is withheld.
    pub(super) stand_in: StandIn,
    /// Its yes can only come from the approvers on the forge.
    pub needs_approvers: bool,
    pub(super) file_gap: Option<FileGap>,
    /// The earlier text or choice that its prompt starts with, if that is still valid.
    pub earlier: Option<Reply>,
    /// What was entered for it in a form that has not been submitted.
    pub draft: Option<Reply>,
    pub(super) stdin_line: StdinLine,
    /// What the person has submitted, until the questions before it have been settled.
    pub(super) typed: Option<Reply>,
    pub(super) default: DefaultState,
    pub(super) delivery: Delivery,
}

impl<'q> Entry<'q> {
    pub fn new(question: &'q Question, state: State) -> Self {
        Self {
            question,
            state,
            asked: None,
            ticket: None,
            reason: None,
            doubt: None,
            saved: None,
            can_be_kept: false,
            was_kept: false,
            decisions: 0,
            stand_in: StandIn::Any,
            needs_approvers: false,
            file_gap: None,
            earlier: None,
            draft: None,
            stdin_line: StdinLine::Unread,
            typed: None,
            default: DefaultState::NotValidated,
            delivery: Delivery::NotSent,
        }
    }

    /// Says whether it has a default that can be taken for it.
    pub fn has_usable_default(&self) -> bool {
        self.question.default.is_some() && self.stand_in == StandIn::Any
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, State::Open)
    }

    pub fn resolved(&self) -> Option<&Resolved> {
        if let State::Answered(resolved) = &self.state { Some(resolved) } else { None }
    }

    pub fn progress(&self) -> Progress<'_> {
        match &self.state {
            State::Answered(resolved) => Progress::Answered(&resolved.reply.value),
            State::Skipped => Progress::Skipped,
            State::NotReached { .. } | State::Open | State::Cancelled => Progress::Undecided,
        }
    }
}

/// Why the answers file of an adopted script has no answer to a question that it was meant to answer.
pub(super) enum FileGap {
    /// The script asks it more often than the file has answers for it.
    UsedUp,
    /// An unused entry differs from it only in its numbers or its default. This is the entry that would fit.
    OtherNumbers(String),
}
