//! Keeps a step's output as it passes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use super::{HEAD, TAIL, discard, place, trim};
use crate::journal::record::Extent;
use crate::journal::{Run, Store};
use crate::question::Digest;
use crate::system::{files, signals};
use crate::text::excerpt::LineCounter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

pub struct Recorder {
    stem: PathBuf,
    log: File,
    bytes: u64,
    lines: LineCounter,
    stdout: Option<(File, blake3::Hasher)>,
}

impl Recorder {
    pub fn create(run: &Run, step: &str, keep_stdout: bool) -> io::Result<Self> {
        signals::survive_file_size_limit();
        let stem = run.output_stem(step);
        files::create_folders(&run.output_folder())?;
        let log = files::open_or_create(&stem.with_extension("log"))?;
        let stdout = keep_stdout.then(|| files::open_or_create(&stem.with_extension("stdout")));
        let stdout = stdout.transpose()?.map(|file| (file, blake3::Hasher::new()));
        Ok(Self { stem, log, bytes: 0, lines: LineCounter::default(), stdout })
    }

    /// After an error, nothing of this step is kept, which leaves room for the journal.
    pub fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.try_write(stream, bytes).inspect_err(|_| discard(&self.stem))
    }

    fn try_write(&mut self, stream: Stream, mut bytes: &[u8]) -> io::Result<()> {
        if let (Stream::Out, Some((file, hasher))) = (stream, &mut self.stdout) {
            if hasher.update(bytes).count() <= HEAD + TAIL {
                file.write_all(bytes)?;
            } else {
                self.give_up_stdout();
            }
        }
        self.lines.add(bytes);
        while !bytes.is_empty() {
            let (at, room) = place(self.bytes);
            let (now, later) = bytes.split_at(bytes.len().min(room as usize));
            self.log.write_all_at(now, at)?;
            (self.bytes, bytes) = (self.bytes + now.len() as u64, later);
        }
        Ok(())
    }

    /// Deletes all that was kept so far.
    pub fn discard(self) {
        let Self { stem, log, stdout, .. } = self;
        drop((log, stdout));
        discard(&stem);
    }

    /// For a stdout that is not whole.
    pub fn give_up_stdout(&mut self) {
        self.stdout = None;
        let _ = fs::remove_file(self.stem.with_extension("stdout"));
    }

    /// How much was written and the digest of stdout, as far as they were kept.
    pub fn finish(self, store: &Store) -> (Option<Extent>, Option<Digest>) {
        let stdout_size = self.stdout.as_ref().map_or(0, |(_, hasher)| hasher.count());
        if self.bytes == 0 {
            discard(&self.stem);
        } else {
            trim(store, self.bytes.min(HEAD + TAIL) + stdout_size);
        }
        // Should the sync fail, the digest still keeps a damaged file from being replayed.
        let stdout = self.stdout.map(|(file, hasher)| {
            let _ = (stdout_size > 0).then(|| files::sync_data(&file));
            hasher.finalize().into()
        });
        (Some(Extent { bytes: self.bytes, lines: self.lines.total() }), stdout)
    }
}
