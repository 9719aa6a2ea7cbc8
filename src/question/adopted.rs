//! What a question of an adopted script has besides its text. Such a script was not written to be
//! answered from a journal or a file, so "Are you sure?" and item "2" can mean anything.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Input, Kind, Question, Reply, Value};
use crate::digest::{Digest, Digester};
use crate::text::secrets::Secrets;
use crate::text::{Bytes, lossless, without_colour};

/// The texts that were shown around the question. Each is empty if there was none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Adopted {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub backtitle: String,
    /// The message boxes just before it and, if it has no text of its own, the line printed before it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// It is a `read`, at which a yes and a no are typed as text.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_read: bool,
}

/// The answer that Ctrl-D gives, where it ends the lines that a script reads in a loop.
pub const END_OF_LIST: &str = "\x04";

/// The lines of a list that a script has printed, each under the number or letter that picks it.
pub type PrintedItems = BTreeMap<String, String>;

impl Adopted {
    /// Returns what it adds to the question's key. A text that is empty adds nothing.
    pub(super) fn key_parts(&self, question: &str) -> Vec<Digest> {
        let title = if self.title == question { "" } else { &self.title };
        let parts = [("title", title), ("backtitle", &self.backtitle), ("message", &self.message)];
        let given = parts.into_iter().filter(|(_, text)| !text.is_empty());
        given.map(|(name, text)| Digester::new(name).add(text).finish()).collect()
    }

    pub fn masked(&self, secrets: &Secrets) -> Self {
        let [title, backtitle, message] =
            [&self.title, &self.backtitle, &self.message].map(|text| secrets.mask(text));
        Self { title, backtitle, message, ..*self }
    }

    /// Says whether an answer agrees or refuses, rather than giving a value.
    pub fn is_decision(&self, value: &Value) -> bool {
        value.as_bool().is_some()
            || self.is_typed(value, &["", "y", "yes", "true", "n", "no", "false"])
    }

    pub fn is_typed_no(&self, value: &Value) -> bool {
        self.is_typed(value, &["n", "no", "false"])
    }

    fn is_typed(&self, value: &Value, words: &[&str]) -> bool {
        let Value::Text(text) = value else { return false };
        self.is_read && words.iter().any(|it| text.trim_ascii().eq_ignore_ascii_case(it.as_bytes()))
    }
}

impl Question {
    /// Returns what an adopted script has shown for each item that an answer picks.
    pub fn labels_of(&self, reply: &Reply, secrets: &Secrets) -> Vec<String> {
        let labels: Vec<String> = match &self.kind {
            _ if self.adopted.is_none() => Vec::new(),
            Kind::Select(select) => {
                let list = select.choices.snapshot();
                let picked = reply.positions.iter().filter_map(|&position| list.get(position));
                let labelled = picked.filter(|choice| choice.label != choice.value);
                labelled.map(|choice| label_text(choice.label, choice.value)).collect()
            }
            Kind::Input(Input { printed_items, .. }) => {
                let typed = reply.written().map(Bytes::lossy).unwrap_or_default().to_lowercase();
                let words = typed.split([' ', ',']);
                match typed.trim() {
                    // Only the script knows which of them Enter picks.
                    "" => printed_items.values().cloned().collect(),
                    _ => words.filter_map(|word| printed_items.get(word).cloned()).collect(),
                }
            }
            Kind::Confirm(_) => Vec::new(),
        };
        labels.iter().map(|label| secrets.mask(label)).collect()
    }

    /// Returns what the person at the terminal has seen above the question, for somebody elsewhere.
    pub(super) fn text_above(&self) -> Option<String> {
        let Adopted { backtitle, message, .. } = self.adopted.as_ref()?;
        let mut lines = vec![backtitle.as_str(), message];
        if let Kind::Input(input) = &self.kind {
            lines.extend(input.printed_items.values().map(String::as_str));
        }
        lines.retain(|line| !line.is_empty());
        lines.dedup();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

/// A menu shows its tag in a column before the label.
fn label_text(label: &[u8], value: &[u8]) -> String {
    let label = label.strip_prefix(&[value, b"\t"].concat()[..]).unwrap_or(label);
    lossless(&without_colour(label)).into_owned()
}
