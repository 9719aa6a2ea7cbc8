//! Waits for the command of `ask run` or `ask step`, as if nothing stood between it and its caller.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use super::probe::stopping_signal;
use super::signal_scope::{Scope, ScopeFinder};
use crate::error::{Context, Exit, Result};
use crate::system::processes;
use crate::system::signals::{self, SIGCHLD, SIGCONT, SIGTERM, SIGTSTP, SIGWINCH, SignalGuard};
use crate::system::wakeups::Wakeups;

/// After Ctrl-Z, an editor or a pager gets this long to put the screen back before we stop too.
const STOP_DELAY: Duration = Duration::from_millis(60);

/// How a command has ended.
pub struct Ending {
    pub exit: Exit,
    /// The signal that told this process to end while the command ran, whatever the command made
    /// of that.
    pub interruption: Option<i32>,
    /// Its output could not be written, and it was told to end for that.
    pub has_lost_output: bool,
}

/// Something that has work to do while a command runs.
pub trait Companion {
    /// Does whatever is due. It is called after every wake-up.
    fn poll(&mut self) {}

    fn add_wakeups<'a>(&'a self, _: &mut Wakeups<'a>) {}

    /// Is called before this process stops, as after Ctrl-Z.
    fn stop(&mut self) {}

    /// Is called when it goes on again.
    fn resume(&mut self) {}

    /// Is called when a signal that asks the command to end is passed on to it.
    fn interrupt(&mut self, _signal: i32) {}

    /// Is called with a signal for our whole group, if the command is in another. It says whether
    /// it has passed the signal on. Otherwise the command alone gets it.
    fn pass_on_to_group(&mut self, _signal: i32) -> bool {
        false
    }

    /// Says whether this process is a step or a prompt. Those know by themselves what to do when
    /// their run dies.
    fn is_followed_by(&self, _pid: i32) -> bool {
        false
    }

    fn has_lost_output(&self) -> bool {
        false
    }

    /// Is called when the command has ended.
    fn end(&mut self, _: &Ending) {}

    /// Says whether something that the command has left behind must still be waited for.
    fn is_lingering(&self) -> bool {
        false
    }
}

/// Waits for a command and passes signals on to it. Create it before starting the command, so that
/// no signal is missed in between.
pub struct Supervisor {
    scopes: ScopeFinder,
    pub recipients: Recipients,
    /// A KILL for this process alone is to end the command too.
    passes_on_kill: bool,
    _signals: SignalGuard,
}

/// Who gets a signal that was sent to this process alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recipients {
    Command,
    /// The command is the shell that `ask` has started for a function, and passes no signal on.
    CommandAndItsPrograms,
}

impl Recipients {
    fn send(self, command: i32, signal: i32) {
        let all = match self {
            Self::Command => vec![command],
            Self::CommandAndItsPrograms => processes::with_descendants(command),
        };
        // A nested step sees its probe get the signal too, and so does not pass it on a second time.
        for pid in all.into_iter().filter(|&pid| pid == command || processes::is_in_own_group(pid))
        {
            processes::send_signal(pid, signal);
        }
    }
}

type Companions<'a, 'b> = &'a mut [&'b mut dyn Companion];

impl Supervisor {
    pub fn new() -> Result<Self> {
        let _signals = SignalGuard::start(&[SIGCHLD, SIGWINCH, SIGTSTP, SIGCONT])?;
        let (scopes, recipients) = (ScopeFinder::start(), Recipients::Command);
        Ok(Self { scopes, recipients, passes_on_kill: false, _signals })
    }

    pub fn for_script() -> Result<Self> {
        Ok(Self { passes_on_kill: true, ..Self::new()? })
    }

    fn set_kill_target(&mut self, kill_target: Option<i32>) {
        if let Some(probe) = self.scopes.probe.as_mut().filter(|_| self.passes_on_kill) {
            probe.set_kill_target(kill_target);
        }
    }

