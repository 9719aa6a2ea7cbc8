//! Tests of `docs/journal.md`.

mod crashes;
mod faults;
mod formats;
