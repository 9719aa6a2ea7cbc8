//! Saves an Esc that the script treats as a Back key, which [`cancels`] decides. Until then the Esc
//! is only *pending*, in a file of the attempt.
//!
//! In an adopted script, Cancel is an answer like any other, and is saved at once. It stays valid
//! only if some question follows it, since the script may have quit there.

use std::fs;

use serde::{Deserialize, Serialize};

use super::LockedAttempt;
use crate::error::{Context, Result};
use crate::journal::Durability;
use crate::journal::file::doing;
use crate::journal::record::{Asked, Event, Record};
use crate::question::Author;
use crate::resume::{Invalidation, cancels};
use crate::system::files;

const PENDING_CANCELS: &str = "cancels";

#[derive(Serialize, Deserialize)]
struct PendingCancel {
    asked: Asked,
    /// How many questions have been cancelled, including this one.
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
        let number = self.state.apply(cancels::add)?;
        pending.push(PendingCancel { asked: asked.clone(), number, is_saved });
        self.write_pending_cancels(&pending)
    }

    /// If this question has been asked before, saves every Esc that was pressed since then.
    pub(super) fn save_cancels_before(&mut self, asked: &Asked) -> Result<()> {
        if asked.author != Author::Script {
            return Ok(());
        }
        let (name, is_adopted) = (asked.name(), asked.adopted.is_some());
        let first =
            self.state.apply(|it| cancels::first_back_key(it, name, asked.turn, is_adopted))?;
        let Some(first) = first else { return Ok(()) };
        let mut pending = self.pending_cancels()?;
        let back_keys: Vec<_> = pending.extract_if(.., |cancel| cancel.number >= first).collect();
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
