//! Reads keys, and no more of them than are the prompt's.

use std::collections::VecDeque;
use std::mem;
use std::time::{Duration, Instant};

use super::{Decoder, Key, Tty};
use crate::error::Result;

/// More characters at once than anyone types: a paste on a terminal that does not mark them.
const BURST: usize = 64;
/// The end of a paste is read byte by byte, so as to leave what was typed after it.
const PASTE_MARGIN: usize = 256;

/// The keys that have been read and not yet handled.
#[derive(Default)]
pub struct Keyboard {
    decoder: Decoder,
    pub keys: VecDeque<Key>,
    /// When the last byte came.
    pub last_heard: Option<Instant>,
    /// The paste that is arriving began before the prompt appeared.
    is_paste_stale: bool,
}

impl Keyboard {
    /// Reads a byte at a time and stops at a key that may end the prompt: what was typed after
    /// that is for whatever reads the terminal next.
    pub fn read(&mut self, tty: &Tty) -> Result<()> {
        let mut buffer = [0; 4096];
        let mut waiting = tty.waiting().clamp(1, buffer.len());
        let mut typed = String::new();
        let mut may_end = false;
        while waiting > 0 && !may_end {
            let wanted =
                if self.is_pasting() { waiting.saturating_sub(PASTE_MARGIN).max(1) } else { 1 };
            let size = tty.read(&mut buffer[..wanted])?;
            waiting -= size;
            for &byte in &buffer[..size] {
                match self.decoder.push(byte) {
                    Some(Key::Char(c)) => typed.push(c),
                    Some(Key::EndOfLostPaste) => {
                        typed.clear();
                        self.keys.clear();
                    }
                    Some(Key::Paste(_)) if mem::take(&mut self.is_paste_stale) => {}
                    Some(key) => {
                        may_end = matches!(key, Key::Enter | Key::Ctrl('d'));
                        self.add_typed(mem::take(&mut typed));
                        self.keys.push_back(key);
                    }
                    None => {}
                }
            }
        }
        self.add_typed(typed);
        self.last_heard = Some(Instant::now());
        Ok(())
    }

    /// Read rather than flushed, so that the rest of a paste is still known for one.
    pub fn drop_typed_ahead(&mut self, tty: &Tty) -> Result<()> {
        // Bounded, against a terminal that never falls silent.
        let until = Instant::now() + Duration::from_millis(100);
        while tty.waiting() > 0 && Instant::now() < until {
            self.read(tty)?;
        }
        self.keys.clear();
        if !self.is_pasting() {
            tty.drop_typed_ahead();
            *self = Self::default();
        }
        self.is_paste_stale = self.is_pasting();
        Ok(())
    }

    fn add_typed(&mut self, typed: String) {
        if typed.len() > BURST {
            self.keys.push_back(Key::Paste(typed));
        } else {
            self.keys.extend(typed.chars().map(Key::Char));
        }
    }

    pub fn is_pasting(&self) -> bool {
        self.decoder.is_pasting()
    }

    /// When an incomplete sequence is given up.
    pub fn due(&self) -> Option<Instant> {
        Some(self.last_heard? + self.decoder.patience()?)
    }

    /// To be called when nothing waits to be read.
    pub fn idle(&mut self) {
        if self.due().is_some_and(|due| due <= Instant::now()) {
            self.keys.extend(self.decoder.give_up());
        }
    }
}
