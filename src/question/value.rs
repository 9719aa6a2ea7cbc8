//! Answers, and where they come from.

use std::borrow::Cow;
use std::ffi::OsString;
use std::ops::Deref;
use std::os::unix::ffi::OsStringExt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::text::{self, units};

/// Text that need not be UTF-8. Stored as a string where it is, else as `{"base64": …}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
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
        Self(text.into_vec())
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Bool(bool),
    // Before `Text`, whose object form would also read from an array of one string.
    List(Vec<Bytes>),
    Text(Bytes),
}

impl Value {
    /// Its texts; none for a boolean.
    pub fn texts(&self) -> &[Bytes] {
        match self {
            Self::Bool(_) => &[],
            Self::Text(text) => std::slice::from_ref(text),
            Self::List(texts) => texts,
        }
    }

    pub fn is_any_of(&self, wanted: &[Bytes]) -> bool {
        match self {
            Self::Bool(yes) => wanted.iter().any(|text| units::parse_bool(text) == Some(*yes)),
            _ => self.texts().iter().any(|text| wanted.contains(text)),
        }
    }

    /// The value for `--json`, which has only UTF-8.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Bool(yes) => (*yes).into(),
            Self::Text(text) => text.lossy().into(),
            Self::List(texts) => texts.iter().map(Bytes::lossy).collect(),
        }
    }

    /// One short line, safe to show.
    pub fn summary(&self) -> String {
        const LONGEST: usize = 400;
        let show = |text: &Bytes| {
            let start = text::lossless(&text[..text.len().min(4 * LONGEST)]).replace('\n', " ");
            text::without_colour(&text::visible_output(start.as_bytes())).into_owned()
        };
        match self {
            Self::Bool(yes) => units::yes_or_no(*yes).to_owned(),
            Self::Text(text) if text.is_empty() => "(empty)".to_owned(),
            Self::List(texts) if texts.is_empty() => "(none)".to_owned(),
            _ => {
                let shown: Vec<_> = self.texts().iter().take(LONGEST).map(show).collect();
                text::cut(&shown.join(", "), LONGEST, "...")
            }
        }
    }
}

/// A valid answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    pub value: Value,
    /// For a `select`: where its values stand among the choices, from 0. An own answer comes
    /// last and has no position.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub positions: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feedback: Option<String>,
}

impl Reply {
    pub fn of(value: Value) -> Self {
        Self { value, positions: Vec::new(), feedback: None }
    }

    pub fn is_yes(&self) -> bool {
        self.value == Value::Bool(true)
    }

    pub fn is_no(&self) -> bool {
        self.value == Value::Bool(false)
    }

    /// The part that someone wrote rather than picked, which rules apply to.
    pub fn written(&self) -> Option<&Bytes> {
        self.value.texts().get(self.positions.len())
    }

    /// The `index` field of JSON.
    pub fn index(&self) -> Option<serde_json::Value> {
        let mut from_one = self.positions.iter().map(|position| position + 1);
        match self.value {
            Value::List(_) => Some(from_one.collect()),
            _ => from_one.next().map(Into::into),
        }
    }
}

/// In the order in which one of them speaks for a whole form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Timeout,
    Person,
    Remote,
    Supplied,
    Default,
}

impl Source {
    pub fn is_default(self) -> bool {
        matches!(self, Self::Default | Self::Timeout)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Timeout => "timeout",
            Self::Person => "person",
            Self::Remote => "remote",
            Self::Supplied => "supplied",
            Self::Default => "default",
        }
    }
}
