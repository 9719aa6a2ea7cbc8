//! The earlier text or choice that a prompt starts with.

use super::decision::SavedState;
use super::{Entry, ResolveOptions};
use crate::error::Result;
use crate::journal::LastTime;
use crate::journal::record::Answer;
use crate::question::{Author, Kind, Question, Reply};
use crate::resume::Reason;
use crate::system::secrets;

/// Returns the saved answer of a question that is asked again.
pub fn of_this_run(question: &Question, saved: &SavedState) -> Option<Reply> {
    let reply = match saved {
        _ if question.local.no_cache => return None,
        SavedState::Found(saved) => {
            let answer = saved.answer.as_ref()?;
            (answer.asked.cache && !answer.source.is_default())
                .then_some(reply_of(answer, question)?)?
        }
        SavedState::Unusable(Reason::OtherKey(reply)) if !reply.value.counts_as_yes() => {
            reply.clone()
        }
        _ => return None,
    };
    can_start_with_answer(question).then_some(reply)
}

/// Under `--again`, gives the other questions the answers of the last run.
pub fn add_from_last_run(options: &ResolveOptions, entries: &mut [Entry]) -> Result<()> {
    let Some(attempt) = options.attempt.as_ref().filter(|it| it.token.flags.again) else {
        return Ok(());
    };
    let last_time = LastTime::read(attempt)?;
    for Entry { question, asked, earlier, .. } in entries {
        if earlier.is_none() && can_start_with_answer(question) {
            let turn = asked.as_ref().map_or(1, |asked| asked.turn);
            let answer = last_time.answer(
                &secrets::mask(question.name()),
                &secrets::mask(&question.text),
                turn,
            );
            *earlier = answer.and_then(|answer| reply_of(answer, question));
        }
    }
    Ok(())
}

fn can_start_with_answer(question: &Question) -> bool {
    question.local.author == Author::Script
        && match &question.kind {
            Kind::Confirm(_) => false,
            Kind::Select(_) => true,
            Kind::Input(input) => !input.mode.is_secret() && input.key_reading.is_none(),
        }
}

/// A yes that was typed or picked is no more offered again than one at a confirm.
fn reply_of(answer: &Answer, question: &Question) -> Option<Reply> {
    (!answer.is_approval() && !answer.picks_other_item(question))
        .then(|| answer.whole_reply(Some(question)))?
}
