//! A whole journal, read: what stands saved, what is open, and what happened.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::file::{Parsed, Unreadable};
use super::record::{Answer, Dropped, Event, Open, Record, Slot, Time};
use crate::question::Source;

#[derive(Default)]
pub struct History {
    parsed: Parsed,
    slots: HashMap<Slot, Standing>,
    open: HashMap<Slot, Opened>,
    pub finished: bool,
    /// The no that the last failed attempt ended on.
    pub final_no: Option<Slot>,
    /// When the last attempt began.
    pub started: Option<Time>,
}

/// The numbers count records.
#[derive(Clone, Copy)]
struct Standing {
    latest: usize,
    /// Since when it has had this value.
    since: usize,
    /// When its question was last asked.
    asked: usize,
    dropped: Option<Dropped>,
}

#[derive(Clone, Copy)]
struct Opened {
    latest: usize,
    since: usize,
}

/// The latest record of a slot, and whether it has fallen since.
#[derive(Clone, Copy)]
pub struct Saved<R> {
    pub record: R,
    pub dropped: Option<Dropped>,
}

impl<R: std::borrow::Borrow<Record>> Saved<R> {
    /// The answer, if a later attempt may be given it. A remote answer is delivered once even
    /// under `--no-cache`.
    pub fn replayable(&self) -> Option<&Answer> {
        let answer = self.record.borrow().answer()?;
        (self.dropped.is_none() && (answer.asked.cache || answer.source == Source::Remote))
            .then_some(answer)
    }

    pub fn offer(&self) -> Option<&Answer> {
        match &self.record.borrow().event {
            Event::Offer(offer) if self.dropped.is_none() => Some(offer),
            _ => None,
        }
    }

    /// Whether others may still rest on it.
    pub fn stands(&self) -> bool {
        matches!(self.dropped, None | Some(Dropped::Spent))
    }

    pub fn is_approval(&self) -> bool {
        self.replayable().is_some_and(|answer| answer.reply.is_yes())
    }

    pub fn is_done_step(&self) -> bool {
        let end = self.record.borrow().step_end();
        self.dropped.is_none() && end.is_some_and(|end| end.outcome.is_success())
    }
}

/// A line of `ask log`.
pub struct Entry<'a> {
    /// What a highlight calls it.
    pub number: usize,
    pub record: &'a Record,
    pub highlighted: bool,
}

impl History {
    pub fn parse(bytes: &[u8]) -> Result<Self, Unreadable> {
        Self::parse_from(bytes, 0)
    }

    /// Of the stretch of a journal that starts at `offset`, as if nothing came before it.
    pub(super) fn parse_from(bytes: &[u8], offset: u64) -> Result<Self, Unreadable> {
        let mut history = Self { parsed: Parsed::from(bytes, offset)?, ..Self::default() };
        (0..history.parsed.records.len()).for_each(|number| history.apply(number));
        Ok(history)
    }

    fn apply(&mut self, number: usize) {
        let records = &self.parsed.records;
        let record = &records[number].1;
        for slot in &record.drops {
            if let Some(standing) = self.slots.get_mut(slot) {
                standing.dropped = Some(record.drop_reason());
            }
        }
        if let Some(slot) = record.slot() {
            let value = |record| Record::answer(record).map(|answer| &answer.reply.value);
            let unchanged = self.slots.get(&slot).filter(|earlier| {
                let earlier =
                    Saved { record: &records[earlier.latest].1, dropped: earlier.dropped };
                earlier.stands()
                    && value(record).is_some()
                    && value(record) == value(earlier.record)
            });
            let since = unchanged.map_or(number, |earlier| earlier.since);
            let asked = self.open.remove(&slot).map_or(number, |opened| opened.since);
            self.slots.insert(slot, Standing { latest: number, since, asked, dropped: None });
        }
        match &record.event {
            Event::Attempt => {
                self.open.clear();
                (self.finished, self.started) = (false, Some(record.time));
            }
            Event::End { finished, final_no, .. } => {
                (self.finished, self.final_no) = (*finished, *final_no);
            }
            // These two matter when an attempt was killed and left no `End`.
            Event::Answer(answer) => {
                let is_no = answer.reply.is_no() && answer.source != Source::Remote;
                self.final_no = is_no.then_some(answer.asked.slot);
            }
            Event::StepStart(_) => self.final_no = None,
            Event::Offer(offer) => _ = self.open.remove(&offer.asked.slot),
            Event::Open(open) => {
                let since = self.open.get(&open.asked.slot).map_or(number, |opened| opened.since);
                let opened = Opened { latest: number, since };
                self.open.insert(open.asked.slot, opened);
            }
            Event::Superseded => self.open.retain(|_, opened| {
                matches!(&records[opened.latest].1.event, Event::Open(open) if open.asker.is_some())
            }),
            _ => {}
        }
    }

