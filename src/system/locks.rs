//! File locks that never wait for ever. Closing the file, or dying, releases a lock.
//!
//! NFS implements `flock` with byte-range locks. An exclusive lock therefore needs a descriptor
//! that is open for writing, and a shared lock needs one that is open for reading.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{io, thread};

use super::files::if_present;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockKind {
    Shared,
    Exclusive,
}

/// Takes the lock if it is free, and says whether it was.
pub fn try_lock(file: &File, kind: LockKind) -> io::Result<bool> {
    let taken = match kind {
        LockKind::Shared => file.try_lock_shared(),
        LockKind::Exclusive => file.try_lock(),
    };
    match taken {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Returns the locked file, or `None` if the lock did not become free in time.
pub fn lock_within(file: File, kind: LockKind, timeout: Duration) -> io::Result<Option<File>> {
    if try_lock(&file, kind)? {
        return Ok(Some(file));
    }
    // `flock` has no timeout, and polling it would starve under contention.
    let lock = move || match kind {
        LockKind::Shared => file.lock_shared().map(|()| file),
        LockKind::Exclusive => file.lock().map(|()| file),
    };
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(lock()))?;
    receiver.recv_timeout(timeout).ok().transpose()
}

/// Says whether a process holds a lock of this kind on the file.
///
/// Looking for a shared lock takes an exclusive one for a moment. Two callers who did that at once
/// would see each other, so they must take turns under another lock.
pub fn is_held(path: &Path, kind: LockKind) -> io::Result<bool> {
    let (file, probe) = match kind {
        LockKind::Exclusive => (File::open(path), LockKind::Shared),
        LockKind::Shared => {
            let writable = File::options().read(true).write(true).open(path);
            (writable.or_else(|_| File::open(path)), LockKind::Exclusive)
        }
    };
    match if_present(file)?.map(|file| try_lock(&file, probe)) {
        None => Ok(false),
        // On a read-only NFS mount nobody can tell. Nothing there can be changed either.
        Some(Err(error)) if error.raw_os_error() == Some(libc::EBADF) => Ok(false),
        Some(taken) => Ok(!taken?),
    }
}
