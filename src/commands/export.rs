//! `ask export`.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value as Json, json};

use super::find_run;
use crate::cli::Environment;
use crate::cli::runs::ExportArgs;
use crate::error::{Context, Exit, Result};
use crate::journal::History;
use crate::journal::record::{Answer, Asked, Event, Record};
use crate::question::KindName;

/// Guards against a number in a damaged journal; an answers file could not hold more.
const MOST_TURNS: u64 = 1 << 21;

pub fn run(args: &ExportArgs) -> Result<Exit> {
    let survey = find_run(&Environment::read()?, &args.which)?;
    let file =
        serde_json::to_string_pretty(&answers_file(survey.history()?)).or_failed("write JSON")?;
    super::print(file + "\n")
}

fn answers_file(history: &History) -> Map<String, Json> {
    let mut values = Vec::new();
    // Unanswered askings count too: one value for all would answer them as well.
    let mut turns = HashMap::<&str, usize>::new();
    for (record, asked, turn) in askings(history) {
        let most = turns.entry(asked.name()).or_default();
        *most = turn.max(*most);

        if asked.cache && asked.kind != KindName::Gate && history.is_standing(record) {
            values
                .extend(record.answer().map(|answer| (asked.name(), turn, supplied_form(answer))));
        }
    }
    let mut file = Map::new();
    for (name, turn, value) in values {
        match turns[name] {
            1 => _ = file.insert(name.to_owned(), value),
            turns => {
                file.entry(name).or_insert_with(|| json!({ "each": vec![Json::Null; turns] }))["each"]
                    [turn - 1] = value
            }
        }
    }
    file
}

/// Each record about a question, with the turn that it has in an attempt that skips nothing. A
/// resumed attempt does not count the questions inside the `--once` steps that it skips.
fn askings(history: &History) -> Vec<(&Record, &Asked, usize)> {
    let (mut askings, mut done, mut skipped) =
        (Vec::<(&Record, &Asked, usize)>::new(), HashSet::new(), HashMap::new());
    for record in history.records() {
        record.drops.iter().for_each(|slot| _ = done.remove(slot));
        match &record.event {
            Event::Step(end) if end.outcome.is_success() => done.extend(end.step.slot),
            Event::Attempt => {
                let inside = askings
                    .iter()
                    .filter(|(_, asked, _)| asked.within.iter().any(|step| done.contains(step)));
                let inside: HashMap<_, _> =
                    inside.map(|(_, asked, _)| (asked.slot, asked.name())).collect();
                skipped.clear();
                inside.into_values().for_each(|name| *skipped.entry(name).or_insert(0) += 1);
            }
            _ => askings.extend(record.asked().map(|asked| {
                let before = skipped.get(asked.name()).copied().unwrap_or(0);
                (record, asked, before + asked.turn.clamp(1, MOST_TURNS) as usize)
            })),
        }
    }
    askings
}

fn supplied_form(answer: &Answer) -> Json {
    match &answer.asked.phrase {
        Some(phrase) if answer.reply.is_yes() => json!(phrase),
        _ => json!(answer.reply.value),
    }
}
