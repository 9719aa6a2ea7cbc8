//! Opens the two ends of a pseudo-terminal. Neither becomes the controlling terminal, or is inherited.

use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::OwnedFd;

use rustix::fs::{Mode, OFlags};
use rustix::io::FdFlags;
use rustix::pty::{self, OpenptFlags};

/// Makes a pseudo-terminal. It returns our end, and the name of the command's end.
pub fn open() -> io::Result<(OwnedFd, CString)> {
    let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    rustix::io::fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
    pty::grantpt(&ours)?;
    pty::unlockpt(&ours)?;
    let name = pty::ptsname(&ours, Vec::new())?;
    Ok((ours, name))
}

pub fn open_their_end(name: &CStr, flags: OFlags) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(name, flags | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?)
}
