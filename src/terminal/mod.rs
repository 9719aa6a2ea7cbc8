//! The person's terminal: whether there is one, taking turns at it, its keys and its screen.

mod decoder;
mod frame;
mod key;
mod keyboard;
mod modes;
mod painter;
mod presence;
pub mod toast;
mod tty;
mod turn;

pub use decoder::Decoder;
pub use frame::{Frame, Size};
pub use key::Key;
pub use keyboard::Keyboard;
pub use modes::{RawMode, restore_on_panic};
pub use painter::{Canvas, Painter};
pub use presence::{Absence, Headless};
pub use tty::Tty;
pub use turn::Turn;
