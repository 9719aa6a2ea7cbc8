//! Keeps a step's output as it passes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use super::{HEAD, TAIL, log_position, total_size};
use crate::journal::record::OutputSize;
use crate::journal::{Run, Store};
use crate::question::Digest;
use crate::system::streams::Stream;
use crate::system::{files, signals};
use crate::text::excerpt::LineCounter;

pub struct Recorder {
    store: Store,
    /// The path of the step's files, without their extensions.
    stem: PathBuf,
    log: File,
    bytes: u64,
    lines: LineCounter,
    /// For `--once`, a copy of stdout alone.
    stdout_copy: Option<File>,
    stdout_hasher: blake3::Hasher,
}

/// Describes the output that a recorder has kept.
#[derive(Clone, Copy)]
pub struct KeptOutput {
    pub size: OutputSize,
    /// The digest of the copy of stdout, if that is whole.
    pub stdout: Option<Digest>,
}

impl Recorder {
    pub fn create(run: &Run, try_id: &str, copies_stdout: bool) -> io::Result<Self> {
        signals::survive_file_size_limit();
        let stem = run.output_stem(try_id);
        files::create_folders(&run.output_folder())?;
        let open = |extension| files::open_or_create(&stem.with_extension(extension));
        Ok(Self {
            store: run.store(),
            log: open("log")?,
            stdout_copy: copies_stdout.then(|| open("stdout")).transpose()?,
            stem,
            bytes: 0,
            lines: LineCounter::default(),
            stdout_hasher: blake3::Hasher::new(),
        })
    }

    /// Adds output. After an error the step's files are deleted, to leave room for the journal.
    pub fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.try_write(stream, bytes).inspect_err(|_| self.delete_files())
    }

    fn try_write(&mut self, stream: Stream, mut bytes: &[u8]) -> io::Result<()> {
        if let (Stream::Stdout, Some(file)) = (stream, &mut self.stdout_copy) {
            match self.stdout_hasher.update(bytes).count() > HEAD + TAIL {
                true => self.discard_stdout(),
                false => file.write_all(bytes)?,
            }
        }
        self.lines.add(bytes);
        while !bytes.is_empty() {
            let (position, room) = log_position(self.bytes);
            let (now, later) = bytes.split_at(bytes.len().min(room as usize));
            files::write_at(&self.log, now, position)?;
            (self.bytes, bytes) = (self.bytes + now.len() as u64, later);
        }
        Ok(())
    }

    fn delete_files(&self) {
        for extension in ["log", "stdout"] {
            let _ = fs::remove_file(self.stem.with_extension(extension));
        }
    }

    /// Deletes all that was kept so far.
    pub fn discard(self) {
        self.delete_files();
    }

    /// Deletes the copy of stdout, which must never be printed again unless it is whole.
    pub fn discard_stdout(&mut self) {
        if self.stdout_copy.take().is_some() {
            let _ = fs::remove_file(self.stem.with_extension("stdout"));
        }
    }

    pub fn finish(self) -> KeptOutput {
        let copy_size = self.stdout_copy.as_ref().map_or(0, |_| self.stdout_hasher.count());
        if self.bytes == 0 {
            self.delete_files();
        } else {
            total_size::add(&self.store, self.bytes.min(HEAD + TAIL) + copy_size);
        }
        // If the sync fails, the digest still keeps a damaged file from being printed again.
        let _ = self.stdout_copy.as_ref().filter(|_| copy_size > 0).map(files::sync_data);
        KeptOutput {
            size: OutputSize { bytes: self.bytes, lines: self.lines.total() },
            stdout: self.stdout_copy.map(|_| self.stdout_hasher.finalize().into()),
        }
    }
}
