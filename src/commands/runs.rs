//! `ask runs`.

use serde::Serialize;

use crate::cli::runs::ListArgs;
use crate::command_support::table::{Column, Cut};
use crate::command_support::{Invocation, listing};
use crate::error::{Exit, Result};
use crate::journal::RunState;
use crate::journal::record::Time;
use crate::system::notes;

#[derive(Serialize)]
struct Row {
    id: String,
    name: String,
    state: RunState,
    /// When its last attempt began.
    time: Time,
    journal: String,
    /// These two are unknown for a run whose last attempt was in format 1.
    folder: Option<String>,
    script: Option<String>,
}

pub fn run(args: &ListArgs) -> Result<Exit> {
    let rows = Invocation::read()?.store()?.map_runs(|snapshot| {
        let script =
            snapshot.history.as_ref().ok().and_then(|history| history.scripts().next_back()?);
        if let Err(error) = &snapshot.history {
            notes::warn(&error.cause);
        }
        Row {
            id: snapshot.run.id().to_owned(),
            name: snapshot.name().to_owned(),
            state: snapshot.state(),
            folder: script.map(|script| script.folder.lossy().into_owned()),
            script: script.map(|script| script.path.lossy().into_owned()),
            time: snapshot.started(),
            journal: snapshot.run.journal_path().to_string_lossy().into_owned(),
        }
    })?;
    if args.json {
        return listing::json_lines(rows);
    }
    let cells = |row: Row| {
        let [folder, script] = [row.folder, row.script].map(|path| path.unwrap_or("-".to_owned()));
        [row.id, row.state.as_str().to_owned(), row.time.to_string(), row.name, folder, script]
    };
    let columns = [
        Column::whole("ID"),
        Column::whole("STATE"),
        Column::whole("LAST ATTEMPT").spare(3),
        Column::whole("NAME"),
        Column::text("FOLDER", Cut::Middle).spare(2),
        Column::text("SCRIPT", Cut::Middle).spare(1),
    ];
    listing::table(columns, rows.into_iter().map(cells))
}
