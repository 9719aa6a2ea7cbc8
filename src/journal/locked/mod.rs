//! A running attempt whose journal is locked. The script's own answers and steps are saved through
//! here, and the rules of [`crate::resume`] are told of each.

mod answers;
mod cancels;
mod folders;
mod keep;
mod old_formats;
mod steps;

pub use answers::{SavedQuestion, Situation};
pub use steps::{SavedTry, StepClaim};

use super::attempt_state::{AttemptState, Pointer};
use super::record::{Event, Record, Slot, StepEnd};
use super::{Attempt, Durability, Journal, Saved, Token, index};
use crate::error::{Error, Result};
use crate::resume::{Background, Comparison, Fact, Memory};
use crate::system::wait_limits::WaitLimits;
use crate::system::{notes, processes};

pub struct LockedAttempt<'a> {
    pub(super) attempt: &'a Attempt,
    pub journal: Journal,
    pub state: AttemptState,
}

impl Attempt {
    /// Returns the attempt of a token. If that has ended, it says so and returns `None`.
    pub fn join(token: Option<&Token>, wait_limits: WaitLimits) -> Result<Option<Self>> {
        let Some(attempt) = token.cloned().map(Self::of) else { return Ok(None) };
        let is_running = attempt.lock(wait_limits)?.is_some();
        Ok(is_running.then_some(attempt))
    }

    /// Locks the journal. If the attempt has ended, it says so and returns `None`.
    pub fn lock(&self, wait_limits: WaitLimits) -> Result<Option<LockedAttempt<'_>>> {
        let locked = match self.run.lock(wait_limits)? {
            Some(journal) if self.run.is_running(&journal)? => LockedAttempt::open(self, journal)?,
            Some(_) => None,
            None if !self.run.store().exists() && processes::is_alive(self.token.pid) => {
                let journal = self.run.journal_path();
                return Err(Error::failed(format!("the journal {} has gone", journal.display()))
                    .hint("keep ASK_STATE_DIR out of folders that the script removes"));
            }
            None => None,
        };
        if locked.is_none() {
            notes::note("the attempt in ASK_RUN has ended, so this is outside a run");
        }
        Ok(locked)
    }

    /// A step may outlive its attempt, and its result still counts.
    pub fn record_step_end(&self, end: StepEnd) -> Result<()> {
        let journal = self.run.lock_existing()?;
        if self.state_path().exists() {
            return LockedAttempt::open(self, journal)?.map_or(Ok(()), |mut it| it.end_step(end));
        }
        journal.append(&Record::now(Event::StepEnd(Box::new(end))), Durability::Synced)
    }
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
