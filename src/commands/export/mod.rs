//! `ask export`.
//!
//! An answers file knows a question only by its name and its turn, which is less than its identity. So
//! a yes is only exported where it cannot reach a question that was refused or that is left out.

mod adopted;
mod template;

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value as Json, json};

use crate::cli::runs::ExportArgs;
use crate::command_support::Invocation;
use crate::command_support::listing::print_text;
use crate::error::{Context, Exit, Result};
use crate::journal::record::{Asked, Event, Record, Slot};
use crate::journal::{History, dialogue, earlier};
use crate::question::{Author, KindName};
use crate::text::secrets::MASK;

/// Guards against a huge number in a damaged journal. An answers file could not hold more.
const MOST_TURNS: u64 = 1 << 21;

/// A question, at the turn that it has in an attempt that skips no step.
struct Asking<'a> {
    asked: &'a Asked,
    turn: usize,
}

pub fn run(args: &ExportArgs) -> Result<Exit> {
    let snapshot = Invocation::read()?.find_run(&args.which)?;
    let history = snapshot.history()?;
    let dialogue = dialogue::latest(history);
    adopted::check_complete(&dialogue, args.partial)?;
    let mut file = answers_file(history);
    for (name, entry) in adopted::entries(history, &dialogue, snapshot.run.salt()) {
        // Each of the two has counted only its own turns.
        if file.shift_remove(&name).is_none() {
            file.insert(name, entry);
        }
    }
    if args.template {
        return print_text(template::write(history, file, &left_out(history)));
    }
    print_text(serde_json::to_string_pretty(&file).or_failed("write JSON")? + "\n")
}

fn answers_file(history: &History) -> Map<String, Json> {
    let askings = askings(history);
    let mut withheld: HashSet<_> =
        history.unanswered().iter().map(|open| open.asked.slot).collect();
    withheld.extend(earlier::lapsed(history).into_iter().map(|(slot, _)| slot));
    // For each name and turn, the slots that have been there, in order.
    let mut turns = HashMap::<&str, Vec<Vec<Slot>>>::new();
    for Asking { asked, turn } in &askings {
        let turns = turns.entry(asked.name()).or_default();
        turns.resize(turns.len().max(*turn), Vec::new());
        turns[turn - 1].push(asked.slot);
    }

    let values_without = |withheld: &HashSet<Slot>| -> Values {
        let values = |turns: &Vec<Vec<Slot>>| {
            turns.iter().map(|slots| value_for(history, slots, withheld)).collect()
        };
        turns.iter().map(|(name, turns)| (*name, values(turns))).collect()
    };
    withheld.extend(given_for_other_answers(history, &values_without(&withheld)));
    let mut values_by_name = values_without(&withheld);
    for name in left_out(history) {
        values_by_name.remove(name);
    }

    let mut file = Map::new();
    for name in askings.iter().map(|asking| asking.asked.name()) {
        let Some(mut values) = values_by_name.remove(name) else { continue };
        if values.iter().any(|value| !value.is_null()) {
            let value =
                if values.len() == 1 { values.remove(0) } else { json!({ "each": values }) };
            file.insert(name.to_owned(), value);
        }
    }
    // Without an entry under its id, a question would fall back on the one under its text.
    for Asking { asked, .. } in &askings {
        if let Some(id) = &asked.id
            && file.contains_key(&asked.question)
        {
            file.entry(id).or_insert(Json::Null);
        }
    }
    file
}

/// Returns the names that the latest attempt to come to their form did not ask for, because of `when`.
fn left_out(history: &History) -> HashSet<&str> {
    let (mut left_out, mut asked_in_attempt) = (HashSet::new(), HashSet::new());
    for record in history.records() {
        let asked = match &record.event {
            Event::Attempt { .. } => {
                asked_in_attempt.clear();
                None
            }
            Event::LeftOut { name } if !asked_in_attempt.contains(name.as_str()) => {
                left_out.insert(name.as_str());
                None
            }
            Event::Replay { slot, .. } => history.get(*slot).and_then(|saved| saved.record.asked()),
            _ => record.asked(),
        };
        if let Some(asked) = asked {
            asked_in_attempt.insert(asked.name());
            left_out.remove(asked.name());
        }
    }
    left_out
}

/// The value for each turn of each name.
type Values<'a> = HashMap<&'a str, Vec<Json>>;

