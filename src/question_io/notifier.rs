//! `ASK_NOTIFY`: a command that is told of each question that opens.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use super::shell;
use crate::environment;
use crate::error::Context;
use crate::process::supervisor::exit_of;
use crate::system::{task, waker};

/// A notifier that may outlive this process. It holds none of the script's streams, so nothing
/// waits for it.
pub struct Notifier {
    result: Receiver<Result<(), String>>,
    /// This is as of the last call of [`Self::failure`].
    pub has_succeeded: bool,
}

impl Notifier {
    /// Starts the command with the entry on its stdin. The waker is woken if it fails.
    pub fn start(script: &OsStr, entry: &[u8]) -> Self {
        let spawn = || {
            let mut stdin = tempfile::tempfile()?;
            stdin.write_all(entry)?;
            stdin.rewind()?;
            let mut command = shell(script);
            for variable in environment::answer_variables() {
                command.env_remove(variable);
            }
            command
                .env_remove(environment::NOTIFY)
                .stdin(stdin)
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            command.process_group(0).spawn()
        };
        let (sender, receiver) = mpsc::channel();
        let for_thread = sender.clone();
        let watched = spawn().or_failed("start ASK_NOTIFY").and_then(|mut child| {
            task::spawn(move || {
                let _ = for_thread.send(match child.wait().map(|status| exit_of(status).code()) {
                    Ok(code @ 1..) => Err(format!(
                        "the command in ASK_NOTIFY failed with exit {code}, so nobody may know of the question"
                    )),
                    _ => Ok(()),
                });
                waker::wake();
            })
        });
        if let Err(error) = watched {
            let _ = sender.send(Err(error.cause));
        }
        Self { result: receiver, has_succeeded: false }
    }

    /// Says, once, how it has failed. If it is still running, this waits until the given moment.
    pub fn failure(&mut self, until: Instant) -> Option<String> {
        let result = self.result.recv_timeout(until.saturating_duration_since(Instant::now()));
        self.has_succeeded |= matches!(result, Ok(Ok(())));
        result.ok()?.err()
    }
}
