//! Gets an adapter's question its answer, and stops a script that would ask it for ever.

use std::time::Duration;

use super::rounds;
use crate::adapters::Outcome;
use crate::cli::questions::Common;
use crate::command_support::asking;
use crate::commands::note;
use crate::environment;
use crate::error::{Error, Failure, Result};
use crate::journal::Counter;
use crate::question::{Question, RawAnswer, Reply, Source, Value, consent};
use crate::resolve::{Caller, Resolution, ResolveOptions};
use crate::text::level::Level;
use crate::text::quoted;

/// A script that asks one question this often under `--defaults` is going round in a loop.
const MOST_DEFAULTS: u64 = 100;
/// The same holds for supplied answers, which may well be meant for a long list of things, and for
/// defaults at questions whose text keeps changing.
const MOST_UNATTENDED: u64 = 1_000;

/// Returns the flags of the call. The script's own timeout counts unless `ASK_TIMEOUT` is shorter.
fn flags(timeout: Option<Duration>) -> Result<Common> {
    let limit = environment::timeout()?.filter(|limit| !limit.is_zero());
    let timeout = timeout.filter(|own| limit.is_none_or(|limit| *own <= limit));
    Ok(Common { timeout, ..Common::default() })
}

pub fn pause(pause: Question, timeout: Option<Duration>, has_person: bool) -> Result<Outcome> {
    let (common, title) = (flags(timeout)?, pause.header.as_deref().unwrap_or_default());
    match &pause.detail {
        Some(text) if has_person => note::count(title, text),
        Some(text) => note::print(title, text, Level::Info)?,
        None => {}
    }
    match note::wait_for_person(pause, asking::options(&common)?) {
        Ok(has_timed_out) if has_timed_out && common.timeout.is_some() => Ok(Outcome::TimedOut),
        Ok(_) => Ok(Outcome::Answered(Reply::of(Value::Bool(true)))),
        Err(error) if error.failure == Failure::Cancelled => Ok(Outcome::Cancelled),
        Err(error) => Err(error),
    }
}

pub fn ask(mut question: Question, timeout: Option<Duration>, has_person: bool) -> Result<Outcome> {
    rounds::ask_before_repeating(&question)?;
    let common = flags(timeout)?;
    let mut options = asking::options(&common)?;
    // A script that gets no answer in time may well go on as after a yes.
    let may_time_out = !environment::bars_default_yes()
        || has_person
        || !question.asks_for_consent()
        || consent::takes_enter_for_no(&question.text);
    let timeout = timeout.filter(|_| may_time_out);
    options.leaves_questions_open = timeout.is_none();
    let presses_enter = options.attempt.as_ref().is_some_and(|it| it.token.flags.presses_enter);
    if presses_enter && question.default.is_none() {
        // An empty default says nothing at a prompt, and would be a key to "any key aborts".
        let is_idle = |answer: &RawAnswer| {
            (has_person || timeout.is_some()) && *answer == RawAnswer::One("".into())
        };
        question.default = question.answer_on_enter().filter(|answer| !is_idle(answer));
    }
    let resolution @ Resolution { bars_default, .. } =
        asking::ask(&mut options, std::slice::from_ref(&question), Caller::Adapter);
    match resolution.single() {
        Ok(answer) => {
            check_progress(&question, answer.source, presses_enter, &options)?;
            Ok(Outcome::Answered(answer.reply))
        }
        Err(error) => match error.failure {
            Failure::Cancelled => Ok(Outcome::Cancelled),
            // After its timeout, a script goes on with a default of its own.
            _ if bars_default => Err(error),
            Failure::Timeout if common.timeout.is_some() && may_time_out => Ok(Outcome::TimedOut),
            Failure::Unanswered if timeout.is_some() => Ok(Outcome::TimedOut),
            _ => Err(error),
        },
    }
}

fn check_progress(
    question: &Question,
    source: Source,
    presses_enter: bool,
    options: &ResolveOptions,
) -> Result<()> {
    let is_enter = presses_enter && source.is_default();
    if !is_enter && source != Source::Supplied {
        return Ok(());
    }
    let Some(mut locked) = options.lock()? else { return Ok(()) };
    let text = &question.text;
    let times = locked.state.increment(Counter::Unattended(Some(text)))?;
    let keeps_asking = |why| {
        format!("the script keeps asking {}, and {why} does not get it any further", quoted(text))
    };
    if !is_enter && times > MOST_UNATTENDED {
        return Err(Error::invalid(keeps_asking("the supplied answer"))
            .hint(r#"correct the answer, or give one for each round with {"each": [...]}"#));
    }
    // A menu may count what has been done.
    let without_digits = text.replace(|c: char| c.is_ascii_digit(), "");
    let title = question.header.as_deref().unwrap_or_default();
    if is_enter
        && question.is_menu()
        && locked.state.increment(Counter::MenuDefaults(&without_digits, title))? > 1
    {
        let cause =
            format!("the menu {} has come back, and Enter would do the same again", quoted(text));
        return Err(Error::new(Failure::Unanswered, cause)
            .hint("answer the script by hand once, and use its export with --answers FILE"));
    }
    if is_enter
        && (times > MOST_DEFAULTS
            || locked.state.increment(Counter::Unattended(None))? > MOST_UNATTENDED)
    {
        return Err(Error::new(Failure::Unanswered, keeps_asking("Enter"))
            .hint("answer it with --answers FILE"));
    }
    Ok(())
}
