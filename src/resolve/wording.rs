//! What is said when an answer is not typed here, or there is none.

use super::{Caller, Resolver, State};
use crate::error::{Error, Failure, Result};
use crate::journal::record::{Answer, Dropped};
use crate::question::{Kind, Question, Source};
use crate::text::{lossless, quoted, shell_word};

pub fn why_dropped(reason: Dropped) -> Option<&'static str> {
    match reason {
        Dropped::AnswerChanged => Some("an answer before it has changed"),
        Dropped::StepRan => Some("a step before it has run since"),
        Dropped::Forgotten => Some("it, or an answer before it, was forgotten"),
        Dropped::Rejected | Dropped::Spent => None,
    }
}

pub fn origin_of(answer: &Answer, replayed: bool) -> String {
    let origin = match answer.source {
        Source::Person => format!("answered by {}", answer.user),
        Source::Remote => format!("answered remotely by {}", answer.user),
        Source::Supplied => "supplied".to_owned(),
        Source::Default | Source::Timeout => "the default".to_owned(),
    };
    if replayed { format!("replayed from the journal: {origin}") } else { origin }
}

pub fn rejection(answer: &Answer, reason: &str) -> String {
    format!("the answer from {} was rejected: {reason}", answer.user)
}

/// A value to show in a suggested command line.
fn example(question: &Question) -> String {
    match &question.kind {
        Kind::Confirm(confirm) => shell_word(confirm.phrase.as_deref().unwrap_or("yes")),
        Kind::Select(select) => match select.choices.snapshot().get(0) {
            Some(first) if first.value.len() < 60 => shell_word(&lossless(first.value)),
            _ => "CHOICE".to_owned(),
        },
        Kind::Input(_) => "TEXT".to_owned(),
    }
}

impl Resolver<'_> {
    fn remote_command(&self, at: usize) -> Option<String> {
        Some(format!(
            "ask answer {} {}",
            self.items[at].ticket.as_ref()?.ticket,
            example(&self.questions[at])
        ))
    }

    pub(super) fn waiting_note(&self, at: usize) -> String {
        let why =
            self.items[at].notice.as_ref().map(|notice| format!(" ({notice})")).unwrap_or_default();
        let command = self.remote_command(at).unwrap_or_default();
        format!(
            "waiting for an answer to {}{why}; from any terminal: {command}",
            quoted(&self.questions[at].text)
        )
    }

    /// Names every question that lacks an answer, and the ways to give one.
    pub(super) fn nobody_answered(&self, failure: Failure) -> Result<Error> {
        let open: Vec<_> = self.open().collect();
        let subject = match open[..] {
            [only] => quoted(&self.questions[only].text),
            _ => format!("{} questions", open.len()),
        };
        let has_default = open.iter().all(|&at| self.questions[at].default.is_some());
        let mut error = Error::new(
            failure,
            match self.absence.filter(|_| failure == Failure::Unanswered) {
                Some(absence) => {
                    format!("nobody to answer {subject}: {absence} and there is no default")
                }
                None if open.iter().any(|&at| self.items[at].is_default_contradicted) => format!(
                    "time ran out on {subject}, and the default is not taken because something else was typed"
                ),
                None if has_default => {
                    format!("time ran out on {subject} before its default had arrived on stdin")
                }
                None => format!("time ran out on {subject}, and there is no default"),
            },
        );
        for &at in &open {
            let (question, lead) = (&self.questions[at], if open.len() > 1 { "  " } else { "" });
            error.hints.extend((open.len() > 1).then(|| quoted(&question.text)));
            let remote = self
                .remote_command(at)
                .map(|command| format!("or from any terminal, and then resume: {command}"));
            let hints = self.items[at]
                .notice
                .clone()
                .into_iter()
                .chain([self.ways_to_answer(question)])
                .chain(remote);
            error.hints.extend(hints.map(|hint| format!("{lead}{hint}")));
        }
        for (at, question) in self.questions.iter().enumerate() {
            if matches!(self.items[at].state, State::Waiting)
                && question.default.is_none()
                && self.foresee(at)?.is_none()
            {
                error
                    .hints
                    .push(format!("depending on the above, also {}", quoted(&question.text)));
            }
        }
        Ok(error)
    }

    fn ways_to_answer(&self, question: &Question) -> String {
        let example = example(question);
        let default = match self.caller {
            _ if question.default.is_some() => None,
            Caller::Command if question.confirm().is_some() => Some("--default no".to_owned()),
            Caller::Command => Some(format!("--default {example}")),
            Caller::Form => Some(r#"a "default""#.to_owned()),
            Caller::Step => None,
        };
        let supplied = match question.variable() {
            _ if self.caller == Caller::Step => {
                format!("{}=again or skip", question.variable().unwrap_or_default())
            }
            Some(variable) => format!("{variable}={example}"),
            None if self.caller == Caller::Form => "--answers FILE".to_owned(),
            None => format!("--id NAME and ASK_ANSWER_NAME={example}, or --answers FILE"),
        };
        match default {
            Some(default) => format!("give it {default}, or answer it with {supplied}"),
            None => format!("answer it with {supplied}"),
        }
    }
}
