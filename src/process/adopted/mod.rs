//! What only an adopted script needs. It was not written for `ask`, and so cannot be told through an
//! exit code that it must stop.

pub mod run_control;
pub mod vacant_terminal;
