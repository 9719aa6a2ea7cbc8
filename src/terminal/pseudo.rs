//! Pseudo-terminals, which let a command behave as at a terminal while its output is recorded.

use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::termios::{self, LocalModes};

use super::{Canvas, Key, RawMode, Tty, TtyLock};
use crate::error::Result;
use crate::system::{signals, streams};

/// Says whether the command has switched its terminal from reading lines to reading single keys.
pub fn wants_single_keys(terminal: &OwnedFd) -> bool {
    termios::tcgetattr(terminal).is_ok_and(|modes| !modes.local_modes.contains(LocalModes::ICANON))
}

pub fn copy_size(from: impl AsFd, to: impl AsFd) {
    let _ = termios::tcgetwinsize(from).map(|size| termios::tcsetwinsize(to, size));
}

/// Holds the real terminal in raw mode on behalf of a command.
pub struct KeyForwarder {
    // The fields are dropped in this order, so the terminal is restored before it is unlocked.
    raw: RawMode,
    _lock: TtyLock,
    tty: Tty,
}

impl KeyForwarder {
    /// Returns `None` while the terminal is not available.
    pub fn try_start() -> Option<Self> {
        let tty = Tty::open().ok().filter(Tty::is_foreground)?;
        let mut lock = TtyLock::try_take(&tty).ok()??;
        // Nothing here could show other processes' notes, so they print those themselves.
        lock.mailbox = None;
        let raw = RawMode::enter(&tty, &lock, Canvas::Plain).ok()?;
        Some(Self { raw, _lock: lock, tty })
    }

    pub fn tty(&self) -> &Tty {
        &self.tty
    }

    pub fn is_in_effect(&self) -> bool {
        self.tty.is_foreground() && self.raw.is_in_effect(&self.tty)
    }

    /// Passes the keys that have been typed on to the command's terminal.
    pub fn forward_to(&self, terminal: &OwnedFd) -> Result<()> {
        let mut buffer = [0; 256];
        let size = self.tty.read(&mut buffer)?;
        if buffer[..size] == [0x1a] && self.raw.suspend_key == Some(Key::Ctrl('z')) {
            self.raw.lend();
            signals::suspend_job();
        } else if size > 0 && streams::wait_writable(terminal, Some(Duration::ZERO)) {
            let _ = streams::write_all(terminal, &buffer[..size]);
        }
        Ok(())
    }
}
