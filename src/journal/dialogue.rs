//! The questions of an adopted script, in the order in which each attempt has asked them.

use std::collections::HashMap;

use super::History;
use super::record::{Answer, Asked, Event, Record, Slot, Unsaved};
use crate::digest::Digest;
use crate::question::{KindName, Value};
use crate::resume::rounds::{Button, Page};

#[derive(Default)]
pub struct Dialogue<'a> {
    pub exchanges: Vec<Exchange<'a>>,
    /// A program that `ask` does not cover has been answered by hand.
    pub has_foreign_keys: bool,
}

#[derive(Clone, Copy)]
pub struct Exchange<'a> {
    pub asked: &'a Asked,
    pub ending: Ending<'a>,
    is_replay: bool,
}

#[derive(Clone, Copy)]
pub enum Ending<'a> {
    Answered(&'a Answer),
    Cancelled,
    Unsaved(Unsaved),
    /// It was interrupted, or nobody was there.
    Open,
}

impl<'a> Exchange<'a> {
    fn of(record: &'a Record) -> Option<Self> {
        let (asked, ending) = match &record.event {
            Event::Answer(answer) => (&answer.asked, Ending::Answered(answer)),
            Event::Cancel { asked } => (&**asked, Ending::Cancelled),
            Event::Unsaved { asked, why: Unsaved::MissingSecret } => (&**asked, Ending::Open),
            Event::Unsaved { asked, why } => (&**asked, Ending::Unsaved(*why)),
            Event::Open(open) => (&open.asked, Ending::Open),
            _ => return None,
        };
        asked.adopted.is_some().then_some(Self { asked, ending, is_replay: false })
    }

    fn is_new_answer(&self) -> bool {
        !self.is_replay && matches!(self.ending, Ending::Answered(_) | Ending::Cancelled)
    }

    /// Says whether a person has picked one item of a list.
    fn is_menu_choice(&self) -> bool {
        let Ending::Answered(answer) = self.ending else { return false };
        let is_listed = self.asked.kind == KindName::Select || !answer.labels.is_empty();
        is_listed && matches!(answer.reply.value, Value::Text(_)) && answer.is_from_person()
    }

    fn as_page(&self) -> Page {
        let Asked { slot, question, adopted, .. } = self.asked;
        Page {
            slot: *slot,
            name: Digest::of_value((question, adopted.as_ref().map(|adopted| &adopted.title))),
            printed: self.asked.printed(),
            is_new_answer: self.is_new_answer(),
            button: match self.ending {
                Ending::Answered(_) if self.is_menu_choice() => Button::MenuItem,
                Ending::Answered(answer) if answer.reply.is_no() => Button::No,
                Ending::Answered(_) | Ending::Unsaved(_) => Button::Other,
                Ending::Cancelled => Button::Cancel,
                Ending::Open => Button::None,
            },
        }
    }
}

fn dialogues(history: &History) -> Vec<Dialogue<'_>> {
    let mut dialogues = Vec::<Dialogue>::new();
    let (mut saved, mut positions) = (HashMap::<Slot, Exchange>::new(), HashMap::new());
    for record in history.records() {
        if let Event::Attempt { .. } = record.event {
            dialogues.push(Dialogue::default());
            positions.clear();
        }
        let Some(dialogue) = dialogues.last_mut() else { continue };
        let exchange = match &record.event {
            Event::Replay { slot, .. } => {
                saved.get(slot).map(|&earlier| Exchange { is_replay: true, ..earlier })
            }
            _ => Exchange::of(record),
        };
        dialogue.has_foreign_keys |= matches!(record.event, Event::ForeignKeys);
        let Some(exchange) = exchange else { continue };
        if exchange.is_new_answer() {
            saved.insert(exchange.asked.slot, exchange);
        }
        // A question that is open first and then answered has several records.
        match positions.get(&exchange.asked.slot) {
            Some(&position) => {
                let earlier: &mut Exchange = &mut dialogue.exchanges[position];
                if let Ending::Open = earlier.ending {
                    *earlier = exchange;
                }
            }
            None => {
                positions.insert(exchange.asked.slot, dialogue.exchanges.len());
                dialogue.exchanges.push(exchange);
            }
        }
    }
    dialogues
}

/// Returns the last attempt, unless that has only replayed a part of the one before it. The answers
/// of two attempts are never mixed, since they may have taken different ways through the script.
pub fn latest(history: &History) -> Dialogue<'_> {
    let answered = |dialogue: &Dialogue| {
        dialogue.exchanges.iter().filter(|it| !matches!(it.ending, Ending::Open)).count()
    };
    dialogues(history).into_iter().fold(Dialogue::default(), |earlier, mut later| {
        if later.exchanges.iter().any(Exchange::is_new_answer) {
            return later;
        }
        // Without a person, the other program has not been answered at all.
        later.has_foreign_keys |= earlier.has_foreign_keys;
        if answered(&later) >= answered(&earlier) { later } else { earlier }
    })
}

/// Returns the questions of each attempt as the rule for the rounds of a menu sees them.
pub fn pages(history: &History) -> Vec<Vec<Page>> {
    let pages = |dialogue: Dialogue| dialogue.exchanges.iter().map(Exchange::as_page).collect();
    dialogues(history).into_iter().map(pages).collect()
}
