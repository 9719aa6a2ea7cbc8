//! Whether there is anybody to ask.

use std::env;
use std::fmt::{self, Display};
use std::io::{self, IsTerminal};

use super::Tty;
use crate::system::streams::StreamKind;

/// What the caller has said about prompting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Headless {
    #[default]
    Detect,
    /// With what said so.
    Forced(&'static str),
    /// `ASK_HEADLESS=0`: prompt wherever there is a terminal.
    Refused,
}

#[derive(Clone, Copy, Debug)]
pub enum Absence {
    Forced(&'static str),
    Ci(&'static str),
    /// There is a terminal, but the streams are redirected as those of a job under `nohup` are.
    Redirected,
    NoTerminal,
}

impl Headless {
    pub fn find_person(self) -> Result<Tty, Absence> {
        match self {
            Self::Forced(by) => return Err(Absence::Forced(by)),
            Self::Refused => {}
            Self::Detect => {
                // Runners often attach a terminal that nobody looks at.
                if let Some(name) = ["CI", "TF_BUILD", "TEAMCITY_VERSION"].into_iter().find(is_on) {
                    return Err(Absence::Ci(name));
                }
                let is_seen = || io::stdout().is_terminal() || io::stderr().is_terminal();
                if !is_seen() && StreamKind::of_stdin() == StreamKind::Null {
                    return Err(Tty::open().map_or(Absence::NoTerminal, |_| Absence::Redirected));
                }
            }
        }
        Tty::open().map_err(|_| Absence::NoTerminal)
    }
}

fn is_on(variable: &&str) -> bool {
    env::var_os(variable)
        .is_some_and(|value| !["", "0", "false"].iter().any(|off| value.eq_ignore_ascii_case(off)))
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
