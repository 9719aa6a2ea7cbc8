//! `ask prune`.

use crate::cli::Environment;
use crate::cli::runs::PruneArgs;
use crate::error::{Exit, Result};
use crate::journal::output;
use crate::system::{streams, wait_limits::WaitLimits};
use crate::text::units;

pub fn run(args: &PruneArgs) -> Result<Exit> {
    let store = Environment::read()?.store()?;
    let mut deleted = 0;
    for run in store.runs()? {
        if let Some(journal) = run.lock(WaitLimits::default())?
            && run.survey_locked(&journal)?.last_used().age() >= args.older_than
        {
            deleted += u64::from(run.delete(journal)?);
        }
    }
    store.sweep()?;
    output::reset_tally(&store);
    streams::note(format!("deleted {}", units::count(deleted, "run")));
    Ok(Exit::SUCCESS)
}
