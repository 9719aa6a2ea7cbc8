//! Notices that a program other than `ask` has read keys from the terminal, without taking any.
//!
//! The system sends SIGIO when keys arrive, and tells how many bytes are still unread. Keys have
//! been read if that number falls, or if it has not risen although some have arrived. That misses
//! a letter that is typed ahead without Enter, so the terminal's access time is looked at too.

use std::fs::{File, FileTimes};
use std::os::fd::AsFd;
use std::time::{Duration, Instant, SystemTime};

use rustix::termios::{self, LocalModes};

use super::mirror::is_ours;
use crate::error::Result;
use crate::system::ffi;
use crate::system::signals::{self, SIGIO, SignalGuard};
use crate::system::streams::Stream;

/// Linux only moves a terminal's access time on if that is more than a few seconds old.
const OLD_ACCESS: Duration = Duration::from_secs(16);
/// On a busy machine, the signal for a prompt's last key may come after that prompt has ended.
const SIGNAL_DELAY: Duration = Duration::from_millis(60);

/// The most that other programs have read so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeysRead {
    None,
    Password,
    Other,
}

pub struct KeyWatch {
    pub read: KeysRead,
    unread: u64,
    was_asking_for_password: bool,
    /// The terminal under its own name, if one of our streams is that. `/dev/tty` has no access
    /// time of its own.
    device: Option<File>,
    last_poll: SystemTime,
    last_exempt_poll: Instant,
    // The terminal is closed first, since a SIGIO that is not caught would end this process.
    terminal: File,
    _signals: SignalGuard,
}

impl KeyWatch {
    /// Returns `None` if there is no terminal.
    pub fn start() -> Result<Option<Self>> {
        let Ok(terminal) = File::open("/dev/tty") else { return Ok(None) };
        let _signals = SignalGuard::start(&[SIGIO])?;
        let mut streams = [Stream::Stdin, Stream::Stdout, Stream::Stderr].into_iter();
        let device = streams.find(|stream| ffi::foreground_group(stream.as_fd()).is_some());
        let mut watch = Self {
            // If keys cannot be noticed, it must be assumed that some are read.
            read: ffi::signal_on_input(terminal.as_fd())
                .map_or(KeysRead::Other, |()| KeysRead::None),
            unread: 0,
            was_asking_for_password: false,
            device: device.and_then(|stream| stream.to_file().ok()),
            last_poll: SystemTime::UNIX_EPOCH,
            last_exempt_poll: Instant::now(),
            terminal,
            _signals,
        };
        watch.poll(true);
        Ok(Some(watch))
    }

    /// Looks at what has happened since the last call. `is_exempt` says that no keys count which
    /// have been read since then.
    pub fn poll(&mut self, is_exempt: bool) {
        // A program turns echo on again as soon as it has the password, so the modes are looked at
        // before the keys, and the previous look counts too.
        let asks_for_password = self.asks_for_password();
        // Unblocking has this thread take a signal that waits for another to be scheduled.
        signals::while_blocking(SIGIO, || ());
        let have_arrived = signals::take(SIGIO) && self.last_exempt_poll.elapsed() > SIGNAL_DELAY;
        if is_exempt {
            self.last_exempt_poll = Instant::now();
        }
        // On macOS the request for SIGIO belongs to the terminal, and any process can cancel it. There
        // the signal also comes when the modes change. That cannot be told from a key that was read.
        let is_deaf =
            cfg!(target_os = "macos") && ffi::signal_on_input(self.terminal.as_fd()).is_err();
        let unread = rustix::io::ioctl_fionread(&self.terminal);
        let is_in_doubt = is_deaf || unread.is_err();
        let unread = unread.unwrap_or(0);
        let have_gone = self.was_accessed()
            || is_in_doubt
            || unread < self.unread
            || have_arrived && unread == self.unread;
        if have_gone && !is_exempt && is_ours(&self.terminal) {
            let is_password = asks_for_password || self.was_asking_for_password;
            self.read =
                self.read.max(if is_password { KeysRead::Password } else { KeysRead::Other });
        }
        (self.unread, self.was_asking_for_password) = (unread, asks_for_password);
    }

    fn asks_for_password(&self) -> bool {
        termios::tcgetattr(&self.terminal).is_ok_and(|modes| {
            modes.local_modes & (LocalModes::ICANON | LocalModes::ECHO) == LocalModes::ICANON
        })
    }

    /// Says whether the access time has moved on, and if so sets it back so that it can again.
    fn was_accessed(&mut self) -> bool {
        let now = SystemTime::now();
        let since = std::mem::replace(&mut self.last_poll, now);
        let Some(device) = &self.device else { return false };
        let accessed = device.metadata().and_then(|found| found.accessed());
        let is_new = accessed.is_ok_and(|time| time + OLD_ACCESS / 2 > since);
        if is_new && device.set_times(FileTimes::new().set_accessed(now - OLD_ACCESS)).is_err() {
            self.device = None;
            return false;
        }
        is_new
    }
}
