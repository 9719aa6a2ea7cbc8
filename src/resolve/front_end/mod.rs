//! A front end is a place where open questions are shown and can be answered. Several may show the
//! same questions at once, and the first answer wins.

mod service;

pub use service::{LastLook, LastingFrontEnd, RemoteReply};

use std::time::Instant;

use super::Entry;
use crate::error::{Error, Result};
use crate::journal::record::Answer;
use crate::question::Reply;
use crate::system::signals;
use crate::system::wait_limits::WaitLimits;
use crate::system::wakeups::Wakeups;
use crate::text::Bytes;

pub trait FrontEnd {
    /// Shows the questions that are open now. It is called at the start and after every event.
    fn update(&mut self, entries: &mut [Entry]) -> Result<()>;

    /// Returns the next event, if there is one. It does not wait.
    fn poll(&mut self, entries: &[Entry]) -> Result<Option<FrontEndEvent>>;

    /// Says when [`Self::poll`] may have something new.
    fn add_wakeups<'a>(&'a self, wakeups: &mut Wakeups<'a>);

    /// Says when the person at the terminal has last pressed a key.
    fn note_activity(&mut self, _: Instant) {}

    /// Takes no more answers, since a no has been given and only its reason is still to come.
    fn withdraw(&mut self) {}

    /// Tells whoever has sent this reply why it does not count. The question stays open.
    fn reject(&mut self, _: &RemoteReply, _why: &str) {}

    /// Looks for replies once more, after time has run out.
    fn last_look(&mut self, _: &[Entry]) -> Result<Vec<LastLook>> {
        Ok(Vec::new())
    }

    /// Takes the questions down, and tells how they have ended.
    fn close(&mut self, entries: &[Entry], error: Option<&Error>) -> Result<()>;
}

/// Questions are referred to by their index in the call.
pub enum FrontEndEvent {
    Submitted(Vec<(usize, Reply)>),
    /// An answer has been entered in a form that is not submitted yet.
    Entered(usize, Reply),
    /// The answer is no, and the person is still typing the reason.
    Refused,
    Cancelled,
    /// The person has pressed Keep at this question.
    Kept(usize),
    /// In another branch, a person has pressed Keep or has decided for several steps.
    DecidedElsewhere,
    /// `ask answer` has saved this answer in the journal.
    AnsweredRemotely(usize, Box<Answer>),
    Replied(Box<RemoteReply>),
    /// An inbox on this machine has sent this secret. It has not been validated.
    SecretHandedOver(usize, Bytes),
    TimedOut {
        /// The answers that were given before time ran out.
        confirmed: Vec<(usize, Reply)>,
        /// The questions at which something other than the default was typed.
        contradicted: Vec<usize>,
    },
    /// Time ran out while another prompt held the terminal.
    TimedOutInQueue,
}

/// Returns the first event that any front end has, with the position of that front end. If there is
/// none, it waits for a wake-up and returns `None`, so that the caller can look at whatever else may
/// have changed.
pub fn next_event(
    front_ends: &mut [&mut (dyn FrontEnd + '_)],
    entries: &[Entry],
    wait_limits: WaitLimits,
) -> Result<Option<(usize, FrontEndEvent)>> {
    signals::check()?;
    // These are looked at first and acted on last, so that a front end can react to them itself.
    let (has_expired, watched_pid) = (wait_limits.expired(), wait_limits.check_watched_pid());
    for (position, front_end) in front_ends.iter_mut().enumerate() {
        if let Some(event) = front_end.poll(entries)? {
            return Ok(Some((position, event)));
        }
    }
    watched_pid?;
    if has_expired {
        let event = FrontEndEvent::TimedOut { confirmed: Vec::new(), contradicted: Vec::new() };
        return Ok(Some((0, event)));
    }
    let mut wakeups = Wakeups::default();
    wakeups.after(wait_limits.longest_sleep());
    front_ends.iter().for_each(|front_end| front_end.add_wakeups(&mut wakeups));
    wakeups.wait().map(|()| None)
}
