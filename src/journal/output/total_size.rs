//! Keeps the output of all runs together within its limit.

use std::{fs, io};

use crate::error::Result;
use crate::journal::store::OUTPUT_SIZE;
use crate::journal::{Run, RunState, Store};
use crate::limits::GIB;
use crate::system::files;
use crate::system::locks::{self, LockKind};
use crate::system::wait_limits::WaitLimits;

const KEPT_IN_ALL: u64 = GIB;

/// Counts newly kept output and, past the limit, deletes that of the oldest finished runs. The
/// caller must hold no journal's lock. A failure only costs disk space, so it is not reported.
pub fn add(store: &Store, added: u64) {
    let path = store.root.join(OUTPUT_SIZE);
    let update = || {
        let file = (added > 0 || path.exists()).then(|| files::open_or_create(&path).ok())??;
        let mut file =
            locks::lock_within(file, LockKind::Exclusive, std::time::Duration::from_secs(1))
                .ok()??;
        let before = io::read_to_string(&mut file).ok()?.trim().parse::<u64>().ok();
        let total = match before.map(|before| before.saturating_add(added)) {
            Some(total) if total <= KEPT_IN_ALL => total,
            _ => drop_oldest(store).ok()?,
        };
        files::write_at(&file, format!("{total:20}\n").as_bytes(), 0).ok()
    };
    update();
}

/// Makes the next step count the total again. Call this after deleting runs.
pub fn reset(store: &Store) {
    let _ = fs::remove_file(store.root.join(OUTPUT_SIZE));
}

/// Deletes output until the total is within the limit, and returns that total.
fn drop_oldest(store: &Store) -> Result<u64> {
    let size_of = |run: &Run| -> u64 {
        let outputs = files::list(&run.output_folder()).unwrap_or_default();
        outputs.iter().filter_map(|path| Some(path.metadata().ok()?.len())).sum()
    };
    let mut total: u64 = store.runs()?.iter().map(size_of).sum();
    if total <= KEPT_IN_ALL {
        return Ok(total);
    }
    for run in store.map_runs(|snapshot| snapshot.run)?.iter().rev() {
        if total > KEPT_IN_ALL
            && let Some(journal) = run.lock(WaitLimits::default())?
            && run.snapshot_locked(&journal)?.state() == RunState::Finished
        {
            total = total.saturating_sub(size_of(run));
            let _ = fs::remove_dir_all(run.output_folder());
        }
    }
    Ok(total)
}
