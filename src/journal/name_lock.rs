//! Makes other starts of a name wait, so that two of them cannot both find no run to resume.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::file::doing;
use super::store::with_state_dir_hint;
use super::{Run, Store};
use crate::error::{Context, Result};
use crate::system::files;
use crate::system::locks::{self, LockKind};

pub struct NameLock {
    path: PathBuf,
    _file: File,
}

impl Store {
    pub fn lock_name(&self, name: &str) -> Result<NameLock> {
        NameLock::take(&self.name_dir(name))
    }
}

impl Run {
    /// Locks the run's own name, which may be masked in its journal.
    pub fn lock_name(&self) -> Result<NameLock> {
        NameLock::take(self.name_dir())
    }
}

impl NameLock {
    fn take(name_dir: &Path) -> Result<Self> {
        let path = name_dir.join("start.lock");
        let lock = || loop {
            files::create_folders_despite_races(name_dir)?;
            let Some(file) = files::if_present(files::open_or_create(&path))? else { continue };
            let file = locks::lock_within(file, LockKind::Exclusive, Duration::from_secs(60))?;
            let file = file.ok_or(io::ErrorKind::TimedOut)?;
            // The previous holder deletes the file, perhaps after it was opened here.
            if !files::is_deleted(&file, &path)? {
                return io::Result::Ok(file);
            }
        };
        let file = lock().or_failed(doing("lock", &path)).map_err(with_state_dir_hint)?;
        Ok(Self { path, _file: file })
    }
}

impl Drop for NameLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
        let _ = self.path.parent().map(fs::remove_dir);
    }
}
