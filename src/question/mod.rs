//! Questions, answers, and what makes an answer valid. This is plain data, with no screen and no
//! journal.
//!
//! Flags and form files both become a [`Question`]. The same type is stored in the journal, so
//! that another terminal can ask it.

mod accept;
mod adopted;
mod approvers;
mod choices;
pub mod consent;
mod key_reading;
mod kinds;
mod offer;
pub mod path_rule;
mod pattern;
pub mod preview;
pub mod printed_items;
mod remote;
mod rules;
pub mod text_digest;
mod value;

pub use accept::{EnteredAt, RawAnswer, expand_home, without_quotes, without_recommendation};
pub use adopted::Adopted;
pub use approvers::{Approvers, ForgeApproval, is_login};
pub use choices::{Choice, Choices, Chunk, Heading, List, Loading};
pub use key_reading::KeyReading;
pub use kinds::{
    Confirm, ConfirmKind, CustomAnswer, ExtraKey, Gate, Input, InputMode, Kind, KindName,
    ListDisplay, PathInput, Pause, PickCount, Select,
};
pub use offer::Offer;
pub use path_rule::{PathKind, PathRule};
pub use pattern::Pattern;
pub use printed_items::PrintedItems;
pub use rules::{IntegerRange, Rules};
pub use value::{END_OF_LIST, Reply, Source, Value};

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::digest::{Digest, Digester};
use crate::text::long_text::LongText;
use crate::text::secrets::MASK;
use crate::text::{Bytes, units};

/// The result of validating an answer. The error is the reason for rejecting it.
pub type Verdict<T = ()> = Result<T, String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    #[serde(flatten)]
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Arc<String>>,
    /// The name of its tab in a form.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub header: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<RawAnswer>,
    /// If this copy has only a part of the detail, how many lines that had.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut_from_lines: Option<u64>,
    /// It comes from a script that was written for another tool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adopted: Option<Adopted>,
    /// What only the process that asks needs to know. None of it is stored or sent.
    #[serde(skip)]
    pub local: LocalOptions,
}

#[derive(Clone, Debug, Default)]
pub struct LocalOptions {
    /// The `--id` of its form, which tells equal forms apart.
    pub form_id: Option<String>,
    /// The digest of `--key` and `--key-file`.
    pub declared_key: Option<Digest>,
    pub has_key_file: bool,
    /// The digest of the step's command that it confirms.
    pub command: Option<Digest>,
    /// What this terminal shows in place of the detail, because it has text that must not be stored.
    pub outline: Option<Arc<String>>,
    /// `--no-cache`: its answer is never replayed.
    pub no_cache: bool,
    pub author: Author,
    /// What the hint calls Esc. With this, Esc leaves no line behind.
    pub cancel_label: Option<String>,
    /// Its box preselects the Cancel button, so `--defaults` has no answer to take.
    pub starts_on_cancel: bool,
    /// In a form, all of these must hold or the question is skipped.
    pub when: Vec<Condition>,
    /// The file and line that declare it, for errors that are found only when it is asked.
    pub location: Option<String>,
}

/// Who has written a question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Author {
    #[default]
    Script,
    /// The script, with `ask step --confirm`. A yes covers one execution, and nothing depends on it.
    Step,
    /// `ask` itself, as when it asks whether to repeat a step. No approval depends on the answer.
    Ask,
}

#[derive(Clone, Debug)]
pub struct Condition {
    /// The index of an earlier question in the form.
    pub question: usize,
    /// These have no spaces around them.
    pub any_of: Vec<Bytes>,
    /// The form has values for that question which differ only in letter case.
    pub heeds_case: bool,
}

impl Condition {
    fn holds_for(&self, value: &Value) -> bool {
        let is_wanted = |text: Bytes| {
            let is_variant = |wanted: &Bytes| !self.heeds_case && text.is_case_variant_of(wanted);
            self.any_of.iter().any(|wanted| *wanted == text || is_variant(wanted))
        };
        value.is_any_of(&self.any_of) || value.texts().iter().map(Bytes::trimmed).any(is_wanted)
    }
}

/// How far a question of a form has come, as the conditions of later questions see it.
#[derive(Clone, Copy)]
pub enum Progress<'a> {
    Answered(&'a Value),
    Skipped,
    Undecided,
}

