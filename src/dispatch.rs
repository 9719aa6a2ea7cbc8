//! Finds out what the arguments ask for, and runs that.

use crate::adapter_host;
use crate::command_support::{listing, report};
use crate::commands::agents::{hook, mcp};
use crate::commands::{
    answer, askpass, auto, confirm, export, file, forget, form, gate, inbox, init, input, inspect,
    log, note, pending, progress, prune, run, runs, select, step, timeline, toast, view,
};
use std::ffi::OsString;

use crate::adapters::{Tool, read};
use crate::cli::{self, Call, Command, completion, man};
use crate::error::{Exit, Result};
use crate::process::watch::relay;
use crate::process::{adopted::vacant_terminal, probe};

/// Runs the command that the arguments name. They start with the program's name.
pub fn execute(arguments: &[OsString]) -> Result<Exit> {
    if let Some(tool) = arguments.first().and_then(|program| Tool::started_as(program)) {
        return adapter_host::run(tool, &arguments[1..]);
    }
    let command = match arguments {
        [program, rest @ ..] if askpass::is_started_as(program) => return askpass::run(rest),
        [_, word] if word == mcp::call::CALLBACK => return mcp::call::run(),
        [_, word, rest @ ..] if word == read::CALLBACK => {
            return adapter_host::run(Tool::Read, rest);
        }
        [_, word] if word == read::PRINTED_CALLBACK => return adapter_host::count_stdin(),
        [_, word, mark @ ..] if word == relay::CALLBACK => {
            return Ok(relay::run(mark.first().map(AsRef::as_ref)));
        }
        [_, word, rest @ ..] if word == vacant_terminal::CALLBACK => {
            return vacant_terminal::run(rest);
        }
        [_, word] if word == probe::CALLBACK => return Ok(probe::run()),
        [_, word, rest @ ..] if word == completion::CALLBACK => {
            return completion::Names::parse(rest).map_or(Ok(Exit::SUCCESS), listing::names);
        }
        _ => {
            match cli::parse(arguments).inspect_err(|error| report::wrong_call(arguments, error))? {
                Call::Text(text) => return listing::print_text(text),
                Call::Command(command) => *command,
            }
        }
    };
    match command {
        Command::Confirm(args) => confirm::run(args),
        Command::Select(args) => select::run(args),
        Command::File(args) => file::run(args),
        Command::View { file } => view::run(file.as_deref()),
        Command::Input(args) => input::run(args),
        Command::Auto(args) => auto::run(args),
        Command::Gate(args) => gate::run(args),
        Command::Form(args) => form::run(&args),
        Command::Toast(args) => toast::run(args),
        Command::Run(args) => run::run(&args),
        Command::Step(args) => step::step(&args),
        Command::Spin(args) => step::spin(&args),
        Command::Note(args) => note::run(args),
        Command::Progress(args) => progress::run(args),
        Command::Init { target } => init::run(target),
        Command::Runs(args) => runs::run(&args),
        Command::Log(args) => log::run(&args),
        Command::Timeline(which) => timeline::run(&which),
        Command::Inspect(args) => inspect::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Forget(args) => forget::run(&args),
        Command::Prune(args) => prune::run(&args),
        Command::Pending(args) => pending::run(&args),
        Command::Answer(args) => answer::run(args),
        Command::Inbox(args) => inbox::run(args),
        Command::Mcp { timeout } => mcp::run(timeout),
        Command::Hook { timeout } => hook::run(timeout),
        Command::Completions { shell } => listing::print_text(completion::script(shell)),
        Command::Man { command } => listing::print_text(man::page(command.as_deref())?),
    }
}
