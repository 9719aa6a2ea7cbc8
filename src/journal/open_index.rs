//! Lists the runs that may have an open question, in `open/<run id>`. Finding the open questions
//! therefore costs nothing for all other runs, and never waits for one.
//!
//! An entry is written and removed under its run's lock. A stale entry does no harm.

use std::fs;
use std::path::PathBuf;

use super::file::{Journal, doing};
use super::record::{Open, Time};
use super::store::OPEN;
use super::{Run, Store};
use crate::error::{Context, Result};
use crate::system::files;

/// This folder exists once the index also covers the runs that release 1.0 has made.
const COMPLETE: &str = "complete";

pub struct OpenQuestion {
    pub run: Run,
    pub run_name: String,
    pub open: Open,
    /// When the run's last attempt began.
    pub started: Option<Time>,
}

impl OpenQuestion {
    pub fn is_outside_run(&self) -> bool {
        super::temporary::is_temporary(&self.run_name)
    }
}

impl Run {
    fn open_entry(&self) -> PathBuf {
        self.store().root.join(OPEN).join(self.id())
    }

    pub(super) fn list_as_open(&self) -> Result<()> {
        let entry = self.open_entry();
        let content = self.relative_path().as_os_str().as_encoded_bytes();
        let write = || {
            files::create_folders(&self.store().root.join(OPEN))
                .and_then(|()| files::replace_content(&entry, content))
        };
        write().or_failed(doing("write", &entry))
    }

    pub(super) fn unlist_as_open(&self) {
        let _ = fs::remove_file(self.open_entry());
    }

    /// Returns the questions that can be answered now, without waiting for the run's lock.
    fn current_questions(&self) -> Result<Vec<OpenQuestion>> {
        let Some(journal) = Journal::open_without_waiting(self.journal_path())? else {
            return Ok(Vec::new());
        };
        let Ok(history) = journal.history() else { return Ok(Vec::new()) };
        let (open, run_name) =
            (self.open_questions(&history, &journal)?, history.name().unwrap_or(self.id()));
        if open.is_empty() && journal.is_locked() {
            self.unlist_as_open();
            if super::temporary::is_temporary(run_name) {
                // Its call was killed before it could tidy up.
                let _ = self.delete(journal);
            }
        }
        let describe = |open| OpenQuestion {
            run: self.clone(),
            run_name: run_name.to_owned(),
            open,
            started: history.started(),
        };
        Ok(open.into_iter().map(describe).collect())
    }
}

impl Store {
    pub(super) fn mark_open_index_complete(&self) {
        let _ = files::create_folders(&self.root.join(OPEN).join(COMPLETE));
    }

    fn runs_listed_as_open(&self) -> Vec<Run> {
        let entries = files::list(&self.root.join(OPEN)).unwrap_or_default();
        entries
            .iter()
            .filter_map(|entry| self.run_at(files::path_from_bytes(&fs::read(entry).ok()?)))
            .collect()
    }

    /// Returns all open questions, those of the newest run first.
    pub fn open_questions(&self) -> Result<Vec<OpenQuestion>> {
        let is_complete = self.root.join(OPEN).join(COMPLETE).exists();
        let mut questions = Vec::new();
        for run in if is_complete { self.runs_listed_as_open() } else { self.runs()? } {
            questions.extend(run.current_questions()?);
        }
        if !is_complete && self.exists() && questions.iter().all(|it| it.run.list_as_open().is_ok())
        {
            self.mark_open_index_complete();
        }
        questions.sort_by_key(|question| std::cmp::Reverse(question.started));
        Ok(questions)
    }

    /// Returns something that changes whenever a question opens or is answered, and is cheap to get.
    pub fn open_fingerprint(&self) -> Vec<(PathBuf, u64)> {
        let size = |path: PathBuf| path.metadata().ok().map(|found| (path, found.len()));
        self.runs_listed_as_open().iter().map(Run::journal_path).filter_map(size).collect()
    }
}
