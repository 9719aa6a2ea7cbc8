//! `--once`: skips a step that has done its work in an earlier attempt.

mod plan;

use std::io::Read;

use self::plan::{Choice, Plan, SavedStep};
use super::Step;
use crate::error::{Failure, Result};
use crate::journal::record::{KeptStdout, OutputSize, Record, StepEnd, StepOutcome};
use crate::journal::{Attempt, Flag, StepClaim, output};
use crate::question::{Author, Choices, Chunk, Kind, LocalOptions, Question, RawAnswer, Select};
use crate::resolve::{self, Caller, ResolveOptions, Wait};
use crate::system::streams::{self, Stream};
use crate::system::uncounted::Uncounted;
use crate::system::{notes, watchers};
use crate::terminal::Headless;
use crate::text::{quoted, units};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnceVerdict {
    /// The step is done, and its saved stdout has been printed.
    Skipped,
    MustRun,
}

struct SavedTry<'a> {
    step: &'a Step<'a>,
    attempt: &'a Attempt,
    claim: StepClaim,
    record: Record,
    stdout: Option<Box<dyn Read>>,
}

pub fn skip_if_done(step: &Step, claim: StepClaim) -> Result<OnceVerdict> {
    let (Some(attempt), Some(locked)) = (step.attempt, step.lock()?) else {
        return Ok(OnceVerdict::MustRun);
    };
    let Some(saved) = locked.saved(claim.slot)? else {
        let earlier = locked.only_earlier_use(step.name)?;
        drop(locked);
        notes::debug(|| format!("step {}: {}", quoted(step.name), plan::plan(None)));
        explain_new_command(step, claim, earlier);
        return Ok(OnceVerdict::MustRun);
    };
    let mut facts = SavedStep {
        outcome: saved.record.step_end().map(|end| end.outcome),
        invalidation: saved.invalidation,
        lacks_stdout: false,
        declares_inputs: claim.identity.declares_inputs,
        is_superseded: locked.state.is_set(Flag::Superseded(claim.slot))?,
        is_overwritten: locked.state.is_set(Flag::Overwritten(claim.slot))?,
        was_answered_otherwise: locked.was_answered_otherwise(claim.slot)?,
    };
    // Checking the kept stdout reads all of it, which must not hold up other processes.
    drop(locked);
    let end = saved.record.step_end();
    let stdout =
        end.and_then(|end| output::kept_stdout(&attempt.run, end.execution(), end.stdout.kept?));
    facts.lacks_stdout = stdout.is_none() && end.is_some_and(needs_stdout);

    let plan = plan::plan(Some(facts));
    notes::debug(|| format!("step {}: {plan}", quoted(step.name)));
    let saved = SavedTry { step, attempt, claim, record: saved.record, stdout };
    match plan {
        Plan::Run(reason) => {
            if facts.outcome != Some(StepOutcome::Failed) {
                notes::note(format!("step {} runs again: {reason}", quoted(step.name)));
            }
            Ok(OnceVerdict::MustRun)
        }
        Plan::Skip => saved.skip(),
        Plan::AskInDoubt(doubt) => saved.ask_in_doubt(doubt),
        Plan::AskIfStale { reason, unattended } => saved.ask_if_stale(reason, unattended),
    }
}

/// Says whether skipping the step would deprive something of its stdout.
fn needs_stdout(end: &StepEnd) -> bool {
    let had_output =
        end.outcome == StepOutcome::Succeeded || end.keeps.is_some() && end.stdout.kept.is_some();
    had_output && (end.stdout.captured || watchers::is_captured(Stream::Stdout))
}

/// Says why a step runs although one of its name has succeeded.
fn explain_new_command(step: &Step, claim: StepClaim, earlier: Option<StepEnd>) {
    let Some(earlier) = earlier else { return };
    let what = match earlier.step.identity {
        Some(identity) if identity.command == claim.identity.command => {
            match claim.identity.declares_inputs {
                true => "its --key or --key-file",
                false => return,
            }
        }
        _ => "its command",
    };
    notes::note(format!("step {} runs again: {what} has changed", quoted(step.name)));
}

