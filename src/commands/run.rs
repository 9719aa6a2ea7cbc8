//! `ask run`.

use std::os::unix::process::CommandExt;
use std::process::Command;

use super::resume::{Start, begin};
use super::run_name::default_name;
use crate::cli::Environment;
use crate::cli::runs::RunArgs;
use crate::error::{Exit, Result};
use crate::journal::{Answers, Attempt, Token};
use crate::limits::{KIB, Limit};
use crate::process::child::{CommandLine, Supervisor};
use crate::process::input;
use crate::question::Bytes;
use crate::question::answers_file::AnswersFile;
use crate::system::bounds::Bounds;
use crate::system::streams::{self, StreamKind};
use crate::text::{quoted, shell_word};

/// They travel in `ASK_RUN`, and Linux allows a variable 128 KiB.
const PIPED_ANSWERS: Limit = Limit { most: 48 * KIB, name: "48 KiB" };

pub fn run(args: &RunArgs) -> Result<Exit> {
    if args.quiet {
        streams::silence_notes();
    }
    let environment = Environment::read()?;
    let line = CommandLine::new(&args.command)?;
    let name = args.name.clone().unwrap_or_else(|| default_name(line));
    let outer = Attempt::join(environment.token.as_ref(), Bounds::default())?;
    let is_joining = outer.is_some() && !args.fresh;
    let (answers, keys) = read_answers(args, &environment, is_joining)?;
    let command = |mut token: Token| -> Command {
        let mut command = line.command();
        if answers.is_some() {
            token.answers.clone_from(&answers);
            command.env_remove("ASK_ANSWERS");
        }
        (token.yes, token.headless) = (token.yes || args.yes, token.headless || args.headless);
        command.env("ASK_RUN", token.encode()).env_remove("ASK_RESUME").env_remove("ASK_REPLAY");
        command
    };
    let outer = outer.map(|outer| outer.token);
    if let Some(mut token) = outer.clone().filter(|_| is_joining) {
        token.join(&name);
        return Err(line.start_error(command(token).exec()));
    }

    let headless = environment.headless(args.headless, outer.as_ref())?;
    let owner = begin(&environment, &name, Start::chosen(args, &environment)?, headless)?;
    let mut token = owner.attempt.token.clone();
    token.stdin =
        if let StreamKind::Pipe(pipe) = StreamKind::of_stdin() { Some(pipe) } else { None };
    if let Some(outer) = outer {
        // A run of its own has nobody to ask if the outer one has not, and is still inside its steps.
        (token.headless, token.outputs) = (outer.headless, outer.outputs);
    }
    let supervisor = Supervisor::new()?;
    let child = command(token).spawn().map_err(|error| line.start_error(error));
    let exit =
        child.and_then(|mut child| supervisor.wait(&mut child, || false)).map(|ending| ending.exit);

    match owner.end(exit.as_ref().map_or_else(|error| error.failure.exit(), |exit| *exit), keys) {
        Ok(parting) => {
            if !parting.unused.is_empty() {
                let unused: Vec<_> = parting.unused.iter().map(quoted).collect();
                streams::note(format!("no question used these answers: {}", unused.join(", ")));
            }
            if parting.worth_resuming {
                let name = args
                    .name
                    .as_ref()
                    .map(|name| format!(" --name {}", shell_word(name)))
                    .unwrap_or_default();
                streams::note(format!(
                    "the run is unfinished; to resume, start it again with ASK_RESUME=1 or ask run --resume{name}"
                ));
            }
        }
        // The command's status matters more, and the run merely stays unfinished.
        Err(error) => streams::report(&error),
    }
    exit
}

/// Checks the file now, before anything has run. Also returns its keys.
fn read_answers(
    args: &RunArgs,
    environment: &Environment,
    is_joining: bool,
) -> Result<(Option<Answers>, Vec<String>)> {
    let Some(path) = args.answers.clone().or_else(|| environment.answers().filter(|_| !is_joining))
    else {
        return Ok((None, Vec::new()));
    };
    let (name, bytes) = (path.to_string_lossy(), input::read_file(&path, Bounds::default())?);
    let keys =
        AnswersFile::parse(&name, &bytes)?.entries.into_iter().map(|entry| entry.key).collect();
    // Resolved, since the script may `cd`, and `/dev/stdin` is another file to each process.
    let answers = match path.canonicalize().ok().filter(|path| path.is_file()) {
        Some(path) => Answers::File(path.into_os_string().into()),
        None => {
            let piped = PIPED_ANSWERS.check(bytes.len(), &format!("{name}, which is a pipe,"));
            piped.map_err(|error| error.hint("save the answers in a file, and name that"))?;
            Answers::Content(Bytes(bytes))
        }
    };
    Ok((Some(answers), keys))
}
