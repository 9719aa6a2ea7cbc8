//! Checks the yeses inside a skipped step against the pull request. Such a question is not asked again,
//! but the rest of the script still relies on its yes.

use super::{Entry, ResolveOptions, State, messages};
use crate::environment;
use crate::error::{Error, Failure, Result};
use crate::journal::record::Answer;
use crate::journal::{Counter, LockedAttempt};
use crate::question::{Confirm, Kind, Question};
use crate::text::{quoted, shell_word};

/// Call this after a step has been skipped.
pub fn check(options: &dyn Fn() -> Result<ResolveOptions>) -> Result<()> {
    if environment::forge_address().is_none() {
        return Ok(());
    }
    let options = options()?;
    let yeses = options.lock()?.map_or(Ok(Vec::new()), |mut locked| unchecked(&mut locked))?;
    for answer in yeses {
        let Some(mut lasting) = (options.services.lasting)(&options, false)? else { return Ok(()) };
        let confirm = Confirm { phrase: answer.asked.phrase.clone(), ..Confirm::default() };
        let question = Question::new(&answer.asked.question, Kind::Confirm(confirm));
        let entry =
            Entry { asked: Some(answer.asked.clone()), ..Entry::new(&question, State::Open) };
        if let Some(reason) = lasting.objection_to((0, &entry), &answer)? {
            let (text, why) = (quoted(&question.text), messages::explain(&reason));
            let run =
                options.attempt.iter().map(|it| shell_word(&it.token.name)).collect::<String>();
            return Err(Error::new(
                Failure::Unanswered,
                format!("the yes to {text} in a finished step no longer holds: {why}"),
            )
            .hint(format!("to start anew, run: ask forget {run} --all")));
        }
    }
    Ok(())
}

/// Returns the yeses from a forge inside the steps that this attempt has skipped, each only once.
fn unchecked(locked: &mut LockedAttempt) -> Result<Vec<Answer>> {
    let (history, mut yeses) = (locked.journal.history()?, Vec::new());
    let slots = history.records().filter_map(|record| record.answer()).map(|it| it.asked.slot);
    for answer in slots.filter_map(|slot| history.get(slot)?.record.answer()) {
        if answer.approval.is_some()
            && answer.reply.is_yes()
            && locked.has_skipped_any(&answer.asked.within)?
            && locked.state.increment(Counter::Checked(answer.asked.slot))? == 1
        {
            yeses.push(answer.clone());
        }
    }
    Ok(yeses)
}
