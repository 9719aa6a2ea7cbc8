//! Finds the names in a header, and where their columns end, from the rows below it.

use std::ops::Range;

use super::span::{Measure, Span, words};
use crate::formats::list::format::Field;

/// The words of each of the first rows.
pub struct Sample(pub Vec<Vec<Span>>);

impl Sample {
    fn rows_with(&self, fits: impl Fn(&Span) -> bool) -> usize {
        self.0.iter().filter(|row| row.iter().any(&fits)).count()
    }

    fn all_have(&self, fits: impl Fn(&Span) -> bool) -> bool {
        self.rows_with(fits) == self.0.len()
    }

    /// For two words of the header with one space between them, counts the rows that have a cell for
    /// each, and the rows in which one word runs on from the first to the second.
    fn votes(&self, first: &Span, second: &Span) -> (usize, usize) {
        let Range { start, end } = second.place;
        let (mut apart, mut together) = (0, 0);
        for row in &self.0 {
            let Some(word) = row.iter().find(|it| it.place.end >= start && it.place.start < end)
            else {
                continue;
            };
            // A long number may reach back under the first name, as in the `ADDR SZ` of `ps`.
            let follows_own_cell =
                word.place.end == end && row.iter().any(|it| ends_under(it, first));
            if word.place.start + 1 >= start || follows_own_cell {
                apart += 1;
            } else {
                together += 1;
            }
        }
        (apart, together)
    }
}

fn ends_under(word: &Span, name: &Span) -> bool {
    (name.place.start + 1..=name.place.end).contains(&word.place.end)
}

/// `ss` lines its cells up at this name's colon, so their edges do not show where it ends.
const SS_ADDRESS: &[u8] = b"Address:Port";

/// Returns the header's words. Some versions of `ss` write `Address:PortProcess` for two of them.
fn parts_of(header: &[u8]) -> Vec<Span> {
    let mut parts = words(header, Measure::Width);
    let is_glued =
        |last: &mut Span| header[last.bytes.clone()].strip_prefix(SS_ADDRESS) == Some(b"Process");
    if let Some(Span { bytes, place }) = parts.pop_if(is_glued) {
        let (byte, column) = (bytes.start + SS_ADDRESS.len(), place.start + SS_ADDRESS.len());
        parts.push(Span { bytes: bytes.start..byte, place: place.start..column });
        parts.push(Span { bytes: byte..bytes.end, place: column..place.end });
    }
    parts
}

/// Joins the header's words into names. Two with one space between them may be `CONTAINER ID`, or
/// `%CPU %MEM`, and the rows below tell which.
pub fn names_in(header: &[u8], sample: &Sample, field: Option<&Field>) -> Vec<Span> {
    let parts = parts_of(header);
    let is_field = |text: &[u8]| field.is_some_and(|field| field.is_name(text));
    let text_of = |span: &Span| &header[span.bytes.clone()];
    let is_close = |first: &Span, second: &Span| first.place.end + 1 == second.place.start;
    let has_close_columns = parts.windows(2).any(|pair| {
        let (apart, together) = sample.votes(&pair[0], &pair[1]);
        is_close(&pair[0], &pair[1]) && apart > together
    });
    let has_cells = |name: &Span| {
        let covers_start = |word: &Span| word.place.contains(&name.place.start);
        sample.rows_with(|word| covers_start(word) || ends_under(word, name)) > 0
    };
    let is_repeated =
        |part: &Span| parts.iter().filter(|it| text_of(it) == text_of(part)).count() > 1;
    let continues = |name: &Span, previous: &Span, part: &Span| {
        let is_capitalised = matches!(text_of(name), [b'A'..=b'Z', b'a'..=b'z', ..]);
        match sample.votes(previous, part) {
            _ if text_of(previous) == SS_ADDRESS => false,
            _ if is_field(&header[name.bytes.start..part.bytes.end]) => true,
            // Two columns seldom have the same name, so this joins `NOMINATED NODE` after `NODE`.
            (0, 0) if is_repeated(previous) || is_repeated(part) => true,
            (0, 0) if is_field(text_of(part)) => false,
            // This keeps `Capacity` and `iused` apart in the `df` of macOS.
            (_, 0)
                if sample.all_have(|word| word.place.end == part.place.end)
                    && has_cells(name)
                    && is_capitalised =>
            {
                false
            }
            // This joins the `Mounted on` of `df`.
            _ if is_capitalised && text_of(part)[0].is_ascii_lowercase() => true,
            // This joins the `Local Address:Port` of `ss`.
            (1.., _) if is_capitalised && !has_cells(name) => {
                !is_field(text_of(name)) && !is_field(text_of(part))
            }
            (0, 0) => !has_close_columns,
            (apart, together) => together > apart,
        }
    };

    let mut names: Vec<Span> = Vec::new();
    // `free` has no name for its first column.
    if let Some(first) = parts.first()
        && sample.rows_with(|word| word.place.end < first.place.start) * 2 > sample.0.len()
    {
        names.push(Span { bytes: 0..0, place: 0..0 });
    }
    for (index, part) in parts.iter().enumerate() {
        match (names.last_mut(), parts[..index].last()) {
            (Some(name), Some(previous))
                if is_close(previous, part) && continues(name, previous, part) =>
            {
                (name.bytes.end, name.place.end) = (part.bytes.end, part.place.end);
            }
            _ => names.push(part.clone()),
        }
    }
    names
}

/// Returns, for each column, the place at which its cells end at the latest.
pub fn limits_of(names: &[Span], sample: &Sample) -> Vec<usize> {
    let is_flush_right = |name: &Span| sample.all_have(|word| word.place.end == name.place.end);
    let is_flush_left = |name: &Span| sample.all_have(|word| word.place.start == name.place.start);
    let limit = |pair: &[Span]| {
        // Between two columns that are aligned to the right, all belongs to the second.
        let (name, next) = (&pair[0], &pair[1]);
        let reaches_back = is_flush_right(name) && is_flush_right(next) && !is_flush_left(next);
        if reaches_back { name.place.end } else { next.place.start }
    };
    names.windows(2).map(limit).chain([usize::MAX]).collect()
}
