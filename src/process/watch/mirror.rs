//! Keeps the real terminal and a command's pseudo-terminals in step.
//!
//! The command's stdin and `/dev/tty` stay the real terminal, so most programs need nothing from
//! here. But curses programs set their modes on stdout, and a pager may read its keys from stderr.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use rustix::fs::OFlags;
use rustix::io::Errno;
use rustix::termios::{
    self, InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Termios,
};

use super::aside::Aside;
use crate::process::command_line::SHELL;
use crate::process::pty;
use crate::system::signals::{self, SIGTTOU, SIGWINCH};
use crate::system::streams::{self, Stream};
use crate::system::{ffi, processes, watchers};

/// Keys that nobody takes from the real terminal for this long are meant for a pseudo-terminal.
const UNREAD_TIME: Duration = Duration::from_millis(100);
/// A program that is still redrawing for one new size may miss the signal for the next.
const REDRAW_TIME: Duration = Duration::from_millis(40);
/// How often to look for keys while they are passed on.
const KEY_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Clone)]
pub struct PseudoTerminal {
    /// Our end. Its tap owns it, and closes it if the output cannot be passed on.
    ours: Weak<OwnedFd>,
    name: CString,
    /// The stream of ours that it stands in for.
    original: Stream,
    first_modes: Termios,
}

impl PseudoTerminal {
    /// Returns our end and the command's end too.
    pub fn open(original: Stream) -> io::Result<(Arc<OwnedFd>, OwnedFd, Self)> {
        let (ours, name) = pty::open()?;
        let ours = Arc::new(ours);
        let mut first_modes = termios::tcgetattr(original)?;
        // The bytes pass unaltered in both directions, since the real terminal processes them. With
        // that and packet mode, a change of the modes also wakes the thread that reads our end.
        first_modes.output_modes.remove(OutputModes::OPOST);
        first_modes.local_modes.insert(LocalModes::EXTPROC);
        // A shell or a prompt may have the terminal in raw mode just now.
        first_modes.local_modes.insert(LocalModes::ICANON | LocalModes::ECHO);
        let terminal = Self { ours: Arc::downgrade(&ours), name, original, first_modes };
        let theirs = pty::open_their_end(&terminal.name, OFlags::RDWR)?;
        termios::tcsetattr(&theirs, OptionalActions::Now, &terminal.first_modes)?;
        termios::tcsetwinsize(&theirs, termios::tcgetwinsize(original)?)?;
        #[cfg(target_os = "macos")]
        ffi::set_external_processing(ours.as_fd())?;
        ffi::set_packet_mode(ours.as_fd(), true)?;
        Ok((ours, theirs, terminal))
    }

    /// Returns the output in what one read of our end has returned. Its first byte is a status.
    pub fn output_in(packet: &[u8]) -> &[u8] {
        if let [0, output @ ..] = packet { output } else { &[] }
    }

    /// Returns its modes if the command has changed them.
    fn changed_modes(&self) -> Option<Termios> {
        let modes = termios::tcgetattr(self.ours.upgrade()?).ok()?;
        (!is_same(&modes, &self.first_modes)).then_some(modes)
    }

    fn has_waiting_reader(&self) -> bool {
        self.ours.strong_count() > 0
            && pty::open_their_end(&self.name, OFlags::RDONLY | OFlags::NONBLOCK)
                .is_ok_and(has_waiting_reader)
    }

    /// Gives it the size of the real terminal, and says whether that was a change.
    fn copy_size(&self, real: Option<&File>) -> Option<bool> {
        let source = real.map_or(self.original.as_fd(), File::as_fd);
        let (ours, size) = (self.ours.upgrade()?, termios::tcgetwinsize(source).ok()?);
        Some(
            termios::tcgetwinsize(&ours).ok()? != size && termios::tcsetwinsize(ours, size).is_ok(),
        )
    }
}

pub struct Mirror {
    terminals: Vec<PseudoTerminal>,
    /// This is `None` if the streams are not the terminal that our keys come from.
    real: Option<File>,
    copied: Option<CopiedModes>,
    reader: KeyReader,
    /// How many bytes nobody has taken from the real terminal, and since when.
    unread: Option<(u64, Instant)>,
    /// When the size changed, until the command has been told.
    resized: Option<Instant>,
    pub aside: Aside,
}

struct CopiedModes {
    /// The modes that the real terminal had before, and those that it has been given.
    before: Termios,
    given: Termios,
}

/// Says where the program that has changed the modes reads its keys.
#[derive(Clone, Copy, PartialEq, Eq)]
enum KeyReader {
    Unknown,
    RealTerminal,
    /// The pseudo-terminal with this index.
    Pseudo(usize),
}

