//! What a question of an adopted script has besides its text. Such a script was not written to be
//! answered from a journal or a file, so "Are you sure?" and item "2" can mean anything.

use serde::{Deserialize, Serialize};

use super::{Input, Kind, Question, Reply, Value, printed_items, text_digest};
use crate::digest::{Digest, Digester};
use crate::text::secrets::Secrets;
use crate::text::{Bytes, lossless, without_colour};

/// The texts that were shown around the question. Each is empty if there was none. A journal has only a
/// [`text_digest`] of `message` and `after`.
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
    /// For a `read` and `gum confirm`, the last line since the previous question. There are two if it is
    /// not known whether stdout or stderr came last. This is no part of the question's identity.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
    /// It is a `read`, at which a yes and a no are typed as text.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_read: bool,
}

/// What a stored question has in place of the text that was printed before it.
pub(super) const IN_PLACE_OF_MESSAGE: &str =
    "(It follows a message, which only the script's output has.)";

impl Adopted {
    /// Returns what it adds to the question's identity. A text that is empty adds nothing.
    pub(super) fn identity_parts(&self, question: &str) -> Vec<Digest> {
        let title = if self.title == question { "" } else { &self.title };
        let parts = [("title", title), ("backtitle", &self.backtitle), ("message", &self.message)];
        let given = parts.into_iter().filter(|(_, text)| !text.is_empty());
        given.map(|(name, text)| Digester::new(name).add(text).finish()).collect()
    }

    pub fn masked(&self, secrets: &Secrets) -> Self {
        let [title, backtitle, message] =
            [&self.title, &self.backtitle, &self.message].map(|text| secrets.mask(text));
        let after = self.after.iter().map(|line| secrets.mask(line)).collect();
        Self { title, backtitle, message, after, is_read: self.is_read }
    }

    /// Returns it as a journal stores it.
    pub fn stored(&self, secrets: &Secrets, run_salt: Digest) -> Self {
        let mut stored = self.masked(secrets);
        stored.after.truncate(1);
        for text in stored.after.iter_mut().chain([&mut stored.message]) {
            *text = text_digest::of(text, run_salt);
        }
        stored
    }

    /// Says whether an answer agrees or refuses, rather than giving a value.
    pub fn is_decision(&self, value: &Value) -> bool {
        value.as_bool().is_some()
            || self.is_typed(value, &["", "y", "yes", "true", "n", "no", "false"])
    }

    pub fn is_typed_no(&self, value: &Value) -> bool {
        self.is_typed(value, &["n", "no", "false"])
    }

    /// Enter agrees at "Continue? [Y/n]", whereas at "Port [22]:" it takes a value. The word in
    /// "Type DELETE" agrees too.
    pub fn agrees(&self, question: &str, value: &Value) -> bool {
        let question = question.to_lowercase();
        let asks_for_consent =
            ["?", "y/n", "n/y", "yes/no", "press", "hit ", "continue", "proceed"]
                .iter()
                .any(|sign| question.contains(sign));
        let words: Vec<_> =
            question.split(|c: char| !c.is_alphanumeric()).filter(|it| it.len() > 2).collect();
        let is_named_word = words.contains(&"type") && self.is_typed(value, &words);
        value.as_bool() == Some(true)
            || self.is_typed(value, &["y", "yes", "true"])
            || question.contains("/n") && self.is_typed(value, &["j", "ja", "o", "oui", "s", "si"])
            || is_named_word
            || self.is_typed(value, &[""]) && asks_for_consent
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
                    "" => printed_items::listed(printed_items).cloned().collect(),
                    _ => words.filter_map(|word| printed_items.get(word).cloned()).collect(),
                }
            }
            Kind::Confirm(_) => Vec::new(),
        };
        labels.iter().map(|label| secrets.mask(label)).collect()
    }

    /// Returns the text with which an adopted script has filled the field.
    pub fn initial_text(&self) -> Option<&str> {
        match (&self.kind, &self.adopted) {
            (Kind::Input(input), Some(_)) => input.initial.as_deref(),
            _ => None,
        }
    }

    /// Returns the question without the printed text that a journal must not have.
    pub(super) fn without_printed_text(&self) -> Self {
        let mut question = self.clone();
        if let Some(Adopted { message, after, .. }) = &mut question.adopted {
            after.clear();
            if !message.is_empty() {
                *message = IN_PLACE_OF_MESSAGE.to_owned();
            }
        }
        question
    }

    /// Says whether an adopted script offers a list, of which one item is picked.
    pub fn is_menu(&self) -> bool {
        match &self.kind {
            Kind::Select(select) => select.multi.is_none(),
            Kind::Input(input) => printed_items::listed(&input.printed_items).nth(1).is_some(),
            Kind::Confirm(_) => false,
        }
    }

    /// Returns what the person at the terminal has seen above the question, for somebody elsewhere.
    pub(super) fn text_above(&self) -> Option<String> {
        let Adopted { backtitle, message, .. } = self.adopted.as_ref()?;
        let mut lines = vec![backtitle.as_str(), message];
        if let Kind::Input(input) = &self.kind {
            lines.extend(printed_items::listed(&input.printed_items).map(String::as_str));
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
