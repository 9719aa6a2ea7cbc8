//! The one place that knows the order of sources: supplied, the journal, a person, the default.
//!
//! It works on a list of questions, so a single prompt is a form of one.

mod attend;
mod sources;
mod supplied;
mod tickets;
mod validate;
mod wording;

pub use supplied::Supplied;

use std::time::Duration;

use crate::error::{Error, Result};
use crate::journal::record::{Asked, Open};
use crate::journal::{Asker, Attempt, Ledger};

use crate::question::{Bytes, Progress, Question, Reply, Source};
use crate::system::{streams, wait_limits::WaitLimits};
use crate::terminal::{Absence, Headless, Tty};
use crate::widgets::Look;

/// All that bears on a question besides the question itself.
pub struct Setting {
    pub wait_limits: WaitLimits,
    pub headless: Headless,
    pub look: Look,
    pub attempt: Option<Attempt>,
    pub supplied: Supplied,
    /// `ASK_YES`.
    pub yes: bool,
    pub wait: Wait,
    pub max_age: Option<Duration>,
    pub notify: Option<String>,
}

/// Which headless questions wait for `ask answer`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    None,
    All,
    WithoutDefault,
}

/// Who asks, which decides how a default can be given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    Command,
    Form,
    Step,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub reply: Reply,
    pub source: Source,
    pub replayed: bool,
}

#[derive(Default)]
enum State {
    /// Not counted as asked yet: whether, or how, it is answered hangs on an earlier question.
    #[default]
    Waiting,
    /// Only a person or the default can answer it.
    Open,
    Done(Outcome),
    Skipped,
}

#[derive(Default)]
struct Item {
    state: State,
    /// In a run.
    asked: Option<Asked>,
    ticket: Option<Open>,
    /// Its line of `--stdin`, once that has been read.
    line: Option<Option<Bytes>>,
    /// What the person has submitted.
    typed: Option<Reply>,
    /// Validated, once it is known to be needed.
    default: Option<Reply>,
    /// When time ran out, the person had typed something other than the default.
    is_default_contradicted: bool,
    /// Why it is asked again.
    notice: Option<String>,
}

pub struct Resolver<'a> {
    setting: &'a Setting,
    questions: &'a [Question],
    caller: Caller,
    items: Vec<Item>,
    /// Why there is nobody at a terminal.
    absence: Option<Absence>,
    has_expired: bool,
    asker: Option<Asker>,
    /// Held back while a prompt is on the screen.
    notes: Vec<String>,
}

impl<'a> Resolver<'a> {
    pub fn new(setting: &'a Setting, questions: &'a [Question], caller: Caller) -> Self {
        let items = questions.iter().map(|_| Item::default()).collect();
        Self {
            setting,
            questions,
            caller,
            items,
            absence: None,
            has_expired: false,
            asker: None,
            notes: Vec::new(),
        }
    }

    /// An outcome for each question; none for those that were skipped.
    pub fn resolve(&mut self) -> Result<Vec<Option<Outcome>>> {
        let person = self.setting.headless.find_person();
        self.absence = person.as_ref().err().copied();
        let result = self.work(person.ok());
        self.asker = None;
        self.flush_notes();
        result?;
        let outcome = |item: &Item| {
            if let State::Done(outcome) = &item.state { Some(outcome.clone()) } else { None }
        };
        Ok(self.items.iter().map(outcome).collect())
    }

    /// Of the first question that was counted.
    pub fn occurrence(&self) -> Option<u64> {
        self.items.iter().find_map(|item| Some(item.asked.as_ref()?.occurrence))
    }

    fn work(&mut self, tty: Option<Tty>) -> Result<()> {
        self.questions.iter().try_for_each(validate::declaration)?;
        if self.setting.wait == Wait::All {
            self.check_can_wait("--wait")?;
        }
        self.advance()?;
        let open: Vec<_> = self.open().collect();
        if open.is_empty() {
            return Ok(());
        }
        if self.has_expired || tty.is_none() && !open.iter().any(|&at| self.waits(at)) {
            return self.give_up();
        }
        if tty.is_none() {
            self.check_can_wait("ASK_WAIT")?;
        }
        self.attend(tty)
    }

    fn check_can_wait(&self, asked_by: &str) -> Result<()> {
        let hint = match (self.setting.wait_limits.deadline, &self.setting.attempt) {
            (Some(_), Some(_)) => return Ok(()),
            (None, _) => "add --timeout 1h, or set ASK_TIMEOUT, so that the wait ends",
            (_, None) => "start the script with ask run, so that ask answer can find the question",
        };
        Err(Error::invalid(format!("{asked_by} needs a run and a --timeout")).hint(hint))
    }

    /// Settles all that can be settled now, in order.
    fn advance(&mut self) -> Result<()> {
        let mut follows_unsettled = false;
        for at in 0..self.items.len() {
            if let State::Waiting = self.items[at].state {
                match self.applies(at) {
                    Some(false) => self.items[at].state = State::Skipped,
                    applies => {
                        self.read_line(at)?;
                        // A saved yes holds only if the answers before it turn out unchanged.
                        if applies.is_some() && !(follows_unsettled && self.has_saved_yes(at)?) {
                            self.consult(at)?;
                        }
                    }
                }
            }
            if let State::Open = self.items[at].state {
                match self.items[at].typed.take() {
                    Some(reply) => self.commit(at, reply, Source::Person)?,
                    None if self.has_expired || !self.has_somebody(at) => self.fall_back(at)?,
                    None => {}
                }
            }
            follows_unsettled |= matches!(self.items[at].state, State::Waiting | State::Open);
        }
        Ok(())
    }

    fn applies(&self, at: usize) -> Option<bool> {
        self.questions[at].applies(|earlier| match &self.items[earlier].state {
            State::Done(outcome) => Progress::Answered(&outcome.reply.value),
            State::Skipped => Progress::Skipped,
            State::Waiting | State::Open => Progress::Undecided,
        })
    }

    fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(|&at| matches!(self.items[at].state, State::Open))
    }

    fn waits(&self, at: usize) -> bool {
        let question = &self.questions[at];
        match self.setting.wait {
            _ if question.is_secret() => false,
            Wait::None => false,
            Wait::All => true,
            Wait::WithoutDefault => question.default.is_none(),
        }
    }

    fn has_somebody(&self, at: usize) -> bool {
        self.absence.is_none() || self.waits(at)
    }

    /// `None` outside a run, and for a secret, which skips the journal.
    fn ledger(&self, at: usize) -> Result<Option<Ledger<'a>>> {
        match &self.setting.attempt {
            Some(attempt) if !self.questions[at].is_secret() => {
                attempt.ledger(self.setting.wait_limits)
            }
            _ => Ok(None),
        }
    }

    fn flush_notes(&mut self) {
        self.notes.drain(..).for_each(streams::note);
    }
}
