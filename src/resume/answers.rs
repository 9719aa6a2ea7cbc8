//! What has changed for a saved answer. If nothing has, it may be replayed.

use super::memory::{Mark, entries};
use super::output::OutputComparison;
use super::setup::Dependent;
use super::{
    AnswerKind, Background, Change, Comparison, Context, EarlierAttempt, Invalidation, Keys,
    Memory, Sighting, Slot, rounds,
};
use crate::digest::Digest;

/// A question as the running attempt asks it.
#[derive(Clone, Copy)]
pub struct Asking {
    pub identity: Digest,
    pub occurrence: u64,
    pub keys: Keys,
    /// Its yes needs a phrase or approvers, for which no Keep can stand in.
    pub is_guarded: bool,
}

pub struct SavedAnswer<'a> {
    pub slot: Slot,
    pub kind: AnswerKind,
    /// What came before the question then, and what has come before it now.
    pub then: &'a Context,
    pub now: &'a Context,
    pub invalidation: Option<Invalidation>,
    pub is_from_person: bool,
    pub is_adopted: bool,
    /// Its tag or number now has another label.
    pub picks_other_item: bool,
}

/// What may answer a question in place of a person.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StandIn {
    #[default]
    Any,
    /// `ASK_YES` may, but the default may not.
    NoDefault,
    None,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// The changes that nobody has kept.
    pub changes: Vec<Change>,
    pub stand_in: StandIn,
    /// There are changes, and Keep would settle all of them.
    pub can_be_kept: bool,
    is_in_loop: bool,
}

entries! {
    /// An attempt has asked the question with this identity more than once.
    Repeated(Digest) -> Mark;
    /// An answer in a loop has been withheld.
    LoopShifted -> Mark;
    /// An answer in a loop that a person had given has been withheld.
    PersonsLoopShifted -> Mark;
    /// A menu is asked anew, so the answers that belong to its rounds are withheld too.
    RoundWithheld -> Mark;
}

pub(super) fn add_attempt(memory: &mut dyn Memory, attempt: &EarlierAttempt) {
    attempt.repeated.iter().for_each(|&identity| memory.mark(Repeated(identity)));
}

pub fn judge(
    memory: &mut dyn Memory,
    run: Background,
    asking: Asking,
    saved: Option<&SavedAnswer>,
) -> Verdict {
    let is_in_loop = asking.is_in_loop(memory);
    let mut verdict = Verdict { is_in_loop, ..Verdict::default() };
    let Some(saved) = saved else {
        // A list that has grown moves an item that was refused to where nothing is saved.
        if is_in_loop && memory.has(PersonsLoopShifted) {
            (verdict.changes, verdict.stand_in) = (vec![Change::LoopShifted], StandIn::None);
        }
        return verdict;
    };
    let heeds_keep = asking.heeds_keep(memory);
    let of_facts = saved.change_of_facts(memory);
    let mut others = match saved.kind {
        AnswerKind::Approval => saved.changes_for_yes(run, asking.keys, heeds_keep),
        AnswerKind::Value => {
            let of_last_line = || saved.change_of_last_line(asking.keys).filter(|_| !is_in_loop);
            Vec::from_iter(saved.change_of_menu(memory).or_else(of_last_line))
        }
        AnswerKind::Independent => Vec::new(),
    };
    if is_in_loop && others.is_empty() {
        others.extend(saved.shift_in_loop(memory));
    }
    verdict.stand_in = match (of_facts.is_some(), !others.is_empty()) {
        _ if !saved.is_from_person => StandIn::Any,
        (_, true) if is_in_loop => StandIn::None,
        (true, _) | (_, true) => StandIn::NoDefault,
        (false, false) => StandIn::Any,
    };
    verdict.changes = of_facts.into_iter().chain(others).collect();
    verdict.can_be_kept = heeds_keep
        && !verdict.changes.is_empty()
        && verdict.changes.iter().all(Change::can_be_kept);
    verdict
}

impl Asking {
    /// Says whether it is one of several equal questions, which only their order tells apart.
    fn is_in_loop(&self, memory: &dyn Memory) -> bool {
        self.keys == Keys::None && (self.occurrence > 1 || memory.has(Repeated(self.identity)))
    }

    pub fn heeds_keep(&self, memory: &dyn Memory) -> bool {
        !self.is_guarded && !self.is_in_loop(memory)
    }
}

