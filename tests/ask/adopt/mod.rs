//! Tests of `docs/adopt.md`.

mod adapters;
mod scripts;
