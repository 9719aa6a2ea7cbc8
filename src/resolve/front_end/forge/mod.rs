//! Posts the open questions on a pull request or an issue, and takes the answers.
//!
//! No prompt is on the screen meanwhile, so the requests are simply waited for.

mod hearing;
mod posted;
mod refusals;
mod remarks;
mod withdrawing;

pub use withdrawing::withdraw_leftovers;

use std::time::{Duration, Instant};

use self::hearing::Unusable;
use self::posted::Posted;
use super::{FrontEnd, FrontEndEvent};
use crate::error::{Error, Failure, Result};
use crate::journal::record::{Answer, Event, PostedComment, posting_slot};
use crate::question::{Approvers, ForgeApproval, Reply};
use crate::remote::forge::marks::{Remark, Subject};
use crate::remote::forge::{Fault, Forge, Revision, Stage};
use crate::remote::http::{Backoff, Retry};
use crate::resolve::entry::Delivery;
use crate::resolve::{Entry, Requester, ResolveOptions};
use crate::resume::Reason;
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

/// An answer from a forge. A pattern and a check have not been applied to it yet.
pub struct ForgeAnswer {
    pub reply: Reply,
    pub approval: ForgeApproval,
    /// The id of the comment that has given it.
    pub comment: Option<u64>,
    /// The address of the question's comment.
    pub url: String,
}

impl ForgeAnswer {
    fn new(
        question: &PostedComment,
        reply: Reply,
        logins: Vec<String>,
        comment: Option<u64>,
    ) -> Self {
        let PostedComment { address, head, .. } = question.clone();
        Self {
            reply,
            approval: ForgeApproval { address, logins, head },
            comment,
            url: question.url(),
        }
    }
}

/// A question, and the call that asks it.
#[derive(Clone, Copy)]
struct Asking<'a> {
    entry: &'a Entry<'a>,
    options: &'a ResolveOptions,
}

impl Asking<'_> {
    fn approvers(&self) -> Approvers {
        self.options.approvers.clone().unwrap_or_default()
    }

    fn run_name(&self) -> Option<&str> {
        self.options.attempt.as_ref().filter(|it| !it.is_temporary()).map(|it| &*it.token.name)
    }

    fn subject(&self) -> Option<Subject> {
        Some(Subject::new(self.run_name()?, self.entry.question, self.entry.asked.as_ref()?))
    }
}

/// Returns the comment that has last asked a question in this run, even if it is settled.
pub fn last_comment(options: &ResolveOptions, entry: &Entry) -> Result<Option<PostedComment>> {
    let Some((locked, asked)) = options.lock()?.zip(entry.asked.as_ref()) else { return Ok(None) };
    Ok(match locked.saved(posting_slot(asked.slot))?.map(|saved| saved.record.event) {
        Some(Event::Posted(posting)) => Some(posting.comment),
        _ => None,
    })
}

pub struct ForgeFrontEnd<'a> {
    options: &'a ResolveOptions,
    forge: Forge,
    has_person: bool,
    posted: Vec<Posted>,
    /// The noes that have voided saved yeses, by the index of their questions.
    refusals: Vec<(usize, ForgeAnswer)>,
    next_look: Instant,
    interval: Duration,
    backoff: Backoff,
    /// After a rate limit, nothing is sent before this moment.
    silent_until: Instant,
}

impl<'a> ForgeFrontEnd<'a> {
    /// Returns `None` if `ASK_FORGE` is unset. Nothing is sent yet.
    pub fn new(options: &'a ResolveOptions, has_person: bool) -> Result<Option<Self>> {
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
        Ok(Some(Self {
            options,
            forge,
            has_person,
            posted: Vec::new(),
            refusals: Vec::new(),
            next_look: Instant::now(),
            interval: SHORTEST_INTERVAL,
            backoff: Backoff::default(),
            silent_until: Instant::now(),
        }))
    }

    fn should_post(&self, entry: &Entry) -> bool {
        let options = self.options;
        (!self.has_person || options.needs_approvers(entry.question))
            && (options.waits_for(entry) || options.can_leave_open())
            && !entry.question.is_loading()
    }

