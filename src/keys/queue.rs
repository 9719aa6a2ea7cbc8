//! Turns the terminal's bytes into keys, and uses their timing to recognise a paste that the
//! terminal has not marked. The caller supplies the time, so this does no I/O.

use std::collections::VecDeque;
use std::mem;
use std::time::{Duration, Instant};

use super::{Decoder, Key};

/// More bytes at once than this become one [`Key::Text`], which is quicker to insert.
const LONGEST_TYPED: usize = 64;
/// How long an Enter is held back to see whether another line follows it.
const NEXT_LINE_WAIT: Duration = Duration::from_millis(15);
/// Several lines are taken to be complete after this long without another byte.
const PASTE_END_WAIT: Duration = Duration::from_millis(200);
/// Pasted lines are rejected whatever they hold, so only this many keys of them are kept.
const MOST_PASTED_KEYS: usize = 4096;

/// What a prompt makes of several lines that arrive at once without paste markers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LineHandling {
    /// The first line is for this question, and the others are typed ahead.
    #[default]
    Separate,
    /// The same, but a line feed stays Ctrl-J, which moves in a list. Everywhere else it is Enter.
    SeparateAtReturn,
    /// The first key ends the question, and all others are typed ahead.
    OneKey,
    /// They are delivered as one [`Key::PastedLines`].
    RejectSeveral,
    /// The same, even if the first of the lines has already gone to another page of a form.
    RejectAnyOfSeveral,
}

#[derive(Default)]
pub struct KeyQueue {
    decoder: Decoder,
    keys: VecDeque<Key>,
    /// The characters of the current read that have not become keys yet.
    typed: String,
    last_byte_time: Option<Instant>,
    /// Unlike the last byte, this is never the terminal's reply to a query.
    pub last_key_time: Option<Instant>,
    /// The terminal had more bytes when the last read ended.
    has_unread: bool,
    /// The keys that come next had already arrived when the Enter before them was handed out.
    follows_line: bool,
    /// The paste that is arriving began before the prompt appeared.
    is_paste_stale: bool,
}

impl KeyQueue {
    /// If `is_after_return`, an LF that comes first is not an Enter of its own.
    pub fn new(is_after_return: bool) -> Self {
        Self { decoder: Decoder::new(is_after_return), ..Self::default() }
    }

    /// Decodes bytes, and says whether they hold a key that may end a question.
    pub fn push(&mut self, bytes: &[u8], lines: LineHandling, now: Instant) -> bool {
        let mut may_end_question = false;
        for &byte in bytes {
            self.last_byte_time = Some(now);
            let key = match self.decoder.push(byte) {
                Some(Key::Ctrl('j')) if lines != LineHandling::SeparateAtReturn => Some(Key::Enter),
                key => key,
            };
            if key.is_some() {
                self.last_key_time = Some(now);
            }
            match key {
                Some(Key::Char(c)) => self.typed.push(c),
                Some(Key::EndOfLostPaste) => {
                    self.typed.clear();
                    self.keys.clear();
                }
                Some(Key::Paste(_)) if mem::take(&mut self.is_paste_stale) => {}
                Some(key) => {
                    may_end_question |= matches!(key, Key::Enter | Key::Tab | Key::Ctrl('d'));
                    self.flush_typed();
                    self.keys.push_back(key);
                }
                None => {}
            }
        }
        may_end_question
    }

    /// Completes a read, which may have been empty.
    pub fn end_read(&mut self, has_unread: bool, now: Instant) {
        self.flush_typed();
        self.has_unread = has_unread;
        if !has_unread && self.sequence_deadline().is_some_and(|deadline| deadline <= now) {
            self.keys.extend(self.decoder.abandon_sequence());
        }
        self.follows_line &= has_unread || !self.keys.is_empty();
    }

    fn flush_typed(&mut self) {
        let typed = mem::take(&mut self.typed);
        if typed.len() > LONGEST_TYPED {
            self.keys.push_back(Key::Text(typed));
        } else {
            self.keys.extend(typed.chars().map(Key::Char));
        }
    }

    /// Returns the next key, unless it is held back until [`Self::next_deadline`].
    pub fn pop(&mut self, lines: LineHandling, now: Instant) -> Option<Key> {
        let is_held = |deadline| now < deadline || self.has_unread;
        if self.hold_deadline(lines).is_some_and(is_held) {
            self.keys.truncate(MOST_PASTED_KEYS.max(self.first_enter().unwrap_or(0) + 2));
            return None;
        }
        self.pop_now(lines)
    }

    /// Returns the next key without waiting to see whether more lines follow.
    pub fn pop_now(&mut self, lines: LineHandling) -> Option<Key> {
        if self.has_several_lines(lines) {
            self.follows_line = false;
            return Some(Key::PastedLines(
                self.keys.drain(..).filter_map(Key::into_text).collect(),
            ));
        }
        let key = self.keys.pop_front()?;
        let has_more = self.has_unread || !self.keys.is_empty();
        self.follows_line = has_more && (self.follows_line || key == Key::Enter);
        Some(key)
    }

    fn first_enter(&self) -> Option<usize> {
        self.keys.iter().position(|key| *key == Key::Enter)
    }

    fn has_several_lines(&self, lines: LineHandling) -> bool {
        let has_text_from = |index| self.keys.iter().skip(index).any(Key::is_text);
        match lines {
            LineHandling::Separate | LineHandling::SeparateAtReturn | LineHandling::OneKey => false,
            LineHandling::RejectAnyOfSeveral if self.follows_line => has_text_from(0),
            _ => self.first_enter().is_some_and(|enter| has_text_from(enter + 1)),
        }
    }

