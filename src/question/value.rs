//! Answers, and where they come from.

use serde::{Deserialize, Serialize};

use crate::text::{self, Bytes, units};

/// The answer that Ctrl-D gives, where it ends the lines that a script reads in a loop.
pub const END_OF_LIST: &str = "\x04";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Bool(bool),
    // This must come before `Text`, which serde could also read from an array of one string.
    List(Vec<Bytes>),
    Text(Bytes),
}

impl Value {
    /// Returns the texts of the value. A boolean has none.
    pub fn texts(&self) -> &[Bytes] {
        match self {
            Self::Bool(_) => &[],
            Self::Text(text) => std::slice::from_ref(text),
            Self::List(texts) => texts,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(yes) = self { Some(*yes) } else { None }
    }

    /// Says whether it is a yes, or a text or a choice such as `yes` or `Yes, delete it`.
    pub fn counts_as_yes(&self) -> bool {
        let is_yes = |text: &Bytes| {
            let first_word = text.trim_ascii().split(|byte| b" ,!".contains(byte)).next();
            first_word.is_some_and(|word| word.eq_ignore_ascii_case(b"yes"))
        };
        *self == Self::Bool(true) || self.texts().iter().any(is_yes)
    }

    pub fn is_any_of(&self, wanted: &[Bytes]) -> bool {
        match self {
            Self::Bool(yes) => wanted.iter().any(|text| units::parse_bool(text) == Some(*yes)),
            _ => self.texts().iter().any(|text| wanted.contains(text)),
        }
    }

    /// Converts the value for `--json`, which can only hold UTF-8.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Bool(yes) => (*yes).into(),
            Self::Text(text) => text.lossy().into(),
            Self::List(texts) => texts.iter().map(Bytes::lossy).collect(),
        }
    }

    /// Formats the value as one short line that is safe to show.
    pub fn summary(&self) -> String {
        const LONGEST: usize = 400;
        let show = |text: &Bytes| {
            let start = text::without_colour(&text[..text.len().min(4 * LONGEST)]);
            text::visible(text::lossless(&start).replace(['\n', '\t'], " "))
        };
        match self {
            Self::Bool(yes) => units::yes_or_no(*yes).to_owned(),
            Self::Text(text) if text.is_empty() => "(empty)".to_owned(),
            Self::Text(text) if **text == *END_OF_LIST.as_bytes() => "(end)".to_owned(),
            Self::List(texts) if texts.is_empty() => "(none)".to_owned(),
            _ => {
                let shown: Vec<_> = self.texts().iter().take(LONGEST).map(show).collect();
                text::cut(&shown.join(", "), LONGEST)
            }
        }
    }
}

/// A valid answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    pub value: Value,
    /// For a `select`, the position of each value among the choices, from 0. A custom answer comes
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

    /// Says whether it is a yes, or a text that begins with that word, as an agent's choices often do.
    pub fn says_yes(&self) -> bool {
        self.is_yes() || self.value.texts().iter().any(|it| text::units::starts_with_yes(it))
    }

    pub fn is_no(&self) -> bool {
        self.value == Value::Bool(false)
    }

    /// Returns the part of the answer that was written and not picked. The rules apply to that.
    pub fn written(&self) -> Option<&Bytes> {
        self.value.texts().get(self.positions.len())
    }

    /// Returns the `index` field of JSON output.
    pub fn index(&self) -> Option<serde_json::Value> {
        let mut from_one = self.positions.iter().map(|position| position + 1);
        match self.value {
            Value::List(_) => Some(from_one.collect()),
            _ => from_one.next().map(Into::into),
        }
    }
}

/// Where an answer came from. The source of a whole form is the first of these that any of its
/// answers has.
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
