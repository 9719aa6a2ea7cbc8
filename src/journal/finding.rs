//! Finds the runs in the state folder.

use std::cmp::Reverse;
use std::fs;
use std::path::{Component, Path};
use std::time::Duration;

use super::run::{Run, RunSnapshot, runs_in};
use super::store::{RUNS, Store, list};
use crate::error::{Error, Result};
use crate::text::quoted;

impl Store {
    /// Returns the runs of a name, newest first.
    pub fn runs_named(&self, name: &str) -> Result<Vec<Run>> {
        runs_in(&self.name_dir(name))
    }

    /// Returns the runs of each name, newest first.
    fn runs_by_name(&self) -> Result<Vec<Vec<Run>>> {
        let names = list(&self.root.join(RUNS))?;
        names.iter().filter(|path| path.is_dir()).map(|folder| runs_in(folder)).collect()
    }

    pub fn runs(&self) -> Result<Vec<Run>> {
        Ok(self.runs_by_name()?.into_iter().flatten().collect())
    }

    /// Describes each run, newest first. Only one history is in memory at a time.
    pub fn map_runs<T>(&self, mut describe: impl FnMut(RunSnapshot) -> T) -> Result<Vec<T>> {
        let mut found = Vec::new();
        for run in self.runs()? {
            found.extend(run.snapshot()?.map(|snapshot| (snapshot.started(), describe(snapshot))));
        }
        found.sort_by_key(|(started, _)| Reverse(*started));
        Ok(found.into_iter().map(|(_, seen)| seen).collect())
    }

    /// Returns the run whose last attempt began last.
    pub fn newest(&self) -> Result<RunSnapshot> {
        let mut newest: Option<RunSnapshot> = None;
        for run in self.runs_by_name()?.into_iter().filter_map(|runs| runs.into_iter().next()) {
            newest = newest.into_iter().chain(run.snapshot()?).max_by_key(RunSnapshot::started);
        }
        newest.ok_or_else(|| {
            Error::invalid(format!("there are no runs in {}", self.root.display()))
                .hint("start one with: ask run COMMAND")
        })
    }

    pub fn run_with_id(&self, id: &str) -> Result<Option<Run>> {
        // Most names cannot be ids, and then there is no need to list every run.
        if id.len() != 10 || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Ok(None);
        }
        Ok(self.runs()?.into_iter().find(|run| run.id() == id))
    }

    /// Returns the run at a path from [`Run::relative_path`], if it is still there.
    pub(super) fn run_at(&self, relative: &Path) -> Option<Run> {
        let is_inside = relative.components().all(|part| matches!(part, Component::Normal(_)));
        Some(Run::at(self.root.join(RUNS).join(relative))).filter(|run| is_inside && run.exists())
    }

    /// Returns the newest run of that name, or else the run with that id.
    pub fn find(&self, name_or_id: &str) -> Result<RunSnapshot> {
        let run = match self.runs_named(name_or_id)?.into_iter().next() {
            Some(named) => Some(named),
            None => self.run_with_id(name_or_id)?,
        };
        run.map(|run| run.snapshot()).transpose()?.flatten().ok_or_else(|| {
            Error::invalid(format!("there is no run {}", quoted(name_or_id)))
                .hint("ask runs lists their names and ids")
        })
    }

    /// Removes what a crash has left of a run that was being made or deleted.
    pub fn sweep(&self) -> Result<()> {
        let is_old = |path: &Path| {
            let changed = path.metadata().and_then(|found| found.modified());
            changed
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > Duration::from_secs(3600)))
        };
        for name_dir in list(&self.root.join(RUNS))?.iter().filter(|path| path.is_dir()) {
            for folder in list(name_dir)?.into_iter().filter(|folder| is_old(folder)) {
                if !Run::at(folder.clone()).exists() {
                    let _ = fs::remove_dir_all(folder);
                }
            }
            let _ = fs::remove_dir(name_dir);
        }
        self.sweep_script_index();
        Ok(())
    }
}
