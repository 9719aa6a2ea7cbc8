//! Tests of `docs/programs.md`.

mod agents_shell;
mod askpass;
mod clients;
mod hook;
mod mcp;
mod secrets;
