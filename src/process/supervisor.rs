//! Waits for the command of `ask run` or `ask step`, as if nothing stood between it and its caller.

use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};

use super::group_probe::GroupProbe;
use crate::error::{Context, Exit, Result};
use crate::system::processes;
use crate::system::signals::{self, FATAL, SIGCHLD, SIGINT, SIGQUIT, SIGWINCH, SignalGuard};
use crate::system::wakeups::Wakeups;

/// How a command has ended.
pub struct Ending {
    pub exit: Exit,
    /// This process was told to end while the command ran, whatever the command made of that.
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

/// Waits for a command and passes signals on to it. Create it before starting the command, so that
/// no signal is missed in between.
pub struct Supervisor {
    _signals: SignalGuard,
}

impl Supervisor {
    pub fn new() -> Result<Self> {
        Ok(Self { _signals: SignalGuard::start(&[SIGCHLD, SIGWINCH])? })
    }

    pub fn wait(&self, child: &mut Child, companion: &mut dyn Companion) -> Result<Ending> {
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
                return Ok(Ending { exit: exit_of(status), interrupted });
            }
            companion.poll();
            let mut wakeups = Wakeups::default();
            companion.add_wakeups(&mut wakeups);
            wakeups.wait()?;
        }
    }
}

pub fn exit_of(status: ExitStatus) -> Exit {
    match status.code() {
        Some(code) => Exit::Code(code as u8),
        None => Exit::Signal(status.signal().unwrap_or(signals::SIGKILL)),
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
