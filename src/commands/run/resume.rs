//! Decides whether `ask run` resumes a run or starts a new one.

use super::resume_offer::{self, OfferAnswer};
use crate::cli::runs::RunArgs;
use crate::environment::Switch;
use crate::error::{Error, Result};
use crate::journal::{AttemptGuard, History, NewAttempt, Store};
use crate::system::notes;
use crate::system::wait_limits::WaitLimits;
use crate::terminal::Headless;
use crate::text::quoted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start<'a> {
    Resume,
    Replay,
    Fresh,
    From(&'a str),
    /// A person is asked, if the newest run is unfinished.
    Offer,
}

impl<'a> Start<'a> {
    pub fn chosen(args: &'a RunArgs) -> Result<Self> {
        Ok(match args {
            RunArgs { from: Some(run), .. } => Self::From(run),
            RunArgs { resume: true, .. } => Self::Resume,
            RunArgs { replay: true, .. } => Self::Replay,
            RunArgs { fresh: true, .. } | RunArgs { again: true, .. } => Self::Fresh,
            _ if Switch::Replay.is_on()? => Self::Replay,
            _ if Switch::Resume.is_on()? => Self::Resume,
            _ => Self::Offer,
        })
    }
}

pub fn begin(
    store: &Store,
    new: &NewAttempt,
    start: Start,
    headless: Headless,
) -> Result<AttemptGuard> {
    match start {
        Start::Fresh => AttemptGuard::start_new(store, new),
        Start::Resume | Start::Replay => resume_newest(store, new, start),
        Start::From(run) => resume_from(store, new, run),
        Start::Offer => offer(store, new, headless),
    }
}

fn resume_newest(store: &Store, new: &NewAttempt, start: Start) -> Result<AttemptGuard> {
    let name = new.run_name;
    let _only_start = store.lock_name(name)?;
    let newest = store.runs_named(name)?.into_iter().next();
    if let Some(run) = &newest
        && let Some(journal) = run.lock(WaitLimits::default())?
    {
        let history = journal.history()?;
        if start == Start::Replay || !history.finished {
            return AttemptGuard::resume(run, journal, &history, new, true);
        }
        notes::note("the last run finished, so a new one starts; --replay gives its answers again");
    } else if store.run_with_id(name)?.is_some() {
        return Err(Error::invalid(format!(
            "{} is the id of a run, and no run has that name",
            quoted(name)
        ))
        .hint(format!("resume it with: ask run --from {name} COMMAND...")));
    } else {
        notes::note("there is no run to resume, so a new one starts");
    }
    start_new_with_hint(store, new)
}

fn resume_from(store: &Store, new: &NewAttempt, name_or_id: &str) -> Result<AttemptGuard> {
    let snapshot = store.find(name_or_id)?;
    let new = NewAttempt {
        run_name: snapshot.name(),
        script: new.script.clone(),
        script_key: None,
        ..*new
    };
    let _only_start = store.lock_name(new.run_name)?;
    let journal = snapshot.run.lock_existing()?;
    let history = journal.history()?;
    // Format 1 has the arguments only in the run's default name.
    let has_first_arguments = new.run_name == new.script.default_name;
    let mut guard =
        AttemptGuard::resume(&snapshot.run, journal, &history, &new, has_first_arguments)?;
    guard.attempt.token.renamed =
        Some((new.script.default_name.clone(), first_default_name(&history, new.run_name)));
    Ok(guard)
}

fn first_default_name(history: &History, run_name: &str) -> String {
    history.scripts().next().flatten().map_or(run_name, |script| &script.default_name).to_owned()
}

fn offer(store: &Store, new: &NewAttempt, headless: Headless) -> Result<AttemptGuard> {
    while let Some(run) = store.runs_named(new.run_name)?.into_iter().next()
        && let Some(snapshot) = run.snapshot()?.filter(|snapshot| !snapshot.running)
    {
        let shown_records = match resume_offer::ask(&snapshot, new, headless)? {
            OfferAnswer::NothingToResume => break,
            OfferAnswer::StartAnew => return AttemptGuard::start_new(store, new),
            OfferAnswer::Resume { records } => records,
        };
        let _only_start = store.lock_name(new.run_name)?;
        let is_newest = store.runs_named(new.run_name)?.first() == Some(&run);
        if let Some(journal) = run.lock(WaitLimits::default())?
            && is_newest
        {
            let history = journal.history()?;
            if !resume_offer::has_changed_since(&history, shown_records)
                || run.is_running(&journal)?
            {
                return AttemptGuard::resume(&run, journal, &history, new, true);
            }
        }
        notes::note("the run has changed while the question was open");
    }
    start_new_with_hint(store, new)
}

/// Starts a new run, and mentions an unfinished one that differs only in its folder or arguments.
fn start_new_with_hint(store: &Store, new: &NewAttempt) -> Result<AttemptGuard> {
    if let Some(other) =
        new.script_key.and_then(|key| store.other_unfinished_run(key, new.run_name))
    {
        let earlier =
            other.history.as_ref().ok().and_then(|history| history.scripts().next_back()?);
        let difference = match earlier.filter(|earlier| earlier.folder != new.script.folder) {
            Some(earlier) => format!("in {}", quoted(&earlier.folder)),
            None => "with other arguments".to_owned(),
        };
        notes::note(format!(
            "this script has the unfinished run {} {difference}; ask run --from {} COMMAND... resumes it",
            quoted(other.name()),
            other.run.id()
        ));
    }
    AttemptGuard::start_new(store, new)
}
