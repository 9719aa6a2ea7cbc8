//! What is remembered of a try's output: the log in the run, and the tail for the failure panel.
//! Secrets are masked in both.

use std::io;

use super::secret_guard::SecretGuard;
use crate::error::{Error, Failure};
use crate::journal::output::{RecordedOutput, Recorder};
use crate::system::streams::Stream;
use crate::system::watchers::Withhold;
use crate::system::{notes, secrets, sockets};
use crate::text::quoted;
use crate::text::secrets::{Piece, SecretSearch};

/// How much of the output's end the failure panel can choose its lines from.
const OUTPUT_TAIL: usize = 4096;
const GAP_NOTE: &str = "ask: output is left out here, because of a step with --no-record\n";

/// Both of the command's streams write to this.
#[derive(Default)]
pub struct Recording {
    guard: Option<SecretGuard>,
    recorder: Option<Recorder>,
    stdout_search: SecretSearch,
    stderr_search: SecretSearch,
    /// How many reasons there are not to keep what arrives now.
    withholdings: usize,
    /// Some output was not kept for such a reason.
    pub has_gap: bool,
    is_in_gap: bool,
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
            if let Some(recorder) = self.recorder.take() {
                recorder.discard();
            }
            self.tail.clear();
        }
        may_hold_secret
    }

    /// Adds output, and says whether it may be shown again.
    pub fn add(&mut self, stream: Stream, bytes: &[u8]) -> bool {
        if self.discard_if_secret() {
            return false;
        }
        if self.withholdings == 0 {
            self.is_in_gap = false;
            self.mask_and_keep(stream, Some(bytes));
            return true;
        }
        if stream == Stream::Stdout {
            self.discard_stdout();
        }
        self.has_gap = true;
        if !std::mem::replace(&mut self.is_in_gap, true) {
            self.keep(GAP_NOTE.as_bytes(), &[]);
        }
        true
    }

    pub fn withhold(&mut self, change: Withhold) {
        match change {
            Withhold::Start => self.withholdings += 1,
            Withhold::End => self.withholdings = self.withholdings.saturating_sub(1),
        }
    }

    /// Without bytes, it keeps what the search for secrets still holds back.
    fn mask_and_keep(&mut self, stream: Stream, bytes: Option<&[u8]>) {
        let (secrets, is_stdout) = (secrets::known(), stream == Stream::Stdout);
        let (mut for_log, mut for_copy) = (Vec::new(), Vec::new());
        let search = if is_stdout { &mut self.stdout_search } else { &mut self.stderr_search };
        let mut copier = self.recorder.as_mut().filter(|it| is_stdout && it.copies_stdout());
        search.advance(secrets.finder(), bytes, |piece| {
            for_log.extend_from_slice(piece.masked());
            match (&mut copier, piece) {
                (None, _) => {}
                (Some(_), Piece::Text(text)) => for_copy.extend_from_slice(text),
                (Some(recorder), Piece::Secret(secret)) => {
                    for_copy.extend(recorder.placeholder(secret));
                }
            }
        });
        self.keep(&for_log, &for_copy);
    }

    fn keep(&mut self, for_log: &[u8], for_copy: &[u8]) {
        if let Some(Err(error)) = self.recorder.as_mut().map(|it| it.write(for_log, for_copy)) {
            (self.recorder, self.error) = (None, Some(error));
        }
        self.tail.extend_from_slice(&for_log[for_log.len().saturating_sub(OUTPUT_TAIL)..]);
        self.tail.drain(..self.tail.len().saturating_sub(OUTPUT_TAIL));
    }

    /// Deletes the copy of stdout that `--once` would print again.
    pub fn discard_stdout(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            recorder.discard_stdout();
        }
    }

    /// Returns what the run has kept, and the tail. It warns if the output could not be kept.
    pub fn finish(mut self, step_name: &str) -> (Option<RecordedOutput>, Vec<u8>) {
        if !self.discard_if_secret() {
            self.mask_and_keep(Stream::Stdout, None);
            self.mask_and_keep(Stream::Stderr, None);
        }
        let name = quoted(step_name);
        if self.guard.is_some_and(|guard| !guard.is_working()) {
            let cause = sockets::refusal_or(
                "no socket could be opened; set TMPDIR to a folder that you can write to",
            );
            notes::warn(format!(
                "the output of step {name} is not kept or shown again, because it cannot learn of \
                 secrets: {cause}"
            ));
        } else if let Some(error) = self.error {
            let doing = format_args!("keep the output of step {name}");
            notes::warn(Error::io(Failure::Failed, doing, error).cause);
        }
        (self.recorder.map(Recorder::finish), self.tail)
    }
}
