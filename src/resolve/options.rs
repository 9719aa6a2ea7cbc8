//! All that bears on a question besides the question itself.

use std::ffi::OsStr;
use std::time::Duration;

use super::front_end::{FrontEnd, LastingFrontEnd};
use super::{Entry, Supplied};
use crate::error::Result;
use crate::journal::record::{Event, PostedComment, posting_slot};
use crate::journal::{Attempt, LockedAttempt};
use crate::question::{Approvers, Question};
use crate::style::Theme;
use crate::system::wait_limits::WaitLimits;
use crate::terminal::Headless;

pub struct ResolveOptions {
    pub requester: Requester,
    pub wait_limits: WaitLimits,
    pub headless: Headless,
    pub theme: Theme,
    /// This is `None` outside a run.
    pub attempt: Option<Attempt>,
    pub supplied: Supplied,
    /// The variable or the flag that says yes to everything.
    pub assume_yes: Option<&'static str>,
    /// With these, a confirm or a gate gets its yes only on the forge.
    pub approvers: Option<Approvers>,
    pub services: Services,
    pub wait: Wait,
    pub max_age: Option<Duration>,
    /// In a run, a question that has found no answer can still be answered for the next attempt.
    pub leaves_questions_open: bool,
    /// The command in `ASK_NOTIFY`.
    pub notify: Option<&'static OsStr>,
}

/// Starts a service's front end, given whether a person is at the terminal. It sends nothing yet, and
/// returns `None` if the service is not set up.
type StartLive = for<'a> fn(&'a ResolveOptions, bool) -> Started<dyn FrontEnd + 'a>;
type StartLasting = for<'a> fn(&'a ResolveOptions, bool) -> Started<dyn LastingFrontEnd + 'a>;
type Started<F> = Result<Option<Box<F>>>;

#[derive(Clone, Copy)]
pub struct Services {
    /// This one shows a question only while a process waits for the answer.
    pub live: StartLive,
    pub lasting: StartLasting,
}

/// Who wants the answer. For all but a script, nothing stands in for a person, and no forge is asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Requester {
    Script,
    /// A program that needs a password. Its questions stay on this machine.
    Askpass,
    /// A coding agent, which could run `ask answer` itself.
    Agent,
}

/// Which questions wait for a remote answer when nobody is at the terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    Never,
    /// `--wait`.
    Always,
    /// `ASK_WAIT`.
    WithoutDefault,
}

impl ResolveOptions {
    /// Locks the journal. It returns `None` outside a run.
    pub fn lock(&self) -> Result<Option<LockedAttempt<'_>>> {
        self.attempt.as_ref().map_or(Ok(None), |attempt| attempt.lock(self.wait_limits))
    }

    /// Returns the comment that has last asked a question in this run, even if it is settled.
    pub fn last_posting(&self, entry: &Entry) -> Result<Option<PostedComment>> {
        let Some((locked, asked)) = self.lock()?.zip(entry.asked.as_ref()) else { return Ok(None) };
        Ok(match locked.saved(posting_slot(asked.slot))?.map(|saved| saved.record.event) {
            Some(Event::Posted(posting)) => Some(posting.comment),
            _ => None,
        })
    }

    pub fn waits_for(&self, entry: &Entry) -> bool {
        match self.wait {
            // Only an inbox on this machine can give a secret, so CI must not wait for one.
            wait if entry.question.is_secret() => wait == Wait::Always,
            _ if !entry.question.can_be_remote() => false,
            Wait::Never => false,
            Wait::Always => true,
            Wait::WithoutDefault => {
                !entry.has_usable_default() || self.needs_approvers(entry.question)
            }
        }
    }

    pub fn needs_approvers(&self, question: &Question) -> bool {
        self.approvers.is_some() && question.confirm().is_some() && question.can_approve()
    }

    /// Returns the attempt, unless its run ends with this call.
    pub fn lasting_attempt(&self) -> Option<&Attempt> {
        self.attempt.as_ref().filter(|it| !it.is_temporary())
    }

    /// Says whether a question that finds no answer can still get one for the next attempt.
    pub fn can_leave_open(&self) -> bool {
        self.leaves_questions_open && self.lasting_attempt().is_some()
    }
}