impl Verdict {
    /// Notes that the question is really asked. Once an answer in a loop is withheld, so are all
    /// later ones, since nobody knows which item they were given for.
    pub fn apply(&self, memory: &mut dyn Memory) {
        if self.is_in_loop && !self.changes.is_empty() {
            memory.mark(LoopShifted);
        }
        if self.stand_in == StandIn::None {
            memory.mark(PersonsLoopShifted);
        }
        if self.changes.contains(&Change::FinishedRound) {
            memory.mark(RoundWithheld);
        }
    }
}

/// Says whether nothing but its finished round keeps an answer from being replayed, as far as that
/// is known before the question is asked.
pub fn would_repeat_round(memory: &dyn Memory, slot: Slot) -> bool {
    rounds::is_finished(memory, slot) && !memory.has(LoopShifted) && !memory.has(RoundWithheld)
}

impl<'a> SavedAnswer<'a> {
    fn change_of_facts(&self, memory: &mut dyn Memory) -> Option<Change> {
        match self.invalidation {
            _ if self.kind != AnswerKind::Approval => None,
            Some(invalidation) => invalidation.as_change(),
            None => Comparison(memory).check_yes(self.slot).err().map(Change::NewFact),
        }
    }

    /// Returns the changes of arguments, setup and output.
    pub fn changes_for_yes(&self, run: Background, keys: Keys, heeds_keep: bool) -> Vec<Change> {
        let mut changes = Vec::new();
        if let Some((basis, now)) = self.then.basis.as_ref().zip(self.now.basis.as_ref()) {
            let yes = Dependent { slot: self.slot, basis, keys, is_step: false, heeds_keep };
            changes = run.log.changes(yes, now, run.exceptions);
        }
        if keys != Keys::None {
            return changes;
        }
        let either = |has: fn(&Context) -> bool| has(self.then) || has(self.now);
        changes.extend(either(|it| it.has_unseen_script).then_some(Change::UnseenScript));
        changes.extend(match self.output(run, heeds_keep) {
            None => Some(Change::UnseenOutput),
            Some(output) if output.is_same() => None,
            Some(output) => {
                Some(Change::Output { from: output.then.digest, to: output.now.digest })
            }
        });
        changes.extend(either(|it| it.had_key_presses).then_some(Change::KeyPresses));
        changes
    }

    /// Returns `None` if some output may have been missed, then or now.
    pub fn output(&self, run: Background<'a>, heeds_keep: bool) -> Option<OutputComparison<'a>> {
        let (then, now) = self.then.printed.as_ref().zip(self.now.printed.as_ref())?;
        let later = self.then.basis.iter().filter(|_| heeds_keep).flat_map(|it| run.log.since(it));
        let kept = later.flat_map(|attempt| &attempt.kept_output).collect();
        Some(OutputComparison { then, now, kept, files: run.files })
    }

    /// Says whether a yes that is given now is the same one as this, for the steps after it.
    pub fn is_same_yes(&self, run: Background<'a>) -> bool {
        self.kind == AnswerKind::Approval && self.output(run, true).is_some_and(|it| it.is_same())
    }

    fn change_of_last_line(&self, keys: Keys) -> Option<Change> {
        match (&self.then.last_line, &self.now.last_line) {
            _ if keys != Keys::None || self.invalidation.is_some() => None,
            (Sighting::NotWatched, _) | (_, Sighting::NotWatched) => None,
            (Sighting::Seen(then), Sighting::Seen(now)) => {
                (!then.matches(now)).then_some(Change::LastLine)
            }
            (Sighting::Missed, _) | (_, Sighting::Missed) => Some(Change::UnseenOutput),
        }
    }

    fn change_of_menu(&self, memory: &dyn Memory) -> Option<Change> {
        match self.invalidation {
            _ if !self.is_adopted => None,
            Some(Invalidation::Spent) => Some(Change::FinalCancel),
            _ if self.picks_other_item => Some(Change::OtherItem),
            _ if rounds::is_finished(memory, self.slot) => Some(Change::FinishedRound),
            _ => memory.has(RoundWithheld).then_some(Change::LoopShifted),
        }
    }

    fn shift_in_loop(&self, memory: &dyn Memory) -> Option<Change> {
        if memory.has(LoopShifted) || self.invalidation == Some(Invalidation::LoopShifted) {
            return Some(Change::LoopShifted);
        }
        match self.then.recent.as_ref().zip(self.now.recent.as_ref()) {
            None => Some(Change::UnseenOutput),
            Some((then, now)) => (!then.matches(now)).then_some(Change::LoopText),
        }
    }
}
