//! Tests of `docs/runs.md`.

mod again;
mod approvals;
mod full_log;
mod loops;
mod managing;
mod oracle;
mod printed;
mod resume_offer;
mod resuming;
mod terraform;
mod watching;
