//! Questions, answers and what makes an answer valid. Plain data: no screen and no journal.

mod accept;
pub mod answers_file;
mod choices;
mod digest;
pub mod form;
mod json;
pub mod list;
mod pattern;
mod rules;
mod value;

pub use accept::{Given, Trust, expand_home};
pub use choices::{Choice, Choices, Chunk, List, Loading};
pub use digest::{Digest, Digester};
pub use value::{Bytes, Reply, Source, Value};
pub use {pattern::Pattern, rules::Rules};

use serde::{Deserialize, Serialize};

pub const MASK: &str = "********";

#[derive(Clone, Debug)]
pub struct Question {
    pub text: String,
    pub id: Option<String>,
    pub detail: Option<String>,
    /// The `--id` of its form, which tells equal forms apart.
    pub form_id: Option<String>,
    /// Its tab in a form.
    pub header: Option<String>,
    pub kind: Kind,
    pub default: Option<Given>,
    /// Whether a saved answer may replay.
    pub cache: bool,
    /// In a form: all of these must hold, or it is skipped.
    pub when: Vec<Condition>,
    /// The file and line that declare it, for errors that are found only when it is asked.
    pub location: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Confirm(Confirm),
    Select(Select),
    Input(Input),
}

#[derive(Clone, Debug, Default)]
pub struct Confirm {
    pub phrase: Option<String>,
    pub feedback: bool,
    pub gate: Option<Gate>,
}

#[derive(Clone, Debug)]
pub struct Gate {
    /// Of the data and the command.
    pub digest: Digest,
    /// The data's size and first lines, safe to show.
    pub preview: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Select {
    pub choices: Choices,
    pub multi: Option<Count>,
    pub recommended: Vec<Bytes>,
    pub own_answer: OwnAnswer,
    /// For an own answer.
    pub rules: Rules,
}

/// How many checkboxes may be ticked.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Count {
    pub min: usize,
    pub max: Option<usize>,
}

/// Who may answer a `select` with something that is not among its choices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OwnAnswer {
    #[default]
    Nobody,
    Person,
    Anyone,
}

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub entry: Entry,
    pub placeholder: Option<String>,
    pub initial: Option<String>,
    pub path: bool,
    pub rules: Rules,
}

/// How the text of an `input` is entered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Entry {
    #[default]
    Line,
    Multiline,
    Editor,
    Secret,
    SecretTwice,
    SecretMultiline,
}

impl Entry {
    pub fn is_secret(self) -> bool {
        matches!(self, Self::Secret | Self::SecretTwice | Self::SecretMultiline)
    }

    pub fn is_multiline(self) -> bool {
        matches!(self, Self::Multiline | Self::SecretMultiline)
    }
}

/// The `kind` that JSON shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum KindName {
    Confirm,
    Gate,
    Select,
    Input,
    Form,
}

impl KindName {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Confirm => "confirm",
            Self::Gate => "gate",
            Self::Select => "select",
            Self::Input => "input",
            Self::Form => "form",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Condition {
    /// The position of an earlier question in the form.
    pub question: usize,
    pub any_of: Vec<Bytes>,
}

/// How far a question of a form has come, as later questions' conditions see it.
#[derive(Clone, Copy)]
pub enum Progress<'a> {
    Answered(&'a Value),
    Skipped,
    Undecided,
}

impl Question {
    pub fn new(text: impl Into<String>, kind: Kind) -> Self {
        let text = text.into();
        let when = Vec::new();
        Self {
            text,
            id: None,
            detail: None,
            form_id: None,
            header: None,
            kind,
            default: None,
            cache: true,
            when,
            location: None,
        }
    }

    /// What files and forms call it: the id, else the question.
    pub fn name(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.text)
    }

    pub fn kind_name(&self) -> KindName {
        match &self.kind {
            Kind::Confirm(Confirm { gate: Some(_), .. }) => KindName::Gate,
            Kind::Confirm(_) => KindName::Confirm,
            Kind::Select(_) => KindName::Select,
            Kind::Input(_) => KindName::Input,
        }
    }

    pub fn confirm(&self) -> Option<&Confirm> {
        if let Kind::Confirm(confirm) = &self.kind { Some(confirm) } else { None }
    }

    pub fn select(&self) -> Option<&Select> {
        if let Kind::Select(select) = &self.kind { Some(select) } else { None }
    }

    pub fn is_multi(&self) -> bool {
        self.select().is_some_and(|select| select.multi.is_some())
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
        matches!(&self.kind, Kind::Input(input) if input.entry.is_secret())
    }

    /// `ASK_ANSWER_<ID>`, for a question with an id.
    pub fn variable(&self) -> Option<String> {
        let letter = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
        Some("ASK_ANSWER_".chars().chain(self.id.as_ref()?.chars().map(letter)).collect())
    }

    /// What finds its saved answer. `scope` stands for the steps and joined runs around it.
    pub fn key(&self, scope: Digest) -> Digest {
        let gate = self.confirm().and_then(|confirm| confirm.gate.as_ref());
        Digester::new("question")
            .add(scope)
            .add(self.kind_name().as_str())
            .add_optional(self.id.as_ref())
            .add_optional(self.form_id.as_ref())
            .add(&self.text)
            .add_optional(self.detail.as_ref())
            .add_optional(self.phrase())
            .add_optional(gate.map(|gate| gate.digest))
            .finish()
    }

    /// Whether it is to be asked; `None` while that hangs on an undecided question.
    pub fn applies<'a>(&self, progress: impl Fn(usize) -> Progress<'a>) -> Option<bool> {
        let mut applies = Some(true);
        for condition in &self.when {
            match progress(condition.question) {
                Progress::Answered(value) if value.is_any_of(&condition.any_of) => {}
                Progress::Answered(_) | Progress::Skipped => return Some(false),
                Progress::Undecided => applies = None,
            }
        }
        applies
    }

    /// An answer as the person saw it: choices by their labels.
    pub fn show_labels(&self, reply: &Reply) -> String {
        let Some(select) = self.select() else { return self.show(&reply.value) };
        let list = select.choices.snapshot();
        let labels =
            reply.positions.iter().take(400).filter_map(|&at| Some(list.get(at)?.label.into()));
        Value::List(labels.chain(reply.written().cloned()).collect()).summary()
    }

    /// An answer as a message may show it.
    pub fn show(&self, value: &Value) -> String {
        if self.is_secret() { MASK.to_owned() } else { value.summary() }
    }
}
