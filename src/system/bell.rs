//! A socket that carries no message, and only learns whether anybody has rung it.
//!
//! Unlike the [channel](super::channel), it can be reached from a process of another user, as under
//! `sudo`. That is safe because a stranger can tell it nothing.

use std::fs;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::PathBuf;

use super::channel;

pub struct Bell {
    /// The public one reaches across users, and the private one across network namespaces.
    sockets: Vec<UnixDatagram>,
    private_path: Option<PathBuf>,
}

impl Bell {
    /// Returns `None` if no socket can be opened.
    pub fn open(name: &str) -> Option<Self> {
        let private_path = channel::path_of(name);
        let _ = private_path.as_ref().map(fs::remove_file);
        let bind = |address| {
            let socket = UnixDatagram::bind_addr(&address).ok()?;
            socket.set_nonblocking(true).ok().map(|()| socket)
        };
        let sockets: Vec<_> = addresses(name).filter_map(bind).collect();
        (!sockets.is_empty()).then_some(Self { sockets, private_path })
    }

    /// Says whether it has been rung since the last call.
    pub fn has_rung(&self) -> bool {
        self.sockets.iter().any(|socket| socket.recv(&mut [0]).is_ok())
    }
}

impl Drop for Bell {
    fn drop(&mut self) {
        let _ = self.private_path.as_ref().map(fs::remove_file);
    }
}

/// It never waits. A bell whose socket is full has been rung already.
pub fn ring(name: &str) {
    let Ok(socket) = UnixDatagram::unbound() else { return };
    let _ = socket.set_nonblocking(true);
    let _ = addresses(name).find(|address| socket.send_to_addr(&[0], address).is_ok());
}

fn addresses(name: &str) -> impl Iterator<Item = SocketAddr> {
    let private = std::iter::once_with(|| SocketAddr::from_pathname(channel::path_of(name)?).ok());
    public_address(name).into_iter().chain(private.flatten())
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
