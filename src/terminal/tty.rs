//! `/dev/tty`, which stays the person's when the script's streams are redirected.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};

use rustix::termios::{self, QueueSelector};

use super::Size;
use crate::error::{Context, Error, Result};
use crate::system::{signals, streams};

pub struct Tty(File);

impl Tty {
    pub fn open() -> io::Result<Self> {
        File::options().read(true).write(true).open("/dev/tty").map(Self)
    }

    pub fn try_clone(&self) -> Result<Self> {
        self.0.try_clone().map(Self).or_failed("use the terminal")
    }

    /// In the background, reading or changing the terminal would stop this process.
    pub fn is_foreground(&self) -> bool {
        signals::owns_terminal(self.as_fd())
    }

    pub fn is_closed(&self) -> bool {
        termios::tcgetattr(self).is_err() || File::open("/dev/tty").is_err()
    }

    /// `None` for a terminal that does not know, as serial lines and some containers do not.
    pub fn known_size(&self) -> Option<Size> {
        let size = termios::tcgetwinsize(self).ok().filter(|size| size.ws_col > 0)?;
        let rows = if size.ws_row == 0 { 24 } else { size.ws_row.into() };
        Some(Size { columns: size.ws_col.into(), rows })
    }

    pub fn size(&self) -> Size {
        self.known_size().unwrap_or(Size { columns: 80, rows: 24 })
    }

    /// How many bytes can be read at once.
    pub fn waiting(&self) -> usize {
        rustix::io::ioctl_fionread(self).unwrap_or(0) as usize
    }

    pub fn drop_typed_ahead(&self) {
        let _ = termios::tcflush(self, QueueSelector::IFlush);
    }

    /// Reads at least one byte.
    pub fn read(&self, buffer: &mut [u8]) -> Result<usize> {
        streams::read(self, buffer).ok().filter(|&size| size > 0).ok_or_else(Self::closed)
    }

    pub fn write(&self, text: &str) -> Result<()> {
        streams::write_all(self, text.as_bytes()).or_failed("write to the terminal")
    }

    pub fn closed() -> Error {
        Error::failed("the terminal was closed")
    }
}

impl AsFd for Tty {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
