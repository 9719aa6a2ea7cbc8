//! A running attempt whose journal is locked. The script's own answers and steps are saved through
//! here, which applies the rules of `invalidation` and `situation`.

mod answers;
mod cancels;
mod steps;

pub use steps::{StepClaim, StepOutputs};

use super::attempt_state::{AttemptState, Counter, Flag, Pointer, SavedList, SituationSet};
use super::invalidation::{self, Change};
use super::record::{Event, Record, Slot};
use super::situation::Fact;
use super::{Attempt, Durability, Journal, Saved, index};
use crate::error::Result;
use crate::question::Digest;

pub struct LockedAttempt<'a> {
    pub(super) attempt: &'a Attempt,
    pub journal: Journal,
    pub state: AttemptState,
}

impl<'a> LockedAttempt<'a> {
    /// Returns `None` if the attempt's state is gone. Starting the counters again would replay an
    /// approval a second time.
    pub(super) fn open(attempt: &'a Attempt, journal: Journal) -> Result<Option<Self>> {
        let Some(mut state) = AttemptState::open(&attempt.state_path())? else { return Ok(None) };
        if !state.is_set(Flag::Prepared)? {
            // The binary was upgraded while the script was running.
            let history = journal.history()?;
            journal.upgrade(&history)?;
            state.complete_from(&history)?;
        }
        Ok(Some(Self { attempt, journal, state }))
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

    /// Says whether this attempt still matches a situation in which the approval was given.
    pub fn is_same_situation(&self, approval: Slot) -> Result<bool> {
        self.state.is_vouched_for(approval, SituationSet::Mismatched)
    }

    /// Notes that the script has received a value, which rules out the situations that lack it.
    fn note_received(&mut self, slot: Slot, value: Digest) -> Result<()> {
        let lacking =
            |having: &dyn Fn(Fact) -> Result<u128>| Ok(!having(Fact::Received(slot, value))?);
        self.state.add_situations(SituationSet::Mismatched, lacking)
    }

    fn record_replay(&self, slot: Slot, turn: Option<u64>) -> Result<()> {
        // No sync is needed. The next approval syncs it, and losing it only means asking again.
        self.journal.append(&Record::now(Event::Replay { slot, turn }), Durability::Buffered)
    }

    /// Says whether the attempt has come to this approval or step, or skipped a step around it.
    fn has_reached(&self, slot: Slot, record: &Record) -> Result<bool> {
        let mut has_reached = self.state.is_set(Flag::Reached(slot))?;
        for &step in record.within().iter().chain([&slot]) {
            has_reached |= self.state.is_set(Flag::Skipped(step))?;
        }
        Ok(has_reached)
    }

    /// Appends and syncs a record together with all that its change invalidates.
    fn append_change(&mut self, mut record: Record, change: Change) -> Result<()> {
        let replaced_since = match (change, record.slot()) {
            (Change::Replaced, Some(slot)) => Some(self.state.count(Counter::SavedSince(slot))?),
            _ => None,
        };
        let mut shortened = Vec::new();
        if change != Change::None {
            shortened.push(self.take_unreached(
                SavedList::Approvals,
                None,
                &mut record.invalidates,
            )?);
        }
        if replaced_since.is_some() {
            shortened.push(self.take_unreached(
                SavedList::Steps,
                replaced_since,
                &mut record.invalidates,
            )?);
        }
        let own_slot = record.slot();
        record.invalidates.retain(|&slot| Some(slot) != own_slot);
        self.journal.append(&record, Durability::Synced)?;
        for (list, remaining) in shortened {
            // This only saves the next change from looking at the same slots again.
            let _ = self.state.set_count(Counter::Remaining(list), remaining);
        }
        Ok(())
    }

    /// Goes through a list from its newest slot back to `saved_after`, and collects those that are
    /// valid and not reached. It returns how many slots remain. Each slot is examined only once in an
    /// attempt, however many answers change.
    fn take_unreached(
        &self,
        list: SavedList,
        saved_after: Option<u64>,
        taken: &mut Vec<Slot>,
    ) -> Result<(SavedList, u64)> {
        let mut remaining = self.state.count(Counter::Remaining(list))?;
        while let Some(index) = remaining.checked_sub(1)
            && let Some(slot) = self.state.slot(Pointer::Item(list, index))?
            && Some(self.state.count(Counter::SavedSince(slot))?) > saved_after
        {
            if let Some(saved) = self.saved(slot)?
                && (saved.is_valid_approval() || invalidation::depends_on_answers(&saved))
                && !self.has_reached(slot, &saved.record)?
            {
                taken.push(slot);
            }
            remaining = index;
        }
        Ok((list, remaining))
    }
}