impl Mirror {
    /// Returns `None` if there is no pseudo-terminal.
    pub fn start(terminals: Vec<PseudoTerminal>) -> Option<Self> {
        let original = terminals.first()?.original;
        let is_real = ffi::foreground_group(original.as_fd()).is_some();
        let mut options = File::options();
        let real = options.read(true).write(true).custom_flags(libc::O_NONBLOCK).open("/dev/tty");
        let real = match real {
            Ok(real) if is_real || watchers::of(original).is_some() => Some(real),
            _ => None,
        };
        let reader = KeyReader::Unknown;
        Some(Self {
            terminals,
            real,
            copied: None,
            reader,
            unread: None,
            resized: None,
            aside: Aside::default(),
        })
    }

    pub fn wants_single_keys(&self) -> bool {
        self.key_terminal().is_some()
    }

    /// Returns the index of the pseudo-terminal that has been switched from lines to single keys.
    fn key_terminal(&self) -> Option<usize> {
        let is_raw = |modes: Termios| !modes.local_modes.contains(LocalModes::ICANON);
        self.terminals.iter().rposition(|terminal| terminal.changed_modes().is_some_and(is_raw))
    }

    /// Does all that is due. While a prompt of `ask` holds the terminal, the keys are left to it.
    pub fn poll(&mut self, is_held: bool) {
        self.copy_sizes();
        self.copy_modes();
        if !is_held {
            self.pass_on_keys();
        }
        let has_editor = !is_held && self.has_editor();
        self.aside.poll(has_editor);
    }

    /// Says whether a program of our job reads every key from the real terminal, even Ctrl-Z.
    fn has_editor(&self) -> bool {
        let Some(real) = &self.real else { return false };
        // Only in the job's group, and only on Linux, can this process find out where keys are read.
        let reads_there = match self.reader {
            KeyReader::RealTerminal => true,
            KeyReader::Unknown => self.copied.is_none() || !cfg!(target_os = "linux"),
            KeyReader::Pseudo(_) => false,
        };
        let needs_group = LocalModes::ISIG | LocalModes::TOSTOP;
        reads_there
            && ffi::foreground_group(real.as_fd()) == Some(processes::own_group())
            && termios::tcgetattr(real).is_ok_and(|it| !it.local_modes.intersects(needs_group))
    }

    /// Returns how soon [`Self::poll`] must be called, if keys may have to be passed on.
    pub fn next_poll(&self) -> Option<Duration> {
        (self.copied.is_some() && self.reader != KeyReader::RealTerminal).then_some(KEY_INTERVAL)
    }

    fn copy_sizes(&mut self) {
        let changed =
            self.terminals.iter().filter(|it| it.copy_size(self.real.as_ref()) == Some(true));
        // Of several watchers, the outermost one tells the command.
        if changed.count() > 0 && watchers::of(self.terminals[0].original).is_none() {
            self.resized = Some(Instant::now());
        }
        // The command may have asked for the size too early, so it is told once more.
        if self.resized.take_if(|time| time.elapsed() > REDRAW_TIME).is_some()
            && let Some(real) = self.real.as_ref().filter(|real| is_ours(real))
            && let Some(group) = ffi::foreground_group(real.as_fd())
        {
            processes::send_signal_to_group(group, SIGWINCH);
        }
    }

    /// Makes each change that the command has made to a pseudo-terminal to the real one too.
    pub fn copy_modes(&mut self) {
        let changed = self.terminals.iter().find_map(|it| Some((it, it.changed_modes()?)));
        let Some((terminal, modes)) = changed else { return self.restore() };
        let Some(real) = self.real.as_ref().filter(|real| is_ours(real)) else { return };
        let Ok(current) = termios::tcgetattr(real) else { return };
        let before = self.copied.as_ref().map_or(&current, |copied| &copied.before).clone();
        let given = with_changes(before.clone(), &terminal.first_modes, &modes);
        let is_copied = self.copied.as_ref().is_some_and(|copied| is_same(&copied.given, &given));
        if !is_copied || was_undone_by_editor(&given, &current) {
            set_modes(real, &given);
            (self.copied, self.reader) = (Some(CopiedModes { before, given }), KeyReader::Unknown);
        }
    }

    /// Gives the real terminal its modes back, unless another program has set its own since.
    pub fn restore(&mut self) {
        if let Some((real, copied)) = self.real.as_ref().zip(self.copied.take()) {
            self.reader = KeyReader::Unknown;
            if termios::tcgetattr(real).is_ok_and(|modes| is_same(&modes, &copied.given)) {
                set_modes(real, &copied.before);
            }
        }
    }

