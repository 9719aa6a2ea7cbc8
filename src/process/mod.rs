//! Starting children, passing on signals, and moving their input and output.

pub mod capture;
pub mod child;
mod group_probe;
pub mod helper;
pub mod input;