impl SavedTry<'_> {
    fn skip(self) -> Result<OnceVerdict> {
        if let Some((mut locked, end)) = self.step.lock()?.zip(self.record.step_end()) {
            locked.skip_step(self.claim.slot, end)?;
        }
        self.print_saved_stdout()
    }

    fn print_saved_stdout(self) -> Result<OnceVerdict> {
        if self.step.has_spinner() && Stream::Stdout.is_terminal() {
            self.step.leave_line(
                true,
                &format!("not repeated; done {}", units::ago(self.record.time.age())),
            );
            return Ok(OnceVerdict::Skipped);
        }
        let has_output =
            self.record.step_end().is_some_and(|end| end.output.is_some_and(|it| it.bytes > 0));
        notes::note(format!(
            "step {} is not repeated: it succeeded {}{}",
            quoted(self.step.name),
            units::ago(self.record.time.age()),
            if has_output && self.stdout.is_some() {
                "; its saved output is printed again"
            } else {
                ""
            }
        ));
        let printed = self.stdout.map_or(Ok(()), |saved| Uncounted::repeatable().copy_from(saved));
        streams::end_on_broken_pipe(printed).map(|()| OnceVerdict::Skipped)
    }

    fn ask_in_doubt(self, doubt: &str) -> Result<OnceVerdict> {
        let text = format!("Step {} {doubt}. Run it again?", self.step.name);
        let question = self.question("step", text, "count it as done, and print nothing");
        let answer = resolve::resolve(&(self.step.question_options)()?, &[question], Caller::Step)
            .single()?;
        if choice_of(&answer) == Choice::Again {
            return Ok(OnceVerdict::MustRun);
        }
        self.attempt.record_step_end(self.skipped()?).map(|()| OnceVerdict::Skipped)
    }

    fn ask_if_stale(self, reason: &str, unattended: Choice) -> Result<OnceVerdict> {
        let name = quoted(self.step.name);
        match (self.ask_to_redo(reason, unattended)?, unattended) {
            (Some(Choice::Again), _) => Ok(OnceVerdict::MustRun),
            (Some(Choice::Skip), _) => {
                let mut end = self.skipped()?;
                if let Some(earlier) = self.record.step_end() {
                    (end.keeps, end.output, end.stdout) =
                        (Some(earlier.execution().to_owned()), earlier.output, earlier.stdout);
                }
                self.attempt.record_step_end(end)?;
                self.print_saved_stdout()
            }
            (None, Choice::Again) => {
                notes::note(format!("step {name} runs again: {reason}"));
                Ok(OnceVerdict::MustRun)
            }
            (None, Choice::Skip) => {
                notes::warn(format!(
                    "step {name} is skipped although {reason}; give it --key to say what it depends on"
                ));
                self.skip()
            }
        }
    }

    /// Returns the choice of a person or a supplied answer, or `None` if there is neither.
    fn ask_to_redo(&self, reason: &str, unattended: Choice) -> Result<Option<Choice>> {
        let text = format!("Step {} is done, but {reason}. Run it again?", self.step.name);
        let if_skipped = match self.stdout {
            Some(_) => "keep its result, and print its saved stdout",
            None => "keep its result; its stdout was not kept",
        };
        let default = Some(RawAnswer::One(value_of(unattended).into()));
        let question = Question { default, ..self.question("redo", text, if_skipped) };
        let mut options: ResolveOptions = (self.step.question_options)()?;
        if options.assume_yes || std::mem::replace(&mut options.wait, Wait::Never) != Wait::Never {
            options.headless = Headless::Forced("the run is unattended");
        }
        if options.headless.find_person().is_err() && !resolve::is_supplied(&options, &question)? {
            return Ok(None);
        }
        match resolve::resolve(&options, &[question], Caller::Step).single() {
            Ok(answer) => Ok((!answer.source.is_default()).then(|| choice_of(&answer))),
            Err(error) if error.failure == Failure::Timeout => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn question(&self, id_prefix: &str, text: String, if_skipped: &str) -> Question {
        let mut choices = Chunk::default();
        choices.push_labelled(value_of(Choice::Again).as_bytes(), b"", b"run the command again");
        choices.push_labelled(value_of(Choice::Skip).as_bytes(), b"", if_skipped.as_bytes());
        let select = Select { choices: Choices::complete(choices), ..Select::default() };
        // With the try's id in the key, an answer is never used for another try.
        let try_id = self.record.step().map_or("", |step| &step.id);
        Question {
            id: Some(format!("{id_prefix}-{}", self.step.name)),
            local: LocalOptions { no_cache: true, author: Author::Ask, ..LocalOptions::default() },
            ..Question::new(text, Kind::Select(select))
        }
        .with_detail(format!("That was try {try_id}, at {}.", self.record.time))
    }

    /// Returns the record of a try that counts as a success without having run.
    fn skipped(&self) -> Result<StepEnd> {
        Ok(StepEnd {
            step: self.step.new_try(Some(self.claim))?,
            exit: 0,
            outcome: StepOutcome::Skipped,
            millis: 0,
            output: Some(OutputSize::default()),
            stdout: KeptStdout::default(),
            keeps: None,
        })
    }
}

fn value_of(choice: Choice) -> &'static str {
    match choice {
        Choice::Again => "again",
        Choice::Skip => "skip",
    }
}

fn choice_of(answer: &resolve::Resolved) -> Choice {
    if answer.reply.value.is_any_of(&[value_of(Choice::Skip).into()]) {
        Choice::Skip
    } else {
        Choice::Again
    }
}
