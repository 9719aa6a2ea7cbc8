//! A call of a tool: its arguments, and the process that asks its questions.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::command_support::Invocation;
use crate::command_support::report::ANSWERED;
use crate::commands::agents::{ask, parse_form};
use crate::error::{Context, Error, Exit, Result};
use crate::limits;
use crate::process::input;
use crate::question::{Kind, Question};
use crate::system::streams::{self, Stream};
use crate::system::wait_limits::WaitLimits;
use crate::system::{notes, processes};
use crate::text::units;

/// The argument with which the server starts `ask` for one call.
pub const CALLBACK: &str = "--ask-for-agent";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "name", content = "arguments", rename_all = "snake_case", deny_unknown_fields)]
pub enum Call {
    Ask {
        question: String,
        kind: Option<String>,
        choices: Option<Vec<String>>,
        multi: Option<bool>,
        detail: Option<String>,
        placeholder: Option<String>,
    },
    AskForm {
        questions: Json,
    },
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub status: String,
    pub value: Json,
    pub feedback: Option<String>,
    pub by: Option<String>,
}

impl Outcome {
    pub fn pending() -> Self {
        Self { status: "pending".to_owned(), ..Self::default() }
    }

    pub fn has_yes(&self) -> bool {
        says_yes(&self.value)
    }
}

fn says_yes(value: &Json) -> bool {
    match value {
        Json::String(text) => units::starts_with_yes(text.as_bytes()),
        Json::Array(values) => values.iter().any(says_yes),
        Json::Object(form) => form.values().any(says_yes),
        _ => *value == true,
    }
}

impl Call {
    pub fn questions(&self) -> Result<Vec<Question>> {
        let (form, is_single) = match self {
            Self::Ask { multi: Some(true), choices: None, .. } => {
                return Err(Error::invalid("multi needs choices"));
            }
            Self::Ask { question, kind, choices, multi, detail, placeholder } => {
                let kind = kind.as_ref().filter(|kind| *kind != "auto");
                let only = json!({
                    "question": question, "kind": kind, "options": choices, "multiple": multi,
                    "detail": detail, "placeholder": placeholder, "custom": false,
                });
                (json!([only]), true)
            }
            Self::AskForm { questions } => (questions.clone(), false),
        };
        let mut form = parse_form("the arguments", form.to_string().as_bytes())?;
        if let Some(warning) = form.warnings.first() {
            return Err(Error::invalid(warning.replace("is ignored", "cannot be used")));
        }
        if is_single && let Kind::Confirm(confirm) = &mut form.questions[0].kind {
            confirm.feedback = true;
        }
        Ok(form.questions)
    }
}

/// Asks the call on stdin, and prints its outcome, or why there is none.
pub fn run() -> Result<Exit> {
    notes::set_quiet(true);
    let outcome = wait_for_outcome().map_err(|error| error.to_string());
    streams::print_listing(streams::json_line(&outcome)?).map(|()| Exit::SUCCESS)
}

fn wait_for_outcome() -> Result<Outcome> {
    let wait_limits = WaitLimits::starting_now(None, Some(processes::parent_id()));
    let json = input::read_up_to(limits::DETAIL, Stream::Stdin, "the call", wait_limits)?;
    let call: Call = serde_json::from_slice(&json).or_invalid("read the call")?;
    let attempt = Invocation::read()?.attempt(wait_limits)?;
    let attempt = attempt.ok_or_else(|| Error::failed("the server has ended"))?;
    let questions = call.questions()?;
    let answers = ask(attempt, &questions, wait_limits)?;
    let answered: Vec<_> =
        questions.iter().zip(answers).filter_map(|(question, it)| Some((question, it?))).collect();
    let mut values =
        answered.iter().map(|(question, it)| (question.name(), it.reply.value.to_json()));
    Ok(Outcome {
        status: ANSWERED.to_owned(),
        value: match call {
            Call::Ask { .. } => values.next().map(|(_, value)| value).unwrap_or_default(),
            Call::AskForm { .. } => values.collect(),
        },
        feedback: answered.iter().find_map(|(_, it)| it.reply.feedback.clone()),
        by: answered.iter().find_map(|(_, it)| it.by.clone()),
    })
}
