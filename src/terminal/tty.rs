//! `/dev/tty`, which is still the person's terminal when the script's streams are redirected.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::termios::{self, QueueSelector};

use super::Size;
use crate::error::{Context, Error, Failure, Result};
use crate::process::adopted::vacant_terminal;
use crate::system::terminal_id::TerminalId;
use crate::system::{ffi, signals, streams};

/// A terminal that has taken no output for this long has stalled, as over a dead connection.
const STALL: Duration = Duration::from_millis(300);

/// The terminal never blocks. Between a wait and a read, another process may take the keys.
pub struct Tty {
    file: File,
    /// After this moment, a write to a stalled terminal fails.
    pub deadline: Option<Instant>,
    /// A person is only assumed to be at it, so a prompt must not wait without a sign of life.
    pub may_be_unattended: bool,
}

impl Tty {
    pub fn open() -> io::Result<Self> {
        let mut options = File::options();
        let file =
            options.read(true).write(true).custom_flags(libc::O_NONBLOCK).open("/dev/tty")?;
        if vacant_terminal::is_one(&file) {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(Self { file, deadline: None, may_be_unattended: false })
    }

    /// Says whether what is typed at stdin, or else at `/dev/tty`, would not be shown.
    pub fn is_echo_off() -> bool {
        let of_tty = || Ok::<_, io::Error>(termios::tcgetattr(File::open("/dev/tty")?)?);
        let modes = termios::tcgetattr(streams::Stream::Stdin).or_else(|_| of_tty());
        modes.is_ok_and(|modes| !modes.local_modes.contains(termios::LocalModes::ECHO))
    }

    /// Returns a second handle for restoring the terminal, which never waits for a stalled one.
    pub(super) fn clone_for_restoring(&self) -> Result<Self> {
        let file = self.file.try_clone().or_failed("use the terminal")?;
        Ok(Self { file, deadline: Some(Instant::now()), may_be_unattended: false })
    }

    pub fn id(&self) -> TerminalId {
        TerminalId::of(self.as_fd())
    }

    /// In the background, reading or changing the terminal would stop this process.
    pub fn is_foreground(&self) -> bool {
        signals::owns_terminal(self.as_fd())
    }

    pub fn is_closed(&self) -> bool {
        termios::tcgetattr(self).is_err() || File::open("/dev/tty").is_err()
    }

    /// Returns the size, unless the terminal does not know it. Serial lines and some containers
    /// do not.
    pub fn known_size(&self) -> Option<Size> {
        let size = termios::tcgetwinsize(self).ok().filter(|size| size.ws_col > 0)?;
        let rows = if size.ws_row == 0 { 24 } else { size.ws_row.into() };
        Some(Size { columns: size.ws_col.into(), rows })
    }

    pub fn size(&self) -> Size {
        self.known_size().unwrap_or(Size { columns: 80, rows: 24 })
    }

    /// Returns how many columns a line that is printed may have.
    pub fn line_width() -> usize {
        Self::open().map_or(80, |tty| tty.size().columns).saturating_sub(1)
    }

    /// Returns how many bytes have been typed and not yet read.
    pub fn unread_bytes(&self) -> usize {
        rustix::io::ioctl_fionread(self).unwrap_or(0) as usize
    }

    pub fn drop_typed_ahead(&self) {
        let _ = termios::tcflush(self, QueueSelector::IFlush);
    }

    /// Reads what has been typed, and returns how many bytes that was, possibly none. They are the
    /// bytes that the terminal sent: the swap of CR and LF in raw mode is undone.
    pub fn read(&self, buffer: &mut [u8]) -> Result<usize> {
        let size = match rustix::io::read(self, &mut *buffer) {
            Ok(size @ 1..) => size,
            Err(Errno::AGAIN | Errno::INTR) => 0,
            _ => return Err(Self::closed()),
        };
        for byte in &mut buffer[..size] {
            *byte = match *byte {
                b'\r' => b'\n',
                b'\n' => b'\r',
                other => other,
            };
        }
        Ok(size)
    }

    /// Prepares the keys that were typed ahead for whatever reads the terminal next, by making
    /// every Enter one line end. Raw mode already does that for an Enter sent as CR. One sent as
    /// LF or CR LF can only be mended where the system lets us put keys back.
    pub(super) fn tidy_typed_ahead(&self, mut is_after_return: bool) {
        let mut buffer = [0; 2048];
        if !(1..buffer.len()).contains(&self.unread_bytes()) || !ffi::can_unread_input(self.as_fd())
        {
            return;
        }
        let size = self.read(&mut buffer).unwrap_or(0);
        for &byte in &buffer[..size] {
            match (byte, std::mem::replace(&mut is_after_return, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n', false) => ffi::unread_input(self.as_fd(), b'\r'),
                _ => ffi::unread_input(self.as_fd(), byte),
            }
        }
    }

    pub fn write(&self, text: impl AsRef<[u8]>) -> Result<()> {
        match self.write_all(text.as_ref()) {
            Err(Errno::TIMEDOUT) => signals::check().and(Err(Error::new(
                Failure::Timeout,
                "time ran out while waiting for the terminal to show the prompt",
            ))),
            result => result.or_failed("write to the terminal"),
        }
    }

    /// Writes without allocating, so that a signal handler may call it.
    pub(super) fn write_all(&self, mut bytes: &[u8]) -> Result<(), Errno> {
        let mut last_progress = Instant::now();
        while !bytes.is_empty() {
            match rustix::io::write(self, bytes) {
                Ok(written) => (bytes, last_progress) = (&bytes[written..], Instant::now()),
                Err(Errno::AGAIN | Errno::INTR) if last_progress.elapsed() > STALL => {
                    let is_late = self.deadline.is_some_and(|deadline| deadline < Instant::now());
                    if is_late || signals::is_fatal_pending() {
                        return Err(Errno::TIMEDOUT);
                    }
                    streams::wait_writable(self, Some(STALL));
                }
                Err(Errno::AGAIN | Errno::INTR) => std::thread::sleep(Duration::from_micros(200)),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub fn closed() -> Error {
        Error::failed("the terminal was closed")
    }
}

impl AsFd for Tty {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}
