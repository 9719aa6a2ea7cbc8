//! The state folder: `runs/<digest of the name>/<number>-<id>/`.
//!
//! With a folder for each name, starting a run never looks at the runs of other names.

use std::path::{Path, PathBuf};

use super::file::doing;
use crate::digest::Digester;
use crate::environment;
use crate::error::{Context, Error, Result};
use crate::system::{files, user};

pub(super) const RUNS: &str = "runs";
pub(super) const SCRIPTS: &str = "scripts";
pub(super) const OPEN: &str = "open";
pub(super) const NOTICE: &str = "notice";
/// Holds a running total, so that a step need not visit every run to know it.
pub(super) const OUTPUT_SIZE: &str = "output-size";
/// All that `ask` puts directly into the state folder.
const OWN_NAMES: [&str; 5] = [RUNS, SCRIPTS, OPEN, NOTICE, OUTPUT_SIZE];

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

    pub(super) fn exists(&self) -> bool {
        self.root.join(RUNS).exists()
    }
}

pub(super) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    files::list(folder).or_failed(doing("read", folder)).map_err(with_state_dir_hint)
}

pub(super) fn with_state_dir_hint(error: Error) -> Error {
    error.hint(match environment::agent_variable() {
        // In a folder of the agent's own, its user would never find the question.
        Some(_) => "if a sandbox keeps you from this folder, have your user run the script, or see ask init",
        None => "set ASK_STATE_DIR to a folder that you can write to",
    })
}
