//! The comments and messages of a run that still ask a question.

use std::collections::HashMap;

use super::record::{Event, Posting, Record, Slot};
use super::{Durability, History, Run};
use crate::digest::Digest;
use crate::error::Result;

pub struct Outstanding<'a> {
    pub record: &'a Record,
    /// The last attempt has posted it or taken it up.
    pub is_of_last_attempt: bool,
}

impl Run {
    /// Notes that the comment or the message with this code no longer asks. With the slot of its
    /// posting, no later attempt takes it up again either.
    pub fn note_withdrawn(&self, code: &str, posting: Option<Slot>) -> Result<()> {
        let record = Record::invalidating(
            Event::Withdrawn { code: code.to_owned() },
            Vec::from_iter(posting),
        );
        self.lock_existing()?.append(&record, Durability::Buffered)
    }
}

impl History {
    /// Returns the latest record of each that has not been withdrawn, oldest first.
    pub(super) fn outstanding(&self) -> Vec<Outstanding<'_>> {
        let mut latest = HashMap::new();
        for (number, record) in self.records().enumerate() {
            match &record.event {
                Event::Posted(posting) => latest.insert(posting.comment.code.clone(), number),
                Event::Announced { code, .. } => latest.insert(code.to_string(), number),
                Event::Withdrawn { code } => latest.remove(code),
                _ => None,
            };
        }
        let start = self.attempts.last().map_or(0, |attempt| attempt.start);
        let mut numbers: Vec<_> = latest.into_values().collect();
        numbers.sort_unstable();
        let describe = |number| Outstanding {
            record: self.record(number),
            is_of_last_attempt: number > start,
        };
        numbers.into_iter().map(describe).collect()
    }

    pub fn outstanding_postings(&self) -> Vec<(&Posting, Outstanding<'_>)> {
        let postings = self.outstanding().into_iter().filter_map(|it| match &it.record.event {
            Event::Posted(posting) => Some((&**posting, it)),
            _ => None,
        });
        postings.collect()
    }

    /// Returns the code and the text of each question that a killed attempt has left on a topic.
    pub fn abandoned_announcements(&self, wanted: Digest) -> Vec<(Digest, &str)> {
        let earlier = self.outstanding().into_iter().filter(|it| !it.is_of_last_attempt);
        let announced = earlier.filter_map(|it| match &it.record.event {
            Event::Announced { topic, code, question } if *topic == wanted => {
                Some((*code, &**question))
            }
            _ => None,
        });
        announced.collect()
    }
}
