//! The lines of a journal. Every later release must be able to read what these types write.

mod format1;
mod format3;
mod posting;

pub use format3::{Format3Context, ScriptDigests};
pub use posting::{PostedComment, Posting, posting_slot};

use std::fmt::{self, Display};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::digest::{Digest, Digester};
use crate::question::{
    Adopted, Author, ForgeApproval, KindName, Offer, Question, Reply, Source, Value,
};
pub use crate::resume::Slot;
use crate::resume::output::KeptOutput;
use crate::resume::setup::{Basis, Setup, SetupChange};
use crate::resume::{AnswerKind, Context, Fact, FactKind, Invalidation, Keys, PlainAnswer};
use crate::system::{secrets, user};
use crate::text::level::Level;
use crate::text::{Bytes, quoted};

pub const VERSION: u64 = 4;

pub fn slot_of(key: Digest, occurrence: u64) -> Slot {
    Digester::new("slot").add(key).add(occurrence.to_le_bytes()).finish()
}

/// Returns the slot in which a remote answer for `slot` waits until its asker has validated it.
pub fn unchecked_slot(slot: Slot) -> Slot {
    Digester::new("offer").add(slot).finish()
}

/// Returns the slot that holds what was entered for `slot` in a form that was not submitted.
pub fn draft_slot(slot: Slot) -> Slot {
    Digester::new("draft").add(slot).finish()
}

