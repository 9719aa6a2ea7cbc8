//! Compares what a script has printed with what it printed in an earlier attempt. The text itself
//! is never stored, so the comparison works on digests. Nothing here does I/O.
//!
//! A [`Collector`] takes the output as it comes. It cuts it into lines, sets the [`noise`] in each
//! apart, and keeps a few [`Word`]s for the line. [`Lines`] are such words as they are stored and
//! compared.

mod backlog;
mod collector;
mod fingerprint;
mod lines;
mod noise;
mod source_log;
mod splitter;
mod word;

pub use collector::{Collector, StepOutput, Summary};
pub use fingerprint::{Fingerprint, LastLine};
pub use lines::{Difference, LineId, Lines, Replacement, Source};
pub use noise::Clock;
pub use word::{LineRules, Word};
