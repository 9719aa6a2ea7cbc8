//! The resolver's dealings with the [`LastingFrontEnd`], and with the rule that only approvers there
//! can say yes.

use super::Resolver;
use super::front_end::LastingFrontEnd;
use crate::error::{Failure, Result};
use crate::journal::record::{Answer, posting_slot};
use crate::resume::answers::StandIn;
use crate::resume::{Reason, objection_of_approvers};
use crate::system::notes;
use crate::text::shell_word;

impl<'a> Resolver<'a> {
    pub(super) fn take_lasting(&mut self) -> Result<Option<Box<dyn LastingFrontEnd + 'a>>> {
        match self.lasting.take() {
            Some(lasting) => Ok(Some(lasting)),
            None => (self.options.services.lasting)(self.options, self.absence.is_none()),
        }
    }

    /// Says why a saved yes or no does not count, if the approvers or the pull request speak against it.
    pub(super) fn objection_to_saved(
        &mut self,
        index: usize,
        answer: &Answer,
    ) -> Result<Option<Reason>> {
        let Some(is_yes) = answer.reply.value.as_bool() else { return Ok(None) };
        let approvers =
            self.options.approvers.as_ref().filter(|_| self.entries[index].needs_approvers);
        let logins = answer.approval.as_ref().map_or(&[][..], |approval| &approval.logins);
        let was_posted_since = !is_yes && self.was_posted_since(answer)?;
        if was_posted_since {
            // The question is open on the forge again. Neither a default nor `ASK_YES` may answer it.
            self.entries[index].stand_in = StandIn::None;
        }
        if let Some(reason) = objection_of_approvers(is_yes, approvers, logins, was_posted_since) {
            return Ok(Some(reason));
        }
        // A yes from elsewhere is looked into too, if its question had been posted.
        if answer.approval.is_none() && !(is_yes && self.was_posted(index)?) {
            return Ok(None);
        }
        self.lasting = self.take_lasting()?;
        let objection = match &mut self.lasting {
            Some(lasting) => lasting.objection_to((index, &self.entries[index]), answer)?,
            None => None,
        };
        if objection == Some(Reason::RefusedSince) {
            self.entries[index].stand_in = StandIn::None;
        } else if let Some(attempt) =
            self.options.attempt.as_ref().filter(|_| objection.is_none() && !is_yes)
        {
            let [run, question] =
                [&attempt.token.name, &answer.asked.question].map(|it| shell_word(it));
            let command = format!("ask forget {run} --question {question}");
            notes::note(format!("a no stands for every resume; to ask again, run: {command}"));
        }
        Ok(objection)
    }

    /// `ASK_YES` never overrules a no, even one that is still unread on the pull request.
    pub(super) fn objection_to_assuming_yes(&mut self, index: usize) -> Result<Option<Reason>> {
        if !self.was_posted(index)? {
            return Ok(None);
        }
        self.lasting = self.take_lasting()?;
        let Some(lasting) = &mut self.lasting else { return Ok(None) };
        let objection = lasting.objection_to_assuming_yes((index, &self.entries[index]))?;
        if objection.is_some() {
            self.entries[index].stand_in = StandIn::None;
        }
        Ok(objection)
    }

    fn was_posted(&self, index: usize) -> Result<bool> {
        Ok(self.options.last_posting(&self.entries[index])?.is_some())
    }

    /// Says whether an attempt that could wait has asked on the forge again after this answer.
    fn was_posted_since(&self, answer: &Answer) -> Result<bool> {
        let Some(locked) = self.options.lock()? else { return Ok(false) };
        let slot = answer.asked.slot;
        let (Some(answered), Some(posted)) =
            (locked.saved(slot)?, locked.saved(posting_slot(slot))?)
        else {
            return Ok(false);
        };
        Ok(posted.invalidation.is_none() && posted.record.time > answered.record.time)
    }

    /// Reads the replies to what earlier attempts have posted, and posts what will be left open. It
    /// says whether there was an answer.
    pub(super) fn look_at_lasting(&mut self) -> Result<bool> {
        if !self.options.can_leave_open() {
            return Ok(false);
        }
        let Some(mut lasting) = self.take_lasting()? else { return Ok(false) };
        self.flush_notes();
        let result = match lasting.look_once(&self.entries, !self.needs_prompt()) {
            Ok(Some(reply)) => {
                self.use_reply(&mut *lasting, &reply).and_then(|()| self.advance()).map(|()| true)
            }
            Ok(None) => Ok(false),
            Err(error) if error.failure == Failure::Failed && self.needs_prompt() => {
                notes::report(&error);
                Ok(false)
            }
            Err(error) => Err(error),
        };
        self.lasting = Some(lasting);
        result
    }

    pub(super) fn finish_lasting(&mut self, result: Result<()>) -> Result<()> {
        match self.lasting.take() {
            Some(mut lasting) => lasting.finish(&self.entries, result),
            None => result,
        }
    }
}
