//! All of the project's `unsafe`: the few system calls that have no safe wrapper.
//!
//! Signals are handled here rather than by signal-hook, which cannot give a signal back its
//! earlier action. Job control needs that, as does leaving an ignored signal ignored.

use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;
use std::{io, mem, ptr};

use rustix::event::{self, FdSetElement, FdSetIter, Timespec};

use super::waker;

/// A bit for each signal that was caught and not yet taken.
pub static CAUGHT: AtomicU64 = AtomicU64::new(0);
/// A bit for each signal that was ever caught.
pub static EVER_CAUGHT: AtomicU64 = AtomicU64::new(0);
/// Runs before the process dies of a signal that has [`Action::clean_up_and_die`]. It must not
/// allocate or wait for a lock.
pub static CLEAN_UP: OnceLock<fn()> = OnceLock::new();
pub static STDOUT_WAS_CLOSED: AtomicBool = AtomicBool::new(false);
static SIGPIPE_WAS_IGNORED: AtomicBool = AtomicBool::new(false);

/// The `si_code` of a SIGIO that announces room for output, on Linux.
const POLL_OUT: i32 = 2;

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

    pub fn system_default() -> Self {
        Self::with_handler(libc::SIG_DFL, 0)
    }

    pub fn ignore() -> Self {
        Self::with_handler(libc::SIG_IGN, 0)
    }

    /// Notes the signal in [`CAUGHT`] and wakes the main thread.
    pub fn catch() -> Self {
        extern "C" fn handler(signal: i32, info: &libc::siginfo_t, _: *mut libc::c_void) {
            // A terminal also sends SIGIO when it has room for output again.
            if cfg!(target_os = "linux") && signal == libc::SIGIO && info.si_code == POLL_OUT {
                return;
            }
            EVER_CAUGHT.fetch_or(1 << signal, SeqCst);
            CAUGHT.fetch_or(1 << signal, SeqCst);
            waker::wake();
        }
        Self::with_handler(handler as *const () as usize, libc::SA_SIGINFO | libc::SA_RESTART)
    }

    /// Runs [`CLEAN_UP`] inside the handler, and then dies of the signal. After a crash or
    /// `abort`, the main thread would never get to look at [`CAUGHT`].
    pub fn clean_up_and_die() -> Self {
        extern "C" fn handler(signal: i32) {
            if let Some(clean_up) = CLEAN_UP.get() {
                clean_up();
            }
            Action::system_default().install(signal);
            raise(signal);
        }
        Self::with_handler(handler as *const () as usize, libc::SA_ONSTACK)
    }

    /// Returns the action that a signal has now.
    pub fn current(signal: i32) -> Self {
        Self::exchange(signal, ptr::null())
    }

    pub fn ignores(&self) -> bool {
        self.0.sa_sigaction == libc::SIG_IGN
    }

    /// Makes this the signal's action, and returns the action that it replaces.
    pub fn install(&self, signal: i32) -> Self {
        Self::exchange(signal, &self.0)
    }

    fn exchange(signal: i32, new: *const libc::sigaction) -> Self {
        let mut old = Self::system_default();
        // SAFETY: `new` is null or a live `Action`. Our handlers only touch atomics and make
        // system calls that are allowed in a handler.
        unsafe { libc::sigaction(signal, new, &mut old.0) };
        old
    }
}

/// Sends a signal to this thread, and returns after its action has been taken.
pub fn raise(signal: i32) {
    // SAFETY: takes no pointers.
    unsafe { libc::raise(signal) };
}

/// Blocks or unblocks signals for this thread, and returns the mask that it had before.
fn change_mask(how: i32, signals: &[i32]) -> libc::sigset_t {
    // SAFETY: both sets are initialised, and live through the calls that fill them.
    unsafe {
        let (mut set, mut before) = (mem::zeroed(), mem::zeroed());
        libc::sigemptyset(&mut set);
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        libc::pthread_sigmask(how, &set, &mut before);
        before
    }
}

pub fn block(signals: &[i32]) {
    change_mask(libc::SIG_BLOCK, signals);
}

pub fn unblock(signals: &[i32]) {
    change_mask(libc::SIG_UNBLOCK, signals);
}

pub fn while_blocking<T>(signal: i32, work: impl FnOnce() -> T) -> T {
    let before = change_mask(libc::SIG_BLOCK, &[signal]);
    let result = work();
    // SAFETY: `before` was filled by `pthread_sigmask`.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut()) };
    result
}

/// Returns the session of a process (0 means this one), or `None` if there is no such process.
/// rustix's wrapper assumes that the result is never 0, which it is in some containers.
pub fn session_of(pid: i32) -> Option<i32> {
    // SAFETY: takes no pointers.
    Some(unsafe { libc::getsid(pid) }).filter(|&session| session >= 0)
}

