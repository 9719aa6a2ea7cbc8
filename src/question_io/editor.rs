//! `--editor`: the text is whatever the person's editor saves.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::Child;
use std::thread;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::shell;
use crate::error::{Context, Result};
use crate::question::Verdict;
use crate::system::processes;
use crate::system::signals::{SIGCHLD, SIGTERM, SignalGuard};
use crate::text::decode;
use crate::widgets::Edited;
use crate::{environment, limits};

/// The person's editor, open on a private file. The waker is woken when it ends, and dropping this
/// ends it.
pub struct Editor {
    child: Child,
    file: NamedTempFile,
    _signals: SignalGuard,
}

impl Editor {
    pub fn open(text: &str) -> Result<Self> {
        let editor = environment::editor();
        let watch = SignalGuard::start(&[SIGCHLD])?;
        let open = || {
            let mut file = tempfile::Builder::new().prefix("ask-").suffix(".txt").tempfile()?;
            file.write_all(text.as_bytes())?;
            // The editor gets the terminal itself, because inside `$(…)` our stdout is the answer.
            let terminal = || File::options().read(true).write(true).open("/dev/tty");
            let mut command = shell(format!(r#"{editor} "$1""#));
            command.arg("sh").arg(file.path());
            let child =
                command.stdin(terminal()?).stdout(terminal()?).stderr(terminal()?).spawn()?;
            io::Result::Ok((child, file))
        };
        let (child, file) = open().or_failed("start the editor")?;
        Ok(Self { child, file, _signals: watch })
    }

    /// Returns what the editor left in the file, once it has ended.
    pub fn text(&mut self) -> Result<Option<Edited>> {
        let status = self.child.try_wait().or_failed("wait for the editor")?;
        Ok(status.map(|status| match self.saved_text() {
            Ok(text) if status.success() => Edited::Saved(text),
            Ok(text) => Edited::Failed {
                reason: format!("the editor failed ({status}); VISUAL or EDITOR names it"),
                text: Some(text),
            },
            Err(reason) => Edited::Failed { reason, text: None },
        }))
    }

    fn saved_text(&self) -> Verdict<String> {
        // The file is read by its name, since many editors replace it.
        let saved = fs::read(self.file.path()).map_err(|error| error.to_string())?;
        let saved = decode::to_string(&saved).map_err(|_| "save the text as UTF-8")?;
        let saved = saved.replace("\r\n", "\n");
        let text = saved.strip_suffix('\n').unwrap_or(&saved);
        limits::TEXT.check(text.len(), "the text").map_err(|error| error.cause)?;
        Ok(text.to_owned())
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            // The editor shares the script's process group, so its processes are ended one by one.
            for pid in processes::with_descendants(self.child.id() as i32) {
                processes::send_signal(pid, SIGTERM);
            }
            // Give it a moment to put the terminal back before we do.
            let until = Instant::now() + Duration::from_millis(500);
            while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < until {
                thread::sleep(Duration::from_millis(10));
            }
        }
    }
}
