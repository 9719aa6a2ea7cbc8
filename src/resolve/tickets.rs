//! Gives each open question a ticket in the journal, so that `ask answer` can answer it.

use std::time::{Duration, Instant};

use super::front_end::{FrontEnd, FrontEndEvent};
use super::{Entry, Requester, ResolveOptions, asker, messages, unanswered};
use crate::error::{Error, Result};
use crate::journal::record::{Answer, Open, OpenOrigin, Time, YesFrom};
use crate::journal::{Asker, Counter, Durability, LockedAttempt, Pending};
use crate::question_io::Notifier;
use crate::resume::Reason;
use crate::system::mailbox::{Mailbox, Message};
use crate::system::wakeups::Wakeups;
use crate::system::{notes, secrets, sockets, streams, unique_id, user};

/// How often to look for an answer whose sender could not reach the mailbox, as over NFS.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
const CHECK_INTERVAL_WITHOUT_MAILBOX: Duration = Duration::from_millis(50);

/// A call that leaves a question open waits this long to see whether the notifier fails.
const NOTIFIER_WAIT: Duration = Duration::from_millis(300);

pub struct Tickets<'a> {
    options: &'a ResolveOptions,
    has_person: bool,
    origin: OpenOrigin,
    asker: Option<Asker>,
    is_withdrawn: bool,
    next_check: Instant,
    notifiers: Vec<Notifier>,
}

impl<'a> Tickets<'a> {
    pub fn new(options: &'a ResolveOptions, has_person: bool) -> Result<Self> {
        let origin = origin(options)?;
        let next_check = Instant::now() + CHECK_INTERVAL_WITHOUT_MAILBOX;
        Ok(Self {
            options,
            has_person,
            origin,
            asker: None,
            is_withdrawn: false,
            next_check,
            notifiers: Vec::new(),
        })
    }

    /// Says whether people could know of the tickets.
    pub fn were_delivered(&mut self) -> bool {
        report_failures(self.options, &mut self.notifiers, NOTIFIER_WAIT);
        self.notifiers.iter().all(|notifier| notifier.has_succeeded)
    }

    /// Leaves the open questions open after this process has ended. If one of them has just been
    /// answered, it does nothing and returns false.
    pub fn leave_open(options: &ResolveOptions, entries: &mut [Entry]) -> Result<bool> {
        let Some(mut locked) = options.lock()? else { return Ok(true) };
        if find_remote_answer(&locked, entries)?.is_some() {
            return Ok(false);
        }
        let is_temporary = options.attempt.as_ref().is_some_and(|attempt| attempt.is_temporary());
        if !options.can_leave_open() {
            entries.iter_mut().for_each(|entry| entry.ticket = None);
            return is_temporary.then(|| locked.close_questions()).transpose().map(|_| true);
        }
        let (origin, mut notifiers) = (origin(options)?, Vec::new());
        for entry in entries {
            // Nobody would be there to take a secret.
            if entry.question.is_secret() {
                entry.ticket = None;
                continue;
            }
            let is_new = entry.ticket.is_none();
            if is_new {
                entry.ticket = new_ticket(entry, None, &origin)?;
            }
            if let Some(ticket) = &entry.ticket
                && entry.is_open()
            {
                locked.leave_open(ticket)?;
                notifiers.extend(is_new.then(|| notify(options, ticket)).transpose()?.flatten());
            }
        }
        drop(locked);
        report_failures(options, &mut notifiers, NOTIFIER_WAIT);
        Ok(true)
    }

    /// Says whether a question needs a ticket, or a new copy of one whose list has ended meanwhile.
    fn needs_posting(&self, entry: &Entry) -> bool {
        let is_outdated = |ticket: &Open| {
            ticket.asker_validates && !entry.question.needs_asker_to_validate(&secrets::known())
        };
        entry.is_open()
            && entry.asked.is_some()
            && (self.has_person && entry.question.can_be_remote() || self.options.waits_for(entry))
            && entry.ticket.as_ref().is_none_or(is_outdated)
    }
}

