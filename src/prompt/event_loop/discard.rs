//! Discards keys that were meant for a question that has already ended. People type `no` and Enter
//! out of habit, and they may be in the middle of a word or a password when time runs out.

use std::time::{Duration, Instant};

use super::Prompt;
use crate::error::Result;
use crate::keys::{Key, LineHandling};
use crate::system::{signals, streams};
use crate::widgets::{SecretRest, Widget};

/// Someone who pressed a key this recently may be in the middle of a word.
const TYPING: Duration = Duration::from_secs(1);

/// Says up to where keys are discarded.
#[derive(Clone, Copy)]
pub struct Discard {
    /// The number of Enters that end it, if Enter does.
    enters: Option<usize>,
    /// The time without a key that ends it.
    pause: Duration,
    /// How far it may go past the deadline. A key that is held down must not undo the timeout.
    overtime: Duration,
}

impl Discard {
    pub const REST_OF_WORD: Self = Self {
        enters: Some(1),
        pause: Duration::from_millis(200),
        overtime: Duration::from_secs(3),
    };

    fn rest_of_secret(rest: SecretRest) -> Self {
        let enters = match rest {
            SecretRest::Lines(count) => Some(count),
            SecretRest::UntilCtrlD => None,
        };
        Self { enters, pause: Duration::from_secs(2), overtime: Duration::from_secs(60) }
    }

    /// Counts a key, and says whether it is the last one to discard.
    fn ends_with(&mut self, key: &Key) -> bool {
        match (key, &mut self.enters) {
            (Key::Enter | Key::PastedLines(_), Some(enters)) => {
                *enters -= 1;
                *enters == 0
            }
            _ => self.enters.is_none() && *key == Key::Ctrl('d'),
        }
    }
}

impl Prompt {
    /// Call this when something other than the person ends a question. What they are in the middle
    /// of typing then reaches nothing else.
    pub fn interrupt_typing(&mut self, widget: &impl Widget) {
        let Some(lease) = Some(&self.lease).filter(|lease| lease.is_held()) else { return };
        let queue = &lease.keyboard.queue;
        let is_typing = queue.last_byte_time().is_some_and(|time| time.elapsed() < TYPING)
            || lease.tty.unread_bytes() > 0
            || queue.is_pasting();
        self.discard = match widget.input_rules().secret {
            Some(secret) if is_typing || secret.has_begun => {
                Some(Discard::rest_of_secret(secret.rest))
            }
            _ if is_typing => Some(Discard::REST_OF_WORD),
            _ => self.discard,
        };
    }

    pub(super) fn discard_trailing_keys(&mut self) -> Result<()> {
        let (Some(mut discard), lease) = (self.discard.take(), &mut self.lease) else {
            return Ok(());
        };
        // The later lines of a pasted secret are discarded along with the first.
        let is_secret = discard.pause > TYPING;
        let lines = if is_secret { LineHandling::RejectSeveral } else { LineHandling::Separate };
        let started = Instant::now();
        while lease.is_held() {
            if std::iter::from_fn(|| lease.keyboard.next_key(lines))
                .any(|it| discard.ends_with(&it))
            {
                break;
            }
            signals::check()?;
            let queue = &lease.keyboard.queue;
            let pause = if queue.is_pasting() { discard.pause.max(TYPING) } else { discard.pause };
            let end = queue.last_byte_time().map_or(started, |time| time.max(started)) + pause;
            let deadline = self.wait_limits.deadline;
            if end <= Instant::now() || deadline.is_some_and(|it| it.elapsed() > discard.overtime) {
                lease.keyboard.queue.forget_all();
                break;
            }
            let until = queue.next_deadline(lines).map_or(end, |next| next.min(end));
            let timeout = until.saturating_duration_since(Instant::now());
            streams::is_readable_within(&lease.tty, timeout);
            // The answer has been given, and it stands whatever becomes of the terminal.
            if !lease.tty.is_foreground() || lease.keyboard.read(&lease.tty, lines).is_err() {
                break;
            }
        }
        Ok(())
    }
}
