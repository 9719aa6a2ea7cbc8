//! A run that exists only while a question outside any run waits, so that it can be found.

use super::attempt_guard::AttemptGuard;
use super::record::Script;
use super::{Attempt, Store};
use crate::error::Result;
use crate::system::unique_id;

const NAME_PREFIX: &str = "(no run) ";

pub(super) fn is_temporary(run_name: &str) -> bool {
    run_name.starts_with(NAME_PREFIX)
}

impl Attempt {
    pub fn is_temporary(&self) -> bool {
        is_temporary(&self.token.name)
    }
}

/// Dropping this deletes the run.
pub struct TemporaryRun(Option<AttemptGuard>);

impl TemporaryRun {
    pub fn start(store: &Store) -> Result<(Self, Attempt)> {
        // With a name of its own, it neither closes other runs' questions nor is closed by them.
        let name = format!("{NAME_PREFIX}{}", unique_id()?);
        let (guard, attempt) = AttemptGuard::start_for_questions(store, &name, Script::default())?;
        Ok((Self(Some(guard)), attempt))
    }
}

impl Drop for TemporaryRun {
    fn drop(&mut self) {
        if let Some(run) = self.0.take().map(|guard| guard.attempt.run.clone()) {
            let _ = run.lock_existing().and_then(|journal| run.delete(journal));
        }
    }
}
