//! Hands a secret from one process to another of the same user, through a socket in a private folder.

use std::fs;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::time::Duration;

use super::files::runtime_dir;
use crate::limits;

const PATIENCE: Duration = Duration::from_secs(5);
const RECEIPT: &[u8] = b"taken";

pub struct Receiver {
    listener: UnixListener,
    path: PathBuf,
}

fn path_of(name: &str) -> io::Result<PathBuf> {
    let folder = runtime_dir().ok_or_else(|| io::Error::other("/tmp has no private folder"))?;
    Ok(folder.join(format!("secret-{}.socket", name.replace(['/', '.'], "_"))))
}

impl Receiver {
    pub fn open(name: &str) -> io::Result<Self> {
        let path = path_of(name)?;
        let receiver = Self { listener: UnixListener::bind(&path)?, path };
        receiver.listener.set_nonblocking(true).map(|()| receiver)
    }

    /// Returns a secret if one has been sent. It is framed, so a sender that dies leaves no part of one.
    pub fn take(&self) -> Option<Vec<u8>> {
        let (mut stream, _) = self.listener.accept().ok()?;
        stream
            .set_nonblocking(false)
            .and_then(|()| stream.set_read_timeout(Some(PATIENCE)))
            .ok()?;
        let mut length = [0; 8];
        stream.read_exact(&mut length).ok()?;
        let mut secret = vec![0; u64::from_le_bytes(length).min(limits::TEXT.max + 1) as usize];
        stream.read_exact(&mut secret).and_then(|()| stream.write_all(RECEIPT)).ok()?;
        Some(secret)
    }
}

impl AsFd for Receiver {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Succeeds only once the receiver has the secret.
pub fn send(name: &str, secret: &[u8]) -> io::Result<()> {
    let mut stream = UnixStream::connect(path_of(name)?)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.write_all(&(secret.len() as u64).to_le_bytes())?;
    stream.write_all(secret)?;
    stream.shutdown(Shutdown::Write)?;
    stream.read_exact(&mut [0; RECEIPT.len()])
}
