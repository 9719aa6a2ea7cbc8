//! The kinds of question, and the options of each.

use serde::{Deserialize, Serialize};

use super::{Choices, KeyReading, PrintedItems, Rules};
use crate::digest::Digest;
use crate::text::Bytes;
use crate::text::long_text::LongText;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Confirm(Confirm),
    Select(Select),
    Input(Input),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Confirm {
    /// The text that must be typed for a yes.
    pub phrase: Option<String>,
    /// A no is followed by a field for the reason.
    pub feedback: bool,
    #[serde(flatten)]
    pub kind: ConfirmKind,
    /// The button that is marked at first. Unlike a default, it is never taken unattended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub yes_label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_label: Option<String>,
    /// Whoever has only a part of the detail cannot say yes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_whole_detail: bool,
    /// A third answer, which only the resume offer has.
    #[serde(skip)]
    pub extra_key: Option<ExtraKey>,
}

/// What a confirm is for. Stored, a gate and a pause each add a field of that name.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ConfirmKind {
    Gate {
        gate: Gate,
    },
    /// This is no real question, and the only answer is to go on.
    Pause {
        pause: Pause,
    },
    YesOrNo {},
}

impl Default for ConfirmKind {
    fn default() -> Self {
        Self::YesOrNo {}
    }
}

impl Confirm {
    /// Returns the text of the button that gives this answer.
    pub fn label(&self, yes: bool) -> &str {
        let (label, usual) = if yes { (&self.yes_label, "Yes") } else { (&self.no_label, "No") };
        label.as_deref().unwrap_or(usual)
    }

    pub fn has_labels(&self) -> bool {
        self.yes_label.is_some() || self.no_label.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pause {
    UntilEnter,
    /// It ends with Enter here, or with a yes from elsewhere.
    UntilAcknowledged,
}

/// A letter that answers a confirm with neither yes nor no. The answer is the label as text.
#[derive(Clone, Copy, Debug)]
pub struct ExtraKey {
    pub letter: char,
    pub label: &'static str,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gate {
    /// The digest of the data and the command.
    #[serde(skip)]
    pub digest: Digest,
    /// The data's size and some of its lines, safe to show.
    pub preview: Vec<String>,
    /// If the preview does not have all of the data, how many lines that has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut_from_lines: Option<u64>,
    /// The data's size and all of its lines, which only the process that asks has.
    #[serde(skip)]
    pub data: Option<LongText>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Select {
    pub choices: Choices,
    /// For checkboxes, how many may be ticked.
    pub multi: Option<PickCount>,
    pub recommended: Vec<Bytes>,
    pub custom_answer: CustomAnswer,
    /// The choices that the prompt starts on. Unlike a default, they are never taken unattended.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub initial: Vec<Bytes>,
    /// In a form, the text that describes each choice. This is empty if none has any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub preview_texts: Vec<String>,
    /// Several values are in the order in which they were picked, not in that of the list.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keeps_order: bool,
    /// No choice is marked at first, and typed text picks one only if it is all of its name.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_deliberate: bool,
    /// A list that has ended with one choice is answered without asking.
    #[serde(skip)]
    pub takes_only_choice: bool,
    #[serde(skip)]
    pub display: ListDisplay,
    /// The rules for a custom answer.
    pub rules: Rules,
}

impl Select {
    pub fn has_preview(&self) -> bool {
        self.display.preview.is_some() || !self.preview_texts.is_empty()
    }
}

/// How a list is shown. None of this is stored or sent, so no other process runs the preview.
#[derive(Clone, Debug, Default)]
pub struct ListDisplay {
    /// The text that the filter starts with.
    pub query: String,
    /// The most rows of choices.
    pub height: Option<usize>,
    /// The shell command that describes the current choice.
    pub preview: Option<String>,
    /// The label is only a name for the value, so a preview's fields are those of the value.
    pub has_own_labels: bool,
    pub hides_numbers: bool,
    /// When nothing matches, Enter takes the filter's text as a custom answer.
    pub takes_query: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct PickCount {
    pub min: usize,
    pub max: Option<usize>,
}

/// Who may answer a `select` with text that is not among its choices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CustomAnswer {
    #[default]
    Nobody,
    /// A person at a prompt may, but a supplied answer or a default may not.
    Person,
    Anyone,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    pub mode: InputMode,
    pub placeholder: Option<String>,
    pub initial: Option<String>,
    /// The text is submitted as soon as this is complete.
    #[serde(skip)]
    pub key_reading: Option<KeyReading>,
    /// An adopted script reads a list, of which this is a further line. Ctrl-D ends that.
    #[serde(skip)]
    pub continues_list: bool,
    /// The text is a path on the machine that asks.
    #[serde(skip)]
    pub path: Option<PathInput>,
    /// The list that an adopted script has printed before its `read`.
    #[serde(skip_serializing_if = "PrintedItems::is_empty")]
    pub printed_items: PrintedItems,
    pub rules: Rules,
}

#[derive(Clone, Debug, Default)]
pub struct PathInput {
    /// The folder that a leading `~` stands for.
    pub home: Option<Bytes>,
}

/// How the text of an `input` is entered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InputMode {
    #[default]
    Line,
    Multiline,
    Editor,
    Secret,
    SecretTwice,
    SecretMultiline,
}

impl InputMode {
    pub fn is_secret(self) -> bool {
        matches!(self, Self::Secret | Self::SecretTwice | Self::SecretMultiline)
    }

    pub fn is_multiline(self) -> bool {
        matches!(self, Self::Multiline | Self::SecretMultiline)
    }
}

/// The `kind` field of JSON output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum KindName {
    Confirm,
    Gate,
    Select,
    Input,
    File,
    Form,
}

impl KindName {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Confirm => "confirm",
            Self::Gate => "gate",
            Self::Select => "select",
            Self::Input => "input",
            Self::File => "file",
            Self::Form => "form",
        }
    }
}
