//! Runs and what they remember. Nothing here knows about the screen. `docs/journal.md` describes
//! the files.
//!
//! To learn when a saved answer is asked again, read [`invalidation`] and then [`situation`].

mod attempt;
mod attempt_guard;
mod attempt_state;
mod file;
mod format1;
mod history;
mod index;
pub mod invalidation;
mod locked;
mod open_index;
pub mod output;
mod pending;
pub mod record;
mod remote;
mod run;
mod script_index;
pub mod situation;
mod stale_steps;
mod store;
mod table;
mod temporary;
#[cfg(test)]
mod testing;
mod token;

pub use attempt::Attempt;
pub use attempt_guard::{AttemptEnd, AttemptGuard, NewAttempt};
pub use attempt_state::{Counter, Flag};
pub use file::{Durability, Journal};
pub use history::{History, LogEntry, Saved};
pub use locked::{LockedAttempt, StepClaim, StepOutputs};
pub use open_index::OpenQuestion;
pub use pending::Pending;
pub use remote::Asker;
pub use run::{Run, RunSnapshot, RunState};
pub use store::Store;
pub use temporary::TemporaryRun;
pub use token::{Answers, EnclosingStep, Token};
