//! `ask log`.

mod full;

use serde::Serialize;

use crate::cli::runs::LogArgs;
use crate::command_support::report::JsonReport;
use crate::command_support::table::{Column, Cut};
use crate::command_support::{Invocation, listing};
use crate::error::{Exit, Failure, Result};
use crate::journal::LogEntry;
use crate::journal::record::{Asked, Event, Record, StepOutcome, Time};
use crate::text::level::Level;

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    what: What<'a>,
    time: Time,
    highlighted: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum What<'a> {
    Attempt(full::AttemptRow<'a>),
    Answer {
        #[serde(flatten)]
        report: Box<JsonReport>,
        user: Option<&'a str>,
        agent: Option<&'a str>,
        #[serde(flatten)]
        evidence: Option<full::Evidence<'a>>,
    },
    Step {
        name: &'a str,
        /// Null for a step that has not ended, or was killed.
        exit: Option<u8>,
        failed: bool,
    },
    Toast {
        level: Level,
        text: &'a str,
    },
    Note {
        text: &'a str,
    },
}

pub fn run(args: &LogArgs) -> Result<Exit> {
    let snapshot = Invocation::read()?.find_run(&args.which)?;
    match (args.full, args.list.json) {
        (true, true) => return listing::json_lines(full::rows(&snapshot)?),
        (true, false) => return listing::lines(full::text(&snapshot)?),
        (false, _) => {}
    }
    let entries = snapshot.history()?.entries();
    if args.list.json {
        return listing::json_lines(entries.iter().filter_map(|it| row(it, snapshot.running)));
    }
    let cells = |entry: &LogEntry| {
        let (kind, summary) = describe(entry.record);
        [
            format!("{}{}", entry.record.time, if entry.highlighted { " *" } else { "" }),
            kind.to_owned(),
            summary,
        ]
    };
    // The end of an entry has the answer, or how the step has ended.
    let what = Column::text("WHAT", Cut::Middle);
    listing::table(
        [Column::whole("TIME").spare(1), Column::whole("TYPE"), what],
        entries.iter().map(cells),
    )
}

fn row<'a>(entry: &LogEntry<'a>, is_running: bool) -> Option<Row<'a>> {
    let what = match &entry.record.event {
        Event::Answer(answer) | Event::UncheckedAnswer(answer) => {
            let mut report =
                Box::new(JsonReport { by: answer.by.clone(), ..report_about(&answer.asked) });
            report.set_reply(&answer.reply, answer.source);
            What::Answer {
                report,
                user: Some(&answer.user),
                agent: answer.agent.as_deref(),
                evidence: None,
            }
        }
        Event::Cancel { asked } => {
            let status = Failure::Cancelled.status()?;
            What::Answer {
                report: Box::new(JsonReport { status, ..report_about(asked) }),
                user: None,
                agent: None,
                evidence: None,
            }
        }
        Event::StepStart(step) => What::Step { name: &step.name, exit: None, failed: !is_running },
        Event::StepEnd(end) => What::Step {
            name: &end.step.name,
            exit: Some(end.exit),
            failed: !end.outcome.is_success(),
        },
        Event::Toast { level, text } => What::Toast { level: *level, text },
        Event::Note { text } => What::Note { text },
        _ => return None,
    };
    Some(Row { what, time: entry.record.time, highlighted: entry.highlighted })
}

fn report_about(asked: &Asked) -> JsonReport {
    JsonReport {
        kind: Some(asked.kind),
        id: asked.id.clone(),
        question: Some(asked.question.clone()),
        occurrence: Some(asked.occurrence),
        ..JsonReport::default()
    }
}

/// Returns an entry's type, and one line about it.
pub fn describe(record: &Record) -> (&'static str, String) {
    match &record.event {
        Event::Answer(answer) | Event::UncheckedAnswer(answer) => {
            let feedback =
                answer.reply.feedback.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
            let agent = answer
                .agent
                .as_ref()
                .map(|it| format!(", under the agent with {it}"))
                .unwrap_or_default();
            let (question, value) = (&answer.asked.question, answer.reply.value.summary());
            (
                "answer",
                format!(
                    "{question} {value}{feedback} ({}, {}{agent})",
                    answer.source.as_str(),
                    answer.answerer()
                ),
            )
        }
        Event::Cancel { asked } => ("answer", format!("{} cancelled", asked.question)),
        Event::StepStart(step) => ("step", format!("{}: started, and has not ended", step.name)),
        Event::StepEnd(end) => {
            let how = match (end.outcome, end.exit) {
                (StepOutcome::Succeeded, _) => "succeeded".to_owned(),
                (StepOutcome::Skipped, _) if end.is_by_hand => "done by hand".to_owned(),
                (StepOutcome::Skipped, _) => "skipped".to_owned(),
                (StepOutcome::Failed, 0) => "failed with an error in its JSON".to_owned(),
                (StepOutcome::Failed, exit) => format!("failed with exit {exit}"),
                (StepOutcome::CutOff, exit) => format!("cut off with exit {exit}"),
            };
            ("step", format!("{}: {how} ({:.1}s)", end.step.name, end.millis as f64 / 1000.0))
        }
        Event::Toast { level, text } => ("toast", format!("{}: {text}", level.as_str())),
        Event::Note { text } => ("note", text.clone()),
        _ => ("", String::new()),
    }
}
