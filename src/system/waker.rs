//! Wakes the main thread when a signal has arrived or a worker thread has a result.

use std::io::{Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use crate::error::{Context, Result};

struct SocketPair {
    reader: UnixStream,
    writer: UnixStream,
}

static SOCKETS: OnceLock<SocketPair> = OnceLock::new();
/// At most one byte is ever in the socket, so `wake` neither blocks nor changes `errno`.
static IS_PENDING: AtomicBool = AtomicBool::new(false);

/// Returns the descriptor that becomes readable on [`wake`]. Call this before looking for the
/// awaited event, because a wake-up that comes before the first call is lost.
pub fn fd() -> Result<BorrowedFd<'static>> {
    if let Some(sockets) = SOCKETS.get() {
        return Ok(sockets.reader.as_fd());
    }
    let (reader, writer) = UnixStream::pair().or_failed("make a socket")?;
    reader.set_nonblocking(true).or_failed("set up a socket")?;
    Ok(SOCKETS.get_or_init(|| SocketPair { reader, writer }).reader.as_fd())
}

/// Ends the main thread's current or next wait. A signal handler may call this.
pub fn wake() {
    if let Some(sockets) = SOCKETS.get()
        && !IS_PENDING.swap(true, SeqCst)
    {
        let _ = (&sockets.writer).write(&[0]);
    }
}

/// Consumes a wake-up. The caller must look for events after this, not before.
pub fn reset() {
    if let Some(sockets) = SOCKETS.get()
        && (&sockets.reader).read(&mut [0; 8]).is_ok()
    {
        IS_PENDING.store(false, SeqCst);
    }
}
