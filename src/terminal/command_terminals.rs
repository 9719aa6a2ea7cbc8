//! The pseudo-terminals that a recorded command writes to, and keeping them in step with the real
//! terminal.
//!
//! A pager switches the terminal on its stderr to raw mode and reads its keys there. While it does,
//! the person's keys are passed on to it. A curses program sets the modes on its stdout but reads
//! its stdin, so for it the real terminal only has to be in raw mode too.

use std::os::fd::OwnedFd;
use std::time::Duration;

use super::pseudo::{self, KeyForwarder};
use crate::process::capture::Capture;
use crate::process::supervisor::Companion;
use crate::system::wakeups::Wakeups;

/// Nothing announces a change of a terminal's modes, so they are looked at this often.
const MODE_INTERVAL: Duration = Duration::from_millis(100);

/// Holds our end of each pseudo-terminal. A stream that is no terminal has none.
pub struct CommandTerminals {
    stdout: Option<OwnedFd>,
    stderr: Option<OwnedFd>,
    forwarder: Option<KeyForwarder>,
}

impl CommandTerminals {
    pub fn of(capture: &Capture) -> Self {
        let [stdout, stderr] = [&capture.stdout, &capture.stderr].map(|it| it.as_ref()?.terminal());
        Self { stdout, stderr, forwarder: None }
    }

    /// Says whether the command is a program such as a pager, which reads single keys.
    pub fn wants_keys(&self) -> bool {
        self.stdout.iter().chain(&self.stderr).any(pseudo::wants_single_keys)
    }

    fn key_reader(&self) -> Option<&OwnedFd> {
        self.stderr.as_ref().filter(|terminal| pseudo::wants_single_keys(terminal))
    }
}

impl Companion for CommandTerminals {
    fn poll(&mut self) {
        let wants_keys = self.wants_keys();
        self.forwarder.take_if(|forwarder| !wants_keys || !forwarder.is_in_effect());
        if wants_keys && self.forwarder.is_none() {
            self.forwarder = KeyForwarder::try_start();
        }
        if let (Some(forwarder), Some(reader)) = (&self.forwarder, self.key_reader())
            && forwarder.forward_to(reader).is_err()
        {
            self.forwarder = None;
        }
    }

    fn add_wakeups<'a>(&'a self, wakeups: &mut Wakeups<'a>) {
        wakeups.after(self.stdout.as_ref().or(self.stderr.as_ref()).map(|_| MODE_INTERVAL));
        if let (Some(forwarder), Some(_)) = (&self.forwarder, self.key_reader()) {
            wakeups.when_readable(forwarder.tty());
        }
    }

    fn resize(&mut self) -> bool {
        self.stdout.iter().for_each(|terminal| pseudo::copy_size(std::io::stdout(), terminal));
        self.stderr.iter().for_each(|terminal| pseudo::copy_size(std::io::stderr(), terminal));
        self.stdout.is_some() || self.stderr.is_some()
    }
}
