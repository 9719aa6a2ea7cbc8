//! What `ask` needs from the operating system, in calls that both Linux and macOS have.

pub mod bell;
pub mod bounds;
pub mod files;
pub mod mailbox;
#[allow(unsafe_code)]
mod raw;
pub mod signals;
pub mod streams;
pub mod user;

pub use raw::{session_of, wait_readable};

use crate::error::{Context, Result};

/// Ten hexadecimal digits that nothing else has: the name of a run, an attempt or a ticket.
pub fn unique_id() -> Result<String> {
    let random = getrandom::u64().map_err(std::io::Error::other).or_failed("get random bytes")?;
    Ok(format!("{:010x}", random >> 24))
}
