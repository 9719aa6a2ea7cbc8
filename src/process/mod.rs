//! Starting commands, passing signals on to them, and moving their input and output.

pub mod adopted;
mod bash_definition;
pub mod command_line;
pub mod file_text;
pub mod input;
pub mod key_files;
pub mod probe;
mod pty;
pub mod setup;
pub mod shell_function;
pub mod signal_scope;
pub mod suggestion;
pub mod supervisor;
pub mod watch;