    /// Returns the first answer that there is. If it `may_post`, it posts what is not posted yet.
    fn look(
        &mut self,
        entries: &[Entry],
        may_post: bool,
    ) -> Result<Option<(usize, ForgeAnswer)>, Fault> {
        if let Some(refusal) = self.refusals.pop() {
            return Ok(Some(refusal));
        }
        let open = entries
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_open() && it.question.can_be_remote());
        for (index, entry) in open {
            let asking = Asking { entry, options: self.options };
            if self.posted.iter().all(|posted| posted.index != index) {
                self.posted.push(Posted::new(index, asking, &self.forge)?);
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
                    return Ok(Some((index, answer)));
                }
            }
        }
        Ok(None)
    }

    /// Looks once, for a call that will not wait.
    pub fn look_once(
        &mut self,
        entries: &[Entry],
        may_post: bool,
    ) -> Result<Option<(usize, ForgeAnswer)>> {
        self.keep_trying(|this| this.look(entries, may_post))
    }

    /// Says why a saved yes or no does not hold on the pull request as that is now.
    pub fn objection_to(
        &mut self,
        (index, entry): (usize, &Entry),
        answer: &Answer,
    ) -> Result<Option<Reason>> {
        let address = self.forge.address.url();
        if answer.approval.as_ref().is_some_and(|approval| approval.address != address) {
            return Ok(Some(Reason::OtherCommit));
        }
        let state = self.keep_trying(|this| this.forge.state(true))?;
        let revision = state.revision_for(self.forge.job_commit.as_deref());
        if let Some(given_for) = answer.approval.as_ref().map(|it| Revision(it.head.clone())) {
            match &revision {
                Ok(now) if answer.is_no() && now.commit() == given_for.commit() => return Ok(None),
                _ if !answer.is_no() && state.stage == Stage::Closed => {
                    return Ok(Some(Reason::Closed));
                }
                Ok(now) if *now == given_for => {}
                Ok(now) if now.commit() == given_for.commit() && now.is_after_merge() => {
                    return Ok(Some(Reason::Merged));
                }
                _ => return Ok(Some(Reason::OtherCommit)),
            }
        }
        self.look_for_no((index, entry), &revision.unwrap_or_default())
    }

    /// Says why `ASK_YES` may not answer a question that has been posted.
    pub fn objection_to_assuming_yes(
        &mut self,
        question: (usize, &Entry),
    ) -> Result<Option<Reason>> {
        let state = self.keep_trying(|this| this.forge.state(true))?;
        let revision = state.revision_for(self.forge.job_commit.as_deref());
        self.look_for_no(question, &revision.unwrap_or_default())
    }

    /// If there is one, the next look returns it as the answer.
    fn look_for_no(
        &mut self,
        (index, entry): (usize, &Entry),
        revision: &Revision,
    ) -> Result<Option<Reason>> {
        let asking = Asking { entry, options: self.options };
        let comment = last_comment(self.options, entry)?;
        let known = Vec::from_iter(comment.filter(|it| it.address == self.forge.address.url()));
        let refusals = self
            .keep_trying(|this| refusals::find(&mut this.forge, asking, revision, known.clone()))?;
        let refusal = refusals.into_iter().next().and_then(|it| it.take(&mut self.forge, asking));
        Ok(refusal.map(|refusal| {
            self.refusals.push((index, refusal));
            Reason::RefusedSince
        }))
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

    /// Looks at the posted questions once more, after time has run out. It returns what is known of
    /// each, with its answer if it has one.
    pub fn last_look(
        &mut self,
        entries: &[Entry],
    ) -> Result<Vec<(usize, Delivery, Option<ForgeAnswer>)>> {
        self.forge.set_limits(WaitLimits::starting_now(Some(LAST_LOOK_WAIT), None));
        let mut outcomes = Vec::new();
        for posted in self.posted.iter_mut().filter(|it| it.comment.is_some()) {
            let entry = &entries[posted.index];
            if !entry.is_open() {
                continue;
            }
            let may_ask = self.silent_until <= Instant::now();
            outcomes.push(
                match may_ask.then(|| {
                    posted.look(&mut self.forge, Asking { entry, options: self.options }, false)
                }) {
                    Some(Ok(None)) if !posted.has_votes && posted.obstacle.is_none() => {
                        (posted.index, Delivery::Ignored, None)
                    }
                    Some(Ok(answer)) => (posted.index, Delivery::Doubtful, answer),
                    Some(Err(Fault::Local(error))) if error.failure != Failure::Timeout => {
                        return Err(error);
                    }
                    _ => (posted.index, Delivery::Doubtful, None),
                },
            );
        }
        Ok(outcomes)
    }

    pub fn reject(&mut self, index: usize, answer: &ForgeAnswer, why: &str) {
        let posted = self.posted.iter_mut().find(|posted| posted.index == index);
        let Some((Posted { comment: Some(comment), remarks, .. }, reply)) =
            posted.zip(answer.comment)
        else {
            return;
        };
        let login = answer.approval.logins.join(",");
        let unusable = Unusable { remark: Remark::Rejects(reply), login, why: why.to_owned() };
        if let Err(fault) = remarks.make(&mut self.forge, comment, &unusable) {
            notes::warn(fault.into_error().cause);
        }
    }

    /// Returns an error if the pull request can give no answer to one of the open questions.
    pub fn check_obstacles(&self, entries: &[Entry]) -> Result<()> {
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
    pub fn hints(&self, entries: &[Entry]) -> Vec<String> {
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
                Ok(answer
                    .map(|(index, it)| FrontEndEvent::AnsweredThroughForge(index, Box::new(it))))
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
