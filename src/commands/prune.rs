//! `ask prune`.

use crate::cli::runs::PruneArgs;
use crate::command_support::Invocation;
use crate::error::{Exit, Result};
use crate::journal::output;
use crate::system::notes;
use crate::system::wait_limits::WaitLimits;
use crate::text::units;

pub fn run(args: &PruneArgs) -> Result<Exit> {
    let store = Invocation::read()?.store()?;
    let mut deleted = 0;
    for run in store.runs()? {
        if let Some(journal) = run.lock(WaitLimits::default())?
            && run.snapshot_locked(&journal)?.last_used().age() >= args.older_than
        {
            deleted += u64::from(run.delete(journal)?);
        }
    }
    store.sweep()?;
    output::total_size::reset(&store);
    notes::note(format!("deleted {}", units::count(deleted, "run")));
    Ok(Exit::SUCCESS)
}
