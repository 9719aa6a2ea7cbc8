//! Finds out whether a signal was sent to the whole process group or to this process alone.
//!
//! In the first case the command has it already, and to Terraform a second one means "abort now".
//! No system tells the two cases apart. But an idle child in the same group, the *probe*, dies of
//! the one and not of the other.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::error::Exit;
use crate::system::ffi::{self, Action};
use crate::system::processes;
use crate::system::signals::{self, FATAL};
use crate::system::wakeups::Wakeups;

/// The first argument with which `ask` starts itself to call [`run_probe`].
pub const CALLBACK: &str = "__probe";

/// How long the probe is given to get a signal too. Some CI services go through a job's processes
/// one by one.
pub(super) const DELIVERY_TIME: Duration = Duration::from_millis(100);
/// A signal that comes again within this time is the same request. `timeout` sends it to its child,
/// and then to the group.
const REPEAT_TIME: Duration = Duration::from_millis(300);
const BUSY_PROBE_INTERVAL: Duration = Duration::from_millis(10);

/// Says whom a signal was sent to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Group,
    Process,
}

#[derive(Clone, Copy)]
struct Arrival {
    signal: i32,
    time: Instant,
}

pub struct ScopeFinder {
    probe: Option<Child>,
    /// The signals that have killed a probe.
    at_probe: Vec<Arrival>,
    /// The signals that this process has got.
    caught: Vec<Arrival>,
    /// Those of them whose scope is not known yet.
    undecided: Vec<Arrival>,
}

fn is_recent(arrivals: &[Arrival], signal: i32, moment: Instant) -> bool {
    let is_near = |time| moment.saturating_duration_since(time) < REPEAT_TIME;
    arrivals.iter().any(|arrival| arrival.signal == signal && is_near(arrival.time))
}

impl ScopeFinder {
    pub fn start() -> Self {
        Self { probe: start_probe(None), at_probe: vec![], caught: vec![], undecided: vec![] }
    }

    /// Takes the fatal signals that have been caught, and returns those that are not repeats.
    pub fn take_new(&mut self) -> Vec<i32> {
        let time = Instant::now();
        let mut new: Vec<_> = FATAL.into_iter().filter(|&signal| signals::take(signal)).collect();
        new.retain(|&signal| !is_recent(&self.caught, signal, time));
        new.iter().for_each(|&signal| self.expect_repeat(signal));
        new
    }

    /// Notes the signal as caught, so that it counts as a repeat if it arrives in a moment.
    pub fn expect_repeat(&mut self, signal: i32) {
        self.caught.retain(|arrival| arrival.signal != signal);
        self.caught.push(Arrival { signal, time: Instant::now() });
    }

    /// Starts to find the scope of a signal that has just arrived.
    pub fn examine(&mut self, signal: i32) {
        self.undecided.push(Arrival { signal, time: Instant::now() });
    }

    /// Returns the signals whose scope has become known.
    pub fn poll(&mut self) -> Vec<(i32, Scope)> {
        // A probe that is dying may be waiting for a processor.
        let is_probe_busy = !self.undecided.is_empty()
            && self.probe.as_ref().is_some_and(|probe| processes::is_running(probe.id() as i32));
        if let Some(Ok(Some(status))) = self.probe.as_mut().map(Child::try_wait) {
            let time = Instant::now();
            self.at_probe.extend(status.signal().map(|signal| Arrival { signal, time }));
            self.probe = status.signal().and_then(|_| start_probe(None));
        }
        let mut decided = Vec::new();
        self.undecided.retain(|&Arrival { signal, time }| {
            if is_recent(&self.at_probe, signal, time) {
                decided.push((signal, Scope::Group));
            } else if time.elapsed() >= DELIVERY_TIME && !is_probe_busy {
                decided.push((signal, Scope::Process));
            } else {
                return true;
            }
            false
        });
        decided
    }

    pub fn add_wakeups(&self, wakeups: &mut Wakeups) {
        let time_left = |arrival: &Arrival| DELIVERY_TIME.saturating_sub(arrival.time.elapsed());
        wakeups.after(self.undecided.first().map(|it| time_left(it).max(BUSY_PROBE_INTERVAL)));
    }
}

impl Drop for ScopeFinder {
    fn drop(&mut self) {
        if let Some(probe) = &mut self.probe {
            let _ = probe.kill().and_then(|()| probe.wait());
        }
    }
}

/// Starts a probe in our own process group or in another. Group 0 is a new one.
pub(super) fn start_probe(group: Option<i32>) -> Option<Child> {
    let spawn = |probe: &mut Command| {
        if let Some(group) = group {
            probe.process_group(group);
        }
        probe.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
    };
    // It has another name, or `pkill -f ask` would look like a signal to the group.
    let own = processes::own_executable().map(Command::new);
    own.and_then(|mut ask| spawn(ask.arg0("signal-probe").arg(CALLBACK)))
        .or_else(|| spawn(&mut Command::new("/bin/cat")))
}

/// Waits for a signal, or for the parent to end.
pub fn run_probe() -> Exit {
    signals::forbid_core_dump();
    Action::system_default().install(signals::SIGTTOU);
    ffi::unblock(&[signals::SIGTTOU]);
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    Exit::SUCCESS
}
