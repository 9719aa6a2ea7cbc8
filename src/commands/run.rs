//! `ask run`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::resume::{Start, begin};
use super::run_name::default_name;
use crate::cli::Environment;
use crate::cli::runs::RunArgs;
use crate::error::{Exit, Result};
use crate::journal::{Answers, Attempt, Counter, Token};
use crate::limits::{KIB, Limit};
use crate::process::child::{CommandLine, Supervisor};
use crate::process::input;
use crate::question::Bytes;
use crate::question::answers_file::AnswersFile;
use crate::system::streams::{self, StreamKind};
use crate::system::wait_limits::WaitLimits;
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
    let outer = Attempt::join(environment.token.as_ref(), WaitLimits::default())?;
    let is_joining = outer.is_some() && !args.fresh;
    let (answers, keys) = read_answers(args, &environment, is_joining)?;
    let command = |mut token: Token| -> Command {
        let mut command = line.command();
        match &answers {
            Some(Answers::File(path)) if args.answers.is_none() => {
                _ = command.env("ASK_ANSWERS", OsStr::from_bytes(path))
            }
            Some(_) => {
                token.answers.clone_from(&answers);
                command.env_remove("ASK_ANSWERS");
            }
            None => {}
        }
        (token.yes, token.headless) = (token.yes || args.yes, token.headless || args.headless);
        command.env("ASK_RUN", token.encode()).env_remove("ASK_RESUME").env_remove("ASK_REPLAY");
        command
    };
    let supervise = |supervisor: &Supervisor, attempt: &Attempt, token: Token| {
        let mut child = command(token).spawn().map_err(|error| line.start_error(error))?;
        let exit = supervisor.wait(&mut child, &mut ())?.exit;
        // A journal that cannot be read is reported when the attempt ends.
        let _ = note_unused(attempt, &keys);
        Ok(exit)
    };
    if let Some(outer) = outer.as_ref().filter(|_| is_joining) {
        let mut token = outer.token.clone();
        token.join(&name);
        if keys.is_empty() {
            return Err(line.start_error(command(token).exec()));
        }
        return supervise(&Supervisor::new()?, outer, token);
    }

    let outer = outer.map(|outer| outer.token);
    let headless = environment.headless(args.headless, outer.as_ref())?;
    let owner = begin(&environment, &name, Start::chosen(args, &environment)?, headless)?;
    let mut token = owner.attempt.token.clone();
    token.stdin =
        if let StreamKind::Pipe(pipe) = StreamKind::of_stdin() { Some(pipe) } else { None };
    if let Some(outer) = outer {
        // If the outer run has nobody to ask, neither has this one.
        token.headless = outer.headless;
    }
    // It lives until the attempt has been ended, so that a second Ctrl-C cannot prevent that.
    let supervisor = Supervisor::new()?;
    let exit: Result<Exit> = supervise(&supervisor, &owner.attempt, token);
    match owner.end(exit.as_ref().map_or_else(|error| error.failure.exit(), |exit| *exit)) {
        Ok(false) => {}
        Ok(true) => {
            let name = args
                .name
                .as_ref()
                .map(|name| format!(" --name {}", shell_word(name)))
                .unwrap_or_default();
            streams::note(format!(
                "unfinished; to resume, start it again with ASK_RESUME=1 or ask run --resume{name}"
            ));
        }
        // The command's status matters more, and the run merely stays unfinished.
        Err(error) => streams::report(&error),
    }
    exit
}

/// A mistyped id falls to the default without a word, unless this says one.
fn note_unused(attempt: &Attempt, keys: &[String]) -> Result<()> {
    if keys.is_empty() {
        return Ok(());
    }
    let Some(ledger) = attempt.ledger(WaitLimits::default())? else { return Ok(()) };
    let history = ledger.journal.history()?;
    let mut skipped = Vec::new();
    for asked in history.records().filter_map(|record| record.asked()) {
        for &step in &asked.within {
            if ledger.count(Counter::Skipped(step))? > 0 {
                skipped.extend([asked.name(), &asked.question]);
            }
        }
    }
    let is_unused = |key: &&String| {
        ledger.count(Counter::Matched(key)).is_ok_and(|times| times == 0)
            && !skipped.contains(&key.as_str())
    };
    let unused: Vec<_> = keys.iter().filter(is_unused).map(quoted).collect();
    drop(ledger);
    if !unused.is_empty() {
        streams::note(format!("no question used these answers: {}", unused.join(", ")));
    }
    Ok(())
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
    let (name, bytes) = (path.to_string_lossy(), input::read_file(&path, WaitLimits::default())?);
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
