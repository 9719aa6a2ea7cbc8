//! An idle child that stands by. Its parent learns from it what happens to a process group, and it
//! can outlive a parent that is killed.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use crate::error::Exit;
use crate::system::ffi::{self, Action};
use crate::system::{processes, signals};

/// The first argument with which `ask` starts itself to call [`run`].
pub const CALLBACK: &str = "__probe";

/// Dropping this ends the child.
pub struct Probe {
    child: Child,
    kill_target: Option<i32>,
}

impl Probe {
    /// Starts a probe in the group of this job or in another. Group 0 is a new one.
    pub fn start(group: Option<i32>) -> Option<Self> {
        let spawn = |probe: &mut Command| {
            if let Some(group) = group.or_else(processes::left_group) {
                probe.process_group(group);
            }
            probe.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
        };
        // It has another name, or `pkill -f ask` would look like a signal to the group.
        let own = processes::own_executable().map(Command::new);
        let child = own.and_then(|mut ask| spawn(ask.arg0("signal-probe").arg(CALLBACK)));
        Some(Self {
            child: child.or_else(|| spawn(&mut Command::new("/bin/cat")))?,
            kill_target: None,
        })
    }

    pub fn id(&self) -> i32 {
        self.child.id() as i32
    }

    /// Names the process that gets KILL if this one is killed.
    pub fn set_kill_target(&mut self, kill_target: Option<i32>) {
        if std::mem::replace(&mut self.kill_target, kill_target) != kill_target
            && let Some(stdin) = &mut self.child.stdin
        {
            let _ = stdin.write_all(format!("{}\n", kill_target.unwrap_or(0)).as_bytes());
        }
    }

    /// Returns `None` while it lives.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok()?
    }

    /// Returns, once, the signal that has stopped it.
    pub fn stopping_signal(&self) -> Option<i32> {
        stopping_signal(&self.child)
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Returns, once, the signal that has stopped a child.
pub fn stopping_signal(child: &Child) -> Option<i32> {
    let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG;
    waitid(WaitId::Pid(Pid::from_child(child)), options).ok()??.stopping_signal()
}

/// Waits for a signal, or for the parent to die. Each line of stdin names the process to kill then.
pub fn run() -> Exit {
    signals::forbid_core_dump();
    Action::system_default().install(signals::SIGTTOU);
    ffi::unblock(&[signals::SIGTTOU]);
    let last_line = io::stdin().lines().map_while(Result::ok).last();
    if let Some(kill_target @ 1..) = last_line.and_then(|line| line.parse().ok()) {
        processes::send_signal(kill_target, signals::SIGKILL);
    }
    Exit::SUCCESS
}
