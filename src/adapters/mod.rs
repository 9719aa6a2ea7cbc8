//! Acts as whiptail, dialog, gum and bash's `read`, for scripts that were written for those.
//!
//! An adapter turns a tool's arguments into questions, and their outcomes into the tool's output
//! and exit code. It neither draws nor knows the journal: all of that is left to a [`Host`].
//!
//! A call that the real tool rejects is an ordinary exit with the tool's status. An error means
//! that no honest result exists, and stops the script.

mod boxes;
mod dialog;
mod gum;
pub mod printed;
pub mod read;
mod whiptail;

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use self::printed::Printed;
use crate::error::{Exit, Result};
use crate::question::{Question, Reply};
use crate::text;
use crate::text::Bytes;

/// The functions for a bash script that traps Ctrl-C.
pub const INTERRUPT_CODE: &str = include_str!("interrupt.bash");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Whiptail,
    Dialog,
    Gum,
    Read,
}

impl Tool {
    /// The tools that are programs, which `ask` stands in for under their names.
    pub const PROGRAMS: [Self; 3] = [Self::Whiptail, Self::Dialog, Self::Gum];

    pub fn started_as(program: &OsStr) -> Option<Self> {
        let name = Path::new(program).file_name()?;
        Self::PROGRAMS.into_iter().find(|tool| name == tool.name())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Whiptail => "whiptail",
            Self::Dialog => "dialog",
            Self::Gum => "gum",
            Self::Read => "read",
        }
    }

    pub fn error_status(self) -> Exit {
        Exit::Code(if matches!(self, Self::Whiptail | Self::Dialog) { 255 } else { 1 })
    }

    /// Returns the descriptor that the result goes to unless an option says otherwise.
    pub fn result_descriptor(self) -> i32 {
        match self {
            Self::Gum => 1,
            Self::Whiptail | Self::Dialog => 2,
            Self::Read => read::RESULT_DESCRIPTOR,
        }
    }

    pub fn run(self, arguments: &[Bytes], host: &mut dyn Host) -> Result<Exit> {
        match self {
            Self::Whiptail => whiptail::run(arguments, host),
            Self::Dialog => dialog::run(arguments, host),
            Self::Gum => gum::run(arguments, host),
            Self::Read => read::run(arguments, host),
        }
    }
}

pub enum Outcome {
    Answered(Reply),
    /// The person has pressed Esc.
    Cancelled,
    /// The script's own timeout has run out, or nobody is there to answer before it does.
    TimedOut,
}

/// What a question finds on stdin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stdin {
    Terminal,
    /// It is what the run was started with, and has a line.
    Line,
    /// It is what the run was started with, and is at its end.
    End,
    /// It is the pipe that the run was started with, and nothing has come in time.
    Silent,
    /// The script has redirected it.
    Redirected,
}

/// All that an adapter needs from `ask`.
pub trait Host {
    /// Asks a question. `timeout` is the script's own.
    fn ask(&mut self, question: Question, timeout: Option<Duration>) -> Result<Outcome>;

    /// Shows a message, and goes on at once.
    fn note(&mut self, title: &str, text: &str) -> Result<()>;

    /// Makes the text of a message box part of the next question.
    fn keep_message(&mut self, text: &str);

    /// Returns what the script has printed last. After Ctrl-C, that is what it was before the trap.
    fn printed(&mut self, is_after_interrupt: bool) -> Printed;

    /// Says whether a confirm gets its yes only from named people.
    fn has_approvers(&self) -> Result<bool>;

    /// Returns the title of the spinner whose command this call is part of.
    fn spinner_title(&self) -> Option<String>;

    /// Says whether the answers file has an entry for this text.
    fn has_entry_for(&self, text: &str) -> bool;

    /// Erases the unfinished line that the prompt is about to show again.
    fn erase_line(&self, line: &str);

    /// Shows a long text. It fails with a timeout if that runs out first.
    fn view(&mut self, text: String, timeout: Option<Duration>) -> Result<()>;

    /// Shows a progress bar for the percentages on stdin.
    fn gauge(&mut self, title: String, start: f64) -> Result<()>;

    /// Runs a command under a spinner. It returns `None` if time ran out.
    fn spin(&mut self, spin: Spin) -> Result<Option<Exit>>;

    /// Makes the result go to this descriptor, and says whether that is open.
    fn send_result_to(&mut self, descriptor: i32) -> bool;

    fn print_result(&mut self, bytes: &[u8]) -> Result<()>;

    /// Says whether stdin is the terminal, or what the run was started with.
    fn is_stdin_inherited(&self) -> bool;

    /// Looks at stdin for an answer. A pipe is waited for, at most as long as the script's timeout.
    fn look_at_stdin(&mut self, timeout: Option<Duration>) -> Stdin;

    /// Notes that the script takes its answer from stdin.
    fn note_piped_answer(&mut self);

    /// Reads one line of stdin. It returns `None` at its end.
    fn read_line(&mut self) -> Result<Option<Vec<u8>>>;

    /// Says whether the script has turned the terminal's echo off.
    fn is_echo_off(&self) -> bool;

    /// Reads all of stdin.
    fn read_stdin(&mut self) -> Result<Vec<u8>>;

    fn has_person(&self) -> bool;

    /// Replaces this process with the real tool. It returns if that is not installed.
    fn pass_to_real_tool(&mut self) -> Result<()>;
}

pub struct Spin<'a> {
    pub title: String,
    pub command: &'a [Bytes],
    pub shows_output: bool,
    pub timeout: Option<Duration>,
}

/// Returns an argument as the text of a question: without colour and surrounding spaces.
fn question_text(argument: &[u8]) -> String {
    text::lossless(&text::without_colour(argument)).trim().to_owned()
}

/// Writes what the real tool writes to stderr when it rejects a call, and returns its status.
fn reject(message: &str, status: u8) -> Result<Exit> {
    let lines: Vec<_> = text::visible_lines(message).collect();
    let _ = crate::system::streams::Stream::Stderr.write((lines.join("\n") + "\n").as_bytes());
    Ok(Exit::Code(status))
}
