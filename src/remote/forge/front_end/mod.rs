//! Posts the open questions on a pull request or an issue, and takes the answers.
//!
//! No prompt is on the screen meanwhile, so the requests are simply waited for.

mod lasting;
mod posted;
mod refusals;
mod remarks;
mod sorted_votes;
mod withdrawing;

pub use withdrawing::withdraw_leftovers;

use std::time::{Duration, Instant};

use self::posted::Posted;
use self::sorted_votes::Unusable;
use crate::error::{Error, Failure, Result};
use crate::journal::record::PostedComment;
use crate::question::{Approvers, ForgeApproval, Reply};
use crate::remote::forge::marks::{Remark, Subject};
use crate::remote::forge::{Fault, Forge};
use crate::remote::http::{Backoff, Retry};
use crate::resolve::front_end::{FrontEnd, FrontEndEvent, LastLook, LastingFrontEnd, RemoteReply};
use crate::resolve::{Delivery, Entry, Requester, ResolveOptions};
use crate::system::wait_limits::WaitLimits;
use crate::system::wakeups::Wakeups;
use crate::system::{notes, user};
use crate::text::quoted;

/// The time between two looks grows from the first of these to the second.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_secs(12);
/// How long a call that does not wait keeps trying a server that fails, or has reached its limit.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long the script is held up, at most, for the last look after time has run out.
const LAST_LOOK_WAIT: Duration = Duration::from_secs(10);

/// A question, and the call that asks it.
#[derive(Clone, Copy)]
struct Asking<'a> {
    index: usize,
    entry: &'a Entry<'a>,
    options: &'a ResolveOptions,
}

impl Asking<'_> {
    /// Describes the answer that these people have given under the question's comment. `message` is
    /// the id of the comment that has given it, unless reactions have.
    fn reply(
        &self,
        question: &PostedComment,
        reply: Reply,
        logins: Vec<String>,
        message: Option<u64>,
    ) -> RemoteReply {
        let PostedComment { address, head, .. } = question.clone();
        RemoteReply {
            index: self.index,
            answer: Ok(reply),
            by: logins.join(","),
            approval: Some(ForgeApproval { address, logins, head }),
            via: question.url(),
            message: message.map(|id| id.to_string()),
        }
    }

    fn approvers(&self) -> Approvers {
        self.options.approvers.clone().unwrap_or_default()
    }

    fn run_name(&self) -> Option<&str> {
        self.options.lasting_attempt().map(|it| &*it.token.name)
    }

    fn subject(&self) -> Option<Subject> {
        Some(Subject::new(self.run_name()?, self.entry.question, self.entry.asked.as_ref()?))
    }
}

pub struct ForgeFrontEnd<'a> {
    options: &'a ResolveOptions,
    forge: Forge,
    has_person: bool,
    posted: Vec<Posted>,
    /// The noes that have voided saved yeses.
    refusals: Vec<RemoteReply>,
    next_look: Instant,
    interval: Duration,
    backoff: Backoff,
    /// After a rate limit, nothing is sent before this moment.
    silent_until: Instant,
}

