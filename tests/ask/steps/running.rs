//! `ask step`, and `--once`.

use serde_json::json;

use crate::support::*;

const JOB: &str = "ask run --name n --replay";

#[test]
fn streams_and_status_pass_through() {
    let sh = Sandbox::new();
    let step = r"printf '\377\0a\r\033[Kb' | ask step copy -- sh -c 'cat; echo warn >&2; exit 9'";
    sh.write("s.sh", step);
    for (script, note) in [("ask run bash s.sh", "--resume"), ("bash s.sh", "not kept")] {
        let done = sh.done(script);
        assert_eq!((done.code, &done.stdout[..]), (9, &b"\xff\0a\r\x1b[Kb"[..]));
        assert!(done.stderr.contains("warn\n") && done.stderr.contains(note), "{}", done.stderr);
    }
    let row = &sh.rows("ask log --json")[0];
    assert_eq!(
        json!([row["type"], row["name"], row["exit"], row["failed"]]),
        json!(["step", "copy", 9, true])
    );
    sh.gives("ask run ask step --retry s -- echo x | head -1; ask run ask step s -- yes | head -1; echo ${PIPESTATUS[0]}", 0, "x\ny\n141\n");
}

#[test]
fn a_terminal_stays_a_terminal_of_the_right_size() {
    let sh = Sandbox::new();
    sh.write("s.sh", "test -t 1 && test -t 2 && stty size <&2; read -r line; until [ \"$(stty size <&2)\" = '30 50' ]; do sleep 0.01; done; echo $line");
    let mut terminal = sh.tty("ask run ask step s -- sh s.sh");
    assert_eq!(terminal.see("24 80").resize(30, 50).press(&["typed", ENTER]).wait(), 0);
    sh.gives("ask inspect --full", 0, "24 80\ntyped\n");
    let mut terminal = sh.tty(
        r#"ask run sh -c 'T=$(tty <&2) ask step --no-record s -- sh -c "[ \$(tty <&2) = \$T ]"'"#,
    );
    assert_eq!(terminal.wait(), 0);
}

#[test]
fn a_child_that_lives_on_can_still_write() {
    let sh = Sandbox::new();
    let script = "mkfifo go; { ask run ask step s -- sh -c '(cat go; echo late) & echo early'; echo returned; : >go; } | cat";
    sh.gives(script, 0, "early\nreturned\nlate\n");
}

#[test]
fn once_repeats_a_failure_but_not_a_success() {
    let sh = Sandbox::new();
    let job = format!(
        "{JOB} ask step --once make -- sh -c 'echo x >>ran; echo built; echo noise >&2; test -e ok'"
    );
    sh.gives(&job, 1, "built\n");
    sh.gives(&format!("touch ok; {job}"), 0, "built\n");
    assert!(!sh.gives(&job, 0, "built\n").contains("noise"));
    assert_eq!(sh.read("ran"), "x\nx\n");
    sh.gives(&format!("ask forget n --step make; {job}"), 0, "built\n");
    assert_eq!(sh.read("ran"), "x\nx\nx\n");
}

#[test]
fn one_that_was_cut_off_is_not_repeated_unasked() {
    for cut in [
        "kill -9 $PPID",
        "kill -9 $$",
        "trap \"exit 143\" TERM; kill $PPID; while :; do sleep 0.01; done",
    ] {
        let sh = Sandbox::new().with("ASK_YES", "1");
        let job = format!("{JOB} ask step --once pay -- sh -c 'echo x >>ran; echo paid; {cut}'");
        sh.done(&job);
        sh.fails(&job, 3, &["ASK_ANSWER_STEP_PAY"]);
        sh.done(&format!("ask answer step-pay again; {job}"));
        sh.fails(&job, 3, &[]);
        sh.ends(sh.prompt(&job, "Run it again?").press(&["2"]), 0, "");
        sh.gives(&job, 0, "");
        assert_eq!(sh.read("ran"), "x\nx\n", "{cut}");
    }
}

