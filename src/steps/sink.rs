//! Where one of a step's output streams goes.

use std::io;

use super::held_output::HeldOutput;
use super::spinner::HiddenOutput;
use crate::system::streams::Stream;

pub enum OutputSink<'a> {
    /// A spinner is shown in place of the output.
    Spinner(&'a HiddenOutput),
    /// The output goes to this stream of ours as it comes.
    PassThrough(Stream),
    /// Under `--retry`, stdout waits until it is known whether the try has succeeded.
    HoldBack(HeldOutput),
}

/// What is to become of the output that a sink has not shown yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Disposal {
    Succeeded,
    Failed,
    /// The try has failed, and its output may hold a secret.
    FailedWithSecret,
}

impl OutputSink<'_> {
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::PassThrough(stream) => stream.write(bytes),
            Self::HoldBack(held) => held.add(bytes),
            Self::Spinner(hidden) => hidden.add(bytes),
        }
    }

    pub fn finish(self, disposal: Disposal) -> io::Result<()> {
        match (self, disposal) {
            (Self::HoldBack(held), Disposal::Succeeded) => held.release(Stream::Stdout),
            (Self::HoldBack(held), Disposal::Failed) => held.release(Stream::Stderr),
            _ => Ok(()),
        }
    }
}
