//! The person's terminal: whether there is one, taking turns at it, its keys and its screen.

mod decoder;
mod frame;
mod key;
mod key_queue;
mod keyboard;
mod lease;
mod lock;
mod modes;
mod painter;
mod presence;
pub mod pseudo;
pub mod toast;
mod tty;

pub use decoder::Decoder;
pub use frame::{Frame, Size};
pub use key::Key;
pub use key_queue::{KeyQueue, LineHandling};
pub use keyboard::Keyboard;
pub use lease::TerminalLease;
pub use lock::TtyLock;
pub use modes::{RawMode, restore_on_panic};
pub use painter::{Canvas, Painter};
pub use presence::{Absence, Headless};
pub use pseudo::KeyForwarder;
pub use tty::Tty;
