//! What `ask` needs from the operating system, in calls that both Linux and macOS have.

#[allow(unsafe_code)]
mod ffi;
pub mod files;
pub mod mailbox;
pub mod signals;
pub mod streams;
pub mod user;
pub mod wait_limits;
pub mod waker;

pub use ffi::{session_of, wait_readable};

use crate::error::{Context, Result};

/// For a thread with heavy work: on few cores it must not keep a key from being echoed. Threads
/// that it starts inherit this.
pub fn yield_to_drawing() {
    // Elsewhere the priority is the whole process's.
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(5);
    }
}

/// Ten hexadecimal digits that nothing else has: the name of a run, an attempt or a ticket.
pub fn unique_id() -> Result<String> {
    let random = getrandom::u64().map_err(std::io::Error::other).or_failed("get random bytes")?;
    Ok(format!("{:010x}", random >> 24))
}