/// Returns the process group of a process, or `None` if there is no such process. It does not use
/// rustix for the same reason as [`session_of`].
pub fn group_of(pid: i32) -> Option<i32> {
    // SAFETY: takes no pointers.
    Some(unsafe { libc::getpgid(pid) }).filter(|&group| group >= 0)
}

/// Makes the command start in a session of its own, in which `/dev/tty` cannot be opened.
pub fn without_terminal(command: &mut Command) -> &mut Command {
    // SAFETY: `setsid` may be called between `fork` and `exec`.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) }
}

/// If our caller ignores SIGPIPE, as systemd does, so will the command. The standard library resets it.
pub fn inherit_sigpipe(command: &mut Command) {
    let ignore = || {
        Action::ignore().install(libc::SIGPIPE);
        Ok(())
    };
    if SIGPIPE_WAS_IGNORED.load(SeqCst) {
        // SAFETY: `sigaction` may be called between `fork` and `exec`.
        unsafe { command.pre_exec(ignore) };
    }
}

/// Makes glibc look up host names only in `/etc/hosts` and DNS, which are built into it. Any other
/// source is a module, and loading one crashes a static binary.
pub fn resolve_names_without_modules() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            fn __nss_configure_lookup(
                database: *const libc::c_char,
                sources: *const libc::c_char,
            ) -> i32;
        }
        // SAFETY: both are C strings that live for ever.
        unsafe { __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr()) };
    }
}

/// Returns a copy of an inherited descriptor, or `None` if that is not open.
pub fn duplicate(descriptor: i32) -> Option<std::fs::File> {
    const LOWEST: i32 = 3;
    // SAFETY: `fcntl` takes no pointers here, and the new descriptor belongs to nobody else.
    unsafe {
        let copy = libc::fcntl(descriptor, libc::F_DUPFD_CLOEXEC, LOWEST);
        (copy >= 0).then(|| std::os::fd::FromRawFd::from_raw_fd(copy))
    }
}

/// Says whether this process's group is the one that the terminal sends its keys to.
pub fn owns_terminal(terminal: BorrowedFd) -> bool {
    // SAFETY: takes no pointers. As with `session_of`, either result may be 0.
    unsafe { libc::tcgetpgrp(terminal.as_raw_fd()) == libc::getpgrp() }
}

/// Returns the group that the terminal sends its keys to, if it is this process's terminal.
pub fn foreground_group(terminal: BorrowedFd) -> Option<i32> {
    // SAFETY: takes no pointers.
    Some(unsafe { libc::tcgetpgrp(terminal.as_raw_fd()) }).filter(|&group| group >= 0)
}

