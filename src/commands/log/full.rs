//! `ask log --full`: the whole record of a run, attempt by attempt.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ptr;

use serde::Serialize;

use super::{Row, What, describe, row};
use crate::digest::{Digester, sha256};
use crate::error::Result;
use crate::journal::record::{Answer, Event, Record, Script, Time, Unsaved};
use crate::journal::{History, LogEntry, RunSnapshot};
use crate::question::{Author, KindName, Source};
use crate::resume::Invalidation;
use crate::text::{self, quoted};

#[derive(Serialize)]
pub struct AttemptRow<'a> {
    number: usize,
    user: Option<&'a str>,
    sudo_user: Option<&'a str>,
    host: Option<&'a str>,
    script: Option<Cow<'a, str>>,
    folder: Option<Cow<'a, str>>,
    /// These two are null while it runs, and if it was killed.
    ended: Option<Time>,
    exit: Option<u8>,
    finished: bool,
}

/// How an answer has come, and what it was given for.
#[derive(Serialize)]
pub struct Evidence<'a> {
    via: Cow<'a, str>,
    detail: Option<&'a str>,
    sha256: Option<String>,
}

struct Attempt<'a> {
    row: AttemptRow<'a>,
    /// Its records, the first of which begins it.
    records: Vec<&'a Record>,
}

fn attempts(history: &History) -> Vec<Attempt<'_>> {
    let mut attempts = Vec::<Attempt>::new();
    for record in history.records() {
        if let Event::Attempt { script, .. } = &record.event {
            let row = AttemptRow::new(attempts.len() + 1, script.as_deref());
            attempts.push(Attempt { row, records: Vec::new() });
        }
        let Some(Attempt { row, records }) = attempts.last_mut() else { continue };
        if let Event::End { exit, finished, .. } = record.event {
            (row.ended, row.exit, row.finished) = (Some(record.time), Some(exit), finished);
        }
        records.push(record);
    }
    attempts
}

impl<'a> AttemptRow<'a> {
    fn new(number: usize, script: Option<&'a Script>) -> Self {
        Self {
            number,
            user: script.and_then(|it| it.user.as_deref()),
            sudo_user: script.and_then(|it| it.sudo_user.as_deref()),
            host: script.and_then(|it| it.host.as_deref()),
            script: script.map(|it| it.path.lossy()),
            folder: script.map(|it| it.folder.lossy()),
            ended: None,
            exit: None,
            finished: false,
        }
    }

    fn heading(&self, started: Time) -> Vec<String> {
        let mut first = format!("Attempt {}, started {started}", self.number);
        first.extend(self.user.map(|user| format!(" by {user}")));
        first.extend(self.sudo_user.map(|user| format!(" (through sudo, by {user})")));
        first.extend(self.host.map(|host| format!(" on {host}")));
        let place = self.script.as_ref().zip(self.folder.as_ref());
        let place = place.map(|(script, folder)| format!("  {script}, in {folder}"));
        [first].into_iter().chain(place).collect()
    }
}

impl<'a> Evidence<'a> {
    fn of(answer: &'a Answer) -> Self {
        let via = match (&answer.via, &answer.ticket) {
            (Some(via), _) => via.into(),
            (None, Some(ticket)) => format!("ticket {ticket}").into(),
            (None, None) => answer.source.as_str().into(),
        };
        let detail = answer.detail.as_deref();
        Self { via, detail, sha256: detail.map(sha256) }
    }
}

fn by_record<'a>(history: &'a History) -> HashMap<*const Record, LogEntry<'a>> {
    history.entries().into_iter().map(|entry| (ptr::from_ref(entry.record), entry)).collect()
}

pub(super) fn rows(snapshot: &RunSnapshot) -> Result<Vec<Row<'_>>> {
    let history = snapshot.history()?;
    let (entries, mut rows) = (by_record(history), Vec::new());
    for Attempt { row: attempt, records } in attempts(history) {
        rows.push(Row { what: What::Attempt(attempt), time: records[0].time, highlighted: false });
        for entry in records.into_iter().filter_map(|record| entries.get(&ptr::from_ref(record))) {
            let Some(mut row) = row(entry, snapshot.running) else { continue };
            if let What::Answer { evidence, .. } = &mut row.what {
                *evidence = entry.record.given_answer().map(Evidence::of);
            }
            rows.push(row);
        }
    }
    Ok(rows)
}

