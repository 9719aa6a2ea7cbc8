//! `--editor`: the text is whatever the person's editor saves.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::Child;
use std::time::{Duration, Instant};
use std::{env, thread};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

use super::{Verdict, shell};
use crate::error::{Context, Result};
use crate::limits;
use crate::system::signals::{SIGCHLD, SignalGuard};
use crate::text::decode;

/// The person's editor, open on a private file. Its end rings the waker; dropping it ends it.
pub struct Editor {
    child: Child,
    file: NamedTempFile,
    _signals: SignalGuard,
}

impl Editor {
    pub fn open(text: &str) -> Result<Self> {
        let named = |variable| env::var(variable).ok().filter(|name| !name.trim().is_empty());
        let editor = named("VISUAL").or_else(|| named("EDITOR")).unwrap_or_else(|| "vi".to_owned());
        let watch = SignalGuard::start(&[SIGCHLD])?;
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
        Ok(Self { child, file, _signals: watch })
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
