//! Finds out whether a signal was sent to the whole process group or to this process alone.
//!
//! On macOS a signal's `siginfo` does not tell Ctrl-C from `kill -INT`. But termios(4) says that
//! the terminal signals every process of the foreground group, and kill(2) says that a positive id
//! signals only that process. So an idle child in the same group dies of the one and not the other.

use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

/// How long the child is given to die of a signal that this process has already received.
const DELIVERY_TIME: Duration = Duration::from_millis(200);

pub struct GroupProbe(Option<Child>);

impl GroupProbe {
    pub fn start() -> Self {
        let mut cat = Command::new("/bin/cat");
        Self(cat.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok())
    }

    /// Says whether the child has received a signal too, and if so replaces it. Without a child it
    /// says yes, because a second Ctrl-C does more harm than a lost one.
    pub fn was_signalled(&mut self) -> bool {
        let start = Instant::now();
        while self.0.as_mut().is_some_and(|child| matches!(child.try_wait(), Ok(None))) {
            if start.elapsed() > DELIVERY_TIME {
                return false;
            }
            thread::sleep(Duration::from_millis(2));
        }
        *self = Self::start();
        true
    }
}

impl Drop for GroupProbe {
    fn drop(&mut self) {
        // Waiting closes its stdin, which ends it.
        let _ = self.0.as_mut().map(Child::wait);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reports_only_a_signal_that_reached_its_child() {
        let mut probe = GroupProbe::start();
        assert!(!probe.was_signalled());
        probe.0.as_mut().unwrap().kill().unwrap();
        assert!(probe.was_signalled());
        assert!(!probe.was_signalled());
    }
}