fn keys(has_key: bool, has_key_file: bool) -> Keys {
    match (has_key, has_key_file) {
        (_, true) => Keys::File,
        (true, false) => Keys::Text,
        (false, false) => Keys::None,
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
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
        /// If the attempt has asked the question before, its key.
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

/// One occurrence of a question.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Asked {
    pub slot: Slot,
    /// Format 1 does not have this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<Digest>,
    pub kind: KindName,
    pub id: Option<String>,
    pub question: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
    /// How many times the attempt has asked a question with this key, including this time.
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

    pub(super) fn is_of_format_1_or_2(&self) -> bool {
        self.context.is_none() && self.format3.is_none()
    }

    /// Returns the digest of all that was printed before it, if that is known.
    pub fn printed(&self) -> Option<Digest> {
        let printed = self.context.as_ref().and_then(|context| context.printed.as_ref());
        printed.map(|printed| printed.digest).or_else(|| self.format3.as_ref()?.printed)
    }

    /// Says whether another program had read keys before it.
    pub fn follows_keys(&self) -> bool {
        self.context.as_ref().is_some_and(|it| it.has_keys)
            || self.format3.as_ref().is_some_and(|it| it.has_keys)
    }

    /// Says whether the text since the previous question may have been another at a later asking.
    pub(super) fn followed_other_text_than(&self, later: &Self) -> bool {
        let recent = |asked: &Self| asked.context.as_ref()?.recent.clone();
        let exact = |asked: &Self| asked.format3.as_ref()?.recent;
        match (&self.context, &self.format3) {
            (Some(_), _) => recent(self).zip(recent(later)).is_none_or(|(a, b)| !a.matches(&b)),
            (None, Some(_)) => exact(self).is_none() || exact(self) != exact(later),
            (None, None) => false,
        }
    }

    /// Says how an answer to it is replayed. `value` is `None` for an Esc.
    fn kind_of(&self, value: Option<&Value>) -> AnswerKind {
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub asked: Asked,
    pub reply: Reply,
    /// In an adopted script, what was shown for the items that it picks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    pub source: Source,
    /// How it has come, such as the name of a variable. Formats 1 and 2 have none of these three.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub offer: Offer,
    pub user: String,
    /// The name that `ask answer --by` was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval: Option<ForgeApproval>,
    /// The ticket that `ask answer` has answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
    /// It has been taken from an [`Event::UncheckedAnswer`].
    #[serde(skip)]
    pub is_unchecked: bool,
}

impl Answer {
    /// Describes an answer that this process's user gives to a question now.
    pub fn new(
        mut asked: Asked,
        question: &Question,
        reply: Reply,
        source: Source,
        via: &str,
    ) -> Self {
        let secrets = secrets::known();
        // Only a yes is compared with these, and they are the bulk of a record.
        if asked.kind_of(Some(&reply.value)) != AnswerKind::Approval
            && let Some(context) = &mut asked.context
        {
            (context.basis, asked.shown) = (None, None);
            context.printed.iter_mut().for_each(|printed| printed.parts.clear());
        }
        Self {
            asked,
            labels: question.labels_of(&reply, &secrets),
            reply,
            source,
            via: Some(secrets.mask(via)),
            detail: question.stored_detail(&secrets),
            offer: question.offer(&secrets),
            user: user::name(),
            by: None,
            approval: None,
            ticket: None,
            is_unchecked: false,
        }
    }

    /// Says whether this answer only holds as long as all that came before it is unchanged.
    pub fn is_approval(&self) -> bool {
        self.asked.kind_of(Some(&self.reply.value)) == AnswerKind::Approval
    }

    pub fn is_no(&self) -> bool {
        let adopted = self.asked.adopted.as_ref();
        self.reply.is_no() || adopted.is_some_and(|it| it.is_typed_no(&self.reply.value))
    }

    /// Says whether the tag or number that it has picked now stands for something else.
    pub fn picks_other_item(&self, question: &Question) -> bool {
        let labels = |reply| question.labels_of(&reply, &secrets::known());
        self.asked.adopted.is_some()
            && question.accept_again(&self.reply).is_ok_and(|reply| labels(reply) != self.labels)
    }

    pub fn is_from_person(&self) -> bool {
        matches!(self.source, Source::Person | Source::Remote)
    }

    /// Returns what the script receives with it. `ask`'s own questions give it nothing.
    pub fn fact(&self) -> Option<Fact> {
        let mut digester = Digester::new("value");
        digester.add_all(self.reply.value.as_bool().map(|yes| [u8::from(yes)]));
        digester.add_all(self.reply.value.texts()).add_all(&self.labels);
        let name = Digester::new("question name").add(self.asked.name()).finish();
        let answer = Some(PlainAnswer { name, value: digester.finish() });
        let is_yes = self.is_approval() && self.reply.value.counts_as_yes();
        let value = digester.add_all(self.asked.shown.filter(|_| is_yes)).finish();
        let (slot, kind) = (self.asked.slot, self.asked.fact_kind());
        (self.asked.author == Author::Script).then_some(Fact { slot, value, kind, answer })
    }

    /// Returns who has answered, for a message.
    pub fn answerer(&self) -> &str {
        self.by.as_deref().unwrap_or(&self.user)
    }
}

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
    /// If the question is open again because a remote answer was rejected, the reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejection: Option<String>,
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

/// What one placeholder stands for. It has several origins if they all held the same text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blank(pub(super) Vec<BlankOrigin>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct BlankOrigin {
    pub variable: String,
    /// The index of the line, and how many lines the variable had.
    pub line: usize,
    pub lines: usize,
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

    /// Returns the slot whose new content this record is.
    pub fn slot(&self) -> Option<Slot> {
        match &self.event {
            Event::Answer(answer) => Some(answer.asked.slot),
            Event::UncheckedAnswer(answer) => Some(unchecked_slot(answer.asked.slot)),
            Event::Cancel { asked } => Some(asked.slot),
            Event::Draft { asked, .. } => Some(draft_slot(asked.slot)),
            Event::Posted(posting) => Some(posting_slot(posting.asked.slot)),
            _ => self.step()?.slot,
        }
    }

    /// Returns the slots whose records this one makes invalid.
    pub fn invalidations(&self) -> impl Iterator<Item = (Slot, Invalidation)> {
        // Whatever has answered a question, the replies to its comment never count again.
        let posting = self.given_answer().map(|answer| posting_slot(answer.asked.slot));
        let listed = self.invalidates.iter().map(|&slot| (slot, self.invalidation_of(slot)));
        listed.chain(posting.map(|slot| (slot, Invalidation::Spent)))
    }

    /// Returns why this record invalidates one of its slots.
    pub fn invalidation_of(&self, slot: Slot) -> Invalidation {
        match &self.event {
            Event::Invalidate { dependents, .. } if dependents.binary_search(&slot).is_ok() => {
                Invalidation::EarlierAnswerForgotten
            }
            Event::Invalidate { reason, .. } => *reason,
            // Formats 1 and 2 have invalidated on the line of the change itself.
            Event::StepEnd(_) => Invalidation::StepRan,
            Event::Attempt { .. } => Invalidation::ArgumentsChanged,
            _ => Invalidation::AnswerChanged,
        }
    }

    pub fn answer(&self) -> Option<&Answer> {
        if let Event::Answer(answer) = &self.event { Some(answer) } else { None }
    }

    /// Returns an answer, whether or not its asker has validated it.
    pub fn given_answer(&self) -> Option<&Answer> {
        match &self.event {
            Event::Answer(answer) | Event::UncheckedAnswer(answer) => Some(answer),
            _ => None,
        }
    }

    /// Returns what the script receives with this record.
    pub fn fact(&self) -> Option<Fact> {
        match &self.event {
            Event::Cancel { asked } => Some(Fact::nothing(asked.slot)),
            Event::StepEnd(end) => end.fact(),
            _ => self.given_answer()?.fact(),
        }
    }

    /// Says how this answer, Esc or draft is replayed. A posted confirm counts as the yes that it
    /// may get.
    pub fn answer_kind(&self) -> Option<AnswerKind> {
        let asked = self.asked()?;
        Some(asked.kind_of(match &self.event {
            Event::Answer(answer) | Event::UncheckedAnswer(answer) => Some(&answer.reply.value),
            Event::Draft { reply, .. } => Some(&reply.value),
            Event::Posted(_) if asked.is_confirm() => Some(&Value::Bool(true)),
            _ => None,
        }))
    }

    /// Names the answer or the step, for a message.
    pub fn subject(&self) -> Option<String> {
        match self.asked() {
            Some(asked) => Some(format!("the answer to {}", quoted(&asked.question))),
            None => Some(format!("step {}", quoted(&self.step()?.name))),
        }
    }

    /// Returns the question that this record is about.
    pub fn asked(&self) -> Option<&Asked> {
        match &self.event {
            Event::Answer(answer) | Event::UncheckedAnswer(answer) => Some(&answer.asked),
            Event::Cancel { asked } | Event::Draft { asked, .. } => Some(asked),
            Event::Open(open) => Some(&open.asked),
            Event::Posted(posting) => Some(&posting.asked),
            _ => None,
        }
    }

    /// Returns the try that starts or ends with this record.
    pub fn step(&self) -> Option<&StepStart> {
        match &self.event {
            Event::StepStart(step) => Some(step),
            Event::StepEnd(end) => Some(&end.step),
            _ => None,
        }
    }

    pub fn step_end(&self) -> Option<&StepEnd> {
        if let Event::StepEnd(end) = &self.event { Some(end) } else { None }
    }

    /// Returns the id of the folder in which this record's question or step was, if that is known.
    pub fn folder(&self) -> Option<Digest> {
        self.asked().map_or_else(|| self.step()?.identity?.folder, |asked| asked.folder)
    }

    /// Returns the slots of the steps around this record's question or step.
    pub fn within(&self) -> &[Slot] {
        let within =
            self.asked().map(|asked| &asked.within).or(self.step().map(|step| &step.within));
        within.map_or(&[], Vec::as_slice)
    }
}

/// A moment, which is written as RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub SystemTime);

impl Time {
    pub fn now() -> Self {
        Self(SystemTime::now().max(SystemTime::UNIX_EPOCH))
    }

    /// Returns the moment after this delay, unless RFC 3339 cannot express it.
    pub fn after(delay: Duration) -> Option<Self> {
        const THOUSAND_YEARS: Duration = Duration::from_secs(1000 * 365 * 86_400);
        (delay < THOUSAND_YEARS).then(|| Self(Self::now().0 + delay))
    }

    /// Returns how long ago this was, or `None` if it is in the future.
    pub fn elapsed(self) -> Option<Duration> {
        self.0.elapsed().ok()
    }

    pub fn age(self) -> Duration {
        self.elapsed().unwrap_or_default()
    }
}

/// Formats the time to the second, for people.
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