    fn hold_deadline(&self, lines: LineHandling) -> Option<Instant> {
        let wait = match lines {
            LineHandling::Separate | LineHandling::SeparateAtReturn | LineHandling::OneKey => {
                return None;
            }
            _ if self.has_several_lines(lines) => PASTE_END_WAIT,
            _ => self.first_enter().map(|_| NEXT_LINE_WAIT)?,
        };
        Some(self.last_byte_time? + wait)
    }

    fn sequence_deadline(&self) -> Option<Instant> {
        Some(self.last_byte_time? + self.decoder.sequence_timeout()?)
    }

    /// Returns when there will be a key even if no more bytes arrive.
    pub fn next_deadline(&self, lines: LineHandling) -> Option<Instant> {
        self.sequence_deadline().into_iter().chain(self.hold_deadline(lines)).min()
    }

    /// Returns since when nothing has been typed, provided that every key has been handed out.
    pub fn idle_since(&self) -> Option<Instant> {
        let is_idle = self.keys.is_empty() && !self.has_unread && self.decoder.is_idle();
        if is_idle { self.last_byte_time } else { None }
    }

    pub fn last_byte_time(&self) -> Option<Instant> {
        self.last_byte_time
    }

    pub fn has_keys(&self) -> bool {
        !self.keys.is_empty() || !self.typed.is_empty()
    }

    pub fn await_reply(&mut self) {
        self.decoder.awaits_reply = true;
    }

    pub fn awaits_reply(&self) -> bool {
        self.decoder.awaits_reply
    }

    /// Says whether the waiting keys end a question, and none of them types anything.
    pub fn submits_without_text(&self) -> bool {
        let types = |key: &Key| key.clone().into_text().is_some_and(|it| !it.trim().is_empty());
        matches!(self.keys.back(), Some(Key::Enter | Key::Ctrl('d')))
            && !self.keys.iter().any(types)
    }

    pub fn is_pasting(&self) -> bool {
        self.decoder.is_pasting()
    }

    pub fn is_after_return(&self) -> bool {
        self.decoder.is_after_return()
    }

    /// Puts back a key that the widget is not ready for, and says whether it must wait. An Esc
    /// further back in the queue overtakes it and all between.
    pub fn postpone(&mut self, key: Key) -> bool {
        match self.keys.iter().position(|key| *key == Key::Esc) {
            Some(esc) => {
                self.keys.drain(..esc);
                false
            }
            None => {
                self.keys.push_front(key);
                true
            }
        }
    }

    /// Forgets all that has arrived, including the rest of a paste that is still arriving.
    pub fn forget_all(&mut self) {
        let decoder =
            if self.is_pasting() { mem::take(&mut self.decoder) } else { Decoder::default() };
        *self = Self { is_paste_stale: decoder.is_pasting(), decoder, ..Self::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use LineHandling::*;

    /// Returns the keys for reads that come at the given milliseconds.
    fn keys(lines: LineHandling, reads: &[(u64, &str)]) -> Vec<Key> {
        let (start, mut queue, mut keys) = (Instant::now(), KeyQueue::default(), Vec::new());
        for &(millis, bytes) in reads.iter().chain(&[(9_000, "")]) {
            let now = start + Duration::from_millis(millis);
            queue.end_read(false, now);
            keys.extend(std::iter::from_fn(|| queue.pop(lines, now)));
            queue.push(bytes.as_bytes(), LineHandling::Separate, now);
            queue.end_read(false, now);
        }
        keys
    }

    #[test]
    fn an_awaited_reply_that_a_slow_link_has_split_is_no_key() {
        let (start, mut queue) = (Instant::now(), KeyQueue::default());
        queue.await_reply();
        for (millis, bytes) in [(0, "\x1b"), (500, "[?62"), (9_000, ";22ca")] {
            queue.end_read(false, start + Duration::from_millis(millis));
            queue.push(
                bytes.as_bytes(),
                LineHandling::Separate,
                start + Duration::from_millis(millis),
            );
        }
        queue.end_read(false, start);
        assert!(queue.keys == [Key::Char('a')] && !queue.awaits_reply());
    }

    #[test]
    fn one_line_at_once_counts_as_typed() {
        for line in ["y\r", "y\n", "y\r\n"] {
            assert_eq!(keys(RejectSeveral, &[(0, line)]), [Key::Char('y'), Key::Enter]);
        }
    }

    #[test]
    fn lines_that_follow_each_other_closely_are_one_paste() {
        let pasted = [Key::PastedLines("y\nb\nc".to_owned())];
        assert_eq!(keys(RejectSeveral, &[(0, "y\rb\r\nc")]), pasted);
        assert_eq!(keys(RejectSeveral, &[(0, "y\r"), (5, "b\r"), (150, "c")]), pasted);
        assert_eq!(keys(RejectSeveral, &[(0, "y\r"), (40, "b")]).len(), 3);
        assert_eq!(keys(Separate, &[(0, "y\rb")]).len(), 3);
    }

    #[test]
    fn the_last_line_of_a_paste_is_no_answer_to_the_next_page() {
        let (now, mut queue) = (Instant::now(), KeyQueue::default());
        queue.push(b"\ry\r", LineHandling::Separate, now);
        queue.end_read(false, now);
        assert_eq!(queue.pop(Separate, now), Some(Key::Enter));
        assert_eq!(queue.pop_now(RejectAnyOfSeveral), Some(Key::PastedLines("y\n".to_owned())));
    }
}
