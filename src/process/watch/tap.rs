//! A *tap* is one pipe or pseudo-terminal that a command writes to, with the thread that empties it.

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use super::mirror::PseudoTerminal;
use super::relay::Relay;
use super::{Passed, Shared, Streams, lock};
use crate::system::streams::{self, Stream};
use crate::system::watchers::{self, WatchedStream, Withhold};
use crate::system::{wait_readable, waker};

/// An editor starts with this, and the terminal is then looked at without delay.
const ALTERNATE_SCREEN: &[u8] = b"\x1b[?1049h";
const BUFFER: usize = 256 << 10;
const LONGEST_PROMPT: usize = 512;
/// The most that a pipe can hold. All that a command has written so far is within this.
const BACKLOG: usize = 1 << 20;
/// A filter such as `exec > >(tee log)` ends a moment after the command, with its last lines.
const LINGER: Duration = Duration::from_millis(50);

/// Says whether output counts as text that the script has printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    Counted,
    Uncounted,
}

/// Receives the bytes of one stream. If it fails, our end of the stream is closed, and the command
/// learns of that as it would without us.
pub trait Consumer: Send + 'static {
    fn write(&mut self, bytes: &[u8], counting: Counting) -> io::Result<()>;

    /// Takes up to so many bytes that count straight from a pipe, and leaves them there too. It
    /// returns how many, or `None` if it needs them written.
    fn take_from(&mut self, _pipe: &OwnedFd, _most: usize) -> Option<usize> {
        None
    }

    /// Is told when output that must not be kept starts and ends. Such stretches may overlap.
    fn withhold(&mut self, _: Withhold) {}

    /// Says whether it hands all that counts straight to another watcher of the same attempt.
    fn is_counted_outside(&self) -> bool {
        false
    }
}

pub struct Tap<C> {
    pub watched: WatchedStream,
    pub is_counted_outside: bool,
    terminal: Option<PseudoTerminal>,
    /// Whoever holds this may read, so the bytes reach the consumer in their order.
    state: Mutex<State<C>>,
}

struct State<C> {
    /// This is `None` once it has been closed, or handed to a relay.
    source: Option<Source>,
    /// This is `None` once the watcher has finished.
    passed: Option<Passed<C>>,
    buffer: Vec<u8>,
    is_enlarged: bool,
}

/// Our end of the command's stream.
struct Source {
    fd: Arc<OwnedFd>,
    relay: Option<Relay>,
}

impl AsFd for Source {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.fd.as_fd()
    }
}

impl<C: Consumer> Tap<C> {
    pub fn attach_all(command: &mut Command, streams: Streams<C>) -> io::Result<Vec<Self>> {
        let mut taps = Vec::new();
        let mut open = |stream, consumer| {
            let (tap, theirs) = Self::open(stream, consumer)?;
            taps.push(tap);
            io::Result::Ok(theirs)
        };
        match streams {
            Streams::Merged(consumer) => {
                let theirs = open(Stream::Stdout, consumer)?;
                command.stdout(theirs.try_clone()?).stderr(theirs);
            }
            Streams::Separate { stdout, stderr } => {
                if let Some(consumer) = stdout {
                    command.stdout(open(Stream::Stdout, consumer)?);
                }
                if let Some(consumer) = stderr {
                    command.stderr(open(Stream::Stderr, consumer)?);
                }
            }
        }
        Ok(taps)
    }

    /// Makes a pseudo-terminal if the stream is a terminal, and otherwise a pipe. It returns the
    /// command's end too.
    fn open(destination: Stream, consumer: C) -> io::Result<(Self, OwnedFd)> {
        let (ours, theirs, terminal) = if destination.is_terminal() {
            let (ours, theirs, terminal) = PseudoTerminal::open(destination)?;
            (ours, theirs, Some(terminal))
        } else {
            let (reader, writer) = io::pipe()?;
            (Arc::new(reader.into()), writer.into(), None)
        };
        let file = streams::identity(&theirs).ok_or(io::ErrorKind::Other)?;
        let is_discarded = watchers::is_discarded(destination);
        let is_counted_outside = consumer.is_counted_outside();
        let state = State {
            source: Some(Source { fd: ours, relay: None }),
            passed: Some(Passed { consumer, result: Ok(()) }),
            buffer: vec![0; BUFFER],
            is_enlarged: false,
        };
        let watched = WatchedStream { file, destination, is_discarded };
        Ok((Self { watched, is_counted_outside, terminal, state: state.into() }, theirs))
    }

    /// Makes sure that the command can go on writing even if this process is killed.
    pub fn prepare_for_kill(&self) {
        if let Some(source) = &mut lock(&self.state).source {
            source.relay = Relay::stand_by(&source.fd, self.watched.destination, None).ok();
        }
    }

    pub fn pseudo_terminal(&self) -> Option<PseudoTerminal> {
        self.terminal.clone()
    }

