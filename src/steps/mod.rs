//! `ask step`: once, retry, what counts as a failure, and when to stop and ask.

mod command_terminals;
mod failure_loop;
mod held;
mod json_error;
mod once;
mod one_try;
mod secret_guard;
mod stdin;

pub use secret_guard::report_secret;

use std::ffi::OsString;
use std::time::{Duration, Instant};

use self::failure_loop::Streak;
use self::one_try::Tried;
use self::stdin::StepInput;
use crate::error::{Exit, Result};
use crate::journal::record::{self, Slot, StepName};
use crate::journal::{Attempt, Counter, Ledger};
use crate::process::child::CommandLine;
use crate::question::Digester;
use crate::resolve::Setting;
use crate::system::{streams, unique_id, wait_limits::WaitLimits};
use crate::text::quoted;

pub struct Step<'a> {
    pub name: &'a str,
    pub words: &'a [OsString],
    pub once: bool,
    /// The delay between tries, for `--retry`.
    pub retry: Option<Duration>,
    pub spool_stdin: bool,
    pub record: bool,
    pub max_failures: u64,
    pub attempt: Option<&'a Attempt>,
    /// For its questions; made when one is asked, since their timeout starts then.
    pub setting: &'a dyn Fn() -> Result<Setting>,
}

impl Step<'_> {
    pub fn run(&self) -> Result<Exit> {
        CommandLine::new(self.words)?;
        let input = StepInput::prepare(self)?;
        let command =
            Digester::new("command").add_optional(input.digest()).add_words(self.words).finish();
        let (mut slot, mut _running) = (None, None);
        match (self.attempt, self.ledger()?) {
            (Some(attempt), Some(mut ledger)) => {
                _running = Some(attempt.run.keep_running(&ledger.journal)?);
                slot = Some(ledger.claim_step(self.name, command)?);
            }
            _ => streams::note(format!(
                "outside a run, the output and result of step {} are not kept",
                quoted(self.name)
            )),
        }
        let mut streak = Streak::new(self);
        loop {
            // Also between tries: one that a signal cut off may have done its work.
            if let Some(slot) = slot.filter(|_| self.once)
                && once::is_done(self, slot)?
            {
                streak.succeeded();
                return Ok(Exit::SUCCESS);
            }
            let tried = self.try_once(&input, slot)?;
            if tried.outcome.is_success() {
                streak.succeeded();
                return Ok(tried.exit);
            }
            if tried.was_interrupted
                || self.retry.is_some() && self.left_question_open(&tried.id)?
            {
                return Ok(tried.exit);
            }
            streak.failed(&tried)?;
            match self.retry {
                Some(delay) => {
                    streams::note(format!(
                        "step {} failed ({}); trying again",
                        quoted(self.name),
                        tried.how_it_failed()
                    ));
                    std::thread::sleep(delay);
                }
                None => return Ok(tried.exit),
            }
        }
    }

    /// Otherwise nothing would be learned from its streams, and they are handed on as they are.
    fn is_watched(&self) -> bool {
        self.attempt.is_some() || self.retry.is_some()
    }

    fn ledger(&self) -> Result<Option<Ledger<'_>>> {
        self.attempt.map_or(Ok(None), |attempt| attempt.ledger(WaitLimits::default()))
    }

    fn left_question_open(&self, id: &str) -> Result<bool> {
        Ok(self
            .ledger()?
            .map(|ledger| ledger.count(Counter::LeftOpen(id)))
            .transpose()?
            .unwrap_or(0)
            > 0)
    }

    fn name_try(&self, slot: Option<Slot>) -> Result<StepName> {
        let within = self.attempt.map(|attempt| attempt.token.within()).unwrap_or_default();
        Ok(StepName {
            id: unique_id()?,
            name: self.name.to_owned(),
            slot: slot.filter(|_| self.once),
            within,
        })
    }

    /// Runs the command, between the two records that say so.
    fn try_once(&self, input: &StepInput, slot: Option<Slot>) -> Result<Tried> {
        let name = self.name_try(slot)?;
        let run = self.attempt.zip(slot);
        self.keep(run.map(|(attempt, _)| attempt.record_step_start(&name)))?;
        let started = Instant::now();
        let tried = one_try::run(self, input, &name.id, run)?;
        let Tried { exit, outcome, output, stdout, .. } = tried;
        let millis = started.elapsed().as_millis() as u64;
        let end = record::Step { step: name, exit: exit.code(), outcome, millis, output, stdout };
        self.keep(run.map(|(attempt, _)| attempt.record_step_end(end)))?;
        tried.lost_output.clone().map_or(Ok(tried), Err)
    }

    /// Only `--once` makes a promise that rests on its records.
    fn keep(&self, written: Option<Result<()>>) -> Result<()> {
        match written {
            Some(Err(error)) if self.once => return Err(error),
            Some(Err(error)) => {
                streams::warn(format!("step {} is not kept: {}", quoted(self.name), error.cause))
            }
            _ => {}
        }
        Ok(())
    }
}
