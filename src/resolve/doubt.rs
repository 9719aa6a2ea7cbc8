//! A saved answer that is in doubt: showing what has changed, and Keep.

use super::changes::{Explanation, NewLines};
use super::decision::{SavedAnswer, SavedState};
use super::entry::Doubt;
use super::{Caller, Entry, Resolver, State, is_fact};
use crate::error::{Error, Failure, Result};
use crate::journal::Counter;
use crate::question::Source;
use crate::resume::{Change, Reason, Standing};

impl Resolver<'_> {
    /// Notes why a question is asked although its answer is saved.
    pub(super) fn set_reason(&mut self, index: usize, reason: Option<Reason>) -> Result<()> {
        self.entries[index].doubt = match &reason {
            Some(Reason::Changed(changes)) => self.describe(index, changes)?,
            _ => None,
        };
        self.entries[index].reason = reason;
        Ok(())
    }

    fn describe(&self, index: usize, changes: &[Change]) -> Result<Option<Doubt>> {
        let entry = &self.entries[index];
        let (Some(attempt), Some(asked)) = (&self.options.attempt, &entry.asked) else {
            return Ok(None);
        };
        let offers_keep = entry.can_be_kept
            && entry.question.confirm().is_some()
            && self.absence.is_none()
            && self.entries[..index].iter().all(has_changed_nothing);
        let Some(mut locked) = self.options.lock()? else { return Ok(None) };
        let has_new_output = changes.iter().any(|change| matches!(change, Change::Output { .. }));
        let lines = if has_new_output { locked.output_lines(asked)? } else { None };
        let reused = offers_keep.then(|| locked.ahead()).transpose()?.map(|ahead| {
            let covered =
                ahead.into_iter().filter(|it| it.slot == asked.slot || it.is_covered_by(changes));
            covered.map(|prospect| prospect.summary.to_string()).collect()
        });
        drop(locked);
        let printed = asked.context.as_ref().and_then(|context| context.printed.as_ref());
        let output = match printed.zip(lines) {
            Some((printed, lines)) => NewLines::of_output(attempt, printed, lines),
            None if has_new_output => NewLines::default(),
            None => NewLines::of_texts(&self.last_line),
        };
        Ok(Some(Doubt { explanation: Explanation::within(attempt, changes, output, None), reused }))
    }

    /// Accepts the changes that a question has shown, and replays all that they had put in doubt.
    pub(super) fn keep(&mut self, index: usize) -> Result<()> {
        self.use_waiting_remote_answers()?;
        if let entry @ Entry {
            reason: Some(Reason::Changed(changes)),
            doubt: Some(doubt),
            asked: Some(asked),
            ..
        } = &self.entries[index]
            && entry.is_open()
            && let Some(mut locked) = self.options.lock()?
        {
            let lines = locked.output_lines(asked)?;
            locked.keep(changes, lines, &doubt.explanation.summary())?;
        }
        self.reconsider()
    }

    /// Looks again at the open questions after a Keep, which may have been pressed in another branch.
    pub(super) fn reconsider(&mut self) -> Result<()> {
        if self.caller == Caller::Step {
            return Err(Error::new(Failure::Dismissed, "the step may have been decided on"));
        }
        for index in 0..self.entries.len() {
            let entry = &mut self.entries[index];
            if let Some((mut locked, asked)) = self.options.lock()?.zip(entry.asked.as_ref())
                && entry.is_open()
            {
                entry.decisions = locked.state.count(Counter::Decisions)?;
                let found = if entry.can_be_kept { locked.unkept_changes(asked)? } else { None };
                drop(locked);
                if let Some((answer, changes)) = found
                    && self.entries[..index].iter().all(has_changed_nothing)
                {
                    let standing = Standing { changes, ..Standing::default() };
                    let saved =
                        SavedState::Found(Box::new(SavedAnswer { answer: Some(answer), standing }));
                    self.entries[index].was_kept = true;
                    self.carry_out(index, self.sources_with(index, saved))?;
                }
            }
        }
        self.advance()
    }
}

/// The questions of a form are judged before any of them is shown. An answer that is given after
/// that may be a change for the later ones, which Keep must not cover.
fn has_changed_nothing(entry: &Entry) -> bool {
    match &entry.state {
        _ if !is_fact(entry.question) => true,
        State::Answered(resolved) => resolved.replayed || resolved.source == Source::Supplied,
        State::Skipped => true,
        State::NotReached { .. } | State::Open | State::Cancelled => false,
    }
}
