//! Output that is held back until it is known where it should go.

use std::fs::File;
use std::io::{self, Read};

use crate::limits;
use crate::process::input::temporary_file;
use crate::system::uncounted::Uncounted;
use crate::system::{files, streams};

/// What is to become of the output that has not been shown yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Disposal {
    Succeeded,
    Failed,
    /// The try has failed, and its output may hold a secret.
    FailedWithSecret,
}

/// The output is kept on disk. If the disk is full, the rest goes into memory, because that must
/// not fail the command.
pub struct HeldOutput {
    file: Option<File>,
    on_disk: u64,
    rest: Vec<u8>,
}

impl HeldOutput {
    pub fn new() -> Self {
        Self { file: temporary_file().ok(), on_disk: 0, rest: Vec::new() }
    }

    pub fn add(&mut self, bytes: &[u8]) -> io::Result<()> {
        let size = self.on_disk as usize + self.rest.len() + bytes.len();
        limits::DATA.check(size, "the stdout that --retry holds back").map_err(|error| {
            io::Error::other(error.hint("have the command write it to a file instead"))
        })?;
        if let Some(file) = &self.file
            && self.rest.is_empty()
            && files::write_at(file, bytes, self.on_disk).is_ok()
        {
            self.on_disk += bytes.len() as u64;
        } else if self.rest.try_reserve(bytes.len()).is_ok() {
            self.rest.extend_from_slice(bytes);
        } else {
            return Err(io::ErrorKind::StorageFull.into());
        }
        Ok(())
    }

    pub fn release(self, to: &mut Uncounted) -> io::Result<()> {
        self.for_each_block(|block| to.write(block))
    }

    pub fn for_each_block(self, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        if let Some(file) = self.file {
            streams::for_each_block(file.take(self.on_disk), &mut take)?;
        }
        streams::for_each_block(&self.rest[..], take)
    }
}
