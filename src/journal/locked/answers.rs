//! Counting questions, and saving and replaying their answers.

use super::{LockedAttempt, StepOutputs};
use crate::error::Result;
use crate::journal::attempt_state::{Counter, Flag, Pointer, SituationSet};
use crate::journal::invalidation::change_of;
use crate::journal::record::{Answer, Asked, Event, Invalidation, Record, Slot};
use crate::journal::record::{draft_slot, slot_of, unchecked_slot};
use crate::journal::situation::{Fact, digest_of_value};
use crate::journal::{Durability, Saved};
use crate::question::{Author, Question, Reply};

impl LockedAttempt<'_> {
    /// Describes the question as it would be counted if it were asked now.
    pub fn peek(&self, question: &Question, outputs: &StepOutputs) -> Result<Asked> {
        let key = question.key(self.attempt.token.scope);
        let occurrence = self.state.count(Counter::Occurrence(key))? + 1;
        let depends_on_outputs = question.can_approve() && question.local.declared_key.is_none();
        Ok(Asked {
            slot: slot_of(key, occurrence),
            key: Some(key),
            kind: question.kind_name(),
            id: question.id.clone(),
            question: question.text.clone(),
            phrase: question.phrase().map(str::to_owned),
            occurrence,
            turn: self.state.count(Counter::Turn(question.name()))? + 1,
            cache: !question.local.no_cache,
            author: question.local.author,
            defaults_to_yes: question.defaults_to_yes(),
            is_always_approval: question.local.is_always_approval,
            within: self.attempt.token.within(),
            step_outputs: if depends_on_outputs { outputs.clone() } else { StepOutputs::new() },
        })
    }

    /// Counts the question as asked.
    pub fn claim(&mut self, question: &Question, outputs: &StepOutputs) -> Result<Asked> {
        let asked = self.peek(question, outputs)?;
        asked
            .key
            .map(|key| self.state.set_count(Counter::Occurrence(key), asked.occurrence))
            .transpose()?;
        self.state.set_count(Counter::Turn(asked.name()), asked.turn)?;
        self.save_cancels_before(&asked)?;
        Ok(asked)
    }

    /// Returns the remote answer that waits for this slot's asker to validate it.
    pub fn unchecked_answer(&self, slot: Slot) -> Result<Option<Saved<Record>>> {
        Ok(self.saved(unchecked_slot(slot))?.filter(|saved| saved.unchecked_answer().is_some()))
    }

    /// Returns the question that an earlier attempt has answered under the same id or text.
    pub fn similar_question(&self, asked: &Asked) -> Result<Option<Asked>> {
        for name in asked.id.iter().chain([&asked.question]) {
            if let Some(slot) = self.state.slot(Pointer::SavedUnder(name))? {
                return Ok(self.saved(slot)?.and_then(|saved| saved.record.asked().cloned()));
            }
        }
        Ok(None)
    }

    /// Saves a new answer, synced, together with all that it invalidates.
    pub fn save_answer(&mut self, answer: Answer) -> Result<()> {
        let slot = answer.asked.slot;
        let change =
            change_of(answer.asked.author, self.saved(slot)?.as_ref(), Some(&answer.reply.value));
        let unchecked = self.unchecked_answer(slot)?.map(|_| unchecked_slot(slot));
        // This comes first, because nothing may fail once the record has been written.
        self.note_answer(&answer)?;
        let record =
            Record::invalidating(Event::Answer(Box::new(answer)), unchecked.into_iter().collect());
        self.append_change(record, change)
    }

    /// Notes that the script gets an answer that is in the journal already.
    pub fn replay_answer(
        &mut self,
        asked: &Asked,
        answer: &Answer,
        validated: &Reply,
    ) -> Result<()> {
        let slot = asked.slot;
        let answer = Answer { reply: validated.clone(), ..answer.clone() };
        self.note_answer(&Answer { asked: asked.clone(), ..answer.clone() })?;
        if let Some(would_invalidate) = &answer.would_invalidate {
            let mut invalidated = vec![unchecked_slot(slot)];
            for &other in would_invalidate {
                if let Some(saved) = self.saved(other)?
                    && !self.has_reached(other, &saved.record)?
                {
                    invalidated.push(other);
                }
            }
            let accepted =
                Event::Answer(Box::new(Answer { would_invalidate: None, ..answer.clone() }));
            self.journal
                .append(&Record::invalidating(accepted, invalidated), Durability::Synced)?;
        }
        self.record_replay(slot, Some(asked.turn))?;
        if answer.asked.cache { Ok(()) } else { self.invalidate(Invalidation::Spent, vec![slot]) }
    }

    /// Invalidates a remote answer that has turned out not to be valid.
    pub fn reject(&mut self, answer: &Answer) -> Result<()> {
        let slot = answer.asked.slot;
        self.invalidate(
            Invalidation::Rejected,
            vec![if answer.is_unchecked() { unchecked_slot(slot) } else { slot }],
        )
    }

    pub(super) fn invalidate(&self, reason: Invalidation, slots: Vec<Slot>) -> Result<()> {
        self.journal.append(&Record::invalidation(reason, slots), Durability::Synced)
    }

    fn note_answer(&mut self, answer: &Answer) -> Result<()> {
        let Answer { asked, reply, .. } = answer;
        if asked.author == Author::Ask {
            return Ok(());
        }
        if answer.is_approval() {
            self.state.set(Flag::Reached(asked.slot))?;
        }
        if self.is_previous_final_no(asked.slot)? {
            self.state.set_slot(Pointer::PreviousFinalNo, None)?;
        }
        self.state.set_slot(Pointer::LatestNo, reply.is_no().then_some(asked.slot))?;

        let (name, value) = (asked.name(), digest_of_value(&reply.value));
        self.note_received(asked.slot, value)?;
        self.state.add_situations(SituationSet::AnsweredOtherwise, |having| {
            let same_key = asked.key.map_or(Ok(0), |key| having(Fact::AnsweredKey(key)))?;
            let same_question = same_key | having(Fact::Answered(asked.slot))?;
            Ok(having(Fact::AnsweredName(name))?
                & !having(Fact::NamedValue(name, value))?
                & !same_question)
        })
    }

    /// Notes that a question has ended without an answer, which rules out the situations that had
    /// one. A question that failed before it was counted is known only by its name.
    pub fn note_unanswered(&mut self, question: Fact) -> Result<()> {
        self.state.add_situations(SituationSet::Mismatched, |having| having(question))
    }

    /// Notes that questions have failed before even their names were known, which rules out every
    /// situation.
    pub fn note_unknown_unanswered(&mut self) -> Result<()> {
        self.state.add_situations(SituationSet::Mismatched, |_| Ok(u128::MAX))
    }

    /// Saves what has been entered on a page of a form, in case the form is interrupted.
    pub fn save_draft(&self, asked: &Asked, reply: Reply) -> Result<()> {
        let draft = Event::Draft { asked: Box::new(asked.clone()), reply };
        self.journal.append(&Record::now(draft), Durability::Buffered)
    }

    /// Returns the draft for a question. A yes is held to the same situation as a saved one.
    pub fn draft(&self, asked: &Asked) -> Result<Option<Reply>> {
        let slot = draft_slot(asked.slot);
        match self
            .saved(slot)?
            .filter(|saved| saved.invalidation.is_none())
            .map(|saved| saved.record.event)
        {
            Some(Event::Draft { reply, .. })
                if !reply.is_yes() || self.is_same_situation(slot)? =>
            {
                Ok(Some(reply))
            }
            _ => Ok(None),
        }
    }

    pub fn discard_drafts(&self, slots: impl Iterator<Item = Slot>) -> Result<()> {
        self.invalidate(Invalidation::Spent, slots.map(draft_slot).collect())
    }
}
