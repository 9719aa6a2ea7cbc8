//! The parts of validation that take time: a list that is still arriving, and `--check`.

use crate::error::{Error, Failure, Result};
use crate::process::helper::{Validation, Verdict};
use crate::question::{List, Loading, OwnAnswer, Question, Reply};
use crate::system::wait_limits::WaitLimits;

/// Whether the default and the recommendation fit the question, as far as can be known yet.
pub fn declaration(question: &Question) -> Result<()> {
    if let Some(select) = question.select() {
        match &select.choices.snapshot().loading {
            Loading::Going => return Ok(()),
            Loading::Broken(error) => return Err(error.clone()),
            Loading::Complete => {}
        }
        let most =
            select.choices.snapshot().len() + usize::from(select.own_answer != OwnAnswer::Nobody);
        if select.multi.is_some_and(|count| count.min > most) {
            return Err(Error::invalid("--min is greater than the number of choices")
                .hint("lower it, or add choices"));
        }
        if let Some(reason) = select.objection_to_recommended() {
            return Err(Error::invalid(format!("--recommended is not valid: {reason}")));
        }
    }
    question.accept_default().map(drop).map_err(bad_default)
}

/// Compiles the question's pattern, and matches its default against it.
pub fn pattern(question: &Question, wait_limits: WaitLimits) -> Result<()> {
    let Some(rules) = question.rules() else { return Ok(()) };
    let Some(pattern) = rules.pattern.clone() else { return Ok(()) };
    let locate = |error: Error| match &question.location {
        Some(location) => error.at(location),
        None => error,
    };
    wait_limits.run("--pattern", move || pattern.compile().map(drop))?.map_err(locate)?;
    let is_listing = question.select().is_some_and(|it| !it.choices.snapshot().is_complete());
    let default = question.accept_default().ok().flatten().filter(|_| !is_listing);
    match default.as_ref().and_then(Reply::written) {
        Some(text) => Validation::run_pattern(rules, text, wait_limits)?
            .map_err(|reason| locate(bad_default(reason))),
        None => Ok(()),
    }
}

pub fn bad_default(reason: String) -> Error {
    Error::invalid(format!("the default is not valid: {reason}"))
        .hint("correct --default, or leave it out")
}

/// Waits until a piped list is `ready` or has ended. Says whether that was in time.
pub fn await_list(
    question: &Question,
    wait_limits: WaitLimits,
    ready: fn(&List) -> bool,
) -> Result<bool> {
    let Some(select) = question.select() else { return Ok(true) };
    let is_over = || {
        let list = select.choices.snapshot();
        ready(&list) || !matches!(list.loading, Loading::Going)
    };
    if select.choices.snapshot().is_complete() {
        return declaration(question).map(|()| true);
    }
    match wait_limits.wait_until("the choices on stdin", || Ok(is_over().then_some(()))) {
        Ok(()) => declaration(question).map(|()| true),
        Err(error) if error.failure == Failure::Timeout => Ok(false),
        Err(error) => Err(error),
    }
}

/// Validates an answer that was not typed here. It waits for the list's end even if the answer
/// is in its first line: leaving early would kill the list's writer, and fail a `pipefail` script.
pub fn answer(
    question: &Question,
    wait_limits: WaitLimits,
    accept: impl FnOnce() -> Verdict<Reply>,
) -> Result<Verdict<Reply>> {
    let is_whole = await_list(question, wait_limits, |_| false)?;
    let reply = match accept() {
        Ok(reply) => reply,
        Err(reason) if is_whole => return Ok(Err(reason)),
        Err(_) => {
            return Err(Error::new(
                Failure::Timeout,
                "time ran out while waiting for the choices on stdin",
            ));
        }
    };
    checked(question, reply, wait_limits)
}

pub fn checked(
    question: &Question,
    reply: Reply,
    wait_limits: WaitLimits,
) -> Result<Verdict<Reply>> {
    match reply.written() {
        Some(text) => Ok(Validation::run(question, text, wait_limits)?.map(|()| reply)),
        None => Ok(Ok(reply)),
    }
}
