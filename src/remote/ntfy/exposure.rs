//! Whoever can read a topic can answer, so a topic that strangers could guess is not used.

use std::net::ToSocketAddrs;

use super::{Client, Topic};
use crate::error::{Error, Result};
use crate::remote::hosts;
use crate::remote::http::{self, RequestError, Retry};
use crate::system;

const SHORTEST_SAFE_NAME: usize = 20;

/// Says whether anybody who guesses the topic's short name could read it. This may wait for the
/// network, and sends nothing about a question.
pub fn is_exposed(client: &Client) -> Result<bool, RequestError> {
    if client.topic.name.len() >= SHORTEST_SAFE_NAME || !is_public(&client.topic.server)? {
        return Ok(false);
    }
    if client.has_token() { client.is_open_to_all() } else { Ok(true) }
}

fn is_public(server: &str) -> Result<bool, RequestError> {
    let host = http::host_of(server).unwrap_or_default();
    match (&*host, 0).to_socket_addrs() {
        Ok(mut addresses) => Ok(addresses.any(|address| hosts::is_public(address.ip()))),
        // Only the proxy knows where it is.
        Err(_) if http::proxy_setting(server).is_some() => Ok(true),
        Err(_) => Err(RequestError {
            message: format!("cannot reach the ntfy server {server}: its name is not found"),
            retry: Retry::Soon,
        }),
    }
}

pub fn refusal(Topic { server, name }: &Topic) -> Result<Error> {
    let random = format!("{}{}", system::unique_id()?, system::unique_id()?);
    let cause = format!(
        "anybody who guesses the short topic {name} on {server} could read the question and answer it"
    );
    Ok(Error::invalid(cause)
        .hint(format!("use a random name, such as ASK_NTFY={server}/{name}-{random}"))
        .hint("or close the topic on the server, and set ASK_NTFY_TOKEN"))
}
