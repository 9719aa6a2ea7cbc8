//! How a question gets its answer. [`decide`] tries the sources in this order, and does no I/O.
//!
//! 1. An answer that the caller supplies: a variable, an answers file or a line of stdin.
//! 2. The answer that an earlier attempt has saved, unless there is a reason to ask again.
//! 3. `ASK_YES`, for a confirm.
//! 4. Somebody who can be asked: the person at the terminal, or under `--wait` a remote one.
//! 5. The default.

use std::time::Duration;

use crate::formats::answers_file::SuppliedAnswer;
use crate::journal::record::Answer;
use crate::question::Reply;
use crate::resume::Invalidation;
use crate::resume::answers::Cause;

/// Who can be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Person,
    /// Nobody is at the terminal, but the question waits for a remote answer.
    Remote,
    Nobody,
}

/// All that the sources hold for one question.
pub struct Sources {
    pub supplied: Option<SuppliedAnswer>,
    pub saved: SavedState,
    /// `ASK_YES` is set, and the question is a confirm without a phrase that it may answer.
    pub assumes_yes: bool,
    pub audience: Audience,
    /// Only a coding agent's variable says that nobody is there.
    pub is_under_agent: bool,
    /// `--no-cache` is given now.
    pub no_cache: bool,
    pub max_age: Option<Duration>,
}

/// What the journal holds for a question.
pub enum SavedState {
    Nothing,
    /// An answer exists, but it is already known not to apply.
    Unusable(Reason),
    Found(Box<SavedAnswer>),
}

pub struct SavedAnswer {
    /// This is `None` for a saved Esc.
    pub answer: Option<Answer>,
    /// This is `None` if it is dated in the future.
    pub age: Option<Duration>,
    pub invalidation: Option<Invalidation>,
    /// It is a no, and the previous attempt stopped there.
    pub is_final_no: bool,
    /// The rules of resuming withhold it.
    pub withheld: Option<Reason>,
}

#[derive(Debug)]
pub enum Decision {
    UseSupplied(SuppliedAnswer),
    Replay(Box<Answer>),
    ReplayCancel,
    /// These three say why a saved answer was not replayed, if there is one.
    AssumeYes(Option<Reason>),
    Ask(Option<Reason>),
    UseDefault(Option<Reason>),
}

/// Why a saved answer is not replayed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Invalidated(Invalidation),
    Withheld(Cause),
    /// This answer or step before it is new.
    NewFact(String),
    FinalNo,
    WasDefault,
    NoCache,
    TooOld,
    /// It was saved under the same id, but for another text.
    OtherText(String),
    /// It was saved for the same text, but with another detail, data, `--key` or enclosing step.
    OtherKey(Reply),
    /// It was saved for the same text, but under another title or after another message.
    OtherSurroundings,
    /// It was saved for an earlier occurrence of the question.
    OtherOccurrence,
    NoLongerValid(String),
    /// It is a yes that the approvers have not given.
    NotApproved,
    /// It was given for another pull request, or for an earlier head commit.
    OtherCommit,
    RemoteAnswerRejected {
        user: String,
        why: String,
    },
}

pub fn decide(mut sources: Sources) -> Decision {
    if let Some(supplied) = sources.supplied.take() {
        return Decision::UseSupplied(supplied);
    }
    let reason = match std::mem::replace(&mut sources.saved, SavedState::Nothing) {
        SavedState::Nothing => None,
        SavedState::Unusable(reason) => Some(reason),
        SavedState::Found(saved) => match (reason_to_ask_again(&saved, &sources), saved.answer) {
            (None, None) => return Decision::ReplayCancel,
            (None, Some(answer)) => return Decision::Replay(Box::new(answer)),
            (reason, _) => reason,
        },
    };
    match sources.audience {
        // ASK_YES never overrules the no on which a person has stopped the script.
        _ if sources.assumes_yes && reason != Some(Reason::FinalNo) => Decision::AssumeYes(reason),
        Audience::Person | Audience::Remote => Decision::Ask(reason),
        Audience::Nobody => Decision::UseDefault(reason),
    }
}

