//! Runs the command of `ask run` or `ask step` as if nothing stood between it and its caller.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use super::group_probe::GroupProbe;
use crate::error::{Context, Error, Exit, Failure, Result};
use crate::system::processes;
use crate::system::signals::{self, FATAL, SIGCHLD, SIGINT, SIGQUIT, SIGWINCH, SignalGuard};
use crate::system::wakeups::Wakeups;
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

/// Something that has work to do while a command runs.
pub trait Companion {
    /// Does whatever is due. It is called after every wake-up.
    fn poll(&mut self) {}

    fn add_wakeups<'a>(&'a self, _: &mut Wakeups<'a>) {}

    /// Reacts to a new window size, and says whether the command must be told of it.
    fn resize(&mut self) -> bool {
        false
    }
}

impl Companion for () {}

/// Waits for a command and passes signals on to it. Create it before starting the command, so that
/// no signal is missed in between.
pub struct Supervisor {
    _signals: SignalGuard,
}

impl Supervisor {
    pub fn new() -> Result<Self> {
        Ok(Self { _signals: SignalGuard::start(&[SIGCHLD, SIGWINCH])? })
    }

    pub fn wait(&self, child: &mut Child, companion: &mut impl Companion) -> Result<Ending> {
        let mut probe = cfg!(target_os = "macos").then(GroupProbe::start);
        let mut interrupted = false;
        loop {
            let status = child.try_wait().or_failed("wait for the command")?;
            let pass_on = |signal| {
                if status.is_none() {
                    processes::send_signal(child.id() as i32, signal);
                }
            };
            for signal in FATAL.into_iter().filter(|&signal| signals::take(signal)) {
                interrupted |= !matches!(signal, signals::SIGUSR1 | signals::SIGUSR2);
                if !reached_whole_job(signal, probe.as_mut()) {
                    pass_on(signal);
                }
            }
            if signals::take(SIGWINCH) && companion.resize() {
                pass_on(SIGWINCH);
            }
            if let Some(status) = status {
                return Ok(Ending { exit: status.into(), interrupted });
            }
            companion.poll();
            let mut wakeups = Wakeups::default();
            companion.add_wakeups(&mut wakeups);
            wakeups.wait()?;
        }
    }
}

/// Says whether the command has received this signal too. The terminal sends Ctrl-C to every
/// process of the job, and to Terraform a second one means "abort now".
fn reached_whole_job(signal: i32, probe: Option<&mut GroupProbe>) -> bool {
    let is_in_foreground =
        || File::open("/dev/tty").is_ok_and(|terminal| signals::owns_terminal(terminal.as_fd()));
    match probe {
        _ if !matches!(signal, SIGINT | SIGQUIT) => false,
        Some(probe) => probe.was_signalled(),
        None => !signals::was_interrupted_by_kill() && is_in_foreground(),
    }
}