pub fn text(snapshot: &RunSnapshot) -> Result<String> {
    let history = snapshot.history()?;
    let (entries, attempts) = (by_record(history), attempts(history));
    let (name, id, state) = (quoted(snapshot.name()), snapshot.run.id(), snapshot.state().as_str());
    let mut lines = vec![format!("Run {name} ({id}): {state}")];
    let mut saved = HashMap::new();
    for Attempt { row, records } in &attempts {
        lines.push(String::new());
        lines.extend(row.heading(records[0].time));
        for &record in records {
            saved.extend(record.slot().map(|slot| (slot, record)));
            let told = match &record.event {
                _ if entries.contains_key(&ptr::from_ref(record)) => tell_entry(record),
                Event::Replay { slot, .. } => {
                    Vec::from_iter(saved.get(slot).and_then(|it| tell_replay(it, records[0].time)))
                }
                _ => Vec::from_iter(tell_other(record, history)),
            };
            let time = record.time.to_string();
            for (index, line) in told.iter().enumerate() {
                lines.push(format!(
                    "  {:1$}  {line}",
                    if index == 0 { &time } else { "" },
                    time.len()
                ));
            }
        }
        if row.exit.is_none() {
            let is_running = snapshot.running && row.number == attempts.len();
            lines.push(
                if is_running { "  It is still running." } else { "  It was killed." }.to_owned(),
            );
        }
    }
    Ok(lines.iter().map(|line| text::visible(line) + "\n").collect())
}

fn tell_entry(record: &Record) -> Vec<String> {
    let Some(answer) = record.given_answer() else {
        let (kind, summary) = describe(record);
        let mut lines: Vec<_> = summary.lines().map(str::to_owned).collect();
        if let Some(first) = lines.first_mut() {
            *first = format!("{kind} {first}");
        }
        return lines;
    };
    let Evidence { via, detail, sha256 } = Evidence::of(answer);
    let mut lines = vec![format!("{} {}", answer.asked.question, answer.reply.value.summary())];
    lines.extend(answer.reply.feedback.iter().map(|feedback| format!("  feedback: {feedback}")));
    lines.push(match (answer.source, &answer.by) {
        (Source::Default | Source::Timeout, _) => format!("  by nobody ({via})"),
        (Source::Remote, Some(by)) if answer.ticket.is_some() => {
            format!("  by {by} (as user {}), through {via}", answer.user)
        }
        _ => format!("  by {}, through {via}", answer.answerer()),
    });
    // A gate's data and a key's file are not stored, but two approvals must not look the same.
    if answer.asked.has_key && answer.asked.author != Author::Ask
        || answer.asked.kind == KindName::Gate
        || answer.asked.author == Author::Step
    {
        let digest =
            Digester::new("fingerprint").add_all(answer.asked.identity).finish().to_string();
        lines.push(format!("  tied to its command, data or keys (fingerprint {})", &digest[..8]));
    }
    if let Some((detail, sha256)) = detail.zip(sha256) {
        lines.push(format!("  shown with it (SHA-256 {sha256}):"));
        let plain = text::without_colour(detail.as_bytes());
        lines
            .extend(text::visible_lines(&text::lossless(&plain)).map(|line| format!("  | {line}")));
    }
    lines
}

/// An answer that the attempt has waited for is in its record already.
fn tell_replay(saved: &Record, attempt_start: Time) -> Option<String> {
    if saved.time >= attempt_start {
        return None;
    }
    Some(match (saved.answer(), saved.step()) {
        (Some(answer), _) => {
            let value = answer.reply.value.summary();
            format!("{} {value} (replayed from {})", answer.asked.question, saved.time)
        }
        (_, Some(step)) => format!("step {}: not repeated (done {})", step.name, saved.time),
        _ => format!("{} cancelled (replayed)", saved.asked()?.question),
    })
}

fn tell_other(record: &Record, history: &History) -> Option<String> {
    Some(match &record.event {
        Event::End { exit, finished: true, .. } => {
            format!("ended with exit {exit}: the run has finished")
        }
        Event::End { exit, .. } => format!("ended with exit {exit}"),
        Event::Open(open) if open.asker.is_none() => {
            format!("{} is left open, as ticket {}", open.asked.question, open.ticket)
        }
        Event::Unsaved { asked, why: Unsaved::Secret | Unsaved::EmptySecret } => {
            format!("{} was answered with a secret, which is not saved", asked.question)
        }
        Event::Posted(posting) => {
            format!("{} is posted as {}", posting.asked.question, posting.comment.url())
        }
        Event::Invalidate { reason: Invalidation::Forgotten, .. } => {
            let subject = |slot: &_| history.get(*slot)?.record.subject();
            let subjects: Vec<_> = record.invalidates.iter().filter_map(subject).collect();
            format!("forgotten: {}", subjects.join(", "))
        }
        _ => return None,
    })
}
