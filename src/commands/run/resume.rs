//! Decides whether `ask run` resumes a run or starts a new one.

use super::resume_offer::{self, Kept, OfferAnswer};
use super::script::ScriptCall;
use crate::cli::runs::RunArgs;
use crate::environment::Switch;
use crate::error::{Error, Result};
use crate::journal::{AttemptGuard, History, Journal, NewAttempt, Run, Store};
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
            _ if Switch::Resume.is_on()? || !args.skip.is_empty() => Self::Resume,
            _ => Self::Offer,
        })
    }
}

/// Begins an attempt.
pub struct Starter<'a> {
    pub store: &'a Store,
    /// Reads the script and its setup as they are at this moment.
    pub describe: &'a dyn Fn() -> NewAttempt<'a>,
    pub call: &'a ScriptCall<'a>,
    /// The names that `--skip` was given.
    pub by_hand: &'a [String],
}

impl Starter<'_> {
    pub fn begin(&self, start: Start, headless: Headless) -> Result<AttemptGuard> {
        let new = (self.describe)();
        match start {
            Start::Fresh => AttemptGuard::start_new(self.store, &new),
            Start::Resume | Start::Replay => self.resume_newest(&new, start),
            Start::From(run) => self.resume_from(new, run),
            Start::Offer => self.offer(new, headless),
        }
    }

    fn resume_newest(&self, new: &NewAttempt, start: Start) -> Result<AttemptGuard> {
        let (store, name) = (self.store, new.run_name);
        let _only_start = store.lock_name(name)?;
        let newest = store.runs_named(name)?.into_iter().next();
        let why_new = if let Some(run) = &newest
            && let Some(journal) = run.lock(WaitLimits::default())?
        {
            let history = journal.history()?;
            if start == Start::Replay || !history.finished {
                let history = self.mark_by_hand(run, &journal, history)?;
                return AttemptGuard::resume(run, journal, &history, new, true);
            }
            "the last run finished, so a new one starts; --replay gives its answers again"
        } else if store.run_with_id(name)?.is_some() {
            return Err(Error::invalid(format!(
                "{} is the id of a run, and no run has that name",
                quoted(name)
            ))
            .hint(format!("resume it with: ask run --from {name} COMMAND...")));
        } else {
            "there is no run to resume, so a new one starts"
        };
        if let Some(step) = self.by_hand.first() {
            let cause =
                format!("--skip {} fits no step, since there is no unfinished run", quoted(step));
            return Err(Error::invalid(cause).hint(
                "start the script as you did when the step failed; ask runs lists the runs",
            ));
        }
        notes::note(why_new);
        start_new_with_hint(store, new)
    }

    fn resume_from(&self, new: NewAttempt, name_or_id: &str) -> Result<AttemptGuard> {
        let snapshot = self.store.find(name_or_id)?;
        let new = NewAttempt { run_name: snapshot.name(), script_id: None, ..new };
        let _only_start = snapshot.run.lock_name()?;
        let journal = snapshot.run.lock_existing()?;
        let history = self.mark_by_hand(&snapshot.run, &journal, journal.history()?)?;
        // Format 1 has the arguments only in the run's default name.
        let has_first_arguments = new.run_name == new.script.default_name;
        let mut guard =
            AttemptGuard::resume(&snapshot.run, journal, &history, &new, has_first_arguments)?;
        guard.attempt.token.renamed =
            Some((new.script.default_name.clone(), first_default_name(&history, new.run_name)));
        Ok(guard)
    }

    /// Applies `--skip`, and returns the history as it is then. If one name is wrong, none is marked.
    fn mark_by_hand(&self, run: &Run, journal: &Journal, history: History) -> Result<History> {
        if self.by_hand.is_empty() || run.is_running(journal)? {
            return Ok(history);
        }
        let steps = self.by_hand.iter().map(|name| history.unfinished_step(name));
        journal.mark_done_by_hand(&history, steps.collect::<Result<_>>()?)?;
        journal.history()
    }

    fn offer(&self, mut new: NewAttempt<'_>, headless: Headless) -> Result<AttemptGuard> {
        let store = self.store;
        while let Some(run) = store.runs_named(new.run_name)?.into_iter().next()
            && let Some(snapshot) = run.snapshot()?.filter(|snapshot| !snapshot.running)
        {
            let answer = resume_offer::ask(&snapshot, &new, self.call, headless)?;
            if !matches!(answer, OfferAnswer::NothingToResume) {
                // The person may have edited something while the question was open.
                let NewAttempt { setup, format3, .. } = (self.describe)();
                (new.setup, new.format3) = (setup, format3);
            }
            let (shown_records, kept) = match answer {
                OfferAnswer::NothingToResume => break,
                OfferAnswer::StartAnew => return AttemptGuard::start_new(store, &new),
                OfferAnswer::Resume { records, kept } => (records, kept),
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
                    let guard = AttemptGuard::resume(&run, journal, &history, &new, true)?;
                    if let Some(Kept { changes, summary }) = kept
                        && let Some(mut locked) = guard.attempt.lock(WaitLimits::default())?
                    {
                        locked.keep(&changes, None, &summary)?;
                    }
                    return Ok(guard);
                }
            }
            notes::note("the run has changed while the question was open");
        }
        start_new_with_hint(store, &new)
    }
}

fn first_default_name(history: &History, run_name: &str) -> String {
    history.scripts().next().flatten().map_or(run_name, |script| &script.default_name).to_owned()
}

/// Starts a new run, and mentions an unfinished one that differs only in its folder or arguments.
fn start_new_with_hint(store: &Store, new: &NewAttempt) -> Result<AttemptGuard> {
    if let Some(other) = new.script_id.and_then(|id| store.other_unfinished_run(id, new.run_name)) {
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
