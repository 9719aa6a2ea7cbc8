//! What the listings share: aligned columns, or a JSON object a line.

use serde::Serialize;

use super::Invocation;
use crate::error::{Exit, Result};
use crate::system::streams;
use crate::text;

pub fn json_lines<T: Serialize>(rows: impl IntoIterator<Item = T>) -> Result<Exit> {
    let lines: Result<Vec<_>> = rows.into_iter().map(|row| streams::json_line(&row)).collect();
    print_text(lines?.concat())
}

/// Prints aligned columns. Without rows it prints nothing, not even the heading.
pub fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Result<Exit> {
    let mut rows: Vec<_> = rows
        .into_iter()
        .map(|row| row.map(|cell| text::visible(cell.replace('\n', "\\n"))))
        .collect();
    if !rows.is_empty() {
        rows.insert(0, heading.map(str::to_owned));
    }
    let widths: [usize; N] = std::array::from_fn(|index| {
        rows.iter().map(|row| text::width(&row[index])).max().unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let padded =
            row.iter().zip(widths).take(N - 1).map(|(cell, width)| text::pad(cell, width + 2));
        padded.chain([row[N - 1].clone(), "\n".to_owned()]).collect::<String>()
    };
    print_text(rows.iter().map(line).collect::<String>())
}

/// Prints the runs' names or the open questions' ids, one a line, for the completion scripts.
pub fn names(of_runs: bool) -> Result<Exit> {
    let store = Invocation::read()?.store()?;
    let mut names = match of_runs {
        true => store.map_runs(|snapshot| snapshot.name().to_owned())?,
        false => store
            .open_questions()?
            .into_iter()
            .map(|it| it.open.asked.id.unwrap_or(it.open.ticket))
            .collect(),
    };
    names.retain(|name| *name == text::visible(name));
    names.sort();
    names.dedup();
    print_text(names.into_iter().map(|name| name + "\n").collect::<String>())
}

pub fn print_text(output: impl AsRef<[u8]>) -> Result<Exit> {
    streams::print_listing(output).map(|()| Exit::SUCCESS)
}
