//! Stands between a command's output and ours, to see what passes.

use std::env;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, FdFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions, OutputModes};

use crate::error::Exit;
use crate::system::mailbox::{self, Enclosing, Mailbox};
use crate::system::{files, streams, wait_readable};

/// The first argument with which `ask` starts itself as a relay.
pub const RELAY: &str = "__relay";
const TAPS: Enclosing = Enclosing("ASK_TAPS");
const BUFFER: usize = 128 << 10;
/// The most that a pipe can hold: once the command has ended, all that it wrote is within this.
const BACKLOG: usize = 1 << 20;

/// A filter such as `exec > >(tee log)` ends a moment after the command, with its last lines.
const LINGER: Duration = Duration::from_millis(50);

/// Our end of one of the command's output streams.
pub struct Tap {
    source: OwnedFd,
    /// The stream of ours that it stands for.
    stream: BorrowedFd<'static>,
    /// For a terminal: where a prompt asks to be told once earlier output has been passed on.
    mailbox: Option<Mailbox>,
}

impl Tap {
    /// Also returns the command's end: a terminal if our stream is one, else a pipe.
    pub fn new(stream: BorrowedFd<'static>) -> io::Result<(Self, Stdio)> {
        let (source, sink) = if stream.is_terminal() {
            pseudo_terminal(stream)?
        } else {
            io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))?
        };
        let name = format!("tap-{}-{}", std::process::id(), stream.as_raw_fd());
        let mailbox = stream.is_terminal().then(|| Mailbox::open(&name)).flatten();
        Ok((Self { source, stream, mailbox }, sink.into()))
    }

    /// Tells the command's processes of the terminals that stand between them and the real one.
    pub fn announce<'a>(taps: impl Iterator<Item = &'a Self>, command: &mut Command) {
        let mailboxes: Vec<_> = taps.filter_map(|tap| tap.mailbox.as_ref()).collect();
        if !mailboxes.is_empty() {
            TAPS.announce(&mailboxes, command);
            // A pager would wait for keys on a terminal that only carries output.
            command.env("PAGER", "cat").env("GIT_PAGER", "cat");
        }
    }

    /// For a terminal: what gives the command's terminal the size that ours has then.
    pub fn resizer(&self) -> Option<impl Fn() + use<>> {
        let (source, stream) =
            (self.stream.is_terminal().then(|| self.source.try_clone())?.ok()?, self.stream);
        Some(move || {
            let _ = termios::tcgetwinsize(stream).map(|size| termios::tcsetwinsize(&source, size));
        })
    }

    /// Hands all that the command writes to `pass`, until `ended` can be read. If `pass` fails,
    /// our end closes, and the command learns of it as it would without us.
    pub fn pump(
        self,
        ended: BorrowedFd,
        late_mark: Option<PathBuf>,
        mut pass: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut buffer = vec![0; BUFFER];
        let (mut backlog, mut linger_until) = (None, None);
        loop {
            let patience =
                linger_until.map(|until: Instant| until.saturating_duration_since(Instant::now()));
            let ended = Some(ended).filter(|_| backlog.is_none());
            let mailbox = self.mailbox.as_ref();
            let fds = [Some(self.source.as_fd()), ended, mailbox.map(AsFd::as_fd)];
            let [readable, has_ended, is_asked] = wait_readable(fds, patience)?;
            if has_ended {
                (backlog, linger_until) = (Some(BACKLOG), Some(Instant::now() + LINGER));
            } else if readable && backlog != Some(0) {
                let size = read(&self.source, &mut buffer)?;
                if size == 0 {
                    return Ok(());
                }
                pass(&buffer[..size])?;
                backlog = backlog.map(|left: usize| left.saturating_sub(size));
            } else if backlog.is_some() {
                return self.hand_over(late_mark);
            } else if is_asked && wait_readable([fds[0]], Some(Duration::ZERO))? == [false] {
                mailbox.into_iter().for_each(Mailbox::acknowledge);
            }
        }
    }

    /// A child of the command lives on and holds the stream. It would die of SIGPIPE once we
    /// exit, so a relay takes over.
    fn hand_over(self, late_mark: Option<PathBuf>) -> io::Result<()> {
        let mut relay = Command::new(env::current_exe()?);
        relay
            .arg(RELAY)
            .args(late_mark)
            .stdin(self.source)
            .stdout(self.stream.try_clone_to_owned()?);
        relay.stderr(Stdio::null()).current_dir("/").process_group(0).spawn().map(drop)
    }
}

/// A prompt writes to the real terminal, and would overtake what the script has just printed
/// inside a step: the very plan that it asks about.
pub fn await_earlier_output() {
    for name in TAPS.names() {
        mailbox::call(&name, Duration::from_millis(500));
    }
}

/// Copies stdin to stdout until either ends. The file `late_mark` is made before the first byte.
pub fn relay(mut late_mark: Option<&Path>) -> Exit {
    let mut buffer = vec![0; BUFFER];
    while let Ok(size @ 1..) = read(io::stdin(), &mut buffer) {
        let _ = late_mark.take().map(files::open_or_create);
        if streams::write_all(io::stdout(), &buffer[..size]).is_err() {
            break;
        }
    }
    Exit::SUCCESS
}

/// On Linux a pseudo-terminal ends with an error.
fn read(source: impl AsFd, buffer: &mut [u8]) -> io::Result<usize> {
    match streams::read(source, buffer) {
        Err(error) if Errno::from_io_error(&error) == Some(Errno::IO) => Ok(0),
        result => result,
    }
}

fn pseudo_terminal(like: BorrowedFd) -> io::Result<(OwnedFd, OwnedFd)> {
    let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    rustix::io::fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
    pty::grantpt(&ours)?;
    pty::unlockpt(&ours)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let theirs = rustix::fs::open(pty::ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
    // Bytes pass unaltered; the real terminal turns LF into CRLF itself.
    let mut modes = termios::tcgetattr(&theirs)?;
    modes.output_modes.remove(OutputModes::OPOST);
    termios::tcsetattr(&theirs, OptionalActions::Now, &modes)?;
    termios::tcsetwinsize(&theirs, termios::tcgetwinsize(like)?)?;
    Ok((ours, theirs))
}
