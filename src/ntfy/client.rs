//! HTTP requests to the server, and what to do when one fails.

use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ureq::http::Response;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy, RequestBuilder};

use super::Topic;
use super::protocol::{Publication, Received};
use crate::environment;
use crate::error::{Error, Result};
use crate::system::ffi;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
/// The server sends a keep-alive every 45 seconds, so a stream this quiet is dead.
const LONGEST_SILENCE: Duration = Duration::from_secs(100);
/// The server's default rate limit allows one more request in this time.
const RATE_LIMIT_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub struct Client {
    pub topic: Topic,
    agent: Agent,
    token: Option<&'static str>,
}

/// The server's word that it has taken a message. It also relates its clock to ours.
#[derive(Clone, Copy)]
pub struct Receipt {
    server_time: u64,
    arrival: Instant,
}

impl Receipt {
    /// Returns the latest time that the server can have put on a message sent before a moment.
    pub fn server_time_at(self, moment: Instant) -> u64 {
        let seconds = moment.saturating_duration_since(self.arrival).as_secs_f64().ceil();
        self.server_time.saturating_add(seconds as u64)
    }
}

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

impl Client {
    pub fn new(topic: Topic) -> Result<Self> {
        let token = environment::ntfy_token();
        if token.is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::invalid("ASK_NTFY_TOKEN has characters that no token has")
                .hint("it should be tk_ followed by letters and digits"));
        }
        ffi::resolve_names_without_modules();
        let is_encrypted = topic.server.to_ascii_lowercase().starts_with("https:");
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
            .proxy(proxy_for(&topic, is_encrypted)?)
            .http_status_as_error(false)
            // A redirect could lead the question, and the token, to another server.
            .max_redirects(0)
            .max_idle_connections(1)
            .timeout_connect(Some(REQUEST_TIMEOUT))
            .timeout_per_read(Some(LONGEST_SILENCE))
            .user_agent(concat!("ask/", env!("CARGO_PKG_VERSION")));
        Ok(Self { topic, agent: config.build().new_agent(), token })
    }

    pub fn publish(&self, publication: &Publication) -> Result<Receipt, RequestError> {
        let request = self.authorised(self.agent.post(format!("{}/", self.topic.server)));
        let request = request.config().timeout_global(Some(REQUEST_TIMEOUT)).build();
        let mut body = self.body_of(request.send(publication.to_json()), &publication.topic)?;
        let response = body.with_config().limit(64 << 10).read_to_vec().unwrap_or_default();
        let server_time = Received::parse(&response).map_or(0, |message| message.time);
        Ok(Receipt { server_time, arrival: Instant::now() })
    }

    pub fn publish_with_retries(
        &self,
        publication: &Publication,
        tries: usize,
    ) -> Result<(), RequestError> {
        let mut backoff = Backoff::default();
        for _ in 1..tries {
            let Err(error) = self.publish(publication) else { return Ok(()) };
            std::thread::sleep(backoff.next_wait(error.retry).ok_or(error)?);
        }
        self.publish(publication).map(drop)
    }

    /// Opens the stream of these topics' messages, with one JSON object on each line.
    pub fn subscribe(&self, topics: &str, query: &str) -> Result<impl Read + use<>, RequestError> {
        let request =
            self.authorised(self.agent.get(format!("{}/{topics}/json?{query}", self.topic.server)));
        let request = request.config().timeout_recv_response(Some(LONGEST_SILENCE)).build();
        self.body_of(request.call(), topics).map(Body::into_reader)
    }

    fn authorised<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match self.token {
            Some(token) => request.header("Authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    fn body_of(
        &self,
        result: Result<Response<Body>, ureq::Error>,
        topic: &str,
    ) -> Result<Body, RequestError> {
        let server = &self.topic.server;
        let response = result.map_err(|error| {
            let reason = error.to_string();
            let advice = if reason.contains("certificate") {
                "; SSL_CERT_FILE names certificates to trust"
            } else {
                ""
            };
            let reason =
                reason.trim_start_matches("io: ").split(" (os error").next().unwrap_or_default();
            RequestError {
                message: format!("cannot reach the ntfy server {server}: {reason}{advice}"),
                retry: Retry::Soon,
            }
        })?;
        let asked_wait = response
            .headers()
            .get("Retry-After")
            .and_then(|it| it.to_str().ok()?.trim().parse().ok());
        let asked_wait = asked_wait.map(|seconds| Duration::from_secs(seconds).min(LONGEST_WAIT));
        let status = response.status().as_u16();
        let (what, retry) = match status {
            200..300 => return Ok(response.into_body()),
            401 | 403 => (
                format!("refuses access to {topic}; check ASK_NTFY_TOKEN and the access rules"),
                Retry::Never,
            ),
            429 => (
                "has reached its rate limit".to_owned(),
                Retry::After(asked_wait.unwrap_or(RATE_LIMIT_WAIT)),
            ),
            408 | 500.. => ("has failed".to_owned(), asked_wait.map_or(Retry::Soon, Retry::After)),
            _ => ("does not take the request; check the URL".to_owned(), Retry::Never),
        };
        Err(RequestError {
            message: format!("the ntfy server {server} {what} (HTTP {status})"),
            retry,
        })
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
fn proxy_for(topic: &Topic, is_encrypted: bool) -> Result<Option<Proxy>> {
    let is_exempt = Proxy::try_from_env()
        .zip(topic.server.parse().ok())
        .is_some_and(|(proxy, uri)| proxy.is_no_proxy(&uri));
    let parse = |(variable, url)| {
        Proxy::new(url).map_err(|_| {
            Error::invalid(format!("{variable} is not the URL of an HTTP proxy"))
                .hint("correct it, or add the server to NO_PROXY")
        })
    };
    environment::proxy(is_encrypted).filter(|_| !is_exempt).map(parse).transpose()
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
