//! A whole journal after reading it: what is saved, what is open, and what each attempt received.
//!
//! Records are referred to by their number, counted from 0 after the header.

use std::borrow::Borrow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::file::{Journal, Parsed, Unreadable};
use super::record::{Answer, Event, Open, Record, Script, Slot, StepEnd, Time, Unsaved};
use crate::error::{Error, Result};
use crate::question::Source;
use crate::resume::Invalidation;

#[derive(Default)]
pub struct History {
    parsed: Parsed,
    slots: HashMap<Slot, SlotState>,
    /// The questions that the last attempt has opened and that have no answer yet.
    open: HashMap<Slot, OpenState>,
    pub attempts: Vec<AttemptLog>,
    pub finished: bool,
    /// If the person answered no and the last attempt stopped there, the slot of that no.
    pub final_no: Option<Slot>,
}

#[derive(Clone, Copy)]
struct SlotState {
    /// The first record that was ever saved in the slot.
    first: usize,
    /// The record that holds the slot's content.
    latest: usize,
    /// The first record since which the slot has had this value.
    since: usize,
    invalidation: Option<Invalidation>,
}

#[derive(Clone, Copy)]
struct OpenState {
    latest: usize,
    first: usize,
}

/// What happened in one attempt.
#[derive(Default)]
pub struct AttemptLog {
    /// The number of its first record.
    pub start: usize,
    /// The answers, drafts and successful `--once` steps that the script got, replayed or not.
    pub received: Vec<usize>,
    /// The answers that `ask answer` gave to its questions, whether or not the script got them.
    pub remote_answers: Vec<usize>,
    /// The tries that it started.
    pub tries: Vec<usize>,
}

/// The content of a slot.
#[derive(Clone, Copy)]
pub struct Saved<R> {
    pub record: R,
    pub invalidation: Option<Invalidation>,
}

impl Journal {
    pub fn history(&self) -> Result<History> {
        let bytes = self.read(0..self.size()?)?;
        let path = self.path.display();
        History::parse(&bytes).map_err(|unreadable| match unreadable {
            Unreadable::Damaged(index) => {
                let line = memchr::memchr_iter(b'\n', &bytes[..index]).count() + 1;
                Error::failed(format!("the journal {path} is damaged at line {line}"))
                    .hint("it is left as it is: mend that line, or start anew with ask run --fresh")
            }
            Unreadable::Newer(version) => {
                Error::failed(format!("the journal {path} has the newer version {version}"))
                    .hint("it is left as it is: upgrade ask, or start anew with ask run --fresh")
            }
        })
    }
}

impl<R: Borrow<Record>> Saved<R> {
    /// Returns the answer if a later attempt may be given it. A remote answer is delivered once even
    /// under `--no-cache`.
    pub fn replayable(&self) -> Option<&Answer> {
        if self.invalidation.is_some() {
            return None;
        }
        let answer = self.record.borrow().answer()?;
        (answer.asked.cache || answer.ticket.is_some()).then_some(answer)
    }

    /// Returns a remote answer that is waiting for its asker to validate it.
    pub fn unchecked_answer(&self) -> Option<&Answer> {
        match &self.record.borrow().event {
            Event::UncheckedAnswer(answer) if self.invalidation.is_none() => Some(answer),
            _ => None,
        }
    }

    /// Says whether this is still the value that later approvals and steps were based on. An answer
    /// that was used up under `--no-cache` still counts, although it is not replayed.
    pub fn is_in_effect(&self) -> bool {
        matches!(self.invalidation, None | Some(Invalidation::Spent))
    }

    /// Returns the end of a `--once` step that has succeeded and has not been invalidated.
    pub fn finished_step(&self) -> Option<&StepEnd> {
        let end = self.record.borrow().step_end()?;
        (self.invalidation.is_none() && end.outcome.is_success()).then_some(end)
    }
}

/// A line of `ask log`.
pub struct LogEntry<'a> {
    /// The number by which a highlight refers to it.
    pub number: usize,
    pub record: &'a Record,
    pub highlighted: bool,
}

impl History {
    pub fn parse(bytes: &[u8]) -> Result<Self, Unreadable> {
        Self::parse_from(bytes, 0)
    }

    /// Reads the part of a journal that starts at `offset`, as if nothing came before it.
    pub(super) fn parse_from(bytes: &[u8], offset: u64) -> Result<Self, Unreadable> {
        let mut history = Self { parsed: Parsed::from(bytes, offset)?, ..Self::default() };
        for number in 0..history.parsed.records.len() {
            history.log_in_attempt(number);
            history.update_slots(number);
            history.update_run_state(number);
        }
        Ok(history)
    }

