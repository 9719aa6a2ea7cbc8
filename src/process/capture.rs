//! Stands between a command's output and our own streams, to see all that passes.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, FdFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions, OutputModes};

use super::command_line::CommandLine;
use super::supervisor::{Companion, Ending, Supervisor};
use crate::environment::StepMailboxes;
use crate::error::{Context, Error, Exit, Result};
use crate::system::mailbox::{self, Mailbox};
use crate::system::streams::{self, Stream};
use crate::system::{files, processes, wait_readable};

/// The first argument with which `ask` starts itself to run [`relay`].
pub const RELAY: &str = "__relay";
const BUFFER: usize = 128 << 10;
/// The most that a pipe can hold. Once the command has ended, all that it wrote is within this.
const BACKLOG: usize = 1 << 20;
/// A filter such as `exec > >(tee log)` ends a moment after the command, with its last lines.
const LINGER: Duration = Duration::from_millis(50);

/// Our end of one of the command's output streams.
pub struct CapturedStream {
    source: OwnedFd,
    /// The stream of ours that the command would otherwise have written to.
    stream: Stream,
    /// Where a prompt inside the command asks to be told that earlier output has been passed on.
    mailbox: Option<Mailbox>,
    /// The file to create if a child of the command writes after the command has ended.
    pub late_output_marker: Option<PathBuf>,
}

impl CapturedStream {
    /// Gives the command a pseudo-terminal in place of this stream if that is a terminal, and
    /// otherwise a pipe.
    pub fn attach(command: &mut Command, stream: Stream) -> Result<Self> {
        let ends = match stream.is_terminal() {
            true => pseudo_terminal(stream),
            false => io::pipe().map(|(reader, writer)| (reader.into(), writer.into())),
        };
        let (source, theirs) = ends.or_failed("capture the output")?;
        match stream {
            Stream::Stderr => command.stderr(theirs),
            _ => command.stdout(theirs),
        };
        let name = mailbox::name_for_process(&format!("{stream:?}"), processes::own_id());
        let mailbox = stream.is_terminal().then(|| Mailbox::open(&name)).flatten();
        Ok(Self { source, stream, mailbox, late_output_marker: None })
    }

    /// Returns our end of the command's pseudo-terminal, if it has one.
    pub fn terminal(&self) -> Option<OwnedFd> {
        self.stream.is_terminal().then(|| self.source.try_clone())?.ok()
    }

    /// Hands all that the command writes to `consume`, until `ended` can be read. If `consume`
    /// fails, our end is closed, and the command learns of that as it would without us.
    fn pump(self, ended: &io::PipeReader, mut consume: impl Consumer) -> io::Result<()> {
        let mut buffer = vec![0; BUFFER];
        let (source, mailbox) = (Some(self.source.as_fd()), self.mailbox.as_ref());
        loop {
            let fds = [source, Some(ended.as_fd()), mailbox.map(AsFd::as_fd)];
            let [has_output, has_ended, is_called] = wait_readable(fds, None)?;
            if has_ended {
                break;
            } else if has_output {
                match read(&self.source, &mut buffer)? {
                    0 => return Ok(()),
                    size => consume(&buffer[..size])?,
                }
            } else if is_called && !streams::is_readable_within(&self.source, Duration::ZERO) {
                mailbox.into_iter().for_each(Mailbox::acknowledge);
            }
        }
        let (until, mut drained) = (Instant::now() + LINGER, 0);
        let time_left = || until.saturating_duration_since(Instant::now());
        while drained < BACKLOG && streams::is_readable_within(&self.source, time_left()) {
            match read(&self.source, &mut buffer)? {
                0 => return Ok(()),
                size => consume(&buffer[..size]).map(|()| drained += size)?,
            }
        }
        self.start_relay()
    }

    /// Starts a process that passes the output on from here. A child of the command lives on and
    /// holds the stream, and it would die of SIGPIPE once this process exits.
    fn start_relay(self) -> io::Result<()> {
        let start = |relay: &mut Command| {
            relay.stdin(self.source.try_clone()?).stdout(self.stream.as_fd().try_clone_to_owned()?);
            relay.stderr(Stdio::null()).current_dir("/").process_group(0).spawn().map(drop)
        };
        let own = processes::own_executable().map(Command::new);
        if own.is_some_and(|mut ask| start(ask.arg(RELAY).args(&self.late_output_marker)).is_ok()) {
            return Ok(());
        }
        // `cat` cannot tell whether more output comes, so assume that it does.
        let _ = self.late_output_marker.as_deref().map(files::open_or_create);
        start(&mut Command::new("cat")).or_else(|_| start(&mut Command::new("/bin/cat")))
    }
}

