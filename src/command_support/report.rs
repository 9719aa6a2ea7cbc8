//! The line that `--json` prints, whatever the outcome.

use std::ffi::OsString;

use serde::Serialize;
use serde_json::Value as Json;

use crate::cli;
use crate::cli::questions::Common;
use crate::error::{Error, Result};
use crate::journal::Attempt;
use crate::process::watch::filters;
use crate::question::{KindName, Question, Reply, Source, Value};
use crate::resolve::ResolveOptions;
use crate::system::secrets;
use crate::system::streams::{self, Stream, StreamKind};
use crate::system::uncounted::Uncounted;
use crate::system::watchers::{self, Request};
use crate::text::secrets::MASK;

#[derive(Default, Serialize)]
pub struct JsonReport {
    pub status: &'static str,
    pub kind: Option<KindName>,
    pub id: Option<String>,
    pub question: Option<String>,
    pub value: Json,
    pub source: Option<Source>,
    pub replayed: bool,
    pub occurrence: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

pub const ANSWERED: &str = "answered";

impl JsonReport {
    pub fn about(kind: Option<KindName>, question: Option<&str>, common: &Common) -> Self {
        Self {
            kind,
            id: common.id.clone(),
            question: question.map(str::to_owned),
            ..Self::default()
        }
    }

    pub fn set_reply(&mut self, reply: &Reply, source: Source) {
        (self.status, self.value, self.source) = (ANSWERED, reply.value.to_json(), Some(source));
        (self.index, self.feedback) = (reply.index(), reply.feedback.clone());
    }

    pub fn print(&self) -> Result<()> {
        // The report says whether the answer was replayed, so it differs in the next attempt.
        Uncounted::varying(Stream::Stdout, None).print_answer(&streams::json_line(self)?)
    }

    /// Does a command's work and, under `--json`, prints the report if that fails.
    pub fn report_failure_of<T>(
        mut self,
        common: &Common,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        work(&mut self).inspect_err(|error| {
            if common.json {
                self.print_failure(error);
            }
        })
    }

    fn print_failure(self, error: &Error) {
        if let Some(status) = error.failure.status() {
            let Self { kind, id, question, occurrence, .. } = self;
            let error = Some(secrets::known().mask_message(&error.to_string()));
            // The original failure is the one to report, even if this fails too.
            let _ =
                Self { status, kind, id, question, occurrence, error, ..Self::default() }.print();
        }
    }
}

/// Prints the report for a call that could not be parsed, if it asked for one.
pub fn wrong_call(arguments: &[OsString], error: &Error) {
    if cli::wants_json(arguments) {
        JsonReport { kind: cli::kind_of_call(arguments), ..JsonReport::default() }
            .print_failure(error);
    }
}

/// Masks a secret if stdout is a terminal, where it would be seen.
pub fn printable(question: &Question, mut reply: Reply) -> Reply {
    if question.is_secret() && Stream::Stdout.is_terminal() {
        reply.value = Value::Text(MASK.into());
    }
    reply
}

/// Prints an answer in such a way that the next question does not take it for the last line of output.
pub fn print_answer(answer: &[u8], options: &ResolveOptions) -> Result<()> {
    // Through a filter or a log, a watcher gets it as if the script had printed it.
    let may_come_back = |attempt: &Attempt| {
        Stream::Stdout.kind() == StreamKind::File && streams::are_outputs_one_file()
            || filters::reads(attempt.token.pid, Stream::Stdout)
                .unwrap_or_else(streams::are_outputs_one_file)
    };
    if !answer.is_empty() && options.attempt.as_ref().is_some_and(may_come_back) {
        watchers::tell_all(&Request::ExpectAnswer, answer);
    }
    Uncounted::repeatable().print_answer(answer)
}
