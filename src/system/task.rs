//! Work on a thread of its own, for anything that could outlast a timeout or delay a key.

use std::sync::mpsc::{self, Receiver};
use std::thread;

use super::waker;
use crate::error::{Context, Result};

/// A computation in the background. Dropping it abandons the result; the thread runs on until it
/// is done or the process ends.
pub struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    /// Starts the work. The waker is woken when the result is ready.
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Result<Self> {
        let (sender, receiver) = mpsc::channel();
        spawn(move || {
            let _ = sender.send(work());
            waker::wake();
        })?;
        Ok(Self(receiver))
    }

    /// Returns the result once, as soon as it is ready.
    pub fn poll(&self) -> Option<T> {
        self.0.try_recv().ok()
    }
}

/// Starts a thread that reports to the main thread through the waker.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<()> {
    waker::fd()?;
    thread::Builder::new().spawn(work).map(drop).or_failed("start a thread")
}

/// Lowers this thread's priority, so that on few cores it cannot delay the echo of a key. Threads
/// that it starts inherit the priority.
pub fn lower_priority() {
    // Only Linux keeps a priority for each thread. Elsewhere this would slow the whole process.
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(5);
    }
}
