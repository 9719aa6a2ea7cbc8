//! Answers that the caller supplies: a variable, a file, or a line of stdin.

use std::env;

use crate::error::Result;
use crate::journal::{Attempt, Counter};
use crate::question::answers_file::{AnswersFile, Entry};
use crate::question::{Bytes, Given, Question};
use crate::system::wait_limits::WaitLimits;

#[derive(Default)]
pub struct Supplied {
    pub file: Option<AnswersFile>,
    /// `--stdin`.
    pub stdin: bool,
}

pub(super) struct Offer {
    pub given: Given,
    /// The variable, or the file and line.
    pub origin: String,
}

/// Whether looking at a source uses up the question's turn at an `each`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Peek,
    Take,
}

impl Supplied {
    pub(super) fn offer(
        &self,
        question: &Question,
        line: Option<&Bytes>,
        (attempt, wait_limits): (Option<&Attempt>, WaitLimits),
        look: Look,
    ) -> Result<Option<Offer>> {
        // Counted even if the variable wins, so that an `each` stays in step.
        let entry = self.file.as_ref().and_then(|file| file.entry_for(question));
        let mut turn = None;
        if let (Some(Entry { key, .. }), Some(attempt)) = (entry, attempt)
            && let Some(mut ledger) = attempt.ledger(wait_limits)?
        {
            turn = Some(match look {
                Look::Peek => ledger.count(Counter::Matched(key))? + 1,
                Look::Take => ledger.bump(Counter::Matched(key))?,
            });
        }
        // Empty is how CI passes a secret that was never set.
        if let Some(origin) = question.variable()
            && let Some(value) = env::var_os(&origin).filter(|value| !value.is_empty())
        {
            return Ok(Some(Offer { given: Given::Lines(value.into()), origin }));
        }
        if let (Some(file), Some(entry)) = (&self.file, entry)
            && let Some((given, origin)) = file.value(entry, turn)?
        {
            return Ok(Some(Offer { given, origin }));
        }
        Ok(line.map(|line| Offer {
            given: Given::One(line.clone()),
            origin: "the line on stdin".to_owned(),
        }))
    }
}
