//! Decides what becomes of a `--once` step, given what is saved of it. This does no I/O.

use crate::journal::record::{Invalidation, StepOutcome};
use std::fmt::{self, Display};

/// What is saved in the step's slot.
#[derive(Clone, Copy)]
pub struct SavedStep {
    /// This is `None` for a try that started and never ended.
    pub outcome: Option<StepOutcome>,
    pub invalidation: Option<Invalidation>,
    /// Something depends on its stdout, and that was not kept whole.
    pub lacks_stdout: bool,
    /// It has `--key` or `--key-file`.
    pub declares_inputs: bool,
    /// It declares its inputs, and has since succeeded with other ones.
    pub is_superseded: bool,
    /// A later attempt has run another command under its name.
    pub is_overwritten: bool,
    /// A question before it now has another key and another answer.
    pub was_answered_otherwise: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plan {
    /// The step runs, for this reason.
    Run(&'static str),
    Skip,
    /// Nobody can tell whether its work was done, so somebody must decide.
    AskInDoubt(&'static str),
    /// Its work may be out of date. A person decides, and without one it is `unattended`.
    AskIfStale {
        reason: &'static str,
        unattended: Choice,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Again,
    Skip,
}

/// Explains the plan, for `ASK_DEBUG`.
impl Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Run(reason) => write!(out, "run it, since {reason}"),
            Self::Skip => write!(
                out,
                "skip it, since it has succeeded and nothing that it depends on has changed"
            ),
            Self::AskInDoubt(doubt) => write!(out, "ask, since it {doubt}"),
            Self::AskIfStale { reason, .. } => {
                write!(out, "ask a person if there is one, since {reason}")
            }
        }
    }
}

pub fn plan(saved: Option<SavedStep>) -> Plan {
    let Some(saved) = saved else { return Plan::Run("nothing is saved for this command") };
    let stale = |reason, unattended| Plan::AskIfStale { reason, unattended };
    match (saved.outcome, saved.invalidation) {
        (Some(StepOutcome::Failed), _) => Plan::Run("it failed last time"),
        (_, Some(Invalidation::AnswerChanged)) => {
            stale("an answer before it has changed", Choice::Again)
        }
        (_, Some(Invalidation::EarlierAnswerForgotten)) => {
            stale("an answer before it was forgotten", Choice::Again)
        }
        (_, Some(_)) => Plan::Run("it was forgotten"),
        (Some(StepOutcome::CutOff) | None, _) => {
            Plan::AskInDoubt("was cut off, and may have done its work")
        }
        _ if saved.is_superseded => Plan::Run("it last succeeded with other inputs"),
        _ if saved.lacks_stdout => Plan::AskInDoubt("succeeded, but its stdout was not kept"),
        _ if saved.declares_inputs => Plan::Skip,
        _ if saved.is_overwritten => {
            stale("another command has run under its name since", Choice::Skip)
        }
        _ if saved.was_answered_otherwise => {
            stale("a question before it has changed and has a different answer", Choice::Skip)
        }
        _ => Plan::Skip,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DONE: SavedStep = SavedStep {
        outcome: Some(StepOutcome::Succeeded),
        invalidation: None,
        lacks_stdout: false,
        declares_inputs: false,
        is_superseded: false,
        is_overwritten: false,
        was_answered_otherwise: false,
    };

    #[test]
    fn unattended_a_replaced_answer_repeats_a_step_and_a_mere_suspicion_does_not() {
        let replaced = SavedStep { invalidation: Some(Invalidation::AnswerChanged), ..DONE };
        assert!(matches!(plan(Some(replaced)), Plan::AskIfStale { unattended: Choice::Again, .. }));
        let suspect = SavedStep { was_answered_otherwise: true, ..DONE };
        assert!(matches!(plan(Some(suspect)), Plan::AskIfStale { unattended: Choice::Skip, .. }));
    }

    #[test]
    fn declared_inputs_alone_decide() {
        let declared = SavedStep { declares_inputs: true, was_answered_otherwise: true, ..DONE };
        assert_eq!(plan(Some(declared)), Plan::Skip);
        assert!(matches!(plan(Some(SavedStep { is_superseded: true, ..declared })), Plan::Run(_)));
    }
}
