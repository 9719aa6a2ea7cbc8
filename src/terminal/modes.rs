//! Raw mode, and the guard that leaves the terminal as it was found.

use std::sync::{Mutex, PoisonError};

use rustix::termios::{self, InputModes, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

use super::{Canvas, Key, Tty, Turn};
use crate::error::{Context, Failure, Result};
use crate::system::signals::{self, SIGTTOU};
use crate::system::streams;

/// Global, so that a panic finds it.
static TO_RESTORE: Mutex<Option<Found>> = Mutex::new(None);

struct Found {
    tty: Tty,
    modes: Termios,
    canvas: Canvas,
}

pub struct RawMode {
    /// The key that would have suspended the job.
    pub suspend_key: Option<Key>,
}

impl RawMode {
    pub fn enter(tty: &Tty, turn: &Turn, canvas: Canvas) -> Result<Self> {
        let current = termios::tcgetattr(tty).or_failed("use the terminal")?;
        // A killed holder leaves raw mode on, which must not pass for the state to restore.
        let left = Changed::parse(&turn.word_left()).map(|changed| changed.onto(current.clone()));
        let modes = left.filter(|_| is_raw(&current)).unwrap_or(current);
        turn.leave_word(&Changed::of(&modes).word());

        let suspend_key = match modes.special_codes[SpecialCodeIndex::VSUSP] {
            code @ 1..=26 if signals::can_stop() => Some(Key::Ctrl(char::from(b'a' + code - 1))),
            _ => None,
        };
        let raw = raw(modes.clone());
        let found = Found { tty: tty.try_clone()?, modes, canvas };
        *TO_RESTORE.lock().unwrap_or_else(PoisonError::into_inner) = Some(found);
        let guard = Self { suspend_key };
        termios::tcsetattr(tty, OptionalActions::Now, &raw).or_failed("set up the terminal")?;
        Ok(guard)
    }

    /// Restores the terminal for an editor. It is restored again at the end, in case the editor
    /// is killed.
    pub fn lend(&self) {
        restore(TO_RESTORE.lock().unwrap_or_else(PoisonError::into_inner).as_ref());
    }

    pub fn is_intact(&self, tty: &Tty) -> bool {
        termios::tcgetattr(tty).is_ok_and(|now| is_raw(&now))
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        restore(TO_RESTORE.lock().unwrap_or_else(PoisonError::into_inner).take().as_ref());
    }
}

/// Makes a panic, on any thread, restore the terminal and end the process like any other failure.
pub fn restore_on_panic() {
    std::panic::set_hook(Box::new(|panic| {
        restore(TO_RESTORE.try_lock().ok().and_then(|mut found| found.take()).as_ref());
        streams::warn(format!("this is a bug in ask: {panic}"));
        std::process::exit(Failure::Failed.exit().code().into());
    }));
}

fn restore(found: Option<&Found>) {
    let Some(Found { tty, modes, canvas }) = found else { return };
    // When the script dies first, its shell takes the terminal back, and may set its own modes.
    if tty.is_foreground() || termios::tcgetattr(tty).is_ok_and(|now| is_raw(&now)) {
        signals::while_blocking(SIGTTOU, || {
            let _ = tty.write(canvas.switch_off());
            let _ = termios::tcsetattr(tty, OptionalActions::Now, modes);
        });
    }
}

/// Output is left alone, so that other programs' lines still look right. Ctrl-C stays a signal,
/// since only one from the terminal stops a whole script, and only once. Ctrl-Z becomes a key,
/// so that the terminal is restored before the shell takes it back.
fn raw(mut modes: Termios) -> Termios {
    modes.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO | LocalModes::IEXTEN);
    modes.local_modes.insert(LocalModes::ISIG);
    modes
        .input_modes
        .remove(InputModes::ICRNL | InputModes::INLCR | InputModes::IGNCR | InputModes::IXON);
    modes.special_codes[SpecialCodeIndex::VSUSP] = libc::_POSIX_VDISABLE;
    modes.special_codes[SpecialCodeIndex::VMIN] = 1;
    modes.special_codes[SpecialCodeIndex::VTIME] = 0;
    modes
}

fn is_raw(modes: &Termios) -> bool {
    Changed::of(modes) == Changed::of(&raw(modes.clone()))
}

/// The parts of the modes that [`raw`] changes.
#[derive(PartialEq, Eq)]
struct Changed([u64; 5]);

impl Changed {
    const CODES: [SpecialCodeIndex; 3] =
        [SpecialCodeIndex::VSUSP, SpecialCodeIndex::VMIN, SpecialCodeIndex::VTIME];

    #[allow(clippy::useless_conversion, reason = "the flags are 64 bits wide on macOS")]
    fn of(modes: &Termios) -> Self {
        let [suspend, least, time] = Self::CODES.map(|code| modes.special_codes[code].into());
        Self([
            modes.local_modes.bits().into(),
            modes.input_modes.bits().into(),
            suspend,
            least,
            time,
        ])
    }

    fn onto(&self, mut modes: Termios) -> Termios {
        let [local, input, codes @ ..] = self.0;
        modes.local_modes = LocalModes::from_bits_retain(local as _);
        modes.input_modes = InputModes::from_bits_retain(input as _);
        for (code, value) in Self::CODES.into_iter().zip(codes) {
            modes.special_codes[code] = value as u8;
        }
        modes
    }

    /// Always of one length, so that it overwrites an earlier one whole.
    fn word(&self) -> String {
        self.0.map(|number| format!("{number:20}")).join(" ")
    }

    fn parse(word: &str) -> Option<Self> {
        let numbers: Option<Vec<_>> = word.split_whitespace().map(|n| n.parse().ok()).collect();
        numbers?.try_into().ok().map(Self)
    }
}
