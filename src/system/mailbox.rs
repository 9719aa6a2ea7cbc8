//! Short messages between this user's `ask` processes. Sending never blocks.

use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixDatagram;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use super::files::runtime_dir;

/// The most that macOS carries in one datagram.
pub const LONGEST_MESSAGE: usize = 2048;
/// The first byte of a message that a prompt is to print above itself, for good.
pub const LINES: u8 = 0xff;

pub struct Mailbox {
    name: String,
    socket: UnixDatagram,
    path: PathBuf,
}

impl Mailbox {
    /// The caller must be the only one with a right to this name.
    pub fn open(name: &str) -> Option<Self> {
        let path = address(name)?;
        let _ = fs::remove_file(&path);
        let socket = UnixDatagram::bind(&path).ok()?;
        socket.set_nonblocking(true).ok()?;
        Some(Self { name: name.to_owned(), socket, path })
    }

    /// Answers each [`call`] that has arrived.
    pub fn acknowledge(&self) {
        for caller in self.collect() {
            send(&String::from_utf8_lossy(&caller), b"done");
        }
    }

    /// The messages that have arrived.
    pub fn collect(&self) -> Vec<Vec<u8>> {
        let mut buffer = [0; LONGEST_MESSAGE];
        let receive = || self.socket.recv(&mut buffer).ok().map(|size| buffer[..size].to_vec());
        std::iter::from_fn(receive).take(1024).collect()
    }
}

impl AsFd for Mailbox {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// A variable that lists the mailboxes of the processes around one, innermost first.
pub struct Enclosing(pub &'static str);

impl Enclosing {
    /// Hands the list down to the command, with these mailboxes added.
    pub fn announce(&self, mailboxes: &[&Mailbox], command: &mut Command) {
        let own = mailboxes.iter().map(|mailbox| mailbox.name.clone());
        command.env(self.0, own.chain(self.names()).collect::<Vec<_>>().join(" "));
    }

    pub fn names(&self) -> Vec<String> {
        env::var(self.0).unwrap_or_default().split_whitespace().map(str::to_owned).collect()
    }
}

/// Says whether a mailbox of that name took the message.
pub fn send(name: &str, message: &[u8]) -> bool {
    let deliver = || {
        let socket = UnixDatagram::unbound().ok()?;
        socket.set_nonblocking(true).ok()?;
        socket.send_to(message, address(name)?).ok()
    };
    deliver().is_some()
}

/// Waits until the owner of a mailbox, if there is one, has acknowledged.
pub fn call(name: &str, patience: Duration) {
    let own_name = format!("caller-{}", std::process::id());
    if let Some(own) = Mailbox::open(&own_name)
        && send(name, own_name.as_bytes())
    {
        let _ = super::wait_readable([Some(own.as_fd())], Some(patience));
    }
}

/// The mailbox of the prompt that holds this terminal. `/dev/tty` is the same file for every
/// terminal, but a terminal belongs to one session.
pub fn terminal_name() -> String {
    format!("terminal-{}", super::session_of(0).unwrap_or(0))
}

fn address(name: &str) -> Option<PathBuf> {
    Some(runtime_dir()?.join(format!("{name}.socket")))
}
