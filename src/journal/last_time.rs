//! The answers of earlier runs, with which prompts start under `ask run --again`.

use std::collections::HashMap;

use super::record::{Answer, Event};
use super::{Attempt, History};
use crate::error::Result;

/// For each id or text, the answer of each turn.
#[derive(Default)]
pub struct LastTime(HashMap<String, HashMap<u64, Answer>>);

impl LastTime {
    /// Reads the newest earlier run. If that is unfinished, the one before it fills the gaps.
    pub fn read(attempt: &Attempt) -> Result<Self> {
        let runs = attempt.run.store().runs_named(&attempt.token.name)?;
        let mut found = Self::default();
        for run in runs.iter().skip_while(|run| **run != attempt.run).skip(1) {
            let Some(Ok(history)) = run.snapshot()?.map(|snapshot| snapshot.history) else {
                continue;
            };
            for (name, answers) in Self::of(&history).0 {
                found.0.entry(name).or_insert(answers);
            }
            if history.finished && !found.0.is_empty() {
                break;
            }
        }
        Ok(found)
    }

    fn of(history: &History) -> Self {
        let (mut found, mut has_gone_back) = (Self::default(), false);
        for record in history.records() {
            has_gone_back |= matches!(record.event, Event::Cancel { .. });
            let Some(answer) = record.answer().filter(|_| history.is_current(record)) else {
                continue;
            };
            let turns = found.0.entry(answer.asked.name().to_owned()).or_default();
            // After a Back key, the answer corrects the earlier one.
            let turn = if has_gone_back { 1 } else { answer.asked.turn };
            turns.insert(turn, answer.clone());
        }
        found
    }

    /// The items of a loop may come in another order now, so there the text tells them apart. Keys
    /// cannot, since their digests differ from run to run.
    pub fn answer(&self, name: &str, text: &str, turn: u64) -> Option<&Answer> {
        let turns = self.0.get(name)?;
        let mut same_text = turns.values().filter(|answer| answer.asked.question == text);
        match (same_text.next(), same_text.next()) {
            (Some(only), None) if turns.len() > 1 => Some(only),
            _ if turns.len() == 1 => turns.get(&turn),
            _ => turns.get(&turn).filter(|it| it.asked.question == text && !it.asked.has_key),
        }
    }
}
