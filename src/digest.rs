//! The digests that name questions, steps and runs without quoting them.
//!
//! Journals store these, so what goes into one, and in which order, is part of the format.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(pub [u8; 16]);

impl Digest {
    /// Digests a value and its type. The result depends on the build, so no journal may store it.
    pub fn of_value<T: Hash>(value: T) -> Self {
        let mut fields = Fields(Vec::with_capacity(128));
        (std::any::type_name::<T>(), value).hash(&mut fields);
        blake3::hash(&fields.0).into()
    }

    /// Returns the first half.
    pub fn short(self) -> u64 {
        u128::from_le_bytes(self.0) as u64
    }

    pub fn parse(digits: &str) -> Option<Self> {
        if digits.len() != 32 || digits.starts_with('+') {
            return None;
        }
        let number = u128::from_str_radix(digits, 16).ok()?;
        Some(Self(number.to_be_bytes()))
    }
}

/// Collects the bytes that a value hands to a hasher.
struct Fields(Vec<u8>);

impl Hasher for Fields {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        Digest::from(blake3::hash(&self.0)).short()
    }
}

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Self {
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(<&str>::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("expected 32 hexadecimal digits"))
    }
}

/// Digests a sequence of fields. Each is preceded by its length, so that two different sequences
/// never give the same bytes.
pub struct Digester(blake3::Hasher);

impl Digester {
    pub fn new(purpose: &str) -> Self {
        let mut digester = Self(blake3::Hasher::new());
        digester.add(purpose);
        digester
    }

    pub fn add(&mut self, field: impl AsRef<[u8]>) -> &mut Self {
        let field = field.as_ref();
        self.0.update(&(field.len() as u64).to_le_bytes()).update(field);
        self
    }

    pub fn add_optional(&mut self, field: Option<impl AsRef<[u8]>>) -> &mut Self {
        match field {
            Some(field) => self.add([1]).add(field),
            None => self.add([0]),
        }
    }

    /// Adds any number of fields. Unlike [`Self::add_optional`], adding none leaves no trace.
    pub fn add_all(&mut self, fields: impl IntoIterator<Item = impl AsRef<[u8]>>) -> &mut Self {
        fields.into_iter().fold(self, Self::add)
    }

    pub fn add_words(&mut self, words: &[std::ffi::OsString]) -> &mut Self {
        self.add_all(words.iter().map(|word| word.as_encoded_bytes()))
    }

    pub fn finish(&self) -> Digest {
        self.0.finalize().into()
    }
}

/// Returns what `sha256sum` prints for a text, so that a person can check it against a file.
pub fn sha256(text: &str) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, text.as_bytes());
    digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
