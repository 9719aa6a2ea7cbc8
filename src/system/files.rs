//! Files and folders that only this user can read, on local and network file systems.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustix::fs::Access;

use crate::environment;

/// The permission bits of the group and of others.
const SHARED_BITS: u32 = 0o077;

/// Returns the path that these bytes spell, which need not be UTF-8.
pub fn path_from_bytes(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// Fills the buffer from an offset, without moving the file's position.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

/// Writes all of the bytes at an offset, without moving the file's position.
pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

pub fn create_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

pub fn create_folders(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Like [`create_folders`], for a path whose parent another process may be removing as empty.
pub fn create_folders_despite_races(path: &Path) -> io::Result<()> {
    (0..10).fold(create_folders(path), |result, _| result.or_else(|_| create_folders(path)))
}

/// Writes a private file, replacing what it held.
pub fn replace_content(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = open_or_create(path)?;
    write_at(&file, bytes, 0).and_then(|()| file.set_len(bytes.len() as u64))
}

/// Opens a private file to read and write, creating it if need be.
pub fn open_or_create(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create(true).truncate(false).mode(0o600).open(path)
}

/// Like [`open_or_create`], and creates the folder that the file is in, but none above that.
pub fn create_with_folder(path: &Path) -> io::Result<File> {
    open_or_create(path).or_else(|_| {
        let _ = DirBuilder::new().mode(0o700).create(path.parent().unwrap_or(path));
        open_or_create(path)
    })
}

/// Makes a file's content last through a power cut.
pub fn sync_data(file: &File) -> io::Result<()> {
    match file.sync_data() {
        // On macOS, `sync_data` is `fcntl(F_FULLFSYNC)`. Apple's fcntl(2) lists the file systems
        // that implement it, and SMB is not among them.
        Err(error) if is_unsupported(&error) => Ok(rustix::fs::fsync(file)?),
        result => result,
    }
}

/// Makes the names in a folder last through a power cut, where the file system can.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    match File::open(path)?.sync_all() {
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

fn is_unsupported(error: &io::Error) -> bool {
    let codes = [libc::EINVAL, libc::ENOTSUP, libc::EOPNOTSUPP, libc::ENOTTY, libc::ENOSYS];
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// Lists the paths in a folder. A folder that does not exist is empty.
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

/// Says whether the path no longer names this open file. The link count cannot tell, because NFS
/// renames an open file instead of deleting it.
pub fn is_deleted(file: &File, path: &Path) -> io::Result<bool> {
    let is_same = || {
        let (open, named) = (file.metadata()?, fs::metadata(path)?);
        io::Result::Ok((open.dev(), open.ino()) == (named.dev(), named.ino()))
    };
    match is_same() {
        Err(error) if error.kind() == io::ErrorKind::StaleNetworkFileHandle => Ok(true),
        result => Ok(if_present(result)? != Some(true)),
    }
}

/// Says whether other users have any access to this file or folder.
pub fn is_shared(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.mode() & SHARED_BITS != 0)
}

/// Takes other users' access away, as far as this user may. A symbolic link is left alone.
pub fn make_private(path: &Path) {
    if let Ok(found) = fs::symlink_metadata(path)
        && !found.is_symlink()
        && found.mode() & SHARED_BITS != 0
    {
        let mode = if found.is_dir() { 0o700 } else { 0o600 };
        let _ = fs::set_permissions(path, Permissions::from_mode(mode));
    }
}

/// Applies [`make_private`] to all that is in a folder, and last to the folder itself.
pub fn make_tree_private(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => make_tree_private(&entry.path()),
            _ => make_private(&entry.path()),
        }
    }
    make_private(folder);
}

/// Returns the folder for this user's sockets and other short-lived files. The fixed places come
/// first, because every process finds those whatever its environment.
pub fn runtime_dir() -> Option<&'static Path> {
    static FOUND: OnceLock<Option<PathBuf>> = OnceLock::new();
    let find = || {
        let fixed = ["/tmp", "/dev/shm"].map(Path::new);
        fixed.into_iter().chain(environment::runtime_folders()).find_map(private_folder_in)
    };
    FOUND.get_or_init(find).as_deref()
}

/// Returns this user's folder in `parent`, if it can be written and nobody else has access to it.
fn private_folder_in(parent: &Path) -> Option<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let folder = Some(parent.join(format!(".ask-{user}"))).filter(|path| path.is_absolute())?;
    let _ = DirBuilder::new().mode(0o700).create(&folder);
    let found = fs::symlink_metadata(&folder).ok()?;
    let is_private = found.is_dir() && found.uid() == user && found.mode() & SHARED_BITS == 0;
    (is_private && rustix::fs::access(&folder, Access::WRITE_OK).is_ok()).then_some(folder)
}
