//! The script's streams: answers go to stdout, notes to stderr.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{self, FileType};
use rustix::io::Errno;
use serde::{Deserialize, Serialize};

use super::ffi::STDOUT_WAS_CLOSED;
use super::mailbox;
use crate::error::{Context, Error, Result};
use crate::text;

static QUIET: AtomicBool = AtomicBool::new(false);

pub fn silence_notes() {
    QUIET.store(true, Relaxed);
}

/// One line on stderr, unless `--quiet`.
pub fn note(message: impl AsRef<str>) {
    if !QUIET.load(Relaxed) {
        warn(message);
    }
}

/// One line on stderr that `--quiet` does not hide.
pub fn warn(message: impl AsRef<str>) {
    say(&text::visible(message.as_ref()));
}

pub fn report(error: &Error) {
    say(&error.to_string());
}

fn say(safe: &str) {
    let lines = format!("ask: {safe}\n");
    // Under `xargs -P` another prompt may be on the screen, and we would write into it.
    let is_handed_over = lines.len() < mailbox::LONGEST_MESSAGE
        && super::ffi::owns_terminal(rustix::stdio::stderr())
        && mailbox::send(
            &mailbox::terminal_name(),
            &[&[mailbox::LINES], lines.as_bytes()].concat(),
        );
    if !is_handed_over {
        // There is nowhere left to report a broken stderr, and it must not cost the answer.
        let _ = write_all(io::stderr(), lines.as_bytes());
    }
}

pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let bytes = bytes.as_ref();
    if STDOUT_WAS_CLOSED.load(Relaxed) && !bytes.is_empty() {
        return Err(Error::failed("cannot write to stdout: it is closed"));
    }
    write_all(io::stdout(), bytes).or_failed("write to stdout")
}

/// Prints what a reader may stop reading, as `head` does: that ends us quietly, like `cat`.
pub fn print_listing(bytes: impl AsRef<[u8]>) -> Result<()> {
    like_cat(write_all(io::stdout(), bytes.as_ref()))
}

pub fn print_all_of(source: impl io::Read) -> Result<()> {
    like_cat(copy(source, io::stdout()))
}

fn like_cat(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            Err(Error::signal(libc::SIGPIPE))
        }
        result => result.or_failed("write to stdout"),
    }
}

pub fn json_line(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value).or_failed("write JSON")?;
    line.push(b'\n');
    Ok(line)
}

/// Writes without a buffer, also to a stream that another program left non-blocking.
pub fn write_all(stream: impl AsFd, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match rustix::io::write(&stream, bytes) {
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(written) => bytes = &bytes[written..],
            Err(Errno::INTR) => {}
            Err(Errno::AGAIN) => {
                let _ = rustix::event::poll(&mut [PollFd::new(&stream, PollFlags::OUT)], None);
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

pub fn copy(mut source: impl io::Read, stream: impl AsFd) -> io::Result<()> {
    let mut buffer = vec![0; 128 << 10];
    while let size @ 1.. = source.read(&mut buffer)? {
        write_all(&stream, &buffer[..size])?;
    }
    Ok(())
}

/// Reads without a buffer, also from a stream that another program left non-blocking.
pub fn read(stream: impl AsFd, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match rustix::io::read(&stream, &mut *buffer) {
            Err(Errno::AGAIN | Errno::INTR) => super::wait_readable([Some(stream.as_fd())], None)?,
            result => return Ok(result?),
        };
    }
}

/// Tells one pipe from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PipeId(u64, u64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StreamKind {
    Terminal,
    Null,
    /// Also a socket, which is what ssh and some CI runners hand down.
    Pipe(PipeId),
    File,
    Other,
}

impl StreamKind {
    #[allow(clippy::unnecessary_cast, reason = "the fields have other types on macOS")]
    pub fn of(stream: BorrowedFd) -> Self {
        let Ok(stat) = fs::fstat(stream) else { return Self::Other };
        let is_null = || fs::stat("/dev/null").is_ok_and(|null| null.st_rdev == stat.st_rdev);
        match FileType::from_raw_mode(stat.st_mode) {
            FileType::Fifo | FileType::Socket => {
                Self::Pipe(PipeId(stat.st_dev as u64, stat.st_ino as u64))
            }
            FileType::RegularFile => Self::File,
            FileType::CharacterDevice if io::IsTerminal::is_terminal(&stream) => Self::Terminal,
            FileType::CharacterDevice if is_null() => Self::Null,
            _ => Self::Other,
        }
    }

    pub fn of_stdin() -> Self {
        Self::of(rustix::stdio::stdin())
    }

    pub fn of_stdout() -> Self {
        Self::of(rustix::stdio::stdout())
    }
}