    pub fn wait(&mut self, child: &mut Child, companions: Companions) -> Result<Ending> {
        let ending = self.wait_for_command(child, companions);
        self.set_kill_target(None);
        let ending = ending?;
        if let Exit::Signal(signal) = ending.exit {
            self.scopes.expect_repeat(signal);
        }
        companions.iter_mut().for_each(|companion| companion.end(&ending));
        // A further signal means that the person will not wait.
        while companions.iter().any(|it| it.is_lingering()) && self.scopes.take_new().is_empty() {
            wait_with(companions, Wakeups::default())?;
        }
        Ok(ending)
    }

    fn wait_for_command(&mut self, child: &mut Child, companions: Companions) -> Result<Ending> {
        let (pid, mut interruption, mut stop_at) = (child.id() as i32, None, None);
        let mut has_lost_output = false;
        // A signal that is here already may have gone to the group before the command was in it.
        for signal in self.scopes.take_new() {
            interruption = interruption.or(signals::as_interruption(signal));
            processes::send_signal(pid, signal);
        }
        loop {
            let status = child.try_wait().or_failed("wait for the command")?;
            for signal in self.scopes.take_new() {
                interruption = signals::as_interruption(signal).or(interruption);
                self.scopes.examine(signal);
            }
            if let Some(status) = status {
                return Ok(Ending { exit: exit_of(status), interruption, has_lost_output });
            }
            for (signal, scope) in self.scopes.poll() {
                self.pass_on(signal, scope, pid, companions);
            }
            let kill_target =
                Some(pid).filter(|_| !companions.iter().any(|it| it.is_followed_by(pid)));
            self.set_kill_target(kill_target);
            if !has_lost_output && companions.iter().any(|it| it.has_lost_output()) {
                has_lost_output = true;
                kill_target.into_iter().for_each(|pid| processes::send_signal(pid, SIGTERM));
            }
            // The command decides whether Ctrl-Z stops the job, and this process follows.
            if has_been_suspended(child) {
                stop_at = Some(Instant::now() + STOP_DELAY);
            } else if stop_at.take_if(|moment| *moment <= Instant::now()).is_some() {
                companions.iter_mut().for_each(|companion| companion.stop());
                signals::stop();
            }
            if signals::take(SIGCONT) {
                stop_at = None;
                companions.iter_mut().for_each(|companion| companion.resume());
            }
            let mut wakeups = Wakeups::default();
            wakeups.at(stop_at);
            self.scopes.add_wakeups(&mut wakeups);
            wait_with(companions, wakeups)?;
        }
    }

    /// Passes a signal on to the command, unless that has got it along with the rest of our group.
    fn pass_on(&self, signal: i32, scope: Scope, command: i32, companions: Companions) {
        let is_delivered = match scope {
            Scope::Group if processes::is_in_own_group(command) => return,
            Scope::Group => companions.iter_mut().any(|it| it.pass_on_to_group(signal)),
            Scope::Process => false,
        };
        if !is_delivered {
            self.recipients.send(command, signal);
        }
        if signals::as_interruption(signal).is_some() {
            companions.iter_mut().for_each(|companion| companion.interrupt(signal));
        }
    }
}

/// Lets the companions do what is due, and waits for the next event.
fn wait_with<'a>(companions: Companions<'a, '_>, mut wakeups: Wakeups<'a>) -> Result<()> {
    companions.iter_mut().for_each(|companion| companion.poll());
    companions.iter().for_each(|companion| companion.add_wakeups(&mut wakeups));
    wakeups.wait()
}

/// Says, once, that the command has stopped because of Ctrl-Z.
fn has_been_suspended(child: &Child) -> bool {
    // A SIGSTOP for the whole job would have stopped this process too, had it not been away.
    stopping_signal(child).is_some_and(|it| it == SIGTSTP || processes::left_group().is_some())
}

pub fn exit_of(status: ExitStatus) -> Exit {
    match status.code() {
        Some(code) => Exit::Code(code as u8),
        None => Exit::Signal(status.signal().unwrap_or(signals::SIGKILL)),
    }
}
