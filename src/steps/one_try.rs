//! One execution of a step's command.

use std::io;
use std::io::PipeReader;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use super::Step;
use super::StepDisplay;
use super::held_output::HeldOutput;
use super::json_error::JsonError;
use super::recording::Recording;
use super::secret_guard::SecretGuard;
use super::sink::{Disposal, OutputSink};
use super::spinner::{HiddenOutput, Spinner};
use super::stdin::StepInput;
use crate::environment;
use crate::error::Failure;
use crate::error::{Context, Error, Exit, Result};
use crate::journal::output::{self, KeptOutput, Recorder};
use crate::journal::record::{Slot, StepOutcome};
use crate::journal::{Attempt, EnclosingStep};
use crate::process::capture::{Capture, CaptureResult, CapturedStream};
use crate::process::supervisor::Companion;
use crate::process::supervisor::Ending;
use crate::system::notes;
use crate::system::signals::SIGINT;
use crate::system::streams::Stream;
use crate::terminal::CommandTerminals;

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
    pub kept: Option<KeptOutput>,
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

impl Try<'_> {
    pub fn run(&self) -> Result<TryResult> {
        let (mut command, _function_pipe) = self.command()?;
        let mut status = match &self.step.display {
            StepDisplay::Spinner(status) => Some(status.borrow_mut()),
            _ => None,
        };
        let hidden = status.as_ref().map(|_| HiddenOutput::new());
        let capture = self.capture(&mut command)?;
        let recording = Mutex::new(self.recording(&mut command));
        let record = |stream, bytes: &[u8]| {
            if !recording.lock().unwrap_or_else(PoisonError::into_inner).add(stream, bytes) {
                hidden.iter().for_each(HiddenOutput::mark_secret);
            }
        };
        let (mut stdout_sink, mut stderr_sink) = self.sinks(hidden.as_ref());
        let mut json_error = JsonError::default();
        let on_stdout = |bytes: &[u8]| {
            record(Stream::Stdout, bytes);
            json_error.feed(bytes);
            stdout_sink.write(bytes)
        };
        let on_stderr = |bytes: &[u8]| {
            record(Stream::Stderr, bytes);
            stderr_sink.write(bytes)
        };
        let terminals = CommandTerminals::of(&capture);
        let companion: Box<dyn Companion> = match status.as_mut().zip(hidden.as_ref()) {
            Some((status, hidden)) => {
                Box::new(Spinner::new(self.step.name, status, hidden, terminals))
            }
            None => Box::new(terminals),
        };
        let CaptureResult { ending, stdout: passed } =
            capture.run((self.step.command, command), (on_stdout, on_stderr), companion)?;
        let ending = ending.unwrap_or_else(|mut error| {
            if error.failure == Failure::NotFound {
                error = error.hint(r#"if it is a shell function, put this above the step: eval "$(ask init bash)""#);
            }
            notes::report(&error);
            record(Stream::Stderr, format!("ask: {error}\n").as_bytes());
            Ending { exit: error.failure.exit(), interrupted: false }
        });

        let outcome = outcome_of(&ending, json_error);
        let mut recording = recording.into_inner().unwrap_or_else(PoisonError::into_inner);
        let disposal = match recording.discard_if_secret() {
            _ if outcome.is_success() => Disposal::Succeeded,
            true => Disposal::FailedWithSecret,
            false => Disposal::Failed,
        };
        if passed.is_err() || !outcome.is_success() {
            recording.discard_stdout();
        }
        let passed = passed.and_then(|()| stdout_sink.finish(disposal));
        let _ = stderr_sink.finish(disposal);
        hidden.iter().for_each(|hidden| hidden.finish(disposal));
        let (kept, tail) = recording.finish(self.step.name);
        let reader_left =
            matches!(&passed, Err(error) if error.kind() == io::ErrorKind::BrokenPipe);
        Ok(TryResult {
            exit: ending.exit,
            outcome,
            was_interrupted: ending.interrupted
                || ending.exit == Exit::Signal(SIGINT)
                || reader_left,
            kept,
            output_tail: if self.step.record { tail } else { Vec::new() },
            stdout_error: passed
                .or_failed("pass on the command's stdout")
                .err()
                .filter(|_| !reader_left),
        })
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
        command.envs(self.step.has_spinner().then_some((environment::SPINNER, "1")));
        if let Some((attempt, slot)) = self.run {
            let mut token = attempt.token.clone();
            token.enter(EnclosingStep { slot, id: self.id.to_owned() });
            command.env(environment::RUN, token.encode());
        }
        Ok((command, pipe))
    }

    /// Says whether anything depends on the output. If not, the command inherits the streams.
    fn needs_output(&self) -> bool {
        self.run.is_some() || self.step.retry.is_some() || self.step.has_spinner()
    }

    fn capture(&self, command: &mut Command) -> Result<Capture> {
        let mut attach = |stream, is_wanted: bool| {
            let is_wanted = is_wanted && self.needs_output();
            is_wanted.then(|| CapturedStream::attach(command, stream)).transpose()
        };
        let sees_all = self.step.record || self.step.has_spinner();
        // Even under `--no-record`, a stdout that is no terminal may hold a JSON error.
        let mut stdout = attach(Stream::Stdout, sees_all || !Stream::Stdout.is_terminal())?;
        if let (Some(stdout), Some((attempt, _)), true) = (&mut stdout, self.run, self.step.once) {
            stdout.late_output_marker = Some(output::late_output_marker(&attempt.run, self.id));
        }
        Ok(Capture { stdout, stderr: attach(Stream::Stderr, sees_all)? })
    }

    fn recording(&self, command: &mut Command) -> Recording {
        let run = self.run.filter(|_| self.step.record);
        let recorder = run.map(|(it, _)| Recorder::create(&it.run, self.id, self.step.once));
        Recording::new(self.needs_output().then(|| SecretGuard::start(command)), recorder)
    }

    fn sinks<'a>(&self, hidden: Option<&'a HiddenOutput>) -> (OutputSink<'a>, OutputSink<'a>) {
        let shown = |stream| hidden.map_or(OutputSink::PassThrough(stream), OutputSink::Spinner);
        let stdout = match self.step.retry {
            _ if Stream::Stdout.is_terminal() => shown(Stream::Stdout),
            Some(_) => OutputSink::HoldBack(HeldOutput::new()),
            None => OutputSink::PassThrough(Stream::Stdout),
        };
        (stdout, shown(Stream::Stderr))
    }
}

fn outcome_of(ending: &Ending, json_error: JsonError) -> StepOutcome {
    match ending.exit {
        Exit::Signal(_) => StepOutcome::CutOff,
        Exit::SUCCESS if !json_error.found() => StepOutcome::Succeeded,
        Exit::Code(1..) if ending.interrupted => StepOutcome::CutOff,
        Exit::Code(_) => StepOutcome::Failed,
    }
}
