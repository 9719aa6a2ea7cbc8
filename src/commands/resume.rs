//! Whether `ask run` goes on with the newest run of its name, or starts a new one.

use crate::cli::Environment;
use crate::cli::runs::RunArgs;
use crate::error::{Failure, Result};
use crate::journal::record::{Outcome, Record};
use crate::journal::{History, Owner, Run, Saved};
use crate::prompt::ask_person;
use crate::question::{Confirm, Kind, Question};
use crate::system::{streams, wait_limits::WaitLimits};
use crate::terminal::Headless;
use crate::text::{quoted, units, visible};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Resume,
    Replay,
    Fresh,
    Offer,
}

impl Start {
    pub fn chosen(args: &RunArgs, environment: &Environment) -> Result<Self> {
        Ok(match args {
            RunArgs { resume: true, .. } => Self::Resume,
            RunArgs { replay: true, .. } => Self::Replay,
            RunArgs { fresh: true, .. } => Self::Fresh,
            _ if environment.is_on("ASK_REPLAY")? => Self::Replay,
            _ if environment.is_on("ASK_RESUME")? => Self::Resume,
            _ => Self::Offer,
        })
    }
}

pub fn begin(
    environment: &Environment,
    name: &str,
    start: Start,
    headless: Headless,
) -> Result<Owner> {
    let store = environment.store()?;
    if let Some(run) = store.runs_named(name)?.first()
        && (matches!(start, Start::Resume | Start::Replay)
            || start == Start::Offer && offer(environment, run, headless)?)
        && let Some(journal) = run.lock(WaitLimits::default())?
    {
        let history = journal.history()?;
        if start == Start::Replay || !history.finished {
            return Owner::go_on(run, &journal, &history, name);
        }
        streams::note(
            "the last run finished, so a new one starts; --replay gives its answers again",
        );
    }
    Owner::start_new(&store, name)
}

/// Says whether a person chose to resume.
fn offer(environment: &Environment, run: &Run, headless: Headless) -> Result<bool> {
    let Some(survey) = run.survey()?.filter(|survey| !survey.running) else { return Ok(false) };
    let history = match &survey.history {
        Ok(history) if history.finished => return Ok(false),
        Ok(history) => history,
        Err(error) => {
            streams::note(format!("a new run starts, since {}", error.cause));
            return Ok(false);
        }
    };
    let detail = what_would_replay(history);
    let Ok(tty) = headless.find_person() else {
        if !survey.open.is_empty() || !history.saved().is_empty() {
            streams::note(
                "a new run starts, although the last is unfinished; --resume or ASK_RESUME=1 goes on with it",
            );
        }
        return Ok(false);
    };
    if detail.is_empty() {
        return Ok(false);
    }
    let text = format!("Resume the unfinished run from {}?", units::ago(survey.started().age()));
    let question = Question {
        detail: Some(detail.join("\n")),
        ..Question::new(text, Kind::Confirm(Confirm::default()))
    };
    match ask_person(
        &question,
        tty,
        environment.look()?,
        WaitLimits::starting_now(environment.timeout()?, None),
    ) {
        Ok(reply) => Ok(reply.is_yes()),
        // As good as headless.
        Err(error) if error.failure == Failure::Timeout => {
            streams::note(
                "nobody chose to resume, so a new run starts; --resume goes on without asking",
            );
            Ok(false)
        }
        Err(error) => Err(error),
    }
}

/// With a person there, defaults and the no that the run ended on are asked again.
fn what_would_replay(history: &History) -> Vec<String> {
    let saved = history.saved();
    let saved =
        saved.iter().filter(|(slot, _)| history.final_no != Some(*slot)).map(|(_, saved)| saved);
    let repeated = history.records().filter_map(Record::asked).find(|asked| asked.occurrence > 1);
    let mut lines: Vec<_> = saved.filter_map(describe).collect();
    if let Some(asked) = repeated.filter(|_| !lines.is_empty()) {
        let question = quoted(visible(&asked.question));
        lines.insert(
            0,
            format!(
                "Warning: {question} was asked more than once, and its answers replay by position."
            ),
        );
    }
    lines
}

fn describe(saved: &Saved<&Record>) -> Option<String> {
    if let Some(answer) =
        saved.replayable().or(saved.offer()).filter(|answer| !answer.source.is_default())
    {
        return Some(format!(
            "{} {}",
            visible(&answer.asked.question),
            answer.reply.value.summary()
        ));
    }
    let name = visible(&saved.record.step_name().filter(|_| saved.stands())?.name);
    match saved.record.step_end().map(|end| end.outcome) {
        Some(Outcome::Failed) => None,
        Some(Outcome::Succeeded | Outcome::Skipped) => Some(format!("step {name}: done")),
        Some(Outcome::CutOff) | None => Some(format!("step {name}: cut off")),
    }
}
