//! The answers file of `ask run`.

use std::collections::HashSet;
use std::process::Command;

use crate::cli::runs::RunArgs;
use crate::environment;
use crate::error::Result;
use crate::journal::{Answers, Attempt, Counter, Token};
use crate::limits::{KIB, Limit};
use crate::process::input;
use crate::question::Bytes;
use crate::question::answers_file::AnswersFile;
use crate::system::wait_limits::WaitLimits;
use crate::system::{files, notes};
use crate::text::quoted;

/// Answers from a pipe travel in `ASK_RUN`, and Linux allows a variable 128 KiB.
const PIPED_ANSWERS: Limit = Limit { max: 48 * KIB, name: "48 KiB" };

pub struct RunAnswers {
    answers: Answers,
    keys: Vec<String>,
    is_from_variable: bool,
}

impl RunAnswers {
    /// Reads the file, so that a fault in it is found before anything has run.
    pub fn read(args: &RunArgs, is_joining: bool) -> Result<Option<Self>> {
        let Some(path) =
            args.answers.as_deref().or(environment::answers_file().filter(|_| !is_joining))
        else {
            return Ok(None);
        };
        let (name, bytes) =
            (path.to_string_lossy(), input::read_file(path, WaitLimits::default())?);
        let keys =
            AnswersFile::parse(&name, &bytes)?.entries.into_iter().map(|entry| entry.key).collect();
        // The path is resolved, since the script may `cd`, and `/dev/stdin` differs in each process.
        let answers = match path.canonicalize().ok().filter(|path| path.is_file()) {
            Some(path) => Answers::File(path.into_os_string().into()),
            None => {
                let checked =
                    PIPED_ANSWERS.check(bytes.len(), &format!("{name}, which is a pipe,"));
                checked.map_err(|error| error.hint("save the answers in a file, and name that"))?;
                Answers::Content(Bytes(bytes))
            }
        };
        Ok(Some(Self { answers, keys, is_from_variable: args.answers.is_none() }))
    }

    pub fn hand_down(&self, token: &mut Token, command: &mut Command) {
        match &self.answers {
            Answers::File(path) if self.is_from_variable => {
                command.env(environment::ANSWERS, files::path_from_bytes(path));
            }
            answers => {
                token.answers = Some(answers.clone());
                command.env_remove(environment::ANSWERS);
            }
        }
    }

    /// Names the entries that no question has used. A mistyped id would otherwise go unnoticed, and
    /// its question would take the default.
    pub fn note_unused(&self, attempt: &Attempt) -> Result<()> {
        let Some(mut locked) = attempt.lock(WaitLimits::default())? else { return Ok(()) };
        let history = locked.journal.history()?;
        let mut inside_skipped_steps = HashSet::new();
        for asked in history.records().filter_map(|record| record.asked()) {
            for &step in &asked.within {
                if locked.has_skipped(step)? {
                    inside_skipped_steps.extend([asked.name(), &asked.question]);
                }
            }
        }
        let is_unused = |key: &&String| {
            locked.state.count(Counter::Matched(key)).is_ok_and(|times| times == 0)
                && !inside_skipped_steps.contains(key.as_str())
        };
        let unused: Vec<_> = self.keys.iter().filter(is_unused).map(quoted).collect();
        drop(locked);
        if !unused.is_empty() {
            notes::note(format!("no question used these answers: {}", unused.join(", ")));
        }
        Ok(())
    }
}
