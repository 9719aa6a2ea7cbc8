//! Tests of `docs/remote.md` and `docs/approval.md`.

mod approval;
mod github;
mod inbox;
mod ntfy;
mod ntfy_faults;
mod tickets;
