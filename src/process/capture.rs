//! Stands between a command's output and ours, to see what passes.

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
use crate::system::mailbox::{self, Mailbox, TAPS};
use crate::system::{files, processes, streams, wait_readable};

/// The first argument with which `ask` starts itself as a relay.
pub const RELAY: &str = "__relay";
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
        let purpose = format!("tap{}", stream.as_raw_fd());
        let name = mailbox::name_for_process(&purpose, processes::own_id());
        let mailbox = stream.is_terminal().then(|| Mailbox::open(&name)).flatten();
        Ok((Self { source, stream, mailbox }, sink.into()))
    }

    /// Tells the command's processes of the terminals that stand between them and the real one.
    pub fn announce<'a>(taps: impl Iterator<Item = &'a Self>, command: &mut Command) {
        let mailboxes: Vec<_> = taps.filter_map(|tap| Some(tap.mailbox.as_ref()?.name())).collect();
        if !mailboxes.is_empty() {
            TAPS.announce(&mailboxes, command);
            // A script should not stop at a pager that `git log` starts by itself.
            command.env("PAGER", "cat").env("GIT_PAGER", "cat");
        }
    }

    /// Returns our end of the command's pseudo-terminal, if it has one.
    pub fn terminal(&self) -> Option<OwnedFd> {
        self.stream.is_terminal().then(|| self.source.try_clone())?.ok()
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

    /// Starts a process that passes the output on from here. A child of the command lives on and
    /// holds the stream, and it would die of SIGPIPE once this process exits.
    fn hand_over(self, late_mark: Option<PathBuf>) -> io::Result<()> {
        let start = |relay: &mut Command| {
            relay.stdin(self.source.try_clone()?).stdout(self.stream.try_clone_to_owned()?);
            relay.stderr(Stdio::null()).current_dir("/").process_group(0).spawn().map(drop)
        };
        let own = processes::own_executable().map(Command::new);
        if own.is_some_and(|mut ask| start(ask.arg(RELAY).args(&late_mark)).is_ok()) {
            return Ok(());
        }
        // `cat` cannot tell whether more output comes, so assume that it does.
        let _ = late_mark.as_deref().map(files::open_or_create);
        start(&mut Command::new("cat")).or_else(|_| start(&mut Command::new("/bin/cat")))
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
