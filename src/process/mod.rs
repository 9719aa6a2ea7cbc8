//! Starting children, passing on signals, and moving their input and output.

pub mod capture;
pub mod child;
pub mod helper;
pub mod input;