impl FrontEnd for Tickets<'_> {
    fn update(&mut self, entries: &mut [Entry]) -> Result<()> {
        for entry in entries {
            if self.is_withdrawn || !self.needs_posting(entry) {
                continue;
            }
            let Some(locked) = self.options.lock()? else {
                self.withdraw();
                break;
            };
            let asker = match &self.asker {
                Some(asker) => asker,
                None => self.asker.insert(locked.new_asker()?),
            };
            if let Some(ticket) = &mut entry.ticket {
                ticket.asker_validates = false;
                if locked.remote_answer(ticket)?.is_none() {
                    locked.open_question(ticket, asker)?;
                }
                continue;
            }
            entry.ticket = new_ticket(entry, Some(asker), &self.origin)?;
            if let Some(ticket) = &entry.ticket {
                if entry.question.is_secret() && asker.mailbox.is_none() {
                    return Err(Error::failed("cannot open a socket for the secret").hint(
                        sockets::refusal_or("set TMPDIR to a folder that you can write to"),
                    ));
                }
                locked.open_question(ticket, asker)?;
                drop(locked);
                self.notifiers.extend(notify(self.options, ticket)?);
            }
            if !self.has_person {
                notes::note(unanswered::waiting_note(entry));
            }
        }
        Ok(())
    }

    fn poll(&mut self, entries: &[Entry]) -> Result<Option<FrontEndEvent>> {
        report_failures(self.options, &mut self.notifiers, Duration::ZERO);
        let Some(asker) = &self.asker else { return Ok(None) };
        for (message, receipt) in asker.mailbox.iter().flat_map(Mailbox::messages) {
            let Message::Secret { ticket, secret } = message else {
                self.next_check = Instant::now();
                continue;
            };
            let awaits_it = |entry: &Entry| {
                entry.is_open()
                    && entry.question.is_secret()
                    && entry.ticket.as_ref().is_some_and(|open| open.ticket == ticket)
            };
            if let Some(index) = entries.iter().position(awaits_it)
                && receipt.send().is_ok()
            {
                return Ok(Some(FrontEndEvent::SecretHandedOver(index, secret)));
            }
        }
        if Instant::now() < self.next_check {
            return Ok(None);
        }
        let (mut found, mut is_outdated) = (None, false);
        if let Some(locked) = self.options.lock()? {
            found = find_remote_answer(&locked, entries)?;
            let decisions = locked.state.count(Counter::Decisions)?;
            is_outdated =
                entries.iter().any(|entry| entry.is_open() && entry.decisions < decisions);
        }
        self.next_check = Instant::now()
            + match asker.mailbox {
                // Another question of the form may have been answered too.
                _ if found.is_some() => Duration::ZERO,
                Some(_) => CHECK_INTERVAL,
                None => CHECK_INTERVAL_WITHOUT_MAILBOX,
            };
        let answered =
            found.map(|(index, answer)| FrontEndEvent::AnsweredRemotely(index, Box::new(answer)));
        Ok(answered.or(is_outdated.then_some(FrontEndEvent::DecidedElsewhere)))
    }

    fn add_wakeups<'a>(&'a self, wakeups: &mut Wakeups<'a>) {
        if let Some(asker) = &self.asker {
            wakeups.at(self.next_check);
            if let Some(mailbox) = &asker.mailbox {
                wakeups.when_readable(mailbox);
            }
        }
    }

    /// Closes the tickets, and opens no more.
    fn withdraw(&mut self) {
        (self.asker, self.is_withdrawn) = (None, true);
    }

    fn close(&mut self, _: &[Entry], _: Option<&Error>) -> Result<()> {
        self.withdraw();
        report_failures(self.options, &mut self.notifiers, Duration::ZERO);
        Ok(())
    }
}

/// Returns the first open question whose ticket has been answered, and that answer.
pub fn find_remote_answer(
    locked: &LockedAttempt,
    entries: &[Entry],
) -> Result<Option<(usize, Answer)>> {
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.is_open()) {
        if let Some(answer) =
            entry.ticket.as_ref().map(|it| locked.remote_answer(it)).transpose()?.flatten()
        {
            return Ok(Some((index, answer)));
        }
    }
    Ok(None)
}

fn origin(options: &ResolveOptions) -> Result<OpenOrigin> {
    let expires = options.wait_limits.time_left().and_then(Time::after);
    Ok(OpenOrigin {
        call: Some(unique_id()?),
        host: Some(user::host_name()),
        expires,
        why_again: None,
        program: asker::program(options),
        yes_from: if options.requester == Requester::Agent {
            YesFrom::Person
        } else {
            YesFrom::Anywhere
        },
    })
}

/// Makes a ticket for a question, if it is open and may be answered remotely.
fn new_ticket(entry: &Entry, asker: Option<&Asker>, origin: &OpenOrigin) -> Result<Option<Open>> {
    let Some(asked) = entry.asked.clone() else { return Ok(None) };
    if !entry.is_open() || !(entry.question.can_be_remote() || entry.question.is_secret()) {
        return Ok(None);
    }
    let is_news =
        |it: &&Reason| matches!(it, Reason::RemoteAnswerRejected { .. } | Reason::Changed(_));
    let reason = entry.reason.as_ref().filter(is_news);
    Ok(Some(Open {
        ticket: unique_id()?,
        asker: asker.map(|asker| asker.name.clone()),
        asked,
        spec: entry.question.for_storage(&secrets::known()),
        asker_validates: entry.question.needs_asker_to_validate(&secrets::known()),
        origin: OpenOrigin {
            why_again: reason.map(|it| messages::asked_again(it, entry)),
            yes_from: if entry.needs_approvers { YesFrom::Forge } else { origin.yes_from },
            ..origin.clone()
        },
    }))
}

fn notify(options: &ResolveOptions, ticket: &Open) -> Result<Option<Notifier>> {
    let Some((command, attempt)) = options.notify.zip(options.attempt.as_ref()) else {
        return Ok(None);
    };
    let (masked, name) = (secrets::known().masked_copy(ticket, &[]), &attempt.token.name);
    let ticket = masked.as_ref().unwrap_or(ticket);
    let entry = streams::json_line(&Pending::new(&attempt.run, &secrets::mask(name), ticket))?;
    Ok(Some(Notifier::start(command, &entry)))
}

/// Warns of the notifiers that have failed by the end of the wait, and notes that in the log.
fn report_failures(options: &ResolveOptions, notifiers: &mut [Notifier], wait: Duration) {
    let until = Instant::now() + wait;
    for text in notifiers.iter_mut().filter_map(|notifier| notifier.failure(until)) {
        notes::warn(&text);
        if let Some(attempt) = &options.attempt {
            let _ = attempt.record_note(&text, Durability::Buffered);
        }
    }
}
