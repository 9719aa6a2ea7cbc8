//! Starting commands, passing signals on to them, and moving their input and output.

mod bash_definition;
pub mod command_line;
pub mod file_text;
pub mod input;
pub mod key_files;
pub mod probe;
pub mod run_control;
pub mod setup;
pub mod shell_function;
pub mod signal_scope;
pub mod suggestion;
pub mod supervisor;
pub mod vacant_terminal;
pub mod watch;
