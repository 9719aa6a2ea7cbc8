//! Terminals at which nobody sits, and defaults that must not be taken for a person's answer.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use crate::support::*;

const QUERY: &str = "\x1b[c";
const REPLY: &str = "\x1b[?62;22c";

#[test]
fn an_agents_variable_makes_a_call_headless_but_gives_no_yes() {
    let sh = Sandbox::new();
    let names = "AI_AGENT CODEX_CI COPILOT_AGENT CURSOR_AGENT GEMINI_CLI CLAUDE_CODE_CHILD_SESSION OPENCODE";
    for name in names.split(' ') {
        let agent = sh.with(name, "1");
        assert_eq!(agent.tty("ask input Q? -d latest").see("latest").wait(), 0);
        assert_eq!(agent.tty("ask confirm Q? -d no").wait(), 1);
        assert_eq!(agent.tty("ask confirm Q? -d yes").see(name).see("ASK_HEADLESS").wait(), 3);
        for call in [
            "ask confirm Q? -d yes",
            "CI=1 ask confirm Q? -d yes",
            "ask run --headless ask confirm Q? -d yes",
        ] {
            agent.fails(call, 3, &["coding agent"]);
        }
        agent.gives("ASK_HEADLESS=1 ask confirm Q? -d yes", 0, "");
    }
}

#[test]
fn a_saved_default_of_yes_is_not_replayed_for_an_agent() {
    let (sh, job) = (Sandbox::new(), "ask run --resume sh -c 'ask confirm Q? -d yes && exit 9'");
    sh.gives(job, 9, "");
    assert_eq!(sh.with("CODEX_CI", "1").tty(job).wait(), 3);
}

#[test]
fn a_person_is_asked_despite_an_agents_variable_where_that_is_no_sign() {
    let sh = Sandbox::new();
    sh.answers("CLAUDECODE=1 ask confirm Q?", &["y"], 0, "");
    sh.answers("AI_AGENT=1 ASK_HEADLESS=0 ask confirm Q?", &["y"], 0, "");
    sh.done("ask run ask confirm Q?");
    sh.answers("AI_AGENT=1 ask inbox --once", &["y"], 0, "");
}

/// Reads from a terminal that is expected to show nothing for some seconds.
fn bear_with(terminal: &mut Terminal, mut happened: impl FnMut(&mut Terminal) -> bool) {
    let has_happened = (0..600).any(|_| {
        terminal.pump(Duration::from_millis(100));
        happened(terminal)
    });
    assert!(has_happened, "{}", terminal.text());
}

#[test]
fn only_a_terminal_that_is_silent_even_to_a_query_is_given_up() {
    let sh = Sandbox::new();
    let mut real = sh.tty("ask input Q?; read -r line; echo \"[$line]\"");
    let mut crossing = sh.tty("ask input Q?; read -r line; echo \"[$line]\"");
    let mut exempt = ["ASK_HEADLESS=0", "ASK_PLAIN=1", "ASK_TIMEOUT=5m"]
        .map(|setting| sh.tty(&format!("{setting} ask confirm Q?")));
    let mut silent = sh.tty("ask run ask confirm Q? -d yes");

    // The reply comes after the Enter, where the shell would read it.
    bear_with(&mut crossing, |it| it.wrote(QUERY));
    crossing.send(&format!("Oslo\r{REPLY}")).see("Q? · Oslo");
    crossing.until("the prompt has ended", |it| !it.is_raw()).send("next\r").see("[next]");
    bear_with(&mut real, |it| it.wrote(QUERY));
    real.send(REPLY);
    bear_with(&mut silent, |it| it.wrote("ASK_HEADLESS"));
    assert_eq!((silent.wait(), silent.is_restored()), (3, true));
    assert!(silent.wrote("may only have stalled"));
    assert_eq!(sh.pending(1)[0]["question"], "Q?");

    real.press(&["Oslo", ENTER]).see("Q? · Oslo").send("next\r").see("[next]");
    for terminal in &mut exempt {
        assert_eq!(terminal.see("Q?").send("y\r").wait(), 0);
        assert!(!terminal.wrote(QUERY));
    }
}

