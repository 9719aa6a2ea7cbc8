//! Styled text, and the theme that says which style each part of a prompt has.

mod frame;
mod line;
mod palette;
mod sgr;
mod theme;

pub use anstyle::Style;
pub use frame::{Frame, Size};
pub use line::Line;
pub use palette::Palette;
pub use theme::{Capabilities, Outcome, Theme};