impl<'a> ForgeFrontEnd<'a> {
    /// Returns `None` if `ASK_FORGE` is unset. Nothing is sent yet.
    pub fn start(
        options: &'a ResolveOptions,
        has_person: bool,
    ) -> Result<Option<Box<dyn LastingFrontEnd + 'a>>> {
        let mut forge = match Forge::from_environment() {
            _ if options.requester != Requester::Script => return Ok(None),
            // A wrong setting must not take the prompt away from a person.
            Err(error) if has_person && options.approvers.is_none() => {
                notes::report(&error);
                return Ok(None);
            }
            Ok(None) => return Ok(None),
            Ok(Some(forge)) => forge,
            Err(error) => return Err(error),
        };
        forge.set_limits(options.wait_limits);
        Ok(Some(Box::new(Self {
            options,
            forge,
            has_person,
            posted: Vec::new(),
            refusals: Vec::new(),
            next_look: Instant::now(),
            interval: SHORTEST_INTERVAL,
            backoff: Backoff::default(),
            silent_until: Instant::now(),
        })))
    }

    fn should_post(&self, entry: &Entry) -> bool {
        let options = self.options;
        (!self.has_person || options.needs_approvers(entry.question))
            && (options.waits_for(entry) || options.can_leave_open())
            && !entry.question.is_loading()
    }

    /// Returns the first answer that there is. If it `may_post`, it posts what is not posted yet.
    fn look(&mut self, entries: &[Entry], may_post: bool) -> Result<Option<RemoteReply>, Fault> {
        if let Some(refusal) = self.refusals.pop() {
            return Ok(Some(refusal));
        }
        let open = entries
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_open() && it.question.can_be_remote());
        for (index, entry) in open {
            let asking = Asking { index, entry, options: self.options };
            if self.posted.iter().all(|posted| posted.index != index) {
                self.posted.push(Posted::new(asking, &self.forge)?);
            }
            // A later attempt would not take a yes that was given before these values were known.
            let lacks_value = |it: &Entry| {
                it.is_open() && !it.question.can_approve() && it.question.can_be_remote()
            };
            let is_early = entry.question.can_approve()
                && !self.options.waits_for(entry)
                && entries[..index].iter().any(lacks_value);
            let should_post = may_post && self.should_post(entry) && !is_early;
            for posted in self.posted.iter_mut().filter(|posted| posted.index == index) {
                if let Some(answer) = posted.look(&mut self.forge, asking, should_post)? {
                    return Ok(Some(answer));
                }
            }
        }
        Ok(None)
    }

    fn keep_trying<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T, Fault>) -> Result<T> {
        let end = Instant::now() + PATIENCE;
        loop {
            let fault = match work(self) {
                Ok(result) => return Ok(result),
                Err(fault) => fault,
            };
            let wait = self.backoff.next_wait(fault.retry());
            let is_in_time = |moment: &Instant| {
                *moment < self.options.wait_limits.deadline.unwrap_or(end).min(end)
            };
            let Some(moment) = wait.map(|wait| Instant::now() + wait).filter(is_in_time) else {
                return Err(fault.into_error());
            };
            self.options.wait_limits.sleep_until(moment)?;
        }
    }

    /// Returns an error if the pull request can give no answer to one of the open questions.
    fn check_obstacles(&self, entries: &[Entry]) -> Result<()> {
        let mut open = self.posted.iter().filter(|posted| entries[posted.index].is_open());
        let Some((entry, obstacle)) =
            open.find_map(|it| Some((&entries[it.index], it.obstacle.as_ref()?)))
        else {
            return Ok(());
        };
        let (question, address) = (quoted(&entry.question.text), self.forge.address.url());
        Err(Error::new(Failure::Unanswered, format!("{question} cannot be answered at {address}"))
            .hint(obstacle.to_string()))
    }

    /// Says where each question that is left open can be answered, and who has said yes so far.
    fn hints(&self, entries: &[Entry]) -> Vec<String> {
        let open =
            self.posted.iter().filter(|it| entries[it.index].is_open() && it.obstacle.is_none());
        let hint = |posted: &Posted| {
            let so_far = match &posted.approvals[..] {
                [] => String::new(),
                logins => format!(" (so far a yes from {})", logins.join(", ")),
            };
            Some(format!(
                "answer it at {}{so_far}, and then resume",
                posted.comment.as_ref()?.url()
            ))
        };
        if self.options.can_leave_open() { open.filter_map(hint).collect() } else { Vec::new() }
    }

    /// Changes the comment of each question that has ended. `ending` is the status of those that are
    /// still open, if they end too.
    fn settle(&mut self, entries: &[Entry], ending: Option<&str>) {
        let has_ended = |posted: &mut Posted| ending.is_some() || !entries[posted.index].is_open();
        for Posted { index, comment, .. } in self.posted.extract_if(.., has_ended) {
            let Some(comment) = comment.filter(|_| self.silent_until <= Instant::now()) else {
                continue;
            };
            let (status, how) = match entries[index].resolved() {
                Some(it) => {
                    let logins = it.approval.as_ref().map(|approval| &approval.logins[..]);
                    let by = it.by.clone().unwrap_or_else(user::name);
                    withdrawing::describe(
                        &it.reply,
                        it.source,
                        logins,
                        &by,
                        Some(entries[index].question),
                    )
                }
                None => (ending.unwrap_or("No longer asked").to_owned(), None),
            };
            let attempt = self.options.attempt.as_ref();
            withdrawing::try_to_withdraw(
                &mut self.forge,
                &comment,
                attempt,
                &status,
                how.as_deref(),
            );
        }
    }
}

