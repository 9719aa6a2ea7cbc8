//! A front end is a place where open questions are shown and can be answered. Several may show the
//! same questions at once, and the first answer wins.

mod forge;
mod ntfy;
mod terminal;
mod tickets;

pub use forge::{ForgeAnswer, ForgeFrontEnd, last_comment, withdraw_leftovers};
pub use ntfy::{NtfyFrontEnd, Outcome, withdraw_abandoned};
pub use terminal::{TerminalFrontEnd, ask_person, ask_person_or_keep};
pub use tickets::{Tickets, find_remote_answer};

use super::Entry;
use crate::error::{Error, Result};
use crate::journal::record::Answer;
use crate::question::Reply;
use crate::remote::ntfy::protocol::SentAnswer;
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
    /// A reply with this question's code has arrived. It has not been validated.
    AnsweredThroughNtfy(usize, Box<SentAnswer>),
    /// An inbox on this machine has sent this secret. It has not been validated.
    SecretHandedOver(usize, Bytes),
    AnsweredThroughForge(usize, Box<ForgeAnswer>),
    TimedOut {
        /// The answers that were given before time ran out.
        confirmed: Vec<(usize, Reply)>,
        /// The questions at which something other than the default was typed.
        contradicted: Vec<usize>,
    },
    /// Time ran out while another prompt held the terminal.
    TimedOutInQueue,
}

/// Returns the first event that any front end has. If there is none, it waits for a wake-up and
/// returns `None`, so that the caller can look at whatever else may have changed.
pub fn next_event(
    front_ends: &mut [&mut (dyn FrontEnd + '_)],
    entries: &[Entry],
    wait_limits: WaitLimits,
) -> Result<Option<FrontEndEvent>> {
    signals::check()?;
    // These are looked at first and acted on last, so that a front end can react to them itself.
    let (has_expired, watched_pid) = (wait_limits.expired(), wait_limits.check_watched_pid());
    for front_end in front_ends.iter_mut() {
        if let Some(event) = front_end.poll(entries)? {
            return Ok(Some(event));
        }
    }
    watched_pid?;
    if has_expired {
        return Ok(Some(FrontEndEvent::TimedOut {
            confirmed: Vec::new(),
            contradicted: Vec::new(),
        }));
    }
    let mut wakeups = Wakeups::default();
    wakeups.after(wait_limits.longest_sleep());
    front_ends.iter().for_each(|front_end| front_end.add_wakeups(&mut wakeups));
    wakeups.wait().map(|()| None)
}
