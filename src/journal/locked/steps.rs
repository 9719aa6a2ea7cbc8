//! Counting steps, and saving and skipping them.

use super::LockedAttempt;
use super::folders::in_folder;
use crate::digest::{Digest, Digester};
use crate::error::Result;
use crate::journal::attempt_state::{Counter, Pointer};
use crate::journal::record::{
    Event, Record, Slot, StepEnd, StepIdentity, StepOutcome, slot_of, step_name_digest,
};
use crate::journal::{Durability, Saved};
use crate::resume::setup::Basis;
use crate::resume::steps::{self, Likeness, Plan, SavedStep, Starting, StepState};
use crate::resume::{Comparison, Fact, Invalidation};
use crate::system::secrets;

/// A step's place in the attempt.
#[derive(Clone, Copy)]
pub struct StepClaim {
    pub slot: Slot,
    pub identity: StepIdentity,
    /// A step of its name has been marked as done by hand.
    pub may_be_done_by_hand: bool,
    name: Digest,
    is_name_reused: bool,
}

/// The latest try that is saved for a step, or for a like one that may stand for it.
pub struct SavedTry {
    pub slot: Slot,
    pub saved: Saved<Record>,
    pub likeness: Likeness,
}

impl LockedAttempt<'_> {
    /// Counts a step as started. `keys` is the digest of its `--key` and `--key-file`.
    pub fn claim_step(
        &mut self,
        name: &str,
        command: Digest,
        keys: Option<Digest>,
        has_key_file: bool,
    ) -> Result<StepClaim> {
        self.state.set_slot(Pointer::LatestNo, None)?;
        let stored_name = secrets::mask(name);
        let is_name_reused = self.state.increment(Counter::StepUses(&stored_name))? > 1;
        let anywhere =
            Digester::new("step").add(self.attempt.token.scope).add(name).add(command).finish();
        let folder = self.folder()?;
        let mut slot = self.claim_slot(name, in_folder(anywhere, folder), keys)?;
        if self.has_old_slots()? {
            let old = self.claim_slot(name, anywhere, keys)?;
            if self.takes_old_slot(old, slot, folder)? {
                slot = old;
            }
        }
        // With the run's id in them, these digests differ from run to run.
        let in_run =
            |it| Digester::new("command in run").add(self.attempt.run.id()).add(it).finish();
        let identity = StepIdentity {
            command: in_run(command),
            name_use: None,
            has_key: keys.is_some(),
            has_key_file,
            keys: keys.map(in_run),
            folder: Some(folder),
            place: Some(slot),
        };
        let may_be_done_by_hand = self.state.count(Counter::DoneByHand(&stored_name))? > 0;
        let name = step_name_digest(&stored_name);
        Ok(StepClaim { slot, identity, may_be_done_by_hand, name, is_name_reused })
    }

    fn claim_slot(&mut self, name: &str, identity: Digest, keys: Option<Digest>) -> Result<Slot> {
        match keys {
            Some(keys) => self.claim_slot_with_keys(name, identity, keys),
            None => Ok(slot_of(identity, self.state.increment(Counter::Occurrence(identity))?)),
        }
    }

    /// The slots of a step with keys are numbered, and it takes the first that is free.
    fn claim_slot_with_keys(&mut self, name: &str, identity: Digest, keys: Digest) -> Result<Slot> {
        let name_in_scope =
            Digester::new("step name").add(self.attempt.token.scope).add(name).finish();
        let numbered = |number| {
            let name_use = slot_of(name_in_scope, number);
            Digester::new("step with inputs").add(name_use).add(identity).add(keys).finish()
        };
        let occurrence = self.state.increment(Counter::Occurrence(numbered(0)))?;
        if let Some(slot) = self.claim_positional_slot(name, numbered)? {
            return Ok(slot);
        }
        let mut number = occurrence;
        while self.state.increment(Counter::Occurrence(numbered(number)))? > 1 {
            number += 1;
        }
        Ok(numbered(number))
    }

    pub fn saved_try(&mut self, claim: StepClaim) -> Result<Option<SavedTry>> {
        if let Some(saved) = self.saved(claim.slot)? {
            return Ok(Some(SavedTry { slot: claim.slot, saved, likeness: Likeness::Same }));
        }
        let Some(slot) = self.state.apply(|memory| steps::namesake(memory, claim.name))? else {
            return self.try_under_other_name(claim);
        };
        Ok(self.saved(slot)?.and_then(|saved| {
            let likeness = likeness(saved.record.step()?.identity?, claim.identity);
            Some(SavedTry { slot, saved, likeness })
        }))
    }

    fn try_under_other_name(&mut self, claim: StepClaim) -> Result<Option<SavedTry>> {
        let StepClaim { name, identity: now, .. } = claim;
        let slot = self.state.apply(|memory| steps::before_renaming(memory, name, now.command))?;
        let Some(slot) = slot else { return Ok(None) };
        let is_alike = |saved: &Saved<Record>| {
            let then = saved.record.step().and_then(|step| step.identity);
            then.is_some_and(|then| (then.keys, then.folder) == (now.keys, now.folder))
        };
        let saved = self.saved(slot)?.filter(is_alike);
        Ok(saved.map(|saved| SavedTry { slot, saved, likeness: Likeness::OtherName }))
    }

    /// Decides what becomes of a step for which a try is saved.
    pub fn plan_step(&mut self, claim: StepClaim, found: &SavedTry, basis: &Basis) -> Result<Plan> {
        let end = found.saved.record.step_end();
        let saved = SavedStep {
            slot: found.slot,
            state: match end.map(|end| end.outcome) {
                Some(StepOutcome::Succeeded | StepOutcome::Skipped) => StepState::Finished,
                Some(StepOutcome::Failed) => StepState::Failed,
                Some(StepOutcome::CutOff) | None => StepState::CutOff,
            },
            likeness: found.likeness,
            invalidation: found.saved.invalidation,
            basis: end.and_then(|end| end.basis.as_ref()),
            fits_any_command: end.is_some_and(|end| end.fits_any_command),
            is_new_mark: end.is_some_and(StepEnd::is_new_mark),
        };
        let StepClaim { name, is_name_reused, identity, .. } = claim;
        let step = Starting { name, keys: identity.kind_of_keys(), basis, is_name_reused };
        self.compare(|memory, run| steps::plan(memory, run, step, saved))
    }

    /// Takes away the mark of a step without `--once` that is to run after all.
    pub fn forget_step(&self, slot: Slot) -> Result<()> {
        self.invalidate(Invalidation::Forgotten, vec![slot])
    }

    /// Says whether this attempt has skipped any of these steps.
    pub fn has_skipped_any(&mut self, steps: &[Slot]) -> Result<bool> {
        self.state.apply(|memory| steps.iter().any(|&step| Comparison(memory).has_skipped(step)))
    }

    /// Notes that the script gets the result of a finished step without running it.
    pub fn skip_step(&mut self, end: &StepEnd) -> Result<()> {
        let Some(fact) = end.fact() else { return Ok(()) };
        self.state.apply(|memory| Comparison(memory).skip(fact))?;
        self.record_replay(fact.slot, None)
    }

    pub fn end_step(&mut self, end: StepEnd) -> Result<()> {
        match (end.fact(), end.step.slot) {
            (Some(fact), _) if end.outcome == StepOutcome::Skipped => {
                self.state.apply(|memory| Comparison(memory).skip(fact))?;
            }
            (Some(fact), _) => self.receive(fact)?,
            (None, Some(slot)) => self.receive(Fact::nothing(slot))?,
            (None, None) => {}
        }
        let durability = Durability::of_step(&end.step);
        self.journal.append(&Record::now(Event::StepEnd(Box::new(end))), durability)
    }
}

fn likeness(then: StepIdentity, now: StepIdentity) -> Likeness {
    let is_same_command = then.command == now.command;
    if is_same_command && then.has_key != now.has_key {
        Likeness::KeyAddedOrDropped
    } else if (then.has_key, then.keys) != (now.has_key, now.keys) {
        Likeness::OtherKeys
    } else if then.folder.is_some_and(|folder| Some(folder) != now.folder) {
        Likeness::OtherFolder
    } else if is_same_command {
        Likeness::OtherEnclosure
    } else {
        Likeness::OtherCommand
    }
}