/// Receives the bytes of one stream, on a thread of its own.
pub trait Consumer: FnMut(&[u8]) -> io::Result<()> + Send {}
impl<F: FnMut(&[u8]) -> io::Result<()> + Send> Consumer for F {}

/// The streams of a command that are captured. The others are inherited.
pub struct Capture {
    pub stdout: Option<CapturedStream>,
    pub stderr: Option<CapturedStream>,
}

pub struct CaptureResult {
    /// How the command ended, or why it could not be started.
    pub ending: Result<Ending, Error>,
    /// Whether all of its stdout was consumed.
    pub stdout: io::Result<()>,
}

impl Capture {
    /// Runs the command to its end.
    pub fn run(
        self,
        (line, mut command): (CommandLine, Command),
        (on_stdout, on_stderr): (impl Consumer, impl Consumer),
        mut companion: Box<dyn Companion + '_>,
    ) -> Result<CaptureResult> {
        self.announce(&mut command);
        let (ended, end_signal) = io::pipe().or_failed("make a pipe")?;
        thread::scope(|scope| {
            // These are moved in so that they are closed, and the threads end, on every return.
            let (ended, end_signal, mut command) = (&ended, end_signal, command);
            // The threads start first, so that a command is never left with nobody reading it.
            let thread = thread::Builder::new;
            let stdout = self
                .stdout
                .map(|it| thread().spawn_scoped(scope, move || it.pump(ended, on_stdout)));
            let stdout = stdout.transpose().or_failed("start a thread")?;
            let stderr = self
                .stderr
                .map(|it| thread().spawn_scoped(scope, move || it.pump(ended, on_stderr)));
            stderr.transpose().or_failed("start a thread")?;

            let supervisor = Supervisor::new()?;
            let child = line.spawn(&mut command);
            drop(command);
            let ending = match child {
                Ok(mut child) => Ok(supervisor.wait(&mut child, &mut *companion)?),
                Err(error) => Err(error),
            };
            drop((end_signal, companion));
            // From here on a signal ends this process, even while a stalled reader keeps it waiting.
            drop(supervisor);
            let stdout = stdout.and_then(|thread| thread.join().ok()).unwrap_or(Ok(()));
            Ok(CaptureResult { ending, stdout })
        })
    }

    /// Tells the command of the pseudo-terminals that stand between it and the real one.
    fn announce(&self, command: &mut Command) {
        let streams = self.stdout.iter().chain(&self.stderr);
        let names: Vec<_> = streams.filter_map(|it| Some(it.mailbox.as_ref()?.name())).collect();
        if !names.is_empty() {
            command.env(StepMailboxes::Output.name(), StepMailboxes::Output.with(&names));
            // A script should not stop at a pager that `git log` starts by itself.
            command.env("PAGER", "cat").env("GIT_PAGER", "cat");
        }
    }
}

/// Copies stdin to stdout until either ends. The marker file is created before the first byte.
pub fn relay(mut late_output_marker: Option<&Path>) -> Exit {
    let mut buffer = vec![0; BUFFER];
    while let Ok(size @ 1..) = read(Stream::Stdin, &mut buffer) {
        let _ = late_output_marker.take().map(files::open_or_create);
        if Stream::Stdout.write(&buffer[..size]).is_err() {
            break;
        }
    }
    Exit::SUCCESS
}

/// Reads from a pipe or a pseudo-terminal. On Linux the end of the latter is an error.
fn read(source: impl AsFd, buffer: &mut [u8]) -> io::Result<usize> {
    match streams::read(source, buffer) {
        Err(error) if Errno::from_io_error(&error) == Some(Errno::IO) => Ok(0),
        result => result,
    }
}

/// Returns our end and the command's end of a pseudo-terminal that has the size of `like`.
fn pseudo_terminal(like: Stream) -> io::Result<(OwnedFd, OwnedFd)> {
    let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    rustix::io::fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
    pty::grantpt(&ours)?;
    pty::unlockpt(&ours)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let theirs = rustix::fs::open(pty::ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
    // The bytes pass unaltered, since the real terminal turns LF into CR LF itself.
    let mut modes = termios::tcgetattr(&theirs)?;
    modes.output_modes.remove(OutputModes::OPOST);
    termios::tcsetattr(&theirs, OptionalActions::Now, &modes)?;
    termios::tcsetwinsize(&theirs, termios::tcgetwinsize(like)?)?;
    Ok((ours, theirs))
}
