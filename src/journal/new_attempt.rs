//! What `ask run` knows of an attempt before it has begun.

use super::record::{Script, ScriptDigests};
use crate::digest::Digest;
use crate::process::setup::ScriptSetup;

/// Describes an attempt that is about to begin.
#[derive(Clone, Default)]
pub struct NewAttempt<'a> {
    pub run_name: &'a str,
    pub script: Script,
    pub setup: ScriptSetup,
    pub format3: ScriptDigests,
    /// This is false under `--no-capture`.
    pub watches_output: bool,
    /// The id under which the run is listed while it is unfinished, so that a start of the same
    /// script from another folder can mention it.
    pub script_id: Option<Digest>,
}