    /// Hands all that the command writes to the consumer, until `ended` can be read.
    pub fn pump(&self, shared: &Shared<C>, ended: &PipeReader, marker: Option<PathBuf>) {
        let destination = self.watched.destination;
        let source =
            lock(&self.state).source.as_ref().map(|it| Arc::downgrade(&it.fd)).unwrap_or_default();
        let reader_alarm = destination.reader_alarm();
        while let Some(source) = Weak::upgrade(&source) {
            let fds = [Some(source.as_fd()), Some(ended.as_fd()), reader_alarm];
            match wait_readable(fds, None) {
                Ok([true, false, _]) => _ = self.pass_once(&mut lock(&self.state), shared),
                Ok([false, false, true]) => lock(&self.state).source = None,
                Ok([false, false, false]) => {}
                Ok([_, true, _]) | Err(_) => break,
            }
        }
        let mut state = lock(&self.state);
        self.drain_for(LINGER, &mut state, shared);
        if let Some(Source { fd, relay }) = state.source.take() {
            let marker = if destination == Stream::Stdout { marker } else { None };
            let relay =
                relay.map_or_else(|| Relay::stand_by(&fd, destination, marker.as_deref()), Ok);
            if let (Err(error), Some(passed)) = (relay.map(Relay::take_over), &mut state.passed) {
                passed.result = Err(error);
            }
        }
    }

    /// Passes on all that the command has written so far.
    pub fn drain(&self, shared: &Shared<C>) {
        self.drain_for(Duration::ZERO, &mut lock(&self.state), shared);
    }

    /// Passes on bytes that do not count, after all that the command has written so far. `reply`
    /// is called before the watcher can finish, and not at all if it has.
    pub fn insert(
        &self,
        bytes: &[u8],
        shared: &Shared<C>,
        reply: impl FnOnce(io::Result<()>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut state = lock(&self.state);
        self.drain_for(Duration::ZERO, &mut state, shared);
        let passed = state.passed.as_mut().ok_or(io::ErrorKind::NotConnected)?;
        reply(passed.consumer.write(bytes, Counting::Uncounted))
    }

    /// Says whether all that the command has written so far has been passed on.
    pub fn is_idle(&self) -> bool {
        let has_data = |source: &Source| streams::is_readable_within(source, Duration::ZERO);
        self.state.try_lock().is_ok_and(|state| !state.source.as_ref().is_some_and(has_data))
    }

    pub fn withhold(&self, change: Withhold) {
        if let Some(passed) = &mut lock(&self.state).passed {
            passed.consumer.withhold(change);
        }
    }

    /// Returns the consumer. Unless `may_wait`, a consumer that is stuck in a write is left behind.
    pub fn take_consumer(&self, may_wait: bool) -> Option<Passed<C>> {
        let mut state = if may_wait { lock(&self.state) } else { self.state.try_lock().ok()? };
        state.passed.take()
    }

    fn drain_for(&self, time: Duration, state: &mut State<C>, shared: &Shared<C>) {
        let (until, mut drained) = (Instant::now() + time, 0);
        while drained < BACKLOG
            && let Some(source) = &state.source
        {
            let time_left = until.saturating_duration_since(Instant::now());
            match streams::is_readable_within(source, time_left) {
                true => drained += self.pass_once(state, shared).max(1),
                false if time_left.is_zero() => break,
                // A signal may have ended the wait.
                false => {}
            }
        }
    }

    /// Passes on what one read returns, if it need not wait, and returns how much that was.
    fn pass_once(&self, state: &mut State<C>, shared: &Shared<C>) -> usize {
        let State { source: Some(source), passed: Some(passed), buffer, is_enlarged } = state
        else {
            state.source = None;
            return 0;
        };
        if !streams::is_readable_within(&source, Duration::ZERO) {
            return 0;
        }
        // A large transfer is much quicker if its bytes need not be copied out again.
        let taken = is_enlarged.then(|| passed.consumer.take_from(&source.fd, BUFFER)).flatten();
        // On Linux, the end of a pseudo-terminal is an error.
        let size = streams::read(&source, &mut buffer[..taken.unwrap_or(BUFFER)]).unwrap_or(0);
        if size == 0 {
            state.source = None;
            return 0;
        }
        let mut bytes = &buffer[..size];
        if self.terminal.is_some() {
            // A program sets its modes before it draws. A read that has no output announces that.
            bytes = PseudoTerminal::output_in(bytes);
            if let Some(mirror) = &mut lock(&shared.terminal).mirror {
                mirror.copy_modes();
            }
            if bytes.is_empty() {
                waker::wake();
                return 0;
            } else if memchr::memmem::find(bytes, ALTERNATE_SCREEN).is_some() {
                waker::wake();
            }
        } else if size >= 64 << 10 && !std::mem::replace(is_enlarged, true) {
            // With more room in both pipes, the three processes take turns less often.
            streams::enlarge_pipe(&source);
            streams::enlarge_pipe(self.watched.destination);
        }
        if size < LONGEST_PROMPT {
            // The command may be about to read a password, which only its modes tell.
            lock(&shared.terminal).poll_keys();
        }
        let written =
            if taken.is_some() { Ok(()) } else { passed.consumer.write(bytes, Counting::Counted) };
        shared.transcript().add(self.watched.destination, bytes);
        if size < BUFFER / 4 {
            let is_idle = || !streams::is_readable_within(&source, Duration::ZERO);
            shared.note_idle_streams(self.watched.destination, is_idle);
        }
        if written.is_err() {
            (passed.result, state.source) = (written, None);
        }
        size
    }
}
