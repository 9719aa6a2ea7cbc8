//! Tests of `docs/steps.md` and `docs/progress.md`.

mod by_hand;
mod children;
mod confirm;
mod for_all;
mod functions;
mod given_files;
mod inspect;
mod namesakes;
mod progress;
mod retry;
mod running;
mod stale_steps;
