//! Exports the answers of an adopted script. Each is used once, and says what it was given for.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Map, Value as Json, json};

use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::journal::History;
use crate::journal::dialogue::{Dialogue, Ending, Exchange};
use crate::journal::record::{Answer, Unsaved};
use crate::question::text_digest;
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
pub fn entries(history: &History, dialogue: &Dialogue, run_salt: Digest) -> Map<String, Json> {
    let (mut entries, told_apart) = (Map::new(), names_that_go_by_line(dialogue));
    for exchange in &dialogue.exchanges {
        let Some(mut answer) = describe(history, exchange, run_salt) else { continue };
        let name = exchange.asked.name();
        if let Some(line) = line_before(exchange).filter(|_| told_apart.contains(name)) {
            answer.insert("after".to_owned(), line.into());
        }
        let entry = entries.entry(name).or_insert_with(|| json!({"each": []}));
        if let Json::Array(answers) = &mut entry["each"] {
            answers.push(answer.into());
        }
        let left_out = match exchange.ending {
            Ending::Unsaved(Unsaved::Secret) => format!("the secret {} is", quoted(name)),
            Ending::Answered(answer) if answer.whole_reply(None).is_none() => {
                format!("the answer to {} holds a secret, so it is", quoted(name))
            }
            _ => continue,
        };
        notes::warn(format!("{left_out} left out: write it in place of null"));
    }
    for name in names_told_apart_only_by_order(dialogue) {
        notes::warn(format!(
            "{} has a yes and a no after the same line, so only their order tells them apart",
            quoted(name)
        ));
    }
    entries
}

fn names_told_apart_only_by_order<'a>(dialogue: &Dialogue<'a>) -> BTreeSet<&'a str> {
    let places = |is_wanted: fn(&Answer) -> bool| -> HashSet<_> {
        let has_it =
            |it: &&Exchange| matches!(it.ending, Ending::Answered(answer) if is_wanted(answer));
        let wanted = dialogue.exchanges.iter().filter(has_it);
        wanted
            .filter_map(|it| {
                Some((it.asked.name(), line_before(it)?, &it.asked.adopted.as_ref()?.message))
            })
            .collect()
    };
    let yeses = places(|it| it.is_approval() && !it.is_no());
    yeses.intersection(&places(Answer::is_no)).map(|(name, ..)| *name).collect()
}

fn line_before<'a>(exchange: &Exchange<'a>) -> Option<&'a str> {
    exchange.asked.adopted.as_ref()?.after.first().map(String::as_str)
}

/// Returns the questions whose answers say which line they came after: those with a yes, and those that
/// were asked after different lines. Any other should not depend on text that varies between machines.
fn names_that_go_by_line<'a>(dialogue: &Dialogue<'a>) -> HashSet<&'a str> {
    let mut first_lines = HashMap::new();
    let mut goes_by_line = |exchange: &Exchange<'a>| {
        let (asked, line) = (exchange.asked, line_before(exchange));
        let is_yes = match (exchange.ending, &asked.adopted) {
            (Ending::Answered(answer), Some(it)) => it.agrees(&asked.question, &answer.reply.value),
            _ => false,
        };
        *first_lines.entry(asked.name()).or_insert(line) != line || is_yes
    };
    dialogue.exchanges.iter().filter(|it| goes_by_line(it)).map(|it| it.asked.name()).collect()
}

fn describe(history: &History, exchange: &Exchange, run_salt: Digest) -> Option<Map<String, Json>> {
    let invalidation = history.get(exchange.asked.slot).and_then(|saved| saved.invalidation);
    let is_forgotten = matches!(
        invalidation,
        Some(Invalidation::Forgotten | Invalidation::EarlierAnswerForgotten)
    );
    let mut fields = match exchange.ending {
        Ending::Open => return None,
        Ending::Answered(_) | Ending::Cancelled if is_forgotten => vec![("value", Json::Null)],
        Ending::Answered(answer) => match answer.whole_reply(None) {
            None => vec![("value", Json::Null)],
            Some(reply) => {
                let label = match &answer.labels[..] {
                    [] => None,
                    [only] => Some(("label", json!(only))),
                    several => Some(("label", json!(several))),
                };
                let value = json!(reply.value);
                let initial = answer.is_initial.then(|| ("initial", value.clone()));
                [("value", value)].into_iter().chain(label).chain(initial).collect()
            }
        },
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
        // Formats 1 to 3 have its text.
        ("message", &text_digest::of(&adopted.message, run_salt)),
    ];
    let shown = texts.into_iter().filter(|(_, text)| !text.is_empty());
    fields.extend(shown.map(|(name, text)| (name, json!(text))));
    // Alone, `"cancelled"` would be an Esc for any question of this text.
    if let [("cancelled", _)] = fields[..] {
        fields.push(("title", "".into()));
    }
    Some(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}
