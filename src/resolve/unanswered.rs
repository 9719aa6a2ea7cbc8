//! What is said while a question waits for its answer, and the error when it gets none.

use super::changes::advice;
use super::entry::{DefaultState, FileGap, Objection};
use super::messages::{ASKED_AGAIN, asked_again};
use super::{Caller, Entry, ResolveOptions, State};
use crate::environment;
use crate::error::{Error, Failure};
use crate::journal::record::YesFrom;
use crate::question::{Kind, Question, Source};
use crate::resume::answers::StandIn;
use crate::resume::{Context, Reason, Sighting};
use crate::system::sockets;
use crate::terminal::Absence;
use crate::text::{lossless, quoted, shell_word};

const NEEDS_KEY: &str = "an answer from elsewhere needs --key or --key-file here, since what came \
    before the question cannot be compared on a resume";

/// Returns a value to show in a suggested command line.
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

/// A coding agent follows the advice in an error, so it is not told how to give a yes.
fn is_for_agents_user(entry: &Entry) -> bool {
    environment::agent_variable().is_some() && entry.question.asks_for_consent()
}

fn advice_for_agent(is_left_open: bool) -> &'static str {
    match is_left_open {
        true => "only your user may answer this: have them do so in ask inbox, and then resume",
        false => {
            "only your user may answer this: start it with ask run, have them answer in ask inbox, and then resume"
        }
    }
}

fn remote_command(entry: &Entry) -> Option<String> {
    let open = entry.ticket.as_ref().filter(|open| {
        open.origin.yes_from == YesFrom::Anywhere
            && !open.spec.is_secret()
            && !is_for_agents_user(entry)
    })?;
    Some(format!("ask answer {} {}", open.ticket, example(entry.question)))
}

/// Says whether a later attempt could take an answer that is given now.
fn is_replayable(entry: &Entry) -> bool {
    let Some(asked) = &entry.asked else { return false };
    let is_comparable = |it: &Context| match entry.question.can_approve() {
        true => it.printed.is_some() && !it.had_key_presses && !it.has_unseen_script,
        false => it.last_line != Sighting::Missed,
    };
    asked.has_key || asked.context.as_deref().is_none_or(is_comparable)
}

/// Says why a question is asked again, and what would keep that from happening every time.
fn why_and_advice(entry: &Entry, options: &ResolveOptions) -> (Vec<String>, Vec<String>) {
    match (&entry.reason, &entry.doubt) {
        (Some(Reason::Changed(changes)), Some(doubt)) => {
            let is_from_elsewhere = entry.saved.is_some_and(|(source, _)| source == Source::Remote);
            (
                doubt.explanation.hints(ASKED_AGAIN, options.attempt.as_ref()),
                advice::for_question(changes, entry.question, is_from_elsewhere),
            )
        }
        (Some(reason @ Reason::OtherFolder), _) => {
            let advice = "if the folder is a new one in every attempt, ask before changing into it";
            (vec![asked_again(reason, entry)], vec![advice.to_owned()])
        }
        (reason, _) => (Vec::from_iter(reason.iter().map(|it| asked_again(it, entry))), Vec::new()),
    }
}

pub fn waiting_note(entry: &Entry) -> String {
    let why = entry
        .reason
        .as_ref()
        .map(|reason| format!(" ({})", asked_again(reason, entry)))
        .unwrap_or_default();
    let in_inbox =
        || (entry.ticket.is_some() && !entry.needs_approvers).then(|| "ask inbox".to_owned());
    let command = remote_command(entry).or_else(in_inbox);
    let command = command.map(|command| format!("; from any terminal: {command}"));
    format!(
        "waiting for an answer to {}{why}{}",
        quoted(&entry.question.text),
        command.unwrap_or_default()
    )
}

pub fn timeout_in_queue(question: &Question) -> String {
    format!("time ran out on {} while another prompt held the terminal", quoted(&question.text))
}

/// Why a call ends without its answers.
#[derive(Clone, Copy)]
pub enum Lack {
    Person(Absence),
    Time,
    Approval,
}

