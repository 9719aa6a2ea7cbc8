//! The parts of validation that take time: a list that is still arriving, `--pattern` and `--check`.

use crate::error::{Error, Failure, Result};
use crate::question::{CustomAnswer, List, Loading, Question, Reply, Verdict};
use crate::question_io::Validation;
use crate::system::wait_limits::WaitLimits;

const CHOICES: &str = "the choices on stdin";

/// Checks that the default and the other options fit the question, as far as can be known yet.
pub fn declaration(question: &Question) -> Result<()> {
    if let Some(select) = question.select() {
        let list = select.choices.snapshot();
        match &list.loading {
            Loading::Complete => {}
            Loading::Failed(error) => return Err(error.clone()),
            Loading::InProgress | Loading::NotStored => return Ok(()),
        }
        let most = list.len() + usize::from(select.custom_answer != CustomAnswer::Nobody);
        if select.multi.is_some_and(|count| count.min > most) {
            return Err(Error::invalid("--min is greater than the number of choices")
                .hint("lower it, or add choices"));
        }
        select
            .validate_recommended()
            .map_err(|why| Error::invalid(format!("--recommended is not valid: {why}")))?;
    }
    question.accept_default().map(drop).map_err(bad_default)
}

/// Compiles the question's pattern, and matches its default against it.
pub fn pattern(question: &Question, wait_limits: WaitLimits) -> Result<()> {
    let Some(rules) = question.rules() else { return Ok(()) };
    let Some(pattern) = rules.pattern.clone() else { return Ok(()) };
    let locate = |error: Error| match &question.local.location {
        Some(location) => error.at(location),
        None => error,
    };
    wait_limits.run("--pattern", move || pattern.compile().map(drop))?.map_err(locate)?;
    let default = question.accept_default().ok().flatten();
    match default.as_ref().and_then(Reply::written) {
        Some(text) if !question.is_loading() => Validation::run_pattern(rules, text, wait_limits)?
            .map_err(|why| locate(bad_default(why))),
        _ => Ok(()),
    }
}

pub fn bad_default(why: String) -> Error {
    Error::invalid(format!("the default is not valid: {why}"))
        .hint("correct the default, or leave it out")
}

/// Waits until a piped list has a choice or has ended, and says whether that was in time.
pub fn wait_for_first_choice(question: &Question, wait_limits: WaitLimits) -> Result<bool> {
    wait_for_list(question, wait_limits, |list| !list.is_empty())
}

/// Waits until a piped list has ended, and says whether that was in time.
pub fn wait_for_whole_list(question: &Question, wait_limits: WaitLimits) -> Result<bool> {
    wait_for_list(question, wait_limits, |_| false)
}

/// Under `--if-one`, waits until it is known whether the list has just one choice, and returns that.
pub fn only_choice(question: &Question, wait_limits: WaitLimits) -> Result<Option<Reply>> {
    let Some(select) = question.select().filter(|select| select.takes_only_choice) else {
        return Ok(None);
    };
    wait_for_list(question, wait_limits, |list| list.len() > 1)?;
    let list = select.choices.snapshot();
    if !list.is_complete() || list.len() != 1 {
        return Ok(None);
    }
    Ok(select.reply(&list, vec![0], None).ok())
}

fn wait_for_list(
    question: &Question,
    wait_limits: WaitLimits,
    is_enough: fn(&List) -> bool,
) -> Result<bool> {
    let Some(select) = question.select() else { return Ok(true) };
    let is_over = || is_enough(&select.choices.snapshot()) || !question.is_loading();
    match wait_limits.wait_until(CHOICES, || Ok(is_over().then_some(()))) {
        Ok(()) => declaration(question).map(|()| true),
        Err(error) if error.failure == Failure::Timeout => Ok(false),
        Err(error) => Err(error),
    }
}

/// Validates an answer that was not typed here. It waits for the end of a list even if the answer is
/// its first line, because leaving early would kill the list's writer and fail a `pipefail` script.
pub fn answer(
    question: &Question,
    wait_limits: WaitLimits,
    accept: impl FnOnce() -> Verdict<Reply>,
) -> Result<Verdict<Reply>> {
    let is_whole = wait_for_whole_list(question, wait_limits)?;
    match accept() {
        Ok(reply) => slow_rules(question, reply, wait_limits),
        Err(why) if is_whole => Ok(Err(why)),
        Err(_) => {
            Err(Error::new(Failure::Timeout, format!("time ran out while waiting for {CHOICES}")))
        }
    }
}

/// Validates a remote answer. Like a person's, a choice that has arrived is taken at once.
pub fn remote_answer(
    question: &Question,
    reply: &Reply,
    wait_limits: WaitLimits,
) -> Result<Verdict<Reply>> {
    match question.accept_again(reply) {
        Ok(reply) if reply.written().is_none() => Ok(Ok(reply)),
        _ => answer(question, wait_limits, || question.accept_again(reply)),
    }
}

/// Applies `--pattern` and `--check` to the written part of an answer.
pub fn slow_rules(
    question: &Question,
    reply: Reply,
    wait_limits: WaitLimits,
) -> Result<Verdict<Reply>> {
    match reply.written() {
        Some(text) => Ok(Validation::run(question, text, wait_limits)?.map(|()| reply)),
        None => Ok(Ok(reply)),
    }
}
