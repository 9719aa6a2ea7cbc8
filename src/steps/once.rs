//! `--once`: whether a step has done its work in an earlier attempt.

use super::Step;
use crate::error::Result;
use crate::journal::record::{self, Extent, Outcome, Record, Slot, Stdout};
use crate::journal::{Attempt, Counter, output};
use crate::question::{Choices, Chunk, Kind, Question, Select};
use crate::resolve::{Caller, Resolver};
use crate::system::streams::{self, StreamKind};

use crate::text::quoted;

const SKIP: &str = "skip";

/// If it has, its saved stdout has been printed.
pub fn is_done(step: &Step, slot: Slot) -> Result<bool> {
    let saved = step.ledger()?.map(|ledger| ledger.saved(slot)).transpose()?.flatten();
    let (Some(saved), Some(attempt)) = (saved.filter(|saved| saved.stands()), step.attempt) else {
        return Ok(false);
    };
    let doubt = match saved.record.step_end() {
        Some(end) if end.outcome == Outcome::Failed => return Ok(false),
        Some(end) if end.outcome.is_success() => {
            let kept = end
                .stdout
                .kept
                .and_then(|digest| output::kept_stdout(&attempt.run, &end.step.id, digest));
            let is_needed = end.stdout.captured
                || matches!(StreamKind::of_stdout(), StreamKind::Pipe(_) | StreamKind::File);
            if kept.is_some() || !is_needed || end.outcome == Outcome::Skipped {
                pass(step, slot)?;
                streams::note(format!(
                    "step {} is not repeated: it succeeded at {}",
                    quoted(step.name),
                    saved.record.time
                ));
                return kept.map_or(Ok(()), streams::print_all_of).map(|()| true);
            }
            "succeeded, but its stdout was not kept"
        }
        _ => "was cut off, and may have done its work",
    };
    let skips = ask(step, doubt, &saved.record)?;
    if skips {
        save_skip(step, attempt, slot)?;
    }
    Ok(skips)
}

/// The yeses and steps inside it no longer lie ahead.
fn pass(step: &Step, slot: Slot) -> Result<()> {
    step.ledger()?.map_or(Ok(()), |mut ledger| ledger.set(Counter::Skipped(slot), 1))
}

fn ask(step: &Step, doubt: &str, earlier: &Record) -> Result<bool> {
    let mut choices = Chunk::default();
    choices.push_labelled(b"again", b"", b"run the command again");
    choices.push_labelled(SKIP.as_bytes(), b"", b"count it as done, and print nothing");
    let select = Select { choices: Choices::complete(choices), ..Select::default() };
    let try_id = earlier.step_name().map_or("", |name| &name.id);
    let question = Question {
        id: Some(format!("step-{}", step.name)),
        // With the try in its key, an answer never replaces one that was about another try.
        detail: Some(format!("That was try {try_id}, at {}.", earlier.time)),
        cache: false,
        ..Question::new(format!("Step {} {doubt}. Run it again?", step.name), Kind::Select(select))
    };
    let outcomes = Resolver::new(&(step.setting)()?, &[question], Caller::Step).resolve()?;
    Ok(outcomes.iter().flatten().any(|outcome| outcome.reply.value.is_any_of(&[SKIP.into()])))
}

fn save_skip(step: &Step, attempt: &Attempt, slot: Slot) -> Result<()> {
    pass(step, slot)?;
    attempt.record_step_end(record::Step {
        step: step.name_try(Some(slot))?,
        exit: 0,
        outcome: Outcome::Skipped,
        millis: 0,
        output: Some(Extent::default()),
        stdout: Stdout::default(),
    })
}
