//! `--once`: skips a step that has done its work in an earlier attempt.

use super::Step;
use crate::error::{Error, Failure, Result};
use crate::journal::record::{Answer, KeptStdout, OutputSize, Record, StepEnd, StepOutcome};
use crate::journal::{Attempt, Durability, LockedAttempt, StepChoice, StepClaim, output};
use crate::question::{Author, Choices, Chunk, Kind, LocalOptions, Question, Select};
use crate::resolve::{self, Caller};
use crate::resume::steps::{Outdated, Plan};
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
    stdout: Option<output::SavedStdout>,
}

pub fn skip_if_done(step: &Step, claim: StepClaim) -> Result<OnceVerdict> {
    let (Some(attempt), Some(mut locked)) = (step.attempt, step.lock()?) else {
        return Ok(OnceVerdict::MustRun);
    };
    let name = quoted(step.name);
    let Some(saved) = locked.saved(claim.slot)? else {
        let earlier = locked.only_earlier_use(step.name)?;
        drop(locked);
        notes::debug(|| format!("step {name}: run it, since nothing is saved for this command"));
        explain_new_command(step, claim, earlier);
        return Ok(OnceVerdict::MustRun);
    };
    let plan = locked.plan_step(claim, &saved)?;
    let reason = reason_for(plan, &locked)?;
    // Checking the kept stdout reads all of it, which must not hold up other processes.
    drop(locked);
    let end = saved.record.step_end();
    let has_failed = end.is_some_and(|end| end.outcome == StepOutcome::Failed);
    let stdout = end.and_then(|end| output::saved_stdout(&attempt.run, end));
    let lacks_stdout = stdout.is_none() && end.is_some_and(needs_stdout);
    let saved = SavedTry { step, attempt, claim, record: saved.record, stdout };
    let explain = |action: &str| notes::debug(|| format!("step {name}: {action}, since {reason}"));
    match plan {
        Plan::Run(_) => {
            explain("run it");
            if !has_failed {
                notes::note(format!("step {name} runs again: {reason}"));
            }
            Ok(OnceVerdict::MustRun)
        }
        Plan::Skip if lacks_stdout => saved.ask_in_doubt(STDOUT_NOT_KEPT),
        Plan::Skip => {
            explain("skip it");
            saved.skip()
        }
        Plan::WasCutOff => saved.ask_in_doubt("was cut off, and may have done its work"),
        Plan::OutOfDate(_) => {
            explain("somebody must decide");
            saved.decide_out_of_date(&reason, lacks_stdout)
        }
    }
}

const STDOUT_NOT_KEPT: &str = "succeeded, but its stdout was not kept";

fn reason_for(plan: Plan, locked: &LockedAttempt) -> Result<String> {
    Ok(match plan {
        Plan::Run(reason) => reason,
        Plan::Skip => "it has succeeded and nothing before it was replaced",
        Plan::WasCutOff => "it was cut off",
        Plan::OutOfDate(Outdated::AnswerForgotten) => "an answer before it was forgotten",
        Plan::OutOfDate(Outdated::Overwritten) => "another command has run under its name since",
        Plan::OutOfDate(Outdated::Replaced(slot)) => {
            let saved = slot.map(|slot| locked.saved(slot)).transpose()?.flatten();
            let record = saved.map(|saved| saved.record);
            let is_yes = record.as_ref().and_then(Record::answer).is_some_and(Answer::is_approval);
            return Ok(match record.and_then(|record| record.subject()) {
                Some(subject) if is_yes => format!("{subject} was given anew"),
                Some(subject) => format!("{subject} has changed"),
                None => "an answer before it has changed".to_owned(),
            });
        }
    }
    .to_owned())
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
            match claim.identity.has_key {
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
            locked.skip_step(end)?;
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
        let printed = self.stdout.map_or(Ok(()), |saved| {
            let mut stdout = Uncounted::repeatable();
            saved.print(|block| stdout.write(block))
        });
        streams::end_on_broken_pipe(printed).map(|()| OnceVerdict::Skipped)
    }

    fn ask_in_doubt(self, doubt: &str) -> Result<OnceVerdict> {
        notes::debug(|| format!("step {}: ask, since it {doubt}", quoted(self.step.name)));
        let text = format!("Step {} {doubt}. Run it again?", self.step.name);
        let question = self.question("step", text, "count it as done, and print nothing");
        let answer = resolve::resolve(&(self.step.question_options)()?, &[question], Caller::Step)
            .single()?;
        if choice_of(&answer) == StepChoice::Again {
            return Ok(OnceVerdict::MustRun);
        }
        self.attempt.record_step_end(self.skipped()?).map(|()| OnceVerdict::Skipped)
    }

    fn decide_out_of_date(self, reason: &str, lacks_stdout: bool) -> Result<OnceVerdict> {
        let text = format!("Step {} is done, but {reason}. Run it again?", self.step.name);
        let if_skipped = match self.stdout {
            Some(_) => "keep its result, and print its saved stdout",
            None => "keep its result; its stdout was not kept",
        };
        let question = self.question("redo", text, if_skipped);
        let mut options = (self.step.question_options)()?;
        let choice = match self.attempt.token.outdated {
            Some(choice) if !resolve::is_supplied(&options, &question)? => {
                if choice == StepChoice::Skip && lacks_stdout {
                    return self.ask_in_doubt(STDOUT_NOT_KEPT);
                }
                let (name, choice_name) = (quoted(self.step.name), value_of(choice));
                let decision = format!(
                    "step {name} is out of date, since {reason}: {choice_name} (from --outdated)"
                );
                self.attempt.record_note(&decision, Durability::Buffered)?;
                notes::note(decision);
                choice
            }
            _ => {
                if options.assume_yes.is_some() {
                    options.headless = Headless::Forced("the run says yes to everything");
                }
                let answer = resolve::resolve(&options, &[question], Caller::Step).single();
                choice_of(&answer.map_err(with_ways_to_decide)?)
            }
        };
        if choice == StepChoice::Again {
            return Ok(OnceVerdict::MustRun);
        }
        let mut end = self.skipped()?;
        if let Some(earlier) = self.record.step_end() {
            (end.keeps, end.output, end.stdout) =
                (Some(earlier.execution().to_owned()), earlier.output, earlier.stdout.clone());
        }
        self.attempt.record_step_end(end)?;
        self.print_saved_stdout()
    }

    fn question(&self, id_prefix: &str, text: String, if_skipped: &str) -> Question {
        let mut choices = Chunk::default();
        choices.push_labelled(
            value_of(StepChoice::Again).as_bytes(),
            b"",
            b"run the command again",
        );
        choices.push_labelled(value_of(StepChoice::Skip).as_bytes(), b"", if_skipped.as_bytes());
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

fn with_ways_to_decide(error: Error) -> Error {
    match error.failure {
        Failure::Unanswered | Failure::Timeout => error
            .hint("or decide for all such steps: ask run --outdated again|skip")
            .hint("or give the step --key or --key-file, to say what it depends on"),
        _ => error,
    }
}

fn value_of(choice: StepChoice) -> &'static str {
    match choice {
        StepChoice::Again => "again",
        StepChoice::Skip => "skip",
    }
}

fn choice_of(answer: &resolve::Resolved) -> StepChoice {
    if answer.reply.value.is_any_of(&[value_of(StepChoice::Skip).into()]) {
        StepChoice::Skip
    } else {
        StepChoice::Again
    }
}
