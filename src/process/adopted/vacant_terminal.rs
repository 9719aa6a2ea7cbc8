//! Gives an adopted script a `/dev/tty` where there is none, and stops it if a program waits there.
//!
//! `ask run` starts itself with [`CALLBACK`] in front of the command. That process, the *keeper*,
//! leads a new session with a pseudo-terminal, and runs the script in its background. The system then
//! stops the script's whole group when one of them reads there, and an idle child in that group, the
//! *sentinel*, lets the keeper know.
//!
//! A key waits at that terminal, so that a program which reads only once there is input is caught too.
//! But ssh and apt-get do just that with their stdin, and need no key. So a script that must see a
//! terminal on stdin gets a second one, the *quiet* one, where only a program that blocks is caught.

use std::ffi::{CString, OsString};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::time::Duration;

use rustix::fs::OFlags;
use rustix::process;
use rustix::termios::{self, OptionalActions, OutputModes, Winsize};

use super::run_control;
use crate::error::{Context, Error, Exit, Failure, Result};
use crate::process::command_line::CommandLine;
use crate::process::probe::Probe;
use crate::process::supervisor::{Companion, Ending, Supervisor};
use crate::process::watch::has_waiting_reader;
use crate::process::watch::tail::Tail;
use crate::process::{pty, signal_scope};
use crate::system::signals::{self, SIGKILL, SIGTTIN, SIGTTOU};
use crate::system::streams::{self, Stream};
use crate::system::uncounted::Uncounted;
use crate::system::wakeups::Wakeups;
use crate::system::watchers::{self, PATIENCE, PrintedEnd, Request};
use crate::system::{ffi, processes};
use crate::text::quoted;

pub const CALLBACK: &str = "__terminal";

/// No screen is one pixel wide. Unlike a variable, this mark also lasts under `sudo` and `env -i`.
const SIZE: Winsize = Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 1, ws_ypixel: 1 };
/// This waits to be read, so that a program which only reads once there is input does so too.
const BAIT: &[u8] = b"\x04";
const LOOK_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScriptStdin {
    /// It is what `ask run` has got. If that is a terminal, the keeper's takes its place.
    Inherited,
    QuietTerminal,
}

const QUIET: &str = "quiet";
/// Only Linux tells whether a program waits at a terminal that does not control it. Elsewhere, the one
/// terminal is the quiet one.
const HAS_TWO_TERMINALS: bool = cfg!(target_os = "linux");

/// Says whether this is a terminal that a keeper has made, at which nobody can be asked.
pub fn is_one(terminal: &File) -> bool {
    termios::tcgetwinsize(terminal).is_ok_and(|size| (size.ws_xpixel, size.ws_ypixel) == (1, 1))
}

/// Says whether `/dev/tty` can be opened, whoever may be at it.
pub fn has_any_terminal() -> bool {
    File::open("/dev/tty").is_ok()
}

/// Returns the command that runs this one under a keeper. `run` is the process id of `ask run`.
pub fn command(line: CommandLine, run: i32, stdin: ScriptStdin) -> Result<Command> {
    let mut keeper = Command::new(processes::own_path().or_failed("find ask's own file")?);
    let stdin = if stdin == ScriptStdin::QuietTerminal { QUIET } else { "inherited" };
    keeper.args([CALLBACK, &run.to_string(), stdin]).arg(line.program).args(line.arguments);
    Ok(keeper)
}

/// The side of `ask run`. A signal to its group no longer reaches the keeper's by itself.
pub struct KeeperGroup(pub Option<i32>);

impl Companion for KeeperGroup {
    fn pass_on_to_group(&mut self, signal: i32) -> bool {
        self.0.map(|keeper| processes::send_signal_to_group(keeper, signal)).is_some()
    }
}

struct Terminal {
    ours: OwnedFd,
    theirs: OwnedFd,
    name: CString,
    is_quiet: bool,
}

struct Keeper {
    /// The first is the script's `/dev/tty`.
    terminals: Vec<Terminal>,
    /// The process group of the script.
    group: i32,
    sentinel: Option<Probe>,
    /// The process id of the script, until it has ended.
    script: Option<i32>,
    /// The signal of which the last sentinel has died, until it has come to the keeper too.
    at_sentinel: Option<i32>,
    parent: i32,
    run: i32,
    written: Tail,
}

pub fn run(arguments: &[OsString]) -> Result<Exit> {
    let [run, stdin, words @ ..] = arguments else { return Err(Error::invalid("no run is named")) };
    let (line, parent) = (CommandLine::new(words)?, processes::parent_id());
    let terminals = start_session(stdin == QUIET).or_failed("make a terminal for the script")?;
    // Changing the terminal's modes is no reason to stop. The signal is both ignored and blocked,
    // because dash unblocks it for its children, and bash 3.2 stops ignoring it for them.
    signals::ignore(SIGTTOU);
    ffi::block(&[SIGTTOU]);
    ffi::Action::system_default().install(SIGTTIN);
    let mut supervisor = Supervisor::new()?;
    let sentinel = Probe::start(Some(0));
    let group = sentinel.as_ref().ok_or_else(|| Error::failed("cannot start a process"))?.id();
    let mut command = line.command();
    if let Some(last) = terminals.last().filter(|it| it.is_quiet || Stream::Stdin.is_terminal()) {
        command.stdin(last.theirs.try_clone().or_failed("make a terminal for the script")?);
    }
    let mut script = line.spawn(command.process_group(group))?;
    let run = run.to_string_lossy().parse().unwrap_or(parent);
    let written = Tail::default();
    let mut keeper = Keeper {
        terminals,
        group,
        sentinel,
        script: Some(script.id() as i32),
        at_sentinel: None,
        parent,
        run,
        written,
    };
    let ending = supervisor.wait(&mut script, &mut [&mut keeper]);
    keeper.pass_on_output();
    // Closing the terminal would send this process a SIGHUP.
    std::mem::forget(keeper);
    Ok(ending?.exit)
}

