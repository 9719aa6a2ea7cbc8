//! Files as people save them: UTF-8 with or without a BOM, or UTF-16 with one.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

#[inline(always)]
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes)
}

/// Removes a final line end. Converting a file twice makes that CR CR LF.
#[inline(always)]
pub fn without_line_end(line: &[u8]) -> &[u8] {
    match line {
        [rest @ .., b'\r', b'\r', b'\n']
        | [rest @ .., b'\r', b'\r' | b'\n']
        | [rest @ .., b'\n' | b'\r'] => rest,
        _ => line,
    }
}

/// Decodes a stream that has a BOM. Any other passes as it is, so that a list may hold file names
/// that are not UTF-8.
pub fn reader(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// Does the same for bytes that have been read.
pub fn to_bytes(bytes: &[u8]) -> Vec<u8> {
    let mut decoded = Vec::new();
    // Reading from memory cannot fail.
    let _ = reader(bytes).read_to_end(&mut decoded);
    decoded
}

/// Decodes a whole file. The error is the number of the first line that is not text.
pub fn to_string(bytes: &[u8]) -> Result<String, usize> {
    match UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            Err(text.split('\n').position(|line| line.contains('\u{fffd}')).unwrap_or(0) + 1)
        }
    }
}

/// Recognises a line of UTF-16 that has no BOM, by its NUL bytes. `line` is all before an LF byte.
pub fn utf16_without_mark(line: &[u8]) -> Option<&'static Encoding> {
    let is_nul_from = |first| line.iter().skip(first).step_by(2).all(|&byte| byte == 0);
    match line.len() % 2 {
        0 if !line.is_empty() && is_nul_from(1) || line.ends_with(b"\r\0") => Some(UTF_16LE),
        _ if !line.is_empty() && is_nul_from(0) || line.ends_with(b"\0\r\0") => Some(UTF_16BE),
        _ => None,
    }
}

/// Decodes a whole file that is only to be shown. Bytes that are not text become visible, line
/// ends become LF, and those at the end are dropped.
pub fn to_shown_text(bytes: &[u8]) -> String {
    let mut text =
        to_string(bytes).unwrap_or_else(|_| super::lossless(without_bom(bytes)).into_owned());
    if text.contains('\r') {
        let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
        text = text.replace("\r\r\n", "\n").replace(line_end, "\n");
    }
    text.truncate(text.trim_end_matches('\n').len());
    text
}
