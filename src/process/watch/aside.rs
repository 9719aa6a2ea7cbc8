//! Keeps a watcher running when an editor stops the whole job.
//!
//! On Ctrl-Z, nano writes the codes that give the shell its screen back, and at once sends SIGSTOP to
//! its process group. A watcher in that group would stop with those codes still in hand. So while an
//! editor has the terminal, the watcher steps aside into another group. When it sees its command stop,
//! it passes the rest of the output on, comes back, and only then stops too.

use std::time::{Duration, Instant};

use crate::process::probe::Probe;
use crate::system::{ffi, processes};

/// An editor gives the terminal its modes back just before it stops.
const LINGER: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct Aside {
    /// The leader of the other group, and when there was last a reason to be there.
    away: Option<(Probe, Instant)>,
}

impl Aside {
    pub fn poll(&mut self, is_wanted: bool) {
        let can_move = || ffi::session_of(0) != Some(processes::own_id());
        match &mut self.away {
            Some((_, last_wanted)) if is_wanted => *last_wanted = Instant::now(),
            Some((_, last_wanted)) if last_wanted.elapsed() > LINGER => self.come_back(),
            None if is_wanted && can_move() => {
                let joined = |host: &Probe| processes::leave_group_for(host.id()).is_ok();
                self.away = Probe::start(Some(0)).filter(joined).map(|it| (it, Instant::now()));
            }
            _ => {}
        }
    }

    pub fn come_back(&mut self) {
        processes::return_to_group();
        self.away = None;
    }
}

impl Drop for Aside {
    fn drop(&mut self) {
        self.come_back();
    }
}
