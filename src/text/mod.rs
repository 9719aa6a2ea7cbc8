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
pub use layout::{
    TAB_WIDTH, common_prefix, cut, cut_middle, fitting_length, pad, width, wrap, wrap_indented,
};
pub use safe::{lossless, quoted, shell_word, visible, visible_lines, with_json_escapes};

use unicode_normalization::UnicodeNormalization;

/// Says whether two texts differ at most in letter case, and in how their accents are encoded.
pub fn same_but_for_case(one: &str, other: &str) -> bool {
    one.nfd().flat_map(char::to_lowercase).eq(other.nfd().flat_map(char::to_lowercase))
}

/// Says whether two texts differ at most in that one has `ö` as one character, and the other as two.
pub fn same_when_composed(one: &[u8], other: &[u8]) -> bool {
    let texts = || str::from_utf8(one).ok().zip(str::from_utf8(other).ok());
    one == other
        || !one.is_ascii()
            && !other.is_ascii()
            && texts().is_some_and(|(one, other)| one.nfd().eq(other.nfd()))
}
