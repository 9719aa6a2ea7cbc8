//! The variables that `ask` reads, each only when a call needs it. Empty counts as unset.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::journal::{Store, Token};
use crate::process::helper::NESTED;
use crate::terminal::Headless;
use crate::text::{quoted, units};
use crate::widgets::Look;

pub struct Environment {
    /// `ASK_RUN`, whether or not its attempt has ended.
    pub token: Option<Token>,
}

fn get(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn not_valid(name: &str, value: &OsString, expected: &str) -> Error {
    Error::invalid(format!("{name} is {}: {expected}", quoted(value.as_encoded_bytes())))
        .hint("correct it, or unset it")
}

fn switch(name: &str) -> Result<Option<bool>> {
    let parse = |value: OsString| {
        units::parse_bool(value.as_encoded_bytes())
            .ok_or_else(|| not_valid(name, &value, "expected 1 or 0"))
    };
    get(name).map(parse).transpose()
}

impl Environment {
    pub fn read() -> Result<Self> {
        Ok(Self {
            token: get("ASK_RUN")
                .map(|token| Token::parse(token.as_encoded_bytes()))
                .transpose()?,
        })
    }

    pub fn is_on(&self, name: &str) -> Result<bool> {
        Ok(switch(name)? == Some(true))
    }

    /// `flag` is `--headless`; `live` is the token of an attempt that has not ended.
    pub fn headless(&self, flag: bool, live: Option<&Token>) -> Result<Headless> {
        Ok(match switch("ASK_HEADLESS")? {
            _ if flag => Headless::Forced("--headless is given"),
            _ if live.is_some_and(|token| token.headless) => {
                Headless::Forced("the run has --headless")
            }
            _ if get(NESTED).is_some() => {
                Headless::Forced("another prompt's helper started this one")
            }
            Some(true) => Headless::Forced("ASK_HEADLESS is set"),
            Some(false) => Headless::Refused,
            None => Headless::Detect,
        })
    }

    pub fn timeout(&self) -> Result<Option<Duration>> {
        let parse = |value: OsString| {
            units::parse_duration(&value.to_string_lossy())
                .map_err(|expected| not_valid("ASK_TIMEOUT", &value, expected))
        };
        get("ASK_TIMEOUT").map(parse).transpose()
    }

    pub fn look(&self) -> Result<Look> {
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(get);
        let is_utf8 = |locale: OsString| {
            locale.to_string_lossy().to_ascii_lowercase().replace('-', "").contains("utf8")
        };
        Ok(Look {
            plain: self.is_on("ASK_PLAIN")? || get("TERM").is_some_and(|term| term == "dumb"),
            colour: get("NO_COLOR").is_none(),
            unicode: locale.is_none_or(is_utf8),
        })
    }

    pub fn answers(&self) -> Option<PathBuf> {
        get("ASK_ANSWERS").map(PathBuf::from)
    }

    pub fn notify(&self) -> Option<String> {
        get("ASK_NOTIFY").map(|command| command.to_string_lossy().into_owned())
    }

    /// Inside a run, the run's: the script may have changed its folder or `HOME` since.
    pub fn store(&self) -> Result<Store> {
        match (get("ASK_STATE_DIR").map(PathBuf::from), &self.token) {
            (Some(chosen), _) if chosen.is_absolute() => Store::locate(Some(chosen)),
            (_, Some(token)) => Ok(token.run().store()),
            (chosen, None) => Store::locate(chosen),
        }
    }
}
