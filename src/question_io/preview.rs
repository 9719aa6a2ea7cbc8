//! `--preview`: a command whose output is shown for the current choice.

use std::io::{self, PipeReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Sender};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::shell;
use crate::error::{Context, Result};
use crate::limits;
use crate::system::{ffi, files, task, waker};
use crate::text::long_text::{GrowingText, TextSource};
use crate::widgets::PreviewJob;

/// A preview command. Dropping this kills it, together with all that it has started.
pub struct Preview {
    group: Pid,
    /// The command is only waited for once this is dropped, so that its id cannot be reused before.
    _keeps_id: Sender<()>,
}

impl Preview {
    /// Starts the command. If that fails, the error is its output.
    pub fn start(job: PreviewJob) -> Option<Self> {
        let output = job.output.clone();
        let report = |error: &crate::error::Error| {
            add_remark(&output, &error.cause);
            waker::wake();
        };
        Self::try_start(job).inspect_err(report).ok()
    }

    fn try_start(PreviewJob { command, output }: PreviewJob) -> Result<Self> {
        let spawn = || {
            let (reader, writer) = io::pipe()?;
            let mut shell = shell(&command.script);
            shell.envs(
                command.variables.iter().map(|(name, value)| (name, files::path_from_bytes(value))),
            );
            shell.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
            io::Result::Ok((ffi::without_terminal(&mut shell).spawn()?, reader))
        };
        let (mut child, reader) = spawn().or_failed("run the --preview command")?;
        let (sender, dropped) = mpsc::channel();
        let preview = Self { group: Pid::from_child(&child), _keeps_id: sender };
        task::spawn(move || {
            task::lower_priority();
            collect(&child, reader, &output);
            waker::wake();
            let _ = dropped.recv();
            let _ = child.wait();
        })?;
        Ok(preview)
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        let _ = kill_process_group(self.group, Signal::KILL);
    }
}

/// Reads the command's output to its end or to the limit, and adds how the command has failed.
fn collect(child: &Child, mut reader: PipeReader, output: &GrowingText) {
    /// Output beyond this is below the pane, so it needs no new frame.
    const VISIBLE_BYTES: u64 = 64 << 10;
    let (pid, mut buffer) = (Pid::from_child(child), vec![0; 64 << 10]);
    while let Ok(size @ 1..) = reader.read(&mut buffer) {
        let was_visible = output.size() < VISIBLE_BYTES;
        output.append(&buffer[..size]);
        if output.size() > limits::PREVIEW.max {
            let _ = kill_process_group(pid, Signal::KILL);
            return add_remark(output, &limits::PREVIEW.exceeded_by("the preview is cut here: it"));
        } else if was_visible {
            waker::wake();
        }
    }
    let status =
        waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).ok().flatten();
    if let Some(code @ 1..) = status.and_then(|status| status.exit_status()) {
        add_remark(output, &format!("the preview command failed with exit {code}"));
    }
}

/// Adds a line in red.
fn add_remark(output: &GrowingText, remark: &str) {
    let (size, mut last) = (output.size(), Vec::new());
    output.read_into(size.saturating_sub(1)..size, &mut last);
    let line_end = if matches!(last[..], [] | [b'\n']) { "" } else { "\n" };
    output.append(format!("{line_end}\x1b[0;31m{remark}\x1b[0m\n").as_bytes());
}
