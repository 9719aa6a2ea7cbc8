//! One run of a step's command, with its output passed on, looked at and kept.

use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::{Mutex, PoisonError};
use std::thread;

use rustix::stdio::{stderr, stdout};

use super::Step;
use super::command_terminals::CommandTerminals;
use super::held::Held;
use super::json_error::JsonError;
use super::secret_guard::SecretGuard;
use super::stdin::StepInput;
use crate::error::{Context, Error, Exit, Failure, Result};
use crate::journal::output::{self, Recorder, Stream};
use crate::journal::record::{Extent, Outcome, Slot, Stdout};
use crate::journal::{Attempt, EnclosingStep};
use crate::process::capture::Tap;
use crate::process::child::{CommandLine, Ending, Supervisor};
use crate::system::signals::SIGINT;
use crate::system::streams::{self, StreamKind};
use crate::text::quoted;

/// How much of the output's end the failure panel can choose from.
const LAST_WORDS: usize = 4096;

pub struct Tried {
    pub id: String,
    pub exit: Exit,
    pub outcome: Outcome,
    /// Somebody wants the script to end, so nothing is tried again or asked.
    pub was_interrupted: bool,
    pub output: Option<Extent>,
    pub stdout: Stdout,
    /// The end of its output, if that may be shown.
    pub last_words: Vec<u8>,
    /// Why stdout could not be passed on, unless its reader simply left.
    pub lost_output: Option<Error>,
}

impl Tried {
    pub fn how_it_failed(&self) -> String {
        match self.exit {
            Exit::SUCCESS => "an error in its JSON".to_owned(),
            Exit::Code(code) => format!("exit {code}"),
            Exit::Signal(signal) => format!("signal {signal}"),
        }
    }
}

/// What both streams go to besides our own.
#[derive(Default)]
struct Witness {
    recorder: Option<Recorder>,
    guard: Option<SecretGuard>,
    last_words: Vec<u8>,
    /// Why output is not kept. Said after the command, so as not to break into its lines.
    trouble: Option<io::Error>,
}

impl Witness {
    /// Says whether the output may hold a secret, and if so deletes what was kept of it.
    fn discard_if_secret(&mut self) -> bool {
        let may_hold_secret = self.guard.as_mut().is_some_and(SecretGuard::may_hold_secret);
        if let Some(recorder) = self.recorder.take_if(|_| may_hold_secret) {
            recorder.discard();
        }
        may_hold_secret
    }

    fn see(&mut self, stream: Stream, bytes: &[u8]) {
        if self.discard_if_secret() {
            return;
        }
        if let Some(Err(error)) =
            self.recorder.as_mut().map(|recorder| recorder.write(stream, bytes))
        {
            (self.recorder, self.trouble) = (None, Some(error));
        }
        self.last_words.extend_from_slice(&bytes[bytes.len().saturating_sub(LAST_WORDS)..]);
        self.last_words.drain(..self.last_words.len().saturating_sub(LAST_WORDS));
    }
}

/// Where stdout goes, and what is learned from it.
#[derive(Default)]
struct StdoutPath {
    json: JsonError,
    /// Under `--retry` it waits here until the try's outcome is known.
    held: Option<Held>,
}

pub fn run(
    step: &Step,
    input: &StepInput,
    id: &str,
    run: Option<(&Attempt, Slot)>,
) -> Result<Tried> {
    let mut witness = Witness::default();
    if let Some((attempt, _)) = run.filter(|_| step.record) {
        match Recorder::create(&attempt.run, id, step.once) {
            Ok(recorder) => witness.recorder = Some(recorder),
            Err(error) => witness.trouble = Some(error),
        }
    }
    let held = (step.retry.is_some() && !stdout().is_terminal()).then(Held::new);
    let mut path = StdoutPath { held, ..StdoutPath::default() };
    let witness = Mutex::new(witness);
    let (ending, mut passed) = supervise(step, input, id, run, &witness, &mut path)?;
    let mut witness = witness.into_inner().unwrap_or_else(PoisonError::into_inner);
    let had_secret = witness.discard_if_secret();
    let Witness { mut recorder, mut last_words, trouble, guard } = witness;
    if guard.is_some_and(|guard| !guard.is_working()) {
        streams::warn(format!(
            "the output of step {} is not kept or shown again, because no socket could be opened to learn of secrets inside it; set TMPDIR to a folder that you can write to",
            quoted(step.name)
        ));
    }

    let outcome = match ending.exit {
        Exit::Signal(_) => Outcome::CutOff,
        Exit::SUCCESS if !path.json.found() => Outcome::Succeeded,
        Exit::Code(1..) if ending.interrupted => Outcome::CutOff,
        Exit::Code(_) => Outcome::Failed,
    };
    if passed.is_err() || !outcome.is_success() {
        recorder.iter_mut().for_each(Recorder::give_up_stdout);
    }

    if let (Some(held), Ok(())) =
        (path.held.filter(|_| outcome.is_success() || !had_secret), &passed)
    {
        passed = held.release(if outcome.is_success() { stdout() } else { stderr() });
    }
    if let Some(error) = trouble {
        streams::warn(
            Error::io(
                Failure::Failed,
                format_args!("keep the output of step {}", quoted(step.name)),
                error,
            )
            .cause,
        );
    }

    let (output, kept) = recorder
        .zip(run)
        .map_or((None, None), |(recorder, (attempt, _))| recorder.finish(&attempt.run.store()));
    if had_secret || !step.record {
        last_words.clear();
    }
    let reader_left = matches!(&passed, Err(error) if error.kind() == io::ErrorKind::BrokenPipe);
    Ok(Tried {
        id: id.to_owned(),
        exit: ending.exit,
        outcome,
        was_interrupted: ending.interrupted || ending.exit == Exit::Signal(SIGINT) || reader_left,
        output,
        stdout: Stdout {
            captured: matches!(StreamKind::of_stdout(), StreamKind::Pipe(_) | StreamKind::File),
            kept,
        },
        last_words,
        lost_output: passed
            .or_failed("pass on the command's stdout")
            .err()
            .filter(|_| !reader_left),
    })
}

