//! Runs an adapter: `ask` standing in for whiptail, dialog, gum or `read -p`.

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use crate::adapters::{Host, Outcome, Spin, Tool};
use crate::cli::questions::Common;
use crate::commands::progress::{self, Reading};
use crate::commands::{note, view};
use crate::error::{Context, Error, Exit, Failure, Result};
use crate::invocation::{self, Invocation, asking};
use crate::journal::Token;
use crate::process::command_line::{CommandLine, find_on_path};
use crate::process::{input, run_control};
use crate::question::{Question, Reply, Source, Value};
use crate::resolve::{Caller, Resolution};
use crate::steps::{Step, StepDisplay};
use crate::system::notes::{self, Destination};
use crate::system::streams::{self, Stream, StreamKind};
use crate::system::wait_limits::WaitLimits;
use crate::system::{ffi, files, processes, signals, task};
use crate::text::level::Level;
use crate::text::{Bytes, quoted};
use crate::{environment, limits};

/// A script that asks one question this often under `--defaults` is going round in a loop.
const MOST_DEFAULTS: u64 = 100;
/// The same holds for supplied answers, which may well be meant for a long list of things.
const MOST_SUPPLIED: u64 = 1_000;

struct StandIn<'a> {
    tool: Tool,
    arguments: &'a [OsString],
    token: Option<Token>,
    result: Option<File>,
    has_person: bool,
}

pub fn run(tool: Tool, arguments: &[OsString]) -> Result<Exit> {
    let token = Invocation::read().ok().and_then(|invocation| invocation.token);
    // An inherited descriptor can only be told from our own while we have none open.
    let has_person =
        Invocation::read().and_then(|it| it.headless()).is_ok_and(|it| it.find_person().is_ok());
    let mut host = StandIn { tool, arguments, token, result: None, has_person };
    host.send_result_to(tool.result_descriptor());
    let error = match tool
        .run(&arguments.iter().cloned().map(Bytes::from).collect::<Vec<_>>(), &mut host)
    {
        Err(error) if !matches!(error.failure, Failure::Signal(_)) => error,
        ended => return ended,
    };
    // The script would take any status for Cancel or No, and go on.
    if !host.token.as_ref().is_some_and(|token| run_control::stop_script(token.pid, &error)) {
        host.direct_notes();
        notes::report(&error);
    }
    Ok(tool.error_status())
}

impl StandIn<'_> {
    /// Keeps notes out of the result.
    fn direct_notes(&self) {
        let is_free = |stream: &Stream| {
            self.result
                .as_ref()
                .is_none_or(|result| streams::identity(result) != streams::identity(stream))
        };
        notes::redirect(
            match self.token.as_ref().map(|token| run_control::mailbox_name(token.pid)) {
                _ if self.has_person => Destination::Terminal,
                Some(mailbox) if run_control::is_listening(&mailbox) => Destination::Run(mailbox),
                _ => [Stream::Stderr, Stream::Stdout]
                    .into_iter()
                    .find(is_free)
                    .map_or(Destination::Terminal, Destination::Stream),
            },
        );
    }

    fn pause(&self, pause: Question, common: &Common) -> Result<Outcome> {
        let title = pause.header.as_deref().unwrap_or_default();
        match &pause.detail {
            Some(text) if self.has_person => note::count(title, text),
            Some(text) => note::print(title, text, Level::Info)?,
            None => {}
        }
        match note::wait_for_person(pause, asking::options(common)?) {
            Ok(has_timed_out) if has_timed_out && common.timeout.is_some() => Ok(Outcome::TimedOut),
            Ok(_) => Ok(Outcome::Answered(Reply::of(Value::Bool(true)))),
            Err(error) if error.failure == Failure::Cancelled => Ok(Outcome::Cancelled),
            Err(error) => Err(error),
        }
    }
}

