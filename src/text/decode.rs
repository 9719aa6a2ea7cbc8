//! Files as people save them: UTF-8 with or without a BOM, or UTF-16 with one.

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes)
}

/// Removes a final LF or CR LF.
#[inline(always)]
pub fn without_line_end(line: &[u8]) -> &[u8] {
    match line {
        [rest @ .., b'\r', b'\n'] | [rest @ .., b'\n' | b'\r'] => rest,
        _ => line,
    }
}

/// The input announced UTF-16 and then broke its rules.
#[derive(Debug)]
pub struct BrokenUtf16;

#[derive(Clone, Copy, Default)]
enum Encoding {
    #[default]
    Undecided,
    /// The bytes are passed on as they are, so that a list may hold file names that are not UTF-8.
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

/// Decodes a stream piece by piece, wherever the pieces happen to end.
#[derive(Default)]
pub struct Decoder {
    encoding: Encoding,
    held: Vec<u8>,
}

impl Decoder {
    /// Appends all that can be decoded so far. After an error, that is all before the fault.
    pub fn push(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<(), BrokenUtf16> {
        if let Encoding::Bytes = self.encoding {
            out.extend_from_slice(input);
            return Ok(());
        }
        self.held.extend_from_slice(input);
        if let Encoding::Undecided = self.encoding {
            let (encoding, bom) = match self.held[..] {
                [] | [0xff | 0xfe | 0xef] | [0xef, 0xbb] => return Ok(()),
                [0xff, 0xfe, ..] => (Encoding::Utf16(u16::from_le_bytes), 2),
                [0xfe, 0xff, ..] => (Encoding::Utf16(u16::from_be_bytes), 2),
                _ => (Encoding::Bytes, self.held.len() - without_bom(&self.held).len()),
            };
            self.encoding = encoding;
            self.held.drain(..bom);
        }
        let Encoding::Utf16(unit) = self.encoding else {
            out.append(&mut self.held);
            return Ok(());
        };
        let mut units = self.held.as_chunks::<2>().0;
        if let [whole @ .., last] = units
            && (0xd800..0xdc00).contains(&unit(*last))
        {
            units = whole;
        }
        for c in char::decode_utf16(units.iter().copied().map(unit)) {
            let c = c.map_err(|_| BrokenUtf16)?;
            out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
        }
        self.held.drain(..units.len() * 2);
        Ok(())
    }

    pub fn finish(&mut self, out: &mut Vec<u8>) -> Result<(), BrokenUtf16> {
        match self.encoding {
            Encoding::Utf16(_) if !self.held.is_empty() => return Err(BrokenUtf16),
            _ => out.append(&mut self.held),
        }
        Ok(())
    }
}

/// Decodes a whole file. The error is the number of the first line that is not text.
pub fn to_string(bytes: &[u8]) -> Result<String, usize> {
    let line_after = |bytes: &[u8]| memchr::memchr_iter(b'\n', bytes).count() + 1;
    let mut decoder = Decoder::default();
    let mut out = Vec::with_capacity(bytes.len());
    if decoder.push(bytes, &mut out).and_then(|()| decoder.finish(&mut out)).is_err() {
        return Err(line_after(&out));
    }
    String::from_utf8(out)
        .map_err(|error| line_after(&error.as_bytes()[..error.utf8_error().valid_up_to()]))
}

/// Decodes a whole file that is only to be shown. Bytes that are not text become visible, line
/// ends become LF, and those at the end are dropped.
pub fn to_shown_text(bytes: &[u8]) -> String {
    let mut text =
        to_string(bytes).unwrap_or_else(|_| super::lossless(without_bom(bytes)).into_owned());
    if text.contains('\r') {
        text = text.replace("\r\n", "\n");
    }
    text.truncate(text.trim_end_matches('\n').len());
    text
}
