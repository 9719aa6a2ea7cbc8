//! `ask timeline`.

use super::log::describe;
use crate::cli::runs::WhichRun;
use crate::command_support::{self, Invocation};
use crate::error::{Exit, Result};
use crate::journal::output::Output;
use crate::journal::record::{Event, Record};
use crate::journal::{Durability, Run};
use crate::prompt::Prompt;
use crate::system::notes;
use crate::system::wait_limits::WaitLimits;
use crate::text::{lossless, quoted};
use crate::widgets::timeline::{Preview, Timeline, TimelineEvent};

pub fn run(which: &WhichRun) -> Result<Exit> {
    let invocation = Invocation::read()?;
    let tty = invocation.find_screen("ask log prints the history")?;
    let snapshot = invocation.find_run(which)?;
    let entries = snapshot.history()?.entries();
    if entries.is_empty() {
        notes::note(format!("the run {} has no history", quoted(snapshot.name())));
        return Ok(Exit::SUCCESS);
    }
    let line = |index: usize| {
        let (time, (kind, summary)) =
            (entries[index].record.time.to_string(), describe(entries[index].record));
        format!("{} {kind:6} {summary}", time.get(11..19).unwrap_or_default())
    };
    let mut timeline = Timeline::new(
        snapshot.name(),
        entries.iter().map(|entry| entry.highlighted).collect(),
        line,
    );
    let mut prompt = Prompt::full_screen(tty, command_support::theme()?, WaitLimits::default())?;
    loop {
        timeline.preview = preview(&snapshot.run, entries[timeline.current].record);
        match prompt.next_event(&mut timeline)? {
            TimelineEvent::Closed => return Ok(Exit::SUCCESS),
            TimelineEvent::Moved => {}
            TimelineEvent::Highlighted(on) => {
                let highlight = Event::Highlight { entry: entries[timeline.current].number, on };
                snapshot
                    .run
                    .lock_existing()?
                    .append(&Record::now(highlight), Durability::Synced)?;
            }
        }
    }
}

fn preview(run: &Run, record: &Record) -> Preview {
    if record.step().is_some() {
        return match Output::of_step(run, record).and_then(|output| output.excerpt()) {
            Ok(excerpt) if excerpt.head.is_empty() => Preview::Text("(no output)".to_owned()),
            Ok(excerpt) => Preview::Output(excerpt),
            Err(error) => Preview::Text(error.cause),
        };
    }
    let (Event::Answer(answer) | Event::UncheckedAnswer(answer)) = &record.event else {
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
