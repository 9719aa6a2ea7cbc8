//! The rules of resuming. Every decision about a replay is made here, and nothing here does I/O.
//!
//! One function judges a saved answer ([`answers::judge`]), and one a finished step
//! ([`steps::plan`]). Each takes what was saved and what is true now, and returns the [`Change`]s
//! that nobody has kept. If there are none, what was saved is reused. Otherwise somebody is asked.
//!
//! There are three kinds of change:
//!
//! - An attempt receives [`Fact`]s: answers, and executions of `--once` steps. [`Comparison`] holds
//!   those against the attempt that has saved a yes or a step, and [`lapses`] says what can never
//!   be replayed again.
//! - [`setup`] compares the script, its variables and its files.
//! - [`output`] compares what it has printed.

mod answer_kind;
pub mod answers;
pub mod cancels;
mod change;
mod comparison;
mod context;
mod facts;
pub mod for_all;
pub mod lapses;
mod memory;
pub mod output;
mod reason;
pub mod rounds;
pub mod setup;
pub mod steps;
#[cfg(test)]
mod tests;

pub use answer_kind::AnswerKind;
pub use change::Change;
pub use comparison::Comparison;
pub use context::{Background, Context, Keys, Sighting};
pub use facts::{EarlierAttempt, Fact, FactKind, Moment, PlainAnswer, SavedItem, Slot, Try};
pub use for_all::StepChoice;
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
