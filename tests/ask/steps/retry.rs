//! What counts as a failure, `--retry`, and the failure loop.

use serde_json::json;

use crate::support::*;

#[test]
fn only_the_status_or_a_json_error_is_a_failure() {
    let sh = Sandbox::new();
    for (output, failed) in [
        (r#"{"error": "denied"}"#, true),
        ("\u{feff} \r\n{\"ok\": 1,\r\n\"error\": {}}", true),
        (r#"{"error": 7}"#, true),
        (r#"{"error": null}"#, false),
        (r#"{"error": false}"#, false),
        (r#"{"error": ""}"#, false),
        (r#"{"result": {"error": "nested"}}"#, false),
        (r#"[{"error": "in a list"}]"#, false),
        (r#"{"error": "one"} {"error": "two"}"#, false),
        (r#"{"error": "cut"#, false),
        ("ERROR: 0 errors", false),
    ] {
        sh.write("output", output);
        sh.gives("ask run ask step call -- sh -c 'cat output; cat output >&2'", 0, output);
        assert_eq!(sh.column("ask log --json", "failed"), json!([failed]), "{output}");
    }
}

#[test]
fn stdout_gets_only_the_try_that_succeeded_and_each_the_same_input() {
    let sh = Sandbox::new();
    sh.write("s.sh", r#"n=$(grep -c .); echo x >>ran; case $(grep -c . ran) in 1) echo lost $n; exit 1;; 2) echo '{"error": 1}';; *) echo got $n; rm ran;; esac"#);
    let step = "ask step --retry --delay 1ms load";
    assert!(
        sh.gives(&format!("seq 9 | ask run {step} --stdin -- sh s.sh"), 0, "got 9\n")
            .contains("lost 9")
    );
    sh.gives(&format!("seq 7 >f; {{ read -r _; {step} -- sh s.sh; }} <f"), 0, "got 6\n");
}

const FLAKY: &str = "ask run --name n ask step --retry --delay 1ms flaky -- sh -c 'echo x >>ran; echo disk on fire >&2; exit 7'";

#[test]
fn five_failures_ask_and_a_stop_leaves_a_note() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt(FLAKY, "Continue?");
    terminal.see("(exit 7):\n  disk on fire");
    assert_eq!((sh.read("ran").len(), sh.rows("ask pending --json").len()), (10, 0));
    terminal
        .press(&["y"])
        .until("tried again", |_| sh.read("ran").len() == 20)
        .see("y/n answer")
        .press(&[ESC]);
    sh.ends(&mut terminal, 125, "");
    let log = sh.rows("ask log --json");
    let note = log[10]["text"].as_str().unwrap();
    assert!(
        log.len() == 11
            && ["flaky", "5 failures", "fix the cause"].iter().all(|part| note.contains(part))
    );
}

#[test]
fn nobody_there_stops_it() {
    let sh = Sandbox::new().with("ASK_YES", "1");
    sh.fails(FLAKY, 125, &["flaky", "fix the cause"]);
    sh.fails(
        "ask step --retry --delay 0 --max-failures 2 s -- sh -c 'echo x >>ran; false'",
        125,
        &[],
    );
    assert_eq!(sh.read("ran"), "x\n".repeat(7));
}

#[test]
fn failures_count_in_a_row_and_apart_inside_a_step() {
    let sh = Sandbox::new();
    let steps = |commands: &str| {
        format!("for c in {commands}; do ask step --max-failures 3 s -- $c; printf '%s ' $?; done")
    };
    sh.write("s.sh", steps("false false true false false false false"));
    sh.gives("ask run bash s.sh", 0, "1 1 0 1 1 125 1 ");
    sh.gives("bash s.sh", 0, "1 1 0 1 1 1 1 ");
    sh.write("inner.sh", format!("{}; false", steps("false true")));
    sh.write("s.sh", steps("false 'bash inner.sh' false"));
    sh.gives("ask run bash s.sh", 0, "1 1 0 1 125 ");
}

#[test]
fn an_open_question_or_ctrl_c_ends_the_retries() {
    let sh = Sandbox::new();
    sh.fails(
        "ask run ask step --retry s -- sh -c 'echo x >>ran; ask confirm Q? || exit 9'",
        9,
        &[],
    );
    sh.answers("exec ask run ask step --retry s -- sh -c 'echo x >>ran; trap \"exit 8\" INT; ask confirm Q?'", &[CTRL_C], 8, "");
    assert_eq!(sh.read("ran"), "x\nx\n");
}

#[test]
fn a_full_disk_loses_none_of_the_stdout_that_is_held_back() {
    for limit in ["ulimit -f 100", "export TMPDIR=/dev/null"] {
        Sandbox::new().gives(
            &format!("({limit}; ask step --retry s -- seq 100000) | cmp - <(seq 100000)"),
            0,
            "",
        );
    }
}

#[test]
fn a_failed_try_in_which_a_secret_was_asked_is_not_shown() {
    let sh = Sandbox::new().with("ASK_ANSWER_KEY", "hunter2");
    sh.write("login", "ask input --secret --id key Key?; exit 1");
    let retry = "ask step --retry --max-failures 1";
    for call in [
        format!("{retry} s -- sh login"),
        format!("{retry} outer -- ask run ask step inner -- sh login"),
        format!("ask run {retry} s -- sh login"),
        format!("ask run {retry} --no-record s -- sh login"),
    ] {
        assert!(!sh.fails(&call, 125, &["1 failure"]).contains("hunter2"), "{call}");
        let mut terminal = sh.prompt(&call, "y/n answer");
        assert!(!terminal.text().contains("hunter2"), "{call}");
        sh.ends(terminal.press(&[ESC]), 125, "");
    }
}
