//! The secrets that this process knows: those in its environment, and those that the watchers
//! around it have been told. They are held in memory only.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use super::watchers::{self, PATIENCE, Request, Watcher};
use crate::environment;
use crate::text::secrets::{Secrets, lines_of};

static KNOWN: LazyLock<Mutex<Secrets>> = LazyLock::new(|| {
    let mut secrets = Secrets::default();
    secrets.add(environment::secrets().flat_map(|(_, value)| lines_of(value)));
    secrets.into()
});

/// The watchers that have exchanged their secrets for ours. Any other has ended, or is out of reach.
static INFORMED: LazyLock<Vec<&Watcher>> = LazyLock::new(|| {
    let own = lock().to_text();
    let exchange = |watcher: &&Watcher| {
        watcher
            .request(&Request::ExchangeSecrets, &own, PATIENCE)
            .map(|theirs| add(&theirs))
            .is_ok()
    };
    watchers::around().iter().filter(exchange).collect()
});

fn lock() -> MutexGuard<'static, Secrets> {
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn informed_watchers() -> &'static [&'static Watcher] {
    &INFORMED
}

pub fn known() -> Secrets {
    LazyLock::force(&INFORMED);
    lock().clone()
}

pub fn mask(text: &str) -> String {
    known().mask(text)
}

/// Adds the secrets in a text that [`Secrets::to_text`] has made, and says whether any was new.
pub fn add(text: &[u8]) -> bool {
    lock().add(text.split(|&byte| byte == b'\n'))
}

/// Tells the watchers of a secret answer. Call this before the answer is printed.
pub fn share(answer: &[u8]) {
    // A form and `--json` print it with the escapes of JSON.
    let json = serde_json::Value::from(String::from_utf8_lossy(answer)).to_string();
    let escaped = &json.as_bytes()[1..json.len() - 1];
    let lines = [lines_of(answer), lines_of(escaped)].concat();
    watchers::tell_all(&Request::ExchangeSecrets, &lines.join(&b'\n'));
}

/// Subscribes this process's own watcher to the secrets that become known elsewhere in the run.
pub fn subscribe(own: &Watcher) {
    if let Some(outermost) = informed_watchers().last()
        && let Ok(text) = outermost.request(&Request::ForwardSecrets(own.clone()), &[], PATIENCE)
    {
        add(&text);
    }
}
