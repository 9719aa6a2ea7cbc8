//! `ask step` and `ask spin`.

use crate::cli::questions::Common;
use crate::cli::runs::StepArgs;
use crate::command_support::{self, Invocation, asking};
use crate::digest::Digest;
use crate::error::{Exit, Result};
use crate::journal::Attempt;
use crate::process::command_line::CommandLine;
use crate::process::key_files::{self, KeyFiles};
use crate::process::shell_function::ShellFunction;
use crate::question::{Author, Confirm, Kind, LocalOptions, Question};
use crate::resolve::Caller;
use crate::steps::{Step, StepDisplay, WhileKeysAreRead};
use crate::system::notes;
use crate::system::wait_limits::WaitLimits;

pub fn step(args: &StepArgs) -> Result<Exit> {
    run(args, |_| Ok(StepDisplay::Output))
}

pub fn spin(args: &StepArgs) -> Result<Exit> {
    run(args, |attempt| {
        let status = command_support::status_line(attempt)?;
        Ok(status.map_or(StepDisplay::OutputBetweenNotes, |status| {
            StepDisplay::Spinner(Box::new(status.into()), WhileKeysAreRead::MakeWay)
        }))
    })
}

fn run(args: &StepArgs, display: fn(Option<&Attempt>) -> Result<StepDisplay>) -> Result<Exit> {
    notes::set_quiet(args.quiet);
    let attempt = Invocation::read()?.attempt(WaitLimits::default())?;
    let keys = key_files::digest(&args.keys.key, &args.keys.key_file, WaitLimits::default())?;
    let has_key_file = !args.keys.key_file.is_empty();
    let watched = args.confirm.as_ref().map(|_| KeyFiles::now(&args.keys.key_file)).transpose()?;
    let confirm = args.confirm.as_ref().zip(watched).map(|(text, files)| {
        move |command| match ask_to_run(text, &args.name, command, keys, has_key_file)? {
            true => files.check_unchanged().map(|()| true),
            false => Ok(false),
        }
    });
    let step = Step {
        name: &args.name,
        command: CommandLine::new(&args.command)?,
        function: args.shell_function.as_deref().map(ShellFunction::read).transpose()?,
        display: display(attempt.as_ref())?,
        theme: command_support::theme()?,
        once: args.once,
        retry: args.retry.then_some(args.delay),
        spool_stdin: args.stdin,
        record: !args.no_record,
        max_failures: args.max_failures,
        declared_inputs: keys,
        has_key_file,
        confirm: confirm.as_ref().map(|confirm| confirm as _),
        attempt: attempt.as_ref(),
        question_options: &|| asking::options(&Common::default()),
    };
    step.run()
}

fn ask_to_run(
    text: &str,
    name: &str,
    command: Digest,
    keys: Option<Digest>,
    has_key_file: bool,
) -> Result<bool> {
    let (author, command) = (Author::Step, Some(command));
    let question = Question {
        id: Some(format!("run-{name}")),
        local: LocalOptions {
            author,
            command,
            declared_key: keys,
            has_key_file,
            ..LocalOptions::default()
        },
        ..Question::new(text, Kind::Confirm(Confirm::default()))
    };
    let mut options = asking::options(&Common::default())?;
    Ok(asking::ask(&mut options, &[question], Caller::StepConfirm).single()?.reply.is_yes())
}
