//! Counts failed steps in a row, and asks whether to go on when they are too many.

use super::Step;
use super::one_try::Tried;
use crate::error::{Error, Failure, Result};
use crate::journal::record::Event;
use crate::journal::{Counter, Durability};
use crate::prompt::ask_person;
use crate::question::{Confirm, Kind, Question};
use crate::system::streams;
use crate::text::excerpt::Excerpt;
use crate::text::{self, quoted};

const SHOWN_LINES: usize = 8;

pub struct Streak<'a> {
    step: &'a Step<'a>,
    /// Outside a run, only this step's tries count.
    own: u64,
}

impl<'a> Streak<'a> {
    pub fn new(step: &'a Step<'a>) -> Self {
        Self { step, own: 0 }
    }

    fn update(&mut self, change: impl Fn(u64) -> u64) -> u64 {
        self.own = change(self.own);
        let around = self.step.attempt.and_then(|attempt| attempt.token.steps.last());
        let counter = Counter::Failures(around.map(|step| &*step.id));
        let shared = || {
            let mut ledger = self.step.ledger().ok()??;
            let count = change(ledger.count(counter).ok()?);
            ledger.set(counter, count).ok().map(|()| count)
        };
        shared().unwrap_or(self.own)
    }

    pub fn succeeded(&mut self) {
        self.update(|_| 0);
    }

    /// Returns if the script is to go on.
    pub fn failed(&mut self, tried: &Tried) -> Result<()> {
        let count = self.update(|count| count + 1);
        if count < self.step.max_failures {
            return Ok(());
        }
        let failures = text::units::count(count, "failure");
        let summary = format!(
            "{failures} in a row, the last in step {} ({})",
            quoted(self.step.name),
            tried.how_it_failed()
        );
        let goes_on = self.ask(&summary, tried)?;
        self.update(|_| 0);
        if goes_on {
            return Ok(());
        }
        let text =
            format!("stopped after {summary}. Repeating it has not helped: change the approach");
        if let Some(Err(error)) = self
            .step
            .attempt
            .map(|run| run.record(Event::Note { text: text.clone() }, Durability::Synced))
        {
            streams::warn(error.cause);
        }
        Err(Error::new(Failure::Stopped, text))
    }

    fn ask(&self, summary: &str, tried: &Tried) -> Result<bool> {
        let setting = (self.step.setting)()?;
        let Ok(tty) = setting.headless.find_person() else { return Ok(false) };
        let excerpt = Excerpt::of_whole(&tried.last_words);
        let lines =
            excerpt.lines().rev().filter(|line| !line.trim_ascii().is_empty()).take(SHOWN_LINES);
        let mut lines: Vec<_> = lines
            .map(|line| text::without_colour(&text::visible_output(line)).into_owned())
            .collect();
        lines.push(format!("{summary}{}", if lines.is_empty() { "" } else { ":" }));
        lines.reverse();
        let question = Question {
            detail: Some(lines.join("\n")),
            ..Question::new(
                "It keeps failing: continue (y) or stop (n)?",
                Kind::Confirm(Confirm::default()),
            )
        };
        match ask_person(&question, tty, setting.look, setting.wait_limits) {
            Ok(reply) => Ok(reply.is_yes()),
            Err(error) if matches!(error.failure, Failure::Cancelled | Failure::Timeout) => {
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }
}
