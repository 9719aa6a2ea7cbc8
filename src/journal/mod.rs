//! Runs and what they remember. Nothing here knows about the screen. `docs/journal.md` describes
//! the files, and [`crate::resume`] has the rules for what is replayed.

mod attempt;
mod attempt_guard;
mod attempt_state;
mod by_hand;
pub mod dialogue;
pub mod earlier;
mod file;
mod history;
mod index;
mod last_time;
mod line_files;
mod locked;
mod notice;
mod old_formats;
mod open_index;
mod outlook;
pub mod output;
mod outstanding;
mod pending;
pub mod record;
mod run;
mod script_index;
mod store;
mod table;
mod temporary;
mod tickets;
mod token;
mod waits;

pub use attempt::Attempt;
pub use attempt_guard::{AttemptEnd, AttemptGuard, NewAttempt};
pub use attempt_state::{Counter, Pointer};
pub use file::{Durability, Journal};
pub use history::{History, LogEntry, Saved};
pub use last_time::LastTime;
pub use locked::{LockedAttempt, SavedQuestion, SavedTry, Situation, StepClaim};
pub use notice::Notice;
pub use open_index::OpenQuestion;
pub use outlook::{Outlook, Prospect, ProspectKind, SummaryState};
pub use pending::Pending;
pub use run::{Run, RunSnapshot, RunState};
pub use store::Store;
pub use temporary::TemporaryRun;
pub use tickets::Asker;
pub use token::{Answers, EnclosingStep, EnclosingWatcher, Token};
