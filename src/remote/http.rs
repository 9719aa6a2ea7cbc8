//! The HTTP client: certificates, proxies, and when to try again.

use std::sync::Arc;
use std::time::Duration;

use ureq::http::{Response, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy, ProxyProtocol};

use super::hosts;
use crate::environment;
use crate::error::{self, Error, Result};
use crate::system::{ffi, sockets};

pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
/// ntfy's default rate limit allows one more request in this time.
pub const RATE_LIMIT_WAIT: Duration = Duration::from_secs(5);

/// No server is waited for longer than this, whatever it asks.
pub const LONGEST_WAIT: Duration = Duration::from_secs(3600);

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
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but is much smaller than aws-lc"
    )]
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(RootCerts::new_with_certs(&if is_encrypted(server) {
            trusted_certificates()
        } else {
            Vec::new()
        }));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy_for(server)?)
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
        _ => sockets::refusal_or(&reason).to_owned(),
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

/// ureq would take any of the proxy variables for any scheme, and reads `NO_PROXY` unlike curl.
fn proxy_for(server: &str) -> Result<Option<Proxy>> {
    let Some((variable, url)) = proxy_setting(server) else { return Ok(None) };
    let cause = match Proxy::new(url) {
        Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => {
            return Ok(Some(proxy));
        }
        Ok(_) => format!("{variable} names a SOCKS proxy, and ask can only use an HTTP proxy"),
        Err(_) => format!("{variable} is not the URL of an HTTP proxy"),
    };
    Err(Error::invalid(cause).hint("name an HTTP proxy, or add the server to NO_PROXY"))
}

/// Returns the variable that names the proxy for a server, and its value.
pub fn proxy_setting(server: &str) -> Option<(&'static str, &'static str)> {
    if hosts::is_listed(&host_of(server)?, environment::no_proxy()) {
        return None;
    }
    environment::proxy(is_encrypted(server))
}

fn is_encrypted(server: &str) -> bool {
    server.to_ascii_lowercase().starts_with("https:")
}

/// Returns the host of an HTTP or HTTPS URL, without the brackets of an IPv6 address.
pub fn host_of(url: &str) -> Option<String> {
    let uri =
        url.parse::<Uri>().ok().filter(|it| matches!(it.scheme_str(), Some("http" | "https")))?;
    Some(uri.host()?.trim_matches(['[', ']']).to_ascii_lowercase()).filter(|host| !host.is_empty())
}

/// Fails if a token could not stand in a header.
pub fn check_token(variable: &str, token: &str) -> Result<()> {
    match token.bytes().all(|byte| byte.is_ascii_graphic()) {
        true => Ok(()),
        false => Err(Error::invalid(format!("{variable} has characters that no token has"))
            .hint("copy it again, without spaces or line ends")),
    }
}

/// Returns a header whose value is a whole number.
pub fn number_in(response: &Response<Body>, header: &str) -> Option<u64> {
    response.headers().get(header)?.to_str().ok()?.trim().parse().ok()
}

pub fn retry_after(response: &Response<Body>) -> Option<Duration> {
    Some(Duration::from_secs(number_in(response, "Retry-After")?).min(LONGEST_WAIT))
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
