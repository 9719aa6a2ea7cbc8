//! What the listings share: aligned columns, or a JSON object a line.

use serde::Serialize;

use super::Invocation;
use super::table::{self, Column};
use crate::cli::completion::{BOOLEANS, Names};
use crate::error::{Exit, Result};
use crate::question::{Kind, Question};
use crate::system::streams::{self, Stream};
use crate::text;

pub fn json_lines<T: Serialize>(rows: impl IntoIterator<Item = T>) -> Result<Exit> {
    let lines: Result<Vec<_>> = rows.into_iter().map(|row| streams::json_line(&row)).collect();
    print_text(lines?.concat())
}

/// Prints aligned columns, which fit a terminal. Without rows it prints nothing, not even the heading.
pub fn table<const N: usize>(
    columns: [Column; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Result<Exit> {
    print_text(table::lay_out(columns, rows, Stream::Stdout.columns()))
}

/// Prints lines of which nothing may be left out. At a terminal, they are broken between words.
pub fn lines(text: String) -> Result<Exit> {
    print_text(match Stream::Stdout.columns() {
        Some(columns) => text::wrap_indented(&text, columns),
        None => text,
    })
}

/// Prints what a completion script asks for, one a line.
pub fn names(wanted: Names) -> Result<Exit> {
    let store = Invocation::read()?.store()?;
    let open = || store.open_questions().map(|all| all.into_iter().map(|it| it.open));
    let mut names = match wanted {
        Names::Runs => store.map_runs(|snapshot| snapshot.name().to_owned())?,
        Names::Questions => open()?.map(|it| it.asked.id.unwrap_or(it.ticket)).collect(),
        Names::AnswersTo(name) => open()?
            .filter(|it| it.ticket == name || it.asked.id.as_deref() == Some(name))
            .flat_map(|it| answers_to(&it.spec))
            .collect(),
    };
    names.retain(|name| *name == text::visible(name));
    names.sort();
    names.dedup();
    print_text(names.into_iter().map(|name| name + "\n").collect::<String>())
}

fn answers_to(question: &Question) -> Vec<String> {
    match &question.kind {
        // A phrase is there to be typed.
        Kind::Confirm(_) if question.phrase().is_some() => vec!["no".to_owned()],
        Kind::Confirm(_) => BOOLEANS.map(str::to_owned).into(),
        Kind::Select(select) => {
            let list = select.choices.snapshot();
            list.iter()
                .filter_map(|(_, it)| Some(str::from_utf8(it.value).ok()?.to_owned()))
                .collect()
        }
        Kind::Input(_) => Vec::new(),
    }
}

pub fn print_text(output: impl AsRef<[u8]>) -> Result<Exit> {
    streams::print_listing(output).map(|()| Exit::SUCCESS)
}
