//! Waits for somebody to answer the questions that no other source has answered.

use super::entry::{DefaultState, Delivery, Objection};
use super::front_end::{self, FrontEnd, FrontEndEvent, LastLook, LastingFrontEnd, RemoteReply};
use super::terminal::TerminalFrontEnd;
use super::tickets::{self, Tickets};
use super::unanswered::Lack;
use super::{Caller, Resolved, Resolver, Wait, earlier, unanswered, validate};
use crate::error::{Error, Failure, Result};
use crate::question::{EnteredAt, RawAnswer, Reply, Source};
use crate::resume::Reason;
use crate::system::following::Following;
use crate::system::signals::SignalGuard;
use crate::system::streams::Stream;
use crate::system::user;
use crate::system::watchers::Role;
use crate::terminal::{Absence, Tty};
use crate::text::Bytes;

struct FrontEnds<'a> {
    tickets: Tickets<'a>,
    terminal: Option<TerminalFrontEnd<'a>>,
    live: Option<Box<dyn FrontEnd + 'a>>,
    lasting: Option<Box<dyn LastingFrontEnd + 'a>>,
}

impl<'a> FrontEnds<'a> {
    fn all(&mut self) -> Vec<&mut (dyn FrontEnd + 'a)> {
        let mut all: Vec<&mut dyn FrontEnd> = vec![&mut self.tickets];
        all.extend(self.terminal.as_mut().map(|terminal| terminal as &mut dyn FrontEnd));
        all.extend(self.live.as_deref_mut());
        all.extend(self.lasting.as_deref_mut().map(|lasting| lasting as &mut dyn FrontEnd));
        all
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn wait_for_answers(&mut self, tty: Option<Tty>) -> Result<()> {
        let options = self.options;
        // The program that writes a list may need the terminal first, to ask for a password say.
        for question in self.questions {
            if !validate::wait_for_first_choice(question, options.wait_limits)? {
                return self.time_out(Vec::new());
            }
        }
        self.flush_notes();
        if tty.is_some() {
            earlier::add_from_last_run(options, &mut self.entries)?;
        }
        let terminal = |tty| match self.caller {
            Caller::Form => TerminalFrontEnd::form(
                tty,
                self.questions,
                &self.entries,
                options.theme,
                options.wait_limits,
            ),
            _ => {
                TerminalFrontEnd::single(tty, &self.entries[0], options.theme, options.wait_limits)
            }
        };
        // With signals caught, the front ends get to say that their questions have ended.
        let _signals = SignalGuard::start(&[])?;
        // A prompt follows the run by itself.
        let _following = tty.is_none().then(|| Following::start(Role::Question)).transpose()?;
        let mut front_ends = FrontEnds {
            live: (options.services.live)(options, tty.is_some())?,
            tickets: Tickets::new(options, tty.is_some())?,
            terminal: tty.map(terminal).transpose()?,
            lasting: None,
        };
        if front_ends.terminal.is_none() {
            front_ends.lasting = self.take_lasting()?;
        }
        let result = self.event_loop(&mut front_ends);
        // A comment outlasts this wait, and is settled when the call ends.
        self.lasting = front_ends.lasting.take().or(self.lasting.take());
        let result = match result {
            // Only a terminal that stays silent ends a wait in this way.
            Err(error) if error.failure == Failure::Unanswered && front_ends.terminal.is_some() => {
                self.absence = Some(Absence::Silent);
                for entry in &mut self.entries {
                    entry.default = DefaultState::NotTaken(Objection::Silent);
                }
                self.leave_open()
            }
            result => result,
        };

        // For one question, the line that the prompt leaves says all that a note would.
        let is_on_screen = front_ends.terminal.as_ref().is_some_and(TerminalFrontEnd::is_on_screen);
        if is_on_screen && self.caller != Caller::Form && Stream::Stderr.is_terminal() {
            self.notes.clear();
        }
        for front_end in front_ends.all() {
            front_end.close(&self.entries, result.as_ref().err())?;
        }
        result
    }

    fn event_loop(&mut self, front_ends: &mut FrontEnds<'a>) -> Result<()> {
        let wait_limits = self.options.wait_limits;
        let mut is_loading = true;
        let mut has_changed = true;
        while self.open().next().is_some() && self.needs_prompt() == front_ends.terminal.is_some() {
            if is_loading && !self.questions.iter().any(|question| question.is_loading()) {
                self.questions.iter().try_for_each(validate::declaration)?;
                (is_loading, has_changed) = (false, true);
            }
            if std::mem::take(&mut has_changed) {
                front_ends.all().into_iter().try_for_each(|it| it.update(&mut self.entries))?;
            }
            if let Some(last) = front_ends.terminal.as_ref().map(TerminalFrontEnd::last_activity)
                && self.options.wait != Wait::Always
            {
                front_ends.all().into_iter().for_each(|it| it.note_activity(last));
            }
            let Some((source, event)) =
                front_end::next_event(&mut front_ends.all(), &self.entries, wait_limits)?
            else {
                continue;
            };
            has_changed = true;
            match event {
                FrontEndEvent::Submitted(answers) => self.use_submitted(answers)?,
                FrontEndEvent::Entered(index, reply) => self.save_draft(index, reply)?,
                FrontEndEvent::Kept(index) => self.keep(index)?,
                FrontEndEvent::DecidedElsewhere => self.reconsider()?,
                FrontEndEvent::Cancelled => return Err(Error::cancelled()),
                FrontEndEvent::Refused => {
                    // The no is final, so the ticket closes now and not after the reason is typed.
                    front_ends.all().into_iter().for_each(FrontEnd::withdraw);
                    self.use_waiting_remote_answers()?;
                }
                FrontEndEvent::AnsweredRemotely(index, answer) => {
                    self.use_remote(index, &answer)?;
                    self.advance()?;
                }
                FrontEndEvent::Replied(reply) => {
                    self.use_reply(front_ends.all().swap_remove(source), &reply)?;
                    self.advance()?;
                }
                FrontEndEvent::SecretHandedOver(index, secret) => self.use_secret(index, secret)?,
                FrontEndEvent::TimedOut { confirmed, contradicted } => {
                    for index in contradicted {
                        self.entries[index].default =
                            DefaultState::NotTaken(Objection::Contradicted);
                    }
                    self.take_last_look(front_ends)?;
                    return self.time_out(confirmed);
                }
                FrontEndEvent::TimedOutInQueue => return self.time_out_in_queue(),
            }
        }
        Ok(())
    }

    /// Takes the replies that were sent in time and are still unread, and finds out which of the
    /// other questions have certainly been delivered and ignored.
    fn take_last_look(&mut self, front_ends: &mut FrontEnds) -> Result<()> {
        let FrontEnds { tickets, live, lasting, .. } = front_ends;
        if live.is_none() && lasting.is_none() && tickets.were_delivered() {
            for entry in self.entries.iter_mut().filter(|entry| entry.ticket.is_some()) {
                entry.delivery = Delivery::Ignored;
            }
        }
        for front_end in front_ends.all() {
            for LastLook { index, delivery, replies } in front_end.last_look(&self.entries)? {
                self.entries[index].delivery = self.entries[index].delivery.max(delivery);
                for reply in replies {
                    if self.entries[index].is_open() {
                        self.use_reply(front_end, &reply)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn use_submitted(&mut self, answers: Vec<(usize, Reply)>) -> Result<()> {
        answers.into_iter().for_each(|(index, reply)| self.entries[index].typed = Some(reply));
        self.advance()
    }

    /// Saves a reply that has come through a service, or has that service reject it.
    pub(super) fn use_reply(
        &mut self,
        source: &mut dyn FrontEnd,
        reply: &RemoteReply,
    ) -> Result<()> {
        let RemoteReply { index, answer, by, approval, via, message } = reply;
        match validate::answer(&self.questions[*index], self.options.wait_limits, || {
            answer.clone()
        })? {
            Ok(answer) => {
                let (by, approval, message) = (Some(by.clone()), approval.clone(), message.clone());
                self.save(
                    *index,
                    Resolved { by, approval, message, ..Resolved::new(answer, Source::Remote) },
                    via,
                )
            }
            Err(why) => {
                source.reject(reply, &why);
                Ok(())
            }
        }
    }

    /// A secret that is not valid uses up its ticket, and the question stays open.
    fn use_secret(&mut self, index: usize, secret: Bytes) -> Result<()> {
        let (question, raw) = (&self.questions[index], RawAnswer::One(secret));
        match validate::answer(question, self.options.wait_limits, || {
            question.accept(&raw, EnteredAt::Prompt)
        })? {
            Ok(reply) => self.save(index, Resolved::new(reply, Source::Remote), "the inbox")?,
            Err(why) => {
                let entry = &mut self.entries[index];
                (entry.reason, entry.ticket) =
                    (Some(Reason::RemoteAnswerRejected { user: user::name(), why }), None);
            }
        }
        self.advance()
    }

    fn save_draft(&mut self, index: usize, reply: Reply) -> Result<()> {
        let question = &self.questions[index];
        if let Some(mut locked) = self.options.lock()?
            && !question.is_secret()
        {
            // A question that depends on an earlier page has not been counted yet.
            let asked = match self.entries[index].asked.clone() {
                Some(counted) => counted,
                None => locked.peek(question, &self.situation)?.asked,
            };
            locked.save_draft(&asked, reply.clone())?;
            self.entries[index].draft = Some(reply);
        }
        Ok(())
    }

    /// The answers that the person has confirmed count, and the other questions take their defaults.
    fn time_out(&mut self, confirmed: Vec<(usize, Reply)>) -> Result<()> {
        self.has_timed_out = true;
        self.use_submitted(confirmed)?;
        self.leave_open()
    }

    /// Fails with a timeout. The default is not taken, because the prompt was still queued and nobody
    /// saw it.
    fn time_out_in_queue(&mut self) -> Result<()> {
        self.has_timed_out = true;
        self.leave_open().map_err(|error| match error.failure {
            Failure::Timeout => {
                Error { cause: unanswered::timeout_in_queue(&self.questions[0]), ..error }
            }
            _ => error,
        })
    }

    /// Takes the remote answers that have arrived, and says whether there were any.
    pub(super) fn use_waiting_remote_answers(&mut self) -> Result<bool> {
        let locked = self.options.lock()?;
        let found = locked.map(|locked| tickets::find_remote_answer(&locked, &self.entries));
        let Some((index, answer)) = found.transpose()?.flatten() else { return Ok(false) };
        self.use_remote(index, &answer)?;
        self.advance().map(|()| true)
    }

    /// Fails because nobody has answered. The questions stay open for `ask answer`, unless an answer
    /// has come in at the last moment.
    pub(super) fn leave_open(&mut self) -> Result<()> {
        while self.open().next().is_some() {
            if Tickets::leave_open(self.options, &mut self.entries)? {
                let lack = match self.absence {
                    _ if self.has_timed_out => Lack::Time,
                    Some(absence) if self.open().any(|it| !self.entries[it].needs_approvers) => {
                        Lack::Person(absence)
                    }
                    _ => Lack::Approval,
                };
                return Err(unanswered::nobody_answered(
                    &self.entries,
                    self.caller,
                    lack,
                    self.options,
                ));
            }
            self.use_waiting_remote_answers()?;
        }
        Ok(())
    }
}
