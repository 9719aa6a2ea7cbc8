//! Counting steps, and saving and skipping them.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, SeekFrom, Write};

use super::LockedAttempt;
use crate::error::{Context, Result};
use crate::journal::Durability;
use crate::journal::attempt_state::{Counter, Flag, Pointer, SituationSet};
use crate::journal::file::doing;
use crate::journal::invalidation::Change;
use crate::journal::record::{Event, Record, Slot, StepEnd, StepIdentity, StepOutcome, slot_of};
use crate::journal::situation::{Fact, digest_of_step};
use crate::question::{Digest, Digester};
use crate::system::{files, streams};

/// Lists the output of each step without `--once` since the last question, one JSON line each.
const RECENT_OUTPUTS: &str = "outputs";

/// A digest of the output of some steps, by their names.
pub type StepOutputs = BTreeMap<String, Digest>;

/// A step's place in the attempt.
#[derive(Clone, Copy)]
pub struct StepClaim {
    pub slot: Slot,
    pub identity: StepIdentity,
}

impl LockedAttempt<'_> {
    /// Counts a step as started. `inputs` is the digest of its `--key` and `--key-file`.
    pub fn claim_step(
        &mut self,
        name: &str,
        command: Digest,
        inputs: Option<Digest>,
    ) -> Result<StepClaim> {
        let scope = self.attempt.token.scope;
        self.state.set_slot(Pointer::LatestNo, None)?;
        let name_key = Digester::new("step name").add(scope).add(name).finish();
        let name_use = slot_of(name_key, self.state.increment(Counter::Occurrence(name_key))?);
        let key = Digester::new("step").add(scope).add(name).add(command).finish();
        let slot = match inputs {
            Some(inputs) => {
                Digester::new("step with inputs").add(name_use).add(key).add(inputs).finish()
            }
            None => slot_of(key, self.state.increment(Counter::Occurrence(key))?),
        };
        // With the run's id in it, the digest of one command differs from run to run.
        let command =
            Digester::new("command in run").add(self.attempt.run.id()).add(command).finish();
        Ok(StepClaim {
            slot,
            identity: StepIdentity { command, name_use, declares_inputs: inputs.is_some() },
        })
    }

    /// Says whether a question before this finished step now has another key and another answer
    /// than in every attempt that vouches for the step.
    pub fn was_answered_otherwise(&self, step: Slot) -> Result<bool> {
        Ok(!self.state.is_vouched_for(step, SituationSet::AnsweredOtherwise)?)
    }

    /// Returns the finished step that was the only one of this name in the last attempt.
    pub fn only_earlier_use(&self, name: &str) -> Result<Option<StepEnd>> {
        let Some(slot) = self.state.slot(Pointer::OnlyUse(name))? else { return Ok(None) };
        let saved =
            self.saved(slot)?.filter(|_| !self.state.is_set(Flag::Skipped(slot)).unwrap_or(false));
        Ok(saved.and_then(|saved| saved.finished_step().cloned()))
    }

    /// Notes that the script gets the result of a finished step without running it.
    pub fn skip_step(&mut self, slot: Slot, end: &StepEnd) -> Result<()> {
        self.state.set(Flag::Skipped(slot))?;
        self.note_received(slot, digest_of_step(end))?;
        self.record_replay(slot, None)
    }

    pub fn end_step(&mut self, end: StepEnd) -> Result<()> {
        let Some(slot) = end.step.slot else {
            return self
                .journal
                .append(&Record::now(Event::StepEnd(Box::new(end))), Durability::Buffered);
        };
        let was_run = end.outcome != StepOutcome::Skipped;
        self.state.set(if was_run { Flag::Reached(slot) } else { Flag::Skipped(slot) })?;
        if end.outcome.is_success() {
            self.note_received(slot, digest_of_step(&end))?;
        } else {
            self.note_unanswered(Fact::Answered(slot))?;
        }
        let change = if end.outcome == StepOutcome::Succeeded { Change::New } else { Change::None };
        self.append_change(Record::now(Event::StepEnd(Box::new(end))), change)
    }

    /// Notes the output of a step without `--once`, which the next question may be about.
    pub fn note_step_output(&self, name: &str, output: Digest) -> Result<()> {
        let (path, line) =
            (self.attempt.file(RECENT_OUTPUTS), streams::json_line(&(name, output))?);
        let append = || {
            let mut file = files::open_or_create(&path)?;
            file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(&line))
        };
        append().or_failed(doing("write", &path))
    }

    /// Returns the output of the steps since the last call.
    pub fn take_step_outputs(&self) -> Result<StepOutputs> {
        let path = self.attempt.file(RECENT_OUTPUTS);
        let mut outputs = StepOutputs::new();
        let Some(lines) = files::if_present(fs::read(&path)).or_failed(doing("read", &path))?
        else {
            return Ok(outputs);
        };
        fs::remove_file(&path).or_failed(doing("delete", &path))?;
        for (name, output) in
            serde_json::Deserializer::from_slice(&lines).into_iter::<(String, Digest)>().flatten()
        {
            // A sum does not depend on the order in which parallel steps of one name have ended.
            let sum = outputs.entry(name).or_default();
            sum.0 = u128::from_le_bytes(sum.0)
                .wrapping_add(u128::from_le_bytes(output.0))
                .to_le_bytes();
        }
        Ok(outputs)
    }
}
