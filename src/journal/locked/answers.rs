//! Counting questions, and saving and replaying their answers.

use super::LockedAttempt;
use super::folders::in_folder;
use crate::digest::{Digest, Digester};
use crate::error::Result;
use crate::journal::attempt_state::{Counter, Pointer};
use crate::journal::record::{
    Answer, Asked, Event, Format3Context, PostedComment, Record, Slot, Unsaved, draft_slot,
    posting_slot, slot_of, unchecked_slot,
};
use crate::journal::{Durability, Saved};
use crate::printed::Lines;
use crate::question::{Author, Question, Reply};
use crate::resume::answers::{self, Asking, SavedAnswer, Verdict};
use crate::resume::{Background, Change, Context, Fact, Invalidation, Memory, rounds};
use crate::system::{random_bytes, secrets};

/// What has come before the questions of one call.
#[derive(Default)]
pub struct Situation {
    pub context: Context,
    /// The output in the terms of format 3, if the run has answers of that format.
    pub format3: Option<Format3Context>,
    /// Approvers are named, who alone can say yes to a confirm.
    pub has_approvers: bool,
}

/// A question as the attempt counts it, with what is saved for it and what the rules say to that.
pub struct SavedQuestion {
    pub asked: Asked,
    pub saved: Option<Saved<Record>>,
    pub verdict: Verdict,
    /// The identities under which it is counted.
    counted: Vec<Digest>,
}

/// Where a question's answer is saved.
struct Place {
    identity: Digest,
    occurrence: u64,
    folder: Option<Digest>,
    counted: Vec<Digest>,
}

