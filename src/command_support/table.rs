//! Lays out the columns of a listing so that its rows fit a terminal.

use crate::text;

const GAP: &str = "  ";
/// Text that is cut shorter than this says little, so a spare column goes first.
const READABLE_WIDTH: usize = 18;
/// When there is no spare column left, text is cut down to this.
const LEAST_WIDTH: usize = 10;

/// Where a text that is too long loses its characters.
#[derive(Clone, Copy)]
pub enum Cut {
    End,
    Middle,
}

#[derive(Clone, Copy)]
pub struct Column {
    heading: &'static str,
    cut: Option<Cut>,
    /// The order in which columns are left out of a narrow terminal.
    spare: Option<u8>,
}

impl Column {
    /// A column that is never shortened, such as that of an id which people must type.
    pub fn whole(heading: &'static str) -> Self {
        Self { heading, cut: None, spare: None }
    }

    pub fn text(heading: &'static str, cut: Cut) -> Self {
        Self { cut: Some(cut), ..Self::whole(heading) }
    }

    /// Lets a narrow terminal do without the column. The lowest order goes first.
    pub fn spare(self, order: u8) -> Self {
        Self { spare: Some(order), ..self }
    }
}

/// A column that is shown.
#[derive(Clone, Copy)]
struct Placed {
    index: usize,
    column: Column,
    width: usize,
}

/// Returns the lines of a table. Without `room`, as in a pipe, nothing is shortened or left out.
pub fn lay_out<const N: usize>(
    columns: [Column; N],
    rows: impl IntoIterator<Item = [String; N]>,
    room: Option<usize>,
) -> String {
    let mut rows: Vec<_> = rows
        .into_iter()
        .map(|row| row.map(|cell| text::visible(cell.replace('\n', "\\n"))))
        .collect();
    if !rows.is_empty() {
        rows.insert(0, columns.map(|column| column.heading.to_owned()));
    }
    let widest = |index: usize| rows.iter().map(|row| text::width(&row[index])).max().unwrap_or(0);
    let all = columns.into_iter().enumerate();
    let all = all.map(|(index, column)| Placed { index, column, width: widest(index) }).collect();
    let room = room.unwrap_or(usize::MAX);
    let placed = fit(all, room);
    rows.iter().map(|row| lines_of(row, &placed, room)).collect()
}

fn fit(mut placed: Vec<Placed>, room: usize) -> Vec<Placed> {
    loop {
        if let Some(fitting) = shorten(&placed, room, READABLE_WIDTH) {
            return fitting;
        }
        match placed.iter().filter_map(|it| it.column.spare).min() {
            Some(order) => placed.retain(|it| it.column.spare != Some(order)),
            None => return shorten(&placed, room, LEAST_WIDTH).unwrap_or(placed),
        }
    }
}

/// Takes room from the widest text columns, if that is enough to make the table fit.
fn shorten(placed: &[Placed], room: usize, least: usize) -> Option<Vec<Placed>> {
    let mut placed = placed.to_vec();
    let total: usize = placed.iter().map(|it| it.width + GAP.len()).sum();
    for _ in room..total.saturating_sub(GAP.len()) {
        let texts = placed.iter_mut().filter(|it| it.column.cut.is_some() && it.width > least);
        texts.max_by_key(|it| it.width)?.width -= 1;
    }
    Some(placed)
}

/// Returns one line, unless what must stay whole is too wide. Then cells go on in an indented line.
fn lines_of(row: &[String], placed: &[Placed], room: usize) -> String {
    let (mut lines, mut used, mut padding) = (String::new(), 0, 0);
    for (position, &Placed { index, column, width }) in placed.iter().enumerate() {
        let width = width.min(room.saturating_sub(GAP.len()).max(1));
        let cell = match column.cut {
            Some(Cut::End) => text::cut(&row[index], width),
            Some(Cut::Middle) => text::cut_middle(&row[index], width),
            None => row[index].clone(),
        };
        if position > 0 {
            if used + GAP.len() + width > room {
                lines.push('\n');
                (used, padding) = (0, 0);
            }
            if text::width(&cell) + GAP.len() <= room {
                lines.extend([&" ".repeat(padding), GAP]);
            }
            used += GAP.len();
        }
        lines += &cell;
        (used, padding) = (used + width, width.saturating_sub(text::width(&cell)));
    }
    lines + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUESTION: &str = "Deploy the shop to production now?";

    fn table(id: &str, room: Option<usize>) -> String {
        let columns =
            [Column::whole("ID"), Column::whole("KIND").spare(1), Column::text("TEXT", Cut::End)];
        lay_out(columns, [[id, "confirm", QUESTION].map(str::to_owned)], room)
    }

    #[test]
    fn text_is_cut_first_and_then_a_spare_column_goes() {
        assert_eq!(table("go", None), format!("ID  KIND     TEXT\ngo  confirm  {QUESTION}\n"));
        assert_eq!(table("go", Some(47)), table("go", None));
        assert_eq!(table("go", Some(32)), "ID  KIND     TEXT\ngo  confirm  Deploy the shop ...\n");
        assert_eq!(table("go", Some(24)), "ID  TEXT\ngo  Deploy the shop t...\n");
    }

    #[test]
    fn an_id_stays_whole_and_no_line_is_too_wide() {
        let id = "an-id-of-twenty-four-猫s";
        for room in 0..90 {
            let table = table(id, Some(room));
            assert!(table.contains(id));
            assert!(table.lines().all(|line| text::width(line) <= room.max(24)), "{room}\n{table}");
        }
    }
}
