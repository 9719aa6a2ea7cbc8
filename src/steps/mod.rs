//! `ask step` and `ask spin`: running a command once or until it succeeds, and asking when it keeps failing.

mod failure_loop;
mod held_output;
mod json_error;
mod once;
mod one_try;
mod out_of_date;
mod recording;
mod secret_guard;
mod sink;
mod spinner;
mod stdin;
mod withholding;

pub use secret_guard::report_secret;

use std::cell::RefCell;
use std::time::{Duration, Instant};

use self::failure_loop::FailureCount;
use self::once::OnceVerdict;
use self::one_try::{Try, TryResult};
use self::stdin::StepInput;
use crate::digest::{Digest, Digester};
use crate::environment;
use crate::error::{Error, Exit, Result};
use crate::journal::record::{KeptStdout, StepEnd, StepStart, step_name_digest};
use crate::journal::{Attempt, Counter, LockedAttempt, StepClaim, Token};
use crate::process::command_line::CommandLine;
use crate::process::setup::GivenFiles;
use crate::process::shell_function::ShellFunction;
use crate::resolve::{ResolveOptions, skipped_yeses};
use crate::style::{Outcome, Theme};
use crate::system::following::Following;
use crate::system::signals::SIGINT;
use crate::system::streams::Stream;
use crate::system::wait_limits::WaitLimits;
use crate::system::watchers::{self, Request, Role};
use crate::system::{notes, secrets, unique_id};
use crate::terminal::StatusLine;
use crate::text::{quoted, units};

/// What a person sees of a step while it runs.
pub enum StepDisplay {
    Output,
    /// The output, between a first and a last line. This stands in for a spinner that nobody would see.
    OutputBetweenNotes,
    Spinner(Box<RefCell<StatusLine>>, WhileKeysAreRead),
}

/// What a spinner does while its command reads single keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WhileKeysAreRead {
    /// It makes way, since the command may be a pager or an editor.
    MakeWay,
    /// It stays, as gum's does, since its title may be "Press any key".
    Stay,
}

pub struct Step<'a> {
    pub name: &'a str,
    pub command: CommandLine<'a>,
    /// The shell function that the command names, if it names one.
    pub function: Option<ShellFunction>,
    pub display: StepDisplay,
    pub theme: Theme,
    pub once: bool,
    /// Under `--retry`, the delay between tries.
    pub retry: Option<Duration>,
    pub spool_stdin: bool,
    pub record: bool,
    pub max_failures: u64,
    /// The digest of `--key` and `--key-file`.
    pub declared_inputs: Option<Digest>,
    pub has_key_file: bool,
    pub attempt: Option<&'a Attempt>,
    /// Under `--confirm`, asks whether the command with this digest may run.
    pub confirm: Option<&'a dyn Fn(Digest) -> Result<bool>>,
    /// Builds the options for a question of the step's own. Its timeout starts with that call.
    pub question_options: &'a dyn Fn() -> Result<ResolveOptions>,
}

impl<'a> Step<'a> {
    /// Returns a step that only runs its command, once, and that no run knows of.
    pub fn unrecorded(
        name: &'a str,
        command: CommandLine<'a>,
        display: StepDisplay,
        theme: Theme,
        question_options: &'a dyn Fn() -> Result<ResolveOptions>,
    ) -> Self {
        Self {
            name,
            command,
            function: None,
            display,
            theme,
            once: false,
            retry: None,
            spool_stdin: false,
            record: false,
            max_failures: u64::MAX,
            declared_inputs: None,
            has_key_file: false,
            attempt: None,
            confirm: None,
            question_options,
        }
    }

