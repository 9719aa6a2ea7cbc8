//! Counting questions, and saving and replaying their answers.

use super::LockedAttempt;
use crate::digest::{Digest, Digester};
use crate::error::Result;
use crate::journal::attempt_state::{Counter, Pointer};
use crate::journal::record::{
    Answer, Asked, Event, PostedComment, Record, Slot, Unsaved, draft_slot, posting_slot, slot_of,
    unchecked_slot,
};
use crate::journal::{Durability, Saved};
use crate::question::{Author, Question, Reply};
use crate::resume::answers::{self, Asking, Context, SavedAnswer, Verdict};
use crate::resume::{AnswerKind, Fact, Invalidation, rounds};
use crate::system::{random_bytes, secrets};

/// A question as the attempt counts it, with what is saved for it and what the rules say to that.
pub struct SavedQuestion {
    pub asked: Asked,
    pub saved: Option<Saved<Record>>,
    pub verdict: Verdict,
}

impl LockedAttempt<'_> {
    /// Describes the question as it would be counted if it were asked now.
    pub fn peek(&mut self, question: &Question, context: &Context) -> Result<SavedQuestion> {
        let key = question.key(self.attempt.token.scope);
        let occurrence = self.state.count(Counter::Occurrence(key))? + 1;
        let mut asked = Asked {
            slot: slot_of(key, occurrence),
            key: Some(key),
            kind: question.kind_name(),
            id: question.id.as_deref().map(secrets::mask),
            question: secrets::mask(&question.text),
            phrase: question.phrase().map(str::to_owned),
            occurrence,
            turn: self.state.count(Counter::Turn(&secrets::mask(question.name())))? + 1,
            cache: !question.local.no_cache,
            author: question.local.author,
            defaults_to_yes: question.defaults_to_yes(),
            adopted: question.adopted.as_ref().map(|it| it.masked(&secrets::known()).into()),
            is_always_approval: false,
            within: self.attempt.token.within(),
            has_key: question.local.declared_key.is_some(),
            context: Some(match question.can_approve() {
                true => context.clone(),
                false => Context { recent: context.recent, ..Context::default() },
            }),
            shown: None,
        };
        let saved = match self.unchecked_answer(asked.slot)? {
            Some(unchecked) => Some(unchecked),
            None => self.saved(asked.slot)?,
        };
        if question.can_approve() && !asked.has_key {
            asked.shown = self.shown_before(saved.as_ref(), context)?;
        }
        let answer = saved.as_ref().and_then(|saved| saved.record.given_answer());
        let picks_other_item = answer.is_some_and(|answer| answer.picks_other_item(question));
        let rules = saved.as_ref().and_then(for_rules);
        let verdict = self.judge(&asked, rules.map(|it| SavedAnswer { picks_other_item, ..it }))?;
        Ok(SavedQuestion { asked, saved, verdict })
    }

    /// Counts the question as asked.
    pub fn claim(&mut self, question: &Question, context: &Context) -> Result<SavedQuestion> {
        let found = self.peek(question, context)?;
        let asked = &found.asked;
        if let Some(key) = asked.key {
            self.state.set_count(Counter::Occurrence(key), asked.occurrence)?;
        }
        self.state.set_count(Counter::Turn(asked.name()), asked.turn)?;
        self.state.apply(|memory| found.verdict.apply(memory))?;
        self.save_cancels_before(asked)?;
        Ok(found)
    }

    /// Returns the answer that is saved for a menu, if that would have the script repeat its work.
    pub fn finished_round(&mut self, menu: &Question) -> Result<Option<Answer>> {
        let key = menu.key(self.attempt.token.scope);
        let slot = slot_of(key, self.state.count(Counter::Occurrence(key))? + 1);
        if !self.state.apply(|memory| answers::would_repeat_round(memory, slot))? {
            return Ok(None);
        }
        let answer = self.saved(slot)?.and_then(|saved| saved.replayable().cloned());
        Ok(answer.filter(|answer| !answer.picks_other_item(menu)))
    }

    pub fn allow_repeating_rounds(&mut self) -> Result<()> {
        self.state.apply(rounds::allow_repeating)
    }

    /// Returns what [`Asked::shown`] is for a yes that is given now.
    fn shown_before(
        &mut self,
        saved: Option<&Saved<Record>>,
        now: &Context,
    ) -> Result<Option<Digest>> {
        if let Some((yes, asked)) = saved.and_then(|it| for_rules(it).zip(it.record.asked()))
            && yes.kind == AnswerKind::Approval
            && self.state.apply(|memory| answers::is_same_yes(memory, &yes, now))?
        {
            return Ok(asked.shown);
        }
        // Text that could not be watched may have been anything.
        Ok(Some(now.printed.map_or_else(|| random_bytes().map(Digest), Ok)?))
    }

    fn judge(&mut self, asked: &Asked, saved: Option<SavedAnswer>) -> Result<Verdict> {
        let (Some(key), Some(context), Author::Script | Author::Step) =
            (asked.key, &asked.context, asked.author)
        else {
            return Ok(Verdict::default());
        };
        let asking = Asking { key, occurrence: asked.occurrence, has_key: asked.has_key, context };
        self.state.apply(|memory| answers::judge(memory, &asking, saved.as_ref()))
    }

    /// Returns the remote answer that waits for this slot's asker to validate it.
    pub fn unchecked_answer(&self, slot: Slot) -> Result<Option<Saved<Record>>> {
        Ok(self.saved(unchecked_slot(slot))?.filter(|saved| saved.unchecked_answer().is_some()))
    }

    /// Returns the latest answer that an earlier attempt has saved under the same id or text.
    pub fn similar_answer(&self, question: &Question) -> Result<Option<Answer>> {
        for name in question.id.iter().chain([&question.text]) {
            if let Some(slot) = self.state.slot(Pointer::SavedUnder(&secrets::mask(name)))? {
                return Ok(self.saved(slot)?.and_then(|saved| saved.record.answer().cloned()));
            }
        }
        Ok(None)
    }

    /// Saves a new answer, synced.
    pub fn save_answer(&mut self, answer: Answer) -> Result<()> {
        let slot = answer.asked.slot;
        let unchecked = self.unchecked_answer(slot)?.map(|_| unchecked_slot(slot));
        // This comes first, because nothing may fail once the record has been written.
        self.note_answer(&answer)?;
        let record =
            Record::invalidating(Event::Answer(Box::new(answer)), unchecked.into_iter().collect());
        self.journal.append(&record, Durability::Synced)
    }

    /// Notes that the script gets an answer that is in the journal already.
    pub fn replay_answer(
        &mut self,
        asked: &Asked,
        answer: &Answer,
        validated: &Reply,
    ) -> Result<()> {
        if answer.is_unchecked {
            self.save_answer(Answer { reply: validated.clone(), ..answer.clone() })?;
        } else {
            self.note_answer(answer)?;
        }
        self.record_replay(asked.slot, Some(asked.turn))?;
        if answer.asked.cache {
            Ok(())
        } else {
            self.invalidate(Invalidation::Spent, vec![asked.slot])
        }
    }

    /// Uses up the yes that lets a step run.
    pub fn spend(&self, asked: &Asked) -> Result<()> {
        self.invalidate(Invalidation::Spent, vec![asked.slot])
    }

    /// Invalidates a remote answer that has turned out not to be valid.
    pub fn reject(&mut self, answer: &Answer) -> Result<()> {
        let slot = answer.asked.slot;
        self.invalidate(
            Invalidation::Rejected,
            vec![if answer.is_unchecked { unchecked_slot(slot) } else { slot }],
        )
    }

    pub(super) fn invalidate(&self, reason: Invalidation, slots: Vec<Slot>) -> Result<()> {
        self.journal.append(&Record::invalidation(reason, slots), Durability::Synced)
    }

    fn note_answer(&mut self, answer: &Answer) -> Result<()> {
        let Asked { slot, author, .. } = answer.asked;
        if author == Author::Ask {
            return Ok(());
        }
        if self.is_previous_final_no(slot)? {
            self.state.set_slot(Pointer::PreviousFinalNo, None)?;
        }
        self.state.set_slot(Pointer::LatestNo, answer.is_no().then_some(slot))?;
        answer.fact().map_or(Ok(()), |fact| self.receive(fact))
    }

    /// Notes that a question has ended without an answer. If it is left open, its ticket says so.
    pub fn note_unanswered(&mut self, asked: &Asked, is_left_open: bool) -> Result<()> {
        self.receive(Fact::nothing(asked.slot))?;
        let repeated = if asked.occurrence > 1 { asked.key } else { None };
        if is_left_open { Ok(()) } else { self.record_unanswered(asked.slot, repeated) }
    }

    pub fn note_unsaved(&self, asked: &Asked, why: Unsaved) -> Result<()> {
        let unsaved = Event::Unsaved { asked: Box::new(asked.clone()), why };
        self.journal.append(&Record::now(unsaved), Durability::Buffered)
    }

    /// Notes that a question or a form of this name has failed before it could be counted.
    pub fn note_failed(&mut self, name: &str) -> Result<()> {
        let slot = Digester::new("failed").add(self.attempt.token.scope).add(name).finish();
        self.receive(Fact::nothing(slot))?;
        self.record_unanswered(slot, None)
    }

    fn record_unanswered(&self, slot: Slot, repeated: Option<Digest>) -> Result<()> {
        self.journal
            .append(&Record::now(Event::Unanswered { slot, repeated }), Durability::Buffered)
    }

    /// Notes that a form has left out a question because of its `when`, if an answer to it is saved.
    pub fn note_left_out(&mut self, question: &Question) -> Result<()> {
        let Some(saved) = self.similar_answer(question)? else { return Ok(()) };
        let name = saved.asked.name().to_owned();
        self.journal.append(&Record::now(Event::LeftOut { name }), Durability::Buffered)
    }

    /// Saves what has been entered on a page of a form, in case the form is interrupted.
    pub fn save_draft(&self, asked: &Asked, reply: Reply) -> Result<()> {
        let draft = Event::Draft { asked: Box::new(asked.clone()), reply };
        self.journal.append(&Record::now(draft), Durability::Buffered)
    }

    /// Returns the comment with which an earlier attempt has asked the question, if a
    /// yes to that would still hold.
    pub fn posting(&mut self, asked: &Asked) -> Result<Option<PostedComment>> {
        let saved = self.saved(posting_slot(asked.slot))?.filter(|it| it.invalidation.is_none());
        let verdict = self.judge(asked, saved.as_ref().and_then(for_rules))?;
        match (verdict.cause, saved.map(|saved| saved.record)) {
            (None, Some(Record { event: Event::Posted(posting), .. })) => Ok(Some(posting.comment)),
            _ => Ok(None),
        }
    }

    /// Returns the draft for a question. It is held to the same rules as a saved answer.
    pub fn draft(&mut self, asked: &Asked) -> Result<Option<Reply>> {
        let draft = self.saved(draft_slot(asked.slot))?.filter(|it| it.invalidation.is_none());
        let verdict = self.judge(asked, draft.as_ref().and_then(for_rules))?;
        match (verdict.cause, draft.map(|draft| draft.record.event)) {
            (None, Some(Event::Draft { reply, .. })) => Ok(Some(reply)),
            _ => Ok(None),
        }
    }

    pub fn discard_drafts(&self, slots: impl Iterator<Item = Slot>) -> Result<()> {
        self.invalidate(Invalidation::Spent, slots.map(draft_slot).collect())
    }
}

/// Describes an answer, a draft, a posting or an Esc as the rules see it.
fn for_rules(saved: &Saved<Record>) -> Option<SavedAnswer<'_>> {
    let asked = saved.record.asked()?;
    Some(SavedAnswer {
        slot: saved.record.slot()?,
        context: asked.context.as_ref(),
        invalidation: saved.invalidation,
        kind: saved.record.answer_kind()?,
        is_from_person: saved.record.given_answer().is_none_or(Answer::is_from_person),
        picks_other_item: false,
    })
}
