//! Lines up the parts of labels that have tabs between them.

use crate::style::{Line, Style};

const GAP: usize = 2;

/// The width of each column. Widths only grow, so that the columns do not jump while scrolling.
#[derive(Default)]
pub struct Columns {
    widths: Vec<usize>,
}

fn cells(label: &[u8]) -> impl Iterator<Item = Line> {
    let mut style = Style::new();
    // A line end in a table's cell is shown as a space.
    let on_one_line = |byte: &u8| if b"\r\n".contains(byte) { b' ' } else { *byte };
    let cells = label.split(|&byte| byte == b'\t');
    cells.map(move |cell| {
        Line::continuing_output(&cell.iter().map(on_one_line).collect::<Vec<_>>(), &mut style)
    })
}

impl Columns {
    pub fn measure(&mut self, label: &[u8]) {
        if !label.contains(&b'\t') {
            return;
        }
        for (index, cell) in cells(label).enumerate() {
            self.widths.resize(self.widths.len().max(index + 1), 0);
            self.widths[index] = self.widths[index].max(cell.width());
        }
    }

    /// Lays out a label. A cell that is wider than `widest` pushes the rest of its own row only.
    pub fn align(&self, label: &[u8], widest: usize) -> Line {
        if !label.contains(&b'\t') {
            return Line::from_output(label);
        }
        let (mut line, mut start) = (Line::default(), 0);
        for (index, cell) in cells(label).enumerate() {
            let end = if index == 0 { 0 } else { line.width() + GAP };
            line = line.pad(end.max(start)) + cell;
            start += self.widths.get(index).map_or(0, |&width| width.min(widest)) + GAP;
        }
        line
    }
}
