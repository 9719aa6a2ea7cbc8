//! Where one of a step's output streams goes.

use std::io;
use std::sync::Arc;

use super::held_output::{Disposal, HeldOutput};
use super::spinner::HiddenOutput;
use crate::process::watch::{Counting, pass_on};
use crate::system::streams::Stream;
use crate::system::uncounted::Uncounted;

pub enum OutputSink {
    /// A spinner is shown in place of the output.
    Spinner(Arc<HiddenOutput>),
    /// The output goes on as it comes, as text that the script has printed.
    PassOn(Stream),
    /// The output goes on as it comes, and the step decides at its end whether it counts.
    Uncounted(Uncounted),
    /// Under `--retry`, stdout waits until it is known whether the try has succeeded.
    HoldBack(HeldOutput),
}

impl OutputSink {
    pub fn write(&mut self, bytes: &[u8], counting: Counting) -> io::Result<()> {
        match self {
            Self::PassOn(stream) => pass_on(*stream, bytes, counting),
            Self::Uncounted(stream) => stream.write(bytes),
            Self::HoldBack(held) => held.add(bytes),
            Self::Spinner(hidden) => hidden.add(bytes),
        }
    }

    pub fn finish(self, disposal: Disposal) -> io::Result<()> {
        match (self, disposal) {
            (Self::HoldBack(held), Disposal::Succeeded) => {
                held.release(&mut Uncounted::repeatable())
            }
            (Self::HoldBack(held), Disposal::Failed) => {
                held.release(&mut Uncounted::varying(Stream::Stderr, None))
            }
            _ => Ok(()),
        }
    }
}
