//! `ask log`.

use serde::Serialize;

use super::report::Report;
use super::{find_run, listing};
use crate::cli::Environment;
use crate::cli::runs::LogArgs;
use crate::error::{Exit, Result};
use crate::journal::Entry;
use crate::journal::record::{Event, Outcome, Record, Time};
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
    Answer {
        #[serde(flatten)]
        report: Box<Report>,
        user: &'a str,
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
    let survey = find_run(&Environment::read()?, &args.which)?;
    let entries = survey.history()?.entries();
    if args.list.json {
        return listing::json_lines(entries.iter().filter_map(|entry| row(entry, survey.running)));
    }
    let cells = |entry: &Entry| {
        let (kind, summary) = describe(entry.record);
        [
            format!("{}{}", entry.record.time, if entry.highlighted { " *" } else { "" }),
            kind.to_owned(),
            summary,
        ]
    };
    listing::table(["TIME", "TYPE", "WHAT"], entries.iter().map(cells))
}

fn row<'a>(entry: &Entry<'a>, is_running: bool) -> Option<Row<'a>> {
    let what = match &entry.record.event {
        Event::Answer(answer) | Event::Offer(answer) => {
            let asked = answer.asked.clone();
            let (kind, question, occurrence) =
                (Some(asked.kind), Some(asked.question), Some(asked.occurrence));
            let mut report =
                Box::new(Report { kind, id: asked.id, question, occurrence, ..Report::default() });
            report.set_reply(&answer.reply, answer.source);
            What::Answer { report, user: &answer.user }
        }
        Event::StepStart(step) => What::Step { name: &step.name, exit: None, failed: !is_running },
        Event::Step(end) => What::Step {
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

/// An entry's type, and one line about it.
pub fn describe(record: &Record) -> (&'static str, String) {
    match &record.event {
        Event::Answer(answer) | Event::Offer(answer) => {
            let feedback =
                answer.reply.feedback.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
            let (question, value) = (&answer.asked.question, answer.reply.value.summary());
            (
                "answer",
                format!(
                    "{question} {value}{feedback} ({}, {})",
                    answer.source.as_str(),
                    answer.user
                ),
            )
        }
        Event::StepStart(step) => ("step", format!("{}: started, and has not ended", step.name)),
        Event::Step(end) => {
            let how = match (end.outcome, end.exit) {
                (Outcome::Succeeded, _) => "succeeded".to_owned(),
                (Outcome::Skipped, _) => "skipped".to_owned(),
                (Outcome::Failed, 0) => "failed with an error in its JSON".to_owned(),
                (Outcome::Failed, exit) => format!("failed with exit {exit}"),
                (Outcome::CutOff, exit) => format!("cut off with exit {exit}"),
            };
            ("step", format!("{}: {how} ({:.1}s)", end.step.name, end.millis as f64 / 1000.0))
        }
        Event::Toast { level, text } => ("toast", format!("{}: {text}", level.as_str())),
        Event::Note { text } => ("note", text.clone()),
        _ => ("", String::new()),
    }
}