/// Also returns whether all of stdout was passed on.
fn supervise(
    step: &Step,
    input: &StepInput,
    id: &str,
    run: Option<(&Attempt, Slot)>,
    witness: &Mutex<Witness>,
    path: &mut StdoutPath,
) -> Result<(Ending, io::Result<()>)> {
    let line = CommandLine::new(step.words)?;
    let mut command = line.command();
    command.stdin(input.for_try()?);
    if let Some((attempt, slot)) = run {
        let mut token = attempt.token.clone();
        token.enter(EnclosingStep { slot, id: id.to_owned() });
        command.env("ASK_RUN", token.encode());
    }
    witness.lock().unwrap_or_else(PoisonError::into_inner).guard =
        step.is_watched().then(|| SecretGuard::start(&mut command));
    let tap = |stream: BorrowedFd<'static>, wanted: bool| {
        wanted.then(|| Tap::new(stream)).transpose().or_failed("capture the output")
    };
    let out = tap(stdout(), step.is_watched() && (step.record || !stdout().is_terminal()))?;
    let err = tap(stderr(), step.is_watched() && step.record)?;
    let out = out.map(|(tap, sink)| (tap, command.stdout(sink)).0);
    let err = err.map(|(tap, sink)| (tap, command.stderr(sink)).0);
    Tap::announce(out.iter().chain(&err), &mut command);
    let [out_terminal, err_terminal] = [&out, &err].map(|tap| tap.as_ref()?.terminal());
    let mut terminals = CommandTerminals::new(out_terminal, err_terminal);
    let (ended, announce_end) = io::pipe().or_failed("make a pipe")?;
    let see = |stream, bytes: &[u8]| {
        witness.lock().unwrap_or_else(PoisonError::into_inner).see(stream, bytes)
    };

    let late_mark =
        run.filter(|_| step.once).map(|(attempt, _)| output::late_mark(&attempt.run, id));
    let pass_out = |bytes: &[u8]| {
        see(Stream::Out, bytes);
        path.json.feed(bytes);
        match &mut path.held {
            Some(held) => held.add(bytes),
            None => streams::write_all(stdout(), bytes),
        }
    };
    let pass_err = |bytes: &[u8]| {
        see(Stream::Err, bytes);
        streams::write_all(stderr(), bytes)
    };
    thread::scope(|scope| {
        let ended = ended.as_fd();
        // Moved in, so that the threads end however this closure does.
        let (announce_end, mut command) = (announce_end, command);
        // The threads start first: a command must not be left running with nobody to read it.
        let start = thread::Builder::new;
        let out = out
            .map(|tap| start().spawn_scoped(scope, move || tap.pump(ended, late_mark, pass_out)));
        let out = out.transpose().or_failed("start a thread")?;
        let err =
            err.map(|tap| start().spawn_scoped(scope, move || tap.pump(ended, None, pass_err)));
        err.transpose().or_failed("start a thread")?;
        let supervisor = Supervisor::new()?;
        let spawned = command.spawn();
        drop(command);
        let ending = match spawned.map_err(|error| line.start_error(error)) {
            Ok(mut child) => supervisor.wait(&mut child, &mut terminals),
            Err(error) => {
                streams::report(&error);
                see(Stream::Err, format!("ask: {error}\n").as_bytes());
                Ok(Ending { exit: error.failure.exit(), interrupted: false })
            }
        };
        drop((announce_end, terminals));
        // From here on a signal ends us, also while a reader that has stalled keeps us waiting.
        drop(supervisor);
        Ok((ending?, out.and_then(|pump| pump.join().ok()).unwrap_or(Ok(()))))
    })
}
