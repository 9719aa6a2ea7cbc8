//! Reads from the journal what [`super::decision`] needs to know about a question.

use super::decision::{Reason, SavedAnswer, SavedState};
use crate::error::Result;
use crate::journal::LockedAttempt;
use crate::journal::record::{Asked, Event};
use crate::question::Author;
use crate::question::Digest;

pub fn look_up(locked: &LockedAttempt, asked: &Asked) -> Result<SavedState> {
    let saved = match locked.unchecked_answer(asked.slot)? {
        Some(unchecked) => Some(unchecked),
        None => locked.saved(asked.slot)?,
    };
    let Some(saved) = saved else { return look_up_similar(locked, asked) };
    let is_in_effect = saved.is_in_effect();
    let answer = match saved.record.event {
        Event::Answer(answer) | Event::UncheckedAnswer(answer) => Some(*answer),
        _ if saved.invalidation.is_some() => return Ok(SavedState::Nothing),
        _ => None,
    };
    // Format 1 has not recorded situations, so its approvals only follow the rules of invalidation.
    let approval = answer.as_ref().filter(|it| it.is_approval() && !it.asked.is_format_1());
    let has_new_output = |(step, output): &(&String, &Digest)| {
        approval.is_some_and(|approval| approval.asked.step_outputs.get(*step) != Some(*output))
    };
    Ok(SavedState::Found(Box::new(SavedAnswer {
        age: saved.record.time.elapsed(),
        invalidation: saved.invalidation,
        is_final_no: is_in_effect
            && answer.as_ref().is_some_and(|answer| answer.reply.is_no())
            && locked.is_previous_final_no(asked.slot)?,
        is_from_other_situation: approval.is_some_and(|it| !it.is_unchecked())
            && !locked.is_same_situation(asked.slot)?,
        step_with_new_output: asked
            .step_outputs
            .iter()
            .find(has_new_output)
            .map(|(step, _)| step.clone()),
        answer,
    })))
}

/// Explains why the answer that was saved under the same id or text is not this question's.
fn look_up_similar(locked: &LockedAttempt, asked: &Asked) -> Result<SavedState> {
    let similar = locked.similar_question(asked)?.filter(|_| asked.author == Author::Script);
    Ok(similar.map_or(SavedState::Nothing, |similar| {
        SavedState::Unusable(match similar {
            _ if similar.question != asked.question => Reason::OtherText(similar.question),
            _ if asked.occurrence > 1 => Reason::OtherOccurrence,
            _ => Reason::OtherKey,
        })
    }))
}
