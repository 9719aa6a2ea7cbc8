//! `read` in a script that `ask run` starts with `sh` or `dash`.

use super::*;

fn answering(script: &str, answers: &str) -> Sandbox {
    let sh = Sandbox::with_script(script);
    sh.write("a.json", answers);
    sh
}

#[test]
fn it_is_adopted_however_the_shell_is_named() {
    let script =
        r#"trap 'echo end' EXIT; printf 'Delete? [Y/n] ' >&2; read -r a; echo "$a $0 $*"; exit 7"#;
    for (first_line, command, name) in [
        ("", "sh s.sh", "s.sh"),
        ("", "dash -eu -o noglob ./s.sh", "./s.sh"),
        ("", "sh -- s.sh", "s.sh"),
        ("", "sh -c \"$(cat s.sh)\" name", "name"),
        ("", "./s.sh", "./s.sh"),
        ("#!/bin/sh -e\n", "./s.sh", "./s.sh"),
        ("#!/usr/bin/env dash\n", "./s.sh", "./s.sh"),
        ("", "./busybox/sh s.sh", "s.sh"),
        ("", "./bash/sh s.sh", "s.sh"),
    ] {
        if installed("dash") && installed("busybox") {
            let sh = answering(&format!("{first_line}{script}"), r#"{"Delete? [Y/n]": false}"#);
            sh.done("chmod +x s.sh; for it in bash busybox; do mkdir $it; ln -s $(command -v $it) $it/sh; done");
            sh.gives(
                &format!("ask run --adopt --answers a.json {command} a -b"),
                7,
                &format!("n {name} a -b\nend\n"),
            );
            sh.gives(&format!("ask run --adopt {command} | grep -c -- -b"), 1, "0\n");
        }
    }
}

#[test]
fn it_can_be_answered_by_hand_and_exported() {
    let sh = Sandbox::with_script(
        r#"echo Name?; IFS=: read a b; stty -echo; read -p Pin? c; stty echo; set -- x y; echo "$a/$b/$c/$*" >>did"#,
    );
    let mut terminal = sh.tty("ask run --adopt --name n sh s.sh");
    take_turns(&mut terminal, &[("Name?", "a:$b\r"), ("Pin?", "tulip77\r")]);
    assert_eq!((terminal.wait(), &*did(&sh)), (0, "a/$b/tulip77/x y\n"));
    assert!(export(&sh).contains("secret") && !sh.stored().contains("tulip77"));
    sh.gives(
        r#"sed -i 's/null/"pw"/' a.json; ask run --adopt --answers a.json sh s.sh"#,
        0,
        "Name?\n",
    );
    assert_eq!(did(&sh), "a/$b/pw/x y\n");
}

#[test]
fn a_loop_ends_with_its_input_but_a_question_never_gets_the_end() {
    let run = "ask run --adopt sh s.sh";
    let sh = Sandbox::with_script(
        "set -eu; while read -r line; do echo $line; done <s.sh >/dev/null\nwhile IFS= read -r line; do echo got $line; done",
    );
    sh.gives(&format!("printf '1\\n2\\n' | {run}"), 0, "got 1\ngot 2\n");
    let sh = Sandbox::with_script("echo A? >&2; read a; echo B? >&2; read a; echo went on");
    sh.fails(&format!("echo y | {run}"), 3, &["\"B?\""]);
}

#[test]
fn the_shell_still_reports_what_it_cannot_do() {
    let sh = Sandbox::with_script("read -n 1 a; echo $?");
    if installed("dash") {
        assert!(sh.gives("ask run --adopt dash s.sh", 0, "2\n").contains("-n"));
        assert!(sh.done("ask run --adopt dash missing.sh").stderr.contains("missing.sh"));
    }
}
