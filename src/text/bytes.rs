//! Text that need not be UTF-8, such as a file name.

use std::borrow::Cow;
use std::ffi::OsString;
use std::ops::Deref;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// It is stored as a string if it is UTF-8, and otherwise as `{"base64": …}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    /// Says whether the two differ, and only in letter case.
    pub fn is_case_variant_of(&self, other: &[u8]) -> bool {
        let texts = str::from_utf8(self).ok().zip(str::from_utf8(other).ok());
        texts.is_some_and(|(one, other)| one != other && super::same_but_for_case(one, other))
    }

    /// Returns the text without the spaces around it.
    pub fn trimmed(&self) -> Self {
        str::from_utf8(self).map_or(self.trim_ascii(), |text| text.trim().as_bytes()).into()
    }

    pub fn lossy(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<&[u8]> for Bytes {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }
}

impl From<&str> for Bytes {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl From<OsString> for Bytes {
    fn from(text: OsString) -> Self {
        Self(text.into_encoded_bytes())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored<'a> {
    Text(Cow<'a, str>),
    Binary { base64: String },
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(self) {
            Ok(text) => Stored::Text(text.into()),
            Err(_) => Stored::Binary { base64: BASE64_STANDARD.encode(self) },
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Stored::deserialize(deserializer)? {
            Stored::Text(text) => Ok(Self(text.into_owned().into_bytes())),
            Stored::Binary { base64 } => {
                BASE64_STANDARD.decode(base64).map(Self).map_err(de::Error::custom)
            }
        }
    }
}
