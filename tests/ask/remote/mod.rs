//! Tests of `docs/remote.md` and `docs/approval.md`.

mod access;
mod approval;
mod commits;
mod github;
mod inbox;
mod ntfy;
mod ntfy_faults;
mod refusals;
mod tickets;
