//! HTTP requests to the server, and what to do when one fails.

use std::io::Read;
use std::time::{Duration, Instant};

use ureq::http::Response;
use ureq::{Agent, Body, RequestBuilder};

use super::Topic;
use super::protocol::{Publication, Received};
use crate::environment;
use crate::error::{Error, Result};
use crate::remote::http::{self, Backoff, RATE_LIMIT_WAIT, REQUEST_TIMEOUT, RequestError, Retry};

/// The server sends a keep-alive every 45 seconds, so a stream this quiet is dead.
const LONGEST_SILENCE: Duration = Duration::from_secs(100);
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub struct Client {
    pub topic: Topic,
    agent: Agent,
    token: Option<&'static str>,
}

/// The server's confirmation of a message. It also relates its clock to ours.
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

impl Client {
    pub fn new(topic: Topic) -> Result<Self> {
        let token = environment::ntfy_token();
        if token.is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::invalid("ASK_NTFY_TOKEN has characters that no token has")
                .hint("it should be tk_ followed by letters and digits"));
        }
        let agent = http::agent(&topic.server, LONGEST_SILENCE)?;
        Ok(Self { topic, agent, token })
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
        let response = result.map_err(|error| RequestError {
            message: format!("cannot reach the ntfy server {server}: {}", http::reason_of(&error)),
            retry: Retry::Soon,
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
