//! The rules of resuming. Nothing here does I/O.
//!
//! 1. A yes is replayed only if nothing before it is new ([`answers`]).
//! 2. A finished step is skipped unless something before it was replaced ([`steps`]).
//! 3. Where that cannot be told, somebody is asked.
//!
//! An attempt receives [`Fact`]s: answers, and executions of `--once` steps. Each saved yes and each
//! finished step belongs to the attempt that saved it. [`Comparison`] holds the running attempt
//! against those attempts, one fact at a time. [`lapses`] says what can never be replayed again.

mod answer_kind;
pub mod answers;
pub mod cancels;
mod comparison;
mod facts;
pub mod lapses;
mod memory;
mod reason;
pub mod rounds;
pub mod steps;
#[cfg(test)]
mod tests;

pub use answer_kind::AnswerKind;
pub use comparison::Comparison;
pub use facts::{EarlierAttempt, Fact, FactKind, Moment, SavedItem, Slot, Try};
pub use lapses::Invalidation;
pub use memory::Memory;
pub use reason::{Audience, Occasion, Reason, Standing, objection_of_approvers};

use std::collections::HashMap;

use crate::digest::Digest;

/// Returns all that a new attempt needs to know about the earlier ones, as its first [`Memory`].
pub fn prepare(attempts: &[EarlierAttempt]) -> HashMap<Digest, u128> {
    let mut memory = HashMap::new();
    for attempt in attempts {
        Comparison(&mut memory).add_attempt(attempt);
        answers::add_attempt(&mut memory, attempt);
    }
    steps::add_attempts(&mut memory, attempts);
    memory
}
