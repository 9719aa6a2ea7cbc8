//! Reads from the journal what [`super::decision`] needs to know about a question.

use super::decision::{SavedAnswer, SavedState};
use crate::error::Result;
use crate::journal::record::{Answer, Asked, Event};
use crate::journal::{LockedAttempt, SavedQuestion};
use crate::question::{Author, Question};
use crate::resume::answers::Cause;
use crate::resume::{Reason, Standing};

pub fn look_up(
    locked: &LockedAttempt,
    question: &Question,
    found: SavedQuestion,
) -> Result<SavedState> {
    let SavedQuestion { asked, saved, verdict } = found;
    let withheld = verdict.cause.map(|cause| reason_for(locked, cause)).transpose()?;
    let Some(saved) = saved else {
        return match withheld {
            Some(reason) => Ok(SavedState::Unusable(reason)),
            None => look_up_similar(locked, question, &asked),
        };
    };
    let is_in_effect = saved.is_in_effect();
    let answer = match saved.record.event {
        Event::Answer(answer) => Some(*answer),
        Event::UncheckedAnswer(answer) => Some(Answer { is_unchecked: true, ..*answer }),
        _ if saved.invalidation.is_some() => return Ok(SavedState::Nothing),
        _ => None,
    };
    let given = answer.as_ref();
    let standing = Standing {
        default: given.filter(|it| it.source.is_default()).map(|it| it.reply.clone()),
        no_cache: given.is_some_and(|it| !it.asked.cache),
        is_undelivered: saved.invalidation.is_none()
            && given.is_some_and(|it| it.is_unchecked || it.ticket.is_some() && !it.asked.cache),
        age: saved.record.time.elapsed(),
        invalidation: saved.invalidation,
        is_final_no: is_in_effect
            && given.is_some_and(Answer::is_no)
            && locked.is_previous_final_no(asked.slot)?,
        withheld,
    };
    Ok(SavedState::Found(Box::new(SavedAnswer { answer, standing })))
}

/// Names the answer or the step that is new, where the journal has it.
fn reason_for(locked: &LockedAttempt, cause: Cause) -> Result<Reason> {
    let Cause::Fact(Some(slot)) = cause else { return Ok(Reason::Withheld(cause)) };
    let subject = locked.saved(slot)?.and_then(|saved| saved.record.subject());
    Ok(subject.map_or(Reason::Withheld(cause), Reason::NewFact))
}

/// Explains why the answer that was saved under the same id or text is not this question's.
fn look_up_similar(
    locked: &LockedAttempt,
    question: &Question,
    asked: &Asked,
) -> Result<SavedState> {
    let similar = locked.similar_answer(question)?;
    if asked.author != Author::Script {
        return Ok(SavedState::Nothing);
    }
    Ok(similar.map_or(SavedState::Nothing, |similar| {
        SavedState::Unusable(match similar.asked.question {
            text if text != asked.question => Reason::OtherText(text),
            _ if asked.occurrence > 1 => Reason::OtherOccurrence,
            _ if asked.adopted.is_some() => Reason::OtherSurroundings,
            _ => Reason::OtherKey(similar.reply),
        })
    }))
}
