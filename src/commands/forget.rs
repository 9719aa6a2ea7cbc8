//! `ask forget`.

use crate::cli::runs::ForgetArgs;
use crate::command_support::{self, Invocation};
use crate::error::{Error, Exit, Result};
use crate::journal::record::{Event, Record, Slot};
use crate::journal::{Durability, History, Run, RunSnapshot, Saved, earlier, output};
use crate::question::{Choices, Chunk, Kind, PickCount, Question, Select};
use crate::resolve::ask_person;
use crate::system::notes;
use crate::terminal::Tty;
use crate::text::{quoted, units};

/// The most lines that list what has been forgotten.
const MOST_LISTED: usize = 100;

pub fn run(args: &ForgetArgs) -> Result<Exit> {
    let invocation = Invocation::read()?;
    let snapshot = invocation.find_run(&args.which)?;
    if args.all {
        return delete(&snapshot);
    }
    let run_name = quoted(snapshot.name());
    let Some(wanted) = args.id.as_ref().or(args.question.as_ref()).or(args.step.as_ref()) else {
        let tty = invocation
            .find_person("name what to forget: --id ID, --question TEXT or --step NAME")?;
        let items = saved_items(snapshot.history()?);
        let picked = pick(tty, &items, "Forget which?", None)?;
        let picked: Vec<_> = picked.into_iter().map(|index| items[index].slot).collect();
        if picked.is_empty() {
            return Err(Error::invalid(format!("the run {run_name} has nothing saved"))
                .hint("ask runs lists the others"));
        }
        return forget(&snapshot.run, |slot, _| picked.contains(&slot)).map(|_| Exit::SUCCESS);
    };
    let is_meant = |_, record: &Record| match (record.asked(), record.step()) {
        (Some(asked), _) => {
            args.id.is_some() && asked.id == args.id
                || args.question.as_ref() == Some(&asked.question)
        }
        (_, step) => step.is_some_and(|step| args.step.as_ref() == Some(&step.name)),
    };
    if forget(&snapshot.run, is_meant)? == 0 {
        return Err(Error::invalid(format!(
            "the run {run_name} has nothing saved for {}",
            quoted(wanted)
        ))
        .hint("ask log lists what it has"));
    }
    Ok(Exit::SUCCESS)
}

fn delete(snapshot: &RunSnapshot) -> Result<Exit> {
    let (run, name) = (&snapshot.run, quoted(snapshot.name()));
    if !run.delete(run.lock_existing()?)? {
        return Err(Error::invalid(format!("the run {name} is still running"))
            .hint("delete it once it has ended"));
    }
    run.store().sweep()?;
    output::total_size::reset(&run.store());
    notes::note(format!("deleted the run {name}"));
    Ok(Exit::SUCCESS)
}

/// Forgets the slots that `is_meant` selects and all that depends on them, and lists them on stderr.
/// It returns how many were selected.
pub fn forget(run: &Run, is_meant: impl Fn(Slot, &Record) -> bool) -> Result<usize> {
    // The journal is read again under the lock, since an answer may have been saved meanwhile.
    let journal = run.lock_existing()?;
    let history = journal.history()?;
    let saved = history.saved();
    let meant: Vec<_> = saved
        .iter()
        .filter(|(slot, it)| is_meant(*slot, it.record))
        .map(|(slot, _)| *slot)
        .collect();
    if meant.is_empty() {
        return Ok(0);
    }
    let record = earlier::forgetting(&history, &meant);
    journal.append(&record, Durability::Synced)?;
    drop(journal);

    let invalidated = saved
        .iter()
        .filter(|(slot, _)| record.invalidates.binary_search(slot).is_ok())
        .filter(|(_, saved)| !matches!(saved.record.event, Event::Posted(_)));
    for (slot, saved) in invalidated.clone().take(MOST_LISTED) {
        let what = saved.record.subject().unwrap_or_default();
        notes::note(match (meant.contains(slot), saved.record.step()) {
            (true, _) => format!("forgot {what}"),
            (false, Some(_)) => format!("{what} is now out of date, since it depended on that"),
            (false, None) => format!("forgot {what}, which depended on it"),
        });
    }
    if let more @ 1.. = invalidated.count().saturating_sub(MOST_LISTED) {
        notes::note(format!("and {}", units::count(more as u64, "other")));
    }
    Ok(meant.len())
}

/// A row of the list that the person picks from.
pub struct Item {
    pub slot: Slot,
    pub label: String,
    pub description: String,
}

/// Returns the saved answers and finished steps.
pub fn saved_items(history: &History) -> Vec<Item> {
    let item = |(slot, saved): (Slot, Saved<&Record>)| {
        let (label, description) = match saved.replayable().or(saved.unchecked_answer()) {
            Some(answer) => (answer.asked.question.clone(), answer.reply.value.summary()),
            None => (format!("step {}", saved.finished_step()?.step.name), "done".to_owned()),
        };
        Some(Item { slot, label, description })
    };
    history.saved().into_iter().filter_map(item).collect()
}

/// Returns the indexes of the items that the person picks. Without any items, it asks nothing.
pub fn pick(tty: Tty, items: &[Item], text: &str, multi: Option<PickCount>) -> Result<Vec<usize>> {
    if items.is_empty() {
        return Ok(Vec::new());
    }
    let mut chunk = Chunk::default();
    items
        .iter()
        .for_each(|it| chunk.push_labelled(it.label.as_bytes(), b"", it.description.as_bytes()));
    let select = Select { choices: Choices::complete(chunk), multi, ..Select::default() };
    let question = Question::new(text, Kind::Select(select));
    Ok(ask_person(&question, tty, command_support::theme()?, command_support::default_limits()?)?
        .positions)
}
