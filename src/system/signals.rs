//! Catching signals for a while, and then dying or stopping as if they had not been caught.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

pub use libc::{
    SIGCHLD, SIGCONT, SIGINT, SIGIO, SIGKILL, SIGQUIT, SIGTERM, SIGTSTP, SIGTTIN, SIGTTOU, SIGUSR1,
    SIGUSR2, SIGWINCH,
};
use rustix::process::{self, Resource, Rlimit, Signal};

use super::ffi::{self, Action, CAUGHT};
pub use super::ffi::{owns_terminal, while_blocking};
use super::waker;
use crate::error::{Error, Result};

/// The signals with which people and programs ask a process to end.
pub const FATAL: [i32; 10] = [
    SIGINT,
    SIGQUIT,
    SIGTERM,
    libc::SIGHUP,
    SIGUSR1,
    SIGUSR2,
    libc::SIGALRM,
    libc::SIGVTALRM,
    libc::SIGXCPU,
    libc::SIGPROF,
];

/// Returns all other signals that end a process and can be caught. Rust calls `abort` when it runs
/// out of memory, so SIGABRT covers that too.
fn crash_signals() -> Vec<i32> {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP, SIGXFSZ};
    let mut signals = vec![SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP, SIGXFSZ];
    #[cfg(target_os = "linux")]
    {
        signals.extend([libc::SIGIO, libc::SIGPWR, libc::SIGSTKFLT]);
        signals.extend(libc::SIGRTMIN()..=libc::SIGRTMAX());
    }
    #[cfg(target_os = "macos")]
    signals.push(libc::SIGEMT);
    signals
}

static LIVE_GUARDS: AtomicUsize = AtomicUsize::new(0);

/// Replaces the actions of some signals until it is dropped.
pub struct SignalGuard {
    replaced: Vec<(i32, Action)>,
}

impl SignalGuard {
    /// Catches the [`FATAL`] signals and these others, for [`take`] and [`check`].
    pub fn start(others: &[i32]) -> Result<Self> {
        waker::fd()?;
        let guard = Self::install(FATAL.iter().chain(others).copied(), &Action::catch());
        // A blocked signal is inherited across `exec`, and these are needed to make progress.
        ffi::unblock(others);
        Ok(guard)
    }

    /// Makes a crash call `clean_up` before the process dies. That happens in a signal handler.
    pub fn on_crash(clean_up: fn()) -> Self {
        let _ = ffi::CLEAN_UP.set(clean_up);
        Self::install(crash_signals(), &Action::clean_up_and_die())
    }

    /// A signal that the caller ignores, as under `nohup` or `trap '' INT`, stays ignored. SIGCHLD
    /// and SIGIO are the exceptions, because an exit status or a key would go unnoticed.
    fn install(signals: impl IntoIterator<Item = i32>, action: &Action) -> Self {
        LIVE_GUARDS.fetch_add(1, SeqCst);
        let is_wanted = |&signal: &i32| matches!(signal, SIGCHLD | SIGIO) || !is_ignored(signal);
        let wanted = signals.into_iter().filter(is_wanted);
        Self { replaced: wanted.map(|signal| (signal, action.install(signal))).collect() }
    }
}

impl Drop for SignalGuard {
    fn drop(&mut self) {
        LIVE_GUARDS.fetch_sub(1, SeqCst);
        for (signal, earlier) in &self.replaced {
            earlier.install(*signal);
            // A signal that came too late to be taken must not be lost.
            if FATAL.contains(signal) && take(*signal) {
                ffi::raise(*signal);
            }
        }
    }
}

/// Says whether Ctrl-C would now be noted for [`check`] instead of ending the process.
pub fn are_caught() -> bool {
    LIVE_GUARDS.load(SeqCst) > 0
}

/// Says whether this signal was caught since it was last taken.
pub fn take(signal: i32) -> bool {
    let bit = 1 << signal;
    CAUGHT.fetch_and(!bit, SeqCst) & bit != 0
}

/// Says whether a fatal signal waits to be taken.
pub fn is_fatal_pending() -> bool {
    FATAL.iter().any(|signal| CAUGHT.load(SeqCst) & 1 << signal != 0)
}

/// Turns a caught fatal signal into an error, which restores everything on its way up to `main`.
pub fn check() -> Result<()> {
    match FATAL.into_iter().find(|&signal| take(signal)) {
        Some(signal) => Err(Error::signal(signal)),
        None => Ok(()),
    }
}

/// Does what Ctrl-C does, for a terminal that sends it as an escape sequence.
pub fn interrupt_job() {
    let _ = process::kill_current_process_group(Signal::INT);
}

/// Returns the signal if it asks a process to end. Programs such as `dd` give USR1 and USR2 other
/// meanings.
pub fn as_interruption(signal: i32) -> Option<i32> {
    (FATAL.contains(&signal) && !matches!(signal, SIGUSR1 | SIGUSR2)).then_some(signal)
}

pub fn was_ever_interrupted() -> bool {
    let mut interruptions = FATAL.into_iter().filter_map(as_interruption);
    interruptions.any(|signal| ffi::EVER_CAUGHT.load(SeqCst) & 1 << signal != 0)
}

/// Ignores a signal, in this process and in those that it starts.
pub fn ignore(signal: i32) {
    Action::ignore().install(signal);
}

pub fn is_ignored(signal: i32) -> bool {
    Action::current(signal).ignores()
}

/// Makes a write past `ulimit -f` fail like one to a full disk, instead of killing the process.
pub fn survive_file_size_limit() {
    if !is_ignored(libc::SIGXFSZ) {
        Action::catch().install(libc::SIGXFSZ);
    }
}

/// Does what Ctrl-Z does at a terminal that is not in raw mode.
pub fn suspend_job() {
    with_default_stop(|| _ = process::kill_current_process_group(Signal::TSTP));
}

/// Stops this process until it is continued.
pub fn stop() {
    with_default_stop(|| ffi::raise(SIGTSTP));
}

/// Stopping uses SIGTSTP and not SIGSTOP, because the system discards a SIGTSTP where no shell
/// could continue the process.
fn with_default_stop(send: impl FnOnce()) {
    let earlier = Action::system_default().install(SIGTSTP);
    send();
    earlier.install(SIGTSTP);
}

pub fn can_stop() -> bool {
    !is_ignored(SIGTSTP)
}

/// Ends the process by this signal. It returns only if the signal cannot kill, which is so for a
/// container's first process.
pub fn die_of(signal: i32) {
    forbid_core_dump();
    Action::system_default().install(signal);
    ffi::raise(signal);
}

/// Our core dump would be of no use, and could overwrite that of the command that crashed.
pub fn forbid_core_dump() {
    let _ = process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
}
