//! The output of steps. `<stem>.log` has both streams, and for a `--once` step, `<stem>.stdout` has
//! stdout alone.
//!
//! A log has a fixed head, and a tail that is written in a circle. So if the output is too long,
//! its middle is what is lost.

mod blanks;
mod reader;
mod recorder;
pub mod total_size;

pub use blanks::SavedStdout;
pub use reader::Output;
pub use recorder::{RecordedOutput, Recorder};

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::PathBuf;

use super::Run;
use super::record::StepEnd;
use crate::digest::Digest;
use crate::limits::MIB;

const HEAD: u64 = 128 * MIB;
const TAIL: u64 = 128 * MIB;

/// Returns where a byte of the output is in the log, and how many bytes fit before the tail wraps.
fn log_position(offset: u64) -> (u64, u64) {
    let position = if offset < HEAD { offset } else { HEAD + (offset - HEAD) % TAIL };
    (position, HEAD + TAIL - position)
}

/// Returns the file that is created if a child of the command writes to stdout after the step has
/// ended. The kept stdout is then not whole.
pub fn late_output_marker(run: &Run, step: &str) -> PathBuf {
    run.output_stem(step).with_extension("late")
}

/// Opens a step's stdout, if it is still there and whole.
pub fn saved_stdout(run: &Run, end: &StepEnd) -> Option<SavedStdout> {
    let source = open_stdout(run, end.execution(), end.stdout.kept?)?;
    SavedStdout::new(source, end.execution(), &end.stdout.blanks)
}

fn open_stdout(run: &Run, step: &str, digest: Digest) -> Option<Box<dyn Read>> {
    if late_output_marker(run, step).exists() {
        return None;
    }
    if digest == blake3::hash(&[]).into() {
        return Some(Box::new(io::empty()));
    }
    let mut file = File::open(run.output_stem(step).with_extension("stdout")).ok()?;
    let found = blake3::Hasher::new().update_reader(&file).ok()?.finalize();
    (digest == found.into() && file.rewind().is_ok()).then(|| Box::new(file) as _)
}
