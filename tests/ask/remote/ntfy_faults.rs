//! What a broken, hostile or public ntfy server can do, and the way to it through a proxy.

use std::net::TcpStream;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::ntfy::job;
use crate::support::http::{self, Request, respond, respond_endlessly};
use crate::support::*;

/// Also reports the method and the target of each request.
fn serve(
    handle: impl Fn(&Request, &mut TcpStream) + Send + Sync + 'static,
) -> (String, mpsc::Receiver<(String, Instant)>) {
    let (sender, requests) = mpsc::channel();
    let url = http::serve(move |request, stream| {
        let _ = sender.send((format!("{} {}", request.method, request.target), Instant::now()));
        handle(request, stream);
    });
    (url, requests)
}

#[test]
fn an_endless_stream_neither_answers_nor_outlasts_the_timeout() {
    let line = "{\"event\":\"message\",\"message\":\"00000000000000000000000000000000 yes\"}\n";
    for text in [line, "x"] {
        let (url, _requests) = serve(move |_, stream| respond_endlessly(stream, text));
        job(&Sandbox::new(), &format!("{url}/t")).fails(
            "ulimit -d 100000; ask confirm Go? -t 1",
            124,
            &[],
        );
    }
}

#[test]
fn a_rate_limit_is_obeyed() {
    let (url, requests) = serve(|_, stream| respond(stream, 429, "Retry-After: 2\r\n", ""));
    let sh = Sandbox::new();
    let _asker = job(&sh, &format!("{url}/t")).prompt("ask confirm Go?", "rate limit");
    let times: Vec<_> =
        requests.iter().filter(|(line, _)| line.starts_with("GET")).take(2).collect();
    assert!(times[1].1 - times[0].1 >= Duration::from_secs(2));
}

#[test]
fn a_refusal_that_will_not_pass_is_named_and_not_tried_again() {
    for (status, body, cause) in [
        (400, "", "HTTP 400"),
        (403, "", "refuses access"),
        (429, r#"{"code":42908}"#, "daily quota"),
        (200, "<html>", "does not reply as an ntfy server"),
    ] {
        let (url, requests) = serve(move |_, stream| respond(stream, status, "", body));
        job(&Sandbox::new(), &format!("{url}/t")).fails(
            "ask confirm Go? -d yes --wait -t 2",
            124,
            &[cause],
        );
        assert_eq!(requests.try_iter().filter(|(line, _)| line.starts_with("POST")).count(), 1);
    }
}

#[test]
fn a_short_topic_on_a_public_server_is_refused() {
    // The proxy plays the server, so nothing goes to this address, which is reserved for examples.
    let server = "http://203.0.113.7";
    let (proxy, requests) = serve(|_, _| {});
    let sh = Sandbox::new().with("http_proxy", &proxy);
    let error =
        job(&sh, &format!("{server}/deploys")).fails("ask confirm Go?", 2, &["random name"]);
    assert!(requests.try_recv().is_err());
    let offered = error.split("ASK_NTFY=").nth(1).unwrap().lines().next().unwrap();
    job(&sh, offered).prompt("ask confirm Go?", "cannot reach");
    assert!(requests.try_recv().is_ok());
}

#[test]
fn one_refusal_of_a_token_is_not_believed() {
    let (url, requests) = serve(|_, stream| respond(stream, 403, "", ""));
    let sh = job(&Sandbox::new(), &format!("{url}/t")).with("ASK_NTFY_TOKEN", "tk_12345678");
    sh.fails("ask confirm Go? --wait -t 2", 124, &["refuses access"]);
    assert_eq!(requests.try_iter().filter(|(line, _)| line.starts_with("POST")).count(), 2);
}

#[test]
fn with_a_token_a_short_topic_must_be_closed_to_others() {
    for (status, outcome) in [(200, "random name"), (403, "refuses access")] {
        let (proxy, _requests) = serve(move |_, stream| {
            respond(stream, 200, "", "");
            let tunnelled = Request::read(stream).unwrap();
            let is_probe = tunnelled.target == "/deploys/auth"
                && !tunnelled.headers.contains_key("authorization");
            respond(stream, if is_probe { status } else { 403 }, "", "{}");
        });
        let sh = Sandbox::new().with("http_proxy", &proxy).with("ASK_NTFY_TOKEN", "tk_12345678");
        job(&sh, "http://203.0.113.7/deploys").prompt("ask confirm Go?", outcome);
    }
}

#[test]
fn a_proxy_is_used_and_without_a_topic_nothing_connects() {
    let (proxy, requests) = serve(|_, _| {});
    let sh = Sandbox::new().with("https_proxy", &proxy);
    let _asker = job(&sh, "https://127.0.0.1:1/t").prompt("ask confirm Go?", "cannot reach");
    assert_eq!(requests.try_recv().unwrap().0, "CONNECT 127.0.0.1:1");
    job(&sh, "deploys").fails("ask confirm Go?", 2, &["ASK_NTFY"]);
    if can_trace() {
        sh.gives(
            "strace -fo trace -e socket ask confirm Go? --wait -t 100ms; grep -c AF_INET trace",
            1,
            "0\n",
        );
    }
}

#[test]
fn a_socks_proxy_is_an_error_unless_the_server_is_exempt() {
    let sh = job(&Sandbox::new(), "http://127.0.0.1:1/t").with("ALL_PROXY", "socks5://127.0.0.1:1");
    sh.fails("ask confirm Go?", 2, &["ALL_PROXY", "SOCKS"]);
    sh.with("NO_PROXY", "example.org, 127.0.0.0/8").prompt("ask confirm Go?", "cannot reach");
}
