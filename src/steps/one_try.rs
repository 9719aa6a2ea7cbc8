//! One execution of a step's command.

use std::io::{self, PipeReader};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::held_output::{Disposal, HeldOutput};
use super::json_error::JsonError;
use super::recording::Recording;
use super::secret_guard::SecretGuard;
use super::sink::OutputSink;
use super::spinner::{HiddenOutput, Spinner};
use super::stdin::StepInput;
use super::withholding::Withholding;
use super::{Step, StepDisplay};
use crate::environment;
use crate::error::{Context, Error, Exit, Failure, Result};
use crate::journal::output::{self, RecordedOutput, Recorder};
use crate::journal::record::{Slot, StepOutcome, step_name_digest};
use crate::journal::{Attempt, EnclosingStep, Token};
use crate::process::supervisor::{Ending, Recipients, Supervisor};
use crate::process::watch::{Consumer, Counting, Streams, Watch, WatchOptions, Watched};
use crate::system::signals::SIGINT;
use crate::system::streams::{self, Stream};
use crate::system::uncounted::Uncounted;
use crate::system::watchers::{self, StepReading, Withhold};
use crate::system::{notes, secrets};

pub struct Try<'a> {
    pub step: &'a Step<'a>,
    pub input: &'a StepInput,
    pub id: &'a str,
    /// Inside a run, the attempt and the step's slot in it.
    pub run: Option<(&'a Attempt, Slot)>,
}

pub struct TryResult {
    pub exit: Exit,
    pub outcome: StepOutcome,
    /// Somebody wants the script to end, so nothing is tried again or asked.
    pub was_interrupted: bool,
    pub kept: Option<RecordedOutput>,
    /// What the command has printed, if that is anything.
    pub printed: Option<StepReading>,
    /// The end of the output. It is empty if the output must not be shown again.
    pub output_tail: Vec<u8>,
    /// Why stdout could not be passed on, unless its reader simply stopped reading.
    pub stdout_error: Option<Error>,
}

impl TryResult {
    pub fn how_it_failed(&self) -> String {
        match self.exit {
            Exit::SUCCESS => "an error in its JSON".to_owned(),
            Exit::Code(code) => format!("exit {code}"),
            Exit::Signal(signal) => format!("signal {signal}"),
        }
    }
}

/// What becomes of a try's output, besides being passed on. Both streams share it.
#[derive(Clone)]
struct Keeping {
    recording: Arc<Mutex<Recording>>,
    /// The output that a spinner stands in for.
    hidden: Option<Arc<HiddenOutput>>,
}

impl Keeping {
    fn recording(&self) -> MutexGuard<'_, Recording> {
        self.recording.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, stream: Stream, bytes: &[u8]) {
        if !self.recording().add(stream, bytes)
            && let Some(hidden) = &self.hidden
        {
            hidden.mark_secret();
        }
    }
}

/// Receives one of the command's streams.
struct TryOutput {
    stream: Stream,
    is_merged: bool,
    keeping: Keeping,
    json_error: JsonError,
    sink: OutputSink,
}

impl Consumer for TryOutput {
    fn write(&mut self, bytes: &[u8], counting: Counting) -> io::Result<()> {
        self.keeping.add(self.stream, bytes);
        let may_be_note = self.is_merged && counting == Counting::Uncounted;
        if self.stream == Stream::Stdout && !may_be_note {
            self.json_error.feed(bytes);
        }
        self.sink.write(bytes, counting)
    }

    fn withhold(&mut self, change: Withhold) {
        self.keeping.recording().withhold(change);
    }

    fn is_counted_outside(&self) -> bool {
        matches!(self.sink, OutputSink::PassOn(_)) && watchers::of(self.stream).is_some()
    }
}

