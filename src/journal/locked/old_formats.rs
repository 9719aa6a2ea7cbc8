//! Lets an attempt find the answers and steps that formats 1 to 3 have saved in its run.

use super::LockedAttempt;
use crate::digest::Digest;
use crate::error::Result;
use crate::journal::attempt_state::Counter;
use crate::journal::old_formats;
use crate::journal::record::{Asked, Format3Context, Slot};
use crate::resume::Context;

impl LockedAttempt<'_> {
    /// Says whether the run has slots of formats 1 to 3, which were numbered without the folder.
    pub(super) fn has_old_slots(&self) -> Result<bool> {
        Ok(self.state.count(Counter::OldSlot(None))? > 0)
    }

    /// Says whether a question or a step goes on using such a slot in place of its own.
    pub(super) fn takes_old_slot(&self, old: Slot, own: Slot, folder: Digest) -> Result<bool> {
        Ok(self.state.count(Counter::OldSlot(Some(old)))? > 0
            && self.saved(own)?.is_none()
            && self.saved(old)?.and_then(|it| it.record.folder()).is_none_or(|it| it == folder))
    }

    /// Format 2 has numbered the slot of a step with keys by the step's position among those of its
    /// name. This takes the first such slot that has something saved and is still free.
    pub(super) fn claim_positional_slot(
        &mut self,
        name: &str,
        numbered: impl Fn(u64) -> Slot,
    ) -> Result<Option<Slot>> {
        for slot in (1..=self.state.count(Counter::PositionalUses(name))?).map(numbered) {
            if self.saved(slot)?.is_some() && self.state.increment(Counter::Occurrence(slot))? == 1
            {
                return Ok(Some(slot));
            }
        }
        Ok(None)
    }

    /// If `earlier` is of an old format, this returns its context and today's, in terms that can be
    /// compared.
    pub(super) fn old_contexts(
        &self,
        earlier: &Asked,
        asked: &Asked,
    ) -> Result<Option<[Context; 2]>> {
        if earlier.context.is_some() {
            return Ok(None);
        }
        let is_after_unseen_output =
            self.state.count(Counter::AfterUnseenOutput(earlier.slot))? > 0;
        let script = self.attempt.token.format3.clone();
        let now =
            Format3Context { script, ..asked.format3.as_deref().cloned().unwrap_or_default() };
        Ok(Some(old_formats::contexts(earlier, &now, is_after_unseen_output)))
    }
}
