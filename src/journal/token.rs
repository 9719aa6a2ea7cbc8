//! The value of `ASK_RUN`, which tells a process all that it needs to know about its attempt.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde::{Deserialize, Serialize};

use super::record::{ScriptDigests, Slot};
use super::{NewAttempt, Run};
use crate::digest::{Digest, Digester};
use crate::error::{Error, Result};
use crate::process::setup::ScriptSetup;
use crate::process::watch::OutputRules;
use crate::process::watch::blind::{self, Arrival, Passage, Stderr};
use crate::process::watch::filters;
use crate::resume::StepChoice;
use crate::resume::setup::Basis;
use crate::system::files::path_from_bytes;
use crate::system::streams::{self, FileId, Stream, StreamKind};
use crate::system::watchers::Watcher;
use crate::text::Bytes;

const PREFIX: &str = "ask2.";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Token {
    /// The run's folder. It is absolute, since a script may change its working folder or `HOME`.
    pub(super) folder: Bytes,
    pub name: String,
    pub(super) attempt: String,
    /// How many attempts of the run have come before this one.
    pub(super) number: usize,
    /// The process id of `ask run`.
    pub pid: i32,
    /// A digest of the run, and of the steps and joined runs around this process. It is part of
    /// every identity.
    pub scope: Digest,
    pub steps: Vec<EnclosingStep>,
    pub setup: ScriptSetup,
    pub output_rules: OutputRules,
    /// Only a run that has answers of format 3 has this.
    pub format3: Option<ScriptDigests>,
    /// The watchers that have seen what was printed, innermost first. This is `None` if some of the
    /// output is not watched.
    pub watchers: Option<Vec<EnclosingWatcher>>,
    pub flags: RunFlags,
    pub stdin: RunStdin,
    pub answers: Option<Answers>,
    /// Under `ask run --from`, the script's default name now and the one that it had at first.
    pub renamed: Option<(String, String)>,
}

/// What `ask run` was told, as far as the processes inside it must know.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RunFlags {
    pub outdated: Option<StepChoice>,
    /// `--defaults` is given.
    pub presses_enter: bool,
    /// The adopted script may set a trap for Ctrl-C.
    pub traps_interrupt: bool,
    /// Prompts start with the answers of the last run.
    pub again: bool,
    pub yes: bool,
    pub headless: bool,
}

impl RunFlags {
    /// Adds the flags that are in force already, such as those of a run that is joined.
    pub fn on_top_of(self, earlier: Self) -> Self {
        Self {
            outdated: self.outdated.or(earlier.outdated),
            presses_enter: self.presses_enter || earlier.presses_enter,
            traps_interrupt: self.traps_interrupt || earlier.traps_interrupt,
            again: self.again || earlier.again,
            yes: self.yes || earlier.yes,
            headless: self.headless || earlier.headless,
        }
    }
}

/// The stdin of `ask run`, by which a process tells whether it has merely inherited its own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RunStdin {
    pub file: Option<FileId>,
    /// The same, if that is a pipe.
    pub pipe: Option<FileId>,
}

impl RunStdin {
    fn own() -> Self {
        let pipe =
            if let StreamKind::Pipe(pipe) = Stream::Stdin.kind() { Some(pipe) } else { None };
        Self { file: streams::identity(Stream::Stdin), pipe }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EnclosingStep {
    pub slot: Slot,
    /// The id of the step's current try.
    pub id: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EnclosingWatcher {
    pub watcher: Watcher,
    /// If it is a step, the digest of its name.
    pub step: Option<Digest>,
    /// It is a `--once` step.
    pub is_once: bool,
    /// How its own streams lead to the next watcher.
    pub passage: Passage,
}

/// The `--answers` of `ask run`. They may hold secrets, so they are never copied to disk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Answers {
    File(Bytes),
    /// The content of a pipe, which only one question could read, is held by a watcher.
    Piped {
        watcher: Watcher,
        id: String,
    },
}

impl Token {
    pub(super) fn new(run: &Run, new: &NewAttempt, attempt: String, number: usize) -> Self {
        Self {
            folder: run.folder().as_os_str().as_encoded_bytes().into(),
            name: new.run_name.to_owned(),
            attempt,
            number,
            pid: std::process::id() as i32,
            scope: run.salt(),
            steps: Vec::new(),
            setup: new.setup.clone(),
            output_rules: OutputRules::starting_now(),
            format3: None,
            watchers: new.watches_output.then(Vec::new),
            flags: RunFlags::default(),
            stdin: RunStdin::own(),
            answers: None,
            renamed: None,
        }
    }

    pub fn parse(text: &[u8]) -> Result<Self> {
        let json = text.strip_prefix(PREFIX.as_bytes()).and_then(|rest| BASE64.decode(rest).ok());
        let token = json.and_then(|json| serde_json::from_slice::<Self>(&json).ok());
        let is_sound = |token: &Self| {
            token.attempt.bytes().all(|byte| byte.is_ascii_hexdigit())
                && path_from_bytes(&token.folder).is_absolute()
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
        Run::at(path_from_bytes(&self.folder).to_owned())
    }

    /// Changes the token for the command of a joined run. `ask run ./script` joins itself through
    /// the script's shebang, and must then find the same answers as `./script` alone.
    pub fn join(&mut self, name: &str) {
        let name = match &self.renamed {
            Some((now, at_first)) if now == name => at_first,
            _ => name,
        };
        if self.scope != self.run().salt() || self.name != name {
            self.scope = Digester::new("joined").add(self.scope).add(name).finish();
        }
    }

    /// Returns what a yes or a step that is saved at this moment is given for.
    pub fn basis(&self) -> Basis {
        self.setup.basis(self.setup.now(), self.number, self.run().salt())
    }

    pub fn is_resumed(&self) -> bool {
        self.number > 0
    }

    /// Returns the slots of the steps around this process.
    pub fn within(&self) -> Vec<Slot> {
        self.steps.iter().map(|step| step.slot).collect()
    }

    /// Changes the token for a command whose output is watched, or would have to be.
    pub fn add_watcher(&mut self, watcher: Option<&Watcher>, step: Option<Digest>, is_once: bool) {
        self.watchers = self.watchers.take().zip(watcher).map(|(mut watchers, watcher)| {
            let passage =
                if watchers.is_empty() { Passage::default() } else { Passage::of_own_streams() };
            watchers
                .insert(0, EnclosingWatcher { watcher: watcher.clone(), step, is_once, passage });
            watchers
        });
    }

    /// Waits until what the script has printed has passed its filters, and says whether it has.
    pub fn wait_for_text(&self, longest: Duration, stderr: Stderr) -> Arrival {
        let Some(all @ [.., outermost]) = self.watchers.as_deref() else {
            return Arrival::Incomplete;
        };
        let watchers: Vec<_> = all.iter().map(|it| it.watcher.clone()).collect();
        let passages: Vec<_> = all.iter().map(|it| it.passage).collect();
        match filters::wait_for_text(self.pid, &watchers, longest) {
            Some(true) => Arrival::Complete,
            Some(false) => Arrival::Incomplete,
            None => blind::wait_for_text(&outermost.watcher, &passages, stderr),
        }
    }

    /// Changes the token for the command of a step.
    pub fn enter(&mut self, step: EnclosingStep) {
        self.scope = Digester::new("inside").add(step.slot).finish();
        self.steps.push(step);
    }
}
