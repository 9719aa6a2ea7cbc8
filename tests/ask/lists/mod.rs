//! Tests of `docs/lists.md`.

mod file;
mod filter_and_previews;
mod select;
