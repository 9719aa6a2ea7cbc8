//! `ask export`.

use std::collections::HashMap;

use serde_json::{Map, Value as Json, json};

use super::find_run;
use crate::cli::Environment;
use crate::cli::runs::ExportArgs;
use crate::error::{Context, Exit, Result};
use crate::journal::History;
use crate::journal::record::{Answer, Event};
use crate::question::KindName;

pub fn run(args: &ExportArgs) -> Result<Exit> {
    let survey = find_run(&Environment::read()?, &args.which)?;
    let file =
        serde_json::to_string_pretty(&answers_file(survey.history()?)).or_failed("write JSON")?;
    super::print(file + "\n")
}

fn answers_file(history: &History) -> Map<String, Json> {
    // Unanswered askings count too: one value for all would answer them as well.
    let mut turns = HashMap::<&str, usize>::new();
    for record in history.records() {
        let asked = match &record.event {
            Event::Answer(answer) => &answer.asked,
            Event::Open(open) => &open.asked,
            _ => continue,
        };
        let most = turns.entry(asked.name()).or_default();
        *most = (asked.turn as usize).max(*most);
    }
    let saved = history.saved();
    let answers = saved.iter().filter_map(|(_, saved)| saved.replayable());
    let mut file = Map::new();
    for answer in answers.filter(|answer| answer.asked.cache && answer.asked.kind != KindName::Gate)
    {
        let (name, turns) = (answer.asked.name(), turns[answer.asked.name()]);
        let entry = file.entry(name).or_insert_with(|| json!({ "each": vec![Json::Null; turns] }));
        match entry
            .get_mut("each")
            .and_then(|each| each.get_mut((answer.asked.turn as usize).wrapping_sub(1)))
        {
            Some(place) if turns > 1 => *place = supplied_form(answer),
            _ => *entry = supplied_form(answer),
        }
    }
    file
}

fn supplied_form(answer: &Answer) -> Json {
    match &answer.asked.phrase {
        Some(phrase) if answer.reply.is_yes() => json!(phrase),
        _ => json!(answer.reply.value),
    }
}
