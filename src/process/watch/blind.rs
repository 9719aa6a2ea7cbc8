//! Finds out whether all output has reached the watchers where [`super::filters`] cannot look at
//! other processes, as on macOS.
//!
//! A process then knows only its own two streams. If those lead straight to a watcher, all is well.
//! If they are a pipe, as after `exec > >(tee log) 2>&1`, it sends a line of its own after the
//! script's, the *checkpoint*, and waits for that to arrive. Of any other stream it knows nothing.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::system::streams::{self, Stream, StreamKind};
use crate::system::unique_id;
use crate::system::watchers::{self, PATIENCE, Request, Watcher};

/// A filter that takes longer than this is taken to keep the line in a buffer.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const LOOK_INTERVAL: Duration = Duration::from_millis(2);
/// Without a checkpoint, a filter gets this long, so that the last line is most likely right.
const HEAD_START: Duration = Duration::from_millis(30);

/// How much of what has been printed has reached the watchers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arrival {
    Incomplete,
    /// Stdout goes elsewhere, as in `$(ask input)`. The script's own may or may not be filtered.
    Unknown,
    Complete,
}

/// How the streams of a process lead to the watcher around it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Passage {
    needs_checkpoint: bool,
    has_other_stream: bool,
}

impl Passage {
    pub fn of_own_streams() -> Self {
        let is_watched = |stream| watchers::of(stream).is_some();
        let needs_checkpoint =
            !is_watched(Stream::Stderr) && matches!(Stream::Stderr.kind(), StreamKind::Pipe(_));
        let is_stderr_known = needs_checkpoint || is_watched(Stream::Stderr);
        let is_stdout_known = is_watched(Stream::Stdout) || streams::are_outputs_one_file();
        Self { needs_checkpoint, has_other_stream: !(is_stderr_known && is_stdout_known) }
    }
}

/// Says whether a line may be written to stderr.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stderr {
    Free,
    /// The script may take what is written there for the answer.
    MayHoldAnswer,
}

/// `of_steps` are the passages of the steps around this process.
pub fn wait_for_text(outermost: &Watcher, of_steps: &[Passage], stderr: Stderr) -> Arrival {
    let passages = [of_steps, &[Passage::of_own_streams()]].concat();
    let needs_checkpoint = passages.iter().any(|passage| passage.needs_checkpoint);
    if needs_checkpoint && stderr == Stderr::MayHoldAnswer {
        std::thread::sleep(HEAD_START);
        Arrival::Unknown
    } else if needs_checkpoint && pass_checkpoint(outermost).is_none() {
        Arrival::Incomplete
    } else if passages.iter().any(|passage| passage.has_other_stream) {
        Arrival::Unknown
    } else {
        Arrival::Complete
    }
}

fn pass_checkpoint(outermost: &Watcher) -> Option<()> {
    let line = format!("ask: checkpoint {}\n", unique_id().ok()?).into_bytes();
    watchers::tell_all(&Request::Checkpoint, &line);
    let until = Instant::now() + LONGEST_WAIT;
    streams::wait_writable(Stream::Stderr, Some(LONGEST_WAIT)).then_some(())?;
    Stream::Stderr.write(&line).ok()?;
    while outermost.request(&Request::Checkpoint, &line, PATIENCE).ok()?.is_empty() {
        (Instant::now() < until).then(|| std::thread::sleep(LOOK_INTERVAL))?;
    }
    Some(())
}
