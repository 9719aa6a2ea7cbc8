//! Turns the text that counts as printed into digests of lines, and stores those for each question.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use regex_automata::meta::Regex;
use serde::{Deserialize, Serialize};

use super::exact::ExactOutput;
use crate::digest::Digest;
use crate::environment;
use crate::printed::{Clock, Collector, Lines};
use crate::system::watchers::{Reading, StepReading};
use crate::system::{ffi, files};

/// A shell's own clock may be this much behind.
const CLOCK_SLACK: Duration = Duration::from_millis(20);

/// How an attempt's output is compared. All of its watchers go by this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OutputRules {
    /// When the attempt began, in seconds since 1970.
    start: i64,
    /// The patterns of `--ignore-output`.
    pub ignored: Vec<String>,
    /// The run has answers of format 3, which are compared byte for byte.
    pub needs_exact: bool,
}

/// Where a watcher stores the digests of its lines.
#[derive(Clone)]
pub struct LineFile {
    pub name: Digest,
    pub path: PathBuf,
    pub salt: Digest,
}

pub struct LineRecord {
    pub collector: Collector,
    /// Whether each stream is collected. One that leads straight to another watcher counts there.
    pub is_collected: [bool; 2],
    exact: Option<ExactOutput>,
    start: i64,
    /// The file and its length. This is `None` if there is none, or a write to it has failed.
    file: Option<(LineFile, u64)>,
}

impl OutputRules {
    pub fn starting_now() -> Self {
        Self { start: seconds(SystemTime::now() - CLOCK_SLACK), ..Self::default() }
    }
}

fn seconds(time: SystemTime) -> i64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64)
}

impl LineRecord {
    pub fn new(rules: &OutputRules, file: Option<LineFile>) -> Self {
        let mut record = Self {
            collector: Collector::default(),
            is_collected: [true; 2],
            exact: rules.needs_exact.then(ExactOutput::default),
            start: rules.start,
            file: file.map(|file| (file, 0)),
        };
        record.collector.rules.temporary_folder = environment::temporary_folder().to_vec();
        record.ignore(&rules.ignored);
        record
    }

    /// `ask run` has checked the patterns.
    pub fn ignore(&mut self, patterns: &[String]) {
        self.collector.rules.ignored.extend(patterns.iter().filter_map(|it| Regex::new(it).ok()));
    }

    fn clock(&self) -> Clock {
        let (start, now) = (self.start, seconds(SystemTime::now()));
        Clock { start, now, offsets: [start, now].map(ffi::local_offset) }
    }

    pub fn add(&mut self, stream: usize, text: &[u8]) {
        if let Some(exact) = &mut self.exact {
            exact.add(stream, text);
        }
        if self.is_collected[stream] && !text.is_empty() {
            self.collector.add(stream, text, &self.clock());
        }
    }

    pub fn add_step(&mut self, name: Digest, step: StepReading) {
        if let Some((exact, output)) = self.exact.as_mut().zip(step.exact) {
            exact.add_step(name, output);
        }
        if let Some(output) = step.output {
            self.collector.add_step(name, output);
        }
    }

    /// A question starts the recent text anew.
    pub fn read(&mut self, question: Option<Digest>) -> Reading {
        let (mut summary, new_lines) = self.collector.read(question, &self.clock());
        self.file = self.file.take().and_then(|(file, length)| {
            let length = file.append(length, new_lines)?;
            summary.unfinished = std::mem::take(&mut summary.unfinished).salted(file.salt);
            Some((file, length))
        });
        Reading {
            summary,
            stored: self.file.as_ref().map(|(file, length)| (file.name, *length)),
            exact: self.exact.as_mut().map(|exact| exact.read(question)),
            had_key_presses: false,
        }
    }

    /// Returns all output of a step's command that has ended, if there was any.
    pub fn finish(&mut self) -> Option<StepReading> {
        let exact = self.exact.as_ref().and_then(ExactOutput::digest_unless_empty);
        let output = std::mem::take(&mut self.collector).finish(&self.clock());
        (exact.is_some() || output.is_some()).then_some(StepReading { output, exact })
    }
}

impl LineFile {
    /// Returns the new length. The file is not synced, since losing it can only cost a question.
    fn append(&self, length: u64, lines: Lines) -> Option<u64> {
        let bytes = lines.salted(self.salt).to_bytes();
        if !bytes.is_empty() {
            files::write_at(&files::create_with_folder(&self.path).ok()?, &bytes, length).ok()?;
        }
        Some(length + bytes.len() as u64)
    }
}
