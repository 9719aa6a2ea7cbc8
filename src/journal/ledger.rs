//! A live attempt under the journal's lock: its counters, and the rules for what a new answer
//! or step makes fall.

use super::record::{Answer, Asked, Dropped, Event, Outcome, Record, Slot, Step, offer_slot};
use super::table::Table;
use super::{Attempt, Durability, History, Journal, Saved, index};
use crate::error::Result;
use crate::question::{Digest, Digester, Question, Reply, Source};
use crate::system::user;

pub(super) const COUNTERS: &str = "counters";

/// What an attempt keeps count of across its processes. A replay writes no record, so none of
/// this can be read from the journal.
#[derive(Clone, Copy)]
pub enum Counter<'a> {
    /// Times that a key was asked, or a step started.
    Occurrence(Digest),
    /// Questions asked under this name.
    Turn(&'a str),
    /// Questions that this entry of an answers file matched.
    Matched(&'a str),
    /// Failed steps in a row, within the try of this id or at the top.
    Failures(Option<&'a str>),
    /// Questions left open within the try of this id.
    LeftOpen(&'a str),
    /// Nonzero once this yes, or this `--once` step, lies behind.
    Reached(Slot),
    /// Nonzero once this `--once` step has been passed without running, and all inside it too.
    Skipped(Slot),
    /// Nonzero once no finished `--once` step lies ahead.
    NoStepAhead,
    /// Nonzero once no saved yes lies ahead.
    NoYesAhead,
    /// The slot of the no that the attempt before ended on, until it is reached.
    InheritedNo,
    /// The slot of the latest answer, if it was a no and no step has followed.
    LatestNo,
}

impl Counter<'_> {
    fn key(self) -> Digest {
        let (purpose, subject): (_, &[u8]) = match &self {
            Self::Occurrence(key) => ("occurrence", &key.0),
            Self::Turn(name) => ("turn", name.as_bytes()),
            Self::Matched(entry) => ("matched", entry.as_bytes()),
            Self::Failures(step) => ("failures", step.unwrap_or_default().as_bytes()),
            Self::LeftOpen(step) => ("left open", step.as_bytes()),
            Self::Reached(slot) => ("reached", &slot.0),
            Self::Skipped(slot) => ("skipped", &slot.0),
            Self::NoStepAhead => ("no step ahead", &[]),
            Self::NoYesAhead => ("no yes ahead", &[]),
            Self::InheritedNo => ("inherited no", &[]),
            Self::LatestNo => ("latest no", &[]),
        };
        Digester::new(purpose).add(subject).finish()
    }
}

pub struct Ledger<'a> {
    pub(super) attempt: &'a Attempt,
    pub journal: Journal,
    counters: Table,
}

impl<'a> Ledger<'a> {
    pub(super) fn prepare(attempt: &Attempt, history: &History) -> Result<()> {
        let saved = history.saved();
        let counters = [
            (Counter::NoYesAhead.key(), u128::from(!saved.iter().any(|(_, it)| it.is_approval()))),
            (
                Counter::NoStepAhead.key(),
                u128::from(!saved.iter().any(|(_, it)| it.is_done_step())),
            ),
            (Counter::InheritedNo.key(), as_number(history.final_no)),
        ];
        Table::create(&attempt.file(COUNTERS), &counters).map(drop)
    }

    /// `None` without the counters: starting them again would replay a yes a second time.
    pub(super) fn open(attempt: &'a Attempt, journal: Journal) -> Result<Option<Self>> {
        let counters = Table::open(&attempt.file(COUNTERS))?;
        Ok(counters.map(|counters| Self { attempt, journal, counters }))
    }

    pub fn count(&self, counter: Counter) -> Result<u64> {
        Ok(self.counters.get(counter.key())?.unwrap_or(0) as u64)
    }

    pub fn set(&mut self, counter: Counter, count: u64) -> Result<()> {
        self.counters.set(counter.key(), count.into())
    }

    /// Returns the new count.
    pub fn bump(&mut self, counter: Counter) -> Result<u64> {
        let count = self.count(counter)? + 1;
        self.set(counter, count).map(|()| count)
    }

    fn slot_in(&self, counter: Counter) -> Result<Option<Slot>> {
        let number = self.counters.get(counter.key())?.filter(|&number| number != 0);
        Ok(number.map(|number| Digest(number.to_le_bytes())))
    }

    pub fn inherited_no(&self) -> Result<Option<Slot>> {
        self.slot_in(Counter::InheritedNo)
    }

    /// The no that the attempt would have ended on if it failed now.
    pub(super) fn final_no(&self) -> Result<Option<Slot>> {
        Ok(self.slot_in(Counter::LatestNo)?.or(self.inherited_no()?))
    }

    /// The slot that this question would get if it were asked now.
    pub fn next_slot(&self, question: &Question) -> Result<Slot> {
        let key = question.key(self.attempt.token.scope);
        Ok(slot(key, self.count(Counter::Occurrence(key))? + 1))
    }

    /// Counts the question as asked.
    pub fn claim(&mut self, question: &Question) -> Result<Asked> {
        let key = question.key(self.attempt.token.scope);
        let occurrence = self.bump(Counter::Occurrence(key))?;
        Ok(Asked {
            slot: slot(key, occurrence),
            kind: question.kind_name(),
            id: question.id.clone(),
            question: question.text.clone(),
            phrase: question.phrase().map(str::to_owned),
            occurrence,
            turn: self.bump(Counter::Turn(question.name()))?,
            cache: question.cache,
            within: self.attempt.token.within(),
        })
    }

    /// Counts a step as started. `command` stands for its arguments and its data.
    pub fn claim_step(&mut self, name: &str, command: Digest) -> Result<Slot> {
        let key =
            Digester::new("step").add(self.attempt.token.scope).add(name).add(command).finish();
        self.counters.set(Counter::LatestNo.key(), 0)?;
        Ok(slot(key, self.bump(Counter::Occurrence(key))?))
    }

    pub fn saved(&self, slot: Slot) -> Result<Option<Saved<Record>>> {
        index::look_up(&self.attempt.file("index"), &self.journal, slot)
    }

    pub fn offer(&self, slot: Slot) -> Result<Option<Answer>> {
        Ok(self.saved(offer_slot(slot))?.and_then(|saved| saved.offer().cloned()))
    }

    /// Saves an answer, synced, together with what falls because of it.
    pub fn save_answer(&mut self, asked: &Asked, reply: &Reply, source: Source) -> Result<()> {
        let earlier = self.saved(asked.slot)?;
        let last_value =
            earlier.as_ref().and_then(|saved| Some(&saved.record.answer()?.reply.value));
        let is_change = last_value != Some(&reply.value);
        let mut drops = if is_change { self.approvals_ahead()? } else { Vec::new() };
        if is_change && earlier.is_some_and(|earlier| earlier.stands()) {
            drops.extend(self.steps_ahead_resting_on(asked.slot)?);
        }
        drops.extend(self.offer(asked.slot)?.map(|_| offer_slot(asked.slot)));
        let (asked, reply, user) = (asked.clone(), reply.clone(), user::name());
        let answer = Answer { asked, reply, source, user, ticket: None, would_drop: None };
        // Counted first: once the record is written, nothing may fail.
        self.note_given(&answer)?;
        let record = Record::dropping(Event::Answer(Box::new(answer)), distinct(drops));
        self.append_change(&record, is_change)
    }

    /// Notes that the script gets an answer that is in the journal already.
    pub fn deliver(&mut self, answer: &Answer) -> Result<()> {
        self.note_given(answer)?;
        if let Some(would_drop) = &answer.would_drop {
            let mut drops = self.split_by_reach(&self.journal.history()?, would_drop.clone())?.1;
            drops.push(offer_slot(answer.asked.slot));
            let taken = Box::new(Answer { would_drop: None, ..answer.clone() });
            self.journal
                .append(&Record::dropping(Event::Answer(taken), drops), Durability::Synced)?;
        }
        if answer.asked.cache {
            Ok(())
        } else {
            self.drop_answer(answer.asked.slot, Dropped::Spent)
        }
    }

    /// The asker has found a remote answer not valid.
    pub fn reject(&mut self, answer: &Answer) -> Result<()> {
        let slot = answer.asked.slot;
        self.drop_answer(
            if answer.would_drop.is_some() { offer_slot(slot) } else { slot },
            Dropped::Rejected,
        )
    }

    fn drop_answer(&mut self, slot: Slot, reason: Dropped) -> Result<()> {
        self.journal
            .append(&Record::dropping(Event::Drop { reason }, vec![slot]), Durability::Synced)
    }

    fn note_given(&mut self, answer: &Answer) -> Result<()> {
        let slot = answer.asked.slot;
        if answer.reply.is_yes() {
            self.set(Counter::Reached(slot), 1)?;
        }
        if self.inherited_no()? == Some(slot) {
            self.set(Counter::InheritedNo, 0)?;
        }
        self.counters.set(Counter::LatestNo.key(), as_number(answer.reply.is_no().then_some(slot)))
    }

    pub(super) fn end_step(&mut self, end: Step) -> Result<()> {
        let is_change = end.step.slot.is_some() && end.outcome == Outcome::Succeeded;
        let Some(slot) = end.step.slot else {
            return self
                .journal
                .append(&Record::now(Event::Step(Box::new(end))), Durability::Buffered);
        };
        self.set(Counter::Reached(slot), 1)?;
        let drops = if is_change { self.approvals_ahead()? } else { Vec::new() };
        self.append_change(&Record::dropping(Event::Step(Box::new(end)), drops), is_change)
    }

    fn append_change(&mut self, record: &Record, drops_all_ahead: bool) -> Result<()> {
        self.journal.append(record, Durability::Synced)?;
        if drops_all_ahead {
            // Only saves the next change from reading the journal.
            let _ = self.set(Counter::NoYesAhead, 1);
        }
        Ok(())
    }

    /// The saved yeses that this attempt has not reached.
    pub(super) fn approvals_ahead(&self) -> Result<Vec<Slot>> {
        if self.count(Counter::NoYesAhead)? > 0 {
            return Ok(Vec::new());
        }
        self.ahead(&self.journal.history()?, |saved| saved.is_approval())
    }

    /// A step that this attempt has passed comes before the answer, whenever it was saved: after a
    /// no, a fix and a new build, the yes does not undo the build.
    fn steps_ahead_resting_on(&mut self, answer: Slot) -> Result<Vec<Slot>> {
        if self.count(Counter::NoStepAhead)? > 0 {
            return Ok(Vec::new());
        }
        let history = self.journal.history()?;
        let ahead = self.ahead(&history, |saved| saved.is_done_step())?;
        self.set(Counter::NoStepAhead, ahead.is_empty().into())?;
        Ok(self.split_by_reach(&history, history.resting_on(answer))?.1)
    }

    fn ahead(&self, history: &History, is_meant: fn(&Saved<&Record>) -> bool) -> Result<Vec<Slot>> {
        let meant = history.saved().into_iter().filter(|(_, saved)| is_meant(saved));
        Ok(self.split_by_reach(history, meant.map(|(slot, _)| slot).collect())?.1)
    }

    /// Those that lie behind, and those that lie ahead.
    pub(super) fn split_by_reach(
        &self,
        history: &History,
        slots: Vec<Slot>,
    ) -> Result<(Vec<Slot>, Vec<Slot>)> {
        let (mut behind, mut ahead) = (Vec::new(), Vec::new());
        for slot in slots {
            let mut marks = self.count(Counter::Reached(slot))?;
            for &step in
                history.get(slot).iter().flat_map(|saved| saved.record.within()).chain([&slot])
            {
                marks += self.count(Counter::Skipped(step))?;
            }
            if marks > 0 { &mut behind } else { &mut ahead }.push(slot);
        }
        Ok((behind, ahead))
    }
}

fn slot(key: Digest, occurrence: u64) -> Slot {
    Digester::new("slot").add(key).add(occurrence.to_le_bytes()).finish()
}

fn as_number(slot: Option<Slot>) -> u128 {
    slot.map_or(0, |slot| u128::from_le_bytes(slot.0))
}

pub(super) fn distinct(mut slots: Vec<Slot>) -> Vec<Slot> {
    slots.sort_unstable();
    slots.dedup();
    slots
}
