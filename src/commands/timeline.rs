//! `ask timeline`.

use super::log::describe;
use super::{find_run, find_screen};
use crate::cli::Environment;
use crate::cli::runs::WhichRun;
use crate::error::{Exit, Result};
use crate::journal::output::Output;
use crate::journal::record::{Event, Record};
use crate::journal::{Durability, Run};
use crate::prompt::{self, News, Prompt};
use crate::system::streams;
use crate::text::{lossless, quoted};
use crate::widgets::timeline::{Preview, Report, Timeline};

pub fn run(which: &WhichRun) -> Result<Exit> {
    let environment = Environment::read()?;
    let (tty, look) = find_screen(&environment, "ask log prints the history")?;
    let survey = find_run(&environment, which)?;
    let entries = survey.history()?.entries();
    if entries.is_empty() {
        streams::note(format!("the run {} has no history", quoted(survey.name())));
        return Ok(Exit::SUCCESS);
    }
    let line = |at: usize| {
        let (time, (kind, summary)) =
            (entries[at].record.time.to_string(), describe(entries[at].record));
        format!("{} {kind:6} {summary}", time.get(11..19).unwrap_or_default())
    };
    let mut timeline =
        Timeline::new(survey.name(), entries.iter().map(|entry| entry.highlighted).collect(), line);
    let mut session = Prompt::full_screen(tty, look)?;
    loop {
        timeline.preview = preview(&survey.run, entries[timeline.current].record);
        let report = loop {
            if let prompt::Event::Report(report) = session.next(&mut timeline, News::None)? {
                break report;
            }
        };
        match report {
            Report::Closed => return Ok(Exit::SUCCESS),
            Report::Moved => {}
            Report::Highlighted(on) => {
                let highlight = Event::Highlight { entry: entries[timeline.current].number, on };
                survey.run.lock_existing()?.append(&Record::now(highlight), Durability::Synced)?;
            }
        }
    }
}

fn preview(run: &Run, record: &Record) -> Preview {
    if record.step_name().is_some() {
        return match Output::of_step(run, record).and_then(|output| output.excerpt()) {
            Ok(excerpt) if excerpt.head.is_empty() => Preview::Text("(no output)".to_owned()),
            Ok(excerpt) => Preview::Output(excerpt),
            Err(error) => Preview::Text(error.cause),
        };
    }
    let (Event::Answer(answer) | Event::Offer(answer)) = &record.event else {
        return Preview::Text(format!("{}\n\n{}", describe(record).1, record.time));
    };
    let mut lines = vec![answer.asked.question.clone()];
    match answer.reply.value.texts() {
        [] => lines.push(answer.reply.value.summary()),
        texts => lines.extend(texts.iter().take(100).map(|text| lossless(text).into_owned())),
    }
    lines.extend(answer.reply.feedback.clone());
    lines.push(format!(
        "\nsource: {}\nuser: {}\ntime: {}",
        answer.source.as_str(),
        answer.user,
        record.time
    ));
    lines.extend(answer.asked.id.iter().map(|id| format!("id: {id}")));
    Preview::Text(lines.join("\n"))
}
