//! Describes the attempts in a journal in the terms of [`crate::resume`].

use std::collections::{HashMap, HashSet};

use super::record::{Answer, Event, Record, Slot, StepOutcome, StepStart};
use super::{History, Saved};
use crate::digest::Digest;
use crate::question::Author;
use crate::resume::setup::{AttemptSetup, SetupLog};
use crate::resume::{
    AnswerKind, EarlierAttempt, Fact, Invalidation, Moment, SavedItem, Try, lapses,
};

pub fn attempts(history: &History) -> Vec<EarlierAttempt> {
    let mut reader = Reader {
        history,
        latest: HashMap::new(),
        accepted: HashSet::new(),
        attempts: Vec::new(),
        current: AttemptReader::default(),
    };
    reader.accepted = history.records().filter_map(|it| it.answer()?.ticket.as_deref()).collect();
    for (number, record) in history.records().enumerate() {
        reader.read(number as Moment, record);
    }
    reader.attempts.push(reader.current.attempt);
    // The first holds what came before any attempt began, which is nothing.
    reader.attempts.split_off(1)
}

/// Returns what must be invalidated before another attempt begins.
pub fn lapsed(history: &History) -> Vec<(Slot, Invalidation)> {
    if history.attempts.len() < 2 {
        return Vec::new();
    }
    lapses::after_last_attempt(&attempts(history))
}

/// Returns how each attempt has found and left its setup. `attempts` is what [`attempts`] returns.
pub fn setup_log(history: &History, attempts: &[EarlierAttempt]) -> SetupLog {
    let mut log = Vec::<AttemptSetup>::new();
    for record in history.records() {
        match (&record.event, log.last_mut()) {
            (Event::Attempt { found, .. }, _) => {
                let found = found.as_deref().cloned().unwrap_or_default();
                log.push(AttemptSetup { found, ..AttemptSetup::default() });
            }
            (Event::Tracked { files }, Some(attempt)) => attempt.found.setup.extend(files),
            (Event::End { left, .. }, Some(attempt)) => attempt.left.clone_from(left),
            (Event::Keep { setup, output }, Some(attempt)) => {
                attempt.kept.extend(setup.clone());
                attempt.kept_output.extend(output.clone());
            }
            _ => {}
        }
    }
    for (number, attempt) in log.iter_mut().enumerate() {
        if attempt.has_moved_to_other_commit() {
            attempt.unreached = lapses::unreached(&attempts[..=number]);
        }
    }
    SetupLog(log)
}

/// Returns the record that `ask forget` appends.
pub fn forgetting(history: &History, forgotten: &[Slot]) -> Record {
    let saved = |slot: &Slot| history.get(*slot);
    let is_answer = |slot: &&Slot| {
        saved(slot).is_some_and(|it| it.is_in_effect() && it.record.answer().is_some())
    };
    let earliest =
        forgotten.iter().filter(is_answer).filter_map(|&slot| history.saved_since(slot)).min();

    // A finished step around a forgotten question would be skipped, and the question with it.
    let enclosing = forgotten.iter().filter_map(saved).flat_map(|it| it.record.within());
    let enclosing =
        enclosing.filter(|step| saved(step).is_some_and(|it| it.finished_step().is_some()));
    let mut direct: Vec<_> = forgotten.iter().chain(enclosing).copied().collect();
    direct.sort_unstable();

    let after = |since| lapses::after_forgetting(&attempts(history), since as Moment);
    let mut dependents = earliest.map(after).unwrap_or_default();
    dependents.retain(|slot| direct.binary_search(slot).is_err());
    dependents.sort_unstable();
    direct.extend(&dependents);
    Record::invalidating(Event::Invalidate { reason: Invalidation::Forgotten, dependents }, direct)
}

struct Reader<'a> {
    history: &'a History,
    /// The content of each slot so far, with its moment and whether it has been invalidated.
    latest: HashMap<Slot, (&'a Record, Moment, bool)>,
    /// The tickets whose answers have been found valid.
    accepted: HashSet<&'a str>,
    attempts: Vec<EarlierAttempt>,
    current: AttemptReader,
}

