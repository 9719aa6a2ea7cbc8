//! One execution of a script, as a process inside it sees it.

use std::path::PathBuf;
use std::{fs, io};

use super::file::doing;
use super::record::{Event, Record, StepStart};
use super::{Durability, Run, Token};
use crate::error::{Context, Failure, Result};
use crate::resume::setup::SetupLog;
use crate::system::files;
use crate::system::wait_limits::WaitLimits;

/// The start of the name of an attempt's folder.
pub(super) const FOLDER_PREFIX: &str = "attempt-";
pub(super) const STATE_FILE: &str = "counters";
const SETUP_LOG: &str = "setups";

pub struct Attempt {
    pub token: Token,
    pub run: Run,
}

impl Attempt {
    pub fn of(token: Token) -> Self {
        Self { run: token.run(), token }
    }

    /// Returns the name of the folder, within the run's, for all that ends with the attempt.
    pub(super) fn folder_name(&self) -> String {
        format!("{FOLDER_PREFIX}{}", self.token.attempt)
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.run.folder().join(self.folder_name()).join(name)
    }

    pub(super) fn state_path(&self) -> PathBuf {
        self.file(STATE_FILE)
    }

    pub(super) fn index_path(&self) -> PathBuf {
        self.file("index")
    }

    /// Returns what has happened to the setup so far. A first attempt has nothing to compare with.
    pub(super) fn setup_log(&self) -> Result<SetupLog> {
        if !self.token.is_resumed() {
            return Ok(SetupLog::default());
        }
        let path = self.file(SETUP_LOG);
        let read = || io::Result::Ok(serde_json::from_slice(&fs::read(&path)?)?);
        read().or_failed(doing("read", &path))
    }

    pub(super) fn write_setup_log(&self, log: &SetupLog) -> Result<()> {
        let path = self.file(SETUP_LOG);
        let write = || files::replace_content(&path, &serde_json::to_vec(log)?);
        write().or_failed(doing("write", &path))
    }

    /// Says whether the attempt, which is no longer running, was killed or ended by a signal or a full
    /// disk. What is left of its script is then no leftover server, but work that a resume repeats.
    pub fn has_died(&self) -> Result<bool> {
        let Some(journal) = self.run.lock(WaitLimits::default())? else { return Ok(false) };
        let history = journal.history()?;
        let Some(own) = history.attempts.get(self.token.number) else { return Ok(false) };
        let mut own_records = history.records().skip(own.start + 1);
        let last =
            own_records.find(|it| matches!(it.event, Event::End { .. } | Event::Attempt { .. }));
        Ok(match last.map(|record| &record.event) {
            Some(&Event::End { exit, .. }) => exit > 128 || exit == Failure::Failed.exit().code(),
            _ => true,
        })
    }

    /// Appends a record to the journal, even if the attempt has ended.
    pub fn record(&self, event: Event, durability: Durability) -> Result<()> {
        self.run.lock_existing()?.append(&Record::now(event), durability)
    }

    /// Adds a line to the log.
    pub fn record_note(&self, text: &str, durability: Durability) -> Result<()> {
        self.record(Event::Note { text: text.to_owned() }, durability)
    }

    pub fn record_step_start(&self, step: &StepStart) -> Result<()> {
        self.record(Event::StepStart(Box::new(step.clone())), Durability::of_step(step))
    }
}
