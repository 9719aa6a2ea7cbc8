//! What `ask` needs from the operating system, in calls that both Linux and macOS have.

pub mod bell;
pub mod channel;
#[allow(unsafe_code)]
pub(crate) mod ffi;
pub mod files;
pub mod following;
pub mod locks;
pub mod mailbox;
pub mod notes;
pub mod processes;
pub mod secrets;
pub mod signals;
pub mod sockets;
pub mod streams;
pub mod task;
pub mod terminal_id;
pub mod uncounted;
pub mod user;
pub mod wait_limits;
pub mod waker;
pub mod wakeups;
pub mod watchers;

pub use ffi::wait_readable;

use crate::error::{Context, Result};

/// Returns ten random hexadecimal digits, as the id of a run, an attempt, a try or a ticket.
pub fn unique_id() -> Result<String> {
    let random = getrandom::u64().map_err(std::io::Error::other).or_failed("get random bytes")?;
    Ok(format!("{:010x}", random >> 24))
}

pub fn random_bytes() -> Result<[u8; 16]> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(std::io::Error::other).or_failed("get random bytes")?;
    Ok(bytes)
}