impl LockedAttempt<'_> {
    /// Describes the question as it would be counted if it were asked now.
    pub fn peek(&mut self, question: &Question, now: &Situation) -> Result<SavedQuestion> {
        let Place { identity, occurrence, folder, counted } = self.place_of(question)?;
        let is_own = question.local.author == Author::Ask;
        let mut asked = Asked {
            slot: slot_of(identity, occurrence),
            identity: Some(identity),
            kind: question.kind_name(),
            id: question.id.as_deref().map(secrets::mask),
            question: secrets::mask(&question.text),
            phrase: question.phrase().map(str::to_owned),
            occurrence,
            turn: self.state.count(Counter::Turn(&secrets::mask(question.name())))? + 1,
            cache: !question.local.no_cache,
            author: question.local.author,
            defaults_to_yes: question.defaults_to_yes(),
            adopted: question
                .adopted
                .as_ref()
                .map(|it| it.stored(&secrets::known(), self.attempt.run.salt()).into()),
            is_always_approval: false,
            within: self.attempt.token.within(),
            has_key: question.local.declared_key.is_some(),
            has_key_file: question.local.has_key_file,
            needs_approvers: now.has_approvers && question.confirm().is_some() && !is_own,
            folder,
            context: Some(Box::new(now.context.clone())),
            format3: now.format3.clone().map(Box::new),
            shown: None,
        };
        let saved = self.saved_answer(asked.slot)?;
        let answer = saved.as_ref().and_then(|saved| saved.record.given_answer());
        let picks_other_item = answer.is_some_and(|answer| answer.picks_other_item(question));
        let judged = self.judge(&asked, saved.as_ref(), |memory, run, asking, saved| {
            let saved = saved.map(|saved| SavedAnswer { picks_other_item, ..saved });
            let is_same_yes =
                !asked.has_key && saved.as_ref().is_some_and(|it| it.is_same_yes(run));
            (answers::judge(memory, run, asking, saved.as_ref()), is_same_yes)
        })?;
        let (verdict, is_same_yes) = judged.unwrap_or_default();
        asked.shown = match (saved.as_ref().and_then(|it| it.record.asked()), asked.printed()) {
            _ if asked.has_key || is_own => None,
            (Some(then), _) if is_same_yes => then.shown,
            (_, Some(printed)) => Some(printed),
            // Text that could not be watched may have been anything.
            (_, None) => Some(Digest(random_bytes()?)),
        };
        Ok(SavedQuestion { asked, saved, verdict, counted })
    }

    fn place_of(&mut self, question: &Question) -> Result<Place> {
        let next =
            |locked: &Self, identity| Ok(locked.state.count(Counter::Occurrence(identity))? + 1);
        let anywhere = question.identity(self.attempt.token.scope);
        // `ask`'s own questions are about a step, whose folder may be the very thing that has changed.
        if question.local.author == Author::Ask {
            let occurrence = next(self, anywhere)?;
            return Ok(Place {
                identity: anywhere,
                occurrence,
                folder: None,
                counted: vec![anywhere],
            });
        }
        let folder = self.folder()?;
        let identity = in_folder(anywhere, folder);
        let mut place = Place {
            identity,
            occurrence: next(self, identity)?,
            folder: Some(folder),
            counted: vec![identity],
        };
        if self.has_old_slots()? {
            place.counted.push(anywhere);
            let old = next(self, anywhere)?;
            if self.takes_old_slot(
                slot_of(anywhere, old),
                slot_of(identity, place.occurrence),
                folder,
            )? {
                (place.identity, place.occurrence) = (anywhere, old);
            }
        }
        Ok(place)
    }

    fn saved_answer(&self, slot: Slot) -> Result<Option<Saved<Record>>> {
        self.unchecked_answer(slot)?.map_or_else(|| self.saved(slot), |it| Ok(Some(it)))
    }

    /// Counts the question as asked.
    pub fn claim(&mut self, question: &Question, now: &Situation) -> Result<SavedQuestion> {
        let found = self.peek(question, now)?;
        let asked = &found.asked;
        for &identity in &found.counted {
            self.state.increment(Counter::Occurrence(identity))?;
        }
        self.state.set_count(Counter::Turn(asked.name()), asked.turn)?;
        self.state.apply(|memory| found.verdict.apply(memory))?;
        self.save_cancels_before(asked)?;
        Ok(found)
    }

    /// Returns the answer that is saved for a menu, if that would have the script repeat its work.
    pub fn finished_round(&mut self, menu: &Question) -> Result<Option<Answer>> {
        let Place { identity, occurrence, .. } = self.place_of(menu)?;
        let slot = slot_of(identity, occurrence);
        if !self.state.apply(|memory| answers::would_repeat_round(memory, slot))? {
            return Ok(None);
        }
        let answer = self.saved(slot)?.and_then(|saved| saved.replayable().cloned());
        Ok(answer.filter(|answer| !answer.picks_other_item(menu)))
    }

    pub fn allow_repeating_rounds(&mut self) -> Result<()> {
        self.state.apply(rounds::allow_repeating)
    }

    /// Hands a question and what is saved for it to a rule. `ask`'s own questions follow none.
    fn judge<T>(
        &mut self,
        asked: &Asked,
        saved: Option<&Saved<Record>>,
        rule: impl FnOnce(&mut dyn Memory, Background, Asking, Option<SavedAnswer>) -> T,
    ) -> Result<Option<T>> {
        let Some(identity) = asked.identity.filter(|_| asked.author != Author::Ask) else {
            return Ok(None);
        };
        let is_guarded = asked.phrase.is_some() || asked.needs_approvers;
        let asking =
            Asking { identity, occurrence: asked.occurrence, keys: asked.keys(), is_guarded };
        let earlier = saved.and_then(|saved| saved.record.asked());
        let old = earlier.map(|earlier| self.old_contexts(earlier, asked)).transpose()?.flatten();
        let contexts = match &old {
            Some([then, now]) => Some((then, now)),
            None => {
                earlier.and_then(|earlier| earlier.context.as_deref().zip(asked.context.as_deref()))
            }
        };
        let saved = saved.zip(contexts).and_then(|(saved, (then, now))| {
            Some(SavedAnswer {
                slot: saved.record.slot()?,
                kind: saved.record.answer_kind()?,
                then,
                now,
                invalidation: saved.invalidation,
                is_from_person: saved.record.given_answer().is_none_or(Answer::is_from_person),
                is_adopted: asked.adopted.is_some(),
                picks_other_item: false,
            })
        });
        self.compare(|memory, run| rule(memory, run, asking, saved)).map(Some)
    }

    /// Returns what is saved in a slot for this question, unless something has changed for it.
    fn unless_changed(&mut self, slot: Slot, asked: &Asked) -> Result<Option<Event>> {
        let Some(saved) = self.saved(slot)?.filter(|it| it.invalidation.is_none()) else {
            return Ok(None);
        };
        let verdict = self.judge(asked, Some(&saved), |memory, run, asking, saved| {
            answers::judge(memory, run, asking, saved.as_ref())
        })?;
        Ok(verdict.is_none_or(|it| it.changes.is_empty()).then_some(saved.record.event))
    }

    /// Looks again at a yes that could be kept. It returns that, and the changes that are still unkept.
    pub fn unkept_changes(&mut self, asked: &Asked) -> Result<Option<(Answer, Vec<Change>)>> {
        let saved = self.saved(asked.slot)?;
        let changes = self.judge(asked, saved.as_ref(), |_, run, asking, saved| {
            saved.map(|saved| saved.changes_for_yes(run, asking.keys, true))
        })?;
        Ok(saved.and_then(|saved| saved.replayable().cloned()).zip(changes.flatten()))
    }

    /// Returns the lines that a saved yes was given or last kept for, and today's.
    pub fn output_lines(&mut self, asked: &Asked) -> Result<Option<(Lines, Lines)>> {
        let saved = self.saved_answer(asked.slot)?;
        let lines = self.judge(asked, saved.as_ref(), |memory, run, asking, saved| {
            saved?.output(run, asking.heeds_keep(memory))?.lines()
        })?;
        Ok(lines.flatten())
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
        let repeated = if asked.occurrence > 1 { asked.identity } else { None };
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
        if reply.value.texts().iter().any(|text| secrets::known().are_in(text)) {
            return Ok(());
        }
        let draft = Event::Draft { asked: Box::new(asked.clone()), reply };
        self.journal.append(&Record::now(draft), Durability::Buffered)
    }

    /// Returns the comment with which an earlier attempt has asked the question, if a
    /// yes to that would still hold.
    pub fn posting(&mut self, asked: &Asked) -> Result<Option<PostedComment>> {
        match self.unless_changed(posting_slot(asked.slot), asked)? {
            Some(Event::Posted(posting)) => Ok(Some(posting.comment)),
            _ => Ok(None),
        }
    }

    /// Returns the draft for a question. It is held to the same rules as a saved answer.
    pub fn draft(&mut self, asked: &Asked) -> Result<Option<Reply>> {
        match self.unless_changed(draft_slot(asked.slot), asked)? {
            Some(Event::Draft { reply, .. }) => Ok(Some(reply)),
            _ => Ok(None),
        }
    }

    pub fn discard_drafts(&self, slots: impl Iterator<Item = Slot>) -> Result<()> {
        self.invalidate(Invalidation::Spent, slots.map(draft_slot).collect())
    }
}
