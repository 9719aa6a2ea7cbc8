//! What a command learns from its surroundings: the run that it is in, and whether a person is there.
//! The other files of this folder hold the rest of the code that the commands share.

pub mod approvers;
pub mod asking;
pub mod flags;
pub mod listing;
pub mod report;
pub mod single;
pub mod table;

use std::sync::LazyLock;

use crate::cli::runs::WhichRun;
use crate::environment::{self, Switch};
use crate::error::{Error, Failure, Result};
use crate::journal::{Attempt, RunSnapshot, Store, Token};
use crate::process::watch::blind::Stderr;
use crate::style::{Capabilities, Palette, Theme};
use crate::system::notes;
use crate::system::streams::{Stream, StreamKind};
use crate::system::wait_limits::WaitLimits;
use crate::system::watchers;
use crate::terminal::{Headless, StatusLine, Tty};

pub struct Invocation {
    /// The token in `ASK_RUN`, whether or not its attempt has ended.
    pub token: Option<Token>,
}

impl Invocation {
    pub fn read() -> Result<Self> {
        Ok(Self { token: environment::run_token().map(Token::parse).transpose()? })
    }

    /// Returns the attempt that this process is part of, unless that has ended.
    pub fn attempt(&self, wait_limits: WaitLimits) -> Result<Option<Attempt>> {
        Attempt::join(self.token.as_ref(), wait_limits)
    }

    /// Returns the state folder. Inside a run it is the run's, because the script may have changed
    /// its working folder or `HOME` since.
    pub fn store(&self) -> Result<Store> {
        match (environment::state_dir(), &self.token) {
            (Some(chosen), _) if chosen.is_absolute() => Store::locate(Some(chosen)),
            (_, Some(token)) => Ok(token.run().store()),
            (chosen, None) => Store::locate(chosen),
        }
    }

    /// Returns the run that was named, else the current one, else the newest.
    pub fn find_run(&self, which: &WhichRun) -> Result<RunSnapshot> {
        if let Some(name_or_id) = &which.run {
            return self.store()?.find(name_or_id);
        }
        let current = self.attempt(WaitLimits::default())?;
        match current.map(|attempt| attempt.run.snapshot()).transpose()?.flatten() {
            Some(snapshot) => Ok(snapshot),
            None => self.store()?.newest(),
        }
    }

    /// Says whether prompting is allowed, for a command that has no `--headless` of its own.
    pub fn headless(&self) -> Result<Headless> {
        let token = self.token.as_ref().filter(|token| token.flags.headless);
        let attempt = Attempt::join(token, WaitLimits::default())?;
        headless(false, attempt.as_ref())
    }

    /// Opens the terminal for a command that is of no use without a person. `instead` says what
    /// works without one.
    pub fn find_person(&self, instead: &str) -> Result<Tty> {
        require_person(self.headless()?, instead)
    }

    /// Like [`Self::find_person`], for a command that needs the whole screen.
    pub fn find_screen(&self, instead: &str) -> Result<Tty> {
        let tty = self.find_person(instead)?;
        if environment::is_plain()? {
            return Err(
                Error::new(Failure::Unanswered, "plain mode has no full screen").hint(instead)
            );
        }
        Ok(tty)
    }
}

pub fn require_person(headless: Headless, instead: &str) -> Result<Tty> {
    headless.find_person().map_err(|absence| absence.error().hint(instead))
}

/// Says whether prompting is allowed. `flag` is `--headless`.
pub fn headless(flag: bool, attempt: Option<&Attempt>) -> Result<Headless> {
    Ok(match Switch::Headless.value()? {
        _ if flag => Headless::Forced("--headless is given"),
        _ if attempt.is_some_and(|attempt| attempt.token.flags.headless) => {
            Headless::Forced("the run has --headless")
        }
        _ if environment::is_nested() => Headless::Forced("another prompt has started this one"),
        Some(true) => Headless::Forced("ASK_HEADLESS is set"),
        Some(false) => Headless::Refused,
        None => Headless::Detect,
    })
}

pub fn theme() -> Result<Theme> {
    static PALETTE: LazyLock<Palette> = LazyLock::new(|| {
        let usual = if environment::has_true_colour() {
            Palette::in_true_colour()
        } else {
            Palette::default()
        };
        usual
            .changed_by(&environment::theme().unwrap_or_default())
            .inspect_err(|why| notes::warn(format!("ASK_THEME is ignored: {why}")))
            .unwrap_or(usual)
    });
    let mut theme = Theme::new(Capabilities {
        plain: environment::is_plain()?,
        colour: environment::allows_colour(),
        unicode: environment::has_unicode(),
    });
    theme.palette = *PALETTE;
    Ok(theme)
}

/// Returns the line for a spinner or a bar, if a person would see it move.
pub fn status_line(attempt: Option<&Attempt>) -> Result<Option<StatusLine>> {
    let (person, theme) = (headless(false, attempt)?.find_person(), theme()?);
    Ok(match person {
        Ok(tty) if notes::goes_to_terminal() && !theme.is_plain => StatusLine::new(tty, theme),
        _ => None,
    })
}

/// Starts the clock of `ASK_TIMEOUT`, for a question that `ask` itself asks.
pub fn default_limits() -> Result<WaitLimits> {
    Ok(WaitLimits::starting_now(environment::timeout()?, None))
}

/// Call this before a text that `ask` shows is counted as printed. The script's earlier lines may
/// still be inside a filter such as `tee`, and the text must follow them in every attempt.
pub fn wait_for_filters() {
    let may_be_filtered = |stream: Stream| {
        matches!(stream.kind(), StreamKind::Pipe(_)) && watchers::of(stream).is_none()
    };
    if !watchers::around().is_empty()
        && [Stream::Stdout, Stream::Stderr].into_iter().any(may_be_filtered)
        && let Some(token) = Invocation::read().ok().and_then(|invocation| invocation.token)
    {
        token.wait_for_text(watchers::PROMPT_PATIENCE, Stderr::Free);
    }
}