impl Try<'_> {
    pub fn run(&self) -> Result<TryResult> {
        let (mut command, _function_pipe) = self.command()?;
        let keeping = Keeping {
            recording: Arc::new(self.recording(&mut command).into()),
            hidden: self.step.has_spinner().then(|| Arc::new(HiddenOutput::new())),
        };
        let withhold = || self.run.map(|(attempt, _)| Withholding::start(attempt.token.pid));
        let _withholding = (!self.step.record).then(withhold);
        let (ending, mut watched) = self.watch(command, &keeping)?;
        let printed = watchers::around().first().and_then(|_| watched.printed());
        let ending = ending.unwrap_or_else(|mut error| {
            if error.failure == Failure::NotFound && self.step.command.repaired_call().is_none() {
                error = error.hint(r#"if it is a shell function, put this above the step: eval "$(ask init bash)""#);
            }
            notes::report(&error);
            keeping.add(Stream::Stderr, format!("ask: {error}\n").as_bytes());
            Ending { exit: error.failure.exit(), interruption: None, has_lost_output: false }
        });
        let (json_error, stdout_sink, passed) = match watched.stdout {
            Some(it) => (it.consumer.json_error, Some(it.consumer.sink), it.result),
            None => (JsonError::NotJson, None, Ok(())),
        };

        let outcome = outcome_of(&ending, json_error);
        let mut recording = std::mem::take(&mut *keeping.recording());
        let disposal = match recording.discard_if_secret() {
            _ if outcome.is_success() => Disposal::Succeeded,
            true => Disposal::FailedWithSecret,
            false => Disposal::Failed,
        };
        if passed.is_err() || stdout_sink.is_none() || !outcome.is_success() {
            recording.discard_stdout();
        }
        // What is released now may hold the output of a `--no-record` step inside this one.
        let has_held_output = self.step.retry.is_some() || self.step.has_spinner();
        let _withholding = (recording.has_gap && has_held_output).then(withhold);
        let passed = passed.and_then(|()| stdout_sink.map_or(Ok(()), |sink| sink.finish(disposal)));
        if let (Some(hidden), StepDisplay::Spinner(status, _)) =
            (&keeping.hidden, &self.step.display)
        {
            hidden.finish(disposal, &status.borrow());
        }
        let (kept, tail) = recording.finish(self.step.name);
        let reader_left =
            matches!(&passed, Err(error) if error.kind() == io::ErrorKind::BrokenPipe);
        Ok(TryResult {
            exit: ending.exit,
            outcome,
            was_interrupted: ending.interruption.is_some()
                || ending.exit == Exit::Signal(SIGINT)
                || reader_left,
            kept,
            printed,
            output_tail: if self.step.record { tail } else { Vec::new() },
            stdout_error: match passed {
                Err(_) if reader_left => None,
                passed => passed.or_failed("pass on the command's stdout").err(),
            },
        })
    }

    /// Runs the command to its end. The inner error says why it could not be started.
    fn watch(
        &self,
        mut command: Command,
        keeping: &Keeping,
    ) -> Result<(Result<Ending>, Watched<TryOutput>)> {
        let once_in_run = if self.step.once { self.run } else { None };
        let marker = once_in_run.map(|(it, _)| output::late_output_marker(&it.run, self.id));
        // A step that the run does not record still prints into it.
        let inherited = || Some(Token::parse(environment::run_token()?).ok()?.output_rules);
        let rules = self.run.map(|(it, _)| it.token.output_rules.clone()).or_else(inherited);
        let options = WatchOptions {
            late_output_marker: marker,
            rules: rules.unwrap_or_default(),
            line_file: self.run.map(|(attempt, _)| attempt.run.new_line_file()).transpose()?,
            notices_keys: false,
        };
        let mut supervisor = Supervisor::new()?;
        if self.step.function.is_some() {
            supervisor.recipients = Recipients::CommandAndItsPrograms;
        }
        let watch = Watch::start(&mut command, self.streams(keeping), options)?;
        if let Some((attempt, slot)) = self.run {
            let mut token = attempt.token.clone();
            token.enter(EnclosingStep { slot, id: self.id.to_owned() });
            token.add_watcher(
                watch.watcher(),
                Some(step_name_digest(self.step.name)),
                self.step.once,
            );
            command.env(environment::RUN, token.encode());
        }
        let child = self.step.command.spawn(&mut command);
        drop(command);
        let ending = match (child, &self.step.display, &keeping.hidden) {
            (Err(error), ..) => Err(error),
            (Ok(mut child), StepDisplay::Spinner(status, on_keys), Some(hidden)) => {
                let (status, wants_keys) = (&mut *status.borrow_mut(), || watch.wants_keys());
                let mut spinner =
                    Spinner::new(self.step.name, status, hidden, &wants_keys, *on_keys);
                Ok(supervisor.wait(&mut child, &mut [&mut spinner, &mut &watch])?)
            }
            (Ok(mut child), ..) => Ok(supervisor.wait(&mut child, &mut [&mut &watch])?),
        };
        let watched = watch.finish()?;
        Ok((ending, watched))
    }

    /// Builds the command. For a shell function there is also a pipe, which must stay open until
    /// the command has started.
    fn command(&self) -> Result<(Command, Option<PipeReader>)> {
        let (mut command, pipe) = match &self.step.function {
            Some(function) => {
                function.command(self.step.command).map(|(shell, pipe)| (shell, Some(pipe)))?
            }
            None => (self.step.command.command(), None),
        };
        command.stdin(self.input.for_try()?);
        if self.step.has_spinner() {
            // An empty variable would count as unset.
            command.env(environment::SPINNER, format!("{} ", self.step.name));
        }
        let is_seen = Stream::Stdout.is_terminal() || Stream::Stderr.is_terminal();
        if is_seen && self.needs_output() && (self.step.record || self.step.has_spinner()) {
            // A script should not stop at a pager that `git log` starts by itself.
            command.env("PAGER", "cat").env("GIT_PAGER", "cat");
        }
        Ok((command, pipe))
    }

    /// Says whether anything depends on the output. If not, the command inherits the streams.
    fn needs_output(&self) -> bool {
        self.run.is_some() || self.step.retry.is_some() || self.step.has_spinner()
    }

    fn streams(&self, keeping: &Keeping) -> Streams<TryOutput> {
        let step = self.step;
        // Only one stream keeps the order of the two. But to print stdout again, to hold it back or
        // to pass it by a spinner, the step must know which bytes belong to it.
        let needs_stdout_apart = step.once && self.run.is_some()
            || step.retry.is_some()
            || step.has_spinner() && !Stream::Stdout.is_terminal();
        let is_merged = !needs_stdout_apart && streams::are_outputs_one_file();
        let output = |stream: Stream| {
            let keeps_terminal =
                !(step.record || step.has_spinner() || step.once && self.run.is_some());
            if !self.needs_output() || keeps_terminal && stream.is_terminal() {
                return None;
            }
            let (sink, json_error) = (self.sink(stream, keeping), JsonError::default());
            Some(TryOutput { stream, is_merged, keeping: keeping.clone(), json_error, sink })
        };
        match output(Stream::Stdout) {
            Some(both) if is_merged => Streams::Merged(both),
            stdout => Streams::Separate { stdout, stderr: output(Stream::Stderr) },
        }
    }

    fn sink(&self, stream: Stream, keeping: &Keeping) -> OutputSink {
        let is_data = stream == Stream::Stdout && !stream.is_terminal();
        match &keeping.hidden {
            _ if is_data && self.step.retry.is_some() => OutputSink::HoldBack(HeldOutput::new()),
            Some(hidden) if !is_data => OutputSink::Spinner(hidden.clone()),
            _ if !self.step.once && self.step.retry.is_none() => OutputSink::PassOn(stream),
            _ if stream == Stream::Stdout => OutputSink::Uncounted(Uncounted::repeatable()),
            _ => OutputSink::Uncounted(Uncounted::varying(stream, None)),
        }
    }

    fn recording(&self, command: &mut Command) -> Recording {
        let run = if self.step.record { self.run } else { None };
        let recorder = run.map(|(attempt, _)| match secrets::informed_watchers() {
            [] => Err(io::Error::other("ask run cannot be reached, to learn the secrets to mask")),
            _ => Recorder::create(&attempt.run, self.id, self.step.once),
        });
        Recording::new(self.needs_output().then(|| SecretGuard::start(command)), recorder)
    }
}

fn outcome_of(ending: &Ending, json_error: JsonError) -> StepOutcome {
    match ending.exit {
        Exit::Signal(_) => StepOutcome::CutOff,
        Exit::SUCCESS if !json_error.found() => StepOutcome::Succeeded,
        Exit::Code(1..) if ending.interruption.is_some() => StepOutcome::CutOff,
        Exit::Code(_) => StepOutcome::Failed,
    }
}
