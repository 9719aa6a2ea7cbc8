//! The state folder: `runs/<digest of the name>/<number>-<id>/`.
//!
//! With a folder for each name, starting a run never looks at the runs of other names.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::file::doing;
use super::{Run, RunSnapshot};
use crate::digest::Digester;
use crate::environment;
use crate::error::{Context, Error, Result};
use crate::system::locks::{self, LockKind};
use crate::system::{files, user};
use crate::text::quoted;

const RUNS: &str = "runs";
pub(super) const SCRIPTS: &str = "scripts";
pub(super) const OPEN: &str = "open";
pub(super) const NOTICE: &str = "notice";
/// All that `ask` puts directly into the state folder.
const OWN_NAMES: [&str; 5] = [RUNS, SCRIPTS, OPEN, NOTICE, "output-size"];

#[derive(Clone)]
pub struct Store {
    pub(super) root: PathBuf,
}

impl Store {
    /// Finds the state folder. `chosen` is the value of `ASK_STATE_DIR`.
    pub fn locate(chosen: Option<&Path>) -> Result<Self> {
        let usual = || Some(user::state_folder()?.join("ask"));
        let root = chosen
            .map(Path::to_owned)
            .or_else(usual)
            .ok_or_else(|| Error::failed("there is no home folder"));
        let root = root.and_then(|root| std::path::absolute(&root).or_failed(doing("find", &root)));
        root.map(|root| Self { root }).map_err(with_state_dir_hint)
    }

    pub fn folder(&self) -> &Path {
        &self.root
    }

    /// Takes other users' access away again. Restoring a CI cache or an artifact often grants it.
    pub fn restore_privacy(&self) {
        if !files::is_shared(&self.root) && !files::is_shared(&self.root.join(RUNS)) {
            return;
        }
        // ASK_STATE_DIR may name a folder that has other uses, such as /tmp. That stays as it is.
        let is_ours = |path: &PathBuf| OWN_NAMES.iter().any(|name| path.ends_with(name));
        let entries = files::list(&self.root).unwrap_or_default();
        entries
            .iter()
            .filter(|path| is_ours(path))
            .filter(|path| files::is_shared(path))
            .for_each(|path| files::make_tree_private(path));
        if entries.iter().all(is_ours) {
            files::make_private(&self.root);
        }
    }

    /// Returns the folder that holds all runs of a name.
    pub(super) fn name_dir(&self, name: &str) -> PathBuf {
        self.root.join(RUNS).join(Digester::new("name").add(name).finish().to_string())
    }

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
        for run in
            self.runs_by_name()?.into_iter().filter_map(|name_dir| name_dir.into_iter().next())
        {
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

    pub(super) fn exists(&self) -> bool {
        self.root.join(RUNS).exists()
    }

    /// Makes other starts of this name wait, so that two of them cannot both find no run to resume.
    pub fn lock_name(&self, name: &str) -> Result<NameLock> {
        NameLock::take(&self.name_dir(name))
    }
}

impl NameLock {
    pub(super) fn take(name_dir: &Path) -> Result<Self> {
        let path = name_dir.join("start.lock");
        let lock = || loop {
            files::create_folders_despite_races(name_dir)?;
            let Some(file) = files::if_present(files::open_or_create(&path))? else { continue };
            let file = locks::lock_within(file, LockKind::Exclusive, Duration::from_secs(60))?;
            let file = file.ok_or(io::ErrorKind::TimedOut)?;
            // The previous holder deletes the file, perhaps after it was opened here.
            if !files::is_deleted(&file, &path)? {
                return io::Result::Ok(file);
            }
        };
        let file = lock().or_failed(doing("lock", &path)).map_err(with_state_dir_hint)?;
        Ok(Self { path, _file: file })
    }
}

impl Run {
    /// Like [`Store::lock_name`]. The name that its journal has may be masked.
    pub fn lock_name(&self) -> Result<NameLock> {
        NameLock::take(self.name_dir())
    }
}

impl Store {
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

pub struct NameLock {
    path: PathBuf,
    _file: File,
}

impl Drop for NameLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
        let _ = self.path.parent().map(fs::remove_dir);
    }
}

/// Returns the runs in the folder of a name, newest first.
pub(super) fn runs_in(name_dir: &Path) -> Result<Vec<Run>> {
    let mut runs: Vec<_> = list(name_dir)?.into_iter().map(Run::at).filter(Run::exists).collect();
    runs.sort_by_cached_key(|run| Reverse((run.number(), run.id().to_owned())));
    Ok(runs)
}

fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    files::list(folder).or_failed(doing("read", folder)).map_err(with_state_dir_hint)
}

pub(super) fn with_state_dir_hint(error: Error) -> Error {
    error.hint(match environment::agent_variable() {
        // In a folder of the agent's own, its user would never find the question.
        Some(_) => "if a sandbox keeps you from this folder, have your user run the script, or see ask init",
        None => "set ASK_STATE_DIR to a folder that you can write to",
    })
}
