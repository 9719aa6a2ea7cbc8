//! What a record means, whatever its kind: its slot, its question or step, and what it invalidates.

use super::{
    Answer, Asked, Event, Record, Slot, StepEnd, StepStart, draft_slot, posting_slot,
    unchecked_slot,
};
use crate::digest::Digest;
use crate::question::Value;
use crate::resume::{AnswerKind, Fact, Invalidation};
use crate::text::quoted;

impl Record {
    /// Returns the slot whose new content this record is.
    pub fn slot(&self) -> Option<Slot> {
        match &self.event {
            Event::Answer(answer) => Some(answer.asked.slot),
            Event::UncheckedAnswer(answer) => Some(unchecked_slot(answer.asked.slot)),
            Event::Cancel { asked } => Some(asked.slot),
            Event::Draft { asked, .. } => Some(draft_slot(asked.slot)),
            Event::Posted(posting) => Some(posting_slot(posting.asked.slot)),
            _ => self.step()?.slot,
        }
    }

    /// Returns the slots whose records this one makes invalid.
    pub fn invalidations(&self) -> impl Iterator<Item = (Slot, Invalidation)> {
        // Whatever has answered a question, the replies to its comment never count again.
        let posting = self.given_answer().map(|answer| posting_slot(answer.asked.slot));
        let listed = self.invalidates.iter().map(|&slot| (slot, self.invalidation_of(slot)));
        listed.chain(posting.map(|slot| (slot, Invalidation::Spent)))
    }

    /// Returns why this record invalidates one of its slots.
    pub fn invalidation_of(&self, slot: Slot) -> Invalidation {
        match &self.event {
            Event::Invalidate { dependents, .. } if dependents.binary_search(&slot).is_ok() => {
                Invalidation::EarlierAnswerForgotten
            }
            Event::Invalidate { reason, .. } => *reason,
            // Formats 1 and 2 have invalidated on the line of the change itself.
            Event::StepEnd(_) => Invalidation::StepRan,
            Event::Attempt { .. } => Invalidation::ArgumentsChanged,
            _ => Invalidation::AnswerChanged,
        }
    }

    pub fn answer(&self) -> Option<&Answer> {
        if let Event::Answer(answer) = &self.event { Some(answer) } else { None }
    }

    /// Returns an answer, whether or not its asker has validated it.
    pub fn given_answer(&self) -> Option<&Answer> {
        match &self.event {
            Event::Answer(answer) | Event::UncheckedAnswer(answer) => Some(answer),
            _ => None,
        }
    }

    /// Returns what the script receives with this record.
    pub fn fact(&self) -> Option<Fact> {
        match &self.event {
            Event::Cancel { asked } => Some(Fact::nothing(asked.slot)),
            Event::StepEnd(end) => end.fact(),
            _ => self.given_answer()?.fact(),
        }
    }

    /// Says how this answer, Esc or draft is replayed. A posted confirm counts as the yes that it
    /// may get.
    pub fn answer_kind(&self) -> Option<AnswerKind> {
        let asked = self.asked()?;
        Some(asked.kind_of(match &self.event {
            Event::Answer(answer) | Event::UncheckedAnswer(answer) => Some(&answer.reply.value),
            Event::Draft { reply, .. } => Some(&reply.value),
            Event::Posted(_) if asked.is_confirm() => Some(&Value::Bool(true)),
            _ => None,
        }))
    }

    /// Names the answer or the step, for a message.
    pub fn subject(&self) -> Option<String> {
        match self.asked() {
            Some(asked) => Some(format!("the answer to {}", quoted(&asked.question))),
            None => Some(format!("step {}", quoted(&self.step()?.name))),
        }
    }

    /// Returns the question that this record is about.
    pub fn asked(&self) -> Option<&Asked> {
        match &self.event {
            Event::Answer(answer) | Event::UncheckedAnswer(answer) => Some(&answer.asked),
            Event::Cancel { asked } | Event::Draft { asked, .. } => Some(asked),
            Event::Open(open) => Some(&open.asked),
            Event::Posted(posting) => Some(&posting.asked),
            _ => None,
        }
    }

    /// Returns the try that starts or ends with this record.
    pub fn step(&self) -> Option<&StepStart> {
        match &self.event {
            Event::StepStart(step) => Some(step),
            Event::StepEnd(end) => Some(&end.step),
            _ => None,
        }
    }

    pub fn step_end(&self) -> Option<&StepEnd> {
        if let Event::StepEnd(end) = &self.event { Some(end) } else { None }
    }

    /// Returns the id of the folder in which this record's question or step was, if that is known.
    pub fn folder(&self) -> Option<Digest> {
        self.asked().map_or_else(|| self.step()?.identity?.folder, |asked| asked.folder)
    }

    /// Returns the slots of the steps around this record's question or step.
    pub fn within(&self) -> &[Slot] {
        let within =
            self.asked().map(|asked| &asked.within).or(self.step().map(|step| &step.within));
        within.map_or(&[], Vec::as_slice)
    }
}
