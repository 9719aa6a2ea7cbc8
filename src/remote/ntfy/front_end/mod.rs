//! Publishes the open questions to an ntfy topic, and takes the replies.

mod settling;

pub use settling::withdraw_abandoned;

use std::time::{Duration, Instant};

use crate::digest::Digest;
use crate::environment;
use crate::error::{Error, Failure, Result};
use crate::journal::Durability;
use crate::journal::record::Event;
use crate::remote::http::Backoff;
use crate::remote::ntfy::protocol::{Description, Received, SentAnswer};
use crate::remote::ntfy::{
    Announcement, Backlog, Client, News, Publisher, Receipt, Subscription, Topic, exposure, fetch,
};
use crate::resolve::front_end::{FrontEnd, FrontEndEvent, LastLook, RemoteReply};
use crate::resolve::{Delivery, Entry, Requester, ResolveOptions, asker};
use crate::system::wait_limits::WaitLimits;
use crate::system::wakeups::Wakeups;
use crate::system::{self, notes, secrets, user};

/// A question at a terminal is published once no key has been pressed for this long.
const IDLE_TIME: Duration = Duration::from_secs(60);
/// How long the script is held up, at most, for the message that says how a question was settled.
const LAST_MESSAGE_WAIT: Duration = Duration::from_secs(1);
/// How long the script is held up, at most, for the last look at the replies.
const LAST_LOOK_WAIT: Duration = Duration::from_secs(3);
/// A server forgets its messages after some hours, so this often it is asked whether it has.
const CHECK_INTERVAL: Duration = Duration::from_secs(1800);
/// Wrong replies must not use up the rate limit, so only this many get an explanation.
const MOST_REJECTIONS: usize = 10;

struct Published {
    index: usize,
    announcement: Announcement,
    rejections: usize,
}

fn reply_to(index: usize, entries: &[Entry], sent: SentAnswer) -> RemoteReply {
    RemoteReply {
        index,
        answer: sent.accept(entries[index].question),
        by: sent.by.unwrap_or("ntfy".to_owned()),
        approval: None,
        via: "ntfy".to_owned(),
        message: Some(sent.id),
    }
}

struct Connection {
    client: Client,
    started: Instant,
    publisher: Publisher,
    replies: Subscription,
}

pub struct NtfyFrontEnd<'a> {
    options: &'a ResolveOptions,
    topic: Topic,
    call: String,
    has_person: bool,
    /// When the questions are published. This is `None` once no more replies are taken.
    due: Option<Instant>,
    connection: Option<Connection>,
    /// The questions that have been published and are not settled.
    published: Vec<Published>,
    /// When the server is asked next whether it still has the questions.
    next_check: Instant,
    backoff: Backoff,
}

