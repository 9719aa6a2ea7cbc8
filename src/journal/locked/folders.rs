//! Tells in which folder a question or a step is. The same one in another folder is another.

use std::path::{Component, Path, PathBuf};

use super::LockedAttempt;
use crate::digest::{Digest, Digester};
use crate::error::Result;
use crate::journal::Durability;
use crate::journal::attempt_state::Pointer;
use crate::journal::record::{Event, Record};
use crate::system::files::path_from_bytes;

impl LockedAttempt<'_> {
    /// Returns the id of the working folder. A folder is one that the run knows if its absolute path
    /// is, or its path from the starting folder, which stays the same when a checkout moves.
    pub(super) fn folder(&mut self) -> Result<Digest> {
        let absolute = std::env::current_dir().unwrap_or_default();
        let relative =
            path_from(path_from_bytes(&self.attempt.token.setup.start_folder), &absolute);
        let salt = self.attempt.run.salt();
        let digest = |path: &Path| {
            Digester::new("folder").add(salt).add(path.as_os_str().as_encoded_bytes()).finish()
        };
        let paths = [digest(&absolute), digest(&relative)];
        let known = [
            self.state.slot(Pointer::Folder(paths[0]))?,
            self.state.slot(Pointer::Folder(paths[1]))?,
        ];
        let id = known[0].or(known[1]).unwrap_or(paths[0]);
        let new = paths.into_iter().zip(known).filter(|(_, known)| known.is_none());
        let paths: Vec<_> = new.map(|(path, _)| path).collect();
        if !paths.is_empty() {
            paths
                .iter()
                .try_for_each(|&path| self.state.set_slot(Pointer::Folder(path), Some(id)))?;
            self.journal.append(&Record::now(Event::Folder { id, paths }), Durability::Buffered)?;
        }
        Ok(id)
    }
}

pub(super) fn in_folder(identity: Digest, folder: Digest) -> Digest {
    Digester::new("in folder").add(identity).add(folder).finish()
}

fn path_from(start: &Path, path: &Path) -> PathBuf {
    let shared = start.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = start.components().skip(shared).map(|_| Component::ParentDir);
    [Component::CurDir].into_iter().chain(up).chain(path.components().skip(shared)).collect()
}
