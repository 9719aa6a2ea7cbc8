//! Tests of `docs/remote.md`.

mod inbox;
mod ntfy;
mod tickets;
