//! Tests of `docs/reference.md`.

mod calls;
mod debug;
mod fitting;
mod limits;
mod mistakes;
mod sandbox;
mod signals;
mod systems;
