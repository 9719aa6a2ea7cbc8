//! Exports the answers of an adopted script. Each is used once, and says what it was given for.

use serde_json::{Map, Value as Json, json};

use crate::error::{Error, Result};
use crate::journal::History;
use crate::journal::dialogue::{Dialogue, Ending, Exchange};
use crate::journal::record::Unsaved;
use crate::resume::Invalidation;
use crate::system::notes;
use crate::text::quoted;

pub fn check_complete(dialogue: &Dialogue, may_be_partial: bool) -> Result<()> {
    // Piped lines are not saved, so in a loop the later answers would go to the earlier `read`s.
    let follows_piped_line = dialogue.exchanges.iter().any(|Exchange { asked, .. }| {
        asked.adopted.as_ref().is_some_and(|it| it.is_read) && asked.follows_keys()
    });
    let cause = if dialogue.has_foreign_keys {
        "the export is incomplete: keys were typed to a program that ask does not cover"
    } else if follows_piped_line {
        "the export is incomplete: some answers were piped into the script, and those are not saved"
    } else {
        return Ok(());
    };
    if !may_be_partial {
        return Err(Error::invalid(cause)
            .hint("unattended, the script would go on without those answers, or stop")
            .hint("ask export --partial prints the other answers"));
    }
    notes::warn(cause);
    Ok(())
}

/// Returns an entry for each text, and names the secrets that are left out.
pub fn entries(history: &History, dialogue: &Dialogue) -> Map<String, Json> {
    let mut entries = Map::new();
    for exchange in &dialogue.exchanges {
        let Some(answer) = describe(history, exchange) else { continue };
        let name = exchange.asked.name();
        let entry = entries.entry(name).or_insert_with(|| json!({"each": []}));
        if let Json::Array(answers) = &mut entry["each"] {
            answers.push(answer.into());
        }
        if let Ending::Unsaved(Unsaved::Secret) = exchange.ending {
            notes::warn(format!(
                "the secret {} is left out: write it in place of null",
                quoted(name)
            ));
        }
    }
    entries
}

fn describe(history: &History, exchange: &Exchange) -> Option<Map<String, Json>> {
    let invalidation = history.get(exchange.asked.slot).and_then(|saved| saved.invalidation);
    let is_forgotten = matches!(
        invalidation,
        Some(Invalidation::Forgotten | Invalidation::EarlierAnswerForgotten)
    );
    let mut fields = match exchange.ending {
        Ending::Open => return None,
        Ending::Answered(_) | Ending::Cancelled if is_forgotten => vec![("value", Json::Null)],
        Ending::Answered(answer) => {
            let label = match &answer.labels[..] {
                [] => None,
                [only] => Some(("label", json!(only))),
                several => Some(("label", json!(several))),
            };
            [("value", json!(answer.reply.value))].into_iter().chain(label).collect()
        }
        Ending::Cancelled => vec![("cancelled", true.into())],
        Ending::Unsaved(Unsaved::Secret | Unsaved::MissingSecret) => {
            vec![("value", Json::Null), ("secret", true.into())]
        }
        Ending::Unsaved(Unsaved::EmptySecret) => {
            vec![("value", "".into()), ("secret", true.into())]
        }
        Ending::Unsaved(Unsaved::TimedOut) => vec![("value", Json::Null)],
    };
    let adopted = exchange.asked.adopted.as_ref()?;
    let texts = [
        ("title", &adopted.title),
        ("backtitle", &adopted.backtitle),
        ("message", &adopted.message),
    ];
    let shown = texts.into_iter().filter(|(_, text)| !text.is_empty());
    fields.extend(shown.map(|(name, text)| (name, json!(text))));
    // Alone, `"cancelled"` would be an Esc for any question of this text.
    if let [("cancelled", _)] = fields[..] {
        fields.push(("title", "".into()));
    }
    Some(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}
