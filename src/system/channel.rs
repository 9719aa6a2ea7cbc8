//! The channel between `ask`'s processes: a Unix socket in this user's private folder, which carries
//! typed messages. A [watcher](super::watchers) replies to requests on it, and a
//! [mailbox](super::mailbox) only takes what is sent.

use std::fs;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::runtime_dir;

/// Returns where the socket of this name is, or `None` if this user has no private folder.
pub fn path_of(name: &str) -> Option<PathBuf> {
    Some(runtime_dir()?.join(format!("{name}.socket")))
}

/// Listens until it is dropped.
pub struct Listener {
    pub socket: UnixListener,
    pub path: PathBuf,
}

impl Listener {
    /// Replaces any other socket of the same name. It returns `None` where sockets are refused.
    pub fn open(name: &str) -> Option<Self> {
        let path = path_of(name)?;
        let _ = fs::remove_file(&path);
        Some(Self { socket: UnixListener::bind(&path).ok()?, path })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Each message follows its length, so a sender that dies leaves no part of one.
pub struct Connection(UnixStream);

impl From<UnixStream> for Connection {
    fn from(socket: UnixStream) -> Self {
        Self(socket)
    }
}

impl Connection {
    /// With a timeout, each later read and write fails after that long.
    pub fn to(path: &Path, timeout: Option<Duration>) -> io::Result<Self> {
        let socket = UnixStream::connect(path)?;
        socket.set_read_timeout(timeout)?;
        socket.set_write_timeout(timeout)?;
        Ok(Self(socket))
    }

    pub fn set_read_timeout(&self, timeout: Option<Duration>) -> io::Result<()> {
        self.0.set_read_timeout(timeout)
    }

    pub fn try_clone(&self) -> io::Result<Self> {
        self.0.try_clone().map(Self)
    }

    /// Ends the connection for its clones too.
    pub fn hang_up(&self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }

    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.send_bytes(&serde_json::to_vec(message)?)
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        Ok(serde_json::from_slice(&self.receive_bytes()?)?)
    }

    /// A command's output can be large, so it travels as it is.
    pub fn send_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.send_frames(&[bytes])
    }

    /// Sends a message and then bytes in one write, so that the receiver wakes only once.
    pub fn send_with_bytes(&mut self, message: &impl Serialize, bytes: &[u8]) -> io::Result<()> {
        self.send_frames(&[&serde_json::to_vec(message)?, bytes])
    }

    fn send_frames(&mut self, frames: &[&[u8]]) -> io::Result<()> {
        let mut all = Vec::new();
        for frame in frames {
            all.extend(u32::try_from(frame.len()).map_err(io::Error::other)?.to_le_bytes());
            all.extend_from_slice(frame);
        }
        self.0.write_all(&all)
    }

    pub fn receive_bytes(&mut self) -> io::Result<Vec<u8>> {
        let mut length = [0; 4];
        self.0.read_exact(&mut length)?;
        let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
        self.0.read_exact(&mut bytes).map(|()| bytes)
    }
}
