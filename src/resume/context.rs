//! What a question is compared by, besides the answers and steps before it.

use serde::{Deserialize, Serialize};

use super::output::{LineFiles, Printed};
use super::setup::{Basis, Exceptions, SetupLog};
use crate::printed::{Fingerprint, LastLine};

/// What came before a question. Journals store this.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Context {
    /// This is dropped from an answer that is no yes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
    /// This and `recent` are `None` if some output may have been missed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<Printed>,
    /// The previous question, and what has been printed since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recent: Option<Fingerprint>,
    pub last_line: Sighting,
    /// Another program has read keys from the terminal.
    #[serde(rename = "has_keys", skip_serializing_if = "std::ops::Not::not")]
    pub had_key_presses: bool,
    /// A shell reads one of the scripts from its stdin.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_unseen_script: bool,
}

/// What is known of the last line before a question.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sighting {
    Seen(LastLine),
    /// It may still be inside a filter such as `sed`.
    Missed,
    /// The run does not watch its output.
    #[default]
    NotWatched,
}

/// Whether a question or a step says what it depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keys {
    #[default]
    None,
    /// It has only `--key`, which replaces the output.
    Text,
    /// It has `--key-file`, which also replaces the tracked files and those that a step is given.
    File,
}

/// What the rules need to know of the run, besides its [`super::Memory`].
#[derive(Clone, Copy)]
pub struct Background<'a> {
    pub log: &'a SetupLog,
    pub exceptions: &'a Exceptions,
    pub files: &'a dyn LineFiles,
}
