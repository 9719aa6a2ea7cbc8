//! Waiting for somebody: the person at the terminal, or `ask answer`.

use std::io::{self, IsTerminal};

use super::{Caller, Resolver, State, validate};
use crate::error::{Error, Failure, Result};
use crate::journal::record::{Open, Posted};
use crate::prompt::{Event, News, Prompt, parting_words};
use crate::question::{Loading, Reply, Source};
use crate::terminal::Tty;
use crate::text::{quoted, units};
use crate::widgets::Theme;
use crate::widgets::panel::{Panel, Report, Role, title};

impl Resolver<'_> {
    pub(super) fn attend(&mut self, tty: Option<Tty>) -> Result<()> {
        // Whatever writes the list may want the terminal first, for a password say.
        if !validate::await_list(&self.questions[0], self.setting.wait_limits, |list| {
            !list.is_empty()
        })? {
            return self.expire(Vec::new());
        }
        let plain = self.setting.look.plain;
        let mut panel = match self.caller {
            Caller::Form => Panel::form(self.questions, self.roles()?, plain),
            Caller::Command | Caller::Step => Panel::single(&self.questions[0], plain),
        };
        self.flush_notes();
        let mut session = Prompt::inline(tty, self.setting.look, self.setting.wait_limits)?;
        let result = self.converse(&mut session, &mut panel);
        self.asker = None;
        // For one question the line left behind says all that a note on the same screen would.
        if session.is_on_screen() && self.caller != Caller::Form && io::stderr().is_terminal() {
            self.notes.clear();
        }
        session.close(|theme, columns| self.last_line(theme, columns, result.as_ref().err()))?;
        result
    }

    fn converse(&mut self, session: &mut Prompt, panel: &mut Panel) -> Result<()> {
        let mut is_list_arriving = true;
        let mut has_refused = false;
        while self.open().next().is_some() {
            if !has_refused {
                self.publish(panel)?;
            }
            let news = self
                .asker
                .as_ref()
                .map_or(News::None, |asker| News::Expected(asker.mailbox.as_ref()));
            let event = match session.next(panel, news) {
                Err(error) if has_refused && error.failure == Failure::Dismissed => {
                    Ok(Event::Expired)
                }
                event => event,
            };
            if !matches!(event, Ok(Event::Report(_) | Event::Woken | Event::Mail)) {
                session.interrupt_typing(panel);
            }
            match event? {
                Event::Report(Report::Submitted) => self.take_typed(panel.answers())?,
                Event::Report(Report::Cancelled) => return Err(Error::cancelled()),
                Event::Report(Report::Refused) => {
                    // The no is final, so the ticket closes now and not after the reason.
                    (has_refused, self.asker) = (true, None);
                    self.take_remote(0)?;
                }
                Event::Expired if session.is_queued() => {
                    self.has_expired = true;
                    return self.give_up_unseen();
                }
                Event::Expired => {
                    for at in panel.contradicted_defaults() {
                        self.items[at].is_default_contradicted = true;
                    }
                    return self.expire(panel.confirmed_answers());
                }
                Event::Woken => {
                    is_list_arriving = is_list_arriving && !self.see_to_ended_list()?;
                    continue;
                }
                Event::Mail if !self.read_mail()? => continue,
                Event::Mail => {}
            }
            let has_turned = self.caller == Caller::Form && panel.set_roles(self.roles()?);
            if (has_turned || self.open().next().is_none()) && self.items.iter().any(is_remote) {
                session.interrupt_typing(panel);
            }
        }
        Ok(())
    }

    fn take_typed(&mut self, answers: Vec<(usize, Reply)>) -> Result<()> {
        answers.into_iter().for_each(|(at, reply)| self.items[at].typed = Some(reply));
        self.advance()
    }

    /// What the person has answered stands; the rest take their defaults.
    fn expire(&mut self, confirmed: Vec<(usize, Reply)>) -> Result<()> {
        self.has_expired = true;
        self.take_typed(confirmed)?;
        self.give_up()
    }

    /// A default stands for what somebody let pass, and nobody has seen this question.
    fn give_up_unseen(&mut self) -> Result<()> {
        self.give_up().map_err(|error| match error.failure {
            Failure::Timeout => Error {
                cause: format!(
                    "time ran out on {} while another prompt held the terminal",
                    quoted(&self.questions[0].text)
                ),
                ..error
            },
            _ => error,
        })
    }

    /// Gives each open question a ticket, and the person the reasons for asking again.
    fn publish(&mut self, panel: &mut Panel) -> Result<()> {
        for at in self.open().collect::<Vec<_>>() {
            if self.items[at].ticket.is_none()
                && self.items[at].asked.is_some()
                && self.has_somebody(at)
            {
                match self.ledger(at)? {
                    Some(mut ledger) => self.open_ticket(&mut ledger, at, true)?,
                    // The attempt has ended meanwhile.
                    None if !self.questions[at].is_secret() => self.items[at].asked = None,
                    None => {}
                }
                if self.absence.is_some() {
                    self.notes.push(self.waiting_note(at));
                    self.flush_notes();
                }
            }
            if let Some(notice) = self.items[at].notice.take() {
                panel.set_notice(at, notice);
            }
        }
        Ok(())
    }

    /// Says whether anything was answered.
    fn read_mail(&mut self) -> Result<bool> {
        let mut has_news = false;
        for at in self.open().collect::<Vec<_>>() {
            has_news |= self.take_remote(at)?;
        }
        if has_news {
            self.advance()?;
        }
        Ok(has_news)
    }

    /// Says whether the list, if there is one, has ended.
    fn see_to_ended_list(&mut self) -> Result<bool> {
        let question = &self.questions[0];
        if question
            .select()
            .is_some_and(|select| matches!(select.choices.snapshot().loading, Loading::Going))
        {
            return Ok(false);
        }
        validate::declaration(question)?;
        if question.select().is_some()
            && let Some(ledger) = self.ledger(0)?
            && let (State::Open, Some(ticket)) = (&self.items[0].state, &self.items[0].ticket)
            && ticket.prompt.choices.is_none()
            && ledger.remote_answer(ticket)?.is_none()
        {
            ledger.post(&Open { prompt: Posted::of(question), ..ticket.clone() })?;
        }
        Ok(true)
    }

    fn roles(&self) -> Result<Vec<Role>> {
        let role = |at: usize| match &self.items[at].state {
            State::Done(outcome) => Ok(Role::Settled(outcome.reply.value.clone())),
            State::Skipped => Ok(Role::Skipped),
            State::Open => Ok(Role::Open),
            State::Waiting => Ok(self.foresee(at)?.map_or(Role::Open, Role::Settled)),
        };
        (0..self.items.len()).map(role).collect()
    }

    fn last_line(&self, theme: &Theme, columns: usize, error: Option<&Error>) -> Option<String> {
        let answers = self.questions.iter().zip(&self.items).filter_map(|(question, item)| {
            match &item.state {
                State::Done(outcome) => Some(match outcome.source {
                    Source::Timeout => {
                        format!("{} (time ran out)", question.show_labels(&outcome.reply))
                    }
                    Source::Remote => {
                        format!("{} (answered remotely)", question.show_labels(&outcome.reply))
                    }
                    _ => question.show_labels(&outcome.reply),
                }),
                _ => None,
            }
        });
        let answers: Vec<_> = answers.collect();
        let title = match self.questions {
            [only] => title(&only.text),
            _ if error.is_some() => "Form".to_owned(),
            _ => units::count(answers.len() as u64, "answer"),
        };
        match error {
            None => Some(theme.answered(&title, &answers.join("; "), columns)),
            Some(error) => parting_words(error).map(|why| theme.unanswered(&title, why, columns)),
        }
    }
}

fn is_remote(item: &super::Item) -> bool {
    matches!(&item.state, State::Done(outcome) if outcome.source == Source::Remote && !outcome.replayed)
}
