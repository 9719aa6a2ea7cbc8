//! The script's standard streams, read and written without a buffer.

use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rustix::fs::{self, FileType, SeekFrom};
use rustix::io::Errno;
use serde::{Deserialize, Serialize};

use super::ffi::{self, STDOUT_WAS_CLOSED};
use crate::error::{Context, Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stream {
    Stdin,
    Stdout,
    Stderr,
}

impl AsFd for Stream {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.descriptor()
    }
}

/// Tells one pipe or file from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileId(u64, u64);

impl From<fs::Stat> for FileId {
    #[allow(clippy::unnecessary_cast, reason = "the fields have other types on macOS")]
    fn from(stat: fs::Stat) -> Self {
        Self(stat.st_dev as u64, stat.st_ino as u64)
    }
}

pub fn identity(file: impl AsFd) -> Option<FileId> {
    fs::fstat(file).ok().map(FileId::from)
}

pub fn identity_at(path: &str) -> Option<FileId> {
    fs::stat(path).ok().map(FileId::from)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StreamKind {
    Terminal,
    Null,
    /// A pipe or a socket. ssh and some CI runners hand down sockets.
    Pipe(FileId),
    File,
    Other,
}

impl Stream {
    pub fn kind(self) -> StreamKind {
        let Ok(stat) = fs::fstat(self) else { return StreamKind::Other };
        let is_null = || fs::stat("/dev/null").is_ok_and(|null| null.st_rdev == stat.st_rdev);
        match FileType::from_raw_mode(stat.st_mode) {
            FileType::Fifo | FileType::Socket => {
                identity(self).map_or(StreamKind::Other, StreamKind::Pipe)
            }
            FileType::RegularFile => StreamKind::File,
            FileType::CharacterDevice if self.is_terminal() => StreamKind::Terminal,
            FileType::CharacterDevice if is_null() => StreamKind::Null,
            _ => StreamKind::Other,
        }
    }

    pub fn is_terminal(self) -> bool {
        self.as_fd().is_terminal()
    }

    /// Returns the width, if this is a terminal that knows it.
    pub fn columns(self) -> Option<usize> {
        let size = rustix::termios::tcgetwinsize(self).ok()?;
        (size.ws_col > 0).then_some(size.ws_col.into())
    }

    /// Says whether what is written goes to a pipe or a file, so that something may depend on it.
    pub fn is_captured(self) -> bool {
        matches!(self.kind(), StreamKind::Pipe(_) | StreamKind::File)
    }

    pub fn has_unread_data(self) -> bool {
        rustix::io::ioctl_fionread(self).is_ok_and(|unread| unread > 0)
    }

    /// Says whether this is a pipe that is empty and has no writer.
    pub fn is_exhausted(self) -> bool {
        is_readable_within(self, Duration::ZERO) && !self.has_unread_data()
    }

    /// If this is a pipe that we write to, returns a descriptor that becomes readable when its
    /// reader has gone. Only Linux tells.
    pub fn reader_alarm(self) -> Option<BorrowedFd<'static>> {
        let is_pipe = FileType::from_raw_mode(fs::fstat(self).ok()?.st_mode) == FileType::Fifo;
        let is_write_only = fs::fcntl_getfl(self).ok()? & fs::OFlags::ACCMODE == fs::OFlags::WRONLY;
        (cfg!(target_os = "linux") && is_pipe && is_write_only).then(|| self.descriptor())
    }

    fn descriptor(self) -> BorrowedFd<'static> {
        match self {
            Self::Stdin => rustix::stdio::stdin(),
            Self::Stdout => rustix::stdio::stdout(),
            Self::Stderr => rustix::stdio::stderr(),
        }
    }

    /// Returns another descriptor for the stream.
    pub fn to_file(self) -> io::Result<std::fs::File> {
        Ok(self.as_fd().try_clone_to_owned()?.into())
    }

    pub fn position(self) -> io::Result<u64> {
        Ok(fs::tell(self)?)
    }

    pub fn seek(self, position: u64) -> io::Result<()> {
        Ok(fs::seek(self, SeekFrom::Start(position)).map(drop)?)
    }

    pub fn write(self, bytes: &[u8]) -> io::Result<()> {
        write_all(self, bytes)
    }
}

/// Reads to the end, and hands on what each read returns.
pub fn for_each_block(
    mut source: impl io::Read,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffer = vec![0; 128 << 10];
    while let size @ 1.. = source.read(&mut buffer)? {
        take(&buffer[..size])?;
    }
    Ok(())
}

/// Opens `/dev/null` with a flag that means nothing to a reader. That tells it from any other that a
/// script opens.
pub fn marked_null() -> io::Result<std::fs::File> {
    let flags = fs::OFlags::RDONLY | fs::OFlags::APPEND | fs::OFlags::CLOEXEC;
    Ok(fs::open("/dev/null", flags, fs::Mode::empty())?.into())
}

pub fn is_marked_null(stream: Stream) -> bool {
    fs::fcntl_getfl(stream).is_ok_and(|flags| flags.contains(fs::OFlags::APPEND))
}

/// Says whether stdout and stderr go to one place.
pub fn are_outputs_one_file() -> bool {
    identity(Stream::Stdout) == identity(Stream::Stderr)
}

/// Says whether this process was started without a stdout.
pub fn was_stdout_closed() -> bool {
    STDOUT_WAS_CLOSED.load(Relaxed)
}

/// Prints output whose reader may stop early, as `head` does. That ends `ask` quietly, like `cat`.
pub fn print_listing(bytes: impl AsRef<[u8]>) -> Result<()> {
    end_on_broken_pipe(Stream::Stdout.write(bytes.as_ref()))
}

/// Turns the result of a write to stdout into that of [`print_listing`].
pub fn end_on_broken_pipe(written: io::Result<()>) -> Result<()> {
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

/// Writes all of the bytes, even to a stream that another program has left non-blocking.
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

/// Waits for bytes and reads them, even from a stream that another program has left non-blocking.
pub fn read(stream: impl AsFd, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match rustix::io::read(&stream, &mut *buffer) {
            Err(Errno::AGAIN | Errno::INTR) => super::wait_readable([Some(stream.as_fd())], None)?,
            result => return Ok(result?),
        };
    }
}

/// Says whether the stream can be written, after waiting for that at most as long as given.
pub fn wait_writable(stream: impl AsFd, timeout: Option<Duration>) -> bool {
    ffi::select(&[], Some(stream.as_fd()), timeout).is_ok_and(|ready| !ready.is_empty())
}

/// Says whether the stream can be read, after waiting for that at most as long as given.
pub fn is_readable_within(stream: impl AsFd, timeout: Duration) -> bool {
    super::wait_readable([Some(stream.as_fd())], Some(timeout)).is_ok_and(|ready| ready == [true])
}

/// Puts up to so many bytes of one pipe into another, without copying them or taking them out. It
/// returns how many, or `None` if that is not possible now. Only Linux can.
pub fn share_between_pipes(from: impl AsFd, to: impl AsFd, most: usize) -> Option<usize> {
    #[cfg(target_os = "linux")]
    let shared = rustix::pipe::tee(from, to, most, rustix::pipe::SpliceFlags::empty()).ok();
    #[cfg(not(target_os = "linux"))]
    let (shared, _) = (None, (from, to, most));
    shared.filter(|&size| size > 0)
}

/// Lets a pipe hold more, so that its two ends have to take turns less often. Only Linux can.
pub fn enlarge_pipe(pipe: impl AsFd) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
    #[cfg(not(target_os = "linux"))]
    let _ = pipe;
}
