//! A running attempt whose journal is locked. The script's own answers and steps are saved through
//! here, and the rules of [`crate::resume`] are told of each.

mod answers;
mod cancels;
mod folders;
mod keep;
mod steps;

pub use answers::{SavedQuestion, Situation};
pub use steps::{SavedTry, StepClaim};

use super::attempt_state::{AttemptState, Pointer};
use super::record::{Event, Record, Slot};
use super::{Attempt, Durability, Journal, Saved, index};
use crate::error::Result;
use crate::resume::{Background, Comparison, Fact, Memory};

pub struct LockedAttempt<'a> {
    pub(super) attempt: &'a Attempt,
    pub journal: Journal,
    pub state: AttemptState,
}

impl<'a> LockedAttempt<'a> {
    /// Returns `None` if the attempt's state is gone. Starting the counters again would replay an
    /// approval a second time.
    pub(super) fn open(attempt: &'a Attempt, journal: Journal) -> Result<Option<Self>> {
        Ok(AttemptState::open(&attempt.state_path())?.map(|state| Self { attempt, journal, state }))
    }

    pub fn saved(&self, slot: Slot) -> Result<Option<Saved<Record>>> {
        index::look_up(&self.attempt.index_path(), &self.journal, slot)
    }

    /// Says whether the previous attempt stopped on a no in this slot.
    pub fn is_previous_final_no(&self, slot: Slot) -> Result<bool> {
        Ok(self.state.slot(Pointer::PreviousFinalNo)? == Some(slot))
    }

    /// Returns the no that this attempt would have stopped on if it failed now.
    pub(super) fn final_no(&self) -> Result<Option<Slot>> {
        Ok(self.state.slot(Pointer::LatestNo)?.or(self.state.slot(Pointer::PreviousFinalNo)?))
    }

    /// Applies a rule that compares something saved with how things are now.
    fn compare<T>(&mut self, rule: impl FnOnce(&mut dyn Memory, Background) -> T) -> Result<T> {
        let (attempt, log) = (self.attempt, self.attempt.setup_log()?);
        let exceptions = &attempt.token.setup.exceptions;
        self.state
            .apply(|memory| rule(memory, Background { log: &log, exceptions, files: &attempt.run }))
    }

    /// Notes that the script has received something.
    fn receive(&mut self, fact: Fact) -> Result<()> {
        self.state.apply(|memory| Comparison(memory).receive(fact))
    }

    fn record_replay(&self, slot: Slot, turn: Option<u64>) -> Result<()> {
        // No sync is needed. The next approval syncs it, and losing it only means asking again.
        self.journal.append(&Record::now(Event::Replay { slot, turn }), Durability::Buffered)
    }
}
