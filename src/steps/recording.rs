//! What is remembered of a try's output: the log in the run, and the tail for the failure panel.

use std::io;

use super::secret_guard::SecretGuard;
use crate::error::{Error, Failure};
use crate::journal::output::{KeptOutput, Recorder};
use crate::system::notes;
use crate::system::streams::Stream;
use crate::text::quoted;

/// How much of the output's end the failure panel can choose its lines from.
const OUTPUT_TAIL: usize = 4096;

/// Both of the command's streams write to this.
#[derive(Default)]
pub struct Recording {
    guard: Option<SecretGuard>,
    recorder: Option<Recorder>,
    tail: Vec<u8>,
    /// Why the log is not kept. It is reported after the command, so as not to break its lines.
    error: Option<io::Error>,
}

impl Recording {
    pub fn new(guard: Option<SecretGuard>, recorder: Option<io::Result<Recorder>>) -> Self {
        match recorder.transpose() {
            Ok(recorder) => Self { guard, recorder, ..Self::default() },
            Err(error) => Self { guard, error: Some(error), ..Self::default() },
        }
    }

    /// Says whether the output may hold a secret, and if so forgets all of it.
    pub fn discard_if_secret(&mut self) -> bool {
        let may_hold_secret = self.guard.as_mut().is_some_and(SecretGuard::may_hold_secret);
        if may_hold_secret {
            self.recorder.take().into_iter().for_each(Recorder::discard);
            self.tail.clear();
        }
        may_hold_secret
    }

    /// Adds output, and says whether it may be shown again.
    pub fn add(&mut self, stream: Stream, bytes: &[u8]) -> bool {
        if self.discard_if_secret() {
            return false;
        }
        if let Some(Err(error)) = self.recorder.as_mut().map(|it| it.write(stream, bytes)) {
            (self.recorder, self.error) = (None, Some(error));
        }
        self.tail.extend_from_slice(&bytes[bytes.len().saturating_sub(OUTPUT_TAIL)..]);
        self.tail.drain(..self.tail.len().saturating_sub(OUTPUT_TAIL));
        true
    }

    /// Deletes the copy of stdout that `--once` would print again.
    pub fn discard_stdout(&mut self) {
        self.recorder.iter_mut().for_each(Recorder::discard_stdout);
    }

    /// Returns what the run has kept, and the tail. It warns if the output could not be kept.
    pub fn finish(self, step_name: &str) -> (Option<KeptOutput>, Vec<u8>) {
        let name = quoted(step_name);
        if self.guard.is_some_and(|guard| !guard.is_working()) {
            notes::warn(format!(
                "the output of step {name} is not kept or shown again, because no socket could be \
                 opened to learn of secrets inside it; set TMPDIR to a folder that you can write to"
            ));
        }
        if let Some(error) = self.error {
            let doing = format_args!("keep the output of step {name}");
            notes::warn(Error::io(Failure::Failed, doing, error).cause);
        }
        (self.recorder.map(Recorder::finish), self.tail)
    }
}
