//! One run's folder, and what state the run is in.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;

use super::file::doing;
use super::record::{Event, Open, Record, Time};
use super::store::list;
use super::{Durability, History, Journal, Store};
use crate::digest::{Digest, Digester};
use crate::error::{Context, Error, Result};
use crate::system::files;
use crate::system::locks::{self, LockKind};
use crate::system::wait_limits::WaitLimits;

const JOURNAL: &str = "journal.jsonl";
/// `ask run` and each step hold a shared lock on this file.
const RUNNING: &str = "running";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    folder: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunState {
    Waiting,
    Running,
    Unfinished,
    Finished,
}

/// A run as it was at one moment.
pub struct RunSnapshot {
    pub run: Run,
    /// This is an error for a damaged run, which can still be listed and deleted.
    pub history: Result<History>,
    pub running: bool,
    pub open: Vec<Open>,
}

impl Run {
    pub(super) fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Returns the run that comes after `newest` among those of its name.
    pub(super) fn after(newest: Option<&Self>, name_dir: &Path, id: &str) -> Self {
        let number = newest.and_then(Self::number).map_or(1, |number| number.saturating_add(1));
        Self::at(name_dir.join(format!("{number:06}-{id}")))
    }

    /// Renumbers the run if it is not the newest of its name, and returns it as it is then.
    pub(super) fn make_newest(&self, _locked: &Journal) -> Result<Self> {
        let runs = runs_in(self.name_dir())?;
        if runs.first() == Some(self) {
            return Ok(self.clone());
        }
        let newest = Self::after(runs.first(), self.name_dir(), self.id());
        fs::rename(&self.folder, &newest.folder).or_failed(doing("rename", &self.folder))?;
        files::sync_folder(self.name_dir()).or_failed(doing("sync", self.name_dir()))?;
        Ok(newest)
    }

