//! `ask forget`.

use super::{find_person, find_run};
use crate::cli::Environment;
use crate::cli::runs::ForgetArgs;
use crate::error::{Error, Exit, Result};
use crate::journal::record::{Dropped, Event, Record, Slot};
use crate::journal::{Durability, History, Saved, Survey, output};
use crate::prompt::ask_person;
use crate::question::{Choices, Chunk, Kind, Question, Select};
use crate::system::{streams, wait_limits::WaitLimits};
use crate::text::{quoted, units};

pub fn run(args: &ForgetArgs) -> Result<Exit> {
    let environment = Environment::read()?;
    let survey = find_run(&environment, &args.which)?;
    let run_name = quoted(survey.name());
    if args.all {
        if !survey.run.delete(survey.run.lock_existing()?)? {
            return Err(Error::invalid(format!("the run {run_name} is still running"))
                .hint("delete it once it has ended"));
        }
        output::reset_tally(&survey.run.store());
        streams::note(format!("deleted the run {run_name}"));
        return Ok(Exit::SUCCESS);
    }
    let picked = match (&args.id, &args.question, &args.step) {
        (None, None, None) => Some(pick(&environment, &survey)?),
        _ => None,
    };
    let is_meant = |slot: Slot, record: &Record| match (record.asked(), record.step_name()) {
        _ if picked.is_some() => picked == Some(slot),
        (Some(asked), _) => {
            args.id.is_some() && asked.id == args.id
                || args.question.as_ref() == Some(&asked.question)
        }
        (_, step) => step.is_some_and(|step| args.step.as_ref() == Some(&step.name)),
    };

    // Read again under the lock: an answer may have been saved while the person chose.
    let journal = survey.run.lock_existing()?;
    let history = journal.history()?;
    let meant: Vec<_> =
        history.saved().into_iter().filter(|(slot, saved)| is_meant(*slot, saved.record)).collect();
    if meant.is_empty() {
        let what = args
            .id
            .as_ref()
            .or(args.question.as_ref())
            .or(args.step.as_ref())
            .map(quoted)
            .unwrap_or_default();
        return Err(Error::invalid(format!("the run {run_name} has nothing saved for {what}"))
            .hint("ask log lists what it has"));
    }
    // They come oldest first, so what rests on the first answer covers what rests on the others.
    let first_answer =
        meant.iter().find(|(_, saved)| saved.stands() && saved.record.answer().is_some());
    let mut drops = first_answer.map(|(slot, _)| history.resting_on(*slot)).unwrap_or_default();
    drops.extend(meant.iter().map(|(slot, _)| slot));
    // A finished step around it would be skipped, and it along with that.
    let is_done = |step: &&Slot| history.get(**step).is_some_and(|saved| saved.is_done_step());
    drops.extend(meant.iter().flat_map(|(_, saved)| saved.record.within()).filter(is_done));
    drops.sort_unstable();
    drops.dedup();
    let along = match drops.len() - meant.len() {
        0 => String::new(),
        more => format!(", and {more} that rested on it (yeses and --once steps)"),
    };
    journal.append(
        &Record::dropping(Event::Drop { reason: Dropped::Forgotten }, drops),
        Durability::Synced,
    )?;
    let noun = if meant[0].1.record.asked().is_some() { "answer" } else { "step" };
    streams::note(format!(
        "forgot {} in the run {run_name}{along}",
        units::count(meant.len() as u64, noun)
    ));
    Ok(Exit::SUCCESS)
}

fn pick(environment: &Environment, survey: &Survey) -> Result<Slot> {
    let (tty, look) =
        find_person(environment, "name what to forget: --id ID, --question TEXT or --step NAME")?;
    let candidates = candidates(survey.history()?);
    if candidates.is_empty() {
        return Err(Error::invalid(format!("the run {} has nothing saved", quoted(survey.name())))
            .hint("ask runs lists the others"));
    }
    let mut chunk = Chunk::default();
    candidates
        .iter()
        .for_each(|(_, label, value)| chunk.push_labelled(label.as_bytes(), b"", value.as_bytes()));
    let question = Question::new(
        "Forget which?",
        Kind::Select(Select { choices: Choices::complete(chunk), ..Select::default() }),
    );
    let reply =
        ask_person(&question, tty, look, WaitLimits::starting_now(environment.timeout()?, None))?;
    reply.positions.first().map(|&at| candidates[at].0).ok_or_else(Error::cancelled)
}

fn candidates(history: &History) -> Vec<(Slot, String, String)> {
    let describe = |(slot, saved): (Slot, Saved<&Record>)| match saved
        .replayable()
        .or(saved.offer())
    {
        Some(answer) => Some((slot, answer.asked.question.clone(), answer.reply.value.summary())),
        None => Some((
            slot,
            format!("step {}", saved.record.step_name().filter(|_| saved.is_done_step())?.name),
            "done".to_owned(),
        )),
    };
    history.saved().into_iter().filter_map(describe).collect()
}
