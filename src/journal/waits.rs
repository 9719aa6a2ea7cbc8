//! Finds the times in which a script stood at a question.

use std::collections::HashMap;
use std::ops::Range;
use std::time::SystemTime;

use super::History;
use super::record::Event;

impl History {
    /// Returns from when to when each question waited for its answer.
    pub(super) fn waits(&self) -> Vec<Range<SystemTime>> {
        let (mut waiting, mut waits) = (HashMap::new(), Vec::new());
        for record in self.records() {
            let settled = match &record.event {
                Event::Open(open) if open.asker.is_some() => {
                    waiting.entry(open.asked.slot).or_insert(record.time.0);
                    None
                }
                Event::Draft { .. } | Event::Posted(_) => None,
                Event::Replay { slot, .. } | Event::Unanswered { slot, .. } => Some(*slot),
                Event::Unsaved { asked, .. } => Some(asked.slot),
                _ => record.asked().map(|asked| asked.slot),
            };
            let start = settled.and_then(|slot| waiting.remove(&slot));
            waits.extend(start.map(|start| start..record.time.0));
        }
        waits.extend(waiting.into_values().map(|start| start..SystemTime::now()));
        waits
    }
}
