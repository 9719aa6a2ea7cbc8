//! The HTTP client: certificates, proxies, and when to try again.

use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use crate::environment;
use crate::error::{self, Error, Result};
use crate::system::ffi;

pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
/// ntfy's default rate limit allows one more request in this time.
pub const RATE_LIMIT_WAIT: Duration = Duration::from_secs(5);

/// A request that has failed.
#[derive(Clone, Debug)]
pub struct RequestError {
    /// This names the server. It never holds text from the server, which could repeat the token.
    pub message: String,
    pub retry: Retry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    Soon,
    /// The server's rate limit has been reached.
    After(Duration),
    Never,
}

/// Makes the client for one server, which is given by its URL.
pub fn agent(server: &str, longest_silence: Duration) -> Result<Agent> {
    ffi::resolve_names_without_modules();
    let is_encrypted = server.to_ascii_lowercase().starts_with("https:");
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but is much smaller than aws-lc"
    )]
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(RootCerts::new_with_certs(&if is_encrypted {
            trusted_certificates()
        } else {
            Vec::new()
        }));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy_for(server, is_encrypted)?)
        .http_status_as_error(false)
        // A redirect could lead the question, and the token, to another server.
        .max_redirects(0)
        .max_idle_connections(1)
        .timeout_connect(Some(REQUEST_TIMEOUT))
        .timeout_per_read(Some(longest_silence))
        .user_agent(concat!("ask/", env!("CARGO_PKG_VERSION")));
    Ok(config.build().new_agent())
}

/// Says why a request has not reached its server.
pub fn reason_of(error: &ureq::Error) -> String {
    let (reason, tls_error) = match error {
        ureq::Error::Io(io) => {
            (error::reason_of(io), io.get_ref().and_then(|it| it.downcast_ref()))
        }
        ureq::Error::Rustls(tls) => (tls.to_string(), Some(tls)),
        other => (other.to_string(), None),
    };
    match tls_error {
        Some(rustls::Error::InvalidCertificate(_)) => {
            format!("{reason}; SSL_CERT_FILE names certificates to trust")
        }
        _ => reason,
    }
}

/// Returns the system's certificates, or those that the usual variables name.
fn trusted_certificates() -> Vec<Certificate<'static>> {
    let found = match environment::curl_certificates() {
        Some(file) => rustls_native_certs::load_certs_from_paths(Some(file), None),
        None => rustls_native_certs::load_native_certs(),
    };
    found.certs.iter().map(|der| Certificate::from_der(der).to_owned()).collect()
}

/// ureq would take any of the proxy variables for any scheme, so it only decides about `NO_PROXY`.
fn proxy_for(server: &str, is_encrypted: bool) -> Result<Option<Proxy>> {
    let is_exempt = Proxy::try_from_env()
        .zip(server.parse().ok())
        .is_some_and(|(proxy, uri)| proxy.is_no_proxy(&uri));
    let parse = |(variable, url)| {
        Proxy::new(url).map_err(|_| {
            Error::invalid(format!("{variable} is not the URL of an HTTP proxy"))
                .hint("correct it, or add the server to NO_PROXY")
        })
    };
    if is_exempt { Ok(None) } else { environment::proxy(is_encrypted).map(parse).transpose() }
}

/// The waits between tries, which double up to a limit.
#[derive(Default)]
pub struct Backoff {
    failures: u32,
}

impl Backoff {
    /// Returns how long to wait before the next try, or `None` if there should be none.
    pub fn next_wait(&mut self, retry: Retry) -> Option<Duration> {
        const SHORTEST: Duration = Duration::from_millis(250);
        let wait = (SHORTEST * (1 << self.failures.min(5))).min(RATE_LIMIT_WAIT);
        self.failures += 1;
        match retry {
            Retry::Soon => Some(wait),
            Retry::After(asked) => Some(asked.max(wait)),
            Retry::Never => None,
        }
    }
}