    fn log_in_attempt(&mut self, number: usize) {
        let record = &self.parsed.records[number].1;
        if matches!(record.event, Event::Attempt { .. }) {
            self.attempts.push(AttemptLog { start: number, ..AttemptLog::default() });
        }
        let Some(attempt) = self.attempts.last_mut() else { return };
        match &record.event {
            Event::Answer(answer) | Event::UncheckedAnswer(answer) if answer.ticket.is_some() => {
                attempt.remote_answers.push(number);
            }
            Event::Answer(_) | Event::Draft { .. } => attempt.received.push(number),
            Event::StepEnd(end) if end.outcome.is_success() && end.step.slot.is_some() => {
                attempt.received.push(number);
            }
            Event::StepStart(_) => attempt.tries.push(number),
            Event::Replay { slot, .. } => {
                attempt.received.extend(self.slots.get(slot).map(|state| state.latest));
            }
            _ => {}
        }
    }

    fn update_slots(&mut self, number: usize) {
        let record = &self.parsed.records[number].1;
        for (slot, invalidation) in record.invalidations() {
            if let Some(state) = self.slots.get_mut(&slot) {
                state.invalidation = Some(invalidation);
            }
        }
        let Some(slot) = record.slot() else { return };
        let value = |record| Record::answer(record).map(|answer| &answer.reply.value);
        let unchanged = self.slots.get(&slot).filter(|earlier| {
            let earlier = self.saved_as(earlier);
            earlier.is_in_effect()
                && value(record).is_some()
                && value(record) == value(earlier.record)
        });
        let since = unchanged.map_or(number, |earlier| earlier.since);
        let first = self.slots.get(&slot).map_or(number, |earlier| earlier.first);
        self.slots.insert(slot, SlotState { first, latest: number, since, invalidation: None });
        self.open.remove(&slot);
    }

    fn update_run_state(&mut self, number: usize) {
        let records = &self.parsed.records;
        match &records[number].1.event {
            Event::CloseQuestions => self.open.clear(),
            Event::Attempt { .. } => {
                self.open.clear();
                self.finished = false;
            }
            Event::End { finished, final_no, .. } => (self.finished, self.final_no) = (*finished, *final_no),
            // The next two arms matter when an attempt was killed and left no `End`.
            Event::Answer(answer) => {
                let is_no = answer.is_no() && answer.source != Source::Remote;
                self.final_no = is_no.then_some(answer.asked.slot);
            }
            Event::StepStart(_) => self.final_no = None,
            // A person has kept the saved answer.
            Event::Replay { slot, .. } => _ = self.open.remove(slot),
            Event::UncheckedAnswer(answer) => _ = self.open.remove(&answer.asked.slot),
            Event::Unsaved { asked, why: Unsaved::Secret | Unsaved::EmptySecret } => _ = self.open.remove(&asked.slot),
            Event::Open(open) => {
                let first = self.open.get(&open.asked.slot).map_or(number, |state| state.first);
                self.open.insert(open.asked.slot, OpenState { latest: number, first });
            }
            Event::Superseded => self.open.retain(|_, state| {
                matches!(&records[state.latest].1.event, Event::Open(open) if open.asker.is_some())
            }),
            _ => {}
        }
    }

    /// Says whether nothing is saved, and neither `ask log` nor `ask export` would show anything.
    pub(super) fn is_empty(&self) -> bool {
        let is_spent_draft = |state: &SlotState| {
            state.invalidation.is_some()
                && matches!(self.record(state.latest).event, Event::Draft { .. })
        };
        let bears_on_export = |record: &Record| match &record.event {
            Event::Unsaved { asked, why } => {
                asked.adopted.is_some() || *why == Unsaved::MissingSecret
            }
            event => matches!(event, Event::ForeignKeys),
        };
        self.slots.values().all(is_spent_draft)
            && self.entries().is_empty()
            && !self.records().any(bears_on_export)
            && self.outstanding().is_empty()
    }

    /// Says whether a question has found nobody, and was left open.
    pub(super) fn has_left_question_open(&self) -> bool {
        self.records()
            .any(|record| matches!(&record.event, Event::Open(open) if open.asker.is_none()))
    }

    /// Returns the run's name, unless even the first line was cut off by a crash.
    pub fn name(&self) -> Option<&str> {
        self.parsed.header.as_ref().map(|header| &*header.name)
    }

    pub(super) fn version(&self) -> Option<u64> {
        self.parsed.header.as_ref().map(|header| header.version)
    }

