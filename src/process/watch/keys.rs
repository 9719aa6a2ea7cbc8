//! Notices that a program other than `ask` has read keys from the terminal, without taking any.
//!
//! The system sends SIGIO when keys arrive, and tells how many bytes are still unread. Keys have
//! been read if that number falls, or if it has not risen although some have arrived.

use std::fs::File;
use std::os::fd::AsFd;

use rustix::termios::{self, LocalModes};

use super::mirror::is_ours;
use crate::error::Result;
use crate::system::ffi;
use crate::system::signals::{self, SIGIO, SignalGuard};

pub struct KeyWatch {
    pub were_read: bool,
    unread: u64,
    was_asking_for_password: bool,
    // The terminal is closed first, since a SIGIO that is not caught would end this process.
    terminal: File,
    _signals: SignalGuard,
}

impl KeyWatch {
    /// Returns `None` if there is no terminal.
    pub fn start() -> Result<Option<Self>> {
        let Ok(terminal) = File::open("/dev/tty") else { return Ok(None) };
        let _signals = SignalGuard::start(&[SIGIO])?;
        // If keys cannot be noticed, it must be assumed that some are read.
        let were_read = ffi::signal_on_input(terminal.as_fd()).is_err();
        let mut watch =
            Self { were_read, unread: 0, was_asking_for_password: false, terminal, _signals };
        watch.poll(true);
        Ok(Some(watch))
    }

    /// Looks at what has happened since the last call. `is_exempt` says that no keys count which
    /// have been read since then.
    pub fn poll(&mut self, is_exempt: bool) {
        let have_arrived = signals::take(SIGIO);
        let unread = rustix::io::ioctl_fionread(&self.terminal).unwrap_or(0);
        let asks_for_password = termios::tcgetattr(&self.terminal).is_ok_and(|modes| {
            modes.local_modes & (LocalModes::ICANON | LocalModes::ECHO) == LocalModes::ICANON
        });
        // A program turns echo on again as soon as it has the password, so the earlier look counts.
        self.were_read |= (unread < self.unread || have_arrived && unread == self.unread)
            && !(is_exempt || asks_for_password || self.was_asking_for_password)
            && is_ours(&self.terminal);
        (self.unread, self.was_asking_for_password) = (unread, asks_for_password);
    }
}
