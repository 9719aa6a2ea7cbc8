//! `ask inspect`.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::cli::runs::InspectArgs;
use crate::command_support::{self, Invocation};
use crate::error::{Context, Error, Exit, Result};
use crate::journal::output::Output;
use crate::limits;
use crate::process::input::temporary_file;
use crate::prompt::Prompt;
use crate::system::notes;
use crate::system::wait_limits::WaitLimits;
use crate::terminal::clipboard;
use crate::text::long_text::LongText;
use crate::text::quoted;
use crate::widgets::inspector::Inspector;

pub fn run(args: &InspectArgs) -> Result<Exit> {
    let invocation = Invocation::read()?;
    let screen = (!args.full)
        .then(|| invocation.find_screen("ask inspect --full prints the output"))
        .transpose()?;
    let (title, output) = match &args.file {
        Some(path) => (path.to_string_lossy().into_owned(), open(path)?),
        None => last_step(&invocation, args)?,
    };
    let Some(tty) = screen else {
        output.print()?;
        if let Some(incomplete) = &output.incomplete {
            notes::warn(format!("this is not the whole output: {incomplete}"));
        }
        return Ok(Exit::SUCCESS);
    };
    let title = output
        .incomplete
        .as_ref()
        .map_or(title.clone(), |incomplete| format!("{title} ({incomplete})"));
    let mut inspector = Inspector::new(&title, output.excerpt()?, LongText::new(Arc::new(output)));
    inspector.clipboard_advice = clipboard::advice();
    Prompt::full_screen(tty, command_support::theme()?, WaitLimits::default())?
        .next_event(&mut inspector)?;
    Ok(Exit::SUCCESS)
}

fn last_step(invocation: &Invocation, args: &InspectArgs) -> Result<(String, Output)> {
    let snapshot = invocation.find_run(&args.which)?;
    let entries = snapshot.history()?.entries();
    let steps =
        entries.iter().rev().filter_map(|entry| Some((entry.record, &entry.record.step()?.name)));
    let mut steps =
        steps.filter(|(_, name)| args.step.as_ref().is_none_or(|wanted| wanted == *name));
    let (record, name) = steps.next().ok_or_else(|| {
        let named = args.step.as_ref().map(|name| format!(" {}", quoted(name))).unwrap_or_default();
        Error::invalid(format!("the run {} has no step{named}", quoted(snapshot.name())))
            .hint("ask log lists its steps")
    })?;
    Ok((format!("step {name}"), Output::of_step(&snapshot.run, record)?))
}

/// Opens a file. One that does not know its size, such as a pipe or a file in `/proc`, is copied
/// first.
fn open(path: &Path) -> Result<Output> {
    let reading = format!("read {}", path.display());
    let file = File::open(path).or_invalid(&reading)?;
    if file.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Output::of_file(file);
    }
    let mut spool = temporary_file()?;
    let size =
        std::io::copy(&mut file.take(limits::DATA.max + 1), &mut spool).or_invalid(&reading)?;
    limits::DATA.check(size as usize, &path.to_string_lossy())?;
    Output::of_file(spool)
}
