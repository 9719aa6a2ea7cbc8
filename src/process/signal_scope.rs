//! Finds out whether a signal was sent to the whole process group or to this process alone.
//!
//! In the first case the command has it already, and to Terraform a second one means "abort now".
//! No system tells the two cases apart. But an idle child in the same group, the *probe*, dies of
//! the one and not of the other.

use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use super::probe::Probe;
use crate::system::processes;
use crate::system::signals::{self, FATAL};
use crate::system::wakeups::Wakeups;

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
struct Delivery {
    signal: i32,
    time: Instant,
}

pub struct ScopeFinder {
    pub probe: Option<Probe>,
    /// The signals that have killed a probe.
    at_probe: Vec<Delivery>,
    /// The signals that this process has got.
    caught: Vec<Delivery>,
    /// Those of them whose scope is not known yet.
    undecided: Vec<Delivery>,
}

fn is_recent(deliveries: &[Delivery], signal: i32, moment: Instant) -> bool {
    let is_near = |time| moment.saturating_duration_since(time) < REPEAT_TIME;
    deliveries.iter().any(|delivery| delivery.signal == signal && is_near(delivery.time))
}

impl ScopeFinder {
    pub fn start() -> Self {
        Self { probe: Probe::start(None), at_probe: vec![], caught: vec![], undecided: vec![] }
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
        self.caught.retain(|delivery| delivery.signal != signal);
        self.caught.push(Delivery { signal, time: Instant::now() });
    }

    /// Starts to find the scope of a signal that has just arrived.
    pub fn examine(&mut self, signal: i32) {
        self.undecided.push(Delivery { signal, time: Instant::now() });
    }

    /// Returns the signals whose scope has become known.
    pub fn poll(&mut self) -> Vec<(i32, Scope)> {
        // A probe that is dying may be waiting for a processor.
        let is_probe_busy = !self.undecided.is_empty()
            && self.probe.as_ref().is_some_and(|probe| processes::is_running(probe.id()));
        if let Some(status) = self.probe.as_mut().and_then(Probe::exit_status) {
            let (signal, time) = (status.signal(), Instant::now());
            self.at_probe.extend(signal.map(|signal| Delivery { signal, time }));
            self.probe = signal.and_then(|_| Probe::start(None));
            // While this process is away from its group, it misses what is sent to that.
            if let Some(signal) = signal.filter(|_| processes::left_group().is_some()) {
                processes::send_signal(processes::own_id(), signal);
            }
        }
        let mut decided = Vec::new();
        self.undecided.retain(|&Delivery { signal, time }| {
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
        let time_left = |delivery: &Delivery| DELIVERY_TIME.saturating_sub(delivery.time.elapsed());
        wakeups.after(self.undecided.first().map(|it| time_left(it).max(BUSY_PROBE_INTERVAL)));
    }
}
