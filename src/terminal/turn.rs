//! One prompt at a time on a terminal.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::PathBuf;

use crate::system::files;
use crate::system::mailbox::{Mailbox, terminal_name};

/// The right to prompt. A lock on a file, so a holder that is killed frees it.
#[derive(Default)]
pub struct Turn {
    lock: Option<(File, PathBuf)>,
    /// For toasts, and other `ask` processes' notes.
    pub mailbox: Option<Mailbox>,
}

impl Turn {
    /// `None` while another prompt has it. Where there is no folder for a lock, asking without
    /// a queue is better than not asking.
    pub fn try_take() -> Option<Self> {
        let name = terminal_name();
        let Some(path) = files::runtime_dir().map(|folder| folder.join(&name)) else {
            return Some(Self::default());
        };
        let Ok(file) = files::open_or_create(&path) else { return Some(Self::default()) };
        // The last holder deletes the file, perhaps after we have opened it.
        if !files::try_lock(&file).unwrap_or(true) || files::is_deleted(&file).unwrap_or(false) {
            return None;
        }
        Some(Self { lock: Some((file, path)), mailbox: Mailbox::open(&name) })
    }

    /// What a killed holder left with [`Self::leave_word`]; to be read once.
    pub(super) fn word_left(&self) -> String {
        let mut word = String::new();
        let _ = self.lock.as_ref().map(|(file, _)| Read::take(file, 256).read_to_string(&mut word));
        word
    }

    pub(super) fn leave_word(&self, word: &str) {
        if let Some((file, _)) = &self.lock {
            let _ = std::io::Seek::rewind(&mut &*file)
                .and_then(|()| (&*file).write_all(word.as_bytes()));
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // The mailbox goes first: after the lock it may be the next holder's.
        self.mailbox = None;
        if let Some((_, path)) = &self.lock {
            let _ = fs::remove_file(path);
        }
    }
}
