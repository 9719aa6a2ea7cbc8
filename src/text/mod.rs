//! Text on its way in (encodings, durations) and on its way to a terminal (safe, measured, cut).

pub mod decode;
pub mod excerpt;
mod layout;
pub mod level;
mod safe;
pub mod units;

pub use layout::{cut, pad, skip_columns, width, wrap, wrapped};
pub use safe::{
    lossless, quoted, shell_word, visible, visible_lines, visible_output, without_colour,
};
