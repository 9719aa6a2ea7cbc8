//! What a step wrote: `<stem>.log` has both streams, and for `--once`, `<stem>.stdout` has that
//! one alone.
//!
//! A log that outgrows its head wraps around in its tail, so the middle is what is lost.

mod reader;
mod recorder;
mod tally;

pub use reader::Output;
pub use recorder::{Recorder, Stream};
pub use tally::reset_tally;
pub(super) use tally::trim;

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use super::Run;
use crate::limits::MIB;
use crate::question::Digest;

const HEAD: u64 = 128 * MIB;
const TAIL: u64 = 128 * MIB;

/// Where a byte of the output lies in the log, and how many follow it there without a jump.
fn place(offset: u64) -> (u64, u64) {
    let at = if offset < HEAD { offset } else { HEAD + (offset - HEAD) % TAIL };
    (at, HEAD + TAIL - at)
}

fn discard(stem: &Path) {
    for extension in ["log", "stdout"] {
        let _ = fs::remove_file(stem.with_extension(extension));
    }
}

/// Made if a child of the command writes to stdout after the step has ended.
pub fn late_mark(run: &Run, step: &str) -> PathBuf {
    run.output_stem(step).with_extension("late")
}

/// A step's stdout from its start, if it is still there and whole.
pub fn kept_stdout(run: &Run, step: &str, digest: Digest) -> Option<Box<dyn Read>> {
    if late_mark(run, step).exists() {
        return None;
    }
    if digest == blake3::hash(&[]).into() {
        return Some(Box::new(io::empty()));
    }
    let mut file = File::open(run.output_stem(step).with_extension("stdout")).ok()?;
    let found = blake3::Hasher::new().update_reader(&file).ok()?.finalize();
    (digest == found.into() && file.rewind().is_ok()).then(|| Box::new(file) as _)
}
