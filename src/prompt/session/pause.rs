//! People type `yes⏎` by habit, and may be typing when time runs out. Those keys reach nothing.

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::Session;
use crate::error::{Context, Result};
use crate::system::{signals, wait_readable};
use crate::terminal::Key;

const PAUSE: Duration = Duration::from_millis(200);
/// Someone who pressed a key this recently may be in the middle of a word.
const TYPING: Duration = Duration::from_secs(1);
/// A key that is held down must not put off the timeout for ever.
const LONGEST_OVERTIME: Duration = Duration::from_secs(3);

impl Session {
    /// For when something other than the person ends a question: what they are in the middle of
    /// typing must reach nothing else.
    pub fn interrupt_typing(&mut self) {
        let is_typing = self.keyboard.last_heard.is_some_and(|heard| heard.elapsed() < TYPING);
        let has_unread =
            self.seat.as_ref().is_some_and(|seat| seat.is_taken() && seat.tty.waiting() > 0);
        self.owes_pause |= is_typing || has_unread || self.keyboard.is_pasting();
    }

    /// Discards keys up to an Enter or a pause.
    pub(super) fn pay_pause(&mut self) -> Result<()> {
        let owed = std::mem::take(&mut self.owes_pause);
        let Some(seat) = self.seat.as_ref().filter(|seat| owed && seat.is_taken()) else {
            return Ok(());
        };
        let mut quiet_since = Instant::now();
        loop {
            if let Some(enter) = self.keyboard.keys.iter().position(|key| *key == Key::Enter) {
                self.keyboard.keys.drain(..=enter);
                return Ok(());
            }
            self.keyboard.keys.clear();
            signals::check()?;
            let pause = if self.keyboard.is_pasting() { TYPING } else { PAUSE };
            let is_overdue = self
                .wait_limits
                .deadline
                .is_some_and(|deadline| deadline.elapsed() > LONGEST_OVERTIME);
            let Some(left) = pause.checked_sub(quiet_since.elapsed()).filter(|_| !is_overdue)
            else {
                return Ok(());
            };
            if wait_readable([Some(seat.tty.as_fd())], Some(left)).or_failed("wait")? == [true] {
                // The answer has been given, and stands whatever becomes of the terminal.
                if !seat.tty.is_foreground() || self.keyboard.read(&seat.tty).is_err() {
                    return Ok(());
                }
                quiet_since = Instant::now();
            }
        }
    }
}