    pub fn run(&self) -> Result<Exit> {
        // A step that is skipped has nothing to end with the run, and saves the time.
        let may_be_skipped = self.once && !self.spool_stdin;
        let mut following = (!may_be_skipped).then(|| Following::start(Role::Step)).transpose()?;
        let input = StepInput::prepare(self)?;
        let command = Digester::new("command")
            .add_optional(input.digest())
            .add(self.command.program.as_encoded_bytes())
            .add_words(self.command.arguments)
            .add_all(self.function.as_ref().map(|function| &function.body))
            .finish();
        let (mut claim, mut _running) = (None, None);
        match (self.attempt, self.lock()?) {
            (Some(attempt), Some(mut locked)) => {
                _running = Some(attempt.run.keep_running(&locked.journal)?);
                claim = Some(locked.claim_step(
                    self.name,
                    command,
                    self.declared_inputs,
                    self.has_key_file,
                )?);
            }
            _ if self.once && has_run_died()? => {
                let cause =
                    format!("step {} does not start, since its run has died", quoted(self.name));
                return Err(Error::failed(cause).hint(
                    "resume the run, and the step runs there; to run it outside any run, unset ASK_RUN",
                ));
            }
            _ if !matches!(self.display, StepDisplay::Output) => {}
            _ => notes::note(format!(
                "outside a run, the output and result of step {} are not kept",
                quoted(self.name)
            )),
        }
        let (mut failures, mut is_retry) = (FailureCount::new(self), false);
        loop {
            // This is checked between tries too, since one that a signal cut off may have done its work.
            if let Some(claim) = claim
                && (self.once || claim.may_be_done_by_hand)
                && once::skip_if_done(self, claim)? == OnceVerdict::Skipped
            {
                failures.reset();
                return skipped_yeses::check(self.question_options).map(|()| Exit::SUCCESS);
            }
            if following.is_none() {
                following = Some(Following::start(Role::Step)?);
            }
            if let Some(confirm) = self.confirm
                && !is_retry
                && !confirm(command)?
            {
                return Ok(Exit::NO);
            }
            let start = StepStart { is_retry, ..self.new_try(claim)? };
            is_retry = true;
            let mut result = self.run_try(&input, claim, &start)?;
            let is_last = result.outcome.is_success()
                || result.was_interrupted
                || self.retry.is_some() && self.has_left_question_open(&start.id)?;
            // A finished `--once` step counts as one thing, whatever its tries have printed.
            let may_still_succeed = !is_last && self.retry.is_some();
            if !(self.once && (result.outcome.is_success() || may_still_succeed)) {
                self.count_output(&mut result);
            }
            if result.outcome.is_success() {
                failures.reset();
            }
            if is_last {
                return Ok(result.exit);
            }
            failures.add(&result)?;
            let Some(delay) = self.retry else { return Ok(result.exit) };
            notes::note(format!(
                "step {} failed ({}); trying again",
                quoted(self.name),
                result.how_it_failed()
            ));
            std::thread::sleep(delay);
        }
    }

    fn has_spinner(&self) -> bool {
        matches!(self.display, StepDisplay::Spinner(..))
    }

    /// Prints the step's line of the checklist, which says how it has ended.
    fn leave_line(&self, outcome: Outcome, how: &str) {
        if !notes::is_styled() || matches!(self.display, StepDisplay::OutputBetweenNotes) {
            notes::note(format!("{}: {how}", self.name));
        } else if outcome == Outcome::Failed && self.has_spinner() || !notes::is_quiet() {
            notes::write_styled([self.theme.ended(&secrets::mask(self.name), outcome, how)]);
        }
    }

    /// A `--once` step has a line when it is skipped, so at a terminal it has one when it runs too.
    fn report_try(&self, result: &TryResult, time: Duration) {
        if let StepDisplay::Output = self.display {
            if !(self.once && self.attempt.is_some() && notes::is_styled()) || notes::is_quiet() {
                return;
            }
            let is_mid_line = result.output_tail.last().is_some_and(|&last| last != b'\n');
            if is_mid_line && Stream::Stdout.is_terminal() {
                notes::write("\n");
            }
        }
        let time = units::elapsed(time);
        match result.outcome.is_success() {
            true => self.leave_line(Outcome::Done, &format!("done in {time}")),
            false if result.exit == Exit::Signal(SIGINT) => {
                self.leave_line(Outcome::Failed, &format!("interrupted after {time}"))
            }
            false => {
                let how = format!("failed after {time} ({})", result.how_it_failed());
                self.leave_line(Outcome::Failed, &how);
            }
        }
    }

