//! Tells a try that a secret was asked inside it, so that it does not show the output again.
//!
//! This needs no run: `--retry` copies a failed try's stdout to stderr outside one too.

use std::process::Command;

use crate::system::mailbox::{self, Enclosing, Mailbox};

const TRIES: Enclosing = Enclosing("ASK_TRIES");

pub struct SecretWatch(Mailbox);

impl SecretWatch {
    pub fn new(try_id: &str) -> Option<Self> {
        Mailbox::open(&format!("try-{try_id}")).map(Self)
    }

    pub fn announce(&self, command: &mut Command) {
        TRIES.announce(&[&self.0], command);
    }

    pub fn saw_secret(self) -> bool {
        !self.0.collect().is_empty()
    }
}

/// For the process that asks the secret.
pub fn report_secret() {
    for name in TRIES.names() {
        mailbox::send(&name, b"secret");
    }
}
