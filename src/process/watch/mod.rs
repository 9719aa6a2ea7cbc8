//! Stands between a command and our own streams, to see all that it prints. `ask run` and steps
//! both do this, and are then called *watchers*.
//!
//! The command must not be able to tell. Its output passes unchanged, a terminal is replaced by a
//! pseudo-terminal that [`mirror`] keeps in step with the real one, and a child that outlives the
//! command can go on writing. The `ask` processes inside reach the watcher through [`server`].

mod aside;
pub mod blind;
mod exact;
pub mod filters;
mod followers;
mod keys;
mod line_record;
pub mod logs;
mod mirror;
mod pass_on;
pub mod relay;
mod server;
pub(super) mod tail;
mod tap;
mod transcript;

pub use line_record::{LineFile, OutputRules};
pub use mirror::has_waiting_reader;
pub use pass_on::{Loss, PassOn, pass_on};
pub use tap::{Consumer, Counting};
pub use transcript::SECRET;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use self::followers::Followers;
use self::keys::{KeyWatch, KeysRead};
use self::line_record::LineRecord;
use self::logs::Logs;
use self::mirror::Mirror;
use self::server::Server;
use self::tap::Tap;
use self::transcript::Transcript;
use super::command_line::is_shell;
use super::supervisor::{Companion, Ending};
use crate::environment;
use crate::error::{Context, Exit, Result};
use crate::system::following::Notice;
use crate::system::secrets;
use crate::system::signals::{self, SIGTERM};
use crate::system::streams::Stream;
use crate::system::task::Task;
use crate::system::wakeups::Wakeups;
use crate::system::watchers::{self, Role, StepReading, Watcher};

/// Nothing announces that keys have been read, so the terminal is looked at this often.
const TERMINAL_INTERVAL: Duration = Duration::from_millis(50);
/// After a signal, a reader that has stalled may keep this process waiting for this long.
const LAST_OUTPUT_WAIT: Duration = Duration::from_secs(2);

/// Says which of the command's streams are watched, and what receives them. The others are inherited.
pub enum Streams<C> {
    /// Both go through one pipe or pseudo-terminal, which keeps their order. It counts as stdout.
    Merged(C),
    Separate {
        stdout: Option<C>,
        stderr: Option<C>,
    },
}

#[derive(Default)]
pub struct WatchOptions {
    /// Whether to notice the keys that other programs read. Once for a run is enough.
    pub notices_keys: bool,
    /// The file to create if a child of the command writes to stdout after the command has ended.
    pub late_output_marker: Option<PathBuf>,
    pub rules: OutputRules,
    pub line_file: Option<LineFile>,
}

pub struct Watch<C> {
    shared: Arc<Shared<C>>,
    /// This is `None` if no socket could be opened. The output then passes all the same.
    server: Option<Server>,
    /// This watcher and those around it, as the command is told of them.
    watchers: Vec<Watcher>,
    pumps: Vec<Task<()>>,
    /// Closing this tells the pumps that the command has ended.
    end_signal: io::PipeWriter,
}

/// What the threads of a watcher share.
struct Shared<C> {
    taps: Vec<Tap<C>>,
    transcript: Mutex<Transcript>,
    terminal: Mutex<TerminalState>,
    followers: Mutex<Followers>,
    logs: Mutex<Logs>,
    /// The watchers inside this one that want to learn of new secrets.
    inner: Mutex<Vec<Watcher>>,
    /// What `Request::Store` has handed over.
    stored: Mutex<HashMap<String, Vec<u8>>>,
    has_piped_answer: AtomicBool,
}

struct TerminalState {
    mirror: Option<Mirror>,
    keys: Option<KeyWatch>,
    /// How many prompts of `ask` are using the terminal.
    holds: usize,
}

/// What is left of a watcher after its command has ended.
pub struct Watched<C> {
    pub stdout: Option<Passed<C>>,
    pub stderr: Option<Passed<C>>,
    transcript: Transcript,
}

impl<C> Watched<C> {
    /// Sums up all that counts as printed, if anything does. For much output that takes a while.
    pub fn printed(&mut self) -> Option<StepReading> {
        self.transcript.finish()
    }
}

