//! Holds the running attempt against each earlier one that has a valid yes or a finished step.
//!
//! For each of those it keeps a *window*: the moments at which that attempt knew all that the
//! running one has received. Every fact narrows the window, and a yes holds while the moment at
//! which it was given is still inside.

use std::collections::HashMap;
use std::ops::Range;

use super::memory::{List, Mark, entries};
use super::{Change, EarlierAttempt, Fact, FactKind, Memory, Moment, PlainAnswer, Slot};
use crate::digest::Digest;

const NEVER: Moment = Moment::MAX;

pub struct Comparison<'a>(pub &'a mut dyn Memory);

/// The number of an earlier attempt, among those that are compared.
type Attempt = u64;

// What the earlier attempts have done.
entries! {
    AttemptCount -> u64;
    /// The attempt that has saved this yes or step, and the moment.
    Origin(Slot) -> (Attempt, Moment);
    /// From when the attempt came to this slot until it had its value.
    Open(Attempt, Slot) -> Range<Moment>;
    Value(Attempt, Slot) -> Digest;
    /// The [`PlainAnswer::value`] of a slot, if the attempt has finished any steps.
    PlainValue(Attempt, Slot) -> Digest;
    /// The slot of the only question that the attempt has asked under this id or text.
    OnlyOfName(Attempt, Digest) -> Slot;
    /// The step directly around this slot.
    Around(Slot) -> Slot;
    /// The slots of a group's facts, in their order.
    Facts(Attempt, Digest) -> List;
    /// The slots of the confirms that have a key, in the order in which they were opened.
    KeyedConfirms(Attempt) -> List;
}

// How the running attempt compares with them so far.
entries! {
    /// The value that it has received.
    Received(Slot) -> Digest;
    Skipped(Slot) -> Mark;
    Window(Attempt) -> Range<Moment>;
    /// The slot of the fact that last narrowed the window.
    NarrowedBy(Attempt) -> Slot;
    /// For a yes with a key, the window when a confirm was received that was open along with it.
    WindowAtFork(Attempt, Slot) -> Range<Moment>;
    /// How many of the [`KeyedConfirms`] have that window.
    Forked(Attempt) -> u64;
    /// The first moment at which the earlier attempt had a value that has now changed.
    FirstChanged(Attempt) -> Moment;
    /// It has received something of this group that the earlier attempt never had.
    HasNew(Attempt, Digest) -> Mark;
    GroupsWithNew(Attempt) -> List;
    /// The slots of the earlier attempt's questions that have got another value.
    OtherValues(Attempt) -> List;
    /// How many of the first [`Facts`] of a group it is known to have received. With this, each
    /// fact is looked at once in an attempt, and not once for each step.
    Matched(Attempt, Digest) -> u64;
}

