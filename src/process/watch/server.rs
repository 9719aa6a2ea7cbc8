//! Replies to the `ask` processes inside a watched command. `system::watchers` has their side.

use std::os::unix::net::UnixListener;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;
use std::{fs, io, thread};

use super::followers::FollowerId;
use super::keys::KeysRead;
use super::{Consumer, Shared, lock};
use crate::digest::Digest;
use crate::error::Result;
use crate::system::channel::{Connection, Listener};
use crate::system::following::SignalMarker;
use crate::system::streams::Stream;
use crate::system::watchers::{PATIENCE, Reading, Request};
use crate::system::{files, processes, secrets, task, unique_id};
use crate::text::Bytes;

const MARKER_LIFETIME: Duration = Duration::from_secs(86_400);

/// Listens on a socket in this user's private folder, until it is dropped.
pub struct Server {
    listener: Listener,
    idle: Arc<AtomicUsize>,
    has_ended: Arc<AtomicBool>,
}

impl Server {
    /// Returns `None` if no socket can be opened.
    pub fn start<C: Consumer>(shared: Arc<Shared<C>>) -> Result<Option<Self>> {
        let listener = Listener::open(&format!("watcher-{}", unique_id()?));
        let Some(listener) = listener else { return Ok(None) };
        let Ok(socket) = listener.socket.try_clone() else { return Ok(None) };
        let server = Self { listener, idle: Arc::new(1.into()), has_ended: Arc::default() };
        let (idle, has_ended) = (server.idle.clone(), server.has_ended.clone());
        let workers = Arc::new(Workers { socket, shared, idle, has_ended });
        task::spawn(move || workers.work())?;
        Ok(Some(server))
    }

    pub fn address(&self) -> Bytes {
        self.listener.path.clone().into_os_string().into()
    }

    /// Writes the signal to a file, for questions that start after this process has gone.
    pub fn leave_signal_marker(&self, signal: i32) {
        let is_old = |path: &&PathBuf| {
            let age = || path.metadata().ok()?.modified().ok()?.elapsed().ok();
            path.extension().is_some_and(|it| it == SignalMarker::EXTENSION)
                && age().is_some_and(|age| age > MARKER_LIFETIME)
        };
        let others = self.listener.path.parent().and_then(|folder| files::list(folder).ok());
        for old in others.iter().flatten().filter(is_old) {
            let _ = fs::remove_file(old);
        }
        let marker = SignalMarker { process_group: processes::own_group(), signal };
        let json = serde_json::to_vec(&marker).unwrap_or_default();
        let _ = files::replace_content(&SignalMarker::path(&self.listener.path), &json);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.has_ended.store(true, SeqCst);
        // One more call ends each thread that waits for one.
        for _ in 0..self.idle.load(SeqCst) {
            let _ = Connection::to(&self.listener.path, None);
        }
    }
}

/// The threads that take calls. Each caller needs one to itself, since a request may have to wait for a
/// stalled reader. They are used again, since starting one takes longer than most calls.
struct Workers<C> {
    socket: UnixListener,
    shared: Arc<Shared<C>>,
    /// How many of them wait for a call.
    idle: Arc<AtomicUsize>,
    has_ended: Arc<AtomicBool>,
}

impl<C: Consumer> Workers<C> {
    fn work(self: Arc<Self>) {
        for socket in self.socket.incoming().take_while(|_| !self.has_ended.load(SeqCst)).flatten()
        {
            if self.idle.fetch_sub(1, SeqCst) == 1 {
                self.add_worker();
            }
            let shared = self.shared.clone();
            let _ = Caller { shared, holds_terminal: false, follower: None }.serve(socket.into());
            self.idle.fetch_add(1, SeqCst);
            if self.has_ended.load(SeqCst) {
                break;
            }
        }
    }

    fn add_worker(self: &Arc<Self>) {
        let workers = self.clone();
        self.idle.fetch_add(1, SeqCst);
        if thread::Builder::new().spawn(move || workers.work()).is_err() {
            self.idle.fetch_sub(1, SeqCst);
        }
    }
}

struct Caller<C> {
    shared: Arc<Shared<C>>,
    holds_terminal: bool,
    follower: Option<FollowerId>,
}

impl<C: Consumer> Caller<C> {
    /// Returns when the caller hangs up.
    fn serve(&mut self, mut connection: Connection) -> io::Result<()> {
        loop {
            let (request, body) = (connection.receive()?, connection.receive_bytes()?);
            self.handle(request, &body, &mut connection)?;
        }
    }