/// Returns the slots whose last attempt received an answer other than the exported one. A yes among
/// them was not given for the exported answers.
fn given_for_other_answers(history: &History, exported: &Values) -> Vec<Slot> {
    let exported_pairs: HashSet<_> =
        exported.iter().flat_map(|(name, values)| values.iter().map(|it| (*name, it))).collect();
    let differs = |record: &Record| {
        let Some((answer, value)) = record.answer().zip(exported_value(record)) else {
            return false;
        };
        let name = answer.asked.name();
        !answer.reply.is_yes()
            && !exported_pairs.contains(&(name, &value))
            && !exported_pairs.contains(&(name, &Json::Null))
    };
    let mut last_attempt_differs = HashMap::new();
    for attempt in &history.attempts {
        let records =
            attempt.received.iter().chain(&attempt.remote_answers).map(|&it| history.record(it));
        let has_other_answer = records.clone().any(differs);
        last_attempt_differs.extend(records.filter_map(|it| Some((it.slot()?, has_other_answer))));
    }
    last_attempt_differs.into_iter().filter_map(|(slot, differs)| differs.then_some(slot)).collect()
}

/// Returns the value for one turn of a name, given all questions that have had that turn. A yes in
/// one of the `withheld` slots is left out.
fn value_for(history: &History, slots: &[Slot], withheld: &HashSet<Slot>) -> Json {
    let current = slots
        .iter()
        .rev()
        .filter_map(|&slot| history.get(slot))
        .filter(|it| it.invalidation.is_none());
    let Some((record, value)) =
        current.map(|it| it.record).find_map(|it| Some((it, exported_value(it)?)))
    else {
        return Json::Null;
    };
    if !record.answer().is_some_and(|answer| answer.reply.is_yes()) {
        return value;
    }
    let answers =
        || slots.iter().map(|&slot| history.get(slot).and_then(|saved| saved.record.answer()));
    if answers().flatten().any(|answer| answer.reply.is_no()) {
        return false.into();
    }
    let is_safe = answers()
        .all(|answer| answer.is_some_and(|it| it.reply.is_yes() && is_exported(&it.asked)));
    if is_safe && !slots.iter().any(|slot| withheld.contains(slot)) { value } else { Json::Null }
}

fn is_exported(asked: &Asked) -> bool {
    asked.cache && asked.kind != KindName::Gate && asked.author == Author::Script
}

fn exported_value(record: &Record) -> Option<Json> {
    match &record.event {
        Event::Cancel { .. } => Some(json!({"cancelled": true})),
        // Left out, this no would give way to the default.
        Event::Answer(answer) if answer.reply.is_no() && answer.asked.defaults_to_yes => {
            Some(false.into())
        }
        Event::Answer(answer) if is_exported(&answer.asked) => Some(match &answer.asked.phrase {
            Some(phrase) if answer.reply.is_yes() => {
                json!((!phrase.contains(MASK)).then_some(phrase)?)
            }
            _ => json!(answer.whole_reply(None)?.value),
        }),
        _ => None,
    }
}

/// Lists every time that a question was asked, whether or not it was answered. A resumed attempt
/// does not count the questions inside the `--once` steps that it skips, so those are added.
fn askings(history: &History) -> Vec<Asking<'_>> {
    let (mut askings, mut finished, mut skipped) =
        (Vec::<Asking>::new(), HashSet::new(), HashMap::new());
    for record in history.records() {
        record.invalidates.iter().for_each(|slot| _ = finished.remove(slot));
        let asked_and_turn = match &record.event {
            Event::StepEnd(end) if end.outcome.is_success() => {
                finished.extend(end.step.slot);
                None
            }
            Event::Attempt { .. } => {
                let is_inside =
                    |asked: &&Asked| asked.within.iter().any(|step| finished.contains(step));
                let inside = askings.iter().map(|asking| asking.asked).filter(is_inside);
                let inside: HashMap<_, _> =
                    inside.map(|asked| (asked.slot, asked.name())).collect();
                skipped.clear();
                inside.into_values().for_each(|name| *skipped.entry(name).or_insert(0) += 1);
                None
            }
            Event::Replay { slot, turn } => {
                history.get(*slot).and_then(|it| it.record.asked()).zip(*turn)
            }
            Event::Draft { .. } | Event::Posted(_) => None,
            _ => record.asked().map(|asked| (asked, asked.turn)),
        };
        let asked_and_turn = asked_and_turn.filter(|(asked, _)| asked.adopted.is_none());
        askings.extend(asked_and_turn.map(|(asked, turn)| {
            let before = skipped.get(asked.name()).copied().unwrap_or(0);
            Asking { asked, turn: before + turn.clamp(1, MOST_TURNS) as usize }
        }));
    }
    askings
}
