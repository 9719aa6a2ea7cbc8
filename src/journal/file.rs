//! The journal's file, which is only ever appended to.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::record::{Header, Record, StepStart, VERSION};
use crate::error::{Context, Error, Failure, Result};
use crate::system::locks::{self, LockKind};
use crate::system::wait_limits::WaitLimits;
use crate::system::{files, secrets, signals, streams};
use crate::text::decode::without_bom;

/// No lock is held while waiting for a person, so one that is held this long belongs to a stopped
/// process.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// An answer that came at the last moment must still be saved.
const SHORTEST_WAIT: Duration = Duration::from_secs(1);

/// These fields name a pull request, its approvers, or the files and variables that were kept. `ask`
/// must recognise those again, even if a password happens to be a part of a name.
const UNMASKED: [&str; 3] = ["comment", "approval", "setup"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    Synced,
    /// The record may be lost in a power cut, which does no harm.
    Buffered,
}

impl Durability {
    /// The tries of a `--once` step are synced, or after a crash it would be repeated unasked.
    pub(super) fn of_step(step: &StepStart) -> Self {
        if step.slot.is_some() { Self::Synced } else { Self::Buffered }
    }
}

/// A journal that is locked for as long as this value lives. The lock guards the run's whole
/// folder.
pub struct Journal {
    file: File,
    pub(super) path: PathBuf,
    /// This is false only after [`Self::open_without_waiting`], and the journal is then only read.
    is_locked: bool,
}

/// Why a journal cannot be read.
#[derive(Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// The line that starts at this byte is not valid.
    Damaged(usize),
    Newer(u64),
}

/// The whole lines of a journal, or of a part of it.
#[derive(Default)]
pub struct Parsed {
    pub header: Option<Header>,
    /// The records, each with its bytes in the file.
    pub records: Vec<(Range<u64>, Record)>,
    /// The offset after the last line end.
    pub end: u64,
}

impl Parsed {
    /// Parses bytes that start at `offset` in the file, which must be the start of a line.
    pub fn from(bytes: &[u8], offset: u64) -> Result<Self, Unreadable> {
        let mut parsed = Self { end: offset, ..Self::default() };
        let mut next = if offset == 0 { bytes.len() - without_bom(bytes).len() } else { 0 };
        while next < bytes.len() {
            let (start, line_end) = (next, memchr::memchr(b'\n', &bytes[next..]));
            next = line_end.map_or(bytes.len(), |length| start + length + 1);
            let line = &bytes[start..next];
            let is_valid = if line.trim_ascii_start().is_empty() {
                true
            } else if offset == 0 && parsed.header.is_none() {
                refuse_newer(line)?;
                parsed.read_header(line)
            } else {
                parsed.read_record(line, offset + start as u64..offset + next as u64)
            };
            let is_ended = line_end.is_some();
            if !is_valid && (is_ended || !is_torn(line)) {
                return Err(Unreadable::Damaged(start));
            }
            if is_ended {
                parsed.end = offset + next as u64;
            }
        }
        Ok(parsed)
    }

    /// Says whether the line is a header.
    fn read_header(&mut self, line: &[u8]) -> bool {
        self.header = serde_json::from_slice::<Header>(line).ok().filter(|it| it.version >= 1);
        self.header.is_some()
    }

    /// Says whether the line is a record.
    fn read_record(&mut self, line: &[u8], span: Range<u64>) -> bool {
        let Ok(record) = serde_json::from_slice(line) else { return false };
        self.records.push((span, record));
        true
    }
}

fn refuse_newer(first_line: &[u8]) -> Result<(), Unreadable> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    match serde_json::from_slice(first_line) {
        Ok(Versioned { version }) if version > VERSION => Err(Unreadable::Newer(version)),
        _ => Ok(()),
    }
}

/// Says whether a last line without a line end was cut off by a crash. One that is whole JSON has
/// lost only its line end, perhaps to an editor, and counts.
fn is_torn(last_line: &[u8]) -> bool {
    let is_object = last_line.trim_ascii_start().starts_with(b"{");
    !is_object || serde_json::from_slice::<serde::de::IgnoredAny>(last_line).is_err()
}

impl Journal {
    /// Returns `None` if the run has been deleted.
    pub(super) fn lock(path: PathBuf, wait_limits: WaitLimits) -> Result<Option<Self>> {
        let timeout = wait_limits
            .time_left()
            .map_or(LONGEST_WAIT, |left| left.clamp(SHORTEST_WAIT, LONGEST_WAIT));
        let Some((file, kind)) = Self::open(&path)? else { return Ok(None) };
        let Some(file) = locks::lock_within(file, kind, timeout).or_failed(doing("lock", &path))?
        else {
            let failure = if wait_limits.expired() { Failure::Timeout } else { Failure::Failed };
            return Err(Error::new(
                failure,
                format!("another process keeps {} locked", path.display()),
            )
            .hint("continue or end the stopped job that holds it"));
        };
        let deleted = files::is_deleted(&file, &path).or_failed(doing("read", &path))?;
        Ok((!deleted).then_some(Self { file, path, is_locked: true }))
    }

