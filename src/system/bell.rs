//! Wakes the main thread from its wait, for a signal handler or a worker thread.

use std::io::Read;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crate::error::{Context, Result};

struct Ends {
    heard: UnixStream,
    rung: UnixStream,
}

static ENDS: OnceLock<Ends> = OnceLock::new();
/// Keeps the socket from filling up, so that `ring` neither blocks nor changes `errno`.
static RINGING: AtomicBool = AtomicBool::new(false);

/// What to wait on. Call this before looking at what the bell announces.
pub fn listen() -> Result<BorrowedFd<'static>> {
    if let Some(ends) = ENDS.get() {
        return Ok(ends.heard.as_fd());
    }
    let (heard, rung) = UnixStream::pair().or_failed("make a socket")?;
    heard.set_nonblocking(true).or_failed("set up a socket")?;
    Ok(ENDS.get_or_init(|| Ends { heard, rung }).heard.as_fd())
}

pub fn ring() {
    if let Some(ends) = ENDS.get()
        && !RINGING.swap(true, SeqCst)
    {
        let _ = rustix::io::write(&ends.rung, &[0]);
    }
}

pub fn silence() {
    if let Some(ends) = ENDS.get() {
        let _ = (&ends.heard).read(&mut [0; 8]);
        RINGING.store(false, SeqCst);
    }
}
