//! Runs an adapter: `ask` standing in for whiptail, dialog, gum or `read`.

mod asking;
mod memo;
mod rounds;

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use self::memo::Memo;
use crate::adapters::printed::Printed;
use crate::adapters::{Host, Outcome, Spin, Stdin, Tool};
use crate::cli::questions::Common;
use crate::command_support::{self, Invocation};
use crate::commands::progress::{self, Reading};
use crate::commands::{note, view};
use crate::error::{Context, Exit, Failure, Result};
use crate::journal::Token;
use crate::process::adopted::run_control;
use crate::process::command_line::{CommandLine, find_on_path};
use crate::process::input;
use crate::question::Question;
use crate::steps::{Step, StepDisplay, WhileKeysAreRead};
use crate::system::notes::{self, Destination};
use crate::system::streams::{self, Stream, StreamKind};
use crate::system::wait_limits::WaitLimits;
use crate::system::watchers::{self, Request};
use crate::system::{ffi, files, processes, signals, task};
use crate::terminal::Tty;
use crate::text::level::Level;
use crate::text::{self, Bytes};
use crate::{environment, limits, resolve};

/// If the pipe that the run was started with has no line for this long, nobody feeds it.
const PIPE_PATIENCE: Duration = Duration::from_secs(5);

struct AdapterHost<'a> {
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
    let mut host = AdapterHost { tool, arguments, token, result: None, has_person };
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

/// Has the watcher count all of stdin as text that the script has printed.
pub fn count_stdin() -> Result<Exit> {
    let text = input::read_document(Stream::Stdin, "stdin", WaitLimits::default())?;
    command_support::wait_for_filters();
    watchers::count(&text);
    Ok(Exit::SUCCESS)
}

impl AdapterHost<'_> {
    /// A shell runs its trap only once the box has ended, and would then take that for a no. So
    /// unless a function of ours is around the box, a second Ctrl-C stops the script.
    fn despite_interrupt(&self, ask: impl Fn() -> Result<Outcome>) -> Result<Outcome> {
        let is_interrupt = |result: &Result<Outcome>| {
            result.as_ref().is_err_and(|error| error.failure == Failure::Signal(signals::SIGINT))
        };
        let is_unguarded = self.tool != Tool::Read && !environment::caller_traps_interrupt();
        let Some(token) = self.token.as_ref().filter(|it| it.flags.traps_interrupt && is_unguarded)
        else {
            return ask();
        };
        let mut result = ask();
        if is_interrupt(&result) {
            notes::note("the script traps Ctrl-C; press it again to stop the script");
            result = ask();
        }
        if let (true, Err(error)) = (is_interrupt(&result), &result) {
            run_control::stop_script(token.pid, error);
        }
        result
    }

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
}

