//! Tests of `docs/reference.md`.

mod calls;
mod debug;
mod limits;
mod signals;
mod systems;
