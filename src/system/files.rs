//! Files and folders that only this user can read, and locks that do not wait forever.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, io, thread};

pub fn create_folders(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Opens a private file to read and write, creating it if need be.
pub fn open_or_create(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create(true).truncate(false).mode(0o600).open(path)
}

/// Makes the names in a folder last through a power cut.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    match File::open(path)?.sync_all() {
        // Some network and shared file systems have no such call.
        Err(error) if matches!(error.raw_os_error(), Some(libc::EINVAL | libc::ENOTSUP)) => Ok(()),
        result => result,
    }
}

/// The paths in a folder; none if it has gone meanwhile.
pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    match if_present(fs::read_dir(folder))? {
        Some(entries) => entries.map(|entry| Ok(entry?.path())).collect(),
        None => Ok(Vec::new()),
    }
}

pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

pub fn is_deleted(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.nlink() == 0)
}

/// Says whether the lock was taken. Closing the file, or dying, releases it.
pub fn try_lock(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Whether a living process holds a lock on this file. Two who ask at once would see each
/// other, so callers take turns under another lock.
pub fn is_held(path: &Path) -> io::Result<bool> {
    match if_present(File::open(path))? {
        Some(file) => Ok(!try_lock(&file)?),
        None => Ok(false),
    }
}

/// The locked file, or `None` if the wait ran out.
pub fn lock_within(file: File, patience: Duration) -> io::Result<Option<File>> {
    if try_lock(&file)? {
        return Ok(Some(file));
    }
    // `flock` has no timeout, and polling it would starve under contention.
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(file.lock().map(|()| file)))?;
    receiver.recv_timeout(patience).ok().transpose()
}

/// Where this user's `ask` processes meet. `/tmp` comes first because every process finds it,
/// whatever its environment; a folder that someone else could write to is passed over.
pub fn runtime_dir() -> Option<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let others = ["XDG_RUNTIME_DIR", "TMPDIR", "HOME"].into_iter().filter_map(env::var_os);
    let parents = ["/tmp".into()].into_iter().chain(others).map(PathBuf::from);
    parents.filter(|parent| parent.is_absolute()).find_map(|parent| {
        let folder = parent.join(format!(".ask-{user}"));
        let _ = DirBuilder::new().mode(0o700).create(&folder);
        let found = fs::symlink_metadata(&folder).ok()?;
        (found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0).then_some(folder)
    })
}
