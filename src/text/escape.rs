//! Finds the colour codes in a program's output. All other control codes stay part of the text.

use std::borrow::Cow;

pub enum Piece<'a> {
    Text(&'a [u8]),
    /// The parameters of a colour code (SGR), such as `1;31`.
    Colour(&'a [u8]),
}

const ESC: u8 = 0x1b;
/// For GNU screen and the Linux console, `tput sgr0` ends with this.
const SHIFT_IN: u8 = 0x0f;

/// Splits output into text and colour codes.
pub fn pieces(mut rest: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        // grep, gcc and tput send these along with their colours. They change nothing that is shown.
        while let [ESC, b'[', b'K', after @ ..]
        | [ESC, b'[', b'0' | b'2', b'K', after @ ..]
        | [ESC, b'(', b'B', after @ ..] = rest
        {
            rest = after;
        }
        if let Some((parameters, after)) = colour_code(rest) {
            rest = if let [SHIFT_IN, more @ ..] = after { more } else { after };
            return Some(Piece::Colour(parameters));
        }
        let length = memchr::memchr(ESC, rest.get(1..)?).map_or(rest.len(), |index| index + 1);
        let text;
        (text, rest) = rest.split_at(length);
        Some(Piece::Text(text))
    })
}

/// If the bytes start with a colour code, returns its parameters and what follows it.
#[inline(always)]
fn colour_code(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let [ESC, b'[', rest @ ..] = bytes else { return None };
    let end = rest.iter().take(64).position(|byte| !matches!(byte, b'0'..=b'9' | b';' | b':'))?;
    (rest[end] == b'm').then(|| (&rest[..end], &rest[end + 1..]))
}

pub fn without_colour(bytes: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(ESC, bytes).is_none() {
        return bytes.into();
    }
    let mut plain = Vec::with_capacity(bytes.len());
    for piece in pieces(bytes) {
        if let Piece::Text(text) = piece {
            plain.extend_from_slice(text);
        }
    }
    plain.into()
}

/// Removes colour codes, and also the codes with which a program moves the cursor.
pub fn without_control_sequences(bytes: &[u8]) -> Vec<u8> {
    let mut parts = bytes.split(|&byte| byte == ESC);
    let mut text = parts.next().unwrap_or_default().to_vec();
    for part in parts {
        let end = match part {
            [b'[', rest @ ..] => {
                rest.iter().position(|byte| (0x40..=0x7e).contains(byte)).map(|last| last + 2)
            }
            [b']', ..] => part.iter().position(|&byte| byte == 0x07).map(|bell| bell + 1),
            [b'(', ..] => Some(2),
            _ => Some(1),
        };
        text.extend_from_slice(end.and_then(|end| part.get(end..)).unwrap_or_default());
    }
    text
}