/// Returns the name of the `ASK_ANSWER_` variable for an id.
pub fn variable_for(id: &str) -> String {
    let letter = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
    "ASK_ANSWER_".chars().chain(id.chars().map(letter)).collect()
}

impl Question {
    pub fn new(text: impl Into<String>, kind: Kind) -> Self {
        let local = LocalOptions::default();
        Self {
            text: text.into(),
            kind,
            id: None,
            detail: None,
            header: None,
            default: None,
            cut_from_lines: None,
            adopted: None,
            local,
        }
    }

    /// Returns a question that only waits for a key. No approval depends on it.
    pub fn pause(text: &str, pause: Pause) -> Self {
        let local = LocalOptions { author: Author::Ask, ..LocalOptions::default() };
        Self {
            local,
            ..Self::new(
                text,
                Kind::Confirm(Confirm { kind: ConfirmKind::Pause { pause }, ..Confirm::default() }),
            )
        }
    }

    pub fn is_pause(&self) -> bool {
        matches!(self.confirm_kind(), Some(ConfirmKind::Pause { .. }))
    }

    /// Says whether it may be answered anywhere but at this terminal.
    pub fn can_be_remote(&self) -> bool {
        match self.confirm_kind() {
            Some(ConfirmKind::Pause { pause }) => *pause == Pause::UntilAcknowledged,
            _ => !self.is_secret(),
        }
    }

    /// Sets the detail. An empty one is none.
    pub fn with_detail(self, detail: String) -> Self {
        Self { detail: (!detail.is_empty()).then(|| Arc::new(detail)), ..self }
    }

    /// Returns all that is shown under the question: its detail, and then a gate's data.
    pub fn long_detail(&self) -> LongText {
        let mut text = LongText::default();
        if let Some(lines) = self.lines_if_cut() {
            let whole = units::count(lines, "line");
            text.append(LongText::new(Arc::new(format!("(cut: only a part of {whole} is here)"))));
        }
        if let Some(detail) = self.local.outline.clone().or(self.detail.clone()) {
            text.append(LongText::new(detail));
        }
        if let Some(Gate { data, preview, .. }) = self.gate() {
            text.append(
                data.clone().unwrap_or_else(|| LongText::new(Arc::new(preview.join("\n")))),
            );
        }
        text
    }

