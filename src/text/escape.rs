//! Finds the colour codes, hyperlinks and overstruck letters in a program's output. All other
//! control codes stay part of the text.

use std::borrow::Cow;

use memchr::memchr2;

pub enum Piece<'a> {
    Text(&'a [u8]),
    /// The parameters of a colour code (SGR), such as `1;31`.
    Colour(&'a [u8]),
    /// A letter that was typed over itself or over `_`, as in a man page.
    Overstruck {
        letter: &'a [u8],
        is_bold: bool,
        is_underlined: bool,
    },
}

pub const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
/// For GNU screen and the Linux console, `tput sgr0` ends with this.
const SHIFT_IN: u8 = 0x0f;

/// Splits output into text and colour codes.
pub fn pieces(mut rest: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        while let Some(after) = without_idle_code(rest) {
            rest = after;
        }
        if let Some((piece, after)) = overstruck(rest) {
            rest = after;
            return Some(piece);
        }
        if let Some((parameters, after)) = colour_code(rest) {
            rest = if let [SHIFT_IN, more @ ..] = after { more } else { after };
            return Some(Piece::Colour(parameters));
        }
        let mut length =
            memchr2(ESC, BACKSPACE, rest.get(1..)?).map_or(rest.len(), |index| index + 1);
        if rest.get(length) == Some(&BACKSPACE) {
            // The letter before it may be the start of the next piece.
            length = (1..length).rev().find(|&at| !is_continuation(rest[at])).unwrap_or(length);
        }
        let text;
        (text, rest) = rest.split_at(length);
        Some(Piece::Text(text))
    })
}

/// If the bytes start with a code that changes nothing that is shown, returns what follows it.
#[inline(always)]
fn without_idle_code(bytes: &[u8]) -> Option<&[u8]> {
    match bytes {
        // grep, gcc and tput send these along with their colours.
        [ESC, b'[', b'K', after @ ..]
        | [ESC, b'[', b'0' | b'2', b'K', after @ ..]
        | [ESC, b'(', b'B', after @ ..] => Some(after),
        // This starts or ends a hyperlink, whose text stands between the two.
        [ESC, b']', b'8', b';', link @ ..] => {
            match &link[link.iter().position(u8::is_ascii_control)?..] {
                [BEL, after @ ..] | [ESC, b'\\', after @ ..] => Some(after),
                _ => None,
            }
        }
        _ => None,
    }
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

fn first_letter(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = 1 + bytes.get(1..)?.iter().take(3).take_while(|&&it| is_continuation(it)).count();
    (!bytes[0].is_ascii_control()).then(|| bytes.split_at(length))
}

/// A backspace between two different letters could hide the first, so that stays visible.
#[inline(always)]
fn overstruck(bytes: &[u8]) -> Option<(Piece<'_>, &[u8])> {
    let (mut letter, mut rest) = first_letter(bytes)?;
    let (mut is_bold, mut is_underlined) = (false, false);
    while let Some((next, after)) = rest.strip_prefix(&[BACKSPACE]).and_then(first_letter)
        && (next == letter || letter == b"_")
    {
        *(if next == letter { &mut is_bold } else { &mut is_underlined }) = true;
        (letter, rest) = (next, after);
    }
    (is_bold || is_underlined)
        .then_some((Piece::Overstruck { letter, is_bold, is_underlined }, rest))
}

/// Says whether the bytes may hold anything that [`without_colour`] removes.
#[inline(always)]
pub fn may_be_styled(bytes: &[u8]) -> bool {
    memchr2(ESC, BACKSPACE, bytes).is_some()
}

/// If the bytes start with a colour code, returns its parameters and what follows it.
#[inline(always)]
fn colour_code(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let [ESC, b'[', rest @ ..] = bytes else { return None };
    let end = rest.iter().take(64).position(|byte| !matches!(byte, b'0'..=b'9' | b';' | b':'))?;
    (rest[end] == b'm').then(|| (&rest[..end], &rest[end + 1..]))
}

pub fn without_colour(bytes: &[u8]) -> Cow<'_, [u8]> {
    if !may_be_styled(bytes) {
        return bytes.into();
    }
    let mut plain = Vec::with_capacity(bytes.len());
    for piece in pieces(bytes) {
        if let Piece::Text(text) | Piece::Overstruck { letter: text, .. } = piece {
            plain.extend_from_slice(text);
        }
    }
    plain.into()
}

/// Removes colour codes, and also the codes with which a program moves the cursor.
pub fn without_control_sequences(mut bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    while let Some(start) = memchr::memchr(ESC, bytes) {
        text.extend_from_slice(&bytes[..start]);
        bytes = &bytes[start + control_sequence_length(&bytes[start..])..];
    }
    text.extend_from_slice(bytes);
    text
}

/// Returns the length of the control sequence at the start of the bytes, which begin with an Esc.
/// One that is not complete reaches to the next Esc.
pub fn control_sequence_length(bytes: &[u8]) -> usize {
    let rest = &bytes[1..];
    let rest = &rest[..memchr::memchr(ESC, rest).unwrap_or(rest.len())];
    let length = match rest {
        [b'[', rest @ ..] => {
            rest.iter().position(|byte| (0x40..=0x7e).contains(byte)).map(|last| last + 2)
        }
        [b']', ..] => rest.iter().position(|&byte| byte == BEL).map(|bell| bell + 1),
        [b'(', ..] => Some(2),
        _ => Some(1),
    };
    1 + length.unwrap_or(rest.len()).min(rest.len())
}
