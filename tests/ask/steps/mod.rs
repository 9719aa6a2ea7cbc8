//! Tests of `docs/steps.md` and `docs/progress.md`.

mod children;
mod confirm;
mod functions;
mod inspect;
mod progress;
mod retry;
mod running;
mod stale_steps;
