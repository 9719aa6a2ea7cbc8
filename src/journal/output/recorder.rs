//! Keeps a step's output as it passes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use super::blanks::placeholder;
use super::{HEAD, TAIL, log_position, total_size};
use crate::digest::Digest;
use crate::journal::record::{Blank, OutputSize};
use crate::journal::{Run, Store};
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
    try_id: String,
    /// The secrets that the copy has placeholders for.
    blanks: Vec<(Vec<u8>, Blank)>,
}

/// Describes the output that a recorder has kept.
#[derive(Clone)]
pub struct RecordedOutput {
    pub size: OutputSize,
    /// The digest of the copy of stdout, if that is whole.
    pub stdout: Option<Digest>,
    pub blanks: Vec<Blank>,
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
            try_id: try_id.to_owned(),
            blanks: Vec::new(),
        })
    }

    /// Adds masked output to the log, and its counterpart to the copy of stdout. After an error the
    /// step's files are deleted, to leave room for the journal.
    pub fn write(&mut self, for_log: &[u8], for_copy: &[u8]) -> io::Result<()> {
        let written = self.write_copy(for_copy).and_then(|()| self.write_log(for_log));
        written.inspect_err(|_| self.delete_files())
    }

    pub fn copies_stdout(&self) -> bool {
        self.stdout_copy.is_some()
    }

    /// Returns what stands for a secret in the copy of stdout. If nothing can, the copy is deleted.
    pub fn placeholder(&mut self, secret: &[u8]) -> Vec<u8> {
        let mut index = self.blanks.iter().position(|(known, _)| known == secret);
        if index.is_none() && self.stdout_copy.is_some() {
            match Blank::of(secret, &self.try_id) {
                Some(blank) => {
                    index = Some(self.blanks.len());
                    self.blanks.push((secret.to_vec(), blank));
                }
                None => self.discard_stdout(),
            }
        }
        index.map(|index| placeholder(&self.try_id, index)).unwrap_or_default()
    }

    fn write_copy(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Some(file) = &mut self.stdout_copy {
            match self.stdout_hasher.update(bytes).count() > HEAD + TAIL {
                true => self.discard_stdout(),
                false => file.write_all(bytes)?,
            }
        }
        Ok(())
    }

    fn write_log(&mut self, mut bytes: &[u8]) -> io::Result<()> {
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

    pub fn finish(self) -> RecordedOutput {
        let copy_size = self.stdout_copy.as_ref().map_or(0, |_| self.stdout_hasher.count());
        if self.bytes == 0 {
            self.delete_files();
        } else {
            total_size::add(&self.store, self.bytes.min(HEAD + TAIL) + copy_size);
        }
        // If the sync fails, the digest still keeps a damaged file from being printed again.
        if let Some(copy) = &self.stdout_copy
            && copy_size > 0
        {
            let _ = files::sync_data(copy);
        }
        RecordedOutput {
            size: OutputSize { bytes: self.bytes, lines: self.lines.total() },
            stdout: self.stdout_copy.map(|_| self.stdout_hasher.finalize().into()),
            blanks: self.blanks.into_iter().map(|(_, blank)| blank).collect(),
        }
    }
}
