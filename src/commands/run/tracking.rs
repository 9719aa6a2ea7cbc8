//! Records the tracked files at the start of a new run, and at the end of any attempt.

use std::ops::Range;
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use crate::error::Result;
use crate::journal::record::Event;
use crate::journal::{Attempt, Durability};
use crate::process::setup::ScriptSetup;
use crate::resume::setup::Setup;
use crate::system::task;

/// A new run waits this long for git. In a large repository its script then starts meanwhile, since
/// the files at the start matter only if the attempt is killed.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

pub struct Tracking {
    is_git_slow: bool,
}

impl Tracking {
    pub fn start(attempt: &Attempt) -> Result<Self> {
        let setup = &attempt.token.setup;
        // A resumed attempt has listed them already, to compare them.
        let Some(tree) = setup.work_tree.clone().filter(|_| !attempt.token.is_resumed()) else {
            return Ok(Self { is_git_slow: false });
        };
        let (own, (sender, done)) = (Attempt::of(attempt.token.clone()), mpsc::channel());
        task::spawn(move || {
            if let Some(files) = tree.tracked_files().filter(|files| *files != Setup::default()) {
                // A journal that cannot be written is reported when the attempt ends.
                let _ = own.record(
                    Event::Tracked { files: files.salted(own.run.salt()) },
                    Durability::Buffered,
                );
            }
            let _ = sender.send(());
        })?;
        // In CI, the next job's fresh checkout is compared with them.
        let wait = if setup.exceptions.in_ci.is_some() { Duration::MAX } else { LONGEST_WAIT };
        Ok(Self { is_git_slow: done.recv_timeout(wait).is_err() })
    }

    /// Returns the setup as the script has left it. A run that has finished needs that only if it is
    /// replayed, so it does not wait for a slow git.
    pub fn end(
        &self,
        has_finished: bool,
        waits: &[Range<SystemTime>],
        read: impl FnOnce() -> ScriptSetup,
    ) -> Option<Setup> {
        let mut setup = (!(has_finished && self.is_git_slow)).then(read)?;
        // What was edited while the script stood at a question is somebody's fix, and not the script's
        // own work. The next attempt then compares the files with how this one found them.
        setup.work_tree.take_if(|tree| !waits.is_empty() && tree.was_edited_during(waits));
        Some(setup.with_tracked_files())
    }
}
