//! The lines of a journal. Every later release must read what these types write.

use std::fmt::{self, Display};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use super::posted::Posted;
use crate::question::{Digest, Digester, KindName, Reply, Source};
use crate::text::level::Level;

pub const VERSION: u64 = 1;

/// A key together with an occurrence: where one answer, or one `--once` step, is saved.
pub type Slot = Digest;

/// Where an offer for a slot waits.
pub fn offer_slot(slot: Slot) -> Slot {
    Digester::new("offer").add(slot).finish()
}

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
    /// What falls because of this event. On the same line, so that a crash cannot part them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drops: Vec<Slot>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Event {
    Attempt,
    End {
        exit: u8,
        finished: bool,
        /// The no that a failed attempt ended on.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        final_no: Option<Slot>,
    },
    Answer(Box<Answer>),
    /// A remote answer that only the asker can validate. Until it has, nothing falls.
    Offer(Box<Answer>),
    Open(Box<Open>),
    /// A newer run of the name has been deleted. The questions that it had closed stay closed.
    Superseded,
    Drop {
        reason: Dropped,
    },
    StepStart(StepName),
    Step(Box<Step>),
    Toast {
        level: Level,
        text: String,
    },
    Note {
        text: String,
    },
    Highlight {
        /// Which record, counted from 0 after the header.
        entry: usize,
        on: bool,
    },
}

/// One asking of a question.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Asked {
    pub slot: Slot,
    pub kind: KindName,
    pub id: Option<String>,
    pub question: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
    pub occurrence: u64,
    /// Like `occurrence`, but among all questions of the same name: its place in an `each`.
    pub turn: u64,
    pub cache: bool,
    /// The steps around it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Slot>,
}

impl Asked {
    pub fn name(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.question)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub asked: Asked,
    pub reply: Reply,
    pub source: Source,
    pub user: String,
    /// For a remote answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
    /// Only in an offer: what falls if the asker takes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub would_drop: Option<Vec<Slot>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Open {
    pub ticket: String,
    /// The file, within the run's folder, that the asker keeps locked while it waits. None once
    /// the question has been left open.
    pub asker: Option<String>,
    pub asked: Asked,
    pub prompt: Posted,
    /// The saved yeses that the attempt had yet to reach; they fall with a remote answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ahead: Vec<Slot>,
    /// The yeses and steps that the attempt had passed, although saved after the last answer to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed: Vec<Slot>,
}

/// One try of a step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepName {
    /// Also names its output files.
    pub id: String,
    pub name: String,
    /// Only a `--once` step has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<Slot>,
    /// The steps around it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Slot>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub step: StepName,
    pub exit: u8,
    pub outcome: Outcome,
    pub millis: u64,
    pub output: Option<Extent>,
    pub stdout: Stdout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Succeeded,
    /// Someone chose to count it as done.
    Skipped,
    Failed,
    /// By a signal, so it may have done its work.
    CutOff,
}

impl Outcome {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Succeeded | Self::Skipped)
    }
}

/// How much a step wrote, kept or not.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Extent {
    pub bytes: u64,
    pub lines: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Stdout {
    /// It went to a pipe or a file, so something depends on it.
    pub captured: bool,
    /// The digest of all of it, if all of it was kept.
    pub kept: Option<Digest>,
}

/// Why something that was saved no longer replays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Dropped {
    AnswerChanged,
    StepRan,
    Forgotten,
    /// A remote answer that the asker found not valid.
    Rejected,
    /// A remote answer under `--no-cache` that the script has had.
    Spent,
}

impl Record {
    pub fn now(event: Event) -> Self {
        Self { event, time: Time::now(), drops: Vec::new() }
    }

    pub fn dropping(event: Event, drops: Vec<Slot>) -> Self {
        Self { drops, ..Self::now(event) }
    }

    /// The slot whose latest state this record is.
    pub fn slot(&self) -> Option<Slot> {
        match &self.event {
            Event::Answer(answer) => Some(answer.asked.slot),
            Event::Offer(offer) => Some(offer_slot(offer.asked.slot)),
            Event::StepStart(step) => step.slot,
            Event::Step(end) => end.step.slot,
            _ => None,
        }
    }

    pub fn drop_reason(&self) -> Dropped {
        match self.event {
            Event::Drop { reason } => reason,
            Event::Step(_) => Dropped::StepRan,
            _ => Dropped::AnswerChanged,
        }
    }

    pub fn answer(&self) -> Option<&Answer> {
        if let Event::Answer(answer) = &self.event { Some(answer) } else { None }
    }

    /// The question that is opened or answered here.
    pub fn asked(&self) -> Option<&Asked> {
        match &self.event {
            Event::Answer(answer) | Event::Offer(answer) => Some(&answer.asked),
            Event::Open(open) => Some(&open.asked),
            _ => None,
        }
    }

    /// The step that starts or ends here.
    pub fn step_name(&self) -> Option<&StepName> {
        match &self.event {
            Event::StepStart(step) => Some(step),
            Event::Step(end) => Some(&end.step),
            _ => None,
        }
    }

    /// The steps around its question or step.
    pub fn within(&self) -> &[Slot] {
        let within =
            self.asked().map(|asked| &asked.within).or(self.step_name().map(|step| &step.within));
        within.map_or(&[], Vec::as_slice)
    }

    pub fn step_end(&self) -> Option<&Step> {
        if let Event::Step(end) = &self.event { Some(end) } else { None }
    }
}

/// Written as RFC 3339, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub SystemTime);

impl Time {
    pub fn now() -> Self {
        Self(SystemTime::now().max(SystemTime::UNIX_EPOCH))
    }

    pub fn age(self) -> Duration {
        self.0.elapsed().unwrap_or_default()
    }
}

/// To the second, for people.
impl Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        humantime::format_rfc3339_seconds(self.0).fmt(out)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&humantime::format_rfc3339_micros(self.0))
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&str>::deserialize(deserializer)?;
        humantime::parse_rfc3339(text).map(Self).map_err(de::Error::custom)
    }
}