impl<'a> NtfyFrontEnd<'a> {
    /// Returns `None` if `ASK_NTFY` is unset. Nothing is sent yet.
    pub fn start(
        options: &'a ResolveOptions,
        has_person: bool,
    ) -> Result<Option<Box<dyn FrontEnd + 'a>>> {
        let topic = match environment::ntfy_topic()
            .map(|url| Topic::parse(&url).map_err(|error| error.at("ASK_NTFY")))
        {
            None => return Ok(None),
            _ if options.requester == Requester::Askpass => return Ok(None),
            Some(Err(error)) if has_person => {
                notes::report(&error);
                return Ok(None);
            }
            Some(topic) => topic?,
        };
        let (call, due) = (system::unique_id()?, Some(Instant::now()));
        Ok(Some(Box::new(Self {
            options,
            topic,
            call,
            has_person,
            due,
            connection: None,
            published: Vec::new(),
            next_check: Instant::now() + CHECK_INTERVAL,
            backoff: Backoff::default(),
        })))
    }

    fn publish_new(&mut self, entries: &[Entry]) -> Result<()> {
        for (index, entry) in entries.iter().enumerate() {
            let is_wanted = entry.is_open()
                && entry.question.can_be_remote()
                && !entry.needs_approvers
                && !entry.question.is_loading()
                && (self.has_person || self.options.waits_for(entry));
            if !is_wanted || self.published.iter().any(|it| it.index == index) {
                continue;
            }
            if self.connection.is_none() {
                self.connection = self.connect()?;
            }
            let Some(connection) = &self.connection else { break };
            let attempt = self.options.lasting_attempt();
            let description = Description {
                question: entry.question.for_elsewhere(&secrets::known()),
                call: self.call.clone(),
                run: attempt.map(|it| it.token.name.clone()),
                host: user::host_name(),
                program: asker::program(self.options),
                seconds_left: self.seconds_left(),
            };
            // All messages about the question are made from this.
            let description =
                secrets::known().masked_copy(&description, &[]).unwrap_or(description);
            let (topic, code) = (self.topic.clone(), Digest(system::random_bytes()?));
            let question = description.question.text.clone();
            let announced = Event::Announced { topic: topic.digest(), code, question };
            attempt.map_or(Ok(()), |it| it.record(announced, Durability::Buffered))?;
            let announcement =
                Announcement { topic, code, description, token: environment::ntfy_token() };
            connection.publisher.ask(code, announcement.publications());
            self.published.push(Published { index, announcement, rejections: 0 });
        }
        Ok(())
    }

    fn seconds_left(&self) -> Option<u64> {
        self.options.wait_limits.time_left().map(|left| left.as_secs_f64().round() as u64)
    }

    /// Returns `None` while it is not known whether the topic is safe to use.
    fn connect(&mut self) -> Result<Option<Connection>> {
        let client = Client::new(self.topic.clone())?;
        let asking = client.clone();
        match self.options.wait_limits.run("the ntfy server", move || exposure::is_exposed(&asking))
        {
            Ok(Ok(false)) => {}
            Ok(Ok(true)) => return Err(exposure::refusal(&self.topic)?),
            Ok(Err(error)) => {
                self.due = self.backoff.next_wait(error.retry).map(|wait| Instant::now() + wait);
                notes::warn_once(error.message);
                return Ok(None);
            }
            Err(error) if error.failure == Failure::Timeout => return Ok(None),
            Err(error) => return Err(error),
        }
        let replies =
            Subscription::start(client.clone(), self.topic.reply_name(), Backlog::Unwanted)?;
        // `ask run` has done this, unless only the script sets the variable.
        if let Some(attempt) = &self.options.attempt {
            withdraw_abandoned(attempt);
        }
        let publisher = Publisher::start(client.clone())?;
        Ok(Some(Connection { client, started: Instant::now(), publisher, replies }))
    }

    /// Publishes the questions again that the server has lost, as by a restart.
    fn publish_lost(&mut self) {
        self.next_check = Instant::now() + CHECK_INTERVAL;
        let seconds_left = self.seconds_left();
        let Some(Connection { publisher, .. }) = &self.connection else { return };
        for Published { announcement, .. } in &mut self.published {
            if publisher.receipt(announcement.code).is_some() {
                announcement.description.seconds_left = seconds_left;
                publisher.ask(announcement.code, announcement.publications());
            }
        }
    }

    /// Sends the last message about each question that is no longer open. `ending` is how the whole
    /// call has ended, if it has.
    fn settle(&mut self, entries: &[Entry], ending: Option<&str>) {
        let has_ended = |it: &mut Published| ending.is_some() || !entries[it.index].is_open();
        let ended: Vec<_> = self.published.extract_if(.., has_ended).collect();
        let Some(Connection { publisher, .. }) = &self.connection else { return };
        for Published { index, announcement, .. } in ended {
            let reply = entries[index]
                .resolved()
                .and_then(|it| it.message.clone().filter(|_| it.approval.is_none()));
            let how = settling::how_it_was_answered(&entries[index]);
            let how = how.as_deref().or(ending).unwrap_or("No longer asked.");
            publisher.follow_up(
                announcement.code,
                announcement.settlement(reply.unwrap_or_default(), how),
            );
            // Without this record, the next attempt only withdraws the question once more.
            if let Some(attempt) =
                self.options.lasting_attempt().filter(|_| !publisher.is_failing())
            {
                let _ = attempt.run.note_withdrawn(&announcement.code.to_string(), None);
            }
        }
    }

    /// Returns the first reply that has an open question's code and has come in time.
    fn next_reply(&mut self, entries: &[Entry]) -> Option<FrontEndEvent> {
        let connection = self.connection.as_ref()?;
        connection.publisher.warnings().for_each(notes::warn_once);
        let reply = connection.replies.news().find_map(|news| match news {
            News::Line(received, arrival)
                if received.is_message()
                    && self.options.wait_limits.deadline.is_none_or(|it| arrival <= it) =>
            {
                let sent = match SentAnswer::received(&received) {
                    Some(sent) if self.due.is_some() => sent,
                    _ => return None,
                };
                let index =
                    self.published.iter().find(|it| it.announcement.code == sent.code)?.index;
                Some(FrontEndEvent::Replied(Box::new(reply_to(index, entries, sent))))
            }
            News::Trouble(error) => {
                notes::warn_once(error.message);
                None
            }
            News::EndOfBacklog => {
                self.next_check = Instant::now();
                None
            }
            _ => None,
        });
        if self.next_check <= Instant::now() {
            self.publish_lost();
        }
        reply
    }
}

