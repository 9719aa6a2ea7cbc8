//! Saves an answer in the journal, whichever source has given it, and hands it to the script.

use super::{Resolved, Resolver, State, messages, validate};
use crate::error::Result;
use crate::journal::record::{Answer, Asked, Unsaved};
use crate::question::{Reply, Source};
use crate::resume::Reason;

impl Resolver<'_> {
    pub(super) fn use_typed(&mut self, index: usize, reply: Reply) -> Result<()> {
        self.save(index, Resolved::new(reply, Source::Person), "the terminal")
    }

    /// Saves a new answer and hands it on, unless a remote answer has come first. A secret is never
    /// saved. `via` says how the answer has come.
    pub(super) fn save(&mut self, index: usize, resolved: Resolved, via: &str) -> Result<()> {
        let asked = |resolver: &Self| -> Option<Asked> {
            if resolver.questions[index].is_secret() {
                None
            } else {
                resolver.entries[index].asked.clone()
            }
        };
        while let Some(asked) = asked(self)
            && let Some(mut locked) = self.options.lock()?
        {
            let ticket = self.entries[index].ticket.as_ref();
            let Some(remote) =
                ticket.map(|ticket| locked.remote_answer(ticket)).transpose()?.flatten()
            else {
                let Resolved { reply, source, by, approval, .. } = resolved.clone();
                let answer = Answer::new(asked, &self.questions[index], reply, source, via);
                locked.save_answer(Answer { by, approval, ..answer })?;
                break;
            };
            drop(locked);
            self.use_remote(index, &remote)?;
            if !self.entries[index].is_open() {
                return Ok(());
            }
        }
        if self.questions[index].is_secret() {
            let is_empty = resolved.reply.written().is_some_and(|text| text.is_empty());
            self.keep_place(index, if is_empty { Unsaved::EmptySecret } else { Unsaved::Secret })?;
        }
        let origin = messages::origin_of_new(&resolved, via);
        self.settle(index, resolved, &origin);
        Ok(())
    }

    /// Notes a question for which nothing is saved.
    pub(super) fn keep_place(&self, index: usize, why: Unsaved) -> Result<()> {
        match &self.entries[index].asked {
            Some(asked) => self.options.lock()?.map_or(Ok(()), |it| it.note_unsaved(asked, why)),
            None => Ok(()),
        }
    }

    /// Takes the answer to a question's ticket. One that is not valid uses up the ticket, and the
    /// question stays open.
    pub(super) fn use_remote(&mut self, index: usize, answer: &Answer) -> Result<()> {
        let question = &self.questions[index];
        let verdict = match answer.whole_reply(Some(question)) {
            Some(reply) => validate::remote_answer(question, &reply, self.options.wait_limits)?,
            None => Err("it holds a secret that this script does not know".to_owned()),
        };
        match verdict {
            Ok(reply) => self.use_saved(index, answer, reply, false),
            Err(why) => {
                self.set_reason(index, Some(self.reject_remote(answer, why)?))?;
                self.entries[index].ticket = None;
                Ok(())
            }
        }
    }

    pub(super) fn reject_remote(&self, answer: &Answer, why: String) -> Result<Reason> {
        self.options.lock()?.map(|mut locked| locked.reject(answer)).transpose()?;
        Ok(Reason::RemoteAnswerRejected { user: answer.answerer().to_owned(), why })
    }

    /// Hands on an answer that is in the journal already.
    pub(super) fn use_saved(
        &mut self,
        index: usize,
        answer: &Answer,
        reply: Reply,
        replayed: bool,
    ) -> Result<()> {
        if let Some((mut locked, asked)) =
            self.options.lock()?.zip(self.entries[index].asked.as_ref())
        {
            // While a kept answer was in doubt, somebody elsewhere may have given another.
            let ticket = self.entries[index].ticket.as_ref().filter(|_| replayed);
            if let Some(remote) = ticket.map(|it| locked.remote_answer(it)).transpose()?.flatten() {
                drop(locked);
                return self.use_remote(index, &remote);
            }
            locked.replay_answer(asked, answer, &reply)?;
        }
        self.set_reason(index, None)?;
        let Answer { source, by, approval, .. } = answer.clone();
        let resolved = Resolved { reply, source, replayed, by, approval, message: None };
        self.settle(index, resolved, &messages::origin_of(answer, replayed));
        Ok(())
    }

    fn settle(&mut self, index: usize, resolved: Resolved, origin: &str) {
        let entry = &mut self.entries[index];
        if (resolved.source != Source::Person || resolved.replayed) && !entry.question.is_pause() {
            self.notes.push(messages::answer_note(entry, &resolved.reply, origin));
        }
        entry.state = State::Answered(resolved);
    }
}