#[derive(Default)]
struct AttemptReader {
    attempt: EarlierAttempt,
    opened: HashSet<Slot>,
    values: HashMap<Slot, Digest>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, moment: Moment, record: &'a Record) {
        for slot in &record.invalidates {
            self.latest.entry(*slot).and_modify(|(.., is_invalid)| *is_invalid = true);
        }
        match &record.event {
            Event::Attempt { script, .. } => self.begin_attempt(script.is_none()),
            Event::Replay { slot, .. } => {
                if let Some(&(saved, ..)) = self.latest.get(slot) {
                    self.current.replay(moment, saved);
                }
            }
            Event::Unanswered { slot, repeated } => {
                self.current.attempt.repeated.extend(*repeated);
                self.current.receive(moment, Fact::nothing(*slot));
            }
            Event::UncheckedAnswer(answer) if !self.may_be_valid(record, answer) => {}
            _ => self.read_new(moment, record),
        }
        if let Some(slot) = record.slot() {
            self.latest.insert(slot, (record, moment, false));
        }
    }

    fn begin_attempt(&mut self, is_format_1: bool) {
        self.attempts.push(std::mem::take(&mut self.current).attempt);
        // Format 1 has no record of replays, so all that was valid is taken to have been replayed.
        if is_format_1 {
            let mut valid: Vec<_> =
                self.latest.values().filter(|(.., is_invalid)| !is_invalid).collect();
            valid.sort_unstable_by_key(|(_, moment, _)| *moment);
            for &&(record, moment, _) in &valid {
                self.current.replay(moment, record);
            }
        }
    }

    fn may_be_valid(&self, record: &Record, answer: &Answer) -> bool {
        self.history.is_current(record)
            || answer.ticket.as_deref().is_some_and(|ticket| self.accepted.contains(ticket))
    }

    /// Reads a record of something that happens in this attempt.
    fn read_new(&mut self, moment: Moment, record: &Record) {
        let current = &mut self.current;
        current.open(moment, record);
        if let Event::StepStart(step) = &record.event {
            current.attempt.tries.push(try_of(step));
        } else if let Some(end) =
            record.step_end().filter(|end| end.outcome == StepOutcome::Skipped)
        {
            current.attempt.skipped.extend(end.step.slot.filter(|_| end.keeps.is_some()));
            let is_first = !end.is_new_mark() && !end.step.is_retry;
            current.attempt.tries.push(Try { is_first, ..try_of(&end.step) });
        }
        if let Some(fact) = record.fact() {
            current.receive(moment, fact);
            let before = self.latest.get(&fact.slot).map(|(record, ..)| *record);
            if !matches!(record.event, Event::UncheckedAnswer(_)) {
                current.attempt.has_changed_something |=
                    before.and_then(Record::fact) != Some(fact);
            }
            if let Some((then, now)) = before.and_then(Record::asked).zip(record.asked())
                && then.followed_other_text_than(now)
                && !now.has_key
            {
                current.attempt.shifted.extend(now.identity);
            }
        }
        // A step that has lapsed is only in doubt, so what else has changed for it still matters.
        let is_lapsed_step = |saved: Saved<&Record>| {
            std::ptr::eq(saved.record, record)
                && record.step_end().is_some()
                && saved.invalidation.and_then(Invalidation::as_change).is_some()
        };
        if let Some(slot) = record.slot()
            && (self.history.is_current(record)
                || self.history.get(slot).is_some_and(is_lapsed_step))
        {
            current.save(SavedItem { slot, moment }, record);
        }
    }
}

impl AttemptReader {
    /// Notes that the attempt has come to the question or `--once` step of a record.
    fn open(&mut self, moment: Moment, record: &Record) {
        let (slot, kind) = match (record.asked(), record.step()) {
            (Some(asked), _) if asked.author == Author::Script => (asked.slot, asked.fact_kind()),
            (_, Some(step @ StepStart { slot: Some(slot), .. })) => (*slot, step.fact_kind()),
            _ => return,
        };
        if let Some(asked) = record.asked().filter(|asked| asked.occurrence > 1) {
            self.attempt.repeated.extend(asked.identity);
        }
        if self.opened.insert(slot) {
            self.attempt.opened.push((moment, slot, kind));
            if !record.within().is_empty() {
                self.attempt.within.insert(slot, record.within().to_vec());
            }
        }
    }

    /// An answer from elsewhere is in the journal twice: when it is given, and when it is taken.
    fn receive(&mut self, moment: Moment, fact: Fact) {
        if self.values.insert(fact.slot, fact.value) != Some(fact.value) {
            self.attempt.received.push((moment, fact));
        }
    }

    fn replay(&mut self, moment: Moment, saved: &Record) {
        let Some(fact) = saved.fact() else { return };
        self.open(moment, saved);
        self.receive(moment, fact);
        if let Some(step) = saved.step() {
            self.attempt.skipped.insert(fact.slot);
            self.attempt.tries.push(Try { is_first: true, ..try_of(step) });
        }
    }

    /// Notes a record that is still the valid content of its slot.
    fn save(&mut self, mut item: SavedItem, record: &Record) {
        if let Event::Posted(_) = record.event {
            // Its yes may be given at any time after all that the attempt has received.
            item.moment = Moment::MAX - 1;
        }
        if let Some(end) = record.step_end().filter(|end| end.outcome.is_success()) {
            self.attempt.steps.push((item, try_of(&end.step)));
        }
        let Some(asked) = record.asked().filter(|asked| asked.author != Author::Ask) else {
            return;
        };
        if let Some(identity) = asked.identity
            && !asked.has_key
            && record.fact().is_some()
        {
            self.attempt.answers.push((item, identity));
        }
        if record.answer_kind() == Some(AnswerKind::Approval) {
            self.attempt.yeses.push(item);
        }
    }
}

fn try_of(step: &StepStart) -> Try {
    Try {
        name: step.name_digest(),
        slot: step.slot,
        command: step.identity.map(|identity| identity.command),
        has_key: step.identity.is_some_and(|identity| identity.has_key),
        is_first: !step.is_retry,
    }
}