impl FrontEnd for NtfyFrontEnd<'_> {
    fn update(&mut self, entries: &mut [Entry]) -> Result<()> {
        self.settle(entries, None);
        Ok(())
    }

    fn poll(&mut self, entries: &[Entry]) -> Result<Option<FrontEndEvent>> {
        if self.due.is_some_and(|due| due <= Instant::now())
            && let Err(error) = self.publish_new(entries)
        {
            // A wrong setting must not take the prompt away from a person.
            if !self.has_person {
                return Err(error);
            }
            notes::report(&error);
            self.withdraw();
        }
        Ok(self.next_reply(entries))
    }

    fn add_wakeups<'a>(&'a self, wakeups: &mut Wakeups<'a>) {
        wakeups.at(self.due.filter(|due| *due > Instant::now()));
    }

    /// Puts publishing off while the person at the terminal is busy with the prompt.
    fn note_activity(&mut self, last: Instant) {
        if self.published.is_empty() {
            self.due = self.due.map(|due| due.max(last + IDLE_TIME));
        }
    }

    /// Takes no more replies.
    fn withdraw(&mut self) {
        self.due = None;
    }

    /// Tells the topic why an answer did not count. The question's code stays valid.
    fn reject(&mut self, reply: &RemoteReply, why: &str) {
        for published in self
            .published
            .iter_mut()
            .filter(|it| it.index == reply.index && it.rejections < MOST_REJECTIONS)
        {
            published.rejections += 1;
            notes::note(format!("an answer through ntfy was rejected: {why}"));
            let announcement = &published.announcement;
            if let Some(connection) = &self.connection {
                connection.publisher.follow_up(
                    announcement.code,
                    announcement.rejection(reply.message.clone().unwrap_or_default(), why),
                );
            }
        }
    }

    /// Asks the server for the replies once more, since the stream may have stalled unnoticed.
    fn last_look(&mut self, entries: &[Entry]) -> Result<Vec<LastLook>> {
        let (Some(connection), Some(_)) = (&self.connection, &self.due) else {
            return Ok(Vec::new());
        };
        let received = |it: &Published| connection.publisher.receipt(it.announcement.code);
        let delivered: Vec<_> =
            self.published.iter().filter_map(|it| Some((it, received(it)?))).collect();
        if delivered.is_empty() {
            return Ok(Vec::new());
        }
        let (client, topic, since) =
            (connection.client.clone(), self.topic.reply_name(), connection.started);
        let limits = WaitLimits::starting_now(Some(LAST_LOOK_WAIT), None);
        let messages = match limits.run("the replies", move || fetch(&client, &topic, since)) {
            Err(error) if error.failure == Failure::Timeout => None,
            messages => messages?,
        };
        let deadline = self.options.wait_limits.deadline.unwrap_or_else(Instant::now);
        let outcome = |(published, receipt): (&Published, Receipt)| {
            let parse = |it: &Received| Some((it.time, SentAnswer::received(it)?));
            let mut replies: Vec<_> = messages.iter().flatten().filter_map(parse).collect();
            replies.retain(|(_, sent)| sent.code == published.announcement.code);
            // Whoever has sent a late or invalid reply may well have meant no.
            let is_ignored = messages.is_some() && replies.is_empty();
            replies.retain(|(time, _)| *time <= receipt.server_time_at(deadline));
            LastLook {
                index: published.index,
                delivery: if is_ignored { Delivery::Ignored } else { Delivery::Doubtful },
                replies: replies
                    .into_iter()
                    .map(|(_, sent)| reply_to(published.index, entries, sent))
                    .collect(),
            }
        };
        Ok(delivered.into_iter().map(outcome).collect())
    }

    fn close(&mut self, entries: &[Entry], error: Option<&Error>) -> Result<()> {
        let ending = match error.map(|error| error.failure) {
            Some(Failure::Timeout) => "Not answered: time ran out.",
            Some(Failure::Cancelled) => "Cancelled at the terminal.",
            Some(Failure::Signal(_)) => "Not answered: the script was interrupted.",
            _ => "No longer asked.",
        };
        self.settle(entries, Some(ending));
        if let Some(warning) =
            self.connection.take().and_then(|it| it.publisher.finish(LAST_MESSAGE_WAIT))
        {
            notes::warn_once(warning);
        }
        Ok(())
    }
}
