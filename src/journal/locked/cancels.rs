//! Saves an Esc that the script treats as a Back key.
//!
//! When Esc is pressed, nobody knows yet what the script will make of it. So it is only *pending*,
//! in a file of the attempt. It is saved once the script asks an earlier question again. A resumed
//! script then takes the same way back, and ends on the corrected answers.
//!
//! In an adopted script, Cancel is an answer like any other, and is saved at once. It stays valid
//! only if some question follows it, since the script may have quit there.

use std::fs;

use serde::{Deserialize, Serialize};

use super::LockedAttempt;
use crate::error::{Context, Result};
use crate::journal::Durability;
use crate::journal::attempt_state::Counter;
use crate::journal::file::doing;
use crate::journal::record::{Asked, Event, Record};
use crate::question::Author;
use crate::resume::Invalidation;
use crate::system::files;

const PENDING_CANCELS: &str = "cancels";

#[derive(Serialize, Deserialize)]
struct PendingCancel {
    asked: Asked,
    /// The value of [`Counter::Cancels`] including this one.
    number: u64,
    is_saved: bool,
}

impl LockedAttempt<'_> {
    /// Notes that a question has ended with Esc, whether pressed, supplied or replayed.
    pub fn note_cancel(&mut self, asked: &Asked, is_replay: bool) -> Result<()> {
        if is_replay {
            self.record_replay(asked.slot, Some(asked.turn))?;
        } else if asked.adopted.is_some() {
            self.save_cancel(asked.clone())?;
        }
        let is_saved = is_replay || asked.adopted.is_some();
        let mut pending = self.pending_cancels()?;
        let number = self.state.increment(Counter::Cancels)?;
        pending.push(PendingCancel { asked: asked.clone(), number, is_saved });
        self.write_pending_cancels(&pending)
    }

    /// If this question has been asked before, saves every Esc that was pressed since then.
    pub(super) fn save_cancels_before(&mut self, asked: &Asked) -> Result<()> {
        let cancels = self.state.count(Counter::Cancels)?;
        if cancels == 0 || asked.author != Author::Script {
            return Ok(());
        }
        let before = match (&asked.adopted, asked.turn) {
            (Some(_), _) => 0,
            (None, 1) => {
                return self.state.set_count(Counter::CancelsBefore(asked.name()), cancels);
            }
            (None, _) => self.state.count(Counter::CancelsBefore(asked.name()))?,
        };
        let mut pending = self.pending_cancels()?;
        let back_keys: Vec<_> = pending.extract_if(.., |cancel| cancel.number > before).collect();
        for cancel in back_keys.into_iter().filter(|cancel| !cancel.is_saved) {
            self.save_cancel(cancel.asked)?;
        }
        self.write_pending_cancels(&pending)
    }

    fn save_cancel(&self, asked: Asked) -> Result<()> {
        let cancel = Event::Cancel { asked: Box::new(asked) };
        self.journal.append(&Record::now(cancel), Durability::Synced)
    }

    /// Invalidates each saved Esc that the script has not treated as a Back key. Otherwise a
    /// script that exits on it would do so on every resume.
    pub(in crate::journal) fn invalidate_unused_cancels(&self) -> Result<()> {
        let saved = self.pending_cancels()?.into_iter().filter(|cancel| cancel.is_saved);
        let slots: Vec<_> = saved.map(|cancel| cancel.asked.slot).collect();
        if slots.is_empty() { Ok(()) } else { self.invalidate(Invalidation::Spent, slots) }
    }

    fn pending_cancels(&self) -> Result<Vec<PendingCancel>> {
        let path = self.attempt.file(PENDING_CANCELS);
        let bytes = files::if_present(fs::read(&path)).or_failed(doing("read", &path))?;
        Ok(bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default())
    }

    fn write_pending_cancels(&self, pending: &[PendingCancel]) -> Result<()> {
        let path = self.attempt.file(PENDING_CANCELS);
        let write = || files::replace_content(&path, &serde_json::to_vec(pending)?);
        write().or_failed(doing("write", &path))
    }
}