impl Host for StandIn<'_> {
    fn ask(&mut self, mut question: Question, timeout: Option<Duration>) -> Result<Outcome> {
        self.direct_notes();
        let limit = environment::timeout()?.filter(|limit| !limit.is_zero());
        let common = Common {
            timeout: timeout.filter(|own| limit.is_none_or(|limit| *own <= limit)),
            ..Common::default()
        };
        if question.is_pause() {
            return self.pause(question, &common);
        }
        let takes_initial = question.default.is_none()
            && !question.local.starts_on_cancel
            && self.token.as_ref().is_some_and(|token| token.takes_initial);
        if takes_initial {
            question.default = question.initial_as_answer();
        }
        question.local.is_always_approval = true;
        question.local.can_tab_to_yes = true;
        let mut options = asking::options(&common)?;
        options.leaves_questions_open = timeout.is_none();
        let text = quoted(&question.text);
        let resolution @ Resolution { occurrence, .. } =
            asking::ask(&mut options, &[question], Caller::Adapter);
        match resolution.single() {
            Ok(answer) if takes_initial && answer.source.is_default() && occurrence > Some(MOST_DEFAULTS) => {
                Err(Error::new(Failure::Unanswered, format!("the script keeps asking {text}, whose preselection does not get it any further"))
                    .hint("answer it with --answers FILE"))
            }
            Ok(answer) if answer.source == Source::Supplied && occurrence > Some(MOST_SUPPLIED) => {
                Err(Error::invalid(format!("the script keeps asking {text}, whose supplied answer does not get it any further"))
                    .hint(r#"correct the answer, or give one for each round with {"each": [...]}"#))
            }
            Ok(answer) => Ok(Outcome::Answered(answer.reply)),
            Err(error) => match error.failure {
                Failure::Cancelled => Ok(Outcome::Cancelled),
                Failure::Timeout if common.timeout.is_some() => Ok(Outcome::TimedOut),
                Failure::Unanswered if timeout.is_some() => Ok(Outcome::TimedOut),
                _ => Err(error),
            },
        }
    }

    fn note(&mut self, title: &str, text: &str) -> Result<()> {
        self.direct_notes();
        note::print(title, text, Level::Info)
    }

    fn view(&mut self, text: String, timeout: Option<Duration>) -> Result<()> {
        self.direct_notes();
        let file = input::temporary_file()?;
        files::write_at(&file, (text + "\n").as_bytes(), 0).or_failed("write a temporary file")?;
        view::show(self.tool.name(), file, WaitLimits::starting_now(timeout, None)).map(drop)
    }

    fn gauge(&mut self, title: String, start: f64) -> Result<()> {
        self.direct_notes();
        progress::show(title, Reading::Gauge { start }).map(drop)
    }

    fn spin(
        &mut self,
        Spin { title, command, shows_output, timeout }: Spin,
    ) -> Result<Option<Exit>> {
        self.direct_notes();
        let words: Vec<_> =
            command.iter().map(|word| files::path_from_bytes(word).into()).collect();
        let attempt = Invocation::read()?.attempt(WaitLimits::default())?;
        let display = match invocation::status_line(attempt.as_ref())? {
            Some(status) if !shows_output => StepDisplay::Spinner(Box::new(status.into())),
            _ => StepDisplay::OutputBetweenNotes,
        };
        let has_timed_out = timeout.map(end_children_after).transpose()?;
        let exit = Step::unrecorded(&title, CommandLine::new(&words)?, display, &|| {
            asking::options(&Common::default())
        })
        .run()?;
        if has_timed_out.is_some_and(|flag| flag.load(SeqCst)) {
            return Ok(None);
        }
        Ok(Some(Exit::Code(exit.code())))
    }

    fn send_result_to(&mut self, descriptor: i32) -> bool {
        self.result = None;
        self.result = ffi::duplicate(descriptor);
        self.result.is_some()
    }

    fn print_result(&mut self, bytes: &[u8]) -> Result<()> {
        match self.result.as_ref().map(|mut file| file.write_all(bytes)) {
            // A reader that has stopped, as `head` does, has all that it wants.
            Some(Err(error)) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(error).or_failed("write the result")
            }
            _ => Ok(()),
        }
    }

    fn is_stdin_inherited(&self) -> bool {
        let of_run = self.token.as_ref().and_then(|token| token.stdin_identity);
        Stream::Stdin.is_terminal()
            || of_run.is_some() && of_run == streams::identity(Stream::Stdin)
    }

    fn read_stdin(&mut self) -> Result<Vec<u8>> {
        match Stream::Stdin.kind() {
            StreamKind::Terminal | StreamKind::Other => Ok(Vec::new()),
            _ => input::read_up_to(
                limits::LIST,
                Stream::Stdin,
                "stdin",
                invocation::default_limits()?,
            ),
        }
    }

    fn has_person(&self) -> bool {
        self.has_person
    }

    fn pass_to_real_tool(&mut self) -> Result<()> {
        let own = std::env::current_exe().and_then(|path| path.canonicalize()).ok();
        let real =
            find_on_path(self.tool.name().as_ref()).find(|path| path.canonicalize().ok() != own);
        let Some(real) = real else { return Ok(()) };
        // Two copies of `ask` under the tool's name must not pass the call to each other for ever.
        if environment::was_passed_on_by(processes::own_id()) {
            return Ok(());
        }
        let line = CommandLine { program: real.as_os_str(), arguments: self.arguments };
        Err(line.exec(
            Command::new(&real)
                .args(self.arguments)
                .env(environment::PASSED_ON, processes::own_id().to_string()),
        ))
    }
}

/// Kills all that this process has started once the time is up, and returns a flag that says so.
fn end_children_after(timeout: Duration) -> Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    let for_thread = flag.clone();
    task::spawn(move || {
        std::thread::sleep(timeout);
        for_thread.store(true, SeqCst);
        processes::with_descendants(processes::own_id())
            .into_iter()
            .skip(1)
            .for_each(|pid| processes::send_signal(pid, signals::SIGKILL));
    })?;
    Ok(flag)
}
