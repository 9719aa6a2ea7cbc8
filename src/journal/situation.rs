//! The second check on an approval: it is only replayed in the situation in which it was given.
//! These functions do no I/O.
//!
//! A *situation* is all that one earlier attempt received: its answers, and its `--once` steps that
//! succeeded. The current attempt *matches* a situation as long as it has received nothing that the
//! situation lacks. An approval is replayed only if the attempt matches a situation in which that
//! approval was given or replayed. This catches a script that goes from state A to B and back to A,
//! where every answer is a replay and so nothing is invalidated.
//!
//! Comparing must cost the same in a run of any size. So when an attempt starts, the situations are
//! numbered, and each [`Fact`] is mapped to the set of situations that have it. Receiving something
//! then only intersects two small sets of bits.

use std::collections::HashMap;

use super::History;
use super::record::{Answer, Event, Record, Slot, StepEnd};
use crate::question::{Author, Digest, Digester, Value};

/// Something that is true of a situation.
#[derive(Clone, Copy)]
pub enum Fact<'a> {
    /// It received this value in this slot.
    Received(Slot, Digest),
    /// It had an answer or a finished step, whichever, in this slot.
    Answered(Slot),
    /// It had an answer to a question with this key.
    AnsweredKey(Digest),
    /// It had an answer to a question with this id or, without one, this text.
    AnsweredName(&'a str),
    /// It had this value as the answer to a question of this name.
    NamedValue(&'a str, Digest),
    /// The approval or draft that is saved in this slot was given or replayed in it, or the
    /// finished step in this slot succeeded in it.
    Vouches(Slot),
}

impl Fact<'_> {
    pub fn digest(self) -> Digest {
        match self {
            Self::Received(slot, value) => Digester::new("received").add(slot).add(value).finish(),
            Self::Answered(slot) => Digester::new("answered").add(slot).finish(),
            Self::AnsweredKey(key) => Digester::new("answered key").add(key).finish(),
            Self::AnsweredName(name) => Digester::new("answered name").add(name).finish(),
            Self::NamedValue(name, value) => {
                Digester::new("named value").add(name).add(value).finish()
            }
            Self::Vouches(slot) => Digester::new("vouches").add(slot).finish(),
        }
    }
}

pub fn digest_of_value(value: &Value) -> Digest {
    Digester::new("value")
        .add_all(value.as_bool().map(|yes| [u8::from(yes)]))
        .add_all(value.texts())
        .finish()
}

/// A step's value is the execution that succeeded. Skipping keeps it, and running again changes it.
pub fn digest_of_step(end: &StepEnd) -> Digest {
    Digester::new("execution").add(end.execution()).finish()
}

/// Sets of situations are stored in blocks of this many bits.
pub const BLOCK_SIZE: usize = u128::BITS as usize;

#[derive(Default)]
pub struct Situations {
    pub count: usize,
    /// Maps the digest of a fact, and the number of a block, to the situations that have the fact.
    pub sets: HashMap<(Digest, usize), u128>,
}

impl Situations {
    /// Numbers the situations that vouch for something. No other can ever matter.
    pub fn of(history: &History) -> Self {
        let mut situations = Self::default();
        for attempt in &history.attempts {
            let received = || attempt.received.iter().map(|&number| history.record(number));
            let is_own = |&number: &usize| {
                // An attempt that only skipped a step says nothing about that step being up to date.
                number > attempt.start || history.record(number).step_end().is_none()
            };
            let own = attempt
                .received
                .iter()
                .copied()
                .filter(is_own)
                .map(|number| history.record(number));
            situations.add(
                own.filter_map(|record| needs_vouching(history, record)).collect(),
                received(),
            );

            // A remote yes was given knowing the remote answers to the questions before it.
            let opened_at = |record: &Record| attempt.reached.get(&record.asked()?.slot);
            let remote = || attempt.remote_answers.iter().map(|&number| history.record(number));
            for (index, approval) in remote().enumerate() {
                let earlier =
                    remote().take(index).filter(|other| opened_at(other) < opened_at(approval));
                let vouched = needs_vouching(history, approval).into_iter().collect();
                situations.add(vouched, received().chain(earlier).chain([approval]));
            }
        }
        situations
    }

    fn add<'a>(&mut self, vouched: Vec<Slot>, received: impl Iterator<Item = &'a Record>) {
        if vouched.is_empty() {
            return;
        }
        let (block, bit) = (self.count / BLOCK_SIZE, 1 << (self.count % BLOCK_SIZE));
        self.count += 1;
        for fact in vouched.into_iter().map(Fact::Vouches).chain(received.flat_map(facts_of)) {
            *self.sets.entry((fact.digest(), block)).or_default() |= bit;
        }
    }
}

/// If a record is a valid approval, a draft of one, or a finished step, returns its slot.
fn needs_vouching(history: &History, record: &Record) -> Option<Slot> {
    let is_kind = match &record.event {
        Event::Answer(answer) => answer.is_approval(),
        Event::Draft { reply, .. } => reply.is_yes(),
        Event::StepEnd(_) => true,
        _ => false,
    };
    record.slot().filter(|_| is_kind && history.is_current(record))
}

fn facts_of(record: &Record) -> Vec<Fact<'_>> {
    match &record.event {
        Event::Answer(answer) | Event::UncheckedAnswer(answer) => facts_of_answer(answer),
        Event::StepEnd(end) => {
            let facts = |slot| [Fact::Received(slot, digest_of_step(end)), Fact::Answered(slot)];
            end.step.slot.into_iter().flat_map(facts).collect()
        }
        _ => Vec::new(),
    }
}

fn facts_of_answer(Answer { asked, reply, .. }: &Answer) -> Vec<Fact<'_>> {
    if asked.author == Author::Ask {
        return Vec::new();
    }
    let (name, value) = (asked.name(), digest_of_value(&reply.value));
    let facts = [
        Fact::Received(asked.slot, value),
        Fact::Answered(asked.slot),
        Fact::AnsweredName(name),
        Fact::NamedValue(name, value),
    ];
    facts.into_iter().chain(asked.key.map(Fact::AnsweredKey)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::journal::testing::{Story, slot};

    /// Says whether an attempt that has received these answers may replay the approval `go`.
    fn replays_go(history: &History, received: &[(&str, &str)]) -> bool {
        let situations = Situations::of(history);
        let having = |fact: Fact| situations.sets.get(&(fact.digest(), 0)).copied().unwrap_or(0);
        let value = |text: &str| digest_of_value(&Value::Text(text.into()));
        let sets =
            received.iter().map(|&(name, text)| having(Fact::Received(slot(name), value(text))));
        sets.fold(having(Fact::Vouches(slot("go"))), |matching, set| matching & set) != 0
    }

    #[test]
    fn an_approval_does_not_hold_for_an_answer_that_its_attempt_never_had() {
        let history = Story::new()
            .attempt()
            .text("at A", "prod")
            .attempt()
            .text("at B", "test")
            .yes("go")
            .history();
        assert!(replays_go(&history, &[("at B", "test")]) && replays_go(&history, &[]));
        assert!(!replays_go(&history, &[("at A", "prod")]));
    }

    #[test]
    fn a_remote_yes_covers_only_the_remote_answers_before_it() {
        let opened = || Story::new().attempt().open("env").open("go");
        let in_order = opened().remotely().text("env", "prod").remotely().yes("go").history();
        assert!(replays_go(&in_order, &[("env", "prod")]));
        let yes_first = opened().remotely().yes("go").remotely().text("env", "prod").history();
        assert!(!replays_go(&yes_first, &[("env", "prod")]));
    }
}
