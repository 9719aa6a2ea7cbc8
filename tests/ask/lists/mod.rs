//! Tests of `docs/lists.md`.

mod as_saved;
mod file;
mod filter_and_previews;
mod select;