/// Tells the system to send SIGIO whenever input arrives at a terminal, until that is closed.
pub fn signal_on_input(terminal: BorrowedFd) -> io::Result<()> {
    let set = |command, value: i32| {
        // SAFETY: these commands take a number, and no pointer.
        match unsafe { libc::fcntl(terminal.as_raw_fd(), command, value) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    };
    if cfg!(target_os = "linux") {
        const F_SETSIG: i32 = 10;
        // Without an owner the whole job would get the signal, and on Linux die of it. Naming the
        // signal makes it say why it was sent.
        set(libc::F_SETOWN, std::process::id() as i32)?;
        set(F_SETSIG, libc::SIGIO)?;
    }
    set(libc::F_SETFL, libc::O_ASYNC)
}

/// In packet mode, each read of our end of a pseudo-terminal starts with a status byte.
pub fn set_packet_mode(terminal: BorrowedFd, is_on: bool) -> io::Result<()> {
    let flag = libc::c_int::from(is_on);
    // SAFETY: TIOCPKT reads one `int`.
    match unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCPKT as _, &flag) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Sets `EXTPROC` on a pseudo-terminal. On macOS, `tcsetattr` leaves that mode as it is.
#[cfg(target_os = "macos")]
pub fn set_external_processing(terminal: BorrowedFd) -> io::Result<()> {
    let flag: libc::c_int = 1;
    // SAFETY: TIOCEXT reads one `int`.
    match unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCEXT as _, &flag) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Waits until a descriptor can be read, and says which ones can. None can if the time has passed
/// or a signal has arrived.
pub fn wait_readable<const N: usize>(
    fds: [Option<BorrowedFd>; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let ready = select(&fds.into_iter().flatten().collect::<Vec<_>>(), None, timeout)?;
    Ok(fds.map(|fd| fd.is_some_and(|fd| ready.contains(&fd.as_raw_fd()))))
}

/// Waits until one of `readers` can be read or `writer` can be written, and returns those that
/// are ready. Every wait uses `select`: macOS's poll(2) says that it does not support devices.
pub fn select(
    readers: &[BorrowedFd],
    writer: Option<BorrowedFd>,
    timeout: Option<Duration>,
) -> io::Result<Vec<i32>> {
    const DAY: Duration = Duration::from_secs(86_400);
    let bound = readers.iter().chain(&writer).map(|fd| fd.as_raw_fd() + 1).max().unwrap_or(0);
    let [mut read_set, mut write_set] = [readers, writer.as_slice()].map(|fds| {
        let mut set = vec![FdSetElement::default(); event::fd_set_num_elements(fds.len(), bound)];
        fds.iter().for_each(|fd| event::fd_set_insert(&mut set, fd.as_raw_fd()));
        set
    });
    let timeout = timeout.and_then(|time| Timespec::try_from(time.min(DAY)).ok());
    // SAFETY: the sets hold only descriptors that are borrowed for this call.
    let result = unsafe {
        event::select(bound, Some(&mut read_set), Some(&mut write_set), None, timeout.as_ref())
    };
    match result {
        Ok(_) => Ok(FdSetIter::new(&read_set).chain(FdSetIter::new(&write_set)).collect()),
        Err(rustix::io::Errno::INTR) => Ok(Vec::new()),
        Err(error) => Err(error.into()),
    }
}

/// Returns the device number of the real terminal behind `/dev/tty`. Only Linux can tell.
pub fn terminal_device(terminal: BorrowedFd) -> Option<u32> {
    #[cfg(target_os = "linux")]
    {
        let mut device: libc::c_uint = 0;
        // SAFETY: TIOCGDEV writes one `unsigned int`.
        let result = unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCGDEV, &mut device) };
        (result == 0).then_some(device)
    }
    #[cfg(not(target_os = "linux"))]
    {
        let _ = terminal;
        None
    }
}

/// Takes an exclusive lock on one byte of a file if it is free, and says whether it was. The lock
/// belongs to this open file, so closing another descriptor for the file does not release it.
pub fn try_lock_byte(file: BorrowedFd, offset: u64) -> io::Result<bool> {
    #[cfg(target_os = "linux")]
    {
        // SAFETY: all zeroes are a valid `flock`.
        let mut range: libc::flock = unsafe { mem::zeroed() };
        (range.l_type, range.l_start, range.l_len) = (libc::F_WRLCK as _, offset as _, 1);
        // SAFETY: `range` lives through the call.
        if unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &range) } == 0 {
            return Ok(true);
        }
        let error = io::Error::last_os_error();
        if error.kind() == io::ErrorKind::WouldBlock { Ok(false) } else { Err(error) }
    }
    #[cfg(not(target_os = "linux"))]
    {
        let _ = (file, offset);
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Says whether [`unread_input`] is allowed. Many Linux systems switch it off.
pub fn can_unread_input(terminal: BorrowedFd) -> bool {
    // SAFETY: the kernel checks the permission first, and then refuses the null pointer.
    unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCSTI, ptr::null::<u8>()) };
    io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT)
}

/// Puts a byte that was read from the terminal back at the end of its input.
pub fn unread_input(terminal: BorrowedFd, byte: u8) {
    // SAFETY: TIOCSTI reads one byte.
    unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCSTI, &byte) };
}

/// Returns how many seconds local time is ahead of UTC at a moment, given in seconds since 1970.
pub fn local_offset(moment: i64) -> i64 {
    // SAFETY: all zeroes are a valid `tm`, and both pointers are valid during the call. Nothing in
    // this program changes `TZ`, which the call reads.
    unsafe {
        let mut local: libc::tm = mem::zeroed();
        libc::localtime_r(&moment, &mut local);
        local.tm_gmtoff
    }
}

/// Rust's runtime puts `/dev/null` in place of a closed stdout, where an answer would be lost
/// without a word. It also ignores SIGPIPE, whatever the caller has set. This runs before it does.
#[used]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
static NOTE_INHERITED_STATE: extern "C" fn() = {
    extern "C" fn note() {
        // SAFETY: takes no pointers, and changes nothing.
        STDOUT_WAS_CLOSED.store(unsafe { libc::fcntl(1, libc::F_GETFD) } < 0, SeqCst);
        SIGPIPE_WAS_IGNORED.store(Action::current(libc::SIGPIPE).ignores(), SeqCst);
    }
    note
};

// Where the binary is not static, loading libgcc_s would be a tenth of a headless call.
#[cfg(all(target_os = "linux", target_env = "gnu", not(target_feature = "crt-static")))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
unsafe extern "C" {}
