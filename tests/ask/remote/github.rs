//! GitHub's paging and limits, and what a broken or hostile server can do.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, SystemTime};

use crate::support::http::{respond, respond_endlessly, serve};
use crate::support::*;

const ASK: &str = "ask run --name n --resume ask confirm Apply?";
const WAIT: &str = "ask confirm Apply? --wait -t 5m";

#[test]
fn a_no_on_a_later_page_is_found() {
    let GitHub { thread, .. } = &GitHub::start();
    let sh = thread.job(&Sandbox::new());
    sh.done(ASK);
    let question = thread.question("Apply?");
    thread.react("ann", &question, "+1");
    (0..220).for_each(|_| _ = thread.reply("eve", &question, "yes"));
    thread.reply("bob", &question, "no");
    assert_eq!(sh.done(ASK).code, 1);
}

#[test]
fn an_idle_wait_does_not_count_against_the_limit() {
    let github = GitHub::start();
    let sh = github.thread.job(&Sandbox::new());
    let _asker = sh.prompt(WAIT, "posted");
    let free = || {
        github
            .state()
            .requests
            .iter()
            .skip_while(|(_, is_counted)| *is_counted)
            .map(|it| it.1)
            .collect::<Vec<_>>()
    };
    until("it has looked three times", || free().len() >= 4);
    assert!(!free().contains(&true));
}

#[test]
fn both_rate_limits_are_waited_for() {
    let github = GitHub::start();
    github.fail_once(|stream| respond(stream, 403, "Retry-After: 2\r\n", "secondary rate limit"));
    github.fail_once(|stream| {
        let reset = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() + 3;
        respond(
            stream,
            403,
            &format!("X-RateLimit-Remaining: 0\r\nX-RateLimit-Reset: {reset}\r\n"),
            "",
        );
    });
    let sh = github.thread.job(&Sandbox::new());
    let _asker = sh.prompt(WAIT, "posted");
    let requests = &github.state().requests;
    assert!(requests[..3].windows(2).all(|pair| pair[1].0 - pair[0].0 >= Duration::from_secs(2)));
}

#[test]
fn a_redirect_is_not_followed() {
    let (github, was_reached) = (GitHub::start(), Arc::new(AtomicBool::new(false)));
    let flag = was_reached.clone();
    let other = serve(move |_, _| flag.store(true, SeqCst));
    github.fail_once(move |stream| respond(stream, 307, &format!("Location: {other}\r\n"), ""));
    github.thread.job(&Sandbox::new()).fails(WAIT, 6, &["redirects"]);
    assert!(!was_reached.load(SeqCst));
}

#[test]
fn an_endless_response_is_dropped() {
    let github = GitHub::start();
    github.fail_once(|stream| respond_endlessly(stream, "[[[[[[[[[["));
    let sh = github.thread.job(&Sandbox::new());
    let mut asker = sh.prompt(&format!("ulimit -d 150000; {WAIT}"), "posted");
    github.thread.react("ann", &github.thread.question("Apply?"), "-1");
    sh.ends(&mut asker, 1, "");
}

#[test]
fn a_default_of_yes_needs_a_question_that_was_posted_and_ignored() {
    let github = GitHub::start();
    let sh = github.thread.job(&Sandbox::new());
    (0..50).for_each(|_| github.fail_once(|stream| respond(stream, 502, "", "")));
    sh.fails("ask confirm Apply? -d yes --wait -t 1", 124, &[]);
    github.state().faults.clear();
    sh.gives("ask confirm Apply? -d yes --wait -t 3", 0, "");
}