    /// Locks the journal if that is possible at once, and otherwise opens it to be read as it is.
    pub(super) fn open_without_waiting(path: PathBuf) -> Result<Option<Self>> {
        let Some((file, kind)) = Self::open(&path)? else { return Ok(None) };
        let is_locked = locks::try_lock(&file, kind).or_failed(doing("lock", &path))?;
        Ok(Some(Self { file, path, is_locked }))
    }

    /// Opens the file, and says which kind of lock it can take.
    fn open(path: &Path) -> Result<Option<(File, LockKind)>> {
        let opened = File::options()
            .read(true)
            .append(true)
            .open(path)
            .map(|file| (file, LockKind::Exclusive));
        // A folder that may only be read can still be listed and inspected.
        let opened = opened.or_else(|_| File::open(path).map(|file| (file, LockKind::Shared)));
        files::if_present(opened).or_failed(doing("open", path))
    }

    pub(super) fn is_locked(&self) -> bool {
        self.is_locked
    }

    pub fn size(&self) -> Result<u64> {
        Ok(self.file.metadata().or_failed(doing("read", &self.path))?.len())
    }

    pub(super) fn read(&self, span: Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; span.end.saturating_sub(span.start) as usize];
        files::read_at(&self.file, &mut bytes, span.start).or_failed(doing("read", &self.path))?;
        Ok(bytes)
    }

    /// Gives an empty journal its first line.
    pub(super) fn start(&self, header: &Header) -> Result<()> {
        self.file.set_len(0).or_failed(doing("write", &self.path))?;
        self.write(0, &masked_line(header)?, Durability::Buffered)
    }

    /// Raises the version in the header before records of the current format are appended, so that
    /// an older release refuses the journal instead of calling it damaged. One digit changes, which
    /// a crash cannot leave half done.
    pub(super) fn upgrade(&self, version: Option<u64>) -> Result<()> {
        if version.is_none_or(|version| version == VERSION) {
            return Ok(());
        }
        let start = self.read(0..self.size()?.min(256))?;
        let field = memchr::memmem::find(&start, b"\"version\"").unwrap_or(start.len());
        let Some(digit) = start[field..].iter().position(u8::is_ascii_digit) else { return Ok(()) };
        let upgrade = || {
            // The journal's own descriptor can only append.
            let file = File::options().write(true).open(&self.path)?;
            files::write_at(&file, VERSION.to_string().as_bytes(), (field + digit) as u64)?;
            files::sync_data(&file)
        };
        upgrade().or_failed(doing("upgrade", &self.path))
    }

    pub fn append(&self, record: &Record, durability: Durability) -> Result<()> {
        let (size, mut line) = (self.size()?, masked_line(record)?);
        let unended = self.unended_line(size)?;
        let mut whole = size;
        if is_torn(without_bom(&unended)) {
            whole -= unended.len() as u64;
        } else {
            line.insert(0, b'\n');
        }
        if whole == 0 {
            return Err(Error::failed(format!(
                "the journal {} has been emptied",
                self.path.display()
            )));
        }
        if whole < size {
            self.file.set_len(whole).or_failed(doing("write", &self.path))?;
        }
        self.write(whole, &line, durability)
    }

    pub(super) fn sync(&self) -> Result<()> {
        files::sync_data(&self.file).or_failed(doing("write", &self.path))
    }

    /// Stores all of the line or none of it, because an answer that the script did not get must not
    /// be replayed.
    fn write(&self, size: u64, line: &[u8], durability: Durability) -> Result<()> {
        signals::survive_file_size_limit();
        let written = (&self.file).write_all(line).and_then(|()| match durability {
            Durability::Synced => files::sync_data(&self.file),
            Durability::Buffered => io::Result::Ok(()),
        });
        written.or_failed(doing("write", &self.path)).map_err(|error| {
            let _ = self.file.set_len(size);
            error.hint(
                "make room on that disk, or set ASK_STATE_DIR to a folder that can be written",
            )
        })
    }

    /// Returns what follows the last line end.
    fn unended_line(&self, size: u64) -> Result<Vec<u8>> {
        let mut reach = 1;
        loop {
            let mut end = self.read(size.saturating_sub(reach)..size)?;
            match memchr::memrchr(b'\n', &end) {
                Some(index) => return Ok(end.split_off(index + 1)),
                None if reach >= size => return Ok(end),
                None => reach *= 64,
            }
        }
    }
}

/// All that a journal holds passes through here.
fn masked_line<T: Serialize + DeserializeOwned>(value: &T) -> Result<Vec<u8>> {
    let (secrets, line) = (secrets::known(), streams::json_line(value)?);
    let may_hold_secret = !secrets.list().is_empty() || line.contains(&b'@');
    match may_hold_secret.then(|| secrets.masked_copy(value, &UNMASKED)).flatten() {
        Some(masked) => streams::json_line(&masked),
        None => Ok(line),
    }
}

/// Describes what could not be done. The text is only built if there is an error.
pub(super) fn doing(verb: &'static str, path: &Path) -> impl std::fmt::Display {
    std::fmt::from_fn(move |out| write!(out, "{verb} {}", path.display()))
}