fn start_session(wants_quiet: bool) -> io::Result<Vec<Terminal>> {
    process::setsid()?;
    let controlling = Terminal::open(wants_quiet && !HAS_TWO_TERMINALS)?;
    process::ioctl_tiocsctty(&controlling.theirs)?;
    let quiet = (wants_quiet && HAS_TWO_TERMINALS).then(|| Terminal::open(true)).transpose()?;
    Ok([controlling].into_iter().chain(quiet).collect())
}

impl Terminal {
    fn open(is_quiet: bool) -> io::Result<Self> {
        let (ours, name) = pty::open()?;
        let theirs = pty::open_their_end(&name, OFlags::RDWR)?;
        let mut modes = termios::tcgetattr(&theirs)?;
        modes.output_modes.remove(OutputModes::OPOST);
        termios::tcsetattr(&theirs, OptionalActions::Now, &modes)?;
        termios::tcsetwinsize(&theirs, SIZE)?;
        Ok(Self { ours, theirs, name, is_quiet })
    }

    fn is_waited_at(&self) -> bool {
        self.is_quiet
            && pty::open_their_end(&self.name, OFlags::RDWR | OFlags::NONBLOCK)
                .is_ok_and(has_waiting_reader)
    }
}

impl Keeper {
    /// Copies what was written to the terminal to stderr. As at a real one, it does not count.
    fn pass_on_output(&mut self) {
        let mut buffer = [0; 16 << 10];
        for Terminal { ours, .. } in &self.terminals {
            while streams::is_readable_within(ours, Duration::ZERO)
                && let Ok(size @ 1..) = streams::read(ours, &mut buffer)
            {
                self.written.add(0, &buffer[..size]);
                let _ = Uncounted::varying(Stream::Stderr, None).write(&buffer[..size]);
            }
        }
    }

    /// Says whether the system has stopped the script for using the terminal, or it waits at the quiet one.
    fn is_script_waiting(&self) -> bool {
        matches!(self.sentinel.as_ref().and_then(Probe::stopping_signal), Some(SIGTTIN | SIGTTOU))
            || self.terminals.iter().any(Terminal::is_waited_at)
    }

    fn replace_dead_sentinel(&mut self) {
        if let Some(status) = self.sentinel.as_mut().and_then(Probe::exit_status) {
            self.at_sentinel = status.signal();
            self.sentinel = Probe::start(Some(self.group));
        }
        self.sentinel.iter_mut().for_each(|sentinel| sentinel.set_kill_target(self.script));
    }

    fn nobody_there(&self) -> Error {
        let request = |it: &watchers::Watcher| it.request(&Request::LastLines, &[], PATIENCE).ok();
        let reply = watchers::around().first().and_then(request).unwrap_or_default();
        let printed: Vec<PrintedEnd> = serde_json::from_slice(&reply).unwrap_or_default();
        let written = self.written.ends();
        let last = written.iter().filter(|end| end.is_unfinished).chain(&printed).chain(&written);
        let after = match last.filter_map(|end| end.lines.last()).next() {
            Some(line) => format!(" after {}", quoted(line)),
            None => String::new(),
        };
        let cause = format!(
            "a program that ask does not cover waits for a key{after}, and nobody is there"
        );
        Error::new(Failure::Unanswered, cause).hint(
            "give that program its answer by a flag or a variable, or run the script at a terminal",
        )
    }
}

impl Companion for Keeper {
    fn poll(&mut self) {
        self.pass_on_output();
        if self.is_script_waiting() {
            run_control::stop_script(self.run, &self.nobody_there());
            processes::send_signal_to_group(self.group, SIGKILL);
        }
        // After a KILL for `ask run` alone, its probe kills this process, and the sentinel the script.
        // If that does not happen, the KILL was for its group, and so for all of the script's programs.
        if processes::parent_id() != self.parent {
            std::thread::sleep(3 * signal_scope::DELIVERY_TIME);
            processes::send_signal_to_group(self.group, SIGKILL);
        }
        self.replace_dead_sentinel();
        for Terminal { ours, theirs, .. } in self.terminals.iter().filter(|it| !it.is_quiet) {
            if !streams::is_readable_within(theirs.as_fd(), Duration::ZERO) {
                let _ = streams::write_all(ours, BAIT);
            }
        }
    }

    fn end(&mut self, _: &Ending) {
        self.script = None;
        self.replace_dead_sentinel();
    }

    fn add_wakeups<'a>(&'a self, wakeups: &mut Wakeups<'a>) {
        self.terminals.iter().for_each(|terminal| wakeups.when_readable(&terminal.ours));
        wakeups.after(LOOK_INTERVAL);
    }

    /// Some CI services signal each process by itself, and then the script has the signal already.
    fn pass_on_to_group(&mut self, signal: i32) -> bool {
        std::thread::sleep(signal_scope::DELIVERY_TIME);
        self.replace_dead_sentinel();
        if self.at_sentinel.take() != Some(signal) {
            processes::send_signal_to_group(self.group, signal);
            // That this sentinel dies of it says nothing about the next signal.
            self.sentinel = None;
            self.sentinel = Probe::start(Some(self.group));
        }
        true
    }
}
