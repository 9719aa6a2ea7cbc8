//! The words of a line, and where they stand on the screen.

use std::ops::Range;

use crate::text;

/// A word, or a column's name.
#[derive(Clone)]
pub struct Span {
    pub bytes: Range<usize>,
    /// The columns of the screen that it covers.
    pub place: Range<usize>,
}

/// How a program has counted when it padded its cells. The two differ for wide characters.
#[derive(Clone, Copy)]
pub enum Measure {
    Width,
    Characters,
}

pub fn words(line: &[u8], measure: Measure) -> Vec<Span> {
    let (mut words, mut offset, mut column) = (Vec::new(), 0, 0);
    for word in line.split(|&byte| byte == b' ') {
        let width = match measure {
            _ if word.is_ascii() => word.len(),
            Measure::Width => text::width(&String::from_utf8_lossy(word)),
            Measure::Characters => String::from_utf8_lossy(word).chars().count(),
        };
        if !word.is_empty() {
            words.push(Span { bytes: offset..offset + word.len(), place: column..column + width });
        }
        (offset, column) = (offset + word.len() + 1, column + width + 1);
    }
    words
}

pub fn joined(words: &[Span]) -> Option<Span> {
    let (first, last) = (words.first()?, words.last()?);
    Some(Span {
        bytes: first.bytes.start..last.bytes.end,
        place: first.place.start..last.place.end,
    })
}

pub fn lines_up(cell: &Span, name: &Span) -> bool {
    cell.place.start == name.place.start || cell.place.end == name.place.end
}