    /// Returns when the last attempt began.
    pub fn started(&self) -> Option<Time> {
        Some(self.record(self.attempts.last()?.start).time)
    }

    /// Yields what each attempt has run, oldest first. An attempt in format 1 does not say.
    pub fn scripts(&self) -> impl DoubleEndedIterator<Item = Option<&Script>> {
        self.attempts.iter().map(|attempt| match &self.record(attempt.start).event {
            Event::Attempt { script, .. } => script.as_deref(),
            _ => None,
        })
    }

    pub fn record(&self, number: usize) -> &Record {
        &self.parsed.records[number].1
    }

    pub fn records(&self) -> impl DoubleEndedIterator<Item = &Record> {
        self.parsed.records.iter().map(|(_, record)| record)
    }

    fn saved_as(&self, state: &SlotState) -> Saved<&Record> {
        Saved { record: self.record(state.latest), invalidation: state.invalidation }
    }

    pub fn get(&self, slot: Slot) -> Option<Saved<&Record>> {
        self.slots.get(&slot).map(|state| self.saved_as(state))
    }

    /// Returns the number of the first record since which a slot has had its value.
    pub fn saved_since(&self, slot: Slot) -> Option<usize> {
        self.slots.get(&slot).map(|state| state.since)
    }

    pub(super) fn into_saved(mut self, slot: Slot) -> Option<Saved<Record>> {
        let SlotState { latest, invalidation, .. } = *self.slots.get(&slot)?;
        Some(Saved { record: self.parsed.records.swap_remove(latest).1, invalidation })
    }

    /// Says whether a record is the content of its slot, and has not been invalidated.
    pub fn is_current(&self, record: &Record) -> bool {
        let saved = record.slot().and_then(|slot| self.get(slot));
        saved
            .is_some_and(|saved| std::ptr::eq(saved.record, record) && saved.invalidation.is_none())
    }

    /// Returns every slot, in the order in which the script first came to them.
    pub fn saved(&self) -> Vec<(Slot, Saved<&Record>)> {
        let mut slots: Vec<_> = self.slots.iter().collect();
        slots.sort_unstable_by_key(|(_, state)| state.first);
        slots.into_iter().map(|(slot, state)| (*slot, self.saved_as(state))).collect()
    }

    /// Returns the questions that the last attempt has opened and nobody has answered, oldest first.
    pub fn unanswered(&self) -> Vec<&Open> {
        let mut states: Vec<_> = self.open.values().collect();
        states.sort_unstable_by_key(|state| state.first);
        let open = |state: &OpenState| match &self.record(state.latest).event {
            Event::Open(open) => Some(&**open),
            _ => None,
        };
        states.into_iter().filter_map(open).collect()
    }

    /// Returns the lines of `ask log`, oldest first. A step is listed where it ended or, if it never
    /// did, where it began.
    pub fn entries(&self) -> Vec<LogEntry<'_>> {
        let (mut entries, mut running, mut highlighted) =
            (Vec::new(), HashMap::new(), HashSet::new());
        for (mut number, record) in self.records().enumerate() {
            match &record.event {
                Event::Answer(_)
                | Event::Cancel { .. }
                | Event::Toast { .. }
                | Event::Note { .. } => {}
                // This one is listed until its asker has rejected it or saved it as an answer.
                Event::UncheckedAnswer(_) if self.is_current(record) => {}
                Event::StepStart(step) => drop(running.insert(&step.id, (entries.len(), number))),
                Event::StepEnd(end) => {
                    if let Some((index, start)) = running.remove(&end.step.id) {
                        (entries[index], number) = (None, start);
                    }
                }
                Event::Highlight { entry, on } => {
                    _ = if *on { highlighted.insert(*entry) } else { highlighted.remove(entry) };
                    continue;
                }
                _ => continue,
            }
            entries.push(Some((number, record)));
        }
        let entry = |(number, record)| LogEntry {
            number,
            record,
            highlighted: highlighted.contains(&number),
        };
        entries.into_iter().flatten().map(entry).collect()
    }

    /// Yields the bytes of each slot's record in the file, for building the index.
    pub(super) fn slot_locations(
        &self,
    ) -> impl Iterator<Item = (Slot, Range<u64>, Option<Invalidation>)> {
        let locate = |(slot, state): (&Slot, &SlotState)| {
            (*slot, self.parsed.records[state.latest].0.clone(), state.invalidation)
        };
        self.slots.iter().map(locate)
    }

    /// Returns the offset at which the last whole line ends.
    pub(super) fn end(&self) -> u64 {
        self.parsed.end
    }
}
