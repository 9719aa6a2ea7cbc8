//! Tests of "The terminal" in `docs/prompts.md`.

mod job_control;
mod keys;
mod look;
mod screen;
mod sharing;
mod snapshots;
