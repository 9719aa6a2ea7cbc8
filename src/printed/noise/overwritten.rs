//! Leaves out the progress reports that a line has overwritten after a carriage return or a
//! backspace. Any other overwritten text was on the screen for a moment, or is in a log, and counts.

use std::borrow::Cow;
use std::ops::Range;

use super::measures;
use crate::text::escape::{ESC, control_sequence_length, without_control_sequences};

const BACKSPACE: u8 = 0x08;

/// One character, with the control codes before it.
struct Cell {
    bytes: Range<usize>,
    /// The number of the stretch of text that it was written in, between two moves of the cursor.
    stretch: usize,
    is_overwritten: bool,
}

/// One row of a terminal.
#[derive(Default)]
struct Row {
    text: Vec<u8>,
    /// All that has been written, in order.
    cells: Vec<Cell>,
    /// For each column, the index of the cell that shows there.
    columns: Vec<Option<usize>>,
    cursor: usize,
    stretch: usize,
}

/// Returns the overwritten text that counts, each piece followed by a carriage return, and then
/// what is left to see.
pub fn resolve(line: &[u8]) -> Cow<'_, [u8]> {
    let (body, end) = line.split_at(line.len() - usize::from(line.ends_with(b"\r")));
    if memchr::memchr2(b'\r', BACKSPACE, body).is_none() {
        return line.into();
    }
    let mut row = Row::default();
    row.write(body);
    let (mut counted, mut is_left_out) = (Vec::new(), vec![false; row.stretch + 1]);
    for cells in row.cells.chunk_by(|one, next| one.stretch == next.stretch) {
        let overwritten = row.text_of(cells.iter().filter(|cell| cell.is_overwritten));
        let is_meter = || measures::is_row_of_meter(&row.text_of(cells.iter()));
        if !overwritten.is_empty() && is_meter() {
            is_left_out[cells[0].stretch] = true;
        } else if !is_progress(&overwritten) {
            counted.extend(overwritten.into_iter().chain([b'\r']));
        }
    }
    let mut visible = Vec::new();
    for column in &row.columns {
        let cell = column.map(|index| &row.cells[index]).filter(|it| !is_left_out[it.stretch]);
        visible.extend(cell.map_or(&b" "[..], |cell| &row.text[cell.bytes.clone()]));
    }
    // A shorter report is padded to hide the longer one before it.
    let length = visible.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
    [&counted, &visible[..length], row.codes_after_last_cell(), end].concat().into()
}

fn is_progress(overwritten: &[u8]) -> bool {
    let text = without_control_sequences(overwritten);
    let has_number = text.windows(2).any(|pair| matches!(pair, [b'0'..=b'9', b'%']))
        || text
            .windows(3)
            .any(|it| matches!(it, [b'0'..=b'9', b' ', b'%'] | [b'0'..=b'9', b'/', b'0'..=b'9']));
    let has_letters = String::from_utf8_lossy(&text).chars().any(char::is_alphabetic);
    (has_number || !has_letters) && leaves_no_trace(overwritten)
}

/// Says whether the control codes in a text change nothing about what follows it.
fn leaves_no_trace(text: &[u8]) -> bool {
    let mut is_coloured = false;
    for start in memchr::memchr_iter(ESC, text) {
        match &text[start + 1..start + control_sequence_length(&text[start..])] {
            b"[?25l" | b"[?25h" | b"(B" => {}
            b"[m" | b"[0m" | b"[00m" | b"[39m" => is_coloured = false,
            [b'[', .., b'm'] => is_coloured = true,
            _ => return false,
        }
    }
    !is_coloured
}

impl Row {
    fn write(&mut self, mut rest: &[u8]) {
        while let Some(&first) = rest.first() {
            let length = match first {
                ESC => control_sequence_length(rest),
                0xc0.. => 1 + rest[1..].iter().take_while(|&&byte| byte & 0xc0 == 0x80).count(),
                _ => 1,
            };
            match &rest[..length] {
                b"\r" => self.move_to(0),
                [BACKSPACE] => self.move_to(self.cursor.saturating_sub(1)),
                b"\x1b[K" | b"\x1b[0K" => self.erase(self.cursor..self.columns.len()),
                b"\x1b[2K" => self.erase(0..self.columns.len()),
                code @ [ESC, ..] => self.text.extend(code),
                character => self.put(character),
            }
            rest = &rest[length..];
        }
    }

    fn move_to(&mut self, column: usize) {
        // Codes at the end of a stretch, such as the one that ends a colour, belong to that.
        if let Some(last) = self.cells.last_mut().filter(|last| last.stretch == self.stretch) {
            last.bytes.end = self.text.len();
        }
        (self.cursor, self.stretch) = (column, self.stretch + 1);
    }

    fn put(&mut self, character: &[u8]) {
        self.columns.resize(self.columns.len().max(self.cursor + 1), None);
        self.erase(self.cursor..self.cursor + 1);
        self.columns[self.cursor] = Some(self.cells.len());
        let start = self.text.len() - self.codes_after_last_cell().len();
        self.text.extend(character);
        let bytes = start..self.text.len();
        self.cells.push(Cell { bytes, stretch: self.stretch, is_overwritten: false });
        self.cursor += 1;
    }

    fn erase(&mut self, columns: Range<usize>) {
        let erased = self.columns.get_mut(columns).into_iter().flatten().filter_map(Option::take);
        erased.for_each(|index| self.cells[index].is_overwritten = true);
    }

    fn codes_after_last_cell(&self) -> &[u8] {
        &self.text[self.cells.last().map_or(0, |last| last.bytes.end)..]
    }

    fn text_of<'a>(&self, cells: impl Iterator<Item = &'a Cell>) -> Vec<u8> {
        cells.flat_map(|cell| &self.text[cell.bytes.clone()]).copied().collect()
    }
}
