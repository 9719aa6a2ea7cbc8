//! The slots in which a journal saves things.

use crate::digest::{Digest, Digester};
use crate::resume::Slot;

pub fn slot_of(identity: Digest, occurrence: u64) -> Slot {
    Digester::new("slot").add(identity).add(occurrence.to_le_bytes()).finish()
}

/// Returns the slot in which a remote answer for `slot` waits until its asker has validated it.
pub fn unchecked_slot(slot: Slot) -> Slot {
    Digester::new("offer").add(slot).finish()
}

/// Returns the slot that holds what was entered for `slot` in a form that was not submitted.
pub fn draft_slot(slot: Slot) -> Slot {
    Digester::new("draft").add(slot).finish()
}

/// Returns the slot that holds the comment which asks the question in `slot`.
pub fn posting_slot(slot: Slot) -> Slot {
    Digester::new("posting").add(slot).finish()
}
