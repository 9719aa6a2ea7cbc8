//! Tests of `docs/runs.md`.

mod approvals;
mod loops;
mod managing;
mod oracle;
mod printed;
mod resume_offer;
mod resuming;
mod terraform;
mod watching;