impl FrontEnd for ForgeFrontEnd<'_> {
    fn update(&mut self, entries: &mut [Entry]) -> Result<()> {
        self.settle(entries, None);
        (self.next_look, self.interval) = (self.silent_until, SHORTEST_INTERVAL);
        Ok(())
    }

    fn poll(&mut self, entries: &[Entry]) -> Result<Option<FrontEndEvent>> {
        if Instant::now() < self.next_look || self.options.wait_limits.expired() {
            return Ok(None);
        }
        let result = self.look(entries, true);
        self.next_look = Instant::now() + self.interval;
        self.interval = (self.interval * 3 / 2).min(LONGEST_INTERVAL);
        match result {
            Ok(answer) => {
                self.backoff = Backoff::default();
                if answer.is_none() {
                    self.check_obstacles(entries)?;
                }
                Ok(answer.map(|reply| FrontEndEvent::Replied(Box::new(reply))))
            }
            Err(Fault::Local(error)) if error.failure == Failure::Timeout => Ok(None),
            Err(fault) => {
                let Some(wait) = self.backoff.next_wait(fault.retry()) else {
                    return Err(fault.into_error());
                };
                if let Retry::After(_) = fault.retry() {
                    self.silent_until = Instant::now() + wait;
                }
                self.next_look = self.next_look.max(Instant::now() + wait);
                notes::warn_once(format!("{}; trying again", fault.into_error().cause));
                Ok(None)
            }
        }
    }

    fn add_wakeups<'a>(&'a self, wakeups: &mut Wakeups<'a>) {
        wakeups.at(self.next_look);
    }

    fn last_look(&mut self, entries: &[Entry]) -> Result<Vec<LastLook>> {
        self.forge.set_limits(WaitLimits::starting_now(Some(LAST_LOOK_WAIT), None));
        let mut outcomes = Vec::new();
        for posted in self.posted.iter_mut().filter(|it| it.comment.is_some()) {
            let entry = &entries[posted.index];
            if !entry.is_open() {
                continue;
            }
            let may_ask = self.silent_until <= Instant::now();
            let (delivery, reply) = match may_ask.then(|| {
                posted.look(
                    &mut self.forge,
                    Asking { index: posted.index, entry, options: self.options },
                    false,
                )
            }) {
                Some(Ok(None)) if !posted.has_votes && posted.obstacle.is_none() => {
                    (Delivery::Ignored, None)
                }
                Some(Ok(answer)) => (Delivery::Doubtful, answer),
                Some(Err(Fault::Local(error))) if error.failure != Failure::Timeout => {
                    return Err(error);
                }
                _ => (Delivery::Doubtful, None),
            };
            outcomes.push(LastLook {
                index: posted.index,
                delivery,
                replies: Vec::from_iter(reply),
            });
        }
        Ok(outcomes)
    }

    fn reject(&mut self, answer: &RemoteReply, why: &str) {
        let posted = self.posted.iter_mut().find(|posted| posted.index == answer.index);
        let Some((Posted { comment: Some(comment), remarks, .. }, reply)) =
            posted.zip(answer.message.as_ref().and_then(|id| id.parse().ok()))
        else {
            return;
        };
        let login = answer.by.clone();
        let unusable = Unusable { remark: Remark::Rejects(reply), login, why: why.to_owned() };
        if let Err(fault) = remarks.make(&mut self.forge, comment, &unusable) {
            notes::warn(fault.into_error().cause);
        }
    }

    fn close(&mut self, entries: &[Entry], error: Option<&Error>) -> Result<()> {
        let ending =
            match error.map(|error| error.failure) {
                // The next attempt reads the replies.
                Some(
                    Failure::Unanswered | Failure::Timeout | Failure::Signal(_) | Failure::Failed,
                ) if self.options.can_leave_open() => None,
                Some(Failure::Timeout) => Some("Not answered: time ran out"),
                Some(Failure::Signal(_)) => Some("Not answered: the script was interrupted"),
                _ => Some("No longer asked"),
            };
        self.settle(entries, ending);
        Ok(())
    }
}