    /// Returns the last two parts of the run's path, which stay the same if the state is moved.
    pub(super) fn relative_path(&self) -> &Path {
        let runs = self.folder.ancestors().nth(2).unwrap_or(&self.folder);
        self.folder.strip_prefix(runs).unwrap_or(&self.folder)
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns the folder that holds all runs of this run's name.
    pub(super) fn name_dir(&self) -> &Path {
        self.folder.parent().unwrap_or(&self.folder)
    }

    pub fn store(&self) -> Store {
        Store { root: self.folder.ancestors().nth(3).unwrap_or(&self.folder).to_owned() }
    }

    fn number_and_id(&self) -> (&str, &str) {
        let name = self.folder.file_name().and_then(|name| name.to_str());
        name.and_then(|name| name.split_once('-')).unwrap_or_default()
    }

    /// Returns the number that orders the runs of one name, whatever the clocks of the machines
    /// that made them.
    pub(super) fn number(&self) -> Option<u32> {
        self.number_and_id().0.parse().ok()
    }

    pub fn id(&self) -> &str {
        self.number_and_id().1
    }

    /// Goes into every digest that the run stores, so that equal things differ from run to run.
    pub fn salt(&self) -> Digest {
        Digester::new("run").add(self.id()).finish()
    }

    pub(super) fn exists(&self) -> bool {
        self.number().is_some() && self.journal_path().is_file()
    }

    pub fn journal_path(&self) -> PathBuf {
        self.folder.join(JOURNAL)
    }

    pub(super) fn output_folder(&self) -> PathBuf {
        self.folder.join("output")
    }

    /// Returns the path of a try's output files, without an extension. The id comes from the
    /// journal, so it must not be able to lead out of the folder.
    pub(super) fn output_stem(&self, step: &str) -> PathBuf {
        self.output_folder().join(format!("step-{}", step.replace(['/', '.'], "_")))
    }

    /// Locks the journal. It returns `None` if the run has been deleted.
    pub fn lock(&self, wait_limits: WaitLimits) -> Result<Option<Journal>> {
        Journal::lock(self.journal_path(), wait_limits)
    }

    /// Locks the journal of a run that was found a moment ago.
    pub fn lock_existing(&self) -> Result<Journal> {
        let deleted = || Error::invalid(format!("the run {} has been deleted", self.id()));
        self.lock(WaitLimits::default())?.ok_or_else(deleted)
    }

    /// Makes the run count as running until the returned file is closed.
    pub fn keep_running(&self, _locked: &Journal) -> Result<File> {
        let path = self.folder.join(RUNNING);
        let file = files::open_or_create(&path).or_failed(doing("open", &path))?;
        file.lock_shared().or_failed(doing("lock", &path)).map(|()| file)
    }

    pub fn is_running(&self, locked: &Journal) -> Result<bool> {
        self.is_held(RUNNING, LockKind::Shared, locked)
    }

    fn is_held(&self, file: &str, kind: LockKind, _locked: &Journal) -> Result<bool> {
        let path = self.folder.join(file);
        locks::is_held(&path, kind).or_failed(doing("open", &path))
    }

    /// Returns the questions that can be answered now. A question is open while its asker waits.
    /// One that was left open stays so until a newer run of the name starts.
    pub(super) fn open_questions(&self, history: &History, locked: &Journal) -> Result<Vec<Open>> {
        let unanswered = history.unanswered();
        let is_newest = !unanswered.is_empty() && runs_in(self.name_dir())?.first() == Some(self);
        let mut open = Vec::new();
        for mut question in unanswered.into_iter().cloned() {
            match &question.asker {
                None if is_newest => {}
                Some(asker)
                    if !asker.contains("..")
                        && self.is_held(asker, LockKind::Exclusive, locked)?
                        && (!locked.is_locked() || self.is_running(locked)?) =>
                {
                    let preview = fs::read_to_string(self.folder.join(asker)).unwrap_or_default();
                    question.spec.set_gate_preview(preview.lines().map(str::to_owned).collect());
                }
                _ => continue,
            }
            open.push(question);
        }
        Ok(open)
    }

    /// Reads the run. It returns `None` if the run has been deleted.
    pub fn snapshot(&self) -> Result<Option<RunSnapshot>> {
        self.lock(WaitLimits::default())?.map(|journal| self.snapshot_locked(&journal)).transpose()
    }

    pub fn snapshot_locked(&self, journal: &Journal) -> Result<RunSnapshot> {
        let history = journal.history();
        let open = match &history {
            Ok(history) => self.open_questions(history, journal)?,
            Err(_) => Vec::new(),
        };
        Ok(RunSnapshot { run: self.clone(), history, running: self.is_running(journal)?, open })
    }

    /// Deletes the run unless it is running, and says whether it did.
    pub fn delete(&self, journal: Journal) -> Result<bool> {
        if self.is_running(&journal)? {
            return Ok(false);
        }
        let runs = runs_in(self.name_dir())?;
        if let Some(older) = runs.iter().skip_while(|run| *run != self).nth(1) {
            older.keep_questions_closed()?;
        }
        self.unlist_as_open();
        // The journal goes first: without it, what a crash leaves here is no run.
        fs::remove_file(self.journal_path()).or_failed(doing("delete", &self.folder))?;
        // NFS keeps an open file in its folder under another name.
        drop(journal);
        files::if_present(fs::remove_dir_all(&self.folder))
            .or_else(|error| match error.kind() {
                // Another process still has the journal open. `ask prune` removes what is left.
                ErrorKind::ResourceBusy | ErrorKind::DirectoryNotEmpty => Ok(None),
                _ => Err(error),
            })
            .or_failed(doing("delete", &self.folder))?;
        let _ = fs::remove_dir(self.name_dir());
        Ok(true)
    }

    /// Records that the questions left open here are closed. So far a newer run has closed them
    /// merely by existing, and that run is about to be deleted. The newer run's lock is always
    /// taken first.
    fn keep_questions_closed(&self) -> Result<()> {
        let Some(journal) = self.lock(WaitLimits::default())? else { return Ok(()) };
        let was_left = |open: &&Open| open.asker.is_none();
        if journal.history().is_ok_and(|history| history.unanswered().iter().any(was_left)) {
            journal.append(&Record::now(Event::Superseded), Durability::Synced)?;
        }
        Ok(())
    }
}

/// Returns the runs in the folder of a name, newest first.
pub(super) fn runs_in(name_dir: &Path) -> Result<Vec<Run>> {
    let mut runs: Vec<_> = list(name_dir)?.into_iter().map(Run::at).filter(Run::exists).collect();
    runs.sort_by_cached_key(|run| Reverse((run.number(), run.id().to_owned())));
    Ok(runs)
}

impl RunSnapshot {
    pub fn history(&self) -> Result<&History> {
        self.history.as_ref().map_err(Error::clone)
    }

    /// Returns the run's name, or its id if the journal cannot be read.
    pub fn name(&self) -> &str {
        self.history.as_ref().ok().and_then(History::name).unwrap_or(self.run.id())
    }

    pub fn state(&self) -> RunState {
        match &self.history {
            _ if !self.open.is_empty() => RunState::Waiting,
            _ if self.running => RunState::Running,
            Ok(history) if history.finished => RunState::Finished,
            _ => RunState::Unfinished,
        }
    }

    /// Returns when the last attempt began.
    pub fn started(&self) -> Time {
        self.time(History::started)
    }

    pub fn last_used(&self) -> Time {
        let is_use = |record: &&Record| !matches!(record.event, Event::Superseded);
        self.time(|history| Some(history.records().rfind(is_use)?.time))
    }

    fn time(&self, recorded: impl Fn(&History) -> Option<Time>) -> Time {
        self.history.as_ref().ok().and_then(recorded).unwrap_or_else(|| {
            let changed = self.run.journal_path().metadata().and_then(|file| file.modified());
            Time(changed.unwrap_or(SystemTime::UNIX_EPOCH).max(SystemTime::UNIX_EPOCH))
        })
    }
}

impl RunState {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Unfinished => "unfinished",
            Self::Finished => "finished",
        }
    }
}
