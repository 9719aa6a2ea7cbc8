//! `gum table`.

use super::call::Call;
use super::{TIMED_OUT, flags, only_text, question};
use crate::adapters::{Host, Outcome, reject};
use crate::error::{Exit, Result};
use crate::formats::csv;
use crate::process::input;
use crate::question::{Choices, Chunk, Heading, Kind, Select};
use crate::system::files::path_from_bytes;
use crate::system::wait_limits::WaitLimits;
use crate::text::{Bytes, decode};

type Row = Vec<Vec<u8>>;

/// Our CSV code takes a separator of one byte, so this stands for a longer one. UTF-8 never has it.
const WIDE_SEPARATOR: u8 = 0xff;

struct Separator(Bytes);

impl Separator {
    fn byte(&self) -> u8 {
        if let [byte] = self.0[..] { byte } else { WIDE_SEPARATOR }
    }

    fn read_rows(&self, text: &[u8]) -> Vec<Row> {
        let text = replace(text, &self.0, &[self.byte()]);
        let restore = |cell: &[u8]| replace(cell, &[self.byte()], &self.0);
        let cells = |row: csv::Row| row.cells.iter().map(|cell| restore(cell)).collect();
        csv::rows(&text, self.byte()).map(cells).collect()
    }

    fn write_row(&self, cells: &[Vec<u8>]) -> Vec<u8> {
        let cells: Row = cells.iter().map(|cell| replace(cell, &self.0, &[self.byte()])).collect();
        replace(&csv::write_row(&cells, self.byte()), &[self.byte()], &self.0)
    }
}

fn replace(text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let (mut replaced, mut start) = (Vec::new(), 0);
    for index in memchr::memmem::find_iter(text, old) {
        replaced.extend(text[start..index].iter().chain(new));
        start = index + old.len();
    }
    [&replaced, &text[start..]].concat()
}

pub fn run(call: &Call, host: &mut dyn Host) -> Result<Exit> {
    if call.is_on(flags::PRINT) {
        host.pass_to_real_tool()?;
    }
    let text = match call.text(flags::TABLE_FILE) {
        Some(path) => match input::read_file(path_from_bytes(&path), WaitLimits::default()) {
            Ok(content) => content,
            Err(error) => return reject(&error.cause, 1),
        },
        None => host.read_stdin()?,
    };
    let separator = Separator(call.get(flags::SEPARATOR).unwrap_or(",".into()));
    if separator.0.lossy().chars().count() != 1 {
        return reject("separator must be single character", 1);
    }
    let mut rows = separator.read_rows(&decode::to_bytes(&text));
    let columns = call.list(flags::COLUMNS);
    if !columns.is_empty() {
        rows.insert(0, columns.into_iter().map(|name| name.0).collect());
    }
    if call.is_on(flags::PRINT) {
        let lines: Row = rows.iter().map(|row| [label(row), vec![b'\n']].concat()).collect();
        return host.print_result(&lines.concat()).map(|()| Exit::SUCCESS);
    }
    let [header, rows @ ..] = &mut rows[..] else { return reject("no data provided", 1) };
    if rows.is_empty() || rows.iter().any(|row| row.len() > header.len()) {
        return reject("invalid data provided", 1);
    }
    let mut chunk = Chunk::default();
    for row in rows {
        row.resize(header.len(), Vec::new());
        let column = call.get(flags::RETURN_COLUMN).and_then(|it| row.get(it.checked_sub(1)?));
        let value = separator.write_row(column.map_or(&row[..], std::slice::from_ref));
        chunk.push_labelled(&value, &label(row), b"");
    }
    let (initial, choices) = (vec![chunk.get(0).value.into()], Choices::complete(chunk));
    choices.set_heading(&Heading { lines: vec![Bytes(label(header))], is_table: true });
    let select = Select { choices, initial, ..Select::default() };
    let question = question(call, "Choose a row:", Kind::Select(select), host);
    let row = match host.ask(question, call.timeout())? {
        Outcome::Answered(reply) => only_text(reply),
        // After Esc, gum succeeds with an empty row.
        Outcome::Cancelled => Vec::new(),
        Outcome::TimedOut => return Ok(TIMED_OUT),
    };
    host.print_result(&[row, vec![b'\n']].concat()).map(|()| Exit::SUCCESS)
}

fn label(cells: &Row) -> Vec<u8> {
    cells.join(&b'\t')
}
