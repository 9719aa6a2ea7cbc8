//! Whether there is anybody to ask.

use std::fmt::{self, Display};

use super::Tty;
use crate::environment;
use crate::error::{Error, Failure};
use crate::system::streams::{Stream, StreamKind};

/// What the caller has said about prompting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Headless {
    #[default]
    Detect,
    /// The same, but the variables of coding agents are ignored.
    DetectDespiteAgent,
    /// Never prompt. The text says which flag or variable decided that.
    Forced(&'static str),
    /// `ASK_HEADLESS=0`: prompt wherever there is a terminal.
    Refused,
}

/// The reason why there is nobody to ask.
#[derive(Clone, Copy, Debug)]
pub enum Absence {
    Forced(&'static str),
    Ci(&'static str),
    /// There is a terminal, but the streams are redirected as those of a job under `nohup` are.
    Redirected,
    NoTerminal,
    /// There is a terminal, and this variable of a coding agent is the only sign that nobody is at it.
    Agent(&'static str),
    /// The terminal has replied neither to the prompt nor to a query.
    Silent,
}

impl Headless {
    /// Opens the terminal if a person can be expected at it.
    pub fn find_person(self) -> Result<Tty, Absence> {
        match self {
            Self::Forced(by) => return Err(Absence::Forced(by)),
            Self::Refused => {}
            Self::Detect | Self::DetectDespiteAgent => {
                // Runners often attach a terminal that nobody looks at.
                if let Some(name) = environment::ci_variable() {
                    return Err(Absence::Ci(name));
                }
                let is_seen = || Stream::Stdout.is_terminal() || Stream::Stderr.is_terminal();
                if !is_seen() && Stream::Stdin.kind() == StreamKind::Null {
                    return Err(Tty::open().map_or(Absence::NoTerminal, |_| Absence::Redirected));
                }
            }
        }
        let mut tty = Tty::open().map_err(|_| Absence::NoTerminal)?;
        tty.may_be_unattended = self == Self::Detect;
        match environment::agent_variable() {
            Some(name) if self == Self::Detect => Err(Absence::Agent(name)),
            _ => Ok(tty),
        }
    }
}

impl Absence {
    pub fn error(self) -> Error {
        Error::new(Failure::Unanswered, format!("nobody is at a terminal: {self}"))
    }
}

impl Display for Absence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Forced(by) => out.write_str(by),
            Self::Ci(variable) => write!(out, "{variable} is set"),
            Self::Redirected => {
                out.write_str("all streams are redirected (ASK_HEADLESS=0 prompts anyway)")
            }
            Self::NoTerminal => out.write_str("there is no terminal"),
            Self::Agent(variable) => write!(out, "{variable} is set (ASK_HEADLESS=0 prompts anyway)"),
            Self::Silent => out.write_str(
                "the terminal does not reply (ASK_HEADLESS=1 takes defaults, and ASK_HEADLESS=0 waits)",
            ),
        }
    }
}
