//! Whether a `--once` step is skipped.

use std::collections::{HashMap, HashSet};

use super::memory::{Mark, entries};
use super::{Comparison, EarlierAttempt, Invalidation, Memory, Slot, Try};
use crate::digest::Digest;

/// What is saved in a step's slot.
#[derive(Clone, Copy)]
pub struct SavedStep {
    pub slot: Slot,
    pub name: Digest,
    pub state: StepState,
    pub invalidation: Option<Invalidation>,
    /// It has `--key` or `--key-file`, so it depends on nothing before it.
    pub has_key: bool,
    /// The running attempt has used its name before.
    pub is_name_reused: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepState {
    Finished,
    Failed,
    /// A signal or a crash has ended it.
    CutOff,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plan {
    /// The step runs, for this reason.
    Run(&'static str),
    Skip,
    /// Nobody can tell whether its work was done, so somebody must decide.
    WasCutOff,
    /// Its work may no longer be what the script wants, so somebody must decide.
    OutOfDate(Outdated),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outdated {
    /// The answer or step in this slot came before it, and has been replaced.
    Replaced(Option<Slot>),
    AnswerForgotten,
    /// An attempt in between ran another command under its name.
    Overwritten,
}

entries! {
    Overwritten(Slot) -> Mark;
    NameUsedTwice(Digest) -> Mark;
}

pub fn plan(memory: &mut dyn Memory, saved: SavedStep) -> Plan {
    match (saved.state, saved.invalidation) {
        (StepState::Failed, _) => return Plan::Run("it failed last time"),
        (_, Some(Invalidation::AnswerChanged)) => return Plan::OutOfDate(Outdated::Replaced(None)),
        (_, Some(Invalidation::EarlierAnswerForgotten)) => {
            return Plan::OutOfDate(Outdated::AnswerForgotten);
        }
        (_, Some(_)) => return Plan::Run("it was forgotten"),
        (StepState::CutOff, None) => return Plan::WasCutOff,
        (StepState::Finished, None) => {}
    }
    if memory.has(Overwritten(saved.slot)) {
        // A name that stands for one thing is like a file: the latest keys are the ones it holds.
        let stands_for_one = !saved.is_name_reused && !memory.has(NameUsedTwice(saved.name));
        return match saved.has_key && stands_for_one {
            true => Plan::Run("it last ran with other inputs"),
            false => Plan::OutOfDate(Outdated::Overwritten),
        };
    } else if saved.has_key {
        return Plan::Skip;
    }
    let replaced = Comparison(memory).replaced_before_step(saved.slot);
    replaced.map_or(Plan::Skip, |slot| Plan::OutOfDate(Outdated::Replaced(Some(slot))))
}

pub(super) fn add_attempts(memory: &mut dyn Memory, attempts: &[EarlierAttempt]) {
    for (index, later) in attempts.iter().enumerate() {
        let (mut names, mut ran) = (HashSet::new(), HashMap::<_, Vec<_>>::new());
        for used in &later.tries {
            if used.is_first && !names.insert(used.name) {
                memory.mark(NameUsedTwice(used.name));
            }
            if used.slot.is_none_or(|slot| !later.skipped.contains(&slot)) {
                ran.entry(used.name).or_default().push(used);
            }
        }
        let passed = later.passed();
        for owner in &attempts[..index] {
            for (item, step) in owner.steps.iter().filter(|(item, _)| !passed(item.slot, owner)) {
                if ran.get(&step.name).into_iter().flatten().any(|other| is_another(step, other)) {
                    memory.mark(Overwritten(item.slot));
                }
            }
        }
    }
}

fn is_another(finished: &Try, later: &Try) -> bool {
    let has_other_keys = finished.has_key && later.slot.is_some();
    later.command.is_some()
        && later.slot != finished.slot
        && (has_other_keys || later.command != finished.command)
}
