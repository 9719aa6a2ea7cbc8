//! What is invalidated for good, so that it does not come back even if all is as it was again.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Change, Comparison, EarlierAttempt, FactKind, Moment, SavedItem, Slot};

/// Why something that was saved is no longer replayed. Journals store this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Invalidation {
    AnswerChanged,
    StepRan,
    Forgotten,
    /// It is a remote answer that its asker has found not valid.
    Rejected,
    /// It was meant to be used once, as is a draft or a remote answer under `--no-cache`.
    Spent,
    EarlierAnswerForgotten,
    /// It is a yes of format 1 or 2, and the run has been resumed with other arguments.
    ArgumentsChanged,
    /// It was given in a loop, in which an earlier answer has been given anew for another item.
    LoopShifted,
}

impl Invalidation {
    /// Returns the change that has caused it. The others come from somebody's request.
    pub fn as_change(self) -> Option<Change> {
        match self {
            Self::Forgotten | Self::Rejected | Self::Spent => None,
            _ => Some(Change::Lapsed(self)),
        }
    }
}

/// Returns the yeses and steps of earlier attempts that the last one has not come to.
pub fn unreached(attempts: &[EarlierAttempt]) -> BTreeSet<Slot> {
    let Some((last, earlier)) = attempts.split_last() else { return BTreeSet::new() };
    let (passed, mut slots) = (last.passed(), BTreeSet::new());
    for owner in earlier {
        let items = owner.yeses.iter().chain(owner.steps.iter().map(|(item, _)| item));
        slots.extend(items.map(|item| item.slot).filter(|&slot| !passed(slot, owner)));
    }
    slots
}

/// Returns what the last attempt has invalidated by changing something and not getting as far.
pub fn after_last_attempt(attempts: &[EarlierAttempt]) -> Vec<(Slot, Invalidation)> {
    let Some((last, earlier)) = attempts.split_last() else { return Vec::new() };
    let repeated: HashSet<_> = attempts.iter().flat_map(|attempt| &attempt.repeated).collect();
    let has_shifted = last.shifted.iter().any(|identity| repeated.contains(identity));
    let (passed, mut lapsed) = (last.passed(), Vec::new());
    for owner in earlier {
        let is_ahead = |item: &&SavedItem| !passed(item.slot, owner);
        let yeses: Vec<_> = owner.yeses.iter().filter(is_ahead).collect();
        if last.has_changed_something && !yeses.is_empty() {
            lapsed.extend(contradicted(&yeses, owner, last));
        }
        let in_loops =
            owner.answers.iter().filter(|(_, identity)| has_shifted && repeated.contains(identity));
        let in_loops = in_loops.map(|(item, _)| item).filter(is_ahead);
        lapsed.extend(in_loops.map(|item| (item.slot, Invalidation::LoopShifted)));
    }
    lapsed
}

/// Returns those of an attempt's yeses that would not have held at the end of a later attempt.
fn contradicted(
    yeses: &[&SavedItem],
    owner: &EarlierAttempt,
    later: &EarlierAttempt,
) -> Vec<(Slot, Invalidation)> {
    let mut memory = HashMap::new();
    let mut comparison = Comparison(&mut memory);
    comparison.add_attempt(owner);
    let mut steps = HashSet::new();
    for &(_, fact) in later.received.iter().filter(|(_, fact)| fact.kind != FactKind::Nothing) {
        if let FactKind::Execution { .. } = fact.kind {
            steps.insert(fact.slot);
        }
        match later.skipped.contains(&fact.slot) {
            true => comparison.skip(fact),
            false => comparison.receive(fact),
        }
    }
    let lapse = |yes: &&SavedItem| match comparison.check_yes(yes.slot).err()? {
        Some(slot) if steps.contains(&slot) => Some((yes.slot, Invalidation::StepRan)),
        _ => Some((yes.slot, Invalidation::AnswerChanged)),
    };
    yeses.iter().filter_map(lapse).collect()
}

/// Returns the yeses, and the finished steps without a key, that go with a forgotten answer.
/// `saved` is when that answer was first saved.
pub fn after_forgetting(attempts: &[EarlierAttempt], saved: Moment) -> Vec<Slot> {
    let steps = attempts.iter().flat_map(|attempt| &attempt.steps);
    let steps = steps.filter(|(_, step)| !step.has_key).map(|(item, _)| item);
    let items = attempts.iter().flat_map(|attempt| &attempt.yeses).chain(steps);
    items.filter(|item| item.moment > saved).map(|item| item.slot).collect()
}
