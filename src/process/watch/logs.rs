//! Finds and reads the file to which a script has sent all of its output, as with
//! `exec >log 2>&1`. That text never reaches a watcher, and it is all that the script shows.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::iter;
use std::path::Path;

use super::filters::path_of;
use crate::system::processes;
use crate::system::streams::{self, FileId, Stream, StreamKind};
use crate::system::watchers::{self, PATIENCE, Request, Watcher};

/// Tells the innermost watcher to count the logs of the shells between it and this process.
pub fn count(watcher: &Watcher, run: i32) -> io::Result<()> {
    let mut ancestors = processes::ancestors_of(processes::own_id()).peekable();
    let inside: Vec<_> = iter::from_fn(|| ancestors.next_if(|&pid| pid != run)).collect();
    // An orphan is no longer below the run, and its ancestors are no part of the script. Without
    // `/proc`, none are known. Then a log can be noticed, but not read.
    if ancestors.peek().is_none() {
        let has_log =
            Stream::Stdout.kind() == StreamKind::File && watchers::of(Stream::Stderr).is_none();
        return if has_log { Err(io::ErrorKind::Unsupported.into()) } else { Ok(()) };
    }
    for &pid in inside.iter().take_while(|&&pid| processes::name_of(pid) != "ask") {
        let [stdout, stderr] = [1, 2].map(|descriptor| path_of(pid, descriptor));
        let is_watched = |file| watcher.streams.iter().any(|stream| stream.file == file);
        // With stderr still in view, the file is more likely the script's result.
        if fs::metadata(&stdout).is_ok_and(|file| file.is_file())
            && !streams::identity_at(&stderr).is_some_and(is_watched)
        {
            watcher.request(&Request::CountLog, stdout.as_bytes(), PATIENCE)?;
        }
    }
    Ok(())
}

/// Remembers how much of each log has been read.
#[derive(Default)]
pub(super) struct Logs(HashMap<FileId, u64>);

impl Logs {
    pub fn read_new(&mut self, path: &Path, mut take: impl FnMut(&[u8])) -> io::Result<()> {
        let mut file = File::open(path)?;
        let read = self.0.entry(streams::identity(&file).ok_or(io::ErrorKind::Other)?).or_default();
        file.seek(SeekFrom::Start(*read))?;
        streams::for_each_block(file, |block| {
            take(block);
            *read += block.len() as u64;
            Ok(())
        })
    }
}
