//! `ask inbox`: shows each open question as it comes, as the real prompt.

mod fates;
mod local;
mod ntfy;
mod showing;

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use self::fates::{Fate, Sent};
use crate::cli::runs::InboxArgs;
use crate::command_support::{self, Invocation};
use crate::error::{Exit, Result};
use crate::journal::record::Program;
use crate::question::{Question, Reply};
use crate::remote::ntfy::Topic;
use crate::system::notes;
use crate::system::wait_limits::WaitLimits;
use crate::system::wakeups::Wakeups;
use crate::terminal::{Headless, Tty};

const INSTEAD: &str =
    "ask pending lists the open questions, and ask answer TICKET VALUE answers one";

/// A question that waits for an answer.
#[derive(Clone)]
struct Waiting {
    ticket: String,
    /// An id that all questions of one form share.
    call: String,
    run: Option<String>,
    host: Option<String>,
    program: Option<Program>,
    expires: Option<Instant>,
    question: Question,
    /// Why the last answer did not count.
    why_again: Option<String>,
}

/// A place that has open questions: the state folder, or an ntfy topic.
trait QuestionSource {
    /// Returns the open questions, oldest first, or `None` until they are known. It does not wait.
    fn questions(&mut self) -> Result<Option<Vec<Waiting>>>;

    /// Returns when to look again, if the waker will not say.
    fn next_look(&self) -> Option<Instant>;

    /// Returns how long the questions of one form may take to arrive after each other.
    fn form_delay(&self) -> Duration;

    fn answer(&mut self, ticket: &str, reply: Reply, by: Option<String>) -> Result<()>;

    /// Returns what has become of a question and of the answer from here, once that is known.
    fn fate(&self, ticket: &str) -> Option<Fate>;
}

struct Inbox {
    source: Box<dyn QuestionSource>,
    tty: Tty,
    by: Option<String>,
    wait_limits: WaitLimits,
    /// The open questions that have not been skipped.
    waiting: Vec<Waiting>,
    /// The tickets of all open questions.
    known: HashSet<String>,
    skipped: HashSet<String>,
    /// For each ticket, the answer that could not be sent. Its prompt starts with that again.
    unsent: HashMap<String, Reply>,
    /// The answers whose askers have not said yet whether they count.
    sent: Vec<Sent>,
    /// The next question is not shown before this moment.
    pause_until: Instant,
}

pub fn run(InboxArgs { url, once, by }: InboxArgs) -> Result<Exit> {
    let invocation = Invocation::read()?;
    let topic = url.as_deref().map(Topic::parse).transpose()?;
    // A person may well open the inbox in a pane that has inherited an agent's variables.
    let headless = match invocation.headless()? {
        Headless::Detect => Headless::DetectDespiteAgent,
        chosen => chosen,
    };
    let tty = command_support::require_person(headless, INSTEAD)?;
    let source: Box<dyn QuestionSource> = match topic {
        Some(topic) => Box::new(ntfy::TopicSource::start(topic, once)?),
        None => Box::new(local::FolderSource::new(invocation.store()?)),
    };
    let wait_limits = if once { command_support::default_limits()? } else { WaitLimits::default() };
    let mut inbox = Inbox {
        source,
        tty,
        by,
        wait_limits,
        waiting: Vec::new(),
        known: HashSet::new(),
        skipped: HashSet::new(),
        unsent: HashMap::new(),
        sent: Vec::new(),
        pause_until: Instant::now(),
    };
    if !once {
        notes::note("questions appear here as they come; Ctrl-C ends the inbox");
    }
    let mut has_shown = false;
    loop {
        let is_known = inbox.refresh()?;
        inbox.report_fates()?;
        let is_due = inbox.pause_until <= Instant::now() && inbox.awaited_until().is_none();
        match inbox.waiting.first().map(|first| first.call.clone()) {
            Some(call) if is_due => {
                inbox.show(&call)?;
                has_shown = true;
            }
            None if once && is_known && is_due => break,
            _ => inbox.wakeups().wait()?,
        }
    }
    if !has_shown {
        notes::note("no question is open");
    }
    Ok(Exit::SUCCESS)
}

impl Inbox {
    /// Takes in what has changed, and says whether the open questions are known yet.
    fn refresh(&mut self) -> Result<bool> {
        self.wait_limits.check("an answer")?;
        let Some(mut open) = self.source.questions()? else { return Ok(false) };
        let tickets: HashSet<_> = open.iter().map(|it| it.ticket.clone()).collect();
        if !tickets.is_subset(&self.known) {
            self.tty.write("\x07")?;
            self.pause(self.source.form_delay());
        }
        self.skipped.retain(|ticket| tickets.contains(ticket));
        open.retain(|it| !self.skipped.contains(&it.ticket));
        (self.waiting, self.known) = (open, tickets);
        Ok(true)
    }

    fn pause(&mut self, time: Duration) {
        self.pause_until = self.pause_until.max(Instant::now() + time);
    }

    fn wakeups<'a>(&self) -> Wakeups<'a> {
        let mut wakeups = Wakeups::default();
        wakeups.at(self.source.next_look());
        wakeups.at(self.awaited_until());
        wakeups.at(Some(self.pause_until)
            .filter(|until| *until + Duration::from_millis(1) > Instant::now()));
        wakeups.after(self.wait_limits.longest_sleep());
        wakeups
    }
}