    fn handle(&mut self, request: Request, body: &[u8], caller: &mut Connection) -> io::Result<()> {
        let shared = self.shared.clone();
        match request {
            Request::Write(destination) => {
                let tap = shared.tap(destination).ok_or(io::ErrorKind::NotFound)?;
                return tap.insert(body, &shared, |written| match written {
                    Ok(()) => caller.send_bytes(&[]),
                    Err(error) => {
                        caller.send_bytes(&error.raw_os_error().unwrap_or(libc::EIO).to_le_bytes())
                    }
                });
            }
            Request::Read { question } => {
                shared.drain();
                let mut terminal = lock(&shared.terminal);
                terminal.poll();
                let had_key_presses =
                    terminal.keys_read() == KeysRead::Other || shared.has_piped_answer.load(SeqCst);
                drop(terminal);
                let reading = Reading { had_key_presses, ..shared.transcript().read(question) };
                return caller.send(&reading);
            }
            Request::Texts(lines) => {
                let texts = shared.transcript().lines.collector.texts(&lines);
                return caller.send(&texts);
            }
            Request::LastLines => {
                shared.drain();
                return caller.send(&shared.transcript().ends());
            }
            Request::PipedAnswer => {
                shared.has_piped_answer.store(true, SeqCst);
                shared.drain();
                shared.transcript().read(Some(Digest::default()));
            }
            Request::Follow(role, pid) => {
                self.follower = Some(lock(&shared.followers).add(role, pid, caller)?);
                return Ok(());
            }
            Request::ExchangeSecrets => {
                if secrets::add(body) {
                    // The caller may print a secret as soon as it has the reply.
                    let inner = lock(&shared.inner).clone();
                    for watcher in inner {
                        let _ = watcher.request(&Request::ExchangeSecrets, body, PATIENCE);
                    }
                }
                return caller.send_bytes(&secrets::encode(secrets::known().list()));
            }
            Request::ForwardSecrets(watcher) => {
                let mut inner = lock(&shared.inner);
                inner.retain(|other| files::path_from_bytes(&other.socket).exists());
                inner.push(watcher);
                return caller.send_bytes(&secrets::encode(secrets::known().list()));
            }
            Request::Withhold(change) => {
                shared.drain();
                shared.taps.iter().for_each(|tap| tap.withhold(change));
            }
            Request::Store(id) => _ = lock(&shared.stored).insert(id, body.to_vec()),
            Request::Fetch(id) => {
                let stored = lock(&shared.stored).get(&id).cloned();
                return caller.send_bytes(&stored.ok_or(io::ErrorKind::NotFound)?);
            }
            Request::Expect => shared.transcript().expect(body),
            Request::Checkpoint => {
                shared.drain();
                let has_arrived = shared.transcript().has_passed_checkpoint(body);
                return caller.send_bytes(if has_arrived { b"arrived" } else { b"" });
            }
            Request::Count => {
                shared.drain();
                shared.transcript().add(Stream::Stdout, body);
            }
            Request::CountLog => {
                shared.drain();
                let count = |text: &[u8]| shared.transcript().add(Stream::Stdout, text);
                lock(&shared.logs).read_new(files::path_from_bytes(body), count)?;
            }
            Request::CountStep(name) => {
                shared.transcript().lines.add_step(name, serde_json::from_slice(body)?);
            }
            Request::ExpectAnswer => shared.transcript().lines.collector.expect_answer(body),
            Request::Ignore(patterns) => {
                shared.drain();
                shared.transcript().lines.ignore(&patterns);
            }
            Request::Flush => shared.drain(),
            Request::HoldTerminal => {
                self.set_hold(true);
                shared.drain();
            }
            Request::ReleaseTerminal => self.set_hold(false),
        }
        caller.send_bytes(&[])
    }
}

impl<C> Caller<C> {
    fn set_hold(&mut self, holds: bool) {
        if std::mem::replace(&mut self.holds_terminal, holds) != holds {
            let mut terminal = lock(&self.shared.terminal);
            // What has happened until now is judged by who had the terminal until now.
            terminal.poll();
            terminal.holds = terminal.holds.saturating_add_signed(if holds { 1 } else { -1 });
        }
    }
}

impl<C> Drop for Caller<C> {
    fn drop(&mut self) {
        self.set_hold(false);
        if let Some(id) = self.follower {
            lock(&self.shared.followers).remove(id);
        }
    }
}
