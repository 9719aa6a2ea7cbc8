//! Where `ask` cannot look at other processes, as on macOS, it doubts.

use crate::support::*;

const HIDE_PROC: &str = r#"unshare --mount sh -c 'mount -t tmpfs none /proc && exec "$@"' sh"#;
const GATED: &str = "cat plan; ask confirm Apply? || exit; touch applied";
/// `>(…)` itself needs `/proc` on Linux.
const TEE: &str = "rm -f fifo; mkfifo fifo; tee log <fifo & exec >fifo 2>&1";

fn can_hide_proc() -> bool {
    is_possible(&format!("{HIDE_PROC} true"))
}

/// Approves one plan. `expected` says whether a resume with that plan applies it, and one with another.
#[track_caller]
fn check(script: &str, expected: [bool; 2]) {
    if !can_hide_proc() {
        return;
    }
    let sh = Sandbox::with_script(&format!("{script}; exit 9"));
    let attempt = |plan: &str, supply: &str| {
        sh.done(&format!("echo {plan} >plan; rm -f applied; {supply} {HIDE_PROC} {RESUME} | cat"));
        sh.path("applied").exists()
    };
    assert!(attempt("1 to add", "ASK_YES=1"), "{script}");
    assert_eq!([attempt("1 to add", ""), attempt("40 to destroy", "")], expected, "{script}");
}

#[test]
fn plain_output_is_compared() {
    check(GATED, [true, false]);
}

#[test]
fn a_log_through_tee_is_compared() {
    check(&format!("{TEE}; {GATED}"), [true, false]);
    check(&format!("{TEE}; ask step s -- sh -c '{GATED}'"), [true, false]);
    check(&format!("main() {{ {GATED}; }}; main 2>&1 | tee log"), [true, false]);
}

#[test]
fn text_that_may_wait_in_a_filter_is_a_doubt() {
    for filter in ["| sed 's/^/log: /'", "2>&1 | sed 's/^/log: /'", "2>&1 >/dev/null | sort"] {
        check(&format!("main() {{ {GATED}; }}; main {filter}"), [false, false]);
    }
}

#[test]
fn text_that_went_to_a_file_is_a_doubt() {
    for redirection in [">log", ">log 2>&1", "2>log"] {
        check(&format!("exec {redirection}; {GATED}"), [false, false]);
    }
}

#[test]
fn a_key_replaces_what_cannot_be_seen() {
    let keyed = GATED.replace("Apply?", "Apply? --key-file plan");
    check(&format!("main() {{ {keyed}; }}; main | sed 's/^/log: /'"), [true, false]);
}

#[test]
fn the_checkpoint_is_no_part_of_an_answer() {
    let sh = Sandbox::with_script(r#"a=$(ask input --id a A? 2>&1) || exit; echo "[$a]"; exit 9"#);
    if can_hide_proc() {
        sh.gives(&format!("ASK_ANSWER_A=v7 {HIDE_PROC} {RESUME} | tail -1"), 0, "v7]\n");
    }
}

#[test]
fn an_adopted_read_is_compared_and_a_loop_over_a_file_is_no_question() {
    let script = "while read -r line; do :; done <s.sh\ncat plan; read -p 'Apply? [y/n] ' a; touch applied-$a; exit 9";
    let sh = Sandbox::with_script(script);
    if can_hide_proc() {
        let run = format!("{HIDE_PROC} ask run --adopt --resume bash s.sh");
        let mut terminal = sh.tty(&format!("echo one >plan; {run}"));
        assert_eq!(terminal.see("Apply?").press(&["y", ENTER]).wait(), 9);
        sh.gives(&format!("rm applied-y; {run}; ls applied*"), 0, "one\napplied-y\n");
        sh.gives(&format!("rm applied-y; echo two >plan; {run}"), 3, "two\n");
    }
}
