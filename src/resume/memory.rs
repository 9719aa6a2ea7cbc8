//! What the processes of an attempt remember for the rules. It is a map with values of one size, so
//! that it can live in a file, and a look-up costs the same in a run of any size.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use super::Moment;
use crate::digest::Digest;

pub trait Memory {
    fn read(&self, key: Digest) -> Option<u128>;
    fn write(&mut self, key: Digest, value: u128);
}

impl Memory for HashMap<Digest, u128> {
    fn read(&self, key: Digest) -> Option<u128> {
        self.get(&key).copied()
    }

    fn write(&mut self, key: Digest, value: u128) {
        self.insert(key, value);
    }
}

impl dyn Memory + '_ {
    pub(super) fn get<V: Value>(&self, entry: impl Hash) -> Option<V> {
        self.read(Digest::of_value(entry)).map(V::unpack)
    }

    pub(super) fn set(&mut self, entry: impl Hash, value: impl Value) {
        self.write(Digest::of_value(entry), value.pack());
    }

    pub(super) fn has(&self, entry: impl Hash) -> bool {
        self.get::<u64>(entry).is_some()
    }

    pub(super) fn mark(&mut self, entry: impl Hash) {
        self.set(entry, 1);
    }
}

pub(super) trait Value {
    fn pack(self) -> u128;
    fn unpack(packed: u128) -> Self;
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
