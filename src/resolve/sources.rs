//! Each source's say on one question.

use super::supplied::{Look, Offer};
use super::{Outcome, Resolver, State, validate, wording};
use crate::error::{Error, Failure, Result};
use crate::journal::Ledger;
use crate::journal::record::{Answer, Slot};
use crate::process::input;
use crate::question::{Reply, Source, Trust, Value};
use crate::text::quoted;

/// What the journal has for a question.
enum Memory {
    Nothing,
    Replays(Box<Answer>),
    /// With the reason.
    AskAgain(&'static str),
    /// The no that the last attempt ended on.
    Refused,
}

impl Resolver<'_> {
    pub(super) fn read_line(&mut self, at: usize) -> Result<()> {
        if self.setting.supplied.stdin && self.items[at].line.is_none() {
            self.items[at].line = Some(match input::next_line(self.setting.wait_limits) {
                Err(error) if error.failure == Failure::Timeout => {
                    self.has_expired = true;
                    None
                }
                line => line?,
            });
        }
        Ok(())
    }

    fn offer(&self, at: usize, look: Look) -> Result<Option<Offer>> {
        let line = self.items[at].line.as_ref().and_then(Option::as_ref);
        let run = (self.setting.attempt.as_ref(), self.setting.wait_limits);
        self.setting.supplied.offer(&self.questions[at], line, run, look)
    }

    fn accept_offer(&self, at: usize, Offer { given, origin }: &Offer) -> Result<Reply> {
        let question = &self.questions[at];
        validate::answer(question, self.setting.wait_limits, || {
            question.accept(given, Trust::Written)
        })?
        .map_err(|reason| {
            Error::invalid(format!(
                "the answer to {} is not valid: {reason}",
                quoted(&question.text)
            ))
            .at(origin)
            .hint("correct it, or remove it to be asked")
        })
    }

    fn yes_applies(&self, at: usize) -> bool {
        self.setting.yes
            && self.questions[at].confirm().is_some_and(|confirm| confirm.phrase.is_none())
    }

    fn recall(&self, at: usize, ledger: &Ledger, slot: Slot) -> Result<Memory> {
        if let Some(offer) = ledger.offer(slot)? {
            return Ok(Memory::Replays(Box::new(offer)));
        }
        let Some(saved) = ledger.saved(slot)? else { return Ok(Memory::Nothing) };
        let Some(answer) = saved.record.answer() else { return Ok(Memory::Nothing) };
        let has_somebody = self.has_somebody(at);
        if answer.source.is_default() && (has_somebody || self.yes_applies(at)) {
            return Ok(Memory::Nothing);
        }
        let is_undelivered = saved.replayable().is_some() && !answer.asked.cache;
        let is_too_old = self.setting.max_age.is_some_and(|limit| saved.record.time.age() > limit);
        let replays = saved.replayable().is_some()
            && (self.questions[at].cache || is_undelivered)
            && !is_too_old;
        let is_final_no = answer.reply.is_no()
            && saved.stands()
            && !is_undelivered
            && ledger.inherited_no()? == Some(slot);
        Ok(match saved.dropped.and_then(wording::why_dropped) {
            _ if is_final_no && (has_somebody || !replays) => Memory::Refused,
            _ if replays => Memory::Replays(Box::new(answer.clone())),
            Some(reason) => Memory::AskAgain(reason),
            None if is_too_old => Memory::AskAgain("the saved answer is older than --max-age"),
            None => Memory::Nothing,
        })
    }

    /// What would replay if the question were asked now.
    fn peek_journal(&self, at: usize) -> Result<Memory> {
        match self.ledger(at)? {
            Some(ledger) => self.recall(at, &ledger, ledger.next_slot(&self.questions[at])?),
            None => Ok(Memory::Nothing),
        }
    }

    pub(super) fn has_saved_yes(&self, at: usize) -> Result<bool> {
        Ok(matches!(self.peek_journal(at)?, Memory::Replays(answer) if answer.reply.is_yes()))
    }

    /// The answer that a question would get without a person, were it asked now.
    pub(super) fn foresee(&self, at: usize) -> Result<Option<Value>> {
        if let Some(offer) = self.offer(at, Look::Peek)? {
            return Ok(Some(self.accept_offer(at, &offer)?.value));
        }
        Ok(match self.peek_journal(at)? {
            Memory::Replays(answer) => {
                self.questions[at].accept_again(&answer.reply).ok().map(|reply| reply.value)
            }
            Memory::Refused => None,
            Memory::Nothing | Memory::AskAgain(_) => {
                self.yes_applies(at).then_some(Value::Bool(true))
            }
        })
    }

