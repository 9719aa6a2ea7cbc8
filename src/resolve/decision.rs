//! How a question gets its answer. [`decide`] tries the sources in this order, and does no I/O.
//!
//! 1. An answer that the caller supplies: a variable, an answers file or a line of stdin.
//! 2. The answer that an earlier attempt has saved, unless there is a reason to ask again.
//! 3. `ASK_YES`, for a confirm.
//! 4. Somebody who can be asked: the person at the terminal, or under `--wait` a remote one.
//! 5. The default.

use crate::formats::answers_file::SuppliedAnswer;
use crate::journal::record::Answer;
use crate::resume::{Audience, Occasion, Reason, Standing};

/// All that the sources hold for one question.
pub struct Sources {
    pub supplied: Option<SuppliedAnswer>,
    pub saved: SavedState,
    pub occasion: Occasion,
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
    pub standing: Standing,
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

pub fn decide(mut sources: Sources) -> Decision {
    if let Some(supplied) = sources.supplied.take() {
        return Decision::UseSupplied(supplied);
    }
    let reason = match std::mem::replace(&mut sources.saved, SavedState::Nothing) {
        SavedState::Nothing => None,
        SavedState::Unusable(reason) => Some(reason),
        SavedState::Found(saved) => {
            match (saved.standing.objection(sources.occasion), saved.answer) {
                (None, None) => return Decision::ReplayCancel,
                (None, Some(answer)) => return Decision::Replay(Box::new(answer)),
                (reason, _) => reason,
            }
        }
    };
    match sources.occasion.audience {
        // ASK_YES never overrules the no on which a person has stopped the script.
        _ if sources.occasion.assumes_yes && reason != Some(Reason::FinalNo) => {
            Decision::AssumeYes(reason)
        }
        Audience::Person | Audience::Remote => Decision::Ask(reason),
        Audience::Nobody => Decision::UseDefault(reason),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::answers_file::SuppliedValue;

    fn sources(standing: Standing, occasion: Occasion) -> Sources {
        let saved = SavedState::Found(Box::new(SavedAnswer { answer: None, standing }));
        Sources { supplied: None, saved, occasion }
    }

    #[test]
    fn a_supplied_answer_comes_before_a_saved_one() {
        let value = SuppliedValue::Cancelled;
        let supplied = Some(SuppliedAnswer { value, origin: String::new(), given_for: None });
        let saved = || sources(Standing::default(), Occasion::default());
        assert!(matches!(decide(saved()), Decision::ReplayCancel));
        assert!(matches!(decide(Sources { supplied, ..saved() }), Decision::UseSupplied(_)));
    }

    #[test]
    fn ask_yes_never_overrules_a_final_no() {
        let decision = |audience| {
            let occasion =
                Occasion { audience, assumes_yes: true, no_cache: true, ..Occasion::default() };
            decide(sources(Standing { is_final_no: true, ..Standing::default() }, occasion))
        };
        assert!(matches!(decision(Audience::Person), Decision::Ask(_)));
        assert!(matches!(decision(Audience::Nobody), Decision::UseDefault(_)));
    }
}
