//! Catching signals for a while, and dying or stopping as if they had not been caught.

use std::sync::atomic::Ordering::SeqCst;

pub use libc::{SIGCHLD, SIGCONT, SIGINT, SIGQUIT, SIGTSTP, SIGTTOU, SIGWINCH};
use rustix::process::{self, Resource, Rlimit, Signal};

use super::ffi::{self, Action, CAUGHT, SENT_BY_PROCESS};
pub use super::ffi::{owns_terminal, while_blocking};
use super::waker;
use crate::error::{Error, Result};

/// The signals that end a process unless it catches them.
pub const FATAL: [i32; 10] = [
    SIGINT,
    SIGQUIT,
    libc::SIGTERM,
    libc::SIGHUP,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGALRM,
    libc::SIGVTALRM,
    libc::SIGXCPU,
    libc::SIGABRT,
];

/// While this lives, signals are noted and ring the waker instead of taking their action.
pub struct SignalGuard(Vec<(i32, Action)>);

impl SignalGuard {
    /// Catches the fatal signals and these others. One that the caller ignores (`nohup`,
    /// `trap '' INT`) stays ignored, also for children; but a child's end must be heard.
    pub fn start(others: &[i32]) -> Result<Self> {
        waker::fd()?;
        let signals = FATAL.iter().chain(others).copied();
        let wanted = signals.filter(|&signal| signal == SIGCHLD || !Action::is_ignored(signal));
        Ok(Self(wanted.map(|signal| (signal, Action::of_catching().install(signal))).collect()))
    }
}

impl Drop for SignalGuard {
    fn drop(&mut self) {
        for (signal, earlier) in &self.0 {
            earlier.install(*signal);
            // A signal that came too late to be taken must not be lost.
            if FATAL.contains(signal) && take(*signal).is_some() {
                ffi::raise(*signal);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sender {
    Process,
    MaybeTerminal,
}

/// Whether this signal was caught since it was last taken.
pub fn take(signal: i32) -> Option<Sender> {
    let bit = 1 << signal;
    (CAUGHT.fetch_and(!bit, SeqCst) & bit != 0).then(|| {
        let by_process = SENT_BY_PROCESS.fetch_and(!bit, SeqCst) & bit != 0;
        if by_process { Sender::Process } else { Sender::MaybeTerminal }
    })
}

/// A caught fatal signal as an error, which unwinds to `main` and restores all on its way.
pub fn check() -> Result<()> {
    match FATAL.into_iter().find(|&signal| take(signal).is_some()) {
        Some(signal) => Err(Error::signal(signal)),
        None => Ok(()),
    }
}

/// Makes a write past `ulimit -f` fail like one to a full disk, rather than kill.
pub fn survive_file_size_limit() {
    if !Action::is_ignored(libc::SIGXFSZ) {
        Action::of_catching().install(libc::SIGXFSZ);
    }
}

/// Does what Ctrl-Z does at a terminal that is not raw.
pub fn suspend_job() {
    stopping(|| _ = process::kill_current_process_group(Signal::TSTP));
}

/// Stops until continued.
pub fn stop() {
    stopping(|| ffi::raise(SIGTSTP));
}

/// Not SIGSTOP: where no shell could continue us, the system discards a SIGTSTP.
fn stopping(send: impl FnOnce()) {
    let earlier = Action::of_default().install(SIGTSTP);
    send();
    earlier.install(SIGTSTP);
}

pub fn can_stop() -> bool {
    !Action::is_ignored(SIGTSTP)
}

/// Returns only if the signal cannot kill, as is so for a container's first process.
pub fn die_of(signal: i32) {
    // Our core would be of no use, and could overwrite the one of the command that crashed.
    let _ = process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    Action::of_default().install(signal);
    ffi::raise(signal);
}
