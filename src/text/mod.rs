//! Text on its way in (encodings, booleans, durations) and on its way out (made safe and measured).

mod bytes;
pub mod decode;
pub mod escape;
pub mod excerpt;
mod layout;
pub mod level;
pub mod long_text;
mod safe;
pub mod search;
pub mod secrets;
pub mod units;

pub use bytes::Bytes;
pub use escape::without_colour;
pub use layout::{common_prefix, cut, fitting_length, pad, width, wrap};
pub use safe::{lossless, quoted, shell_word, visible, visible_lines};

pub fn same_but_for_case(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}
