//! The secrets that this process knows: those in its environment, and those that the watchers
//! around it have been told. They are held in memory only.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use super::watchers::{self, PATIENCE, Request, Watcher};
use crate::environment;
use crate::text::secrets::{Secret, SecretKind, Secrets};

static KNOWN: LazyLock<Mutex<Secrets>> = LazyLock::new(|| {
    let mut secrets = Secrets::default();
    secrets.add(environment::secrets());
    secrets.into()
});

/// The watchers that have exchanged their secrets for ours. Any other has ended, or is out of reach.
static INFORMED: LazyLock<Vec<&Watcher>> = LazyLock::new(|| {
    let own = encode(lock().list());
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

/// Returns secrets as they are sent to a watcher, and by one.
pub fn encode(secrets: &[Secret]) -> Vec<u8> {
    serde_json::to_vec(secrets).unwrap_or_default()
}

/// Adds the secrets that [`encode`] has written, and says whether any was new.
pub fn add(encoded: &[u8]) -> bool {
    lock().add(serde_json::from_slice::<Vec<Secret>>(encoded).unwrap_or_default())
}

/// Tells the watchers of a secret answer. Call this before the answer is printed.
pub fn share(answer: &[u8]) {
    let secret = Secret { value: answer.into(), kind: SecretKind::Answer };
    watchers::tell_all(&Request::ExchangeSecrets, &encode(&[secret]));
}

/// Subscribes this process's own watcher to the secrets that become known elsewhere in the run.
pub fn subscribe(own: &Watcher) {
    if let Some(outermost) = informed_watchers().last()
        && let Ok(text) = outermost.request(&Request::ForwardSecrets(own.clone()), &[], PATIENCE)
    {
        add(&text);
    }
}
