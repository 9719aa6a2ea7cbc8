//! `--check`: a command that reads the text, and accepts or rejects it.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use super::shell;
use crate::error::{Context, Result};
use crate::question::{Rules, Verdict};
use crate::system::signals::{SIGCHLD, SignalGuard};
use crate::text;
use crate::text::secrets::MASK;

/// How much of a check's output may be given as the reason for a rejection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Disclosure {
    Whole,
    /// The checked text is a secret, and is masked wherever the output repeats it.
    Masked,
    Nothing,
}

/// A running `--check`. The waker is woken when it ends, and dropping it kills it.
pub struct Check {
    child: Child,
    output: Receiver<Vec<u8>>,
    secret: Option<String>,
    wording: Option<String>,
    _signals: SignalGuard,
}

impl Check {
    const NO_REASON: &str = "--check rejects it";
    const LONGEST_REASON: u64 = 4096;
    /// How long to wait for the end of its output, which a child of its own may hold open.
    const LINGER: Duration = Duration::from_millis(200);

    /// Starts the check, if the rules have one.
    pub fn start(rules: &Rules, text: &[u8], disclosure: Disclosure) -> Result<Option<Self>> {
        let Some(script) = &rules.check else { return Ok(None) };
        let watch = SignalGuard::start(&[SIGCHLD])?;
        let (sender, output) = mpsc::channel();
        let start = || {
            let (mut reader, writer) = io::pipe()?;
            let mut command = shell(script);
            command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
            // A group of its own, so that a timeout ends all that it started.
            let mut child = command.process_group(0).spawn()?;
            // A pipe rather than a file, which would put a secret on disk.
            let (stdin, text) = (child.stdin.take(), text.to_vec());
            thread::Builder::new().spawn(move || stdin.map(|mut pipe| pipe.write_all(&text)))?;
            thread::Builder::new().spawn(move || {
                let (mut start, mut buffer) = ((&mut reader).take(Self::LONGEST_REASON), [0; 512]);
                while let Ok(size @ 1..) = start.read(&mut buffer) {
                    let _ = sender.send(buffer[..size].to_vec());
                }
                drop(sender);
                io::copy(&mut reader, &mut io::sink())
            })?;
            io::Result::Ok(child)
        };
        let child = start().or_failed("run the --check command")?;
        let secret =
            (disclosure == Disclosure::Masked).then(|| String::from_utf8_lossy(text).into_owned());
        let no_reason = (disclosure == Disclosure::Nothing).then(|| Self::NO_REASON.to_owned());
        let wording = rules.error.clone().or(no_reason);
        Ok(Some(Self { child, output, secret, wording, _signals: watch }))
    }

    /// Returns the verdict, or `None` while the check is still running.
    pub fn verdict(&mut self) -> Result<Option<Verdict>> {
        let status = self.child.try_wait().or_failed("wait for the --check command")?;
        Ok(status.map(|status| if status.success() { Ok(()) } else { Err(self.reason()) }))
    }

    fn reason(&self) -> String {
        if let Some(wording) = &self.wording {
            return wording.clone();
        }
        let until = Instant::now() + Self::LINGER;
        let next =
            || self.output.recv_timeout(until.saturating_duration_since(Instant::now())).ok();
        let output: Vec<u8> = std::iter::from_fn(next).flatten().collect();
        // Output that was cut may end in half a secret, which could not be found and masked.
        let is_cut = output.len() as u64 == Self::LONGEST_REASON;
        let output = text::without_colour(&output);
        let output = String::from_utf8_lossy(output.trim_ascii());
        match &self.secret {
            secret if output.is_empty() || is_cut && secret.is_some() => Self::NO_REASON.to_owned(),
            Some(secret) => mask(&output, secret),
            None => output.into_owned(),
        }
    }
}

/// Hides each line of the secret. A short one counts only as a word of its own: masking the `a`
/// in "must have a digit" everywhere would garble the reason, and spell the secret out.
fn mask(output: &str, secret: &str) -> String {
    let lines = secret.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.fold(output.to_owned(), |mut output, line| {
        let found: Vec<_> =
            output.rmatch_indices(line).map(|(index, _)| index..index + line.len()).collect();
        for span in found {
            let is_within_word = output[..span.start].ends_with(char::is_alphanumeric)
                || output[span.end..].starts_with(char::is_alphanumeric);
            if line.len() > 4 || !is_within_word {
                output.replace_range(span, MASK);
            }
        }
        output
    })
}

impl Drop for Check {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            let _ = self.child.wait();
        }
    }
}
