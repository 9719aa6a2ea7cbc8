//! `ask mcp` and `ask hook`, which turn a coding agent's requests into questions.

pub mod hook;
pub mod mcp;
mod permission;

use crate::command_support::{Invocation, asking};
use crate::error::{Error, Exit, Result};
use crate::formats::form::{self, Form, Ids};
use crate::journal::record::Script;
use crate::journal::{Attempt, AttemptGuard};
use crate::question::{Kind, Question};
use crate::resolve::{self, Caller, Requester, Resolved, Wait};
use crate::system::wait_limits::WaitLimits;
use crate::system::{notes, user};
use crate::terminal::Headless;
use crate::text::quoted;

/// The run that logs the answers to an agent's questions. Dropping this ends it.
struct AgentRun(Option<AttemptGuard>);

impl AgentRun {
    fn start(name: &str) -> Result<(Self, Attempt)> {
        let folder = std::env::current_dir().unwrap_or_default();
        let script = Script {
            folder: folder.as_os_str().as_encoded_bytes().into(),
            path: name.into(),
            user: Some(user::name()),
            host: Some(user::host_name()),
            ..Script::default()
        };
        let store = Invocation::read()?.store()?;
        let (guard, attempt) = AttemptGuard::start_for_questions(&store, name, script)?;
        Ok((Self(Some(guard)), attempt))
    }
}

impl Drop for AgentRun {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.0.take().map(|guard| guard.end(Exit::SUCCESS, |_, _| None)) {
            notes::report(&error);
        }
    }
}

/// Reads a form that an agent has written.
fn parse_form(name: &str, json: &[u8]) -> Result<Form> {
    let mut form = form::parse(name, json, Ids::JsonKeys)?;
    for question in &mut form.questions {
        if matches!(&question.kind, Kind::Input(input) if input.mode.is_secret() || input.path.is_some())
        {
            let cause = format!(
                "{} asks for a secret or a path, which an agent may not",
                quoted(&question.text)
            );
            return Err(Error::invalid(cause));
        }
        question.make_inert();
    }
    Ok(form)
}

/// Waits for a person's answers. A question that its `when` has left out has `None`.
fn ask(
    attempt: Attempt,
    questions: &[Question],
    wait_limits: WaitLimits,
) -> Result<Vec<Option<Resolved>>> {
    let headless = Headless::Forced("the terminal is the agent's");
    let mut options = asking::options_for(Requester::Agent, headless, Wait::Always, wait_limits)?;
    options.attempt = Some(attempt);
    resolve::resolve(&options, questions, Caller::Program).answers
}
