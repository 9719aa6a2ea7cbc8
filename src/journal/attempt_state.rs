//! What the processes of one attempt share besides the journal. It is kept in a [`Table`] that
//! lasts only as long as the attempt, and it makes every look-up cost the same in a run of any size.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use super::record::{Event, Slot};
use super::table::Table;
use super::{History, dialogue, earlier};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::question::Author;
use crate::resume::{self, Memory};

/// A number, which starts at 0.
#[derive(Clone, Copy, Hash)]
pub enum Counter<'a> {
    /// How often a question with this key has been asked, or a step with this key started.
    Occurrence(Digest),
    /// How many questions of this name have been asked.
    Turn(&'a str),
    /// How many steps of this name have been started or skipped.
    StepUses(&'a str),
    /// The most steps with keys and this name that an attempt in format 2 has had.
    PositionalUses(&'a str),
    /// How many questions have matched this entry of an answers file, or this variable.
    Matched(&'a str),
    /// How many steps in a row have failed, inside the try with this id or outside any.
    Failures(Option<&'a str>),
    /// How many questions have been left open inside the try with this id.
    LeftOpen(&'a str),
    /// How many questions of an adopted script, with this text or with any, nobody has been asked.
    Unattended(Option<&'a str>),
}

/// A reference to a slot, which starts as none.
#[derive(Clone, Copy, Hash)]
pub enum Pointer<'a> {
    /// The no on which the previous attempt stopped, until this attempt comes to it.
    PreviousFinalNo,
    /// The latest answer, if it was a no and no step has followed it.
    LatestNo,
    /// The `--once` step that was the only one of this name in the last attempt that used the name.
    OnlyUse(&'a str),
    /// The latest answer that an earlier attempt has saved under this id or text.
    SavedUnder(&'a str),
    /// The digest of the id of the first step that this variable has answered for.
    ConfirmedBy(&'a str),
}

pub struct AttemptState(Table);

impl AttemptState {
    pub fn create(path: &Path, history: &History) -> Result<()> {
        let mut entries = resume::prepare(&earlier::attempts(history));
        resume::rounds::add_attempts(&mut entries, &dialogue::pages(history));
        add_pointers(history, &mut entries);
        for (name, uses) in earlier::positional_uses(history) {
            entries.insert(Digest::of_value(Counter::PositionalUses(name)), uses.into());
        }
        Table::create(path, &entries.into_iter().collect::<Vec<_>>()).map(drop)
    }

    /// Returns `None` if the attempt has ended.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        Ok(Table::open(path)?.map(Self))
    }

    pub fn count(&self, counter: Counter) -> Result<u64> {
        Ok(self.0.get(Digest::of_value(counter))?.unwrap_or(0) as u64)
    }

    pub fn set_count(&mut self, counter: Counter, count: u64) -> Result<()> {
        self.0.set(Digest::of_value(counter), count.into())
    }

    /// Adds one to a counter, and returns the new count.
    pub fn increment(&mut self, counter: Counter) -> Result<u64> {
        let count = self.count(counter)? + 1;
        self.set_count(counter, count).map(|()| count)
    }

    pub fn slot(&self, pointer: Pointer) -> Result<Option<Slot>> {
        let number = self.0.get(Digest::of_value(pointer))?.unwrap_or(0);
        Ok((number != 0).then(|| Digest(number.to_le_bytes())))
    }

    pub fn set_slot(&mut self, pointer: Pointer, slot: Option<Slot>) -> Result<()> {
        self.0.set(Digest::of_value(pointer), as_number(slot))
    }

    /// Applies a rule of resuming. If the table fails meanwhile, the rule's result does not count.
    pub fn apply<T>(&mut self, rule: impl FnOnce(&mut dyn Memory) -> T) -> Result<T> {
        let mut memory = TableMemory { table: &mut self.0, error: RefCell::default() };
        let result = rule(&mut memory);
        memory.error.into_inner().map_or(Ok(result), Err)
    }
}

struct TableMemory<'a> {
    table: &'a mut Table,
    error: RefCell<Option<Error>>,
}

impl Memory for TableMemory<'_> {
    fn read(&self, key: Digest) -> Option<u128> {
        self.table.get(key).unwrap_or_else(|error| {
            self.error.replace(Some(error));
            None
        })
    }

    fn write(&mut self, key: Digest, value: u128) {
        if let Err(error) = self.table.set(key, value) {
            self.error.replace(Some(error));
        }
    }
}

fn as_number(slot: Option<Slot>) -> u128 {
    slot.map_or(0, |slot| u128::from_le_bytes(slot.0))
}

fn add_pointers(history: &History, entries: &mut HashMap<Digest, u128>) {
    let mut point =
        |pointer: Pointer, slot| entries.insert(Digest::of_value(pointer), as_number(slot));
    point(Pointer::PreviousFinalNo, history.final_no);
    for (slot, saved) in history.saved() {
        if let Event::Answer(answer) = &saved.record.event
            && answer.asked.author == Author::Script
        {
            for name in answer.asked.id.iter().chain([&answer.asked.question]) {
                point(Pointer::SavedUnder(name), Some(slot));
            }
        }
    }
    for attempt in &history.attempts {
        let mut only_uses = HashMap::new();
        let records = attempt.tries.iter().chain(&attempt.received);
        for step in records.filter_map(|&number| history.record(number).step()) {
            let only = only_uses.entry(&*step.name).or_insert(step.slot);
            if *only != step.slot {
                *only = None;
            }
        }
        for (name, slot) in only_uses {
            point(Pointer::OnlyUse(name), slot);
        }
    }
}
