//! Commands that `ask` starts, in environments that are not as they should be.

use crate::support::*;

#[test]
fn an_inherited_sigchld_setting_hangs_nothing() {
    if !is_possible("env --block-signal=CHLD true") {
        return;
    }
    let sh = Sandbox::new();
    for how in ["block", "ignore"] {
        let ask = format!("env --{how}-signal=CHLD ask");
        sh.gives(&format!("{ask} run {ask} step s -- sh -c 'sleep 0.1; exit 7'"), 7, "");
        sh.gives(&format!("{ask} input Q? -d x --check 'sleep 0.1'"), 0, "x\n");
    }
}

#[test]
fn a_child_that_lives_on_can_write_although_the_binary_or_proc_has_gone() {
    let sh = Sandbox::new();
    sh.write("late", "rm -f copy; (until [ -e go ]; do sleep 0.02; done; echo late) &");
    let job = r#"rm -f go; cp "$(command -v ask)" copy; { ask run ./copy step s -- sh late; touch go; } | cat"#;
    sh.gives(job, 0, "late\n");
    if is_possible("unshare --mount true") {
        sh.write("job", job);
        sh.gives("unshare --mount sh -c 'mount -t tmpfs none /proc; . ./job'", 0, "late\n");
    }
}

#[test]
fn a_thread_that_cannot_start_is_an_error() {
    if can_trace() {
        let sh = Sandbox::new();
        let ask = "strace -o trace -e inject=clone,clone3:error=EAGAIN ask";
        sh.fails(&format!("{ask} step --retry s -- touch ran"), 6, &["cannot start a thread"]);
        sh.fails(&format!("{ask} input Q? -d x --check true"), 6, &["--check"]);
        sh.fails(&format!("echo x | {ask} select Q? -d x"), 6, &["cannot start a thread"]);
        assert!(!sh.path("ran").exists());
    }
}

#[test]
fn a_pager_inside_a_step_gets_its_keys() {
    if installed("less") {
        let sh = Sandbox::new();
        let mut terminal =
            sh.tty("seq -f line%g 99 >text; ask run ask step s -- less text; ask input Q?");
        terminal.see("line1").until("read single keys", |it| it.is_raw());
        terminal.press(&["G"]).see("line99").press(&["q"]).see("Q?").press(&[ENTER]);
        assert!(terminal.wait() == 0 && terminal.is_restored());
    }
}

#[test]
fn an_error_of_zero_or_an_empty_array_is_no_failure() {
    for (error, code) in [("0", 0), ("0.0", 0), ("[ ]", 0), ("1", 125), ("[0]", 125)] {
        let step = format!(r#"ask step --retry --max-failures 1 s -- echo '{{"error": {error}}}'"#);
        assert_eq!(Sandbox::new().done(&step).code, code, "{error}");
    }
}

#[test]
fn once_outside_a_run_passes_any_stdin_on() {
    let sh = Sandbox::new();
    sh.gives("echo data | ask step --once s -- cat", 0, "data\n");
    let error = sh.fails("echo data | ask step --retry s -- cat", 2, &["curl | sh"]);
    assert!(error.find("</dev/null") < error.find("--stdin"), "{error}");
}

#[test]
fn a_toast_never_fails() {
    Sandbox::new().with("ASK_RUN", "no token").fails("ask toast hello", 0, &["hello"]);
}
