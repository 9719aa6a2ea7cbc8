//! Wakes the main thread when a signal has arrived or a worker thread has a result.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use crate::error::{Context, Result};

/// A socket would not do, since sandboxes refuse to send on those.
struct Pipe {
    reader: PipeReader,
    writer: PipeWriter,
}

static PIPE: OnceLock<Pipe> = OnceLock::new();
/// At most one byte is ever in the pipe, so `wake` neither blocks nor changes `errno`.
static IS_PENDING: AtomicBool = AtomicBool::new(false);

/// Returns the descriptor that becomes readable on [`wake`]. Call this before looking for the
/// awaited event, because a wake-up that comes before the first call is lost.
pub fn fd() -> Result<BorrowedFd<'static>> {
    if let Some(pipe) = PIPE.get() {
        return Ok(pipe.reader.as_fd());
    }
    let (reader, writer) = io::pipe().or_failed("make a pipe")?;
    rustix::io::ioctl_fionbio(&reader, true).map_err(io::Error::from).or_failed("set up a pipe")?;
    Ok(PIPE.get_or_init(|| Pipe { reader, writer }).reader.as_fd())
}

/// Ends the main thread's current or next wait. A signal handler may call this.
pub fn wake() {
    if let Some(pipe) = PIPE.get()
        && !IS_PENDING.swap(true, SeqCst)
    {
        // After a failed write, no later wake-up would come either, so it gets a second try.
        let _ = (0..2).any(|_| (&pipe.writer).write(&[0]).is_ok());
    }
}

/// Consumes a wake-up. The caller must look for events after this, not before.
pub fn reset() {
    if let Some(pipe) = PIPE.get()
        && (&pipe.reader).read(&mut [0; 8]).is_ok()
    {
        IS_PENDING.store(false, SeqCst);
    }
}
