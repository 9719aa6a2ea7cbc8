//! What a widget wants on the screen.

use super::Line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub lines: Vec<Line>,
    /// The row and column of the terminal's cursor.
    pub cursor: (usize, usize),
    /// Plain mode cannot redraw. It prints all lines when this number changes, and otherwise only
    /// what has changed in the last line.
    pub block: u64,
}

impl Frame {
    pub fn new(lines: Vec<Line>, cursor: (usize, usize)) -> Self {
        Self { lines, cursor, block: 0 }
    }

    /// Puts lines above the frame's own.
    pub fn prepend(&mut self, lines: impl IntoIterator<Item = Line>) {
        let before = self.lines.len();
        self.lines.splice(0..0, lines);
        self.cursor.0 += self.lines.len() - before;
    }
}
