//! A file for each subcommand: arguments in, what to print and how to end out.

mod answer;
mod asking;
mod export;
mod forget;
mod form;
mod gate;
mod inspect;
mod listing;
mod log;
mod pending;
mod prune;
mod question;
mod report;
mod resume;
mod run;
mod run_name;
mod runs;
mod step;
mod timeline;
mod toast;

use std::ffi::OsString;

use crate::cli::runs::WhichRun;
use crate::cli::{self, Call, Command, Environment, completion, man};
use crate::error::{Error, Exit, Failure, Result};
use crate::journal::{Attempt, Survey};
use crate::process::capture;
use crate::system::{streams, wait_limits::WaitLimits};
use crate::terminal::Tty;
use crate::widgets::Look;

/// `arguments` start with the program's name.
pub fn execute(arguments: &[OsString]) -> Result<Exit> {
    let command = match arguments {
        [_, word, mark @ ..] if word == capture::RELAY => {
            return Ok(capture::relay(mark.first().map(AsRef::as_ref)));
        }
        [_, word, kind] if word == completion::CALLBACK => return listing::names(kind == "runs"),
        _ => {
            match cli::parse(arguments).inspect_err(|error| report::wrong_call(arguments, error))? {
                Call::Text(text) => return print(text),
                Call::Command(command) => *command,
            }
        }
    };
    match command {
        Command::Confirm(args) => question::confirm(args),
        Command::Select(args) => question::select(args),
        Command::Input(args) => question::input(args),
        Command::Auto(args) => question::auto(args),
        Command::Gate(args) => gate::run(args),
        Command::Form(args) => form::run(&args),
        Command::Toast(args) => toast::run(args),
        Command::Run(args) => run::run(&args),
        Command::Step(args) => step::run(&args),
        Command::Runs(args) => runs::run(&args),
        Command::Log(args) => log::run(&args),
        Command::Timeline(which) => timeline::run(&which),
        Command::Inspect(args) => inspect::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Forget(args) => forget::run(&args),
        Command::Prune(args) => prune::run(&args),
        Command::Pending(args) => pending::run(&args),
        Command::Answer(args) => answer::run(args),
        Command::Completions { shell } => print(completion::script(shell)),
        Command::Man { command } => print(man::page(command.as_deref())?),
    }
}

fn print(output: impl AsRef<[u8]>) -> Result<Exit> {
    streams::print_listing(output).map(|()| Exit::SUCCESS)
}

/// The run that was named, else the current one, else the newest.
fn find_run(environment: &Environment, which: &WhichRun) -> Result<Survey> {
    if let Some(name_or_id) = &which.run {
        return environment.store()?.find(name_or_id);
    }
    let current = Attempt::join(environment.token.as_ref(), WaitLimits::default())?;
    match current.map(|attempt| attempt.run.survey()).transpose()?.flatten() {
        Some(survey) => Ok(survey),
        None => environment.store()?.newest(),
    }
}

/// The terminal, for a command that is of no use without a person. `instead` is what works
/// without one.
fn find_person(environment: &Environment, instead: &str) -> Result<(Tty, Look)> {
    let live = Attempt::join(
        environment.token.as_ref().filter(|token| token.headless),
        WaitLimits::default(),
    )?;
    let person =
        environment.headless(false, live.as_ref().map(|attempt| &attempt.token))?.find_person();
    let nobody = |absence| {
        Error::new(Failure::Unanswered, format!("nobody is at a terminal: {absence}")).hint(instead)
    };
    Ok((person.map_err(nobody)?, environment.look()?))
}

/// Like [`find_person`], for what needs the whole screen.
fn find_screen(environment: &Environment, instead: &str) -> Result<(Tty, Look)> {
    match find_person(environment, instead)? {
        (_, look) if look.plain => {
            Err(Error::new(Failure::Unanswered, "plain mode has no full screen").hint(instead))
        }
        found => Ok(found),
    }
}
