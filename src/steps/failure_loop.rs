//! Counts the steps that fail in a row, and asks whether to continue when they are too many.

use super::Step;
use super::one_try::TryResult;
use crate::error::{Error, Failure, Result};
use crate::journal::{Attempt, Counter, Durability};
use crate::question::{Confirm, Kind, Question};
use crate::resolve::ask_person;
use crate::system::notes;
use crate::text::excerpt::Excerpt;
use crate::text::{quoted, units};

const SHOWN_LINES: usize = 8;

pub struct FailureCount<'a> {
    step: &'a Step<'a>,
    /// The count for use outside a run, where only this step's tries are known.
    own: u64,
}

impl<'a> FailureCount<'a> {
    pub fn new(step: &'a Step<'a>) -> Self {
        Self { step, own: 0 }
    }

    fn update(&mut self, change: impl Fn(u64) -> u64) -> u64 {
        self.own = change(self.own);
        let enclosing = self.step.attempt.and_then(|attempt| attempt.token.steps.last());
        let counter = Counter::Failures(enclosing.map(|step| &*step.id));
        let shared = || {
            let mut locked = self.step.lock().ok()??;
            let count = change(locked.state.count(counter).ok()?);
            locked.state.set_count(counter, count).ok().map(|()| count)
        };
        shared().unwrap_or(self.own)
    }

    pub fn reset(&mut self) {
        self.update(|_| 0);
    }

    /// Counts a failure. It fails with exit 125 if that is one too many and nobody says to continue.
    pub fn add(&mut self, result: &TryResult) -> Result<()> {
        let count = self.update(|count| count + 1);
        if count < self.step.max_failures {
            return Ok(());
        }
        let (failures, name) = (units::count(count, "failure"), quoted(self.step.name));
        let summary =
            format!("{failures} in a row, the last in step {name} ({})", result.how_it_failed());
        let continues = self.ask_to_continue(&summary, result)?;
        self.reset();
        if continues {
            return Ok(());
        }
        let text = format!(
            "stopped after {summary}. Repeating it has not helped, so read its last error and fix the cause before you try again"
        );
        let note = |attempt: &Attempt| attempt.record_note(&text, Durability::Synced);
        if let Some(Err(error)) = self.step.attempt.map(note) {
            notes::warn(error.cause);
        }
        Err(Error::new(Failure::Stopped, text))
    }

    fn ask_to_continue(&self, summary: &str, result: &TryResult) -> Result<bool> {
        let options = (self.step.question_options)()?;
        let Ok(tty) = options.headless.find_person() else { return Ok(false) };
        let lines = Excerpt::of_whole(&result.output_tail).last_lines(SHOWN_LINES);
        let detail = if lines.is_empty() {
            summary.to_owned()
        } else {
            format!("{summary}:\n{}", lines.join("\n"))
        };
        let question =
            Question::new("It keeps failing. Continue?", Kind::Confirm(Confirm::default()));
        match ask_person(&question.with_detail(detail), tty, options.theme, options.wait_limits) {
            Ok(reply) => Ok(reply.is_yes()),
            Err(error) if matches!(error.failure, Failure::Cancelled | Failure::Timeout) => {
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }
}
