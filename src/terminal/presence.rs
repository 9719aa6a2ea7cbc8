//! Whether there is anybody to ask.

use std::fmt::{self, Display};

use super::Tty;
use crate::environment;
use crate::system::streams::{Stream, StreamKind};

/// What the caller has said about prompting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Headless {
    #[default]
    Detect,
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
}

impl Headless {
    /// Opens the terminal if a person can be expected at it.
    pub fn find_person(self) -> Result<Tty, Absence> {
        match self {
            Self::Forced(by) => return Err(Absence::Forced(by)),
            Self::Refused => {}
            Self::Detect => {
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
        Tty::open().map_err(|_| Absence::NoTerminal)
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
        }
    }
}
