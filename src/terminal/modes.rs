//! Raw mode, and the guard that leaves the terminal as it was found, even after a crash.

use std::sync::{Mutex, PoisonError};

use rustix::termios::{self, InputModes, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

use super::{Canvas, Key, Tty, TtyLock};
use crate::error::{Context, Failure, Result};
use crate::system::signals::{self, SIGTTOU, SignalGuard};
use crate::system::streams;
use crate::text;

const CTRL_Z: u8 = 0x1a;

/// This is global so that a panic and a signal handler can find it.
static TO_RESTORE: Mutex<Option<OriginalState>> = Mutex::new(None);

struct OriginalState {
    tty: Tty,
    modes: Termios,
    canvas: Canvas,
}

/// Keeps the terminal in raw mode until it is dropped.
pub struct RawMode {
    /// The key that would have suspended the job.
    pub suspend_key: Option<Key>,
    _crash_signals: SignalGuard,
}

impl RawMode {
    pub fn enter(tty: &Tty, lock: &TtyLock, canvas: Canvas) -> Result<Self> {
        let mut modes = termios::tcgetattr(tty).or_failed("use the terminal")?;
        // A prompt that was killed has left raw mode on, which is not the state to restore.
        if is_raw(&modes) {
            modes = match lock.saved_modes().and_then(|saved| ChangedModes::parse(&saved)) {
                Some(saved) => saved.apply_to(modes),
                None => usual(modes),
            };
        }
        lock.save_modes(&ChangedModes::of(&modes).to_text());

        let suspend_key = match modes.special_codes[SpecialCodeIndex::VSUSP] {
            code @ 1..=26 if signals::can_stop() => Some(Key::Ctrl(char::from(b'a' + code - 1))),
            _ => None,
        };
        let raw = raw(modes.clone());
        let original = OriginalState { tty: tty.clone_for_restoring()?, modes, canvas };
        *TO_RESTORE.lock().unwrap_or_else(PoisonError::into_inner) = Some(original);
        let guard = Self { suspend_key, _crash_signals: SignalGuard::on_crash(restore_on_crash) };
        termios::tcsetattr(tty, OptionalActions::Now, &raw).or_failed("set up the terminal")?;
        Ok(guard)
    }

    /// Changes which canvas is switched off when the terminal is restored.
    pub fn set_canvas(&self, canvas: Canvas) {
        let mut original = TO_RESTORE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(original) = original.as_mut() {
            original.canvas = canvas;
        }
    }

    /// Restores the terminal for an editor. It is restored again at the end, in case the editor
    /// is killed.
    pub fn lend(&self) {
        if let Some(original) = TO_RESTORE.lock().unwrap_or_else(PoisonError::into_inner).as_ref() {
            restore(original);
        }
    }

    /// Says whether the terminal is still in raw mode. An editor or a shell may have changed it.
    pub fn is_in_effect(&self, tty: &Tty) -> bool {
        termios::tcgetattr(tty).is_ok_and(|now| is_raw(&now))
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        if let Some(original) = TO_RESTORE.lock().unwrap_or_else(PoisonError::into_inner).take() {
            restore(&original);
        }
    }
}

/// Makes a panic, on any thread, restore the terminal and end the process like any other failure.
pub fn restore_on_panic() {
    std::panic::set_hook(Box::new(|panic| {
        restore_on_crash();
        // Not `notes::warn`, which would hand the message to this process's own prompt.
        let message = format!("ask: this is a bug in ask: {}\n", text::visible(panic.to_string()));
        let _ = streams::write_all(std::io::stderr(), message.as_bytes());
        std::process::exit(Failure::Failed.exit().code().into());
    }));
}

fn restore_on_crash() {
    if let Some(original) = TO_RESTORE.try_lock().ok().and_then(|mut original| original.take()) {
        restore(&original);
    }
}

fn restore(OriginalState { tty, modes, canvas }: &OriginalState) {
    // When the script dies first, its shell takes the terminal back and may set its own modes.
    if tty.is_foreground() || termios::tcgetattr(tty).is_ok_and(|now| is_raw(&now)) {
        signals::while_blocking(SIGTTOU, || {
            let _ = tty.write_all(canvas.switch_off().as_bytes());
            let _ = termios::tcsetattr(tty, OptionalActions::Now, modes);
        });
    }
}

/// Returns the modes in which a prompt reads keys.
///
/// - Output is left alone, so that other programs' lines still look right.
/// - Ctrl-C stays a signal, since only one from the terminal stops a whole script, and only once.
/// - Ctrl-Z becomes a key, so that the terminal is restored before the shell takes it back.
/// - CR and LF are swapped. An Enter that is typed ahead is then a line end for the next `read`,
///   and CR LF can still be told from two Enters. [`Tty::read`] swaps them back.
fn raw(mut modes: Termios) -> Termios {
    modes.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO | LocalModes::IEXTEN);
    modes.local_modes.insert(LocalModes::ISIG);
    modes.input_modes.remove(InputModes::IGNCR | InputModes::IXON);
    modes.input_modes.insert(InputModes::ICRNL | InputModes::INLCR);
    modes.special_codes[SpecialCodeIndex::VSUSP] = libc::_POSIX_VDISABLE;
    modes.special_codes[SpecialCodeIndex::VMIN] = 1;
    modes.special_codes[SpecialCodeIndex::VTIME] = 0;
    modes
}

/// Undoes [`raw`] when the original modes are unknown, because another user's prompt was killed.
fn usual(mut modes: Termios) -> Termios {
    modes.local_modes.insert(LocalModes::ICANON | LocalModes::ECHO | LocalModes::IEXTEN);
    modes.input_modes.remove(InputModes::INLCR);
    modes.input_modes.insert(InputModes::IXON);
    modes.special_codes[SpecialCodeIndex::VSUSP] = CTRL_Z;
    modes
}

fn is_raw(modes: &Termios) -> bool {
    ChangedModes::of(modes) == ChangedModes::of(&raw(modes.clone()))
}

/// The parts of the modes that [`raw`] changes.
#[derive(PartialEq, Eq)]
struct ChangedModes([u64; 5]);

impl ChangedModes {
    const CODES: [SpecialCodeIndex; 3] =
        [SpecialCodeIndex::VSUSP, SpecialCodeIndex::VMIN, SpecialCodeIndex::VTIME];

    #[allow(clippy::useless_conversion, reason = "the flags are 64 bits wide on macOS")]
    fn of(modes: &Termios) -> Self {
        let [suspend, least, time] = Self::CODES.map(|code| modes.special_codes[code].into());
        let (local, input) = (modes.local_modes.bits().into(), modes.input_modes.bits().into());
        Self([local, input, suspend, least, time])
    }

    fn apply_to(&self, mut modes: Termios) -> Termios {
        let [local, input, codes @ ..] = self.0;
        modes.local_modes = LocalModes::from_bits_retain(local as _);
        modes.input_modes = InputModes::from_bits_retain(input as _);
        for (code, value) in Self::CODES.into_iter().zip(codes) {
            modes.special_codes[code] = value as u8;
        }
        modes
    }

    fn to_text(&self) -> String {
        self.0.map(|number| number.to_string()).join(" ")
    }

    fn parse(text: &str) -> Option<Self> {
        let numbers: Option<Vec<_>> = text.split_whitespace().map(|n| n.parse().ok()).collect();
        numbers?.try_into().ok().map(Self)
    }
}
