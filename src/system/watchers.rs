//! Talks to the watchers around this process.
//!
//! A *watcher* is an `ask run` or a step that stands between a command and its streams. It passes
//! the output on, and keeps a digest of it. `process::watch` is that side.

use std::io;
use std::sync::LazyLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::channel::Connection;
use super::files::path_from_bytes;
use super::streams::{self, FileId, Stream};
use crate::digest::Digest;
use crate::environment;
use crate::printed::{LineId, StepOutput, Summary};
use crate::text::Bytes;

/// How long a watcher may take to reply. It is slow only if its own output is not being read.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// A prompt must appear even then, so it waits less.
pub const PROMPT_PATIENCE: Duration = Duration::from_millis(500);

/// Says where a watcher listens, and what it watches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Watcher {
    pub socket: Bytes,
    pub streams: Vec<WatchedStream>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WatchedStream {
    /// The pipe or pseudo-terminal that the command writes to.
    pub file: FileId,
    /// The watcher's own stream, to which the output is passed on.
    pub destination: Stream,
    /// The output ends up in `/dev/null`.
    pub is_discarded: bool,
}

/// Each request is followed by a body, which is empty unless it is described here.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Passes the body on without counting it. The reply is empty, or the number of an error.
    Write(Stream),
    /// Leaves the body's lines out of the count when they arrive through another program.
    Expect,
    /// Like [`Self::Expect`] for one line, if that is new. The reply is empty until it has arrived.
    Checkpoint,
    /// Counts the body as printed, without passing it on.
    Count,
    /// Counts what is new in the file whose path is the body.
    CountLog,
    /// Counts the output of the step whose name has this digest, wherever that went. The body is
    /// its [`StepReading`].
    CountStep(Digest),
    /// Says that the body's lines, when they arrive through another program, are an answer.
    ExpectAnswer,
    /// Leaves out the lines that match one of these patterns from now on.
    Ignore(Vec<String>),
    /// Asks for the text of each of these lines.
    Texts(Vec<LineId>),
    /// Asks for a [`Reading`]. A question starts a new stretch of recent text.
    Read {
        question: Option<Digest>,
    },
    /// Asks for the [`PrintedEnd`] of each stream.
    LastLines,
    /// Notes that the script takes an answer from its stdin. That counts as keys that were read.
    PipedAnswer,
    /// Passes on all that has been printed.
    Flush,
    /// Flushes, and leaves the keys to the caller until it releases the terminal or hangs up.
    HoldTerminal,
    ReleaseTerminal,
    /// Asks for notices for the process with this id, until the caller hangs up.
    Follow(Role, i32),
    /// The body has secrets. The reply has all that the watcher knows.
    ExchangeSecrets,
    /// Passes new secrets on to this watcher too, as `ask input --secret | ask step …` needs.
    /// The reply has those known so far.
    ForwardSecrets(Watcher),
    /// Flushes, and then has a step stop or resume recording its output.
    Withhold(Withhold),
    /// Holds the body in memory, under an id.
    Store(String),
    /// Asks for what is held under an id.
    Fetch(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// A prompt, a wait for a remote answer, or a gate.
    Question,
    Step,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Withhold {
    Start,
    End,
}

/// What a watcher has seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    pub summary: Summary,
    /// The file that has the digests of the lines, and its length so far.
    pub stored: Option<(Digest, u64)>,
    /// For answers of format 3, the digests of all text and of the recent text.
    pub exact: Option<[Digest; 2]>,
    /// Another program has read keys from the terminal.
    pub had_key_presses: bool,
}

/// What a step's watcher has seen by the end of the command.
#[derive(Serialize, Deserialize)]
pub struct StepReading {
    pub output: Option<StepOutput>,
    pub exact: Option<Digest>,
}

/// The last lines of a stream that are not blank, as they show on a screen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PrintedEnd {
    pub lines: Vec<String>,
    /// How many of them have come since the previous question.
    pub new_lines: usize,
    /// The cursor is still in the last of them.
    pub is_unfinished: bool,
}

static AROUND: LazyLock<Vec<Watcher>> = LazyLock::new(|| {
    environment::watchers().and_then(|json| serde_json::from_slice(json).ok()).unwrap_or_default()
});

/// Returns the watchers around this process, innermost first. Some may have ended.
pub fn around() -> &'static [Watcher] {
    &AROUND
}

/// Returns the watcher that reads this stream of ours, if one does.
pub fn of(stream: Stream) -> Option<(&'static Watcher, WatchedStream)> {
    let file = around().first().and_then(|_| streams::identity(stream))?;
    around().iter().find_map(|watcher| {
        Some((watcher, *watcher.streams.iter().find(|watched| watched.file == file)?))
    })
}

/// Says whether what is written to a stream ends up in a pipe or a file, so that something may
/// depend on it.
pub fn is_captured(stream: Stream) -> bool {
    stream.is_captured() && !is_discarded(stream)
}

pub fn is_discarded(stream: Stream) -> bool {
    stream.kind() == streams::StreamKind::Null
        || of(stream).is_some_and(|(_, watched)| watched.is_discarded)
}

/// Waits until all that the script has printed has been passed on. What goes straight to the
/// terminal next would otherwise overtake it.
pub fn flush() {
    for watcher in around() {
        let _ = watcher.request(&Request::Flush, &[], PROMPT_PATIENCE);
    }
}

/// Tells the watcher to count a text as printed, although `ask` shows it in a way of its own.
pub fn count(text: &[u8]) {
    if let Some(watcher) = around().first() {
        watcher.insist(&Request::Count, text);
    }
}

/// Sends a request to every watcher that is still there.
pub fn tell_all(request: &Request, body: &[u8]) {
    for watcher in around() {
        let _ = watcher.request(request, body, PATIENCE);
    }
}

/// Tells the watchers that the keys are read by a prompt, until it is dropped.
pub struct TerminalHold(Vec<Connection>);

impl TerminalHold {
    pub fn start() -> Self {
        let hold = |watcher: &Watcher| {
            let mut connection = watcher.connect(Some(PROMPT_PATIENCE)).ok()?;
            let _ = connection.call(&Request::HoldTerminal, &[]);
            Some(connection)
        };
        Self(around().iter().filter_map(hold).collect())
    }
}

impl Drop for TerminalHold {
    fn drop(&mut self) {
        for connection in &mut self.0 {
            let _ = connection.call(&Request::ReleaseTerminal, &[]);
        }
    }
}

impl Watcher {
    pub fn connect(&self, timeout: Option<Duration>) -> io::Result<Connection> {
        Connection::to(path_from_bytes(&self.socket), timeout)
    }

    /// Sends a request that must not be missed, however long that takes. If it fails, the watcher has
    /// gone, and a later question knows that it cannot compare any output.
    pub fn insist(&self, request: &Request, body: &[u8]) {
        let _ = self.connect(None).and_then(|mut connection| connection.call(request, body));
    }

    pub fn request(
        &self,
        request: &Request,
        body: &[u8],
        timeout: Duration,
    ) -> io::Result<Vec<u8>> {
        self.connect(Some(timeout))?.call(request, body)
    }
}

impl Connection {
    /// Sends a request to a watcher, and returns its reply.
    pub fn call(&mut self, request: &Request, body: &[u8]) -> io::Result<Vec<u8>> {
        self.send_with_bytes(request, body)?;
        self.receive_bytes()
    }
}
