//! The commands that help with a question: `--check`, the editor and `ASK_NOTIFY`.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use tempfile::NamedTempFile;

use crate::error::{Context, Result};
use crate::limits;
use crate::question::{MASK, Question};
use crate::system::signals::{SIGCHLD, Watch};
use crate::system::{bounds::Bounds, streams};
use crate::text::{self, decode};

pub const SHELL: &str = "/bin/sh";
/// Set for helpers. An `ask` that one of them starts would queue behind the prompt that waits
/// for it, so it is headless.
pub const NESTED: &str = "ASK_NESTED";

/// The error is the reason for a rejection.
pub type Verdict<T = ()> = Result<T, String>;

fn shell(script: &str) -> Command {
    let mut shell = Command::new(SHELL);
    shell.arg("-c").arg(script).env(NESTED, "1").env_remove("ASK_RUN").env_remove("ASK_WAIT");
    shell
}

/// A running `--check`. Its end rings the bell; dropping it kills it.
pub struct Check {
    child: Child,
    output: Receiver<Vec<u8>>,
    secret: Option<String>,
    wording: Option<String>,
    _watch: Watch,
}

impl Check {
    const LONGEST_REASON: u64 = 4096;
    /// How long to wait for the end of its output, which a child of its own may hold open.
    const LINGER: Duration = Duration::from_millis(200);

    /// `None` if the question has no check.
    pub fn start(question: &Question, text: &[u8]) -> Result<Option<Self>> {
        let Some(rules) = question.rules() else { return Ok(None) };
        let Some(script) = &rules.check else { return Ok(None) };
        let watch = Watch::start(&[SIGCHLD])?;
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
        let secret = question.is_secret().then(|| String::from_utf8_lossy(text).into_owned());
        Ok(Some(Self { child, output, secret, wording: rules.error.clone(), _watch: watch }))
    }

    /// Runs the check to its end, for an answer that is not being typed. The reason may end up
    /// in a log, so for a secret it holds nothing that the check printed.
    pub fn run(question: &Question, text: &[u8], bounds: Bounds) -> Result<Verdict> {
        let Some(mut check) = Self::start(question, text)? else { return Ok(Ok(())) };
        if question.is_secret() {
            check.wording.get_or_insert_with(|| "--check rejects it".to_owned());
        }
        bounds.wait_until("--check", || check.verdict())
    }

    /// `None` while it runs.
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
        let output = String::from_utf8_lossy(&output);
        let output = text::without_colour(output.trim());
        match &self.secret {
            secret if output.is_empty() || is_cut && secret.is_some() => {
                "--check rejects it".to_owned()
            }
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
            output.rmatch_indices(line).map(|(at, _)| at..at + line.len()).collect();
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

/// The person's editor, open on a private file. Its end rings the bell; dropping it ends it.
pub struct Editor {
    child: Child,
    file: NamedTempFile,
    _watch: Watch,
}

impl Editor {
    pub fn open(text: &str) -> Result<Self> {
        let named = |variable| env::var(variable).ok().filter(|name| !name.trim().is_empty());
        let editor = named("VISUAL").or_else(|| named("EDITOR")).unwrap_or_else(|| "vi".to_owned());
        let watch = Watch::start(&[SIGCHLD])?;
        let open = || {
            let mut file = tempfile::Builder::new().prefix("ask-").suffix(".txt").tempfile()?;
            file.write_all(text.as_bytes())?;
            // On the terminal itself: inside `$(…)` our stdout is the answer.
            let terminal = || File::options().read(true).write(true).open("/dev/tty");
            let mut command = shell(&format!(r#"{editor} "$1""#));
            command.arg("sh").arg(file.path());
            let child =
                command.stdin(terminal()?).stdout(terminal()?).stderr(terminal()?).spawn()?;
            io::Result::Ok((child, file))
        };
        let (child, file) = open().or_failed("start the editor")?;
        Ok(Self { child, file, _watch: watch })
    }

    /// `None` while it runs.
    pub fn text(&mut self) -> Result<Option<Verdict<String>>> {
        let status = self.child.try_wait().or_failed("wait for the editor")?;
        Ok(status.map(|status| {
            if !status.success() {
                return Err(format!("the editor failed ({status}); VISUAL or EDITOR names it"));
            }
            // By name, since many editors replace the file.
            let saved = fs::read(self.file.path()).map_err(|error| error.to_string())?;
            let saved = decode::to_string(&saved).map_err(|_| "save the text as UTF-8")?;
            let saved = saved.replace("\r\n", "\n");
            let text = saved.strip_suffix('\n').unwrap_or(&saved);
            limits::TEXT.check(text.len(), "the text").map_err(|error| error.cause)?;
            Ok(text.to_owned())
        }))
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            terminate_tree(Pid::from_child(&self.child));
            // Give it a moment to put the terminal back before we do.
            let until = Instant::now() + Duration::from_millis(500);
            while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < until {
                thread::sleep(Duration::from_millis(10));
            }
        }
    }
}

/// The editor shares the script's process group, so its processes are found one by one. Only
/// Linux lists a process's children; macOS's `sh` replaces itself with a lone command.
fn terminate_tree(pid: Pid) {
    let children = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children"));
    let children = children.unwrap_or_default();
    let children = children.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?));
    let _ = kill_process(pid, Signal::TERM);
    children.for_each(terminate_tree);
}

/// Starts `ASK_NOTIFY` and forgets it. It holds none of the script's streams, so nothing waits.
pub fn notify(script: &str, entry: &[u8]) {
    let start = || {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(entry)?;
        stdin.rewind()?;
        let mut command = shell(script);
        command.env_remove("ASK_NOTIFY").stdin(stdin).stdout(Stdio::null()).stderr(Stdio::null());
        command.process_group(0).spawn()
    };
    if let Err(error) = start().or_failed("start ASK_NOTIFY") {
        streams::note(error.cause);
    }
}
