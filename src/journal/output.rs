//! What a step wrote: `<stem>.log` has both streams, and for `--once`, `<stem>.stdout` has that
//! one alone.
//!
//! A log that outgrows its head wraps around in its tail, so the middle is what is lost.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::file::doing;
use super::record::{Extent, Record};
use super::{Run, RunState, Store};
use crate::error::{Context, Error, Result};
use crate::limits::{GIB, MIB};
use crate::question::Digest;
use crate::system::bounds::Bounds;
use crate::system::{files, signals, streams};
use crate::text::excerpt::{Excerpt, LineCounter};
use crate::text::quoted;

const HEAD: u64 = 128 * MIB;
const TAIL: u64 = 128 * MIB;
const KEPT_IN_ALL: u64 = GIB;
/// A running total of all kept output, so that a step need not visit every run to know it.
const TALLY: &str = "output-size";
const BUFFER: usize = 256 << 10;

/// Where a byte of the output lies in the log, and how many follow it there without a jump.
fn place(offset: u64) -> (u64, u64) {
    let at = if offset < HEAD { offset } else { HEAD + (offset - HEAD) % TAIL };
    (at, HEAD + TAIL - at)
}

pub(super) fn discard(stem: &Path) {
    for extension in ["log", "stdout"] {
        let _ = fs::remove_file(stem.with_extension(extension));
    }
}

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
        // Not even a nameless file gets what follows a secret.
        if self.is_discarded() {
            return Ok(());
        }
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

    /// A secret has been asked inside the step.
    pub fn is_discarded(&self) -> bool {
        files::is_deleted(&self.log).unwrap_or(true)
    }

    /// For a stdout that is not whole.
    pub fn give_up_stdout(&mut self) {
        self.stdout = None;
        let _ = fs::remove_file(self.stem.with_extension("stdout"));
    }

    /// How much was written and the digest of stdout, as far as they were kept.
    pub fn finish(self, store: &Store) -> (Option<Extent>, Option<Digest>) {
        if self.is_discarded() {
            return (None, None);
        }
        let stdout_size = self.stdout.as_ref().map_or(0, |(_, hasher)| hasher.count());
        if self.bytes == 0 {
            discard(&self.stem);
        } else {
            trim(store, self.bytes.min(HEAD + TAIL) + stdout_size);
        }
        // Should the sync fail, the digest still keeps a damaged file from being replayed.
        let stdout = self.stdout.map(|(file, hasher)| {
            let _ = (stdout_size > 0).then(|| file.sync_data());
            hasher.finalize().into()
        });
        (Some(Extent { bytes: self.bytes, lines: self.lines.total() }), stdout)
    }
}

/// Made if a child of the command writes to stdout after the step has ended.
pub fn late_mark(run: &Run, step: &str) -> PathBuf {
    run.output_stem(step).with_extension("late")
}

/// A step's stdout from its start, if it is still there and whole.
pub fn kept_stdout(run: &Run, step: &str, digest: Digest) -> Option<Box<dyn Read>> {
    if late_mark(run, step).exists() {
        return None;
    }
    if digest == blake3::hash(&[]).into() {
        return Some(Box::new(io::empty()));
    }
    let mut file = File::open(run.output_stem(step).with_extension("stdout")).ok()?;
    let found = blake3::Hasher::new().update_reader(&file).ok()?.finalize();
    (digest == found.into() && file.rewind().is_ok()).then(|| Box::new(file) as _)
}

/// An output to look at: a step's log, or any file.
pub struct Output {
    file: Option<File>,
    /// The parts of the output that the file has, in order.
    kept: Vec<Range<u64>>,
    wraps: bool,
    lines: Option<u64>,
    /// Why it is not the whole original.
    pub flaw: Option<String>,
}

impl Output {
    pub fn of_file(file: File) -> Result<Self> {
        let whole = 0..file.metadata().or_failed("read the file")?.len();
        Ok(Self { file: Some(file), kept: vec![whole], wraps: false, lines: None, flaw: None })
    }

