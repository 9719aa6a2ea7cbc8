//! Short messages between `ask` processes, over Unix datagram sockets.

use std::fs;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::io::Errno;

use super::files::runtime_dir;
use super::processes;

/// The most that macOS carries in one datagram.
pub const LONGEST_MESSAGE: usize = 2048;
/// The first byte of a message that a prompt prints above itself, where it stays.
pub const LINES: u8 = 0xff;

/// How many bytes may wait in a mailbox. By default, macOS has room for only two long messages.
const CAPACITY: usize = 256 << 10;
const PATIENCE: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_millis(1);

pub struct Mailbox {
    socket: UnixDatagram,
    /// The socket's file, which a public mailbox does not have.
    path: Option<PathBuf>,
}

impl Mailbox {
    /// Opens a mailbox that only this user can send to. It replaces any other of the same name.
    pub fn open(name: &str) -> Option<Self> {
        let path = path_of(name)?;
        let _ = fs::remove_file(&path);
        Self::bind(&SocketAddr::from_pathname(&path).ok()?, Some(path))
    }

    /// Opens a mailbox that every user can send to, and that needs no folder. Only Linux has these.
    pub fn open_public(name: &str) -> Option<Self> {
        Self::bind(&public_address(name)?, None)
    }

    fn bind(address: &SocketAddr, path: Option<PathBuf>) -> Option<Self> {
        let socket = UnixDatagram::bind_addr(address).ok()?;
        socket.set_nonblocking(true).ok()?;
        let _ = rustix::net::sockopt::set_socket_recv_buffer_size(&socket, CAPACITY);
        Some(Self { socket, path })
    }

    /// Takes the messages that have arrived.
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
        let _ = self.path.as_ref().map(fs::remove_file);
    }
}

/// Returns a mailbox name that is unique to a process, even among containers that share a folder.
pub fn name_for_process(purpose: &str, pid: i32) -> String {
    format!("{purpose}-{}-{pid}", processes::pid_namespace())
}

/// Sends a message to one of this user's mailboxes, and says whether it was delivered.
pub fn send(name: &str, message: &[u8]) -> bool {
    private_address(name).is_some_and(|address| send_to(&address, message, Duration::ZERO))
}

/// Like [`send`], but waits a while if the mailbox is full.
pub fn send_patiently(name: &str, message: &[u8]) -> bool {
    private_address(name).is_some_and(|address| send_to(&address, message, PATIENCE))
}

/// Sends a message to a public mailbox, and says whether it was delivered.
pub fn send_public(name: &str, message: &[u8]) -> bool {
    public_address(name).is_some_and(|address| send_to(&address, message, Duration::ZERO))
}

/// This tries again and again because macOS never blocks on a full socket, but fails at once.
fn send_to(address: &SocketAddr, message: &[u8], patience: Duration) -> bool {
    let (Ok(socket), started) = (UnixDatagram::unbound(), Instant::now()) else { return false };
    let is_full =
        |error| matches!(Errno::from_io_error(&error), Some(Errno::AGAIN | Errno::NOBUFS));
    let _ = socket.set_nonblocking(true);
    while let Err(error) = socket.send_to_addr(message, address) {
        if !is_full(error) || started.elapsed() >= patience {
            return false;
        }
        std::thread::sleep(RETRY_PAUSE);
    }
    true
}

fn private_address(name: &str) -> Option<SocketAddr> {
    SocketAddr::from_pathname(path_of(name)?).ok()
}

fn path_of(name: &str) -> Option<PathBuf> {
    Some(runtime_dir()?.join(format!("{name}.socket")))
}

#[cfg(target_os = "linux")]
fn public_address(name: &str) -> Option<SocketAddr> {
    use std::os::linux::net::SocketAddrExt;
    SocketAddr::from_abstract_name(format!("ask-{name}")).ok()
}

#[cfg(not(target_os = "linux"))]
fn public_address(_: &str) -> Option<SocketAddr> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patient_sender_waits_for_room_in_a_full_mailbox() {
        let name = name_for_process("full", processes::own_id());
        let mailbox = Mailbox::open(&name).unwrap();
        while send(&name, &[0; LONGEST_MESSAGE]) {}
        std::thread::scope(|scope| {
            let sender = scope.spawn(|| send_patiently(&name, &[1; LONGEST_MESSAGE]));
            let mut messages = Vec::new();
            while !sender.is_finished() {
                messages.extend(mailbox.collect());
            }
            messages.extend(mailbox.collect());
            assert_eq!(messages.last().unwrap()[0], 1);
        });
    }
}
