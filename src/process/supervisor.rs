//! Waits for the command of `ask run` or `ask step`, as if nothing stood between it and its caller.

use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::group_probe::GroupProbe;
use crate::error::{Context, Exit, Result};
use crate::system::processes;
use crate::system::signals::{
    self, FATAL, SIGCHLD, SIGCONT, SIGINT, SIGQUIT, SIGTSTP, SIGWINCH, SignalGuard,
};
use crate::system::wakeups::Wakeups;

/// After Ctrl-Z, an editor or a pager gets this long to put the screen back before we stop too.
const STOP_DELAY: Duration = Duration::from_millis(60);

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

    /// Is called before this process stops, as after Ctrl-Z.
    fn stop(&mut self) {}

    /// Is called when it goes on again.
    fn resume(&mut self) {}
}

/// Waits for a command and passes signals on to it. Create it before starting the command, so that
/// no signal is missed in between.
pub struct Supervisor {
    _signals: SignalGuard,
}

impl Supervisor {
    pub fn new() -> Result<Self> {
        Ok(Self { _signals: SignalGuard::start(&[SIGCHLD, SIGWINCH, SIGTSTP, SIGCONT])? })
    }

    pub fn wait(&self, child: &mut Child, companions: &mut [&mut dyn Companion]) -> Result<Ending> {
        let mut probe = cfg!(target_os = "macos").then(GroupProbe::start);
        let (mut interrupted, mut stop_at) = (false, None);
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
            if let Some(status) = status {
                return Ok(Ending { exit: exit_of(status), interrupted });
            }
            // The command decides whether Ctrl-Z stops the job, and this process follows.
            if has_been_suspended(child) {
                stop_at = Some(Instant::now() + STOP_DELAY);
            } else if stop_at.take_if(|moment| *moment <= Instant::now()).is_some() {
                companions.iter_mut().for_each(|companion| companion.stop());
                signals::stop();
            }
            if signals::take(SIGCONT) {
                stop_at = None;
                companions.iter_mut().for_each(|companion| companion.resume());
            }
            companions.iter_mut().for_each(|companion| companion.poll());
            let mut wakeups = Wakeups::default();
            wakeups.at(stop_at);
            companions.iter().for_each(|companion| companion.add_wakeups(&mut wakeups));
            wakeups.wait()?;
        }
    }
}

/// Says, once, that the command has stopped because of Ctrl-Z.
fn has_been_suspended(child: &Child) -> bool {
    let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG;
    let status = waitid(WaitId::Pid(Pid::from_child(child)), options).ok().flatten();
    status.and_then(|status| status.stopping_signal()) == Some(SIGTSTP)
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
