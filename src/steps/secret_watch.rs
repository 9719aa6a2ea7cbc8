//! Tells a try that a secret was asked inside it, so that it does not show the output again.
//!
//! This needs no run: `--retry` copies a failed try's stdout to stderr outside one too.

use std::env;
use std::process::Command;

use crate::system::mailbox::{self, Mailbox};

/// The mailboxes of the tries around a process.
const TRIES: &str = "ASK_TRIES";

pub struct SecretWatch {
    name: String,
    mailbox: Mailbox,
}

impl SecretWatch {
    pub fn new(try_id: &str) -> Option<Self> {
        let name = format!("try-{try_id}");
        Mailbox::open(&name).map(|mailbox| Self { name, mailbox })
    }

    pub fn announce(&self, command: &mut Command) {
        command.env(TRIES, format!("{} {}", self.name, env::var(TRIES).unwrap_or_default()));
    }

    pub fn saw_secret(self) -> bool {
        !self.mailbox.collect().is_empty()
    }
}

/// For the process that asks the secret.
pub fn report_secret() {
    for name in env::var(TRIES).unwrap_or_default().split_whitespace() {
        mailbox::send(name, b"secret");
    }
}
