//! Tests of `docs/reference.md`.

mod calls;
mod debug;
mod limits;
mod sandbox;
mod signals;
mod systems;