fn reason_to_ask_again(saved: &SavedAnswer, sources: &Sources) -> Option<Reason> {
    let has_audience = sources.audience != Audience::Nobody;
    let answer = saved.answer.as_ref();
    // A remote answer reaches the script once, even under `--no-cache`.
    let is_undelivered = saved.invalidation.is_none()
        && answer.is_some_and(|it| it.is_unchecked || it.ticket.is_some() && !it.asked.cache);
    let is_cached = !sources.no_cache && answer.is_none_or(|answer| answer.asked.cache);
    let is_too_old = sources.max_age.is_some_and(|limit| saved.age.is_none_or(|age| age > limit));

    // A default only stood in for an answer, so it gives way to anybody who can give one.
    if let Some(default) = answer.filter(|it| it.source.is_default())
        && (has_audience || sources.assumes_yes || sources.is_under_agent && default.reply.is_yes())
    {
        return Some(Reason::WasDefault);
    }
    let obstacle = match saved.invalidation {
        Some(invalidation) => Some(Reason::Invalidated(invalidation)),
        None if !is_cached && !is_undelivered => Some(Reason::NoCache),
        None if is_too_old => Some(Reason::TooOld),
        None => saved.withheld.clone(),
    };
    // If you answered no and the script stopped there, you are asked again when you resume.
    if saved.is_final_no && !is_undelivered && (has_audience || obstacle.is_some()) {
        return Some(Reason::FinalNo);
    }
    obstacle
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::formats::answers_file::SuppliedValue;
    use crate::question::Source;

    const HOUR: Duration = Duration::from_secs(3600);

    fn saved(yes: bool, source: Source) -> SavedAnswer {
        let asked = json!({"slot": "0".repeat(32), "kind": "confirm", "id": null, "question": "Go?",
            "occurrence": 1, "turn": 1, "cache": true});
        let answer =
            json!({"asked": asked, "reply": {"value": yes}, "source": source, "user": "test"});
        SavedAnswer {
            answer: Some(serde_json::from_str(&answer.to_string()).unwrap()),
            age: Some(HOUR),
            invalidation: None,
            is_final_no: !yes,
            withheld: None,
        }
    }

    fn yes() -> SavedAnswer {
        saved(true, Source::Person)
    }

    fn sources(saved: SavedAnswer, audience: Audience) -> Sources {
        let saved = SavedState::Found(Box::new(saved));
        Sources {
            supplied: None,
            saved,
            assumes_yes: false,
            audience,
            is_under_agent: false,
            no_cache: false,
            max_age: None,
        }
    }

    /// Returns the reason for not replaying, or `None` for a replay.
    fn reason(sources: Sources) -> Option<Reason> {
        match decide(sources) {
            Decision::Replay(_) => None,
            Decision::AssumeYes(reason) | Decision::Ask(reason) | Decision::UseDefault(reason) => {
                Some(reason.unwrap())
            }
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_supplied_answer_comes_before_a_saved_one() {
        let supplied = Some(SuppliedAnswer {
            value: SuppliedValue::Cancelled,
            origin: String::new(),
            given_for: None,
        });
        let decision = decide(Sources { supplied, ..sources(yes(), Audience::Person) });
        assert!(matches!(decision, Decision::UseSupplied(_)));
    }

    #[test]
    fn a_default_and_a_final_no_are_replayed_only_with_nobody_there() {
        for (saved, expected) in [
            ((|| saved(true, Source::Timeout)) as fn() -> SavedAnswer, Reason::WasDefault),
            (|| saved(false, Source::Person), Reason::FinalNo),
        ] {
            assert_eq!(reason(sources(saved(), Audience::Nobody)), None);
            assert_eq!(reason(sources(saved(), Audience::Remote)), Some(expected));
        }
    }

    #[test]
    fn ask_yes_never_overrules_a_final_no() {
        let with_yes = |audience| Sources {
            assumes_yes: true,
            ..sources(saved(false, Source::Person), audience)
        };
        assert!(matches!(decide(with_yes(Audience::Person)), Decision::Ask(_)));
        assert!(matches!(
            decide(Sources { no_cache: true, ..with_yes(Audience::Nobody) }),
            Decision::UseDefault(_)
        ));
    }

    #[test]
    fn a_withheld_answer_is_replayed_for_nobody() {
        let withheld = Some(Reason::Withheld(Cause::Printed));
        for audience in [Audience::Person, Audience::Remote, Audience::Nobody] {
            let saved = SavedAnswer { withheld: withheld.clone(), ..yes() };
            assert_eq!(reason(sources(saved, audience)), withheld);
        }
    }

    #[test]
    fn an_answer_from_the_future_is_too_old() {
        let within = |age, limit| {
            reason(Sources {
                max_age: Some(limit),
                ..sources(SavedAnswer { age, ..yes() }, Audience::Nobody)
            })
        };
        assert_eq!(within(Some(HOUR), HOUR * 2), None);
        assert_eq!(within(Some(HOUR), HOUR / 2), Some(Reason::TooOld));
        assert_eq!(within(None, HOUR * 2), Some(Reason::TooOld));
    }
}
