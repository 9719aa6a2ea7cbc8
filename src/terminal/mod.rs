//! The person's terminal: whether there is one, taking turns at it, its keys and its screen.

pub mod clipboard;
mod keyboard;
mod lease;
mod lock;
mod modes;
mod painter;
mod presence;
mod presence_check;
mod status_line;
pub mod toast;
mod tty;

pub use keyboard::Keyboard;
pub use lease::TerminalLease;
pub use lock::TtyLock;
pub use modes::{RawMode, restore_on_panic};
pub use painter::{Canvas, Painter};
pub use presence::{Absence, Headless};
pub use status_line::StatusLine;
pub use tty::Tty;

use crate::keys::Key;
use crate::style::Size;