pub struct Passed<C> {
    pub consumer: C,
    /// Whether it has taken all of the stream.
    pub result: io::Result<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<C: Consumer> Watch<C> {
    /// Starts watching. The command is still to be started, and must be dropped after that.
    pub fn start(
        command: &mut Command,
        streams: Streams<C>,
        options: WatchOptions,
    ) -> Result<Self> {
        let taps = Tap::attach_all(command, streams).or_failed("capture the output")?;
        hand_terminal_to_shell(command);
        let mut watchers: Vec<_> = secrets::informed_watchers().iter().copied().cloned().collect();
        let terminal = TerminalState {
            mirror: Mirror::start(taps.iter().filter_map(Tap::pseudo_terminal).collect()),
            keys: if options.notices_keys { KeyWatch::start()? } else { None },
            holds: 0,
        };
        let streams = taps.iter().map(|tap| tap.watched).collect();
        let mut lines = LineRecord::new(&options.rules, options.line_file);
        for tap in taps.iter().filter(|tap| tap.is_counted_outside) {
            lines.is_collected[transcript::index_of(tap.watched.destination)] = false;
        }
        let shared = Arc::new(Shared {
            taps,
            transcript: Transcript::new(lines).into(),
            stored: Mutex::default(),
            has_piped_answer: AtomicBool::default(),
            terminal: terminal.into(),
            followers: Mutex::default(),
            logs: Mutex::default(),
            inner: Mutex::default(),
        });

        let (ended, end_signal) = io::pipe().or_failed("make a pipe")?;
        let (ended, mut pumps) = (Arc::new(ended), Vec::new());
        for index in 0..shared.taps.len() {
            let (shared, ended) = (shared.clone(), ended.clone());
            let marker = options.late_output_marker.clone();
            pumps.push(Task::start(move || shared.taps[index].pump(&shared, &ended, marker))?);
        }
        let server = Server::start(shared.clone())?;
        if let Some(server) = &server {
            let own = Watcher { socket: server.address(), streams };
            secrets::subscribe(&own);
            watchers.insert(0, own);
        }
        let list = serde_json::to_string(&watchers).or_failed("write JSON")?;
        command.env(environment::WATCHERS, list);
        Ok(Self { shared, server, watchers, pumps, end_signal })
    }

    /// Lets the command's programs keep their streams if this process is killed.
    pub fn prepare_for_kill(&self) {
        self.shared.taps.iter().for_each(Tap::prepare_for_kill);
    }

    /// Returns this watcher, unless the processes inside cannot reach it.
    pub fn watcher(&self) -> Option<&Watcher> {
        self.server.as_ref().and(self.watchers.first())
    }

    /// Says whether the command is a program such as a pager, which reads single keys.
    pub fn wants_keys(&self) -> bool {
        lock(&self.shared.terminal).mirror.as_ref().is_some_and(Mirror::wants_single_keys)
    }

    /// Says whether a program other than `ask` has read keys, even if only a password.
    pub fn were_any_keys_read(&self) -> bool {
        let mut terminal = lock(&self.shared.terminal);
        terminal.poll_keys();
        terminal.keys_read() != KeysRead::None
    }

    /// Passes on the rest of the output of a command that has ended.
    pub fn finish(self) -> Result<Watched<C>> {
        let Self { shared, server, mut pumps, end_signal, .. } = self;
        drop(end_signal);
        let signal = lock(&shared.followers).signal();
        let mut deadline = signal.map(|_| Instant::now() + LAST_OUTPUT_WAIT);
        loop {
            pumps.retain(|pump| pump.poll().is_none());
            if pumps.is_empty() || deadline.is_some_and(|it| it < Instant::now()) {
                break;
            } else if signals::is_fatal_pending() {
                deadline.get_or_insert(Instant::now() + LAST_OUTPUT_WAIT);
            }
            let mut wakeups = Wakeups::default();
            wakeups.at(deadline);
            wakeups.wait()?;
        }
        if let (Some(server), Some(signal)) = (&server, signal) {
            server.leave_signal_marker(signal);
        }
        drop(server);
        lock(&shared.followers).tell(Role::Question, &Notice::Finished);
        *lock(&shared.terminal) = TerminalState { mirror: None, keys: None, holds: 0 };
        let take = |stream| shared.tap(stream)?.take_consumer(pumps.is_empty());
        let (stdout, stderr) = (take(Stream::Stdout), take(Stream::Stderr));
        let empty = Transcript::new(LineRecord::new(&OutputRules::default(), None));
        let transcript = std::mem::replace(&mut *shared.transcript(), empty);
        Ok(Watched { stdout, stderr, transcript })
    }
}

/// An interactive bash has no job control unless its stderr is the real terminal. Its output need
/// not be watched, since the keys that it reads have every yes asked again anyway.
fn hand_terminal_to_shell(command: &mut Command) {
    let is_option =
        |word: &OsStr| ["-i", "-l", "-il", "-li", "--login", "--norc"].iter().any(|it| word == *it);
    let open = || File::options().read(true).write(true).open("/dev/tty");
    if is_shell(command.get_program().as_ref())
        && command.get_args().all(is_option)
        && [Stream::Stdin, Stream::Stdout, Stream::Stderr].into_iter().all(Stream::is_terminal)
        && let (Ok(stdout), Ok(stderr)) = (open(), open())
    {
        watchers::flush();
        command.stdout(stdout).stderr(stderr);
    }
}

impl<C: Consumer> Shared<C> {
    fn transcript(&self) -> MutexGuard<'_, Transcript> {
        let mut transcript = lock(&self.transcript);
        transcript.secrets = secrets::known();
        transcript
    }

