//! Runs the command of `ask run` or `ask step` as if nothing stood between it and its caller.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};

use crate::error::{Context, Error, Exit, Failure, Result};
use crate::system::signals::{
    self, FATAL, SIGCHLD, SIGINT, SIGQUIT, SIGWINCH, Sender, SignalGuard,
};
use crate::system::{wait_readable, waker};
use crate::text::quoted;

/// A command line as the script gave it; never empty.
#[derive(Clone, Copy)]
pub struct CommandLine<'a> {
    pub program: &'a OsStr,
    pub arguments: &'a [OsString],
}

impl<'a> CommandLine<'a> {
    pub fn new(words: &'a [OsString]) -> Result<Self> {
        let (program, arguments) =
            words.split_first().ok_or_else(|| Error::invalid("there is no command to run"))?;
        Ok(Self { program, arguments })
    }

    /// As in a shell, an executable text file without a `#!` line is run by `sh`.
    pub fn command(self) -> Command {
        let mut command = match self.path().filter(|path| lacks_interpreter(path)) {
            Some(script) => {
                let mut shell = Command::new(super::helper::SHELL);
                shell.arg(script);
                shell
            }
            None => Command::new(self.program),
        };
        command.args(self.arguments);
        command
    }

    /// The file that the program's name stands for.
    pub fn path(self) -> Option<PathBuf> {
        let runs = |path: &PathBuf| {
            path.metadata()
                .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
        };
        if self.program.as_bytes().contains(&b'/') {
            return Some(self.program.into()).filter(runs);
        }
        let folders = std::env::var_os("PATH")?;
        std::env::split_paths(&folders).map(|folder| folder.join(self.program)).find(runs)
    }

    /// Why it did not start, with the shell's 127 or 126.
    pub fn start_error(self, error: io::Error) -> Error {
        let program = quoted(self.program.as_bytes());
        let doing = format_args!("run {program}");
        match error.kind() {
            io::ErrorKind::NotFound => Error::io(Failure::NotFound, doing, error)
                .hint("check its spelling, PATH, and the #! line if it is a script"),
            _ => Error::io(Failure::NotExecutable, doing, error)
                .hint("it must be a program, or a script made executable with chmod +x"),
        }
    }
}

fn lacks_interpreter(path: &Path) -> bool {
    let mut start = [0; 80];
    let size = File::open(path).and_then(|mut file| io::Read::read(&mut file, &mut start));
    size.is_ok_and(|size| !start.starts_with(b"#!") && !start[..size].contains(&0))
}

pub struct Ending {
    pub exit: Exit,
    /// Whether we were told to end while the command ran, however it took that.
    pub interrupted: bool,
}

/// Catches signals from before the child starts, so that none falls between.
pub struct Supervisor {
    _signals: SignalGuard,
}

impl Supervisor {
    pub fn new() -> Result<Self> {
        Ok(Self { _signals: SignalGuard::start(&[SIGCHLD, SIGWINCH])? })
    }

    /// Waits for the child and passes on its signals. `resized` says whether the child has a
    /// terminal of its own that has now been given the new size.
    pub fn wait(&self, child: &mut Child, resized: impl Fn() -> bool) -> Result<Ending> {
        let waker = waker::fd()?;
        let mut interrupted = false;
        loop {
            waker::reset();
            let status = child.try_wait().or_failed("wait for the command")?;
            let pass_on = |signal| {
                if let (None, Some(signal)) = (status, Signal::from_named_raw(signal)) {
                    let _ = kill_process(Pid::from_child(child), signal);
                }
            };
            for signal in FATAL {
                let Some(sender) = signals::take(signal) else { continue };
                interrupted |= !matches!(signal, libc::SIGUSR1 | libc::SIGUSR2);
                if !reached_whole_job(signal, sender) {
                    pass_on(signal);
                }
            }
            if signals::take(SIGWINCH).is_some() && resized() {
                pass_on(SIGWINCH);
            }
            if let Some(status) = status {
                return Ok(Ending { exit: status.into(), interrupted });
            }
            wait_readable([Some(waker)], None).or_failed("wait for the command")?;
        }
    }
}

/// The terminal sends Ctrl-C to the child too, and to Terraform a second one means "abort now".
fn reached_whole_job(signal: i32, sender: Sender) -> bool {
    matches!(signal, SIGINT | SIGQUIT)
        && sender == Sender::MaybeTerminal
        && File::open("/dev/tty").is_ok_and(|terminal| signals::owns_terminal(terminal.as_fd()))
}
