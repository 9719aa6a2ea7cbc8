//! What a journal says of a question, whether or not it has been answered.

use serde::{Deserialize, Serialize};

use super::fields::{is_default, keys};
use super::format3::Format3Context;
use crate::digest::Digest;
use crate::question::{Adopted, Author, KindName, Value};
use crate::resume::{AnswerKind, Context, FactKind, Keys, Slot};

/// One occurrence of a question.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Asked {
    pub slot: Slot,
    /// Format 1 does not have this.
    #[serde(rename = "key", default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<Digest>,
    pub kind: KindName,
    pub id: Option<String>,
    pub question: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
    /// How many times the attempt has asked a question with this identity, including this time.
    pub occurrence: u64,
    /// The same count for all questions of this name. It is the position in an answers file's `each`.
    pub turn: u64,
    /// This is false under `--no-cache`.
    pub cache: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub author: Author,
    #[serde(default, skip_serializing_if = "is_default")]
    pub defaults_to_yes: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adopted: Option<Box<Adopted>>,
    /// Format 2 has this in place of `adopted`, and any answer then counts as a yes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_always_approval: bool,
    /// The slots of the steps around the question.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Slot>,
    /// It has `--key` or `--key-file`. Formats 1 and 2 do not say.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_key: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_key_file: bool,
    /// Only its approvers can say yes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs_approvers: bool,
    /// The id of the working folder. Formats 1 to 3 have neither this nor `context`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<Digest>,
    #[serde(rename = "before", default, skip_serializing_if = "Option::is_none")]
    pub context: Option<Box<Context>>,
    #[serde(rename = "context", default, skip_serializing_if = "Option::is_none")]
    pub format3: Option<Box<Format3Context>>,
    /// Tells a yes without a key from one in the same slot that was given after other text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown: Option<Digest>,
}

impl Asked {
    pub fn name(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.question)
    }

    pub fn is_confirm(&self) -> bool {
        matches!(self.kind, KindName::Confirm | KindName::Gate)
    }

    pub fn keys(&self) -> Keys {
        keys(self.has_key, self.has_key_file)
    }

    pub(in crate::journal) fn is_of_format_1_or_2(&self) -> bool {
        self.context.is_none() && self.format3.is_none()
    }

    /// Returns the digest of all that was printed before it, if that is known.
    pub fn printed(&self) -> Option<Digest> {
        let printed = self.context.as_ref().and_then(|context| context.printed.as_ref());
        printed.map(|printed| printed.digest).or_else(|| self.format3.as_ref()?.printed)
    }

    /// Says whether another program had read keys before it.
    pub fn follows_keys(&self) -> bool {
        self.context.as_ref().is_some_and(|it| it.had_key_presses)
            || self.format3.as_ref().is_some_and(|it| it.had_key_presses)
    }

    /// Says whether the text since the previous question may have been another at a later asking.
    pub(in crate::journal) fn followed_other_text_than(&self, later: &Self) -> bool {
        let recent = |asked: &Self| asked.context.as_ref()?.recent.clone();
        let exact = |asked: &Self| asked.format3.as_ref()?.recent;
        match (&self.context, &self.format3) {
            (Some(_), _) => recent(self).zip(recent(later)).is_none_or(|(a, b)| !a.matches(&b)),
            (None, Some(_)) => exact(self).is_none() || exact(self) != exact(later),
            (None, None) => false,
        }
    }

    /// Says how an answer to it is replayed. `value` is `None` for an Esc.
    pub(super) fn kind_of(&self, value: Option<&Value>) -> AnswerKind {
        let kind = AnswerKind::of(self.author, self.adopted.as_deref(), value);
        match value {
            _ if self.context.is_some() || self.author == Author::Ask => kind,
            Some(_) if self.is_always_approval => AnswerKind::Approval,
            // In formats 1 to 3, the word yes was a text like any other.
            Some(text @ (Value::Text(_) | Value::List(_)))
                if !self.adopted.as_ref().is_some_and(|it| it.is_decision(text)) =>
            {
                AnswerKind::Value
            }
            _ => kind,
        }
    }

    pub fn fact_kind(&self) -> FactKind {
        if self.is_confirm() {
            FactKind::Confirm { has_key: self.has_key }
        } else {
            FactKind::Answer
        }
    }
}
