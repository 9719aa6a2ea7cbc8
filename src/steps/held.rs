//! A try's stdout, held back until it is known whether the try has succeeded.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::BorrowedFd;
use std::os::unix::fs::FileExt;

use crate::limits;
use crate::process::input::temporary_file;
use crate::system::streams;

/// On disk; what a full disk refuses goes on in memory, since that must not fail the command.
pub struct Held {
    file: Option<File>,
    on_disk: u64,
    rest: Vec<u8>,
}

impl Held {
    pub fn new() -> Self {
        Self { file: temporary_file().ok(), on_disk: 0, rest: Vec::new() }
    }

    pub fn add(&mut self, bytes: &[u8]) -> io::Result<()> {
        let size = self.on_disk as usize + self.rest.len() + bytes.len();
        limits::DATA.check(size, "the stdout that --retry holds back").map_err(|error| {
            io::Error::other(error.hint("have the command write it to a file instead"))
        })?;
        let file = self.file.as_ref().filter(|_| self.rest.is_empty());
        if file.is_some_and(|file| file.write_all_at(bytes, self.on_disk).is_ok()) {
            self.on_disk += bytes.len() as u64;
        } else if self.rest.try_reserve(bytes.len()).is_ok() {
            self.rest.extend_from_slice(bytes);
        } else {
            return Err(io::ErrorKind::StorageFull.into());
        }
        Ok(())
    }

    pub fn release(self, to: BorrowedFd) -> io::Result<()> {
        self.file.map_or(Ok(()), |file| streams::copy(file.take(self.on_disk), to))?;
        streams::write_all(to, &self.rest)
    }
}
