//! The question that `ask run` asks when the last run of a script is unfinished.

use std::collections::HashSet;

use crate::commands::forget;
use crate::error::{Failure, Result};
use crate::invocation;
use crate::journal::output::Output;
use crate::journal::record::{Event, Record, StepOutcome};
use crate::journal::{History, NewAttempt, RunSnapshot, Saved, earlier};
use crate::question::{Author, Confirm, ExtraKey, Kind, PickCount, Question};
use crate::resolve::front_end::ask_person;
use crate::resume::answers;
use crate::system::notes;
use crate::terminal::{Headless, Tty};
use crate::text::{quoted, units, visible};

const SHOWN_LINES: usize = 5;
const EDIT: ExtraKey = ExtraKey { letter: 'e', label: "change answers first" };

pub enum OfferAnswer {
    NothingToResume,
    StartAnew,
    /// The person has chosen to resume the run as it was with this many records.
    Resume {
        records: usize,
    },
}

pub fn ask(snapshot: &RunSnapshot, new: &NewAttempt, headless: Headless) -> Result<OfferAnswer> {
    let history = match &snapshot.history {
        Ok(history) if history.finished => return Ok(OfferAnswer::NothingToResume),
        Ok(history) => history,
        Err(error) => {
            notes::note(format!("a new run starts, since {}", error.cause));
            return Ok(OfferAnswer::StartAnew);
        }
    };
    let start_anew = |why: &str| {
        notes::note(format!(
            "{why}; ask run --from {} COMMAND... resumes the last one",
            snapshot.run.id()
        ));
        Ok(OfferAnswer::StartAnew)
    };
    let Ok(tty) = headless.find_person() else {
        if !snapshot.open.is_empty() || !history.saved().is_empty() {
            notes::note(
                "a new run starts, although the last is unfinished; --resume or ASK_RESUME=1 would resume it",
            );
        }
        return Ok(OfferAnswer::StartAnew);
    };
    let replayed = what_would_replay(history, new);
    if replayed.is_empty() {
        return Ok(OfferAnswer::NothingToResume);
    }
    let mut lines = how_it_ended(snapshot, history);
    lines.push("Resuming keeps these (e changes some first):".to_owned());
    lines.extend(replayed.iter().map(|line| format!("  {line}")));
    let text = format!("Resume the unfinished run from {}?", units::ago(snapshot.started().age()));
    let confirm = Confirm { extra_key: Some(EDIT), ..Confirm::default() };
    let question = Question::new(text, Kind::Confirm(confirm)).with_detail(lines.join("\n"));

    let resume = OfferAnswer::Resume { records: history.records().count() };
    match ask_person(&question, tty, invocation::theme()?, invocation::default_limits()?) {
        Ok(reply) if reply.is_yes() => Ok(resume),
        Ok(reply) if reply.is_no() => start_anew("a new run starts"),
        Ok(_) => {
            let tty = headless.find_person().map_err(|_| Tty::closed())?;
            match forget::pick(tty, history, "Change which?", Some(PickCount::default())) {
                Ok(picked) => {
                    forget::forget(&snapshot.run, |slot, _| picked.contains(&slot)).map(|_| resume)
                }
                // Esc goes back to the offer.
                Err(error) if error.failure == Failure::Cancelled => ask(snapshot, new, headless),
                Err(error) => Err(error),
            }
        }
        Err(error) if error.failure == Failure::Timeout => {
            start_anew("nobody chose to resume, so a new run starts")
        }
        Err(error) => Err(error),
    }
}

/// Says whether more could be replayed now than was shown. Forgetting only takes away.
pub fn has_changed_since(history: &History, shown_records: usize) -> bool {
    let is_harmless =
        |it: &Record| matches!(it.event, Event::Invalidate { .. } | Event::Highlight { .. });
    !history.records().skip(shown_records).all(is_harmless)
}

