//! `ask pending`.

use crate::cli::runs::ListArgs;
use crate::command_support::table::{Column, Cut};
use crate::command_support::{Invocation, listing};
use crate::error::{Exit, Result};
use crate::journal::record::Open;
use crate::journal::{OpenQuestion, Pending};
use crate::question::Value;

pub fn run(args: &ListArgs) -> Result<Exit> {
    let questions = Invocation::read()?.store()?.open_questions()?;
    if args.json {
        return listing::json_lines(
            questions.iter().map(|it| Pending::new(&it.run, &it.run_name, &it.open)),
        );
    }
    let cells = |OpenQuestion { run_name, open: Open { ticket, asked, spec, .. }, .. }| {
        let list =
            spec.select().map(|select| select.choices.snapshot()).filter(|list| list.is_complete());
        let choices =
            list.map(|list| Value::List(list.iter().map(|(_, it)| it.value.into()).collect()));
        let choices =
            choices.map(|choices| format!(" [{}]", choices.summary())).unwrap_or_default();
        let header = spec.header.as_ref().filter(|it| Some(*it) != asked.id.as_ref());
        let header = header.map(|header| format!("{header}: ")).unwrap_or_default();
        [
            ticket,
            run_name,
            asked.id.unwrap_or("-".to_owned()),
            asked.kind.as_str().to_owned(),
            header + &asked.question + &choices,
        ]
    };
    let columns = [
        Column::whole("TICKET"),
        Column::whole("RUN").spare(2),
        Column::whole("ID"),
        Column::whole("KIND").spare(1),
        Column::text("QUESTION", Cut::End),
    ];
    listing::table(columns, questions.into_iter().map(cells))
}
