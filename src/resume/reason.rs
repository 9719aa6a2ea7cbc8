//! The reasons for asking a question again although its answer is saved.

use std::time::Duration;

use super::{Change, Invalidation};
use crate::question::{Approvers, Reply};

/// Why a saved answer is not replayed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Invalidated(Invalidation),
    Changed(Vec<Change>),
    FinalNo,
    WasDefault,
    NoCache,
    /// It held a secret, which was not stored.
    HeldSecret,
    TooOld,
    /// It was saved under the same id, but for another text.
    OtherText(String),
    /// It was saved for the same text, but with another detail, data, `--key` or enclosing step.
    OtherKey(Reply),
    /// It was saved for the same text, but under another title or after another message.
    OtherSurroundings,
    /// It was saved for the same text, but in another folder.
    OtherFolder,
    /// It was saved for an earlier occurrence of the question.
    OtherOccurrence,
    NoLongerValid(String),
    /// It is a yes that the approvers have not given.
    NotApproved,
    /// It was given for another pull request, or for an earlier head commit.
    OtherCommit,
    /// It is a yes from a pull request or an issue that is closed now.
    Closed,
    /// It is a yes from before the pull request was merged.
    Merged,
    /// It is a yes, and somebody has said no on the pull request since.
    RefusedSince,
    RemoteAnswerRejected {
        user: String,
        why: String,
    },
}

/// Who can be asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Audience {
    Person,
    /// Nobody is at the terminal, but the question waits for a remote answer.
    Remote,
    #[default]
    Nobody,
}

/// The circumstances in which a question is asked now.
#[derive(Clone, Copy, Default)]
pub struct Occasion {
    pub audience: Audience,
    /// `ASK_YES` is set, and the question is a confirm without a phrase that it may answer.
    pub assumes_yes: bool,
    /// A coding agent has started the script, so a default of yes is not taken.
    pub is_under_agent: bool,
    /// `--no-cache` is given now.
    pub no_cache: bool,
    pub max_age: Option<Duration>,
}

/// How a saved answer was given, and what has become of it since.
#[derive(Default)]
pub struct Standing {
    /// If it is a default that was taken, that default.
    pub default: Option<Reply>,
    /// It was given under `--no-cache`.
    pub no_cache: bool,
    /// It was given from elsewhere, and the script has yet to receive it.
    pub is_undelivered: bool,
    /// This is `None` if it is dated in the future.
    pub age: Option<Duration>,
    pub invalidation: Option<Invalidation>,
    /// It is a no, and the previous attempt stopped there.
    pub is_final_no: bool,
    /// What has changed since, and has not been kept.
    pub changes: Vec<Change>,
}

impl Standing {
    /// Says why the answer is not replayed. It returns `None` if nothing speaks against a replay.
    pub fn objection(&self, now: Occasion) -> Option<Reason> {
        let has_audience = now.audience != Audience::Nobody;
        // A default only stood in for an answer, so it gives way to anybody who can give one.
        if let Some(default) = &self.default
            && (has_audience || now.assumes_yes || now.is_under_agent && default.is_yes())
        {
            return Some(Reason::WasDefault);
        }
        let is_too_old = now.max_age.is_some_and(|limit| self.age.is_none_or(|age| age > limit));
        let changed = || (!self.changes.is_empty()).then(|| Reason::Changed(self.changes.clone()));
        let obstacle = match self.invalidation {
            Some(invalidation) if invalidation.as_change().is_some() => {
                changed().or(Some(Reason::Invalidated(invalidation)))
            }
            Some(invalidation) => Some(Reason::Invalidated(invalidation)),
            // A remote answer reaches the script once, even under `--no-cache`.
            None if (self.no_cache || now.no_cache) && !self.is_undelivered => {
                Some(Reason::NoCache)
            }
            None if is_too_old => Some(Reason::TooOld),
            None => changed(),
        };
        // If you answered no and the script stopped there, you are asked again when you resume.
        if self.is_final_no && !self.is_undelivered && (has_audience || obstacle.is_some()) {
            return Some(Reason::FinalNo);
        }
        obstacle
    }
}

/// Says why a saved yes or no does not count where approvers decide. `logins` are those who gave it,
/// and `was_posted_since` says that the question has been put to them again after this answer.
pub fn objection_of_approvers(
    is_yes: bool,
    approvers: Option<&Approvers>,
    logins: &[String],
    was_posted_since: bool,
) -> Option<Reason> {
    match is_yes {
        true if approvers.is_some_and(|it| !it.are_met_by(logins)) => Some(Reason::NotApproved),
        false if was_posted_since => Some(Reason::FinalNo),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::question::Value;

    const HOUR: Duration = Duration::from_secs(3600);

    fn with(audience: Audience) -> Occasion {
        Occasion { audience, ..Occasion::default() }
    }

    #[test]
    fn a_default_and_a_final_no_are_replayed_only_with_nobody_there() {
        let default = Some(Reply::of(Value::Bool(true)));
        for (saved, expected) in [
            (Standing { default, ..Standing::default() }, Reason::WasDefault),
            (Standing { is_final_no: true, ..Standing::default() }, Reason::FinalNo),
        ] {
            assert_eq!(saved.objection(with(Audience::Nobody)), None);
            assert_eq!(saved.objection(with(Audience::Remote)), Some(expected));
        }
    }

    #[test]
    fn a_withheld_answer_is_replayed_for_nobody() {
        let changes = vec![Change::KeyPresses];
        for audience in [Audience::Person, Audience::Remote, Audience::Nobody] {
            let saved = Standing { changes: changes.clone(), ..Standing::default() };
            assert_eq!(saved.objection(with(audience)), Some(Reason::Changed(changes.clone())));
        }
    }

    #[test]
    fn an_answer_from_the_future_is_too_old() {
        let within = |age, limit| {
            let now = Occasion { max_age: Some(limit), ..Occasion::default() };
            Standing { age, ..Standing::default() }.objection(now)
        };
        assert_eq!(within(Some(HOUR), HOUR * 2), None);
        assert_eq!(within(Some(HOUR), HOUR / 2), Some(Reason::TooOld));
        assert_eq!(within(None, HOUR * 2), Some(Reason::TooOld));
    }
}
