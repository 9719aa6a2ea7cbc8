//! The state folder: `runs/<digest of the name>/<number>-<id>/`.
//!
//! With a folder for each name, starting a run never looks at the runs of other names.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::file::doing;
use super::{Run, Survey};
use crate::error::{Context, Error, Result};
use crate::question::Digester;
use crate::system::{files, user};
use crate::text::quoted;

pub(super) const RUNS: &str = "runs";
/// All that `ask` puts directly into the state folder.
const OWN_NAMES: [&str; 2] = [RUNS, "output-size"];

#[derive(Clone)]
pub struct Store {
    pub(super) root: PathBuf,
}

impl Store {
    /// `chosen` is `ASK_STATE_DIR`.
    pub fn locate(chosen: Option<PathBuf>) -> Result<Self> {
        let usual = || Some(user::state_folder()?.join("ask"));
        let root = chosen.or_else(usual).ok_or_else(|| Error::failed("there is no home folder"));
        let root = root.and_then(|root| std::path::absolute(&root).or_failed(doing("find", &root)));
        root.map(|root| Self { root }).map_err(with_way_out)
    }

    /// Takes other users' access away again. Restoring a CI cache or an artifact often grants it.
    pub fn restore_privacy(&self) {
        let runs = self.root.join(RUNS);
        if files::is_shared(&runs) {
            files::make_tree_private(&runs);
        }
        if !files::is_shared(&self.root) {
            return;
        }
        // ASK_STATE_DIR may name a folder that has other uses, such as /tmp. That stays as it is.
        let is_ours = |path: &PathBuf| OWN_NAMES.iter().any(|name| path.ends_with(name));
        let entries = files::list(&self.root).unwrap_or_default();
        entries.iter().filter(|path| is_ours(path)).for_each(|path| files::make_private(path));
        if entries.iter().all(is_ours) {
            files::make_private(&self.root);
        }
    }

    pub(super) fn folder_of(&self, name: &str) -> PathBuf {
        self.root.join(RUNS).join(Digester::new("name").add(name).finish().to_string())
    }

    /// Newest first.
    pub fn runs_named(&self, name: &str) -> Result<Vec<Run>> {
        runs_in(&self.folder_of(name))
    }

    /// For each name its runs, newest first.
    fn families(&self) -> Result<Vec<Vec<Run>>> {
        let names = list(&self.root.join(RUNS))?;
        names.iter().filter(|path| path.is_dir()).map(|folder| runs_in(folder)).collect()
    }

    pub fn runs(&self) -> Result<Vec<Run>> {
        Ok(self.families()?.into_iter().flatten().collect())
    }

    /// What `look` makes of each run, newest first. Only one history is in memory at a time.
    pub fn survey<T>(&self, mut look: impl FnMut(Survey) -> T) -> Result<Vec<T>> {
        let mut found = Vec::new();
        for run in self.runs()? {
            found.extend(run.survey()?.map(|survey| (survey.started(), look(survey))));
        }
        found.sort_by_key(|(started, _)| Reverse(*started));
        Ok(found.into_iter().map(|(_, seen)| seen).collect())
    }

    /// The run whose last attempt began last.
    pub fn newest(&self) -> Result<Survey> {
        let mut newest: Option<Survey> = None;
        for run in self.families()?.into_iter().filter_map(|family| family.into_iter().next()) {
            newest = newest.into_iter().chain(run.survey()?).max_by_key(Survey::started);
        }
        newest.ok_or_else(|| {
            Error::invalid(format!("there are no runs in {}", self.root.display()))
                .hint("start one with: ask run COMMAND")
        })
    }

    /// The newest run of that name, else the run with that id.
    pub fn find(&self, name_or_id: &str) -> Result<Survey> {
        let run = match self.runs_named(name_or_id)?.into_iter().next() {
            Some(named) => Some(named),
            None => self.runs()?.into_iter().find(|run| run.id() == name_or_id),
        };
        run.map(|run| run.survey()).transpose()?.flatten().ok_or_else(|| {
            Error::invalid(format!("there is no run {}", quoted(name_or_id)))
                .hint("ask runs lists their names and ids")
        })
    }

    /// Removes what a crash left of a run that was being made or deleted.
    pub fn sweep(&self) -> Result<()> {
        let is_old = |path: &Path| {
            let changed = path.metadata().and_then(|found| found.modified());
            changed
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > Duration::from_secs(3600)))
        };
        for family in list(&self.root.join(RUNS))?.iter().filter(|path| path.is_dir()) {
            for folder in list(family)?.into_iter().filter(|folder| is_old(folder)) {
                if !Run::at(folder.clone()).exists() {
                    let _ = fs::remove_dir_all(folder);
                }
            }
            let _ = fs::remove_dir(family);
        }
        Ok(())
    }
}

pub(super) fn runs_in(family: &Path) -> Result<Vec<Run>> {
    let mut runs: Vec<_> = list(family)?.into_iter().map(Run::at).filter(Run::exists).collect();
    runs.sort_by_cached_key(|run| Reverse((run.number(), run.id().to_owned())));
    Ok(runs)
}

fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    files::list(folder).or_failed(doing("read", folder)).map_err(with_way_out)
}

pub(super) fn with_way_out(error: Error) -> Error {
    error.hint("set ASK_STATE_DIR to a folder that you can write to")
}
