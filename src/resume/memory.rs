//! What the processes of an attempt remember for the rules. It is a map with values of one size, so
//! that it can live in a file, and a look-up costs the same in a run of any size.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use super::Moment;
use crate::digest::Digest;

pub trait Memory {
    fn read(&self, id: Digest) -> Option<u128>;
    fn write(&mut self, id: Digest, value: u128);
}

impl Memory for HashMap<Digest, u128> {
    fn read(&self, id: Digest) -> Option<u128> {
        self.get(&id).copied()
    }

    fn write(&mut self, id: Digest, value: u128) {
        self.insert(id, value);
    }
}

/// A name in the memory, which says what type its value has.
pub(super) trait Entry: Hash + Copy {
    type Value: Value;
}

/// Declares entries, each as `Name(the types that tell them apart) -> the type of the value;`.
macro_rules! entries {
    ($($(#[$comment:meta])* $name:ident $(($($part:ty),+))? -> $value:ty;)+) => {$(
        $(#[$comment])*
        #[derive(Clone, Copy, Hash)]
        struct $name $(($($part),+))?;

        impl $crate::resume::memory::Entry for $name {
            type Value = $value;
        }
    )+};
}
pub(super) use entries;

/// The value of an entry that only says that something is so.
pub(super) struct Mark;

/// The value of an entry that is a list of digests. It holds the length, and each item has an entry
/// of its own.
pub(super) struct List(u64);

#[derive(Clone, Copy, Hash)]
struct Item<L>(L, u64);

impl<L: Entry> Entry for Item<L> {
    type Value = Digest;
}

impl dyn Memory + '_ {
    pub(super) fn get<E: Entry>(&self, entry: E) -> Option<E::Value> {
        self.read(Digest::of_value(entry)).map(Value::unpack)
    }

    pub(super) fn set<E: Entry>(&mut self, entry: E, value: E::Value) {
        self.write(Digest::of_value(entry), value.pack());
    }

    pub(super) fn has(&self, entry: impl Entry) -> bool {
        self.get(entry).is_some()
    }

    pub(super) fn mark(&mut self, entry: impl Entry<Value = Mark>) {
        self.set(entry, Mark);
    }

    pub(super) fn push(&mut self, list: impl Entry<Value = List>, item: Digest) {
        let length = self.get(list).map_or(0, |List(length)| length);
        self.set(Item(list, length), item);
        self.set(list, List(length + 1));
    }

    /// Yields the items of a list, from this index on.
    pub(super) fn items(
        &self,
        list: impl Entry<Value = List>,
        first: u64,
    ) -> impl Iterator<Item = Digest> {
        (first..).map_while(move |index| self.get(Item(list, index)))
    }
}

pub(super) trait Value {
    fn pack(self) -> u128;
    fn unpack(packed: u128) -> Self;
}

impl Value for Mark {
    fn pack(self) -> u128 {
        1
    }

    fn unpack(_: u128) -> Self {
        Self
    }
}

impl Value for List {
    fn pack(self) -> u128 {
        self.0.pack()
    }

    fn unpack(packed: u128) -> Self {
        Self(Value::unpack(packed))
    }
}

impl Value for u64 {
    fn pack(self) -> u128 {
        self.into()
    }

    fn unpack(packed: u128) -> Self {
        packed as u64
    }
}

impl Value for Digest {
    fn pack(self) -> u128 {
        u128::from_le_bytes(self.0)
    }

    fn unpack(packed: u128) -> Self {
        Self(packed.to_le_bytes())
    }
}

impl Value for (u64, u64) {
    fn pack(self) -> u128 {
        u128::from(self.0) << 64 | u128::from(self.1)
    }

    fn unpack(packed: u128) -> Self {
        ((packed >> 64) as u64, packed as u64)
    }
}

impl Value for Range<Moment> {
    fn pack(self) -> u128 {
        (self.start, self.end).pack()
    }

    fn unpack(packed: u128) -> Self {
        let (start, end) = Value::unpack(packed);
        start..end
    }
}
