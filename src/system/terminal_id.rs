//! Tells one terminal from every other. `/dev/tty` cannot, because it is one file for them all.

use std::fmt::{self, Display};
use std::os::fd::BorrowedFd;

use super::{ffi, processes};

/// The same number for every process on one terminal, whatever its user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TerminalId(pub u64);

impl TerminalId {
    /// Identifies this process's controlling terminal, given any descriptor for it.
    pub fn of(terminal: BorrowedFd) -> Self {
        let (container, number) = match ffi::terminal_device(terminal) {
            // Each container numbers its pseudo-terminals from 0, in a `/dev/pts` of its own.
            Some(device) => {
                (rustix::fs::stat("/dev/pts").map_or(0, |stat| stat.st_dev as u32), device)
            }
            // A terminal belongs to exactly one session.
            None => (processes::pid_namespace() as u32, ffi::session_of(0).unwrap_or(0) as u32),
        };
        // The id also serves as a file offset, so its highest bits stay clear.
        Self((u64::from(container) << 32 | u64::from(number)) & (u64::MAX >> 8))
    }
}

/// Formats the name of the terminal's mailbox, and of its files in the runtime folder.
impl Display for TerminalId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "terminal-{:x}", self.0)
    }
}
