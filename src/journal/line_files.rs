//! The files with the digests of lines: of each watcher's output, of each script's text, and of what
//! a Keep has replaced. They show what has changed, and without them the answer is asked for again.

use std::fs;
use std::path::PathBuf;

use super::Run;
use crate::digest::Digest;
use crate::error::Result;
use crate::printed::Lines;
use crate::process::watch::LineFile;
use crate::resume::output::LineFiles;
use crate::system::{files, random_bytes};

impl Run {
    fn line_file_path(&self, name: Digest) -> PathBuf {
        self.folder().join("lines").join(name.to_string())
    }

    /// Names a file for a watcher, which creates it once it has lines to store.
    pub fn new_line_file(&self) -> Result<LineFile> {
        let name = Digest(random_bytes()?);
        Ok(LineFile { name, path: self.line_file_path(name), salt: self.salt() })
    }

    /// Stores lines under a name that stands for them, and says whether they are there now.
    pub fn store_lines(&self, name: Digest, lines: impl FnOnce() -> Lines) -> bool {
        let path = self.line_file_path(name);
        // Another process must not read the file before it is whole.
        let write = || {
            let partial = path.with_extension(std::process::id().to_string());
            files::write_at(&files::create_with_folder(&partial)?, &lines().to_bytes(), 0)?;
            fs::rename(partial, &path)
        };
        path.exists() || write().is_ok()
    }
}

impl LineFiles for Run {
    fn read(&self, file: Digest, length: Option<u64>) -> Option<Lines> {
        if length == Some(0) {
            return Some(Lines::default());
        }
        let bytes = fs::read(self.line_file_path(file)).ok()?;
        match length {
            Some(length) => Some(Lines::from_bytes(bytes.get(..length as usize)?)),
            None => Some(Lines::from_bytes(&bytes)),
        }
    }
}
