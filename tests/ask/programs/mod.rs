//! Tests of `docs/programs.md`.

mod askpass;
mod hook;
mod mcp;
mod secrets;