#[test]
fn stdout_that_is_missing_or_cut_is_never_replayed() {
    for (flag, spoil) in
        [("--no-record", "true"), ("", "rm {}"), ("", "echo bu >{}"), ("", "echo wrong >{}")]
    {
        let sh = Sandbox::new();
        let job = format!("{JOB} ask step --once {flag} s -- echo built");
        sh.gives(
            &format!(r#"{job}; find "$ASK_STATE_DIR" -name '*.stdout' -exec sh -c '{spoil}' \;"#),
            0,
            "built\n",
        );
        sh.fails(&job, 3, &["not kept"]);
    }
    let sh = Sandbox::new();
    for _ in 0..2 {
        assert_eq!(
            sh.tty(&format!("{JOB} ask step --once --no-record s -- sh -c 'echo x >>ran'")).wait(),
            0
        );
    }
    assert_eq!(sh.read("ran"), "x\n");
}

#[test]
fn neither_arguments_nor_output_around_a_secret_are_stored() {
    let sh = Sandbox::new().with("ASK_ANSWER_KEY", "hunter2");
    sh.gives("ask run ask step login -- true --password hunter2", 0, "");
    sh.gives("ask run ask step --no-record show -- echo hunter2", 0, "hunter2\n");
    let secret = "ask input --secret --id key Key?";
    sh.gives(
        &format!("ask run ask step --once outer -- ask run --fresh ask step inner -- {secret}"),
        0,
        "hunter2\n",
    );
    sh.done(&format!("ask run ask step killed -- sh -c '{secret}; kill -9 $PPID'"));
    assert!(sh.stored().contains("login") && !sh.stored().contains("hunter2"));
}

#[test]
fn a_full_disk_is_a_warning() {
    let sh = Sandbox::new();
    let job = format!("{JOB} ask step --once s -- head -c 3000000 /dev/zero");
    let stderr = sh.gives(
        &format!("set -o pipefail; (ulimit -f 1000; {job}) | wc -c | tr -d ' '"),
        0,
        "3000000\n",
    );
    assert!(stderr.contains("cannot keep the output"), "{stderr}");
    sh.fails(&job, 3, &["not kept"]);
    sh.fails("ask inspect --full", 2, &["not kept"]);
}

#[test]
fn a_pipe_cannot_be_read_twice() {
    let sh = Sandbox::new();
    for flag in ["--once", "--retry"] {
        sh.fails(
            &format!("ask run sh -c 'echo x | ask step {flag} s -- cat'"),
            2,
            &["--stdin", "</dev/null"],
        );
        sh.fails(
            &format!(
                "mkfifo p{flag}; exec 3<>p{flag}; echo x >&3; ask run ask step {flag} s -- cat <&3"
            ),
            0,
            &["/dev/null"],
        );
    }
    let step = format!("{JOB} ask step --once --stdin s -- tee -a ran");
    sh.gives(&format!("echo a | {step}; echo a | {step}; cat ran"), 0, "a\na\na\n");
    sh.fails(&format!("echo b | {step}"), 3, &["has changed"]);
}

#[test]
fn stdout_that_continues_after_the_step_is_not_replayed() {
    for (late, code, stdout) in [("true", 0, "early\n"), ("echo late", 3, "")] {
        let sh = Sandbox::new();
        let job = format!("{JOB} ask step --once s -- sh -c '(cat go; {late}) & echo early'");
        sh.done(&format!("mkfifo go; {{ {job}; : >go; }} | cat"));
        sh.gives(&job, code, stdout);
    }
}

#[test]
fn forgetting_a_step_reaches_it_inside_a_finished_one() {
    let job =
        format!("{JOB} ask step --once outer -- ask step --once inner -- sh -c 'echo x >>ran'");
    Sandbox::new().gives(
        &format!("{job}; ask forget --step inner; {job}; {job}; cat ran"),
        0,
        "x\nx\n",
    );
}

#[test]
fn a_prompt_inside_comes_after_the_output_before_it() {
    for _ in 0..10 {
        let sh = Sandbox::new();
        let mut terminal = sh.tty(
            "ask run ask step a -- ask step b -- sh -c 'seq 3000; echo $PAGER; ask confirm Q?'",
        );
        assert_eq!(terminal.see("y/n answer").press(&["y", ENTER]).wait(), 0);
        assert!(terminal.text().ends_with("3000\ncat\n✔ Q? · yes"), "{}", terminal.text());
    }
}

#[test]
fn once_works_in_the_parallel_jobs_of_make() {
    if installed("make") {
        let sh = Sandbox::new();
        // Each job waits for the other, so both run at once.
        sh.write("Makefile", "all: eu us\neu us:\n\t@ask step --once $@ -- sh -c 'touch $@.up; until [ -e eu.up -a -e us.up ]; do sleep 0.01; done'\n");
        sh.gives("ask run make -j2", 0, "");
    }
}