impl Host for AdapterHost<'_> {
    fn ask(&mut self, mut question: Question, timeout: Option<Duration>) -> Result<Outcome> {
        self.direct_notes();
        if question.is_pause() {
            let has_person = self.has_person;
            return self.despite_interrupt(|| asking::pause(question.clone(), timeout, has_person));
        }
        let mut memo = Memo::fetch();
        let adopted = question.adopted.get_or_insert_default();
        adopted.message = format!("{}\n{}", memo.message, adopted.message).trim().to_owned();
        memo.finish_question(&question);
        let outcome =
            self.despite_interrupt(|| asking::ask(question.clone(), timeout, self.has_person))?;
        memo.keep();
        Ok(outcome)
    }

    fn keep_message(&mut self, text: &str) {
        let mut memo = Memo::fetch();
        // After Ctrl-C, a box is shown again.
        if !memo.message.ends_with(text) {
            memo.message = format!("{}\n{text}", memo.message).trim().to_owned();
            memo.keep();
        }
    }

    fn printed(&mut self, is_after_interrupt: bool) -> Printed {
        let mut memo = Memo::fetch();
        if !is_after_interrupt {
            memo.printed.ends = self.token.as_ref().map(resolve::last_printed).unwrap_or_default();
            memo.keep();
        }
        memo.printed
    }

    fn has_approvers(&self) -> Result<bool> {
        Ok(command_support::approvers::read(&Common::default().approvers)?.is_some())
    }

    fn has_entry_for(&self, text: &str) -> bool {
        let options = command_support::asking::options(&Common::default());
        let file = options.ok().and_then(|options| options.supplied.file);
        file.is_some_and(|file| file.entries.iter().any(|entry| entry.is_for(text)))
    }

    fn erase_line(&self, line: &str) {
        let is_drawn =
            self.has_person && command_support::theme().is_ok_and(|theme| !theme.is_plain);
        if is_drawn && text::width(line) < Tty::line_width() {
            watchers::flush();
            let _ = Tty::open().map(|tty| tty.write("\r\x1b[K"));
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
        let display = match command_support::status_line(attempt.as_ref())? {
            Some(status) if !shows_output => {
                StepDisplay::Spinner(Box::new(status.into()), WhileKeysAreRead::Stay)
            }
            _ => StepDisplay::OutputBetweenNotes,
        };
        let has_timed_out = timeout.map(end_children_after).transpose()?;
        let exit = Step::unrecorded(
            &title,
            CommandLine::new(&words)?,
            display,
            command_support::theme()?,
            &|| command_support::asking::options(&Common::default()),
        )
        .run()?;
        if has_timed_out.is_some_and(|flag| flag.load(SeqCst)) {
            return Ok(None);
        }
        Ok(Some(Exit::Code(exit.code())))
    }

    fn spinner_title(&self) -> Option<String> {
        environment::spinner_title()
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
        let of_run = self.token.as_ref().and_then(|token| token.stdin.file);
        match Stream::Stdin.kind() {
            StreamKind::Terminal => true,
            StreamKind::Null => streams::is_marked_null(Stream::Stdin),
            _ => of_run.is_some() && of_run == streams::identity(Stream::Stdin),
        }
    }

    fn look_at_stdin(&mut self, timeout: Option<Duration>) -> Stdin {
        let wait = timeout.unwrap_or(PIPE_PATIENCE).min(PIPE_PATIENCE);
        match Stream::Stdin.kind() {
            StreamKind::Terminal => Stdin::Terminal,
            _ if !self.is_stdin_inherited() => Stdin::Redirected,
            // A line that comes late was meant for the question that has gone without it.
            StreamKind::Pipe(_) if Memo::fetch().is_stdin_silent => Stdin::Silent,
            StreamKind::Pipe(_) if !streams::is_readable_within(Stream::Stdin, wait) => {
                let is_stdin_silent = wait == PIPE_PATIENCE;
                if is_stdin_silent {
                    notes::warn(
                        "no line has come through the pipe on stdin, so it is no longer read",
                    );
                }
                Memo { is_stdin_silent, ..Memo::fetch() }.keep();
                Stdin::Silent
            }
            _ if Stream::Stdin.has_unread_data() => Stdin::Line,
            _ => Stdin::End,
        }
    }

    fn note_piped_answer(&mut self) {
        if self.is_stdin_inherited() {
            watchers::tell_all(&Request::PipedAnswer, &[]);
        }
        Memo { message: String::new(), ..Memo::fetch() }.keep();
    }

    fn read_line(&mut self) -> Result<Option<Vec<u8>>> {
        input::raw_line(command_support::default_limits()?)
    }

    fn is_echo_off(&self) -> bool {
        Tty::is_echo_off()
    }

    fn read_stdin(&mut self) -> Result<Vec<u8>> {
        match Stream::Stdin.kind() {
            StreamKind::Terminal | StreamKind::Other => Ok(Vec::new()),
            _ => input::read_up_to(
                limits::LIST,
                Stream::Stdin,
                "stdin",
                command_support::default_limits()?,
            ),
        }
    }

    fn has_person(&self) -> bool {
        self.has_person
    }

    fn pass_to_real_tool(&mut self) -> Result<()> {
        let own = processes::own_path().and_then(|path| path.canonicalize()).ok();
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