    /// Passes on all that the command has written so far.
    fn drain(&self) {
        self.taps.iter().for_each(|tap| tap.drain(self));
    }

    /// Notes which of two streams have nothing on its way, which tells whose last line came last.
    fn note_idle_streams(&self, own: Stream, is_own_idle: impl Fn() -> bool) {
        for tap in self.taps.iter().filter(|_| self.taps.len() > 1) {
            let stream = tap.watched.destination;
            // With the lock held, no line of the other stream can come between the look and the note.
            let mut transcript = lock(&self.transcript);
            let is_idle = if stream == own { is_own_idle() } else { tap.is_idle() };
            if is_idle {
                transcript.lines.collector.note_idle(transcript::index_of(stream));
            }
        }
    }

    fn tap(&self, destination: Stream) -> Option<&Tap<C>> {
        self.taps.iter().find(|tap| tap.watched.destination == destination)
    }
}

impl TerminalState {
    fn poll(&mut self) {
        self.poll_keys();
        if let Some(mirror) = &mut self.mirror {
            mirror.poll(self.holds > 0);
        }
    }

    fn keys_read(&self) -> KeysRead {
        self.keys.as_ref().map_or(KeysRead::None, |keys| keys.read)
    }

    fn poll_keys(&mut self) {
        if let Some(keys) = &mut self.keys {
            keys.poll(self.holds > 0);
        }
    }
}

impl<C: Consumer> Companion for &Watch<C> {
    fn poll(&mut self) {
        lock(&self.shared.terminal).poll();
    }

    fn add_wakeups<'a>(&'a self, wakeups: &mut Wakeups<'a>) {
        let terminal = lock(&self.shared.terminal);
        if terminal.keys.is_some() || terminal.mirror.is_some() {
            wakeups.after(TERMINAL_INTERVAL);
        }
        wakeups.after(terminal.mirror.as_ref().and_then(Mirror::next_poll));
        drop(terminal);
        wakeups.at(lock(&self.shared.followers).end_of_grace());
    }

    /// A shell puts off its trap, and a Ctrl-C, until the prompt or the step has ended.
    fn interrupt(&mut self, signal: i32) {
        let mut followers = lock(&self.shared.followers);
        followers.tell(Role::Question, &Notice::Signal(signal));
        followers.tell(Role::Step, &Notice::Signal(signal));
    }

    fn end(&mut self, ending: &Ending) {
        let killer = if let Exit::Signal(signal) = ending.exit { Some(signal) } else { None };
        let mut followers = lock(&self.shared.followers);
        match ending.interruption.or(killer.and_then(signals::as_interruption)) {
            _ if ending.has_lost_output && ending.interruption.is_none() => {
                followers.end(SIGTERM, false);
            }
            Some(signal) => followers.end(signal, true),
            // Nobody has asked for the work of the steps to stop.
            None if killer.is_some() => followers.end(SIGTERM, false),
            None => {}
        }
    }

    fn is_followed_by(&self, pid: i32) -> bool {
        lock(&self.shared.followers).has(pid)
    }

    fn is_lingering(&self) -> bool {
        lock(&self.shared.followers).are_ending()
    }

    fn stop(&mut self) {
        self.shared.drain();
        if let Some(mirror) = &mut lock(&self.shared.terminal).mirror {
            mirror.restore();
            mirror.aside.come_back();
        }
    }

    fn resume(&mut self) {
        if let Some(keys) = &mut lock(&self.shared.terminal).keys {
            // The keys that were typed meanwhile were for the shell.
            keys.poll(true);
        }
    }
}
