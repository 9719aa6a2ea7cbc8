//! Asks git for the current commit, and for the tracked files that differ from it.

use std::fs::{self, File};
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::{digest_file, digest_text};
use crate::digest::{Digest, Digester};
use crate::resume::setup::{Part, Setup};
use crate::system::files::path_from_bytes;
use crate::system::secrets;
use crate::text::{Bytes, lossless};

/// The times of files come from a coarser clock, which may be this much behind.
const CLOCK_LAG: Duration = Duration::from_millis(10);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkTree {
    root: Bytes,
    /// The commit when the script started.
    commit: Digest,
    /// The files that say which commit is current, and the digest of their versions at that time.
    /// Looking at these is much quicker than asking git at every question.
    references: Vec<Bytes>,
    versions: Digest,
}

impl WorkTree {
    /// Returns `None` outside a work tree, and if git is not installed or refuses to look.
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find(|folder| folder.join(".git").exists())?;
        let paths =
            git(folder, &["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"])?;
        let mut paths =
            paths.split(|&byte| byte == b'\n').map(|it| folder.join(path_from_bytes(it)));
        let (root, own, common) = (paths.next()?, paths.next()?, paths.next()?);
        let head = fs::read_to_string(own.join("HEAD")).unwrap_or_default();
        let branch = head.strip_prefix("ref: ").map(|branch| common.join(branch.trim_end()));
        let tables = [&own, &common].map(|folder| folder.join("reftable/tables.list"));
        let references = [own.join("HEAD"), common.join("packed-refs")].into_iter();
        let references =
            references.chain(tables.into_iter().filter(|it| it.exists())).chain(branch);
        let references: Vec<_> = references.map(as_bytes).collect();
        let versions = versions_of(&references);
        Some(Self { commit: commit_in(&root)?, root: as_bytes(root), references, versions })
    }

    /// Returns the start of the current commit's id.
    pub(super) fn commit(&self) -> Option<Digest> {
        match versions_of(&self.references) == self.versions {
            true => Some(self.commit),
            false => commit_in(path_from_bytes(&self.root)),
        }
    }

    /// Returns the tracked files that may differ from the current commit.
    pub fn tracked_files(&self) -> Option<Setup> {
        let mut setup = Setup::default();
        for (name, digest) in changed_files(path_from_bytes(&self.root))? {
            setup.set(Part::TrackedFile, secrets::mask(&lossless(&name)), digest);
        }
        Some(setup)
    }

    /// Says whether a tracked file or the current branch was last changed in one of these times.
    pub fn was_edited_during(&self, times: &[Range<SystemTime>]) -> bool {
        let root = path_from_bytes(&self.root);
        let names = git(root, &["ls-files", "-z", "--recurse-submodules"]).unwrap_or_default();
        let names = entries(&names);
        // Deleting a file changes its folder.
        let files = names.map(|name| root.join(path_from_bytes(name)));
        let files = files.filter_map(|file| file.ancestors().find_map(time_of_change));
        let references =
            self.references.iter().filter_map(|path| time_of_change(path_from_bytes(path)));
        let is_within = |time| times.iter().any(|it| it.start < time && time + CLOCK_LAG < it.end);
        files.chain(references).any(is_within)
    }

    /// Names the files that differ between two commits. A shallow clone may lack the first.
    pub fn files_between(&self, from: Digest, to: Digest) -> Vec<String> {
        let [from, to] = [from, to].map(|commit| commit.to_string());
        let arguments = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", &from, &to];
        let names = git(path_from_bytes(&self.root), &arguments).unwrap_or_default();
        let names = entries(&names);
        names.map(|name| lossless(name).into_owned()).collect()
    }
}

/// Splits what git prints under `-z`.
fn entries(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|entry| !entry.is_empty())
}

fn time_of_change(path: &Path) -> Option<SystemTime> {
    let file = path.symlink_metadata().ok()?;
    let since_1970 = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec() as u32);
    SystemTime::UNIX_EPOCH.checked_add(since_1970)
}

fn as_bytes(path: PathBuf) -> Bytes {
    path.into_os_string().into()
}

/// Git replaces a reference by renaming a new file over it.
fn versions_of(references: &[Bytes]) -> Digest {
    let version = |path: &Bytes| {
        let file = path_from_bytes(path).metadata().ok()?;
        Some((file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
    };
    Digest::of_value(references.iter().map(version).collect::<Vec<_>>())
}

/// A repository without any commit gets a digest of zeroes.
fn commit_in(root: &Path) -> Option<Digest> {
    let id = git(root, &["rev-parse", "--revs-only", "HEAD"])?;
    Some(id.get(..32).and_then(|id| Digest::parse(str::from_utf8(id).ok()?)).unwrap_or_default())
}

fn changed_files(root: &Path) -> Option<Vec<(Vec<u8>, Digest)>> {
    let options = ["--untracked-files=no", "--no-renames", "--ignore-submodules=untracked"];
    let status = git(root, &[&["status", "--porcelain", "-z"][..], &options].concat())?;
    // Each entry has two letters and a space before the name.
    let changed = entries(&status).filter_map(|entry| entry.get(3..));
    let tagged = git(root, &["ls-files", "-v", "-z", "--recurse-submodules"])?;
    let marked = entries(&tagged).filter_map(|entry| marked_as_unchanged(root, entry));
    let digested = |name: &[u8]| (name.to_vec(), digest_entry(&root.join(path_from_bytes(name))));
    Some(changed.chain(marked).map(digested).collect())
}

/// Returns the name in an entry of `git ls-files -v`, if `git status` never looks at that file. The tag
/// is an S for `skip-worktree`, and a small letter for `assume-unchanged`.
fn marked_as_unchanged<'a>(root: &Path, entry: &'a [u8]) -> Option<&'a [u8]> {
    let name = entry.get(2..)?;
    match entry[0] {
        // A sparse checkout marks all files that it leaves out.
        b'S' | b's' => root.join(path_from_bytes(name)).symlink_metadata().ok().map(|_| name),
        tag => tag.is_ascii_lowercase().then_some(name),
    }
}

/// Digests a file, a link or a submodule. One that is missing has a digest of zeroes.
fn digest_entry(path: &Path) -> Digest {
    let digest = || match path.symlink_metadata().ok()? {
        file if file.is_file() => {
            // Of a file's mode, git tracks only whether its owner may run it.
            let may_run = [u8::from(file.mode() & 0o100 != 0)];
            let contents = digest_file(&File::open(path).ok()?)?;
            Some(Digester::new("tracked file").add(contents).add(may_run).finish())
        }
        file if file.is_symlink() => {
            Some(digest_text(fs::read_link(path).ok()?.as_os_str().as_encoded_bytes()))
        }
        _ if path.join(".git").exists() => {
            let mut digester = Digester::new("submodule");
            for (name, digest) in changed_files(path)? {
                digester.add(name).add(digest);
            }
            Some(digester.add(commit_in(path)?).finish())
        }
        _ => None,
    };
    digest().unwrap_or_default()
}

/// Runs git so that it takes no lock which the script may need, and starts no monitor.
fn git(folder: &Path, arguments: &[&str]) -> Option<Vec<u8>> {
    let mut git = Command::new("git");
    git.args(["--no-optional-locks", "-c", "core.fsmonitor=", "-C"]).arg(folder).args(arguments);
    // The script may have set these for a repository of its own.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output = git.stdin(Stdio::null()).stderr(Stdio::null()).output().ok()?;
    output.status.success().then_some(output.stdout)
}
