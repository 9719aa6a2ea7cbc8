//! The script's streams: answers go to stdout, notes to stderr.

use std::fs::File;
use std::io;
use std::io::IsTerminal;
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rustix::fs::{self, FileType};
use rustix::io::Errno;
use serde::{Deserialize, Serialize};

use super::ffi::STDOUT_WAS_CLOSED;
use super::terminal_id::TerminalId;
use super::{ffi, mailbox};
use crate::error::{Context, Error, Result};
use crate::text;

static QUIET: AtomicBool = AtomicBool::new(false);

static NOTE_DEADLINE: OnceLock<Instant> = OnceLock::new();

/// Keeps a stderr that nobody reads from holding a message, and so the process, past this moment.
pub fn limit_notes_to(deadline: Instant) {
    let _ = NOTE_DEADLINE.set(deadline);
}

pub fn silence_notes() {
    QUIET.store(true, Relaxed);
}

/// Writes one line to stderr, unless `--quiet` is given.
pub fn note(message: impl AsRef<str>) {
    if !QUIET.load(Relaxed) {
        warn(message);
    }
}

/// Writes one line to stderr, even under `--quiet`.
pub fn warn(message: impl AsRef<str>) {
    say(&text::visible(message.as_ref()));
}

pub fn report(error: &Error) {
    say(&error.to_string());
}

fn say(safe: &str) {
    const SHORTEST_WAIT: Duration = Duration::from_millis(200);
    let lines = format!("ask: {safe}\n");
    if send_to_open_prompt(&lines) {
        return;
    }
    let timeout = NOTE_DEADLINE
        .get()
        .map(|deadline| deadline.saturating_duration_since(Instant::now()).max(SHORTEST_WAIT));
    if timeout.is_none() || wait_writable(io::stderr(), timeout) {
        // There is nowhere left to report a broken stderr, and it must not cost the answer.
        let _ = write_all(io::stderr(), lines.as_bytes());
    }
}

/// Hands lines to the prompt that is on the screen, which prints them above itself. Under
/// `xargs -P` they would otherwise be written into that prompt. Says whether a prompt took them.
fn send_to_open_prompt(lines: &str) -> bool {
    // Inside a step, stderr is a pseudo-terminal whose output is passed on to the real one.
    let is_inside_step = || io::stderr().is_terminal() && !mailbox::TAPS.names().is_empty();
    let message = [&[mailbox::LINES], lines.as_bytes()].concat();
    message.len() <= mailbox::LONGEST_MESSAGE
        && (ffi::owns_terminal(rustix::stdio::stderr()) || is_inside_step())
        && send_to_terminal_holder(&message)
}

/// Sends a message to the process that holds this terminal, and says whether there is one.
pub fn send_to_terminal_holder(message: &[u8]) -> bool {
    File::open("/dev/tty")
        .is_ok_and(|tty| mailbox::send(&TerminalId::of(tty.as_fd()).to_string(), message))
}

/// Says whether the stream can be written, after waiting for that at most as long as given.
pub fn wait_writable(stream: impl AsFd, timeout: Option<Duration>) -> bool {
    ffi::select(&[], Some(stream.as_fd()), timeout).is_ok_and(|ready| !ready.is_empty())
}

/// Says whether reading the stream would return at once.
pub fn is_readable(stream: impl AsFd) -> bool {
    super::wait_readable([Some(stream.as_fd())], Some(Duration::ZERO))
        .is_ok_and(|ready| ready == [true])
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
            Err(Errno::AGAIN) => _ = wait_writable(&stream, None),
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
            FileType::CharacterDevice if stream.is_terminal() => Self::Terminal,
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
