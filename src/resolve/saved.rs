//! Reads from the journal what [`super::decision`] needs to know about a question.

use super::decision::{SavedAnswer, SavedState};
use crate::error::Result;
use crate::journal::record::{Answer, Asked, Event};
use crate::journal::{LockedAttempt, SavedQuestion};
use crate::question::{Author, Question};
use crate::resume::answers::Verdict;
use crate::resume::{Reason, Standing};

pub fn look_up(
    locked: &LockedAttempt,
    question: &Question,
    found: SavedQuestion,
) -> Result<SavedState> {
    let SavedQuestion { asked, saved, verdict: Verdict { changes, .. }, .. } = found;
    let Some(saved) = saved else {
        return match changes.is_empty() {
            true => look_up_similar(locked, question, &asked),
            false => Ok(SavedState::Unusable(Reason::Changed(changes))),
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
        changes,
    };
    Ok(SavedState::Found(Box::new(SavedAnswer { answer, standing })))
}

/// Explains why the answer that was saved under the same id or text is not this question's.
fn look_up_similar(
    locked: &LockedAttempt,
    question: &Question,
    asked: &Asked,
) -> Result<SavedState> {
    let similar = locked.similar_answer(question)?.filter(|it| it.asked.author == asked.author);
    if similar.as_ref().is_some_and(|it| {
        it.asked.question == asked.question
            && it.asked.folder.is_some_and(|it| Some(it) != asked.folder)
    }) {
        return Ok(SavedState::Unusable(Reason::OtherFolder));
    } else if asked.author != Author::Script {
        return Ok(SavedState::Nothing);
    }
    Ok(similar.map_or(SavedState::Nothing, |similar| {
        SavedState::Unusable(match similar.asked.question {
            text if text != asked.question => Reason::OtherText(text),
            _ if asked.occurrence > 1 => Reason::OtherOccurrence,
            _ if asked.adopted.is_some() => Reason::OtherSurroundings,
            _ if similar.masked.is_some() => Reason::HeldSecret,
            _ => Reason::OtherKey(similar.reply),
        })
    }))
}
