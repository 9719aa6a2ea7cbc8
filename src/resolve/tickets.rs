//! Opening questions to `ask answer`, and leaving them open when nobody has answered.

use super::{Item, Resolver, State};
use crate::error::{Failure, Result};
use crate::journal::{Ledger, Pending};
use crate::process::helper;
use crate::system::streams;

impl Resolver<'_> {
    /// Nobody has answered: the questions stay open for `ask answer`, and the call fails.
    pub(super) fn give_up(&mut self) -> Result<()> {
        while let Some(at) = self.first_answered_remotely()? {
            self.take_remote(at)?;
            self.advance()?;
        }
        if self.open().next().is_none() {
            return Ok(());
        }
        let failure = if self.has_expired { Failure::Timeout } else { Failure::Unanswered };
        Err(self.nobody_answered(failure)?)
    }

    /// Leaves the questions open, unless an answer has come in at the last moment.
    fn first_answered_remotely(&mut self) -> Result<Option<usize>> {
        let open: Vec<_> = self
            .open()
            .filter(|&at| self.items[at].asked.is_some() && !self.questions[at].is_secret())
            .collect();
        let Some(mut ledger) = open.first().map(|&at| self.ledger(at)).transpose()?.flatten()
        else {
            return Ok(None);
        };
        for &at in &open {
            if self.items[at]
                .ticket
                .as_ref()
                .map(|ticket| ledger.remote_answer(ticket))
                .transpose()?
                .flatten()
                .is_some()
            {
                return Ok(Some(at));
            }
        }
        for at in open {
            match &self.items[at].ticket {
                Some(ticket) => ledger.park(ticket)?,
                None => self.open_ticket(&mut ledger, at, false)?,
            }
        }
        Ok(None)
    }

    /// `waiting` says whether this process stays for the answer.
    pub(super) fn open_ticket(
        &mut self,
        ledger: &mut Ledger,
        at: usize,
        waiting: bool,
    ) -> Result<()> {
        let (Some(asked), Some(attempt)) = (&self.items[at].asked, &self.setting.attempt) else {
            return Ok(());
        };
        let is_yes =
            |item: &&Item| matches!(&item.state, State::Done(outcome) if outcome.reply.is_yes());
        let later = self.items[at..]
            .iter()
            .filter(is_yes)
            .filter_map(|item| Some(item.asked.as_ref()?.slot))
            .collect();
        if waiting && self.asker.is_none() {
            self.asker = Some(ledger.new_asker()?);
        }
        let open = ledger.open_question(
            asked,
            &self.questions[at],
            self.asker.as_ref().filter(|_| waiting),
            later,
        )?;
        if let Some(command) = &self.setting.notify {
            helper::notify(
                command,
                &streams::json_line(&Pending::new(&attempt.run, &attempt.token.name, &open))?,
            );
        }
        self.items[at].ticket = Some(open);
        Ok(())
    }
}