    /// `record` is a step's end or, if it has none, its start.
    pub fn of_step(run: &Run, record: &Record) -> Result<Self> {
        let step = record.step_name().ok_or_else(|| Error::invalid("this entry is no step"))?;
        let missing =
            |why: &str| Error::invalid(format!("the output of step {} {why}", quoted(&step.name)));
        let extent = record.step_end().map(|end| end.output).map(|kept| {
            kept.ok_or_else(|| missing("was not kept: --no-record, a secret, or a full disk"))
        });
        let extent = extent.transpose()?;
        if extent.is_some_and(|extent| extent.bytes == 0) {
            return Ok(Self {
                file: None,
                kept: Vec::new(),
                wraps: false,
                lines: Some(0),
                flaw: None,
            });
        }
        let path = run.output_stem(&step.id).with_extension("log");
        let file = files::if_present(File::open(&path)).or_failed(doing("open", &path))?;
        let mut output = Self::of_file(file.ok_or_else(|| missing("is no longer kept"))?)?;
        let size = output.kept[0].end;
        let flaw = match extent {
            Some(Extent { bytes, lines }) if size == bytes.min(HEAD + TAIL) => {
                output.lines = Some(lines);
                if bytes == size {
                    return Ok(output);
                }
                (output.kept, output.wraps) = (vec![0..HEAD, bytes - TAIL..bytes], true);
                output.flaw =
                    Some(format!("beyond 256 MiB the middle is not kept: {} bytes", bytes - size));
                return Ok(output);
            }
            Some(_) => "its file has been cut or changed",
            None => "the step has not ended, or was killed",
        };
        // Where a full log wrapped around is recorded only at the step's end.
        output.kept[0].end = if size < HEAD + TAIL { size } else { HEAD };
        Ok(Self { flaw: Some(flaw.to_owned()), ..output })
    }

    fn read(&self, mut span: Range<u64>, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut buffer = vec![0; BUFFER];
        while let Some(file) = self.file.as_ref().filter(|_| !span.is_empty()) {
            let (at, room) = if self.wraps { place(span.start) } else { (span.start, u64::MAX) };
            let size = room.min(span.end - span.start).min(BUFFER as u64);
            let piece = &mut buffer[..size as usize];
            file.read_exact_at(piece, at).or_failed("read the output")?;
            take(piece)?;
            span.start += size;
        }
        Ok(())
    }

    pub fn print(&self) -> Result<()> {
        self.kept
            .iter()
            .try_for_each(|span| self.read(span.clone(), |piece| streams::print_listing(piece)))
    }

    pub fn excerpt(&self) -> Result<Excerpt> {
        let bytes = |span| {
            let mut bytes = Vec::new();
            self.read(span, |piece| {
                bytes.extend_from_slice(piece);
                Ok(())
            })
            .map(|()| bytes)
        };
        let end = self.kept.last().map_or(0, |span| span.end);
        if end <= 2 * Excerpt::WINDOW {
            return Ok(Excerpt::of_whole(&bytes(0..end)?));
        }
        let lines = match self.lines {
            Some(lines) => lines,
            None => {
                let mut counter = LineCounter::default();
                self.read(0..end, |piece| {
                    counter.add(piece);
                    Ok(())
                })?;
                counter.total()
            }
        };
        Ok(Excerpt::of_ends(
            &bytes(0..Excerpt::WINDOW)?,
            &bytes(end - Excerpt::WINDOW..end)?,
            lines,
        ))
    }
}

/// Counts newly kept output, and past the limit drops that of the oldest finished runs. The
/// caller holds no journal's lock. A failure here costs only disk space, so it is not reported.
pub(super) fn trim(store: &Store, added: u64) {
    let path = store.root.join(TALLY);
    let update = || {
        let file = (added > 0 || path.exists()).then(|| files::open_or_create(&path).ok())??;
        let mut file = files::lock_within(file, std::time::Duration::from_secs(1)).ok()??;
        let before = io::read_to_string(&mut file).ok()?.trim().parse::<u64>().ok();
        let total = match before.map(|before| before.saturating_add(added)) {
            Some(total) if total <= KEPT_IN_ALL => total,
            _ => drop_oldest(store).ok()?,
        };
        file.write_all_at(format!("{total:20}\n").as_bytes(), 0).ok()
    };
    update();
}

/// After runs have been deleted, the next step counts again.
pub fn reset_tally(store: &Store) {
    let _ = fs::remove_file(store.root.join(TALLY));
}

/// Returns how much is kept afterwards.
fn drop_oldest(store: &Store) -> Result<u64> {
    let size_of = |run: &Run| -> u64 {
        let outputs = files::list(&run.output_folder()).unwrap_or_default();
        outputs.iter().filter_map(|path| Some(path.metadata().ok()?.len())).sum()
    };
    let mut total: u64 = store.runs()?.iter().map(size_of).sum();
    if total <= KEPT_IN_ALL {
        return Ok(total);
    }
    for run in store.survey(|survey| survey.run)?.iter().rev() {
        if total > KEPT_IN_ALL
            && let Some(journal) = run.lock(Bounds::default())?
            && run.survey_locked(&journal)?.state() == RunState::Finished
        {
            total = total.saturating_sub(size_of(run));
            let _ = fs::remove_dir_all(run.output_folder());
        }
    }
    Ok(total)
}
