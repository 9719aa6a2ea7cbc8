//! Marks a step that has failed as done by hand.

use std::collections::HashMap;

use super::record::{Event, Record, StepEnd, StepStart};
use super::{Durability, History, Journal};
use crate::error::{Error, Result};
use crate::system::{secrets, unique_id};
use crate::text::quoted;

impl History {
    /// Returns the steps that failed or were cut off in the last attempt that used their name, and
    /// have not been marked since. Each has the slot that it would have with `--once`.
    pub fn unfinished_steps(&self) -> Vec<StepStart> {
        let (mut unfinished, mut last_use) = (Vec::<StepStart>::new(), HashMap::new());
        let mut attempt = 0;
        for record in self.records() {
            attempt += usize::from(matches!(record.event, Event::Attempt { .. }));
            let replayed = match &record.event {
                Event::Replay { slot, .. } => self.get(*slot).map(|saved| saved.record),
                _ => None,
            };
            let record = replayed.unwrap_or(record);
            let (Some(step), end) = (record.step(), record.step_end()) else { continue };
            let slot = step.slot.or(step.identity.and_then(|identity| identity.place));

            // A mark is made between attempts, and so is no use of the name until it is replayed.
            let is_use = replayed.is_some() || end.is_none_or(|end| !end.is_by_hand);
            if is_use && last_use.insert(&step.name, attempt) != Some(attempt) {
                unfinished.retain(|earlier| earlier.name != step.name);
            }
            unfinished.retain(|earlier| (&earlier.name, earlier.slot) != (&step.name, slot));
            if slot.is_some() && end.is_none_or(|end| !end.outcome.is_success()) {
                unfinished.push(StepStart { slot, ..step.clone() });
            }
        }
        unfinished
    }

    /// Returns the one step of this name that can be marked.
    pub fn unfinished_step(&self, name: &str) -> Result<StepStart> {
        let mut steps = self.unfinished_steps();
        let mut others: Vec<_> = steps.iter().map(|step| quoted(&step.name)).collect();
        others.dedup();
        steps.retain(|step| step.name == secrets::mask(name));
        let name = quoted(name);
        match (steps.pop(), steps.len()) {
            (Some(only), 0) => Ok(only),
            (Some(_), more) => Err(Error::invalid(format!(
                "--skip {name} fits {} steps that have failed or were interrupted",
                more + 1
            ))
            .hint("resume at a terminal without --resume, press e, and pick one")),
            (None, _) => {
                let cause =
                    format!("--skip {name} fits no step that has failed or was interrupted");
                Err(Error::invalid(cause).hint(match others.is_empty() {
                    true => "the run has no such step; ask log lists what it has".to_owned(),
                    false => format!("these can be skipped: {}", others.join(", ")),
                }))
            }
        }
    }
}

impl Journal {
    pub fn mark_done_by_hand(&self, history: &History, steps: Vec<StepStart>) -> Result<()> {
        self.upgrade(history.version())?;
        for step in steps {
            // The mark has no setup yet. It gets that of the attempt which first comes to the step.
            let end = StepEnd { is_by_hand: true, ..StepEnd::skipped(step, unique_id()?) };
            self.append(&Record::now(Event::StepEnd(Box::new(end))), Durability::Synced)?;
        }
        Ok(())
    }
}