    /// Whether it has nothing saved, and nothing for `ask log`.
    pub(super) fn is_empty(&self) -> bool {
        self.slots.is_empty() && self.entries().is_empty()
    }

    /// `None` if even the first line was torn.
    pub fn name(&self) -> Option<&str> {
        self.parsed.header.as_ref().map(|header| &*header.name)
    }

    pub fn records(&self) -> impl DoubleEndedIterator<Item = &Record> {
        self.parsed.records.iter().map(|(_, record)| record)
    }

    fn saved_as(&self, standing: &Standing) -> Saved<&Record> {
        Saved { record: &self.parsed.records[standing.latest].1, dropped: standing.dropped }
    }

    pub fn get(&self, slot: Slot) -> Option<Saved<&Record>> {
        self.slots.get(&slot).map(|standing| self.saved_as(standing))
    }

    pub(super) fn into_saved(mut self, slot: Slot) -> Option<Saved<Record>> {
        let Standing { latest, dropped, .. } = *self.slots.get(&slot)?;
        Some(Saved { record: self.parsed.records.swap_remove(latest).1, dropped })
    }

    /// Whether the record is its slot's latest, and has not been dropped.
    pub fn is_standing(&self, record: &Record) -> bool {
        let saved = record.slot().and_then(|slot| self.get(slot));
        saved.is_some_and(|saved| std::ptr::eq(saved.record, record) && saved.dropped.is_none())
    }

    /// Every slot, oldest first.
    pub fn saved(&self) -> Vec<(Slot, Saved<&Record>)> {
        let mut slots: Vec<_> = self.slots.iter().collect();
        slots.sort_unstable_by_key(|(_, standing)| standing.since);
        slots.into_iter().map(|(slot, standing)| (*slot, self.saved_as(standing))).collect()
    }

    fn slots_where(&self, test: impl Fn(&Standing, Saved<&Record>) -> bool) -> Vec<Slot> {
        let slots =
            self.slots.iter().filter(|(_, standing)| test(standing, self.saved_as(standing)));
        slots.map(|(slot, _)| *slot).collect()
    }

    /// The yeses and `--once` steps that were saved after this answer, and fall with it.
    pub fn resting_on(&self, slot: Slot) -> Vec<Slot> {
        match self.slots.get(&slot).filter(|base| self.saved_as(base).stands()) {
            Some(base) => self.slots_where(|standing, saved| {
                standing.since > base.since && (saved.is_approval() || saved.is_done_step())
            }),
            None => Vec::new(),
        }
    }

    /// The yeses to questions that were asked after this open one.
    pub(super) fn approvals_after(&self, open: Slot) -> Vec<Slot> {
        let since = self.open.get(&open).map_or(usize::MAX, |opened| opened.since);
        self.slots_where(|standing, saved| standing.asked > since && saved.is_approval())
    }

    /// The last attempt's questions that were opened and not answered, oldest first.
    pub(super) fn unanswered(&self) -> Vec<&Open> {
        let mut opened: Vec<_> = self.open.values().collect();
        opened.sort_unstable_by_key(|opened| opened.since);
        let question = |opened: &Opened| match &self.parsed.records[opened.latest].1.event {
            Event::Open(open) => Some(&**open),
            _ => None,
        };
        opened.into_iter().filter_map(question).collect()
    }

    /// Oldest first. A step stands where it ended or, if it never did, where it began.
    pub fn entries(&self) -> Vec<Entry<'_>> {
        let (mut entries, mut running, mut highlighted) =
            (Vec::new(), HashMap::new(), HashSet::new());
        for (mut number, record) in self.records().enumerate() {
            match &record.event {
                Event::Answer(_) | Event::Toast { .. } | Event::Note { .. } => {}
                // Until the asker has rejected it, or saved it as an answer.
                Event::Offer(_) if self.is_standing(record) => {}
                Event::StepStart(step) => drop(running.insert(&step.id, (entries.len(), number))),
                Event::Step(end) => {
                    if let Some((place, start)) = running.remove(&end.step.id) {
                        (entries[place], number) = (None, start);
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
        let entry =
            |(number, record)| Entry { number, record, highlighted: highlighted.contains(&number) };
        entries.into_iter().flatten().map(entry).collect()
    }

    /// For the index: where each slot's latest record lies, and where the whole lines end.
    pub(super) fn layout(
        &self,
    ) -> (impl Iterator<Item = (Slot, Range<u64>, Option<Dropped>)>, u64) {
        let place = |(slot, standing): (&Slot, &Standing)| {
            (*slot, self.parsed.records[standing.latest].0.clone(), standing.dropped)
        };
        (self.slots.iter().map(place), self.parsed.end)
    }
}
