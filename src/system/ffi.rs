//! All of the project's `unsafe`: the few system calls that have no safe wrapper.
//!
//! Signals are handled here rather than by signal-hook, which cannot give a signal back its
//! earlier action. Job control needs that, as does leaving an ignored signal ignored.

use std::os::fd::{AsRawFd, BorrowedFd};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::Duration;
use std::{io, mem, ptr};

use rustix::event::{self, FdSetElement, FdSetIter, Timespec};

use super::waker;

/// A bit for each signal that was caught and not yet taken.
pub static CAUGHT: AtomicU64 = AtomicU64::new(0);
/// A bit for each caught signal that is known to come from `kill` and not from the terminal.
pub static SENT_BY_PROCESS: AtomicU64 = AtomicU64::new(0);
pub static STDOUT_WAS_CLOSED: AtomicBool = AtomicBool::new(false);

/// What a process does on a signal.
pub struct Action(libc::sigaction);

impl Action {
    fn with_handler(handler: libc::sighandler_t, flags: i32) -> Self {
        // SAFETY: all zeroes are a valid `sigaction`, with an empty mask.
        let mut action: libc::sigaction = unsafe { mem::zeroed() };
        action.sa_sigaction = handler;
        action.sa_flags = flags;
        Self(action)
    }

    pub fn of_default() -> Self {
        Self::with_handler(libc::SIG_DFL, 0)
    }

    /// Notes the signal in [`CAUGHT`] and rings the waker.
    pub fn of_catching() -> Self {
        extern "C" fn catch(signal: i32, info: &libc::siginfo_t, _: *mut libc::c_void) {
            // Only Linux tells the two apart reliably.
            if cfg!(target_os = "linux") && info.si_code <= 0 {
                SENT_BY_PROCESS.fetch_or(1 << signal, SeqCst);
            }
            CAUGHT.fetch_or(1 << signal, SeqCst);
            waker::wake();
        }
        Self::with_handler(catch as *const () as usize, libc::SA_SIGINFO | libc::SA_RESTART)
    }

    pub fn is_ignored(signal: i32) -> bool {
        Self::exchange(signal, ptr::null()).0.sa_sigaction == libc::SIG_IGN
    }

    /// Returns the action that it replaces.
    pub fn install(&self, signal: i32) -> Self {
        Self::exchange(signal, &self.0)
    }

    fn exchange(signal: i32, new: *const libc::sigaction) -> Self {
        let mut old = Self::of_default();
        // SAFETY: `new` is null or a live `Action`. Our only handler touches atomics and writes
        // one byte to a socket, which is allowed in a handler.
        unsafe { libc::sigaction(signal, new, &mut old.0) };
        old
    }
}

/// Sends a signal to this thread, and returns after its action has been taken.
pub fn raise(signal: i32) {
    // SAFETY: takes no pointers.
    unsafe { libc::raise(signal) };
}

pub fn while_blocking<T>(signal: i32, work: impl FnOnce() -> T) -> T {
    // SAFETY: both sets are initialised, and live through the calls that fill them.
    let before = unsafe {
        let (mut set, mut before) = (mem::zeroed(), mem::zeroed());
        libc::sigemptyset(&mut set);
        libc::sigaddset(&mut set, signal);
        libc::pthread_sigmask(libc::SIG_BLOCK, &set, &mut before);
        before
    };
    let result = work();
    // SAFETY: `before` was filled above.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut()) };
    result
}

/// The session of a process (0 for this one), or `None` if there is no such process.
/// rustix's wrapper assumes that the result is never 0, which it is in some containers.
pub fn session_of(pid: i32) -> Option<i32> {
    // SAFETY: takes no pointers.
    Some(unsafe { libc::getsid(pid) }).filter(|&session| session >= 0)
}

/// Whether this process's group is the one that the terminal sends its keys to.
pub fn owns_terminal(terminal: BorrowedFd) -> bool {
    // SAFETY: takes no pointers. As with `session_of`, either result may be 0.
    unsafe { libc::tcgetpgrp(terminal.as_raw_fd()) == libc::getpgrp() }
}

/// Says which descriptors can be read; none after the time given, or after a signal.
/// This is `select`, since macOS cannot `poll` a terminal.
pub fn wait_readable<const N: usize>(
    fds: [Option<BorrowedFd>; N],
    longest: Option<Duration>,
) -> io::Result<[bool; N]> {
    const DAY: Duration = Duration::from_secs(86_400);
    let numbers = fds.map(|fd| fd.map(|fd| fd.as_raw_fd()));
    let bound = numbers.iter().flatten().max().map_or(0, |highest| highest + 1);
    let mut set = vec![FdSetElement::default(); event::fd_set_num_elements(N, bound)];
    numbers.iter().flatten().for_each(|&fd| event::fd_set_insert(&mut set, fd));
    let longest = longest.and_then(|time| Timespec::try_from(time.min(DAY)).ok());
    // SAFETY: the set holds only descriptors that are borrowed for this call.
    match unsafe { event::select(bound, Some(&mut set), None, None, longest.as_ref()) } {
        Ok(_) => Ok(numbers.map(|fd| FdSetIter::new(&set).any(|ready| Some(ready) == fd))),
        Err(rustix::io::Errno::INTR) => Ok([false; N]),
        Err(error) => Err(error.into()),
    }
}

/// Rust's runtime puts `/dev/null` in place of a closed stdout, where an answer would be lost
/// without a word. This runs before it does.
#[used]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
static NOTE_CLOSED_STDOUT: extern "C" fn() = {
    extern "C" fn note() {
        // SAFETY: takes no pointers, and changes nothing.
        STDOUT_WAS_CLOSED.store(unsafe { libc::fcntl(1, libc::F_GETFD) } < 0, SeqCst);
    }
    note
};

// Where the binary is not static, loading libgcc_s would be a tenth of a headless call.
#[cfg(all(target_os = "linux", target_env = "gnu", not(target_feature = "crt-static")))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
unsafe extern "C" {}