    /// Returns what answers files and forms call the question: its id, or else its text.
    pub fn name(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.text)
    }

    pub fn kind_name(&self) -> KindName {
        match &self.kind {
            Kind::Confirm(Confirm { kind: ConfirmKind::Gate { .. }, .. }) => KindName::Gate,
            Kind::Confirm(_) => KindName::Confirm,
            Kind::Select(_) => KindName::Select,
            Kind::Input(input) if input.rules.path.is_some() => KindName::File,
            Kind::Input(_) => KindName::Input,
        }
    }

    pub fn confirm(&self) -> Option<&Confirm> {
        if let Kind::Confirm(confirm) = &self.kind { Some(confirm) } else { None }
    }

    pub fn select(&self) -> Option<&Select> {
        if let Kind::Select(select) = &self.kind { Some(select) } else { None }
    }

    pub fn gate(&self) -> Option<&Gate> {
        if let ConfirmKind::Gate { gate } = self.confirm_kind()? { Some(gate) } else { None }
    }

    fn confirm_kind(&self) -> Option<&ConfirmKind> {
        Some(&self.confirm()?.kind)
    }

    /// Says whether an answer to this question can be an approval.
    pub fn can_approve(&self) -> bool {
        (self.confirm().is_some() || self.adopted.is_some()) && self.local.author != Author::Ask
    }

    pub fn defaults_to_yes(&self) -> bool {
        self.confirm().is_some()
            && matches!(self.accept_default(), Ok(Some(reply)) if reply.is_yes())
    }

    /// Returns the answer that Enter gives to a prompt without a default, as that first appears.
    pub fn answer_on_enter(&self) -> Option<RawAnswer> {
        match &self.kind {
            _ if self.local.starts_on_cancel => None,
            Kind::Confirm(confirm) => {
                confirm.initial.map(|yes| RawAnswer::One(crate::text::units::yes_or_no(yes).into()))
            }
            Kind::Input(input) => {
                let text = input.initial.as_deref().unwrap_or_default();
                let may_be_empty = !input.mode.is_secret() && input.rules.path.is_none();
                (may_be_empty || !text.is_empty()).then(|| RawAnswer::One(text.into()))
            }
            Kind::Select(Select { multi: Some(count), initial, .. }) => {
                (initial.len() >= count.min).then(|| RawAnswer::Many(initial.clone()))
            }
            Kind::Select(select) => select.initial.first().cloned().map(RawAnswer::One),
        }
    }

    pub fn is_multi(&self) -> bool {
        self.select().is_some_and(|select| select.multi.is_some())
    }

    /// Says whether its choices are still being read from a pipe.
    pub fn is_loading(&self) -> bool {
        self.select().is_some_and(|it| matches!(it.choices.snapshot().loading, Loading::InProgress))
    }

    pub fn phrase(&self) -> Option<&str> {
        self.confirm()?.phrase.as_deref()
    }

    pub fn rules(&self) -> Option<&Rules> {
        match &self.kind {
            Kind::Confirm(_) => None,
            Kind::Select(Select { rules, .. }) | Kind::Input(Input { rules, .. }) => Some(rules),
        }
    }

    /// Returns the rules and the written text of an answer, if a pattern or a check applies to it.
    pub fn slow_validation(&self, reply: &Reply) -> Option<(Rules, Bytes)> {
        let rules = self.rules().filter(|rules| rules.has_slow_part())?;
        Some((rules.clone(), reply.written()?.clone()))
    }

    pub fn is_secret(&self) -> bool {
        matches!(&self.kind, Kind::Input(input) if input.mode.is_secret())
    }

    /// Returns the name of its `ASK_ANSWER_` variable, if it has an id.
    pub fn variable(&self) -> Option<String> {
        self.id.as_deref().map(variable_for)
    }

    /// Returns the digest under which its answers are saved. `scope` stands for the run, and the
    /// steps and joined runs around the question.
    pub fn identity(&self, scope: Digest) -> Digest {
        Digester::new("question")
            .add(scope)
            .add(self.kind_name().as_str())
            .add_optional(self.id.as_ref())
            .add_optional(self.local.form_id.as_ref())
            .add(&self.text)
            .add_optional(self.detail.as_deref())
            .add_optional(self.phrase())
            .add_optional(self.gate().map(|gate| gate.digest))
            .add_all(self.local.declared_key)
            .add_all(self.local.command)
            .add_all(self.adopted.iter().flat_map(|adopted| adopted.identity_parts(&self.text)))
            .add_all(
                self.confirm()
                    .filter(|it| it.has_labels())
                    .iter()
                    .flat_map(|it| [it.label(true), it.label(false)]),
            )
            .finish()
    }

    /// Says whether its conditions hold. That is `None` while it depends on an undecided question.
    pub fn applies<'a>(&self, progress: impl Fn(usize) -> Progress<'a>) -> Option<bool> {
        let mut applies = Some(true);
        for condition in &self.local.when {
            match progress(condition.question) {
                Progress::Answered(value) if condition.holds_for(value) => {}
                Progress::Answered(_) | Progress::Skipped => return Some(false),
                Progress::Undecided => applies = None,
            }
        }
        applies
    }

    /// Formats an answer as the person saw it, with choices by their labels.
    pub fn show_labels(&self, reply: &Reply) -> String {
        if let Some((confirm, yes)) =
            self.confirm().filter(|it| it.has_labels()).zip(reply.value.as_bool())
        {
            return Value::Text(confirm.label(yes).into()).summary();
        }
        let Some(select) = self.select() else { return self.show(&reply.value) };
        let list = select.choices.snapshot();
        let label = |&position: &usize| Some(list.get(position)?.label.into());
        let labels = reply.positions.iter().take(400).filter_map(label);
        Value::List(labels.chain(reply.written().cloned()).collect()).summary()
    }

    /// Formats an answer for a message. A secret is masked.
    pub fn show(&self, value: &Value) -> String {
        if self.is_secret() { MASK.to_owned() } else { value.summary() }
    }
}
