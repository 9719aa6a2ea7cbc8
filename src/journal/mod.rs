//! Runs and what they remember. Knows no screen; `docs/journal.md` describes the format.

mod attempt;
mod file;
mod history;
mod index;
mod ledger;
pub mod output;
mod posted;
pub mod record;
mod remote;
mod run;
mod store;
mod table;
mod token;

pub use attempt::{Attempt, Owner};
pub use file::{Durability, Journal};
pub use history::{Entry, History, Saved};
pub use ledger::{Counter, Ledger};
pub use remote::{Asker, Pending};
pub use run::{Run, RunState, Survey};
pub use store::Store;
pub use token::{Answers, EnclosingStep, Token};