fn how_it_ended(snapshot: &RunSnapshot, history: &History) -> Vec<String> {
    let start = history.attempts.last().map_or(0, |attempt| attempt.start);
    let last_attempt: Vec<_> = history.records().skip(start).collect();
    let exit = last_attempt.iter().rev().find_map(|record| match record.event {
        Event::End { exit, .. } => Some(exit),
        _ => None,
    });
    let ending = match exit {
        None => "The last attempt was killed".to_owned(),
        Some(130) => "The last attempt was interrupted (exit 130)".to_owned(),
        Some(exit) => format!("The last attempt ended with exit {exit}"),
    };
    let is_success =
        |record: &Record| record.step_end().is_some_and(|end| end.outcome.is_success());
    let mut steps = last_attempt.iter().rev().filter_map(|record| Some((*record, record.step()?)));
    // A failure that a later try of the same step has mended is not why the script ended.
    let mut mended = Vec::new();
    let failed = steps.find(|(record, step)| {
        mended.extend(is_success(record).then_some(&step.name));
        !mended.contains(&&step.name)
    });
    let Some((record, step)) = failed else { return vec![format!("{ending}.")] };
    let how = match record.step_end() {
        Some(end) if end.outcome == StepOutcome::Failed => format!("failed with exit {}", end.exit),
        _ => "was cut off".to_owned(),
    };
    let excerpt = Output::of_step(&snapshot.run, record).and_then(|output| output.excerpt());
    let last_lines = excerpt.map(|excerpt| excerpt.last_lines(SHOWN_LINES)).unwrap_or_default();
    let heading = format!(
        "{ending}. Step {} {how}{}",
        quoted(&step.name),
        if last_lines.is_empty() { "." } else { ":" }
    );
    [heading].into_iter().chain(last_lines.iter().map(|line| format!("  {line}"))).collect()
}

/// Lists what is saved, less all that is already known to be asked again: a default, the no that the
/// run ended on, and a yes that no longer holds.
fn what_would_replay(history: &History, new: &NewAttempt) -> Vec<String> {
    let arguments = new.script.arguments;
    let mut asked_again: HashSet<_> = earlier::lapsed(history).into_iter().map(|it| it.0).collect();
    asked_again.extend(earlier::given_for_other_arguments(history, arguments, Some(arguments)));
    asked_again.extend(history.final_no);
    let is_withheld = |record: &Record| {
        let Some(yes) = record.given_answer().filter(|answer| answer.is_approval()) else {
            return false;
        };
        let (then, has_key) = (yes.asked.context.as_ref(), yes.asked.has_key);
        then.is_some_and(|then| answers::is_sure_to_be_asked(then, has_key, new.digests))
            || !new.watches_output && then.is_some() && !has_key
    };
    let saved = history.saved().into_iter();
    let kept =
        saved.filter(|(slot, saved)| !asked_again.contains(slot) && !is_withheld(saved.record));
    kept.filter_map(|(_, saved)| describe(&saved)).collect()
}

fn describe(saved: &Saved<&Record>) -> Option<String> {
    let line =
        |question: &str, value: String| Some(format!("{} {value}", question.replace('\n', " ")));
    if let Some(answer) = saved.replayable().or(saved.unchecked_answer()) {
        let is_listed = !answer.source.is_default() && answer.asked.author == Author::Script;
        if !is_listed {
            return None;
        }
        return line(&answer.asked.question, answer.reply.value.summary());
    }
    let state = match (&saved.record.event, saved.invalidation) {
        (_, Some(_)) => return None,
        (Event::Draft { asked, reply }, _) => {
            return line(&asked.question, reply.value.summary() + " (not submitted)");
        }
        (Event::StepEnd(end), _) if end.outcome == StepOutcome::Failed => return None,
        (Event::StepEnd(end), _) if end.outcome.is_success() => "done",
        _ => "cut off",
    };
    Some(format!("step {}: {state}", visible(&saved.record.step()?.name)))
}
