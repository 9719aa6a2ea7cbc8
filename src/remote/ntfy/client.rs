//! HTTP requests to the server, and what to do when one fails.

use std::io::Read;
use std::time::{Duration, Instant};

use serde::Deserialize;
use ureq::http::Response;
use ureq::{Agent, Body, RequestBuilder};

use super::Topic;
use super::protocol::{Publication, Received};
use crate::environment;
use crate::error::Result;
use crate::remote::http::{self, Backoff, RATE_LIMIT_WAIT, REQUEST_TIMEOUT, RequestError, Retry};

/// The server sends a keep-alive every 45 seconds, so a stream this quiet is dead.
const LONGEST_SILENCE: Duration = Duration::from_secs(100);
const LONGEST_RESPONSE: u64 = 64 << 10;
/// ntfy's code for a daily quota of messages that is used up.
const DAILY_QUOTA: u32 = 42908;
const REFUSAL_PAUSE: Duration = Duration::from_millis(100);

type Sent = Result<Response<Body>, ureq::Error>;

#[derive(Clone)]
pub struct Client {
    pub topic: Topic,
    agent: Agent,
    token: Option<&'static str>,
}

/// The server's confirmation of a message. It also relates its clock to ours.
#[derive(Clone)]
pub struct Receipt {
    pub id: String,
    server_time: u64,
    arrival: Instant,
}

impl Receipt {
    /// Returns the latest time that the server can have put on a message sent before a moment.
    pub fn server_time_at(&self, moment: Instant) -> u64 {
        let seconds = moment.saturating_duration_since(self.arrival).as_secs_f64().ceil();
        self.server_time.saturating_add(seconds as u64)
    }
}

impl Client {
    pub fn new(topic: Topic) -> Result<Self> {
        let token = environment::ntfy_token();
        http::check_token("ASK_NTFY_TOKEN", token.unwrap_or_default())?;
        let agent = http::agent(&topic.server, LONGEST_SILENCE)?;
        Ok(Self { topic, agent, token })
    }

    pub fn publish(&self, publication: &Publication) -> Result<Receipt, RequestError> {
        let sent = self.send(|| {
            let request = self.authorised(self.agent.post(format!("{}/", self.topic.server)));
            let request = request.config().timeout_global(Some(REQUEST_TIMEOUT)).build();
            request.send(publication.to_json())
        });
        let mut body = self.body_of(sent, &publication.topic)?;
        let response = match body.with_config().limit(LONGEST_RESPONSE).read_to_vec() {
            Err(ureq::Error::BodyExceedsLimit(_)) => return Err(self.not_ntfy()),
            response => response.map_err(|error| self.unreachable(&error))?,
        };
        let Received { id, time, .. } =
            Received::parse(&response).ok_or_else(|| self.not_ntfy())?;
        Ok(Receipt { id, server_time: time, arrival: Instant::now() })
    }

    /// Says whether the server lets anybody read the topic, by asking it without the token.
    pub fn is_open_to_all(&self) -> Result<bool, RequestError> {
        let request = self.agent.get(format!("{}/auth", self.topic.url()));
        match request.config().timeout_global(Some(REQUEST_TIMEOUT)).build().call() {
            Ok(response) if matches!(response.status().as_u16(), 401 | 403) => Ok(false),
            result => self.body_of(result, &self.topic.name).map(|_| true),
        }
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    pub fn not_ntfy(&self) -> RequestError {
        let message =
            format!("{} does not reply as an ntfy server would; check the URL", self.topic.server);
        RequestError { message, retry: Retry::Never }
    }

    fn unreachable(&self, error: &ureq::Error) -> RequestError {
        let (server, reason) = (&self.topic.server, http::reason_of(error));
        RequestError {
            message: format!("cannot reach the ntfy server {server}: {reason}"),
            retry: Retry::Soon,
        }
    }

    pub fn publish_with_retries(
        &self,
        publication: &Publication,
        tries: usize,
    ) -> Result<Receipt, RequestError> {
        let mut backoff = Backoff::default();
        for _ in 1..tries {
            match self.publish(publication) {
                Ok(receipt) => return Ok(receipt),
                Err(error) => std::thread::sleep(backoff.next_wait(error.retry).ok_or(error)?),
            }
        }
        self.publish(publication)
    }

    /// Opens the stream of these topics' messages, with one JSON object on each line.
    pub fn subscribe(&self, topics: &str, query: &str) -> Result<impl Read + use<>, RequestError> {
        let url = format!("{}/{topics}/json?{query}", self.topic.server);
        let sent = self.send(|| {
            let request = self.authorised(self.agent.get(&url));
            request.config().timeout_recv_response(Some(LONGEST_SILENCE)).build().call()
        });
        self.body_of(sent, topics).map(Body::into_reader)
    }

    /// ntfy 2.21 keeps one user for each address, and forgets that one for a moment whenever another
    /// request comes from there. So a refusal of a token counts only if it is repeated.
    fn send(&self, request: impl Fn() -> Sent) -> Sent {
        match request() {
            Ok(response) if response.status() == 403 && self.has_token() => {
                std::thread::sleep(REFUSAL_PAUSE);
                request()
            }
            sent => sent,
        }
    }

    fn authorised<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match self.token {
            Some(token) => request.header("Authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    fn body_of(&self, result: Sent, topic: &str) -> Result<Body, RequestError> {
        let server = &self.topic.server;
        let mut response = result.map_err(|error| self.unreachable(&error))?;
        let asked_wait = http::retry_after(&response);
        let status = response.status().as_u16();
        let (what, retry) = match status {
            200..300 => return Ok(response.into_body()),
            401 | 403 => (
                format!("refuses access to {topic}; check ASK_NTFY_TOKEN and the access rules"),
                Retry::Never,
            ),
            429 if error_code(&mut response) == Some(DAILY_QUOTA) => (
                "takes no more messages today, since the daily quota is used up".to_owned(),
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

fn error_code(response: &mut Response<Body>) -> Option<u32> {
    #[derive(Deserialize)]
    struct Refusal {
        code: u32,
    }
    let body = response.body_mut().with_config().limit(LONGEST_RESPONSE).read_to_vec().ok()?;
    serde_json::from_slice(&body).ok().map(|Refusal { code }| code)
}