    fn lock(&self) -> Result<Option<LockedAttempt<'_>>> {
        self.attempt.map_or(Ok(None), |attempt| attempt.lock(WaitLimits::default()))
    }

    fn has_left_question_open(&self, try_id: &str) -> Result<bool> {
        self.lock()?
            .map_or(Ok(false), |locked| Ok(locked.state.count(Counter::LeftOpen(try_id))? > 0))
    }

    /// Tells the watcher to count the output as printed, wherever it went.
    fn count_output(&self, result: &mut TryResult) {
        let Some((watcher, mut printed)) = watchers::around().first().zip(result.printed.take())
        else {
            return;
        };
        // Stdout that went elsewhere, or behind a spinner, is not the last line that a person has seen.
        if self.has_spinner() || watchers::of(Stream::Stdout).is_none() {
            printed.output.iter_mut().for_each(|output| output.last_line.0.clear());
        }
        let body = serde_json::to_vec(&printed).unwrap_or_default();
        watcher.insist(&Request::CountStep(step_name_digest(self.name)), &body);
    }

    /// `--key-file` says which files the step depends on, so then none is read for that.
    fn given_files(&self) -> GivenFiles<'a> {
        if self.has_key_file { GivenFiles::default() } else { GivenFiles::read(self.command) }
    }

    fn new_try(&self, claim: Option<StepClaim>) -> Result<StepStart> {
        Ok(StepStart {
            id: unique_id()?,
            name: secrets::mask(self.name),
            slot: if self.once { claim.map(|claim| claim.slot) } else { None },
            within: self.attempt.map(|attempt| attempt.token.within()).unwrap_or_default(),
            identity: claim.map(|claim| claim.identity),
            is_retry: false,
        })
    }

    /// Runs the command, between the two records that say so.
    fn run_try(
        &self,
        input: &StepInput,
        claim: Option<StepClaim>,
        start: &StepStart,
    ) -> Result<TryResult> {
        let run = self.attempt.zip(claim.map(|claim| claim.slot));
        self.require_if_once(run.map_or(Ok(()), |(attempt, _)| attempt.record_step_start(start)))?;
        let before =
            self.attempt.filter(|_| self.once).map(|it| (it, it.token.basis(), self.given_files()));
        let started = Instant::now();
        if let StepDisplay::OutputBetweenNotes = self.display {
            notes::note(format!("{}: started", self.name));
        }
        let result = Try { step: self, input, id: &start.id, run }.run()?;
        self.report_try(&result, started.elapsed());
        let end = StepEnd {
            step: start.clone(),
            exit: result.exit.code(),
            outcome: result.outcome,
            millis: started.elapsed().as_millis() as u64,
            output: result.kept.as_ref().map(|kept| kept.size),
            stdout: KeptStdout {
                captured: watchers::is_captured(Stream::Stdout),
                kept: result.kept.as_ref().and_then(|kept| kept.stdout),
                blanks: result.kept.iter().flat_map(|kept| kept.blanks.clone()).collect(),
            },
            keeps: None,
            basis: before.filter(|_| result.outcome.is_success()).map(|(attempt, basis, files)| {
                once::basis_with(attempt, basis, &files.without_changed())
            }),
            fits_any_command: false,
            is_by_hand: false,
        };
        self.require_if_once(run.map_or(Ok(()), |(attempt, _)| attempt.record_step_end(end)))?;
        result.stdout_error.clone().map_or(Ok(result), Err)
    }

    /// A failure to write the journal is an error only under `--once`, which relies on its records.
    fn require_if_once(&self, written: Result<()>) -> Result<()> {
        match written {
            Err(error) if !self.once => {
                notes::warn(format!("step {} is not kept: {}", quoted(self.name), error.cause));
                Ok(())
            }
            written => written,
        }
    }
}

fn has_run_died() -> Result<bool> {
    let token = environment::run_token().map(Token::parse).transpose()?;
    token.map_or(Ok(false), |token| Attempt::of(token).has_died())
}
