//! The answers that are supplied to `ask run` as a whole.

use std::path::PathBuf;
use std::process::Command;

use crate::cli::runs::RunArgs;
use crate::environment;
use crate::error::{Error, Result};
use crate::formats::answers_file::AnswersFile;
use crate::journal::{Answers, Attempt, Counter, Token};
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
    keys: Vec<String>,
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
        let keys =
            AnswersFile::parse(&name, &bytes)?.entries.into_iter().map(|entry| entry.key).collect();
        // The path is resolved, since the script may `cd`, and `/dev/stdin` differs in each process.
        let origin = match path.canonicalize().ok().filter(|path| path.is_file()) {
            Some(path) if args.answers.is_some() => Origin::Flag(path),
            Some(path) => Origin::Variable(path),
            None => Origin::Pipe(bytes),
        };
        Ok(Some(Self { origin, keys }))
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

    pub fn keys(&self) -> &[String] {
        &self.keys
    }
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
    // The questions inside a skipped step would have used theirs.
    for asked in locked.journal.history()?.records().filter_map(|record| record.asked()) {
        for &step in &asked.within {
            if locked.has_skipped(step)? {
                keys.retain(|key| {
                    !same_but_for_case(key, asked.name())
                        && !same_but_for_case(key, &asked.question)
                });
                let own = asked.id.as_deref().map(question::variable_for);
                variables.retain(|variable| own.as_deref() != Some(variable));
            }
        }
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
