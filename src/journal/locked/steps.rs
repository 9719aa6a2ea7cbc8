//! Counting steps, and saving and skipping them.

use super::LockedAttempt;
use crate::digest::{Digest, Digester};
use crate::error::Result;
use crate::journal::attempt_state::{Counter, Pointer};
use crate::journal::record::{Event, Record, Slot, StepEnd, StepIdentity, StepOutcome, slot_of};
use crate::journal::{Durability, Saved};
use crate::resume::steps::{self, Plan, SavedStep, StepState};
use crate::resume::{Comparison, Fact};
use crate::system::secrets;

/// A step's place in the attempt.
#[derive(Clone, Copy)]
pub struct StepClaim {
    pub slot: Slot,
    pub identity: StepIdentity,
    is_name_reused: bool,
}

impl LockedAttempt<'_> {
    /// Counts a step as started. `inputs` is the digest of its `--key` and `--key-file`.
    pub fn claim_step(
        &mut self,
        name: &str,
        command: Digest,
        inputs: Option<Digest>,
    ) -> Result<StepClaim> {
        self.state.set_slot(Pointer::LatestNo, None)?;
        let is_name_reused = self.state.increment(Counter::StepUses(&secrets::mask(name)))? > 1;
        let key =
            Digester::new("step").add(self.attempt.token.scope).add(name).add(command).finish();
        let slot = match inputs {
            Some(inputs) => self.claim_slot_with_inputs(name, key, inputs)?,
            None => slot_of(key, self.state.increment(Counter::Occurrence(key))?),
        };
        // With the run's id in it, the digest of one command differs from run to run.
        let command =
            Digester::new("command in run").add(self.attempt.run.id()).add(command).finish();
        let identity = StepIdentity { command, name_use: None, has_key: inputs.is_some() };
        Ok(StepClaim { slot, identity, is_name_reused })
    }

    /// The slots of a step with keys are numbered, and it takes the first that is free. Format 2
    /// has used the step's position as that number, so a saved one may be further on.
    fn claim_slot_with_inputs(&mut self, name: &str, key: Digest, inputs: Digest) -> Result<Slot> {
        let name_key = Digester::new("step name").add(self.attempt.token.scope).add(name).finish();
        let numbered = |number| {
            let name_use = slot_of(name_key, number);
            Digester::new("step with inputs").add(name_use).add(key).add(inputs).finish()
        };
        let occurrence = self.state.increment(Counter::Occurrence(numbered(0)))?;
        for slot in (1..=self.state.count(Counter::PositionalUses(name))?).map(numbered) {
            if self.saved(slot)?.is_some() && self.state.increment(Counter::Occurrence(slot))? == 1
            {
                return Ok(slot);
            }
        }
        let mut number = occurrence;
        while self.state.increment(Counter::Occurrence(numbered(number)))? > 1 {
            number += 1;
        }
        Ok(numbered(number))
    }

    /// Decides what becomes of a `--once` step of which a try is saved.
    pub fn plan_step(&mut self, claim: StepClaim, saved: &Saved<Record>) -> Result<Plan> {
        let state = match saved.record.step_end().map(|end| end.outcome) {
            Some(StepOutcome::Succeeded | StepOutcome::Skipped) => StepState::Finished,
            Some(StepOutcome::Failed) => StepState::Failed,
            Some(StepOutcome::CutOff) | None => StepState::CutOff,
        };
        let step = SavedStep {
            slot: claim.slot,
            name: saved.record.step().map(|step| step.name_digest()).unwrap_or_default(),
            state,
            invalidation: saved.invalidation,
            has_key: claim.identity.has_key,
            is_name_reused: claim.is_name_reused,
        };
        self.state.apply(|memory| steps::plan(memory, step))
    }

    /// Returns the finished step that was the only one of this name in the last attempt.
    pub fn only_earlier_use(&mut self, name: &str) -> Result<Option<StepEnd>> {
        match self.state.slot(Pointer::OnlyUse(&secrets::mask(name)))? {
            Some(slot) if !self.has_skipped(slot)? => {
                Ok(self.saved(slot)?.and_then(|saved| saved.finished_step().cloned()))
            }
            _ => Ok(None),
        }
    }

    pub fn has_skipped(&mut self, step: Slot) -> Result<bool> {
        self.state.apply(|memory| Comparison(memory).has_skipped(step))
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