    fn pass_on_keys(&mut self) {
        let Some(real) = &self.real else { return };
        let unread = rustix::io::ioctl_fionread(real).unwrap_or(0);
        let since = self.unread.filter(|(before, _)| *before <= unread).map(|(_, since)| since);
        self.unread = (unread > 0).then(|| (unread, since.unwrap_or_else(Instant::now)));
        if self.copied.is_some() && signals::owns_terminal(real.as_fd()) && has_waiting_reader(real)
        {
            self.reader = KeyReader::RealTerminal;
        } else if unread > 0 && is_ours(real) {
            let waiting = self.terminals.iter().position(PseudoTerminal::has_waiting_reader);
            // A program that waits in `poll` cannot be seen to wait.
            let is_overdue = since.is_some_and(|since| since.elapsed() > UNREAD_TIME);
            let target = match self.reader {
                KeyReader::Pseudo(index) => waiting.or(Some(index)),
                KeyReader::Unknown if is_overdue => waiting.or(self.key_terminal()),
                _ => waiting,
            };
            if let Some(index) = target {
                let _ = self.terminals[index].ours.upgrade().map(|ours| move_keys(real, &ours));
                self.unread = None;
                if self.copied.is_some() {
                    self.reader = KeyReader::Pseudo(index);
                }
            }
        }
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        self.restore();
    }
}

/// Says whether the terminal's keys go to our job, or to one that a shell inside it has started.
pub fn is_ours(terminal: &File) -> bool {
    ffi::foreground_group(terminal.as_fd()).is_some_and(|leader| {
        leader == processes::own_group()
            || processes::ancestors_of(leader).any(|ancestor| ancestor == processes::own_id())
    })
}

/// Says whether a process is waiting in `read`. On Linux it holds a lock meanwhile, which makes
/// another read fail even if that is for no bytes. The terminal must be non-blocking.
pub fn has_waiting_reader(terminal: impl AsFd) -> bool {
    cfg!(target_os = "linux") && rustix::io::read(terminal, &mut [0u8; 0]) == Err(Errno::AGAIN)
}

fn move_keys(real: &File, pseudo: &OwnedFd) -> io::Result<()> {
    if !streams::wait_writable(pseudo, Some(Duration::ZERO)) {
        return Ok(());
    }
    if signals::owns_terminal(real.as_fd()) {
        let mut keys = [0; 256];
        let size = rustix::io::read(real, &mut keys)?;
        return streams::write_all(pseudo, &keys[..size]);
    }
    // Only the foreground job may read, so a child joins it. That job may end at any moment, and
    // the child must then fail rather than stop, since it is waited for.
    let group = ffi::foreground_group(real.as_fd()).ok_or(io::ErrorKind::NotFound)?;
    let mut mover = Command::new(SHELL);
    mover.args(["-c", "trap '' TTIN TSTP; exec dd bs=256 count=1"]);
    mover.stdin(real.try_clone()?).stdout(pseudo.try_clone()?).stderr(Stdio::null());
    mover.process_group(group).status().map(drop)
}

fn set_modes(terminal: &File, modes: &Termios) {
    let _ = signals::while_blocking(SIGTTOU, || {
        termios::tcsetattr(terminal, OptionalActions::Now, modes)
    });
}

/// Returns the real terminal's modes with the changes that lead from `first` to `now`.
fn with_changes(mut real: Termios, first: &Termios, now: &Termios) -> Termios {
    let changed = first.input_modes ^ now.input_modes;
    real.input_modes = (real.input_modes - changed) | (now.input_modes & changed);
    let changed = first.output_modes ^ now.output_modes;
    real.output_modes = (real.output_modes - changed) | (now.output_modes & changed);
    let changed = (first.local_modes ^ now.local_modes) - LocalModes::EXTPROC;
    real.local_modes = (real.local_modes - changed) | (now.local_modes & changed);
    real.special_codes = now.special_codes.clone();
    // Raw mode also turns output processing off, which is no change for a pseudo-terminal of ours.
    let is_raw =
        !now.local_modes.contains(LocalModes::ISIG) && !now.input_modes.contains(InputModes::ICRNL);
    if is_raw && !now.output_modes.contains(OutputModes::OPOST) {
        real.output_modes.remove(OutputModes::OPOST);
    }
    real
}

/// nano turns off the signal keys on its stdin, by reading the real terminal's modes and writing them
/// back. If raw mode is copied between the two, the terminal is left reading lines with no Ctrl-C.
/// A program that wants lines, such as `stty sane` after a crash, has the signal keys on.
fn was_undone_by_editor(given: &Termios, current: &Termios) -> bool {
    !given.local_modes.contains(LocalModes::ICANON)
        && current.local_modes.contains(LocalModes::ICANON)
        && !current.local_modes.contains(LocalModes::ISIG)
}

fn is_same(one: &Termios, other: &Termios) -> bool {
    use SpecialCodeIndex as Code;
    let codes = [Code::VMIN, Code::VTIME, Code::VINTR, Code::VQUIT, Code::VSUSP, Code::VEOF];
    let parts = |modes: &Termios| {
        let local = modes.local_modes - LocalModes::EXTPROC - LocalModes::PENDIN;
        (modes.input_modes, modes.output_modes, local, codes.map(|code| modes.special_codes[code]))
    };
    parts(one) == parts(other)
}
