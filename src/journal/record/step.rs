//! The records of a step's tries.

use serde::{Deserialize, Serialize};

use super::fields::{is_default, keys};
use crate::digest::{Digest, Digester};
use crate::resume::setup::Basis;
use crate::resume::{Fact, FactKind, Keys, Slot};

/// One try of a step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepStart {
    /// The id of the try, which also names its output files.
    pub id: String,
    pub name: String,
    /// Only a `--once` step has a slot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<Slot>,
    /// The slots of the steps around this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Slot>,
    /// Format 1 does not have this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<StepIdentity>,
    /// `--retry` has started this try, after another had failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_retry: bool,
}

pub fn step_name_digest(name: &str) -> Digest {
    Digester::new("step name").add(name).finish()
}

impl StepStart {
    pub fn name_digest(&self) -> Digest {
        step_name_digest(&self.name)
    }

    pub fn keys(&self) -> Keys {
        self.identity.map_or(Keys::None, StepIdentity::kind_of_keys)
    }

    pub fn fact_kind(&self) -> FactKind {
        FactKind::Execution { name: self.name_digest() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepIdentity {
    /// The digest of the command, its arguments and its `--stdin` data.
    pub command: Digest,
    /// Only format 2 has this: the digest of the name, and of how often the attempt has used that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name_use: Option<Digest>,
    /// The step has `--key` or `--key-file`.
    #[serde(rename = "declares_inputs", default, skip_serializing_if = "is_default")]
    pub has_key: bool,
    /// Formats 1 to 3 have none of the following.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_key_file: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keys: Option<Digest>,
    /// The id of the working folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<Digest>,
    /// The slot that the step has, or would have with `--once`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Slot>,
}

impl StepIdentity {
    pub fn kind_of_keys(self) -> Keys {
        keys(self.has_key, self.has_key_file)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepEnd {
    pub step: StepStart,
    pub exit: u8,
    pub outcome: StepOutcome,
    pub millis: u64,
    /// This is `None` if the output was not kept.
    pub output: Option<OutputSize>,
    pub stdout: KeptStdout,
    /// If someone chose to keep an earlier success, the id of that try.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keeps: Option<String>,
    /// The setup that a finished `--once` step stands for. Formats 1 to 3 do not have this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
    /// Someone has chosen to skip it although its command or its folder was another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fits_any_command: bool,
    /// It had failed, and someone has marked it as done by hand.
    #[serde(rename = "by_hand", default, skip_serializing_if = "is_default")]
    pub is_by_hand: bool,
}

impl StepEnd {
    /// Describes a try with this id that counts as a success without having run.
    pub fn skipped(step: StepStart, id: String) -> Self {
        Self {
            step: StepStart { id, is_retry: false, ..step },
            exit: 0,
            outcome: StepOutcome::Skipped,
            millis: 0,
            output: Some(OutputSize::default()),
            stdout: KeptStdout::default(),
            keeps: None,
            basis: None,
            fits_any_command: false,
            is_by_hand: false,
        }
    }

    /// Says whether it has been marked as done by hand, and no attempt has come to it since.
    pub fn is_new_mark(&self) -> bool {
        self.is_by_hand && self.basis.is_none()
    }

    /// Returns the id of the try that did the work.
    pub fn execution(&self) -> &str {
        self.keeps.as_deref().unwrap_or(&self.step.id)
    }

    /// Returns what the script receives with a `--once` step that has succeeded. Skipping the step
    /// gives the same fact, and running it again gives another.
    pub fn fact(&self) -> Option<Fact> {
        let (slot, kind) = (self.step.slot?, self.step.fact_kind());
        let value = Digester::new("execution").add(self.execution()).finish();
        self.outcome.is_success().then_some(Fact { slot, value, kind, answer: None })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepOutcome {
    Succeeded,
    /// Someone chose to count the step as done.
    Skipped,
    Failed,
    /// A signal ended the command, so it may have done its work.
    CutOff,
}

impl StepOutcome {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Succeeded | Self::Skipped)
    }
}

/// How much a step has written. Not all of that may be kept.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct OutputSize {
    pub bytes: u64,
    pub lines: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct KeptStdout {
    /// Stdout went to a pipe or a file, so something depends on it.
    pub captured: bool,
    /// The digest of stdout, if all of it was kept.
    pub kept: Option<Digest>,
    /// What the placeholders in it stand for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blanks: Vec<Blank>,
}

/// What one placeholder stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Blank {
    Digest(Digest),
    /// Format 3 names the variables that held the secret, and does not say which value that was.
    Variables(Vec<BlankOrigin>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlankOrigin {
    pub variable: String,
    /// The index of the line, and how many lines the variable had.
    pub line: usize,
    pub lines: usize,
}
