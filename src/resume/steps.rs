//! Whether a `--once` step is skipped.

use std::collections::{HashMap, HashSet};

use super::memory::{Mark, entries};
use super::setup::{Basis, Dependent};
use super::{
    Background, Change, Comparison, EarlierAttempt, Invalidation, Keys, Memory, Slot, Try,
};
use crate::digest::Digest;

/// A step as the running attempt comes to it.
#[derive(Clone, Copy)]
pub struct Starting<'a> {
    pub name: Digest,
    pub keys: Keys,
    pub basis: &'a Basis,
    /// The running attempt has used its name before.
    pub is_name_reused: bool,
}

/// What is saved in the step's own slot or, if that is empty, under its name.
#[derive(Clone, Copy)]
pub struct SavedStep<'a> {
    pub slot: Slot,
    pub state: StepState,
    pub likeness: Likeness,
    pub invalidation: Option<Invalidation>,
    /// This is `None` if its setup is not known.
    pub basis: Option<&'a Basis>,
    /// Somebody has said that it stands for whatever command comes under its name.
    pub fits_any_command: bool,
    /// It has just been marked as done by hand, whatever has been changed along with that.
    pub is_new_mark: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepState {
    Finished,
    Failed,
    /// A signal or a crash has ended it.
    CutOff,
}

/// How a saved step differs from the one that is starting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    Same,
    OtherKeys,
    OtherCommand,
    OtherFolder,
    /// The command is the same, and only one of the two has a key.
    KeyAddedOrDropped,
    /// The command is the same, but it is inside another step or script.
    OtherEnclosure,
    /// All is the same but its name, which no attempt has used yet.
    OtherName,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Plan {
    Run(WhyRun),
    Skip,
    /// Nobody can tell whether its work was done, so somebody must decide.
    WasCutOff,
    /// Its work may no longer be what the script wants, so somebody must decide.
    OutOfDate(Vec<Change>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhyRun {
    /// Nothing that has finished stands for it.
    NotDone,
    Forgotten,
    OtherKeys,
    /// An answer before it has changed, and its command or its folder with that.
    OtherAnswer,
}

entries! {
    Overwritten(Slot) -> Mark;
    NameUsedTwice(Digest) -> Mark;
    /// The step for which the last attempt that has used this name has first used it.
    FirstUse(Digest) -> Slot;
    /// The latest finished step with this command.
    FinishedWith(Digest) -> Slot;
}

/// Returns the slot of the step that may stand for one of this name whose own slot is empty.
pub fn namesake(memory: &mut dyn Memory, name: Digest) -> Option<Slot> {
    memory.get(FirstUse(name)).filter(|&slot| !Comparison(memory).has_come_to(slot))
}

/// Returns the slot of a finished step that may have been given this new name.
pub fn before_renaming(memory: &mut dyn Memory, name: Digest, command: Digest) -> Option<Slot> {
    let slot = memory.get(FinishedWith(command)).filter(|_| !memory.has(FirstUse(name)))?;
    (!Comparison(memory).has_come_to(slot)).then_some(slot)
}

pub fn plan(memory: &mut dyn Memory, run: Background, step: Starting, saved: SavedStep) -> Plan {
    let is_own = matches!(saved.likeness, Likeness::Same | Likeness::OtherName);
    let lapse = saved.invalidation.map(Invalidation::as_change);
    match saved.state {
        StepState::Failed => return Plan::Run(WhyRun::NotDone),
        _ if lapse == Some(None) => return Plan::Run(WhyRun::Forgotten),
        StepState::CutOff if is_own => return Plan::WasCutOff,
        StepState::CutOff => return Plan::Run(WhyRun::NotDone),
        StepState::Finished => {}
    }
    // A name that stands for one thing is like a file: the latest keys are the ones that it holds.
    let stands_for_one = !step.is_name_reused && !memory.has(NameUsedTwice(step.name));
    let is_overwritten = memory.has(Overwritten(saved.slot));
    if !is_own && (step.is_name_reused || !stands_for_one && !saved.fits_any_command) {
        return Plan::Run(WhyRun::NotDone);
    } else if saved.is_new_mark {
        return Plan::Skip;
    } else if saved.likeness == Likeness::OtherKeys
        || is_overwritten && step.keys != Keys::None && stands_for_one
    {
        return Plan::Run(WhyRun::OtherKeys);
    }

    let mut comparison = Comparison(memory);
    let other_values = comparison.other_values_before_step(saved.slot);
    let of_setup = saved.basis.map_or_else(Vec::new, |basis| {
        let (slot, keys) = (saved.slot, step.keys);
        let finished = Dependent { slot, basis, keys, is_step: true, heeds_keep: true };
        run.log.changes(finished, step.basis, run.exceptions)
    });
    let has_other_answer = !other_values.is_empty() || of_setup.contains(&Change::Arguments);
    if has_other_answer && matches!(saved.likeness, Likeness::OtherCommand | Likeness::OtherFolder)
    {
        return Plan::Run(WhyRun::OtherAnswer);
    }
    let mut changes = Vec::from_iter(saved.own_change());
    changes.extend(is_overwritten.then_some(Change::Overwritten(saved.slot)));
    changes.extend(match (lapse.flatten(), step.keys) {
        (Some(lapse), _) => vec![lapse],
        (None, Keys::None) => comparison.replaced_before_step(saved.slot),
        (None, _) if saved.basis.is_some() => other_values,
        (None, _) => Vec::new(),
    });
    changes.extend(of_setup);
    if changes.is_empty() { Plan::Skip } else { Plan::OutOfDate(changes) }
}

impl SavedStep<'_> {
    fn own_change(&self) -> Option<Change> {
        match self.likeness {
            _ if self.fits_any_command => None,
            Likeness::Same | Likeness::OtherKeys => None,
            Likeness::OtherCommand => Some(Change::Command(self.slot)),
            Likeness::OtherFolder => Some(Change::Folder(self.slot)),
            Likeness::KeyAddedOrDropped => Some(Change::KeyAddedOrDropped(self.slot)),
            Likeness::OtherEnclosure => Some(Change::Enclosure(self.slot)),
            Likeness::OtherName => Some(Change::Name(self.slot)),
        }
    }
}

pub(super) fn add_attempts(memory: &mut dyn Memory, attempts: &[EarlierAttempt]) {
    for (index, later) in attempts.iter().enumerate() {
        let (mut names, mut ran) = (HashSet::new(), HashMap::<_, Vec<_>>::new());
        for used in &later.tries {
            if used.is_first && !names.insert(used.name) {
                memory.mark(NameUsedTwice(used.name));
            } else if let Some(slot) = used.slot {
                memory.set(FirstUse(used.name), slot);
            }
            if used.slot.is_none_or(|slot| !later.skipped.contains(&slot)) {
                ran.entry(used.name).or_default().push(used);
            }
        }
        for (item, step) in &later.steps {
            step.command.iter().for_each(|&command| memory.set(FinishedWith(command), item.slot));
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
