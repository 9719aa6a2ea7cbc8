//! Tests of `docs/runs.md`.

mod again;
mod approvals;
mod full_disk;
mod full_log;
mod git;
mod keep;
mod killed;
mod last_line;
mod loops;
mod managing;
mod noise;
mod oracle;
mod ordinary;
mod printed;
mod resume_offer;
mod resuming;
mod setup;
mod terraform;
mod watching;
mod without_proc;
