//! Reads a script's [setup](crate::resume::setup): its text, its variables and its files.

mod given_files;
mod loaded_files;
mod shell_text;
mod work_tree;

pub use given_files::GivenFiles;
pub use work_tree::WorkTree;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::shell_text::named_variables;
use crate::digest::{Digest, Digester};
use crate::environment;
use crate::limits::MIB;
use crate::resume::setup::{Basis, Exceptions, FOLDER, HEAD, HOST, Part, Setup, salted};
use crate::system::files::path_from_bytes;
use crate::system::user;
use crate::text::Bytes;
use crate::text::secrets::addresses;

/// A file that a script loads or that a step is given does not count if it is larger than this.
const LARGEST_FILE: u64 = 64 * MIB;

/// A script that `ask run` is about to start.
pub struct ScriptText<'a> {
    pub name: &'a str,
    /// The folder that it is in, if it is a file.
    pub folder: Option<&'a Path>,
    /// This is `None` if a shell reads it from its stdin.
    pub text: Option<&'a [u8]>,
    pub arguments: Digest,
}

/// What `ask run` has found out about the scripts around a process. It is handed down in `ASK_RUN`,
/// and none of its digests is salted yet.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ScriptSetup {
    pub arguments: Digest,
    /// The parts that cannot change while the script runs.
    fixed: Setup,
    /// The path of each file that a script may load, by the name that it is shown under.
    loaded_files: BTreeMap<String, Bytes>,
    pub work_tree: Option<WorkTree>,
    pub start_folder: Bytes,
    pub has_unseen_script: bool,
    pub exceptions: Exceptions,
}

impl ScriptSetup {
    /// Reads the setup of one script, apart from its work tree.
    pub fn read(script: &ScriptText, start_folder: &Path) -> Self {
        let text = script.text.unwrap_or_default();
        let loaded = loaded_files::find(text, script.folder.unwrap_or(start_folder), start_folder);
        let mut fixed = Setup::default();
        if !text.is_empty() {
            fixed.set(Part::Script, script.name, digest_text(text));
        }
        fixed.set(Part::Place, HOST, digest_text(user::host_name().as_bytes()));
        fixed.set(Part::Place, FOLDER, digest_text(start_folder.as_os_str().as_encoded_bytes()));
        let own_variables = named_variables(text);
        let of_loaded = loaded.iter().flat_map(|file| named_variables(&file.text));
        for name in own_variables.iter().copied().chain(of_loaded) {
            if let Some(value) = environment::setting(name).filter(|_| counts(name)) {
                fixed.set(Part::Variable, name, digest_value(value));
            }
        }
        let own_variables = || own_variables.iter().map(|&name| name.to_owned()).collect();
        let in_ci = environment::ci_variable().map(|_| own_variables());
        let path_by_name = |file: &loaded_files::LoadedFile| {
            (file.name.clone(), file.path.clone().into_os_string().into())
        };
        Self {
            arguments: script.arguments,
            fixed,
            loaded_files: loaded.iter().map(path_by_name).collect(),
            work_tree: None,
            start_folder: start_folder.as_os_str().as_encoded_bytes().into(),
            has_unseen_script: script.text.is_none(),
            exceptions: Exceptions { ignored: BTreeSet::new(), in_ci },
        }
    }

    /// Returns the setup of a script that another one has called, which includes the caller's.
    pub fn inside(self, outer: &Self) -> Self {
        let mut both = outer.clone();
        let is_known = |(part, name, digest)| {
            part != Part::Script || outer.fixed.get(part, name) == Some(digest)
        };
        // `ask run ./script` joins itself through the script's shebang.
        if self.arguments != outer.arguments || !self.fixed.iter().all(is_known) {
            both.arguments =
                Digester::new("inside").add(outer.arguments).add(self.arguments).finish();
        }
        for (part, name, own) in self.fixed.iter().filter(|(part, ..)| *part != Part::Place) {
            match outer.fixed.get(part, name).filter(|&outer| outer != own) {
                Some(_) if part == Part::Script => {
                    both.fixed.set(part, format!("the inner {name}"), own)
                }
                Some(outer) => {
                    both.fixed.set(
                        part,
                        name,
                        Digester::new("inside").add(outer).add(own).finish(),
                    );
                }
                None => both.fixed.set(part, name, own),
            }
        }
        for (name, path) in self.loaded_files {
            let is_taken = both.loaded_files.get(&name).is_some_and(|other| *other != path);
            both.loaded_files.insert(if is_taken { path.lossy().into_owned() } else { name }, path);
        }
        both.has_unseen_script |= self.has_unseen_script;
        both.exceptions.ignored.extend(self.exceptions.ignored);
        if let Some(named) = &mut both.exceptions.in_ci {
            named.extend(self.exceptions.in_ci.into_iter().flatten());
        }
        both
    }

    /// Returns the setup as it is at this moment, apart from the tracked files.
    pub fn now(&self) -> Setup {
        let mut setup = self.fixed.clone();
        for (name, path) in &self.loaded_files {
            if let Some(digest) = digest_small_file(path_from_bytes(path)) {
                setup.set(Part::LoadedFile, name, digest);
            }
        }
        for (name, value) in environment::targets().filter(|(name, _)| counts(name)) {
            setup.set(Part::Target, name, digest_value(value));
        }
        if let Some(commit) = self.work_tree.as_ref().and_then(WorkTree::commit) {
            setup.set(Part::Commit, HEAD, commit);
        }
        setup
    }

    /// Makes a setup that has been read ready to be stored or compared.
    pub fn basis(&self, setup: Setup, attempt: usize, salt: Digest) -> Basis {
        Basis { attempt, arguments: salted(self.arguments, salt), setup: setup.salted(salt) }
    }

    /// Returns all of the setup, which takes as long as `git status`. If that fails, the result says
    /// nothing about git.
    pub fn with_tracked_files(&self) -> Setup {
        let Some(tracked) = self.work_tree.as_ref().and_then(WorkTree::tracked_files) else {
            return Self { work_tree: None, ..self.clone() }.now();
        };
        let mut setup = self.now();
        setup.extend(&tracked);
        setup
    }
}

/// A shell sets `PWD` and `HOSTNAME` by itself, so those count as [`Part::Place`] alone.
fn counts(variable: &str) -> bool {
    !environment::is_key_id(variable) && ![HOST, FOLDER].contains(&variable)
}

/// Of an address, all counts but its password.
fn digest_value(value: &[u8]) -> Digest {
    digest_text(&addresses::without_passwords(value))
}

/// Gives what [`digest_file`] gives for a file of this content.
pub fn digest_text(text: &[u8]) -> Digest {
    blake3::hash(text).into()
}

fn digest_file(file: &File) -> Option<Digest> {
    Some(blake3::Hasher::new().update_reader(file).ok()?.finalize().into())
}

/// Anything but a regular file is left unopened, since reading it could hang or use it up.
fn is_small_file(path: &Path) -> bool {
    !path.starts_with("/dev/fd")
        && !path.starts_with("/proc")
        && path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE)
}

fn digest_small_file(path: &Path) -> Option<Digest> {
    is_small_file(path).then(|| digest_file(&File::open(path).ok()?))?
}
