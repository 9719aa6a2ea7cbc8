//! The record of a question that can be answered from elsewhere.

mod format1;

use serde::{Deserialize, Serialize};

use super::asked::Asked;
use super::fields::is_default;
use super::time::Time;
use crate::question::Question;

/// A question that can be answered from elsewhere.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "format1::AnyOpen")]
pub struct Open {
    pub ticket: String,
    /// The file, within the run's folder, that the asker keeps locked while it waits. There is none
    /// once the asker has ended and left the question open.
    pub asker: Option<String>,
    pub asked: Asked,
    pub spec: Question,
    /// The question has a `--check`, or choices that are not stored.
    pub asker_validates: bool,
    #[serde(flatten)]
    pub origin: OpenOrigin,
}

/// The call that has opened a question. Format 1 has none of this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OpenOrigin {
    /// An id that all questions of one form share.
    pub call: Option<String>,
    pub host: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<Program>,
    /// When the asker stops waiting.
    pub expires: Option<Time>,
    /// The reason, if it is open again after a change or because a remote answer was rejected.
    #[serde(rename = "rejection", skip_serializing_if = "Option::is_none")]
    pub why_again: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub yes_from: YesFrom,
}

/// The program that wants an answer, as the system names it, and its working folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub name: String,
    pub folder: String,
}

/// Where the yes to an open question must come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum YesFrom {
    #[default]
    Anywhere,
    /// A prompt or a phone, and not an argument of `ask answer`.
    Person,
    Forge,
}
