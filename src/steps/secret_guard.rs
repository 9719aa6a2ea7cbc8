//! Tells a step that a secret was asked inside it, so that it neither stores its output nor shows
//! it again. This needs no run, because `--retry` shows a failed try's stdout outside one too.

use std::process::Command;

use crate::environment;
use crate::system::bell::{self, Bell};
use crate::system::{mailbox, processes};

pub struct SecretGuard {
    bell: Option<Bell>,
    has_seen_secret: bool,
}

fn bell_name(step_pid: i32) -> String {
    mailbox::name_for_process("step", step_pid)
}

impl SecretGuard {
    /// Starts listening, and tells the command where to report a secret.
    pub fn start(command: &mut Command) -> Self {
        let name = bell_name(processes::own_id());
        let outer = environment::secret_guards().map(str::to_owned);
        let names: Vec<_> = [name.clone()].into_iter().chain(outer).collect();
        command.env(environment::SECRET_GUARDS, names.join(" "));
        Self { bell: Bell::open(&name), has_seen_secret: false }
    }

    pub fn is_working(&self) -> bool {
        self.bell.is_some()
    }

    /// Says whether the output so far may hold a secret. A secret is reported before it is printed.
    /// A guard that could not be set up must assume one.
    pub fn may_hold_secret(&mut self) -> bool {
        self.has_seen_secret |= self.bell.as_ref().is_some_and(Bell::has_rung);
        self.has_seen_secret || !self.is_working()
    }
}

/// Reports to every step around this process that it is about to ask for a secret.
pub fn report_secret() {
    // `sudo` and `env -i` drop the variable, but the steps are still among the ancestors.
    let ancestors = processes::ancestors_of(processes::own_id()).map(bell_name);
    for name in environment::secret_guards().map(str::to_owned).chain(ancestors) {
        bell::ring(&name);
    }
}