impl Comparison<'_> {
    pub(super) fn add_attempt(&mut self, earlier: &EarlierAttempt) {
        if earlier.yeses.is_empty() && earlier.steps.is_empty() {
            return;
        }
        let attempt = self.0.get(AttemptCount).unwrap_or(0);
        self.0.set(AttemptCount, attempt + 1);
        for item in earlier.yeses.iter().chain(earlier.steps.iter().map(|(item, _)| item)) {
            self.0.set(Origin(item.slot), (attempt, item.moment));
        }
        for &(opened, slot, _) in &earlier.opened {
            self.0.set(Open(attempt, slot), opened..NEVER);
        }
        for &(moment, Fact { slot, value, kind, .. }) in &earlier.received {
            let opened = self.open(attempt, slot).map_or(moment, |open| open.start);
            self.0.set(Open(attempt, slot), opened..moment);
            self.0.set(Value(attempt, slot), value);
            if let Some(group) = kind.group() {
                self.0.push(Facts(attempt, group), slot);
            }
        }
        if !earlier.steps.is_empty() {
            self.add_plain_answers(attempt, earlier);
        }
        for (&slot, steps) in &earlier.within {
            for (&inner, &outer) in steps.iter().skip(1).chain([&slot]).zip(steps) {
                self.0.set(Around(inner), outer);
            }
        }
        // The answer to an earlier question that was still open does not follow from any confirm.
        let mut last_answer = 0;
        for &(_, slot, kind) in &earlier.opened {
            let settled = self.open(attempt, slot).map_or(NEVER, |open| open.end);
            match kind {
                FactKind::Answer => last_answer = last_answer.max(settled),
                FactKind::Confirm { has_key: true } if last_answer < settled => {
                    self.0.push(KeyedConfirms(attempt), slot);
                }
                _ => {}
            }
        }
    }

    fn add_plain_answers(&mut self, attempt: Attempt, earlier: &EarlierAttempt) {
        let mut only_slots = HashMap::new();
        for (_, fact) in &earlier.received {
            if let Some(PlainAnswer { name, value }) = fact.answer {
                self.0.set(PlainValue(attempt, fact.slot), value);
                only_slots.entry(name).and_modify(|only| *only = None).or_insert(Some(fact.slot));
            }
        }
        for (name, slot) in only_slots.into_iter().filter_map(|(name, slot)| Some((name, slot?))) {
            self.0.set(OnlyOfName(attempt, name), slot);
        }
    }

    /// Notes that the script has received a fact.
    pub fn receive(&mut self, fact: Fact) {
        let attempts = self.0.get(AttemptCount).unwrap_or(0);
        if attempts > 0 {
            self.0.set(Received(fact.slot), fact.value);
        }
        for attempt in 0..attempts {
            let open = self.open(attempt, fact.slot);
            let is_same = self.0.get(Value(attempt, fact.slot)) == Some(fact.value);
            // It is no news that a question has no answer while it is open. Nor does a confirm
            // count against those that were open along with it, whatever its answer.
            let is_known_once_open =
                matches!(fact.kind, FactKind::Confirm { .. } | FactKind::Nothing);
            let known = match (open.clone(), is_same, is_known_once_open) {
                (Some(open), true, true) => open.start..NEVER,
                (Some(open), true, false) => open.end..NEVER,
                (Some(open), false, true) => open,
                _ => 0..0,
            };
            self.narrow(attempt, known, fact.slot);
            if !is_same {
                self.note_new(attempt, fact, open.as_ref().map_or(NEVER, |open| open.end));
            }
            if let (Some(open), FactKind::Confirm { has_key: true }) = (open, fact.kind) {
                self.fork(attempt, open.end);
            }
        }
    }

    /// Notes that the script has skipped a step, which brings along all that is inside.
    pub fn skip(&mut self, step: Fact) {
        self.0.mark(Skipped(step.slot));
        self.receive(step);
    }

    pub fn has_skipped(&self, step: Slot) -> bool {
        self.0.has(Skipped(step))
    }

    /// Says whether the running attempt is past a slot of an earlier one.
    pub fn has_come_to(&self, slot: Slot) -> bool {
        self.0.has(Received(slot)) || self.is_in_skipped_step(slot)
    }

    /// Checks that the script has received nothing that was not there when this yes was given. If
    /// it has, the error is the slot of such a fact, where that is known.
    pub(super) fn check_yes(&mut self, yes: Slot) -> Result<(), Option<Slot>> {
        let (attempt, given) = self.0.get(Origin(yes)).ok_or(None)?;
        let holds = match self.0.get(WindowAtFork(attempt, yes)) {
            None => self.window(attempt).contains(&given),
            // What has come since may belong to another branch. It counts only if it replaces.
            Some(window) => {
                let opened = self.open(attempt, yes).map_or(given, |open| open.start);
                window.contains(&given)
                    && given < self.0.get(FirstChanged(attempt)).unwrap_or(NEVER)
                    && self.replaced_before(attempt, opened, 1).is_empty()
            }
        };
        if holds { Ok(()) } else { Err(self.0.get(NarrowedBy(attempt))) }
    }

    /// Returns the attempt that has finished a step, and when it started that.
    fn start_of_step(&self, step: Slot) -> Option<(Attempt, Moment)> {
        let (attempt, finished) = self.0.get(Origin(step))?;
        Some((attempt, self.open(attempt, step).map_or(finished, |open| open.start)))
    }

    /// Returns all that came before this finished step and has been replaced.
    pub(super) fn replaced_before_step(&mut self, step: Slot) -> Vec<Change> {
        let Some((attempt, started)) = self.start_of_step(step) else { return Vec::new() };
        let replaced = self.replaced_before(attempt, started, usize::MAX);
        let other_values: Vec<_> = self.0.items(OtherValues(attempt), 0).collect();
        let describe = |slot| match self.0.get(Received(slot)) {
            _ if !self.0.has(PlainValue(attempt, slot)) => Change::StepRanAgain(slot),
            Some(value) if value != Digest::default() && !other_values.contains(&slot) => {
                Change::YesGivenAgain(slot)
            }
            value => Change::Answer { slot, value },
        };
        replaced.into_iter().map(describe).collect()
    }

    /// Returns the questions before this finished step that now have another value.
    pub(super) fn other_values_before_step(&self, step: Slot) -> Vec<Change> {
        let Some((attempt, started)) = self.start_of_step(step) else { return Vec::new() };
        let counts = |&slot: &Slot| {
            self.open(attempt, slot).is_some_and(|open| open.end < started)
                && !self.has_received(attempt, slot)
        };
        let slots = self.0.items(OtherValues(attempt), 0).filter(counts);
        slots.map(|slot| Change::Answer { slot, value: self.0.get(Received(slot)) }).collect()
    }

    /// Returns up to `most` of each group's facts before a moment that have been replaced. A fact is
    /// replaced if it is missing, and something new of its group has come instead.
    fn replaced_before(&mut self, attempt: Attempt, moment: Moment, most: usize) -> Vec<Slot> {
        let mut replaced = Vec::new();
        for group in Vec::from_iter(self.0.items(GroupsWithNew(attempt), 0)) {
            let matched = self.0.get(Matched(attempt, group)).unwrap_or(0);
            let facts = self.0.items(Facts(attempt, group), matched);
            let more = facts.take_while(|&slot| self.has_received(attempt, slot)).count() as u64;
            self.0.set(Matched(attempt, group), matched + more);
            let is_before =
                |&slot: &Slot| self.open(attempt, slot).is_some_and(|it| it.end < moment);
            let before = self.0.items(Facts(attempt, group), matched + more).take_while(is_before);
            replaced.extend(before.filter(|&slot| !self.has_received(attempt, slot)).take(most));
        }
        replaced
    }

    fn has_received(&self, attempt: Attempt, slot: Slot) -> bool {
        self.0.get(Received(slot)) == self.0.get(Value(attempt, slot))
            || self.is_in_skipped_step(slot)
    }

    fn is_in_skipped_step(&self, slot: Slot) -> bool {
        let around = |inner: &Slot| self.0.get(Around(*inner));
        std::iter::successors(around(&slot), around).any(|step| self.has_skipped(step))
    }

    fn narrow(&mut self, attempt: Attempt, known: Range<Moment>, fact: Slot) {
        let window = self.window(attempt);
        let narrowed = window.start.max(known.start)..window.end.min(known.end);
        if !window.is_empty() && narrowed != window {
            self.0.set(Window(attempt), narrowed);
            self.0.set(NarrowedBy(attempt), fact);
        }
    }

    /// Notes a fact that an attempt never had. `settled` is when it had another in the same slot.
    fn note_new(&mut self, attempt: Attempt, fact: Fact, settled: Moment) {
        if settled < self.0.get(FirstChanged(attempt)).unwrap_or(NEVER) {
            self.0.set(FirstChanged(attempt), settled);
        }
        if let Some(PlainAnswer { name, value }) = fact.answer {
            // With another detail or text, the question has another slot, but still its id.
            let own = Some(fact.slot).filter(|_| settled != NEVER);
            if let Some(slot) = own.or_else(|| self.0.get(OnlyOfName(attempt, name)))
                && self.0.get(PlainValue(attempt, slot)).is_some_and(|then| then != value)
            {
                self.0.push(OtherValues(attempt), slot);
            }
        }
        if let Some(group) = fact.kind.group()
            && self.0.has(Facts(attempt, group))
            && !self.0.has(HasNew(attempt, group))
        {
            self.0.mark(HasNew(attempt, group));
            self.0.push(GroupsWithNew(attempt), group);
        }
    }

    /// Keeps the window as it is now for the confirms with keys that were opened before a moment.
    fn fork(&mut self, attempt: Attempt, moment: Moment) {
        let (window, forked) = (self.window(attempt), self.0.get(Forked(attempt)).unwrap_or(0));
        let was_open = |&slot: &Slot| self.open(attempt, slot).is_some_and(|it| it.start < moment);
        let confirms = self.0.items(KeyedConfirms(attempt), forked);
        let slots: Vec<_> = confirms.take_while(was_open).collect();
        self.0.set(Forked(attempt), forked + slots.len() as u64);
        for slot in slots {
            self.0.set(WindowAtFork(attempt, slot), window.clone());
        }
    }

    fn window(&self, attempt: Attempt) -> Range<Moment> {
        self.0.get(Window(attempt)).unwrap_or(0..NEVER)
    }

    fn open(&self, attempt: Attempt, slot: Slot) -> Option<Range<Moment>> {
        self.0.get(Open(attempt, slot))
    }
}
