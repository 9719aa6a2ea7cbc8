//! Lists the unfinished runs of each script, in `scripts/<script_id>/<run id>`. A run's name depends on
//! its folder and arguments, so the name alone cannot find the other runs of a script.
//!
//! The list only feeds a note, so failures are ignored and stale entries do no harm.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use super::run::runs_in;
use super::store::SCRIPTS;
use super::{Run, RunSnapshot, RunState, Store};
use crate::digest::Digest;
use crate::system::files;

impl Run {
    fn script_entry(&self, script_id: Digest) -> PathBuf {
        self.store().root.join(SCRIPTS).join(script_id.to_string()).join(self.id())
    }

    pub(super) fn list_as_unfinished(&self, script_id: Digest) {
        let entry = self.script_entry(script_id);
        let _ = entry.parent().map(files::create_folders);
        let _ = files::replace_content(&entry, self.relative_path().as_os_str().as_encoded_bytes());
    }

    pub(super) fn unlist_as_unfinished(&self, script_id: Digest) {
        remove_entry(&self.script_entry(script_id));
    }
}

impl Store {
    /// Returns the latest unfinished run of a script that has another name than this.
    pub fn other_unfinished_run(&self, script_id: Digest, name: &str) -> Option<RunSnapshot> {
        let mut entries = files::list(&self.root.join(SCRIPTS).join(script_id.to_string())).ok()?;
        entries.sort_by_cached_key(|entry| {
            Reverse(entry.metadata().and_then(|it| it.modified()).ok())
        });
        let runs = entries.iter().filter_map(|entry| self.listed_run(entry));
        let is_resumable = |run: &Run| {
            run.name_dir() != self.name_dir(name)
                && runs_in(run.name_dir()).is_ok_and(|runs| runs.first() == Some(run))
        };
        let mut snapshots = runs.filter(is_resumable).filter_map(|run| run.snapshot().ok()?);
        snapshots.find(|it| !it.running && it.history.is_ok() && it.state() != RunState::Finished)
    }

    /// Removes the entries of runs that have been deleted.
    pub(super) fn sweep_script_index(&self) {
        for folder in files::list(&self.root.join(SCRIPTS)).unwrap_or_default() {
            files::list(&folder)
                .unwrap_or_default()
                .iter()
                .for_each(|entry| drop(self.listed_run(entry)));
        }
    }

    /// Returns the run that an entry names. If that has been deleted, the entry is removed.
    fn listed_run(&self, entry: &Path) -> Option<Run> {
        let run = self.run_at(files::path_from_bytes(&fs::read(entry).ok()?));
        if run.is_none() {
            remove_entry(entry);
        }
        run
    }
}

/// Removes an entry, and the two folders above it if that leaves them empty.
fn remove_entry(entry: &Path) {
    let _ = fs::remove_file(entry);
    let _ = entry.ancestors().skip(1).take(2).try_for_each(fs::remove_dir);
}
