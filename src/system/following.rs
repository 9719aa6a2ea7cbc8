//! Lets a prompt or a step end with the run around it.
//!
//! A signal that is sent to `ask run` alone reaches only the script's shell, which dies and leaves
//! its children behind. So those *follow* their watchers, which tell them of the signal.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use serde::{Deserialize, Serialize};

use super::channel::Connection;
use super::files::path_from_bytes;
use super::signals::{self, SIGTERM};
use super::watchers::{self, PROMPT_PATIENCE, Request, Role, Watcher};
use super::{processes, task};
use crate::error::{Error, Result};

/// What a watcher tells its followers.
#[derive(Debug, Serialize, Deserialize)]
pub enum Notice {
    /// This is the reply to [`Request::Follow`] if all is well.
    Accepted,
    Signal(i32),
    /// The command has ended by itself, and its children may live on.
    Finished,
}

/// Says how a watcher was ended, to the processes that start a question after that.
#[derive(Serialize, Deserialize)]
pub struct SignalMarker {
    /// A server that the script has started, such as tmux, is in another group, and may still ask.
    pub process_group: i32,
    pub signal: i32,
}

impl SignalMarker {
    pub const EXTENSION: &str = "ended";

    pub fn path(socket: &Path) -> PathBuf {
        socket.with_extension(Self::EXTENSION)
    }

    fn of(watcher: &Watcher) -> Option<Self> {
        serde_json::from_slice(&fs::read(Self::path(path_from_bytes(&watcher.socket))).ok()?).ok()
    }
}

/// Until this is dropped, the signal that ends a watcher is sent to this process too.
#[derive(Default)]
pub struct Following {
    connections: Vec<Connection>,
    has_left: Arc<AtomicBool>,
}

impl Following {
    /// Fails with the signal if one has ended the run already.
    pub fn start(role: Role) -> Result<Self> {
        let mut following = Self::default();
        // A step around this one passes the signal on itself.
        let count = if role == Role::Step { 1 } else { usize::MAX };
        for watcher in watchers::around().iter().take(count) {
            let signal = match follow(watcher, role) {
                Some((Notice::Signal(signal), _)) => Some(signal),
                Some((_, connection)) => {
                    following.listen(connection, role)?;
                    None
                }
                None => SignalMarker::of(watcher)
                    .filter(|marker| marker.process_group == processes::own_group())
                    .map(|marker| marker.signal),
            };
            // A step may be cleaning up after the signal.
            if let (Some(signal), Role::Question) = (signal, role) {
                return Err(Error::signal(signal));
            }
        }
        Ok(following)
    }

    fn listen(&mut self, mut connection: Connection, role: Role) -> Result<()> {
        self.connections.extend(connection.try_clone());
        let has_left = self.has_left.clone();
        task::spawn(move || {
            match (connection.receive().ok(), role) {
                _ if has_left.load(SeqCst) => {}
                (Some(Notice::Signal(signal)), _) => obey(signal, role, &connection),
                // The watcher was killed.
                (None, Role::Question) => obey(SIGTERM, role, &connection),
                _ => {}
            }
        })
    }
}

fn follow(watcher: &Watcher, role: Role) -> Option<(Notice, Connection)> {
    let mut connection = watcher.connect(Some(PROMPT_PATIENCE)).ok()?;
    let reply = connection.call(&Request::Follow(role, processes::own_id()), &[]).ok()?;
    connection.set_read_timeout(None).ok()?;
    Some((serde_json::from_slice(&reply).ok()?, connection))
}

fn obey(signal: i32, role: Role, connection: &Connection) {
    let send = |signal| processes::send_signal(processes::own_id(), signal);
    match role {
        // A shell has its background jobs ignore Ctrl-C.
        Role::Question if signals::is_ignored(signal) => send(SIGTERM),
        Role::Question => send(signal),
        Role::Step if signals::is_ignored(signal) => connection.hang_up(),
        Role::Step if signals::was_ever_interrupted() => {}
        Role::Step => send(signal),
    }
}

impl Drop for Following {
    fn drop(&mut self) {
        self.has_left.store(true, SeqCst);
        self.connections.iter().for_each(Connection::hang_up);
    }
}