    /// Counts the question as asked, and tries the sources that come before a person.
    pub(super) fn consult(&mut self, at: usize) -> Result<()> {
        let (question, wait_limits) = (&self.questions[at], self.setting.wait_limits);
        validate::pattern(question, wait_limits)?;
        let mut memory = Memory::Nothing;
        // A secret too has an occurrence, which is counted and nowhere recorded.
        if let Some(mut ledger) =
            self.setting.attempt.as_ref().map(|run| run.ledger(wait_limits)).transpose()?.flatten()
        {
            let asked = ledger.claim(question)?;
            if !question.is_secret() {
                memory = self.recall(at, &ledger, asked.slot)?;
            }
            self.items[at].asked = Some(asked);
        }
        self.items[at].state = State::Open;

        if let Some(offer) = self.offer(at, Look::Take)? {
            let reply = self.accept_offer(at, &offer)?;
            return self.commit_from(
                at,
                reply,
                Source::Supplied,
                &format!("from {}", offer.origin),
            );
        }
        let reason = match &memory {
            Memory::Nothing => None,
            Memory::AskAgain(reason) => Some((*reason).to_owned()),
            Memory::Refused => Some("the last attempt ended on a no".to_owned()),
            Memory::Replays(answer) => {
                match validate::answer(question, wait_limits, || {
                    question.accept_again(&answer.reply)
                })? {
                    Ok(reply) => return self.deliver(at, answer, reply, true),
                    Err(reason) if answer.would_drop.is_some() => {
                        self.ledger(at)?.map(|mut ledger| ledger.reject(answer)).transpose()?;
                        Some(wording::rejection(answer, &reason))
                    }
                    Err(reason) => Some(format!("the saved answer is no longer valid: {reason}")),
                }
            }
        };
        self.items[at].notice = reason.map(|reason| format!("asked again: {reason}"));
        if self.yes_applies(at) && !matches!(memory, Memory::Refused) {
            wait_limits.check_watched_pid()?;
            return self.commit_from(
                at,
                Reply::of(Value::Bool(true)),
                Source::Supplied,
                "from ASK_YES",
            );
        }
        wait_limits.check_watched_pid()?;
        self.check_default(at)
    }

    /// Before anything is drawn; of a list that is still arriving, when it is taken.
    fn check_default(&mut self, at: usize) -> Result<()> {
        let question = &self.questions[at];
        if question.select().is_none_or(|select| select.choices.snapshot().is_complete())
            && let Some(default) = question.accept_default().map_err(validate::bad_default)?
        {
            let checked = validate::checked(question, default, self.setting.wait_limits)?;
            self.items[at].default = Some(checked.map_err(validate::bad_default)?);
        }
        Ok(())
    }

    pub(super) fn fall_back(&mut self, at: usize) -> Result<()> {
        let question = &self.questions[at];
        if self.items[at].is_default_contradicted {
            return Ok(());
        }
        if self.items[at].default.is_none() {
            self.has_expired |=
                !validate::await_list(question, self.setting.wait_limits, |_| false)?;
            // Of a list that never ended, a default counts if it has arrived.
            if self.has_expired && question.select().is_some() {
                self.items[at].default = question
                    .accept_default()
                    .ok()
                    .flatten()
                    .filter(|reply| reply.written().is_none());
            } else {
                self.check_default(at)?;
            }
        }
        let Some(default) = self.items[at].default.clone() else { return Ok(()) };
        match self.absence.filter(|_| !self.has_expired) {
            Some(absence) => {
                self.commit_from(at, default, Source::Default, &format!("the default: {absence}"))
            }
            None => self.commit_from(at, default, Source::Timeout, "the default: time ran out"),
        }
    }

    pub(super) fn commit(&mut self, at: usize, reply: Reply, source: Source) -> Result<()> {
        self.commit_from(at, reply, source, "")
    }

    /// Saves an answer, unless a remote one came first.
    fn commit_from(&mut self, at: usize, reply: Reply, source: Source, origin: &str) -> Result<()> {
        while let (Some(mut ledger), Some(asked)) = (self.ledger(at)?, &self.items[at].asked) {
            match &self.items[at].ticket {
                Some(ticket) if ledger.remote_answer(ticket)?.is_some() => drop(ledger),
                _ => {
                    ledger.save_answer(asked, &reply, source)?;
                    break;
                }
            }
            if self.take_remote(at)? {
                return Ok(());
            }
        }
        self.settle(at, Outcome { reply, source, replayed: false }, origin);
        Ok(())
    }

    /// Takes the answer to the question's ticket, if there is one and it is valid. One that is
    /// not valid uses up the ticket.
    pub(super) fn take_remote(&mut self, at: usize) -> Result<bool> {
        let (question, wait_limits) = (&self.questions[at], self.setting.wait_limits);
        let Some(ticket) = &self.items[at].ticket else { return Ok(false) };
        let Some(answer) =
            self.ledger(at)?.map(|ledger| ledger.remote_answer(ticket)).transpose()?.flatten()
        else {
            return Ok(false);
        };
        let verdict = match question.accept_again(&answer.reply) {
            Ok(reply) if reply.written().is_none() => Ok(reply),
            _ => validate::answer(question, wait_limits, || question.accept_again(&answer.reply))?,
        };
        match verdict {
            Ok(reply) => self.deliver(at, &answer, reply, false).map(|()| true),
            Err(reason) => {
                self.ledger(at)?.map(|mut ledger| ledger.reject(&answer)).transpose()?;
                self.items[at].notice = Some(wording::rejection(&answer, &reason));
                self.items[at].ticket = None;
                Ok(false)
            }
        }
    }

    /// Hands on an answer that is in the journal already.
    fn deliver(&mut self, at: usize, answer: &Answer, reply: Reply, replayed: bool) -> Result<()> {
        self.ledger(at)?.map(|mut ledger| ledger.deliver(answer)).transpose()?;
        let origin = wording::origin_of(answer, replayed);
        self.items[at].notice = None;
        self.settle(at, Outcome { reply, source: answer.source, replayed }, &origin);
        Ok(())
    }

    fn settle(&mut self, at: usize, outcome: Outcome, origin: &str) {
        let (question, item) = (&self.questions[at], &mut self.items[at]);
        if outcome.source != Source::Person || outcome.replayed {
            let again = item.notice.take().map(|notice| format!("; {notice}")).unwrap_or_default();
            let shown = question.show(&outcome.reply.value);
            self.notes.push(format!("{} {shown} ({origin}{again})", quoted(&question.text)));
        }
        item.state = State::Done(outcome);
    }
}
