//! A script whose output cannot be written is ended, since it cannot notice that itself.

use crate::support::*;

fn has_full_device() -> bool {
    is_possible("test -w /dev/full")
}

#[test]
fn output_that_is_lost_is_an_error() {
    let sh = Sandbox::new();
    if has_full_device() {
        sh.fails("ask run echo lost >/dev/full", 6, &["No space"]);
        sh.fails("ask run ask input Q? -d lost >/dev/full", 6, &["No space"]);
        sh.gives("ask run sh -c 'echo lost >&2' 2>/dev/full", 6, "");
    }
}

#[test]
fn the_script_gets_term_and_its_program_can_finish() {
    let until_ended = "while ps -o stat= -p $PPID | grep -qv Z; do sleep 0.01; done";
    let program = format!("echo dump; {until_ended}; echo more && touch finished");
    let sh = Sandbox::with_script(&format!("sh -c '{program}'; touch deleted"));
    if has_full_device() {
        sh.fails(&format!("{RESUME} >/dev/full"), 6, &["No space"]);
        until("the program finishes", || sh.path("finished").exists());
        assert!(!sh.path("deleted").exists());
    }
}

#[test]
fn the_scripts_trap_runs() {
    let sh = Sandbox::with_script(
        "trap 'touch cleaned; exit' TERM; echo dump; while :; do sleep 0.01; done",
    );
    if has_full_device() {
        sh.fails(&format!("{RESUME} >/dev/full"), 6, &["No space"]);
        assert!(sh.path("cleaned").exists());
    }
}

#[test]
fn a_program_that_writes_without_end_is_stopped_too() {
    for trap in ["", "trap : TERM;"] {
        let sh = Sandbox::with_script(&format!("{trap} sh -c 'cat /dev/zero; touch ended'; :"));
        if has_full_device() {
            sh.fails(&format!("{RESUME} >/dev/full"), 6, &["No space"]);
            until("the program ends", || sh.path("ended").exists());
        }
    }
}

#[test]
fn a_closed_pipe_stays_a_closed_pipe() {
    let sh = Sandbox::with_script("yes; echo $? >status");
    sh.gives(&format!("{RESUME} | head -1; echo ${{PIPESTATUS[0]}}; cat status"), 0, "y\n0\n141\n");
}
