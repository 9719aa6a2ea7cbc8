//! Tests of `docs/ci.md`.

mod gitlab;
mod nobody_there;
mod recipes;
mod supplied;
mod templates;
