//! The one error type, and the table of exit codes.

use std::fmt::{self, Display};
use std::io;

use crate::text;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How a process ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Code(u8),
    Signal(i32),
}

impl Exit {
    pub const SUCCESS: Self = Self::Code(0);
    pub const NO: Self = Self::Code(1);

    /// Returns what a shell shows as `$?`.
    pub fn code(self) -> u8 {
        match self {
            Self::Code(code) => code,
            Self::Signal(signal) => 128 | signal as u8,
        }
    }
}

/// Every way to end without an answer. None of them exits 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Invalid,
    Unanswered,
    Cancelled,
    Dismissed,
    Failed,
    Timeout,
    Stopped,
    NotExecutable,
    NotFound,
    Signal(i32),
}

impl Failure {
    pub fn exit(self) -> Exit {
        Exit::Code(match self {
            Self::Invalid => 2,
            Self::Unanswered => 3,
            Self::Cancelled => 4,
            Self::Dismissed => 5,
            Self::Failed => 6,
            Self::Timeout => 124,
            Self::Stopped => 125,
            Self::NotExecutable => 126,
            Self::NotFound => 127,
            Self::Signal(signal) => return Exit::Signal(signal),
        })
    }

    /// Returns the `status` field of `--json`.
    pub fn status(self) -> Option<&'static str> {
        match self {
            Self::Invalid => Some("invalid"),
            Self::Unanswered => Some("unanswered"),
            Self::Cancelled => Some("cancelled"),
            Self::Dismissed => Some("dismissed"),
            Self::Failed => Some("failed"),
            Self::Timeout => Some("timeout"),
            Self::Stopped | Self::NotExecutable | Self::NotFound | Self::Signal(_) => None,
        }
    }
}

/// A failure with its cause and the ways out. Both may hold users' text as it came.
#[derive(Clone, Debug)]
pub struct Error {
    pub failure: Failure,
    pub cause: String,
    pub hints: Vec<String>,
}

impl Error {
    pub fn new(failure: Failure, cause: impl Into<String>) -> Self {
        Self { failure, cause: cause.into(), hints: Vec::new() }
    }

    pub fn invalid(cause: impl Into<String>) -> Self {
        Self::new(Failure::Invalid, cause)
    }

    pub fn failed(cause: impl Into<String>) -> Self {
        Self::new(Failure::Failed, cause)
    }

    pub fn cancelled() -> Self {
        Self::new(Failure::Cancelled, "cancelled")
    }

    pub fn signal(signal: i32) -> Self {
        Self::new(Failure::Signal(signal), "interrupted")
    }

    /// Describes an I/O error. If it only wraps one of our own errors, that one is returned.
    pub fn io(failure: Failure, doing: impl Display, error: io::Error) -> Self {
        let describe = |error| Self::new(failure, format!("cannot {doing}: {}", reason_of(&error)));
        error.downcast::<Self>().unwrap_or_else(describe)
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Prefixes the cause with where it lies: a variable, or a file and line.
    pub fn at(mut self, location: impl Display) -> Self {
        if self.failure == Failure::Invalid {
            self.cause = format!("{location}: {}", self.cause);
        }
        self
    }
}

/// Returns the system's words for an error, without the number that Rust adds.
pub fn reason_of(error: &io::Error) -> String {
    let number = error.raw_os_error().map(|code| format!(" (os error {code})")).unwrap_or_default();
    error.to_string().trim_end_matches(&number).to_owned()
}

/// Formats the cause, and then each hint on an indented line. The result is safe to show.
impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&text::visible(&self.cause))?;
        self.hints.iter().try_for_each(|hint| write!(out, "\n  {}", text::visible(hint)))
    }
}

impl std::error::Error for Error {}

/// Turns an I/O error into one of ours that says what could not be done.
pub trait Context<T> {
    /// Reports a fault of the machine, with exit 6.
    fn or_failed(self, doing: impl Display) -> Result<T>;
    /// Reports a fault of the call, with exit 2.
    fn or_invalid(self, doing: impl Display) -> Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for Result<T, E> {
    fn or_failed(self, doing: impl Display) -> Result<T> {
        self.map_err(|error| Error::io(Failure::Failed, doing, error.into()))
    }

    fn or_invalid(self, doing: impl Display) -> Result<T> {
        self.map_err(|error| Error::io(Failure::Invalid, doing, error.into()))
    }
}
