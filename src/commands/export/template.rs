//! `ask export --template`.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Map, Value as Json};

use crate::formats::template::{self, TemplateEntry};
use crate::journal::History;
use crate::journal::record::{Event, Unsaved};
use crate::question::{Author, Offer};
use crate::system::secrets;

/// Describes every question of the run, in the order in which they came, with its exported value.
pub fn write(history: &History, mut values: Map<String, Json>, left_out: &HashSet<&str>) -> String {
    let (mut entries, mut positions) = (Vec::<TemplateEntry>::new(), HashMap::new());
    let mut texts = HashMap::<_, BTreeMap<_, _>>::new();
    for record in history.records() {
        let (asked, offer, is_secret) = match &record.event {
            Event::Answer(answer) => (&answer.asked, answer.offer.clone(), false),
            Event::Open(open) => (&open.asked, open.spec.offer(&secrets::known()), false),
            Event::Cancel { asked } => (&**asked, Offer::default(), false),
            Event::Unsaved { asked, why } => {
                (&**asked, Offer::default(), *why != Unsaved::TimedOut)
            }
            _ => continue,
        };
        if asked.author == Author::Ask || left_out.contains(asked.name()) {
            continue;
        }
        let position = *positions.entry(asked.name()).or_insert(entries.len());
        texts.entry(position).or_default().insert(asked.turn, &asked.question);
        if position == entries.len() {
            entries.push(TemplateEntry {
                id: asked.id.as_deref(),
                question: asked.question.clone(),
                kind: asked.kind,
                phrase: asked.phrase.as_deref(),
                is_secret,
                offer,
                value: values.remove(asked.name()).unwrap_or_default(),
            });
        } else if offer != Offer::default() {
            entries[position].offer = offer;
        }
    }
    // Whoever fills in a value must see which question it answers.
    for (position, turns) in texts {
        if turns.values().collect::<HashSet<_>>().len() > 1 {
            let numbered = turns.iter().map(|(turn, text)| format!("{turn}. {text}"));
            entries[position].question = numbered.collect::<Vec<_>>().join("\n");
        }
    }
    template::write(&entries)
}
