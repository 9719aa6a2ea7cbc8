//! The lines of a journal. Every later release must be able to read what these types write.

mod answer;
mod asked;
mod fields;
mod format3;
mod masked_value;
mod meaning;
mod open;
mod posting;
mod slots;
mod step;
mod time;

pub use answer::Answer;
pub use asked::Asked;
pub use format3::{Format3Context, ScriptDigests};
pub use open::{Open, OpenOrigin, Program, YesFrom};
pub use posting::{PostedComment, Posting};
pub use slots::{draft_slot, posting_slot, slot_of, unchecked_slot};
pub use step::{
    Blank, BlankOrigin, KeptStdout, OutputSize, StepEnd, StepIdentity, StepOutcome, StepStart,
    step_name_digest,
};
pub use time::Time;

use serde::{Deserialize, Serialize};

use self::fields::is_default;
use crate::digest::Digest;
use crate::question::Reply;
use crate::resume::Invalidation;
pub use crate::resume::Slot;
use crate::resume::output::KeptOutput;
use crate::resume::setup::{Basis, Setup, SetupChange};
use crate::text::Bytes;
use crate::text::level::Level;

pub const VERSION: u64 = 4;

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub version: u64,
    pub id: String,
    pub name: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub event: Event,
    pub time: Time,
    /// The slots that this event invalidates. They are on the same line as the event, so that a
    /// crash cannot separate the two.
    #[serde(rename = "drops", default, skip_serializing_if = "Vec::is_empty")]
    pub invalidates: Vec<Slot>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Event {
    Attempt {
        /// Format 1 does not have this.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        script: Option<Box<Script>>,
        /// The setup at its start. Formats 1 to 3 do not have this.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        found: Option<Box<Basis>>,
    },
    /// The tracked files at the start of a new run, which does not wait for git to list them.
    Tracked {
        files: Setup,
    },
    /// A working folder is known by these digests of paths.
    Folder {
        id: Digest,
        paths: Vec<Digest>,
    },
    /// A person has said that the earlier answers and steps still stand after these changes.
    Keep {
        setup: Vec<SetupChange>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        output: Option<KeptOutput>,
    },
    End {
        exit: u8,
        finished: bool,
        /// If the person answered no and the script stopped there, the slot of that no.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        final_no: Option<Slot>,
        /// The setup as the script has left it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        left: Option<Setup>,
    },
    /// No open question takes an answer any more.
    CloseQuestions,
    Answer(Box<Answer>),
    /// A remote answer that only its asker can validate.
    #[serde(rename = "offer")]
    UncheckedAnswer(Box<Answer>),
    /// An Esc that the script has treated as a Back key, or any Esc in an adopted script.
    Cancel {
        asked: Box<Asked>,
    },
    /// A question has ended with nothing to replay, and has no ticket. An export keeps its place.
    Unsaved {
        asked: Box<Asked>,
        why: Unsaved,
    },
    /// In an adopted script, a program that `ask` does not cover has read keys from the terminal.
    ForeignKeys,
    /// An answer that was entered in a form which has not been submitted.
    Draft {
        asked: Box<Asked>,
        reply: Reply,
    },
    /// The script has received what was already saved in a slot.
    Replay {
        slot: Slot,
        /// For a question, its [`Asked::turn`] in this attempt.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        turn: Option<u64>,
    },
    Open(Box<Open>),
    /// A question is on a forge. Each attempt that takes it up says so again.
    Posted(Box<Posting>),
    /// A question has been published through ntfy.
    Announced {
        /// The digest of the topic's URL, which is as good as a password.
        topic: Digest,
        code: Digest,
        question: String,
    },
    /// The comment or the message with this code no longer asks.
    Withdrawn {
        code: String,
    },
    /// A question has ended without an answer, and is not left open.
    Unanswered {
        slot: Slot,
        /// If the attempt has asked the question before, its identity.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        repeated: Option<Digest>,
    },
    /// A form has left out the question of this name because of its `when`.
    LeftOut {
        name: String,
    },
    /// A newer run of the name has been deleted. The questions that it had closed stay closed.
    Superseded,
    #[serde(rename = "drop")]
    Invalidate {
        reason: Invalidation,
        /// Of the slots that `ask forget` invalidates, those that only depend on a forgotten one.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        dependents: Vec<Slot>,
    },
    StepStart(Box<StepStart>),
    #[serde(rename = "step")]
    StepEnd(Box<StepEnd>),
    Toast {
        level: Level,
        text: String,
    },
    Note {
        text: String,
    },
    Highlight {
        /// The number of the highlighted record, counted from 0 after the header.
        entry: usize,
        on: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unsaved {
    Secret,
    /// Nothing but Enter was typed for a secret.
    EmptySecret,
    /// Nobody was there to give the secret.
    MissingSecret,
    /// An adopted script's own timeout has run out.
    TimedOut,
}

/// What an attempt has run, and where.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Script {
    pub folder: Bytes,
    pub path: Bytes,
    /// The digest of the script's file name and its arguments, which may be secrets.
    pub arguments: Digest,
    /// The name that the run would have had without `--name`.
    pub default_name: String,
    /// Formats 1 and 2 do not say who has started it, and where.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sudo_user: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// `--again` is given, which holds for the later attempts of the run too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub again: bool,
}

impl Record {
    pub fn now(event: Event) -> Self {
        Self::invalidating(event, Vec::new())
    }

    pub fn invalidating(event: Event, mut invalidates: Vec<Slot>) -> Self {
        invalidates.sort_unstable();
        invalidates.dedup();
        Self { event, time: Time::now(), invalidates }
    }

    /// Returns a record that does nothing but invalidate slots.
    pub fn invalidation(reason: Invalidation, slots: Vec<Slot>) -> Self {
        Self::invalidating(Event::Invalidate { reason, dependents: Vec::new() }, slots)
    }
}
