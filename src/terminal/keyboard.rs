//! Reads keys from the terminal, and no more of them than are meant for this prompt.

use std::time::{Duration, Instant};

use super::Tty;
use crate::error::Result;
use crate::keys::{Key, KeyQueue, LineHandling};
use crate::system::streams;

/// The end of a paste is read byte by byte, so as to leave what was typed after it.
const PASTE_MARGIN: usize = 256;
const ATTRIBUTES_QUERY: &str = "\x1b[c";
/// A prompt that ends this soon after its query waits for the reply, which the shell must not get.
const REPLY_WAIT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Keyboard {
    pub queue: KeyQueue,
    /// When the query was sent whose reply is still to come.
    queried: Option<Instant>,
}

impl Keyboard {
    /// Prepares for reading, after the terminal has been put into raw mode.
    pub(super) fn start(&mut self, tty: &Tty) {
        // An LF that is already waiting completes the CR LF that ended the previous prompt.
        self.queue = KeyQueue::new(tty.unread_bytes() > 0);
    }

    /// Leaves the keys that were not read to whatever reads the terminal next.
    pub(super) fn finish(&mut self, tty: &Tty) {
        while let Some(queried) = self.queried
            && (queried.elapsed() < REPLY_WAIT || tty.unread_bytes() > 0)
        {
            streams::is_readable_within(tty, REPLY_WAIT.saturating_sub(queried.elapsed()));
            if self.read(tty, LineHandling::Separate).is_err() {
                break;
            }
        }
        self.queried = None;
        tty.tidy_typed_ahead(self.queue.is_after_return());
        self.queue = KeyQueue::default();
    }

    /// Asks the terminal for its attributes. The reply is read like a key, and means nothing.
    pub(super) fn query(&mut self, tty: &Tty) -> Result<()> {
        self.queried = Some(Instant::now());
        self.queue.await_reply();
        tty.write(ATTRIBUTES_QUERY)
    }

    /// Reads what has been typed. If lines are handled separately, it stops after a key that may
    /// end the question, because what follows is for the next reader.
    pub fn read(&mut self, tty: &Tty, lines: LineHandling) -> Result<()> {
        let mut buffer = [0; 4096];
        // One read is always tried, since that is how a closed terminal is noticed.
        let mut unread = tty.unread_bytes().clamp(1, buffer.len());
        while unread > 0 {
            let wanted = match lines {
                _ if self.queue.is_pasting() => unread.saturating_sub(PASTE_MARGIN).max(1),
                LineHandling::Separate | LineHandling::SeparateAtReturn | LineHandling::OneKey => 1,
                _ => unread,
            };
            let size = tty.read(&mut buffer[..wanted])?;
            let may_end_question = self.queue.push(&buffer[..size], lines, Instant::now());
            let has_enough = match lines {
                LineHandling::Separate | LineHandling::SeparateAtReturn => may_end_question,
                LineHandling::OneKey => self.queue.has_keys(),
                LineHandling::RejectSeveral | LineHandling::RejectAnyOfSeveral => false,
            };
            if size == 0 || has_enough {
                break;
            }
            unread -= size;
        }
        if !self.queue.awaits_reply() {
            self.queried = None;
        }
        self.queue.end_read(tty.unread_bytes() > 0, Instant::now());
        Ok(())
    }

    /// Discards what was typed before the prompt appeared. It is read and not just flushed, so that
    /// the rest of a paste that has begun is still recognised.
    pub fn drop_typed_ahead(&mut self, tty: &Tty) -> Result<()> {
        // A terminal that never falls silent must not keep the prompt from appearing.
        let until = Instant::now() + Duration::from_millis(100);
        while tty.unread_bytes() > 0 && Instant::now() < until {
            self.read(tty, LineHandling::RejectSeveral)?;
        }
        if !self.queue.is_pasting() {
            tty.drop_typed_ahead();
        }
        self.queue.forget_all();
        Ok(())
    }

    /// Discards what was typed ahead if it starts with an Enter that has no text before it. The
    /// lines after that go too, since each would now answer the wrong question.
    pub fn drop_bare_enter(&mut self, tty: &Tty) -> Result<()> {
        self.read(tty, LineHandling::Separate)?;
        if self.queue.submits_without_text() { self.drop_typed_ahead(tty) } else { Ok(()) }
    }

    pub fn next_key(&mut self, lines: LineHandling) -> Option<Key> {
        self.queue.pop(lines, Instant::now())
    }
}
