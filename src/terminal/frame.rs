//! What a widget wants on the screen.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// Safe text, with colour codes at most.
    pub lines: Vec<String>,
    /// Row and column of the real cursor.
    pub cursor: (usize, usize),
    /// Plain mode cannot redraw. It prints all lines when this changes, and otherwise only what
    /// has changed in the last.
    pub round: u64,
}
