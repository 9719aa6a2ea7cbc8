//! Common mistakes, and the corrected calls that they get.

use crate::support::*;

fn with_go_sh() -> Sandbox {
    let sh = Sandbox::new();
    sh.write("go.sh", "#!/bin/sh\necho \"went $*\"");
    sh
}

#[test]
fn the_corrected_call_can_be_pasted() {
    for (typed, code, stdout) in [
        (r#"ask input What\'s your name? -d 'A B'"#, 2, "A B\n"),
        (r"ask input $'Two\nlines\e[2J' here? -d x", 2, "x\n"),
        ("ask confirm '-hotfix: go?' -d yes", 2, ""),
        ("ask input --id a '-delete it?'", 2, "b\n"),
        ("ask file Which script? -d go.sh", 2, "go.sh\n"),
        ("ask step greet --once echo -n hi", 2, "hi"),
        ("ask gate Go on? -d yes echo went", 2, "went\n"),
        ("ask resume sh go.sh on", 2, "went on\n"),
        ("ask run --name n go.sh 'a  b'", 127, "went a  b\n"),
        ("ask run --adopt go.sh on", 127, "went on\n"),
        ("ask run 'echo a b'", 127, "a b\n"),
        (r#"ask step s -- "echo 'a' && echo b""#, 127, "a\nb\n"),
    ] {
        let sh = with_go_sh().with("ASK_ANSWER_A", "b");
        let stderr = sh.fails(typed, code, &[]);
        assert!(!stderr.contains('\x1b'), "{stderr}");
        let mut hints = stderr.lines().filter(|line| line.starts_with("  "));
        sh.gives(hints.next().unwrap().split_once(": ").unwrap().1, 0, stdout);
    }
}

#[test]
fn no_mistake_gets_the_parsers_text_or_a_command_that_deletes() {
    let sh = with_go_sh();
    for (call, code, advice) in [
        ("resume", 2, "ask run --resume"),
        ("help resume", 2, "ask run --resume"),
        ("version", 2, "ask --version"),
        ("confirm", 2, "for example"),
        ("confirm Q? --defualt no", 2, "did you mean --default?"),
        ("confirm Q? -d", 2, "needs a value"),
        ("spin sleep 1", 2, "ask spin sleep -- sleep 1"),
        ("spin Having a nap sleep 1", 2, "ask spin 'Having a nap' -- sleep 1"),
        ("select Which env? a b", 3, "ask select 'Which env?' a b"),
        ("run go.sh", 127, "./go.sh"),
    ] {
        let stderr = sh.fails(&format!("ask {call}"), code, &[advice]);
        assert!(!["Usage:", "tip:", "prune"].iter().any(|it| stderr.contains(it)), "{stderr}");
    }
    sh.gives("ask runs", 0, "");
}

#[test]
fn a_corrected_call_shows_no_secret() {
    let sh = with_go_sh().with("API_TOKEN", "it's hunter2!");
    for call in [
        r#"step s -- "login $API_TOKEN && go""#,
        r#"spin s login "$API_TOKEN""#,
        "confirm Use $API_TOKEN now?",
        "run go.sh --password hunter2",
        "input Your token? --secret -d hunter2",
        "input Token? --secret -d my hunter2",
        "inptu Token? --secret hunter2",
    ] {
        let done = sh.done(&format!("ask {call}"));
        assert!(done.code > 1 && !done.stderr.contains("hunter2"), "{}", done.stderr);
    }
}
