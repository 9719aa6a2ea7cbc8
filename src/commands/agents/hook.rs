//! `ask hook`: a permission hook for Claude Code and Codex.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::permission::ToolCall;
use super::{AgentRun, ask, parse_form};
use crate::error::{Context, Error, Exit, Failure, Result};
use crate::process::input;
use crate::question::{Reply, without_recommendation};
use crate::system::signals::SignalGuard;
use crate::system::streams::{self, Stream};
use crate::system::wait_limits::WaitLimits;
use crate::system::{notes, processes};
use crate::text::quoted;

/// This can be read even from an event whose other fields cannot.
#[derive(Deserialize)]
struct Event {
    hook_event_name: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
enum EventName {
    PermissionRequest,
    PreToolUse,
}

enum Decision {
    /// The call goes on with the input that it has.
    Allow(Json),
    /// The call is itself a question to the user. Claude Code ignores a yes that lacks this input.
    Answer(Json),
    Deny(String),
}

/// An agent goes ahead after most exit codes, so this ends with exit 0 and a decision whatever happens.
/// But an agent whose events have other names would not understand that, and exit 2 blocks its call.
pub fn run(timeout: Duration) -> Result<Exit> {
    let _signals = SignalGuard::start(&[]);
    let wait_limits = WaitLimits::starting_now(Some(timeout), Some(processes::parent_id()));
    let event = read_event(wait_limits);
    let is_request = match event.as_ref().map(|(name, _)| &**name) {
        Ok("PermissionRequest") => true,
        Ok("PreToolUse") | Err(_) => false,
        Ok(other) => {
            return Err(Error::invalid(format!("the event {} is unknown, so the call is blocked", quoted(other)))
                .hint("ask hook is for the PermissionRequest and PreToolUse events of Claude Code and Codex"));
        }
    };
    let decision =
        event.and_then(|(_, json)| decide(&json, wait_limits)).inspect_err(notes::report);
    let output = match decision {
        Ok(decision) if is_request => permission_request(decision),
        Ok(decision) => pre_tool_use(decision),
        // Without a decision, the agent shows its own dialog.
        Err(_) if is_request => json!({}),
        Err(error) if error.failure == Failure::Timeout => pre_tool_use(Decision::Deny(
            "Nobody answered in time, so this is not allowed.".to_owned(),
        )),
        Err(error) => {
            pre_tool_use(Decision::Deny(format!("The user could not be asked: {}", error.cause)))
        }
    };
    streams::print_listing(streams::json_line(&output)?).map(|()| Exit::SUCCESS)
}

fn read_event(wait_limits: WaitLimits) -> Result<(String, Vec<u8>)> {
    if Stream::Stdin.is_terminal() {
        return Err(Error::invalid("the event is to come from stdin, which is a terminal")
            .hint("name ask hook in a coding agent's settings"));
    }
    let bytes = input::read_document(Stream::Stdin, "the event", wait_limits)?;
    let Event { hook_event_name } = serde_json::from_slice(&bytes).or_invalid("read the event")?;
    Ok((hook_event_name, bytes))
}

fn decide(event: &[u8], wait_limits: WaitLimits) -> Result<Decision> {
    let call: ToolCall = serde_json::from_slice(event).or_invalid("read the event")?;
    let (_run, attempt) = AgentRun::start("ask hook")?;
    if call.tool_name == "AskUserQuestion" {
        let questions =
            parse_form("AskUserQuestion", call.tool_input["questions"].to_string().as_bytes())?
                .questions;
        let replies =
            ask(attempt, &questions, wait_limits)?.into_iter().map(|it| it.map(|it| it.reply));
        return with_answers(call.tool_input, replies).map(Decision::Answer);
    }
    let answer = ask(attempt, &[call.question()], wait_limits)?.pop().flatten();
    let reply = answer.ok_or_else(Error::cancelled)?.reply;
    Ok(match reply.feedback {
        _ if reply.is_yes() && call.tool_name == "ExitPlanMode" => {
            Decision::Answer(call.tool_input)
        }
        _ if reply.is_yes() => Decision::Allow(call.tool_input),
        Some(feedback) => Decision::Deny(format!("The user has refused this: {feedback}")),
        None => Decision::Deny("The user has refused this.".to_owned()),
    })
}

/// The agent wants each answer under its question's text, as the labels that it has written.
fn with_answers(mut input: Json, replies: impl Iterator<Item = Option<Reply>>) -> Result<Json> {
    let mut answers = Map::new();
    for (question, reply) in input["questions"].as_array().into_iter().flatten().zip(replies) {
        let Some((text, reply)) = question["question"].as_str().zip(reply) else { continue };
        let labels = || {
            question["options"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|it| it["label"].as_str())
        };
        let as_written = |value: &str| {
            let is_meant = |label: &&str| without_recommendation(label) == Some(value);
            labels()
                .find(|label| *label == value)
                .or_else(|| labels().find(is_meant))
                .unwrap_or(value)
                .to_owned()
        };
        let answer = match reply.value.as_bool() {
            Some(_) => reply.value.summary(),
            None => reply
                .value
                .texts()
                .iter()
                .map(|it| as_written(&it.lossy()))
                .collect::<Vec<_>>()
                .join(", "),
        };
        answers.insert(text.to_owned(), answer.into());
    }
    let fields =
        input.as_object_mut().ok_or_else(|| Error::invalid("the tool's input is no object"))?;
    fields.insert("answers".to_owned(), answers.into());
    Ok(input)
}

/// Codex refuses `updatedInput` here, but has no tool that needs it.
fn permission_request(decision: Decision) -> Json {
    let decision = match decision {
        Decision::Allow(_) => json!({"behavior": "allow"}),
        Decision::Answer(input) => json!({"behavior": "allow", "updatedInput": input}),
        Decision::Deny(message) => json!({"behavior": "deny", "message": message}),
    };
    json!({"hookSpecificOutput": {"hookEventName": EventName::PermissionRequest, "decision": decision}})
}

/// Codex takes an `allow` here only along with `updatedInput`.
fn pre_tool_use(decision: Decision) -> Json {
    let (verdict, field, value) = match decision {
        Decision::Allow(input) | Decision::Answer(input) => ("allow", "updatedInput", input),
        Decision::Deny(reason) => ("deny", "permissionDecisionReason", reason.into()),
    };
    json!({"hookSpecificOutput": {"hookEventName": EventName::PreToolUse, "permissionDecision": verdict, field: value}})
}
