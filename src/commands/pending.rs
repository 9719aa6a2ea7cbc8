//! `ask pending`.

use super::listing;
use crate::cli::Environment;
use crate::cli::runs::ListArgs;
use crate::error::{Exit, Result};
use crate::journal::record::Open;
use crate::journal::{Pending, Run};
use crate::question::Value;

pub struct OpenQuestion {
    pub run: Run,
    pub run_name: String,
    pub open: Open,
}

pub fn open_questions(environment: &Environment) -> Result<Vec<OpenQuestion>> {
    let by_run = environment.store()?.survey(|survey| {
        let (run_name, run) = (survey.name().to_owned(), survey.run);
        survey.open.into_iter().map(move |open| OpenQuestion {
            run: run.clone(),
            run_name: run_name.clone(),
            open,
        })
    })?;
    Ok(by_run.into_iter().flatten().collect())
}

pub fn run(args: &ListArgs) -> Result<Exit> {
    let questions = open_questions(&Environment::read()?)?;
    if args.json {
        return listing::json_lines(
            questions.iter().map(|it| Pending::new(&it.run, &it.run_name, &it.open)),
        );
    }
    let cells = |OpenQuestion { run_name, open: Open { ticket, asked, prompt, .. }, .. }| {
        let choices = prompt
            .choices
            .map(|choices| Value::List(choices.into_iter().map(|[value, ..]| value).collect()));
        let choices =
            choices.map(|choices| format!(" [{}]", choices.summary())).unwrap_or_default();
        [
            ticket,
            run_name,
            asked.id.unwrap_or("-".to_owned()),
            asked.kind.as_str().to_owned(),
            asked.question + &choices,
        ]
    };
    listing::table(["TICKET", "RUN", "ID", "KIND", "QUESTION"], questions.into_iter().map(cells))
}
