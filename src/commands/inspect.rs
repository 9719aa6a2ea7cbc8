//! `ask inspect`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{find_run, find_screen};
use crate::cli::Environment;
use crate::cli::runs::InspectArgs;
use crate::error::{Context, Error, Exit, Result};
use crate::journal::output::Output;
use crate::limits;
use crate::process::input::temporary_file;
use crate::prompt::{Event, News, Prompt};
use crate::system::streams;
use crate::text::quoted;
use crate::widgets::inspector::Inspector;

pub fn run(args: &InspectArgs) -> Result<Exit> {
    let environment = Environment::read()?;
    let screen = (!args.full)
        .then(|| find_screen(&environment, "ask inspect --full prints the output"))
        .transpose()?;
    let (title, output) = match &args.file {
        Some(path) => (path.to_string_lossy().into_owned(), open(path)?),
        None => last_step(&environment, args)?,
    };
    let Some((tty, look)) = screen else {
        output.print()?;
        output
            .flaw
            .iter()
            .for_each(|flaw| streams::warn(format!("this is not the whole output: {flaw}")));
        return Ok(Exit::SUCCESS);
    };
    let title = output.flaw.as_ref().map_or(title.clone(), |flaw| format!("{title} ({flaw})"));
    let mut inspector = Inspector::new(&title, output.excerpt()?);
    let mut session = Prompt::full_screen(tty, look)?;
    while !matches!(session.next(&mut inspector, News::None)?, Event::Report(_)) {}
    Ok(Exit::SUCCESS)
}

fn last_step(environment: &Environment, args: &InspectArgs) -> Result<(String, Output)> {
    let survey = find_run(environment, &args.which)?;
    let entries = survey.history()?.entries();
    let steps = entries
        .iter()
        .rev()
        .filter_map(|entry| Some((entry.record, &entry.record.step_name()?.name)));
    let mut steps =
        steps.filter(|(_, name)| args.step.as_ref().is_none_or(|wanted| wanted == *name));
    let (record, name) = steps.next().ok_or_else(|| {
        let named = args.step.as_ref().map(|name| format!(" {}", quoted(name))).unwrap_or_default();
        Error::invalid(format!("the run {} has no step{named}", quoted(survey.name())))
            .hint("ask log lists its steps")
    })?;
    Ok((format!("step {name}"), Output::of_step(&survey.run, record)?))
}

/// What does not know its size, as a pipe or a file in `/proc`, is spooled first.
fn open(path: &Path) -> Result<Output> {
    let reading = format!("read {}", path.display());
    let file = File::open(path).or_invalid(&reading)?;
    if file.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Output::of_file(file);
    }
    let mut spool = temporary_file()?;
    let size =
        std::io::copy(&mut file.take(limits::DATA.most + 1), &mut spool).or_invalid(&reading)?;
    limits::DATA.check(size as usize, &path.to_string_lossy())?;
    Output::of_file(spool)
}