/// Names every question that lacks an answer, and the ways to give one.
pub fn nobody_answered(
    entries: &[Entry],
    caller: Caller,
    lack: Lack,
    options: &ResolveOptions,
) -> Error {
    let open: Vec<_> = entries.iter().filter(|entry| entry.is_open()).collect();
    let subject = match open[..] {
        [only] => quoted(&only.question.text),
        _ => format!("{} questions", open.len()),
    };
    let timeout =
        |why: &str| Error::new(Failure::Timeout, format!("time ran out on {subject}{why}"));
    let mut error = match (lack, open.iter().find_map(|entry| why_no_default(entry))) {
        (Lack::Approval, _) => {
            Error::new(Failure::Unanswered, format!("the approvers have not answered {subject}"))
        }
        (Lack::Person(absence), Some(why)) => Error::new(
            Failure::Unanswered,
            format!("nobody to answer {subject}: {absence}, and {why}"),
        ),
        (Lack::Person(absence), None) => Error::new(
            Failure::Unanswered,
            format!("nobody to answer {subject}: {absence} and there is no default"),
        ),
        (Lack::Time, _) if caller == Caller::Program => timeout(""),
        (Lack::Time, Some(why)) => timeout(&format!(", and {why}")),
        (Lack::Time, None) if open.iter().all(|entry| entry.question.default.is_some()) => {
            timeout(" before its default had arrived on stdin")
        }
        (Lack::Time, None) => timeout(", and there is no default"),
    };
    for entry in &open {
        let indent = if open.len() > 1 { "  " } else { "" };
        error.hints.extend((open.len() > 1).then(|| quoted(&entry.question.text)));
        let remote = remote_command(entry).and_then(|command| match is_replayable(entry) {
            true => Some(format!("or from any terminal, and then resume: {command}")),
            false if caller == Caller::Adapter => None,
            false => Some(NEEDS_KEY.to_owned()),
        });
        let (why, advice) = why_and_advice(entry, options);
        let ways = match (entry.needs_approvers, &entry.ticket) {
            // The question has gone with the program that has asked it.
            (false, _) if caller == Caller::Program => Some(
                "keep ask inbox open in a terminal, and such questions appear there".to_owned(),
            ),
            (false, ticket) if is_for_agents_user(entry) => {
                let key = if ticket.is_some() && !is_replayable(entry) {
                    format!("; {NEEDS_KEY}")
                } else {
                    String::new()
                };
                Some(advice_for_agent(ticket.is_some()).to_owned() + &key)
            }
            (false, _) => Some(ways_to_answer(entry, caller)),
            (true, None) if matches!(lack, Lack::Time) => None,
            (true, None) => Some("outside a run, they can only answer under --wait".to_owned()),
            (true, Some(_)) if is_replayable(entry) => None,
            (true, Some(_)) => Some(NEEDS_KEY.to_owned()),
        };
        let is_refused = !is_replayable(entry) && sockets::are_refused();
        let cause = is_refused.then(|| {
            format!("the output before it cannot be compared, since {}", sockets::REFUSED)
        });
        let hints = why.into_iter().chain(ways).chain(remote).chain(cause).chain(advice);
        error.hints.extend(hints.map(|hint| format!("{indent}{hint}")));
    }
    for entry in entries {
        if matches!(entry.state, State::NotReached { expected: None })
            && entry.question.default.is_none()
        {
            error
                .hints
                .push(format!("depending on the above, also {}", quoted(&entry.question.text)));
        }
    }
    error
}

fn why_no_default(entry: &Entry) -> Option<&'static str> {
    match entry.file_gap {
        Some(FileGap::UsedUp) => return Some("the answers file has no more answers for it"),
        Some(FileGap::OtherNumbers(_)) => {
            return Some("the answers file has it only with other numbers or another default");
        }
        None => {}
    }
    entry.question.default.as_ref()?;
    match entry.default {
        _ if !entry.has_usable_default() => {
            Some("a default does not replace the answer that a person gave")
        }
        DefaultState::NotTaken(objection) => Some(match objection {
            Objection::Contradicted => "the default is not taken because something else was typed",
            Objection::Agent => "a default of yes is not taken for a coding agent",
            Objection::Unheard => {
                "the default of yes is not taken, since the question or a reply may have been lost"
            }
            Objection::Approvers => "the default is not taken in place of the approvers",
            Objection::Silent => "the default is not taken, since the link may only have stalled",
        }),
        DefaultState::NotValidated | DefaultState::Valid(_) => None,
    }
}

fn ways_to_answer(entry: &Entry, caller: Caller) -> String {
    if let Some(FileGap::OtherNumbers(rewritten)) = &entry.file_gap {
        return format!(
            "if the same answer is right whatever the * stands for, write this in place of that entry: {rewritten}"
        );
    }
    let (question, may_take_default) = (entry.question, entry.stand_in == StandIn::Any);
    let example = example(question);
    let default = match caller {
        _ if question.default.is_some() || !may_take_default => None,
        Caller::Command if question.confirm().is_some() => Some("--default no".to_owned()),
        Caller::Command => Some(format!("--default {example}")),
        Caller::Form => Some(r#"a "default""#.to_owned()),
        Caller::Step
        | Caller::StepConfirm
        | Caller::Pause
        | Caller::Adapter
        | Caller::Rounds
        | Caller::Program => None,
    };
    let supplied = match (question.variable(), caller) {
        (Some(variable), Caller::Step) => format!("{variable}=again or skip"),
        (Some(variable), Caller::Rounds) => format!("{variable}=again or choose"),
        (Some(variable), _) => format!("{variable}={example}"),
        (None, Caller::Adapter) if question.is_secret() => {
            "ask run --answers FILE, under its text, where an export has null".to_owned()
        }
        (None, Caller::Adapter) if may_take_default && question.default.is_none() && question.answer_on_enter().is_some() => {
            "ask run --answers FILE, under its text; or press Enter at it with ask run --adopt --defaults".to_owned()
        }
        (None, Caller::Adapter) => "ask run --answers FILE, under its text".to_owned(),
        (None, Caller::Pause | Caller::Program) => "ask inbox".to_owned(),
        (None, Caller::Form) => "--answers FILE".to_owned(),
        (None, _) => format!("--id NAME and ASK_ANSWER_NAME={example}, or --answers FILE"),
    };
    match default {
        Some(default) => format!("give it {default}, or answer it with {supplied}"),
        None => format!("answer it with {supplied}"),
    }
}
