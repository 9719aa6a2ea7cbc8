//! What the processes of one attempt share besides the journal. It is kept in a [`Table`] that
//! lasts only as long as the attempt, and it makes every look-up cost the same in a run of any size.

use std::path::Path;

use super::record::{Event, Slot};
use super::situation::{BLOCK_SIZE, Fact, Situations};
use super::table::Table;
use super::{History, invalidation, stale_steps};
use crate::error::Result;
use crate::question::{Author, Digest, Digester};

/// A number, which starts at 0.
#[derive(Clone, Copy)]
pub enum Counter<'a> {
    /// How often a question with this key has been asked, or a step with this key started.
    Occurrence(Digest),
    /// How many questions of this name have been asked.
    Turn(&'a str),
    /// How many questions have matched this entry of an answers file.
    Matched(&'a str),
    /// How many steps in a row have failed, inside the try with this id or outside any.
    Failures(Option<&'a str>),
    /// How many questions have been left open inside the try with this id.
    LeftOpen(&'a str),
    /// How many questions have been cancelled with Esc.
    Cancels,
    /// The value of [`Self::Cancels`] when a question of this name was first asked.
    CancelsBefore(&'a str),
    /// How many slots of this list have not been invalidated or passed over yet.
    Remaining(SavedList),
    /// The value of [`History::saved_since`] for this slot when the attempt started.
    SavedSince(Slot),
    /// How many blocks a set of situations has.
    SituationBlocks,
}

/// The things that earlier attempts have saved and that a change can invalidate, oldest first.
#[derive(Clone, Copy)]
pub enum SavedList {
    Approvals,
    Steps,
}

/// A boolean, which starts as false.
#[derive(Clone, Copy)]
pub enum Flag {
    /// The entries of [`initial_entries`] have been written.
    Prepared,
    /// The attempt has come to this approval or `--once` step.
    Reached(Slot),
    /// The attempt has skipped this `--once` step, and with it all that is inside.
    Skipped(Slot),
    /// See [`stale_steps::StaleSteps::superseded`].
    Superseded(Slot),
    /// See [`stale_steps::StaleSteps::overwritten`].
    Overwritten(Slot),
}

/// A reference to a slot, which starts as none.
#[derive(Clone, Copy)]
pub enum Pointer<'a> {
    /// The no on which the previous attempt stopped, until this attempt comes to it.
    PreviousFinalNo,
    /// The latest answer, if it was a no and no step has followed it.
    LatestNo,
    /// The slot at this index of a list.
    Item(SavedList, u64),
    /// See [`stale_steps::only_uses`].
    OnlyUse(&'a str),
    /// The latest answer that an earlier attempt has saved under this id or text.
    SavedUnder(&'a str),
}

/// A set of situations, which starts empty.
#[derive(Clone, Copy)]
pub enum SituationSet<'a> {
    /// Those that lack something that this attempt has received.
    Mismatched,
    /// Those in which a question of the same name had another key and another answer.
    AnsweredOtherwise,
    Having(Fact<'a>),
}

fn key(purpose: &str, subject: impl AsRef<[u8]>) -> Digest {
    Digester::new(purpose).add(subject).finish()
}

impl Counter<'_> {
    fn key(self) -> Digest {
        match self {
            Self::Occurrence(digest) => key("occurrence", digest),
            Self::Turn(name) => key("turn", name),
            Self::Matched(entry) => key("matched", entry),
            Self::Failures(try_id) => key("failures", try_id.unwrap_or_default()),
            Self::LeftOpen(try_id) => key("left open", try_id),
            Self::Cancels => key("cancels", ""),
            Self::CancelsBefore(name) => key("cancels before", name),
            Self::Remaining(list) => key("remaining", [list as u8]),
            Self::SavedSince(slot) => key("saved since", slot),
            Self::SituationBlocks => key("situation blocks", ""),
        }
    }
}

impl Flag {
    fn key(self) -> Digest {
        match self {
            Self::Prepared => key("prepared", ""),
            Self::Reached(slot) => key("reached", slot),
            Self::Skipped(slot) => key("skipped", slot),
            Self::Superseded(slot) => key("superseded", slot),
            Self::Overwritten(slot) => key("overwritten", slot),
        }
    }
}

impl Pointer<'_> {
    fn key(self) -> Digest {
        match self {
            Self::PreviousFinalNo => key("inherited no", ""),
            Self::LatestNo => key("latest no", ""),
            Self::Item(list, index) => {
                key("item", [&[list as u8], &index.to_le_bytes()[..]].concat())
            }
            Self::OnlyUse(name) => key("only use", name),
            Self::SavedUnder(name) => key("saved under", name),
        }
    }
}

impl SituationSet<'_> {
    fn key(self, block: u64) -> Digest {
        let set = match self {
            Self::Mismatched => key("mismatched", ""),
            Self::AnsweredOtherwise => key("answered otherwise", ""),
            Self::Having(fact) => fact.digest(),
        };
        block_key(set, block)
    }
}

fn block_key(set: Digest, block: u64) -> Digest {
    Digest((u128::from_le_bytes(set.0) ^ u128::from(block)).to_le_bytes())
}

pub struct AttemptState(Table);

impl AttemptState {
    pub fn create(path: &Path, history: &History) -> Result<()> {
        let previous_no = (Pointer::PreviousFinalNo.key(), as_number(history.final_no));
        Table::create(path, &[initial_entries(history), vec![previous_no]].concat()).map(drop)
    }

    /// Returns `None` if the attempt has ended.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        Ok(Table::open(path)?.map(Self))
    }

    /// Adds what is missing from the state of an attempt that release 1.0 has started.
    pub fn complete_from(&mut self, history: &History) -> Result<()> {
        initial_entries(history).into_iter().try_for_each(|(key, value)| self.0.set(key, value))
    }

    fn number(&self, key: Digest) -> Result<u128> {
        Ok(self.0.get(key)?.unwrap_or(0))
    }

    pub fn count(&self, counter: Counter) -> Result<u64> {
        Ok(self.number(counter.key())? as u64)
    }

    pub fn set_count(&mut self, counter: Counter, count: u64) -> Result<()> {
        self.0.set(counter.key(), count.into())
    }

    /// Adds one to a counter, and returns the new count.
    pub fn increment(&mut self, counter: Counter) -> Result<u64> {
        let count = self.count(counter)? + 1;
        self.set_count(counter, count).map(|()| count)
    }

    pub fn is_set(&self, flag: Flag) -> Result<bool> {
        Ok(self.number(flag.key())? != 0)
    }

    pub fn set(&mut self, flag: Flag) -> Result<()> {
        self.0.set(flag.key(), 1)
    }

    pub fn slot(&self, pointer: Pointer) -> Result<Option<Slot>> {
        let number = self.number(pointer.key())?;
        Ok((number != 0).then(|| Digest(number.to_le_bytes())))
    }

    pub fn set_slot(&mut self, pointer: Pointer, slot: Option<Slot>) -> Result<()> {
        self.0.set(pointer.key(), as_number(slot))
    }

    /// Adds situations to a set. `select` is called for each block with a function that returns that
    /// block of the situations that have a fact.
    pub fn add_situations(
        &mut self,
        set: SituationSet,
        select: impl Fn(&dyn Fn(Fact) -> Result<u128>) -> Result<u128>,
    ) -> Result<()> {
        for block in 0..self.count(Counter::SituationBlocks)? {
            let added = select(&|fact| self.number(SituationSet::Having(fact).key(block)))?;
            self.0.set(set.key(block), self.number(set.key(block))? | added)?;
        }
        Ok(())
    }

    /// Says whether a situation vouches for this slot that is not among the excluded ones.
    pub fn is_vouched_for(&self, slot: Slot, excluded: SituationSet) -> Result<bool> {
        for block in 0..self.count(Counter::SituationBlocks)? {
            let vouching = self.number(SituationSet::Having(Fact::Vouches(slot)).key(block))?;
            if vouching & !self.number(excluded.key(block))? != 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn as_number(slot: Option<Slot>) -> u128 {
    slot.map_or(0, |slot| u128::from_le_bytes(slot.0))
}

/// Works out all that an attempt needs to know about the earlier ones.
fn initial_entries(history: &History) -> Vec<(Digest, u128)> {
    let pointer = |pointer: Pointer, slot| (pointer.key(), as_number(Some(slot)));
    let counter = |counter: Counter, count: usize| (counter.key(), count as u128);
    let mut entries = Vec::new();

    let steps = invalidation::dependent_steps(history);
    for (slot, saved) in history.saved() {
        if !steps.is_empty() {
            entries
                .push(counter(Counter::SavedSince(slot), history.saved_since(slot).unwrap_or(0)));
        }
        if let Event::Answer(answer) = &saved.record.event
            && answer.asked.author == Author::Script
        {
            let names = answer.asked.id.iter().chain([&answer.asked.question]);
            entries.extend(names.map(|name| pointer(Pointer::SavedUnder(name), slot)));
        }
    }
    for (list, slots) in
        [(SavedList::Approvals, invalidation::approvals(history)), (SavedList::Steps, steps)]
    {
        entries.push(counter(Counter::Remaining(list), slots.len()));
        entries.extend(
            (0..).zip(slots).map(|(index, slot)| pointer(Pointer::Item(list, index), slot)),
        );
    }

    let stale = stale_steps::find(history);
    let flags = stale.superseded.into_iter().map(Flag::Superseded);
    let flags = flags.chain(stale.overwritten.into_iter().map(Flag::Overwritten));
    entries.extend(flags.map(|flag| (flag.key(), 1)));
    let only_uses = stale_steps::only_uses(history).into_iter();
    entries.extend(only_uses.map(|(name, slot)| pointer(Pointer::OnlyUse(name), slot)));

    let Situations { count, sets } = Situations::of(history);
    entries.push(counter(Counter::SituationBlocks, count.div_ceil(BLOCK_SIZE)));
    entries
        .extend(sets.into_iter().map(|((fact, block), set)| (block_key(fact, block as u64), set)));
    entries.push((Flag::Prepared.key(), 1));
    entries
}