#[test]
fn an_enter_that_was_typed_ahead_takes_no_default() {
    for (flags, typed) in [("-d old", "\r"), ("--initial old", "\r\r"), ("-d old", " \rnext\r")] {
        let sh = Sandbox::new();
        let wait = "echo up; until [ -e go ]; do sleep 0.01; done";
        let mut terminal = sh.tty(&format!("{wait}; ask input Q? {flags} >out"));
        terminal.see("up").send(typed).until("the echo", |it| it.cursor().0 > 1);
        sh.write("go", "");
        terminal.see("? Q?").press(&[CTRL_U, "new", ENTER]);
        sh.ends(&mut terminal, 0, "new\n");
    }
}

#[test]
fn a_default_of_yes_needs_the_question_to_have_been_delivered() {
    let (sh, call) = (Sandbox::new(), "ask confirm Q? --wait -t 0.5");
    let away = sh.with("ASK_NTFY", &format!("http://127.0.0.1:{}/t", free_port()));
    away.fails(&format!("{call} -d yes"), 124, &["may have been lost"]);
    away.gives(&format!("{call} -d no"), 1, "");
    for notifier in ["false", "'sleep 5'"] {
        sh.fails(&format!("ASK_NOTIFY={notifier} {call} -d yes"), 124, &["may have been lost"]);
    }
    sh.gives(&format!("ASK_NOTIFY=true {call} -d yes"), 0, "");
    let Some(ntfy) = Ntfy::start(&sh, "") else { return };
    sh.with("ASK_NTFY", &ntfy.url()).gives("ask confirm Q? --wait -t 2 -d yes", 0, "");
}

/// Leads to the server, but lets the requests that hold `stalled` hang. Returns the topic's URL.
fn stalling_link(ntfy: &Ntfy, stalled: &'static str) -> String {
    let url = ntfy.url();
    let (server, topic) = url.trim_start_matches("http://").split_once('/').unwrap();
    let (server, listener) = (server.to_owned(), TcpListener::bind("127.0.0.1:0").unwrap());
    let link = format!("http://{}/{topic}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let Ok(mut upstream) = TcpStream::connect(&server) else { return };
            let (mut from, mut to) = (upstream.try_clone().unwrap(), client.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            std::thread::spawn(move || {
                let mut buffer = [0; 1 << 14];
                while let Ok(size @ 1..) = client.read(&mut buffer) {
                    if !String::from_utf8_lossy(&buffer[..size]).contains(stalled) {
                        let _ = upstream.write_all(&buffer[..size]);
                    }
                }
            });
        }
    });
    link
}

#[test]
fn a_no_that_was_sent_in_time_is_not_lost_to_a_stalled_link() {
    for (stalled, code) in [("json?since", 1), ("json?", 124)] {
        let sh = Sandbox::new();
        let Some(ntfy) = Ntfy::start(&sh, "") else { return };
        let job = sh.with("CI", "1").with("ASK_NTFY", &stalling_link(&ntfy, stalled));
        let mut asker = job.tty("ask confirm Q? -d yes --wait -t 4");
        ntfy.reply(&ntfy.button("Q?", "No"));
        bear_with(&mut asker, |it| it.wrote("through ntfy") || it.wrote("time ran out"));
        assert_eq!(asker.wait(), code);
    }
}

#[test]
fn a_pause_waits_for_somebody_elsewhere() {
    let sh = Sandbox::new();
    let job = sh.with("CI", "1").with("ASK_WAIT", "1");
    job.fails("ask note 'Drain it' --pause -t 0.1", 124, &["ask inbox"]);
    let mut asker = job.tty("ask run ask note 'Drain it' --pause -t 5m");
    assert_eq!(sh.pending(1)[0]["detail"], "Drain it");
    assert_eq!(sh.tty("ask inbox --once").see("Drain it").press(&[ENTER]).wait(), 0);
    assert_eq!(asker.wait(), 0);
}

#[test]
fn the_log_says_that_a_pause_has_passed_with_nobody_there() {
    let sh = Sandbox::new();
    sh.gives("ask run ask note 'Drain it' --pause", 0, "");
    sh.gives("ask log | grep -c 'nobody there: Drain it'", 0, "1\n");
}

#[test]
fn an_agent_gets_no_default_of_yes_from_a_gate() {
    let sh = Sandbox::new().with("CODEX_CI", "1");
    assert_eq!(sh.tty("echo | ask gate Q? -d yes -- touch ran").wait(), 3);
    assert!(!sh.path("ran").exists());
}
