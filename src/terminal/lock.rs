//! Lets only one process at a time prompt on a terminal, whichever user it belongs to.

use std::fs::{self, File};
use std::os::fd::AsFd;
use std::path::PathBuf;

use super::Tty;
use crate::error::{Context, Error, Result};
use crate::system::locks::{self, LockKind};
use crate::system::mailbox::Mailbox;
use crate::system::{ffi, files, signals};

/// The right to prompt on a terminal. The system releases it if the holder is killed.
pub struct TtyLock {
    /// Receives toasts and the notes of other `ask` processes.
    pub mailbox: Option<Mailbox>,
    /// Where the terminal's original modes are kept, in case the holder is killed.
    modes_path: Option<PathBuf>,
    _locked: File,
}

impl TtyLock {
    /// Takes the lock, or returns `None` while another process has it.
    pub fn try_take(tty: &Tty) -> Result<Option<Self>> {
        let name = tty.id().to_string();
        Ok(try_lock(tty, Right::Draw)?.map(|locked| Self {
            mailbox: Mailbox::open(&name),
            modes_path: files::runtime_dir().map(|folder| folder.join(format!("{name}.modes"))),
            _locked: locked,
        }))
    }

    /// Returns what a holder that was killed had saved with [`Self::save_modes`].
    pub(super) fn saved_modes(&self) -> Option<String> {
        fs::read_to_string(self.modes_path.as_ref()?).ok()
    }

    pub(super) fn save_modes(&self, modes: &str) {
        signals::survive_file_size_limit();
        let _ = self.modes_path.as_ref().map(|path| fs::write(path, modes));
    }
}

impl Drop for TtyLock {
    fn drop(&mut self) {
        // This happens before the lock is released, after which the file is the next holder's.
        let _ = self.modes_path.as_ref().map(fs::remove_file);
    }
}

/// What only one process at a time may do on a terminal.
#[derive(Clone, Copy)]
pub(super) enum Right {
    Draw,
    /// To have the status row with this number, for a spinner or a progress bar.
    ShowStatus(u8),
    /// To count, draw or erase status rows. It is only held for a moment.
    ArrangeStatus,
}

/// Takes a right for as long as the file is open, unless another process has it.
pub(super) fn try_lock(tty: &Tty, right: Right) -> Result<Option<File>> {
    let id = tty.id();
    let (offset, name) = match right {
        Right::Draw => (id.0, id.to_string()),
        Right::ShowStatus(row) => {
            (id.0 | 1 << 62 | u64::from(row) << 56, format!("{id}.status{row}"))
        }
        Right::ArrangeStatus => (id.0 | 1 << 61, format!("{id}.status")),
    };
    // Every user may open `/dev/tty`, so one byte of it for each terminal is a lock that needs no
    // folder. The file is opened again because the lock ends when it is closed.
    let device = File::options().write(true).open("/dev/tty").or_failed("use the terminal")?;
    match ffi::try_lock_byte(device.as_fd(), offset) {
        Ok(is_taken) => Ok(is_taken.then_some(device)),
        // On macOS, fcntl(2) refuses to lock a file that is not a regular one.
        Err(_) => try_lock_file(&name),
    }
}

/// Locks a file in the runtime folder instead, which only this user's prompts see. Without any
/// lock, the key meant for one prompt could answer another, so that is an error.
fn try_lock_file(name: &str) -> Result<Option<File>> {
    let no_folder = || {
        Error::failed("cannot lock the terminal: there is no folder for the lock")
            .hint("set TMPDIR to a folder that you can write to")
    };
    let path = files::runtime_dir().ok_or_else(no_folder)?.join(format!("{name}.lock"));
    let file = files::open_or_create(&path).or_failed("lock the terminal")?;
    let is_taken = locks::try_lock(&file, LockKind::Exclusive).or_failed("lock the terminal")?;
    Ok(is_taken.then_some(file))
}
