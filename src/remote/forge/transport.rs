//! One request to a forge's API, and what its status means.

use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use ureq::http::{Method, Request, Response};
use ureq::{Agent, Body};

use crate::error::{Error, Result};
use crate::limits::MIB;
use crate::remote::http::{self, LONGEST_WAIT, REQUEST_TIMEOUT, RequestError, Retry};
use crate::system::secrets;
use crate::system::wait_limits::WaitLimits;
use crate::text::with_json_escapes;

/// A page of GitHub's longest comments fits into this.
const LONGEST_RESPONSE: u64 = 16 * MIB;
/// GitHub asks for this wait after a rate limit that names none.
const RATE_LIMIT_WAIT: Duration = Duration::from_secs(60);

pub enum Fault {
    /// The token has no right to this, or the thing does not exist.
    Refused {
        status: u16,
        message: String,
    },
    Request(RequestError),
    /// A signal, the timeout or the journal has ended the wait.
    Local(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Local(error)
    }
}

impl Fault {
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Refused { status: 404, .. })
    }

    pub fn retry(&self) -> Retry {
        if let Self::Request(error) = self { error.retry } else { Retry::Never }
    }

    pub fn into_error(self) -> Error {
        match self {
            Self::Refused { message, .. } | Self::Request(RequestError { message, .. }) => {
                Error::failed(message)
            }
            Self::Local(error) => error,
        }
    }
}

#[derive(Clone)]
pub struct Transport {
    agent: Agent,
    host: String,
    token: &'static str,
    pub wait_limits: WaitLimits,
}

pub struct Fetched<T> {
    /// This is `None` if it is what it was when it had the ETag that was sent.
    pub content: Option<T>,
    pub etag: Option<String>,
    pub has_next_page: bool,
}

impl Transport {
    pub fn new(api: &str, token: &'static str) -> Result<Self> {
        let (agent, host) =
            (http::agent(api, REQUEST_TIMEOUT)?, http::host_of(api).unwrap_or_default());
        Ok(Self { agent, host, token, wait_limits: WaitLimits::default() })
    }

    pub fn get<T: DeserializeOwned + Send + 'static>(&self, url: &str) -> Result<T, Fault> {
        self.get_if_changed(url, None)?.content.ok_or_else(|| self.not_understood())
    }

    /// On GitHub, a request that finds no change does not count against the rate limit.
    pub fn get_if_changed<T: DeserializeOwned + Send + 'static>(
        &self,
        url: &str,
        etag: Option<&str>,
    ) -> Result<Fetched<T>, Fault> {
        self.send(Method::GET, url, etag, None)
    }

    /// Sends the text of a comment. All that is posted passes through here.
    pub fn write<T: DeserializeOwned + Send + 'static>(
        &self,
        method: Method,
        url: &str,
        text: &str,
    ) -> Result<T, Fault> {
        let json = serde_json::json!({ "body": secrets::mask(text) }).to_string();
        // Gitea can garble long UTF-8 in a request.
        let body = with_json_escapes(&json, |it| !it.is_ascii());
        self.send(method, url, None, Some(body))?.content.ok_or_else(|| self.not_understood())
    }

    fn send<T: DeserializeOwned + Send + 'static>(
        &self,
        method: Method,
        url: &str,
        etag: Option<&str>,
        body: Option<String>,
    ) -> Result<Fetched<T>, Fault> {
        let mut request = Request::builder()
            .method(method)
            .uri(url)
            .header("Authorization", format!("token {}", self.token))
            .header("Accept", "application/vnd.github+json");
        if let Some(etag) = etag {
            request = request.header("If-None-Match", etag);
        }
        let this = self.clone();
        let exchange = move || {
            let response = match body {
                Some(json) => {
                    this.run(request.header("Content-Type", "application/json").body(json))
                }
                None => this.run(request.body(())),
            };
            this.read(response.map_err(|error| this.unreachable(&error))?)
        };
        self.wait_limits.run(&self.host, exchange)?
    }

    fn run(
        &self,
        request: ureq::http::Result<Request<impl ureq::AsSendBody>>,
    ) -> Result<Response<Body>, ureq::Error> {
        let request = self.agent.configure_request(request?);
        self.agent.run(request.timeout_global(Some(REQUEST_TIMEOUT)).build())
    }

    fn read<T: DeserializeOwned>(&self, mut response: Response<Body>) -> Result<Fetched<T>, Fault> {
        let header = |name| response.headers().get(name)?.to_str().ok().map(str::to_owned);
        let etag = header("ETag");
        let has_next_page = header("Link").is_some_and(|links| links.contains(r#"rel="next""#));
        let content = match response.status().as_u16() {
            304 => None,
            200..300 => {
                let body = response.body_mut().with_config().limit(LONGEST_RESPONSE).read_to_vec();
                let body = body.map_err(|error| self.unreachable(&error))?;
                Some(serde_json::from_slice(&body).map_err(|_| self.not_understood())?)
            }
            status => return Err(self.failure(status, response)),
        };
        Ok(Fetched { content, etag, has_next_page })
    }

    fn failure(&self, status: u16, mut response: Response<Body>) -> Fault {
        let message = |what: &str| format!("{} {what} (HTTP {status})", self.host);
        let again = |what, retry| Fault::Request(RequestError { message: message(what), retry });
        let refused = |what| Fault::Refused { status, message: message(what) };
        if matches!(status, 403 | 429)
            && let Some(wait) = rate_limit_wait(status, &mut response)
        {
            return again("has reached its rate limit", Retry::After(wait));
        }
        match status {
            408 | 500.. => {
                again("has failed", http::retry_after(&response).map_or(Retry::Soon, Retry::After))
            }
            300..=399 => {
                refused("redirects, which is not followed; put the new address in ASK_FORGE")
            }
            401 => refused("does not accept ASK_FORGE_TOKEN"),
            403 => refused(
                "refuses this to ASK_FORGE_TOKEN, which must be allowed to read issues and to comment; \
                 in GitHub Actions, give the job `issues: read` and `pull-requests: write`",
            ),
            404 | 410 => refused("does not have what ASK_FORGE names, or hides it from the token"),
            _ => refused("does not take the request"),
        }
    }

    fn unreachable(&self, error: &ureq::Error) -> Fault {
        let message = format!("cannot read from {}: {}", self.host, http::reason_of(error));
        Fault::Request(RequestError { message, retry: Retry::Soon })
    }

    pub fn not_understood(&self) -> Fault {
        let message =
            format!("{} does not reply as GitHub or Gitea would; check ASK_FORGE", self.host);
        Fault::Request(RequestError { message, retry: Retry::Never })
    }
}

/// Returns how long to wait, if a refusal is for GitHub's hourly limit or for its secondary one.
fn rate_limit_wait(status: u16, response: &mut Response<Body>) -> Option<Duration> {
    if let Some(wait) = http::retry_after(response) {
        return Some(wait);
    }
    if http::number_in(response, "X-RateLimit-Remaining") == Some(0)
        && let Some(reset) = http::number_in(response, "X-RateLimit-Reset")
    {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        return Some(
            Duration::from_secs(reset.saturating_sub(now.as_secs()) + 1).min(LONGEST_WAIT),
        );
    }
    let text =
        response.body_mut().with_config().limit(64 << 10).read_to_string().unwrap_or_default();
    (status == 429 || text.contains("rate limit")).then_some(RATE_LIMIT_WAIT)
}
