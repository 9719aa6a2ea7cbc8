//! The answers that are supplied to `ask run` as a whole.

use std::path::PathBuf;
use std::process::Command;

use crate::cli::runs::RunArgs;
use crate::environment;
use crate::error::{Error, Result};
use crate::formats::answers_file::AnswersFile;
use crate::journal::record::Asked;
use crate::journal::{Answers, Attempt, Counter, LockedAttempt, Token};
use crate::process::input;
use crate::question;
use crate::system::sockets;
use crate::system::wait_limits::WaitLimits;
use crate::system::watchers::{PATIENCE, Request, Watcher};
use crate::system::{notes, unique_id};
use crate::text::{quoted, same_but_for_case};

/// A note lists at most this many names.
const MOST_NAMES: usize = 10;

pub struct RunAnswers {
    origin: Origin,
    file: AnswersFile,
}

enum Origin {
    /// The file that `--answers` names.
    Flag(PathBuf),
    /// The file that `ASK_ANSWERS` names.
    Variable(PathBuf),
    Pipe(Vec<u8>),
}

impl RunAnswers {
    /// Reads the file, so that a fault in it is found before anything has run.
    pub fn read(args: &RunArgs, is_joining: bool) -> Result<Option<Self>> {
        let from_environment = if is_joining { None } else { environment::answers_file() };
        let Some(path) = args.answers.as_deref().or(from_environment) else {
            return Ok(None);
        };
        let (name, bytes) =
            (path.to_string_lossy(), input::read_file(path, WaitLimits::default())?);
        let file = AnswersFile::parse(&name, &bytes)?;
        // The path is resolved, since the script may `cd`, and `/dev/stdin` differs in each process.
        let origin = match path.canonicalize().ok().filter(|path| path.is_file()) {
            Some(path) if args.answers.is_some() => Origin::Flag(path),
            Some(path) => Origin::Variable(path),
            None => Origin::Pipe(bytes),
        };
        Ok(Some(Self { origin, file }))
    }

    /// Piped answers may hold secrets, so they are given to the watcher, and not put in a variable.
    pub fn hand_down(
        &self,
        token: &mut Token,
        command: &mut Command,
        watcher: Option<&Watcher>,
    ) -> Result<()> {
        token.answers = Some(match &self.origin {
            Origin::Variable(path) => {
                command.env(environment::ANSWERS, path);
                return Ok(());
            }
            Origin::Flag(path) => Answers::File(path.clone().into_os_string().into()),
            Origin::Pipe(content) => {
                let id = unique_id()?;
                let keeps = |it: &&Watcher| {
                    it.request(&Request::Store(id.clone()), content, PATIENCE).is_ok()
                };
                let watcher = watcher.filter(keeps).cloned().ok_or_else(|| {
                    Error::failed(format!(
                        "the piped answers cannot be handed on: {}",
                        sockets::refusal_or("no socket could be opened")
                    ))
                    .hint("save the answers in a file, and name that")
                })?;
                Answers::Piped { watcher, id }
            }
        });
        command.env_remove(environment::ANSWERS);
        Ok(())
    }

    pub fn keys(&self) -> Vec<String> {
        self.file.entries.iter().map(|entry| entry.key.clone()).collect()
    }

    /// Fails if the script has not asked a question to which its export says no. It may then have
    /// done, unasked, what the person had refused.
    pub fn check_noes_were_used(&self, attempt: &Attempt) -> Result<()> {
        let mut with_noes =
            self.file.entries.iter().filter(|it| it.exported_noes().next().is_some()).peekable();
        if with_noes.peek().is_none() {
            return Ok(());
        }
        let Some(mut locked) = attempt.lock(WaitLimits::default())? else { return Ok(()) };
        let (skipped, mut missed) = (asked_in_skipped_steps(&mut locked)?, Vec::new());
        for entry in with_noes.filter(|entry| !skipped.iter().any(|it| entry.is_for(it.name()))) {
            let matched = locked.state.count(Counter::Matched(&entry.key))?;
            let is_used = |turn| match entry.goes_by_line() {
                true => locked.state.count(Counter::Taken(&entry.key, turn)).is_ok_and(|it| it > 0),
                false => turn <= matched,
            };
            missed.extend((!entry.exported_noes().all(is_used)).then(|| quoted(&entry.key)));
        }
        if missed.is_empty() {
            return Ok(());
        }
        let cause = format!(
            "the script has succeeded without asking {}, to which the answer was no",
            missed.join(" or ")
        );
        Err(Error::invalid(cause).hint("check whether it has done what was refused").hint(
            "if this machine has no need of that question, remove the no from the answers file",
        ))
    }
}

/// The questions inside a skipped step would have used their answers.
fn asked_in_skipped_steps(locked: &mut LockedAttempt) -> Result<Vec<Asked>> {
    let mut inside = Vec::new();
    for asked in locked.journal.history()?.records().filter_map(|record| record.asked()) {
        inside.extend(locked.has_skipped_any(&asked.within)?.then(|| asked.clone()));
    }
    Ok(inside)
}

/// Names the keys of an answers file and the variables that no question has used. A mistyped id would
/// otherwise go unnoticed, and its question would take the default.
pub fn note_unused(attempt: &Attempt, keys: &[String], variables: &[&str]) -> Result<()> {
    let (mut keys, mut variables) = (keys.to_vec(), variables.to_vec());
    if keys.is_empty() && variables.is_empty() {
        return Ok(());
    }
    let Some(mut locked) = attempt.lock(WaitLimits::default())? else { return Ok(()) };
    let is_unused = |name: &str| locked.state.count(Counter::Matched(name)).is_ok_and(|it| it == 0);
    keys.retain(|key| is_unused(key));
    variables.retain(|variable| is_unused(variable));
    if keys.is_empty() && variables.is_empty() {
        return Ok(());
    }
    for asked in asked_in_skipped_steps(&mut locked)? {
        keys.retain(|key| {
            !same_but_for_case(key, asked.name()) && !same_but_for_case(key, &asked.question)
        });
        let own = asked.id.as_deref().map(question::variable_for);
        variables.retain(|variable| own.as_deref() != Some(variable));
    }
    drop(locked);
    variables.sort_unstable();
    note_names("answers", keys.iter().map(quoted).collect());
    note_names("variables", variables.into_iter().map(str::to_owned).collect());
    Ok(())
}

fn note_names(what: &str, mut names: Vec<String>) {
    if names.len() > MOST_NAMES {
        let more = names.split_off(MOST_NAMES).len();
        names.push(format!("and {more} more"));
    }
    if !names.is_empty() {
        notes::note(format!("no question used these {what}: {}", names.join(", ")));
    }
}
