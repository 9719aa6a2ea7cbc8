//! Runs the command, and turns how it ended into an exit code or a signal.

use std::process::ExitCode;

use ask::error::{Exit, Failure};
use ask::system::{notes, signals};
use ask::{dispatch, terminal};

fn main() -> ExitCode {
    terminal::restore_on_panic();
    let arguments: Vec<_> = std::env::args_os().collect();
    let exit = dispatch::execute(&arguments).unwrap_or_else(|error| {
        match error.failure {
            // The person has caused these, and needs no message.
            Failure::Cancelled | Failure::Signal(_) => {}
            Failure::Dismissed => notes::note(&error.cause),
            _ => notes::report(&error),
        }
        error.failure.exit()
    });
    if let Exit::Signal(signal) = exit {
        signals::die_of(signal);
    }
    exit.code().into()
}
