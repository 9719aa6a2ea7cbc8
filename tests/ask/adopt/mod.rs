//! Tests of `docs/adopt.md`.

mod adapters;
mod gum;
mod scripts;
