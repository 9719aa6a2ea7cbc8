//! What the processes of one attempt share besides the journal. It is kept in a [`Table`] that
//! lasts only as long as the attempt, and it makes every look-up cost the same in a run of any size.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use super::record::{Event, Record, Slot};
use super::table::Table;
use super::{History, dialogue, old_formats};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::question::Author;
use crate::resume::{self, EarlierAttempt, Memory};

/// A number, which starts at 0.
#[derive(Clone, Copy, Hash)]
pub enum Counter<'a> {
    /// How often a question with this identity has been asked, or a step with this identity started.
    Occurrence(Digest),
    /// How many questions of this name have been asked.
    Turn(&'a str),
    /// How many steps of this name have been started or skipped.
    StepUses(&'a str),
    /// The most steps with keys and this name that an attempt in format 2 has had.
    PositionalUses(&'a str),
    /// How many questions have matched this entry of an answers file, or this variable.
    Matched(&'a str),
    /// This is 1 if a question has taken the value with this number from the entry's `each`.
    Taken(&'a str, u64),
    /// How often `--defaults` has answered the menu with this text and title.
    MenuDefaults(&'a str, &'a str),
    /// This is 1 once the yes in this slot, inside a skipped step, has been checked on the forge.
    Checked(Slot),
    /// How many steps in a row have failed, inside the try with this id or outside any.
    Failures(Option<&'a str>),
    /// How many questions have been left open inside the try with this id.
    LeftOpen(&'a str),
    /// How many questions of an adopted script, with this text or with any, nobody has been asked.
    Unattended(Option<&'a str>),
    /// How often a person has pressed Keep, or has decided for several steps.
    Decisions,
    /// This is 1 if a step of this name has been marked as done by hand.
    DoneByHand(&'a str),
    /// This is 1 if formats 1 to 3 have used this slot, or any at all.
    OldSlot(Option<Slot>),
    /// This is 1 if format 1 or 2 has asked this question after output that it has not recorded.
    AfterUnseenOutput(Slot),
}

/// A reference to a slot, which starts as none.
#[derive(Clone, Copy, Hash)]
pub enum Pointer<'a> {
    /// The no on which the previous attempt stopped, until this attempt comes to it.
    PreviousFinalNo,
    /// The latest answer, if it was a no and no step has followed it.
    LatestNo,
    /// The id of the working folder whose absolute or relative path has this digest.
    Folder(Digest),
    /// The latest answer that an earlier attempt has saved under this id or text.
    SavedUnder(&'a str),
    /// The digest of the id of the first step that this variable has answered for.
    ConfirmedBy(&'a str),
}

pub struct AttemptState(Table);

impl AttemptState {
    pub fn create(path: &Path, history: &History, attempts: &[EarlierAttempt]) -> Result<()> {
        let mut entries = resume::prepare(attempts);
        resume::rounds::add_attempts(&mut entries, &dialogue::pages(history));
        add_pointers(history, &mut entries);
        add_counters(history, &mut entries);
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
    fn read(&self, id: Digest) -> Option<u128> {
        self.table.get(id).unwrap_or_else(|error| {
            self.error.replace(Some(error));
            None
        })
    }

    fn write(&mut self, id: Digest, value: u128) {
        if let Err(error) = self.table.set(id, value) {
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
    // The latest answer under each name wins.
    let mut all_saved = history.saved();
    all_saved.sort_by_key(|(slot, _)| history.saved_since(*slot));
    for (slot, saved) in all_saved {
        if let Event::Answer(answer) = &saved.record.event
            && answer.asked.author != Author::Ask
        {
            for name in answer.asked.id.iter().chain([&answer.asked.question]) {
                point(Pointer::SavedUnder(name), Some(slot));
            }
        }
    }
    for record in history.records() {
        if let Event::Folder { id, paths } = &record.event {
            paths.iter().for_each(|&path| _ = point(Pointer::Folder(path), Some(*id)));
        }
    }
}

fn add_counters(history: &History, entries: &mut HashMap<Digest, u128>) {
    let mut set =
        |counter: Counter, count: u64| _ = entries.insert(Digest::of_value(counter), count.into());
    for end in history.records().filter_map(Record::step_end).filter(|end| end.is_by_hand) {
        set(Counter::DoneByHand(&end.step.name), 1);
    }
    for (name, uses) in old_formats::positional_uses(history) {
        set(Counter::PositionalUses(name), uses);
    }
    for slot in old_formats::slots_without_folder(history) {
        set(Counter::OldSlot(None), 1);
        set(Counter::OldSlot(Some(slot)), 1);
    }
    for slot in old_formats::after_unseen_output(history) {
        set(Counter::AfterUnseenOutput(slot), 1);
    }
}
