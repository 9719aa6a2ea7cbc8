//! `ask runs`.

use serde::Serialize;

use super::listing;
use crate::cli::Environment;
use crate::cli::runs::ListArgs;
use crate::error::{Exit, Result};
use crate::journal::RunState;
use crate::journal::record::Time;
use crate::system::streams;

#[derive(Serialize)]
struct Row {
    id: String,
    name: String,
    state: RunState,
    /// When its last attempt began.
    time: Time,
    journal: String,
}

pub fn run(args: &ListArgs) -> Result<Exit> {
    let rows = Environment::read()?.store()?.survey(|survey| {
        if let Err(error) = &survey.history {
            streams::warn(&error.cause);
        }
        Row {
            id: survey.run.id().to_owned(),
            name: survey.name().to_owned(),
            state: survey.state(),
            time: survey.started(),
            journal: survey.run.journal_path().to_string_lossy().into_owned(),
        }
    })?;
    if args.json {
        return listing::json_lines(rows);
    }
    let cells = |row: Row| [row.id, row.state.as_str().to_owned(), row.time.to_string(), row.name];
    listing::table(["ID", "STATE", "LAST ATTEMPT", "NAME"], rows.into_iter().map(cells))
}
