//! `ASK_RUN`: all that a process needs to know about the attempt that it is part of.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde::{Deserialize, Serialize};

use super::Run;
use super::record::Slot;
use crate::error::{Error, Result};
use crate::question::{Bytes, Digest, Digester};
use crate::system::streams::PipeId;

const PREFIX: &str = "ask1.";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Token {
    /// Absolute, since a script may `cd` or change `HOME`.
    pub(super) folder: Bytes,
    pub name: String,
    pub(super) attempt: String,
    /// Of `ask run`.
    pub(super) pid: i32,
    /// Stands for the run, and the steps and joined runs around this process.
    pub scope: Digest,
    pub steps: Vec<EnclosingStep>,
    /// The pipe that the run was started with.
    pub stdin: Option<PipeId>,
    pub yes: bool,
    pub headless: bool,
    pub answers: Option<Answers>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EnclosingStep {
    pub slot: Slot,
    /// Of this try.
    pub id: String,
}

/// The `--answers` of `ask run`. They may hold secrets, so they are never copied to disk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Answers {
    File(Bytes),
    /// The content of a pipe, which only one question could read.
    Content(Bytes),
}

impl Token {
    pub(super) fn new(run: &Run, name: &str, attempt: String) -> Self {
        Self {
            folder: run.folder().as_os_str().as_bytes().into(),
            name: name.to_owned(),
            attempt,
            pid: std::process::id() as i32,
            scope: outermost_scope(run),
            steps: Vec::new(),
            stdin: None,
            yes: false,
            headless: false,
            answers: None,
        }
    }

    pub fn parse(text: &[u8]) -> Result<Self> {
        let json = text.strip_prefix(PREFIX.as_bytes()).and_then(|rest| BASE64.decode(rest).ok());
        let token = json.and_then(|json| serde_json::from_slice::<Self>(&json).ok());
        let is_sound = |token: &Self| {
            token.attempt.bytes().all(|byte| byte.is_ascii_hexdigit())
                && as_path(&token.folder).is_absolute()
        };
        token.filter(is_sound).ok_or_else(|| {
            Error::invalid(
                "ASK_RUN holds no token; only ask run can set it. Unset it, and use one of:",
            )
            .hint("ask run [--name NAME] [--resume | --replay | --fresh] [--] COMMAND...")
            .hint("#!/usr/bin/env -S ask run bash")
            .hint(r#"[ -n "${ASK_RUN-}" ] || [ ! -f "$0" ] || exec ask run bash "$0" "$@""#)
        })
    }

    pub fn encode(&self) -> String {
        PREFIX.to_owned() + &BASE64.encode(serde_json::to_vec(self).unwrap_or_default())
    }

    pub fn run(&self) -> Run {
        Run::at(as_path(&self.folder).to_owned())
    }

    /// For the command of a joined run. `ask run ./script` joins itself through the script's
    /// shebang, and must find the same answers as `./script` alone.
    pub fn join(&mut self, name: &str) {
        if self.scope != outermost_scope(&self.run()) || self.name != name {
            self.scope = Digester::new("joined").add(self.scope).add(name).finish();
        }
    }

    /// The slots of the steps around this process.
    pub fn within(&self) -> Vec<Slot> {
        self.steps.iter().map(|step| step.slot).collect()
    }

    /// For the command of a step.
    pub fn enter(&mut self, step: EnclosingStep) {
        self.scope = Digester::new("inside").add(step.slot).finish();
        self.steps.push(step);
    }
}

/// With the run's id in it, equal arguments have different digests in different runs.
fn outermost_scope(run: &Run) -> Digest {
    Digester::new("run").add(run.id()).finish()
}

fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}
