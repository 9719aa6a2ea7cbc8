//! Tests of `docs/ci.md`.

mod nobody_there;
mod recipes;
mod supplied;
mod templates;
