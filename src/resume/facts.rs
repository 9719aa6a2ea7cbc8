//! What the rules know about an attempt.

use std::collections::{HashMap, HashSet};

use crate::digest::Digest;

/// The place where one answer or one `--once` step is saved: the digest of an identity and an occurrence.
pub type Slot = Digest;

/// A point in a run's history, as the number of a line of its journal.
pub type Moment = u64;

/// Something that a script has received.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub slot: Slot,
    /// The digest of the answer, or of the step's execution.
    pub value: Digest,
    pub kind: FactKind,
    pub answer: Option<PlainAnswer>,
}

/// An answer as the script sees it. A yes that is given anew is another fact, but the same of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlainAnswer {
    /// The digest of the question's id or text.
    pub name: Digest,
    pub value: Digest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactKind {
    /// The answer to any question but a confirm or a gate.
    Answer,
    Confirm {
        has_key: bool,
    },
    /// A `--once` step has succeeded. `name` is the digest of its name.
    Execution {
        name: Digest,
    },
    /// A question has ended without an answer, or a `--once` step has failed.
    Nothing,
}

impl Fact {
    pub fn nothing(slot: Slot) -> Self {
        Self { slot, value: Digest::default(), kind: FactKind::Nothing, answer: None }
    }
}

impl FactKind {
    /// Facts of one group can replace each other: any two answers, or two executions of one name.
    pub(super) fn group(self) -> Option<Digest> {
        match self {
            Self::Answer | Self::Confirm { .. } => Some(Digest::default()),
            Self::Execution { name } => Some(name),
            Self::Nothing => None,
        }
    }
}

#[derive(Default)]
pub struct EarlierAttempt {
    /// When it came to each question and `--once` step, in that order.
    pub opened: Vec<(Moment, Slot, FactKind)>,
    /// What it received, in that order. An answer from elsewhere counts from when it was given.
    pub received: Vec<(Moment, Fact)>,
    /// The steps around each slot that is inside one, outermost first.
    pub within: HashMap<Slot, Vec<Slot>>,
    /// The `--once` steps that it skipped.
    pub skipped: HashSet<Slot>,
    /// The steps that it started or skipped, with or without `--once`.
    pub tries: Vec<Try>,
    /// The identities of the questions that it asked more than once.
    pub repeated: HashSet<Digest>,
    /// The identities of the questions that got a new answer after other text than the saved one.
    pub shifted: HashSet<Digest>,
    /// It has saved a fact that its slot did not hold before.
    pub has_changed_something: bool,
    /// What it has saved that is still valid, or as a step is only in doubt.
    pub yeses: Vec<SavedItem>,
    pub steps: Vec<(SavedItem, Try)>,
    /// Its valid answers to questions without `--key`, each with its question's identity.
    pub answers: Vec<(SavedItem, Digest)>,
}

#[derive(Clone, Copy, Debug)]
pub struct SavedItem {
    pub slot: Slot,
    pub moment: Moment,
}

/// One use of a step's name.
#[derive(Clone, Copy, Debug)]
pub struct Try {
    pub name: Digest,
    /// Only a `--once` step has a slot.
    pub slot: Option<Slot>,
    /// Format 1 does not have this.
    pub command: Option<Digest>,
    pub has_key: bool,
    /// It is the first try of its step, and not one that `--retry` has added.
    pub is_first: bool,
}

impl EarlierAttempt {
    /// Returns a test for whether this attempt got past a slot that `owner` has saved: it received
    /// the slot, or skipped a step around it.
    pub(super) fn passed(&self) -> impl Fn(Slot, &Self) -> bool {
        let facts = self.received.iter().filter(|(_, fact)| fact.kind != FactKind::Nothing);
        let received: HashSet<_> = facts.map(|(_, fact)| fact.slot).collect();
        move |slot, owner| {
            let mut around = owner.within.get(&slot).into_iter().flatten();
            received.contains(&slot) || around.any(|step| self.skipped.contains(step))
        }
    }
}
