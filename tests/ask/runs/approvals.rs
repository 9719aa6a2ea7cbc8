//! A yes holds only while no answer or step before it is new. Most yeses here have a key, so that
//! what is printed before them plays no part.

use crate::support::*;

/// The script only evaluates a file, so each attempt can do other things without being an edit.
fn attempt(commands: &str) -> String {
    format!(r#"ask run --name n --replay bash -ec 'eval "$(cat <&3)"' 3<<<'{commands}'"#)
}

/// A saved yes to `Sure?` after the answer `staging`.
fn approved() -> Sandbox {
    let sh = Sandbox::new();
    sh.gives(
        &attempt("ask input Env? --id env -d staging; ASK_YES=1 ask confirm Sure? --key k"),
        0,
        "staging\n",
    );
    sh
}

#[test]
fn it_holds_while_the_answers_before_it_are_equal() {
    let sh = approved();
    for first in [
        "ask input Env? --id env",
        "ASK_ANSWER_ENV=staging ask input Env? --id env",
        "ask input Env? --id env -d staging --no-cache",
    ] {
        sh.gives(
            &attempt(&format!("{first}; ask step s -- true; ask confirm Sure? --key k")),
            0,
            "staging\n",
        );
    }
}

#[test]
fn any_change_before_it_invalidates_it_and_is_named() {
    for (change, reason) in [
        ("ASK_ANSWER_ENV=production ask input Env? --id env", "has changed"),
        ("ask input Env? --id env -d production --no-cache", "has changed"),
        ("ask input New? -d x", "has changed"),
        ("ask step --once plan -- true", "a step"),
        ("ask forget --id env", "forgotten"),
    ] {
        let sh = approved();
        // It stays invalid, although the attempt that made the change never reached it.
        sh.gives(&attempt(&format!("{change} >&2; exit 9")), 9, "");
        sh.fails(&attempt("ask confirm Sure? --key k"), 3, &["asked again", reason]);
    }
}

#[test]
fn one_that_has_been_reached_outlasts_a_later_change() {
    let sh = approved();
    sh.gives(&attempt("ask confirm Sure? --key k; ask input Later? -d x"), 0, "x\n");
    sh.gives(&attempt("ask confirm Sure? --key k"), 0, "");
}

#[test]
fn a_yes_is_not_lent_to_another_step_script_or_occurrence() {
    let sh = Sandbox::new();
    for call in [
        "ask step s -- sh -c \"ask confirm Sure? --key k\"",
        "ask run sh -c \"ask confirm Sure? --key k\"",
    ] {
        sh.gives(&attempt(&format!("ASK_YES=1 {call} staging")), 0, "");
        sh.fails(&attempt(&format!("{call} production")), 3, &[]);
        sh.gives(&attempt(&format!("{call} staging; echo once; {call} staging")), 3, "once\n");
    }
}

#[test]
fn a_default_replays_only_while_there_is_nobody_to_ask() {
    let job = "ask run --name n --replay ask confirm Q? -d no";
    let sh = Sandbox::new();
    sh.gives(job, 1, "");
    sh.gives(&job.replace("no", "yes"), 1, "");
    sh.answers(job, &["y"], 0, "");
    Sandbox::new().gives(&format!("{job}; ASK_YES=1 {job}"), 0, "");
    Sandbox::new().gives(&format!("{job}; {} --wait -t 10ms", job.replace("no", "yes")), 0, "");
}

#[test]
fn the_no_that_a_failed_attempt_ended_on_is_asked_again() {
    let sh = Sandbox::new();
    let job = attempt("ask step lint -- true; ask confirm Q?");
    sh.answers(&job, &["n"], 1, "");
    sh.gives(&job, 1, "");
    sh.with("ASK_YES", "1").gives(&job, 1, "");
    sh.with("ASK_YES", "1").with("ASK_WAIT", "1").with("ASK_TIMEOUT", "10ms").fails(&job, 124, &[]);
    sh.with("ASK_YES", "1").answers(&job, &[ESC], 4, "");
    sh.answers(&job, &["y"], 0, "");
}

#[test]
fn a_no_that_the_script_went_past_replays() {
    for rest in ["ask input Next? -d x --headless >&2; false", "ask step s -- false", "true"] {
        let sh = Sandbox::new();
        let job = attempt(&format!("ask confirm Q? || echo skipped; {rest}"));
        sh.prompt(&job, "Q?").press(&["n"]).wait();
        sh.tty(&format!("{job} >out")).wait();
        assert_eq!(sh.read("out"), "skipped\n", "{rest}");
    }
}

#[test]
fn a_yes_after_a_fix_does_not_undo_the_new_build() {
    let build = r#"ask step --once --key $V build -- sh -c "echo $V >>built""#;
    let job = attempt(&format!("{build}; ask confirm --id go Sure?"));
    for yes in [
        format!("ASK_ANSWER_GO=yes V=2 {job}"),
        format!("ASK_WAIT=1 ASK_TIMEOUT=1ms V=2 {job}; ask answer go yes"),
    ] {
        Sandbox::new().gives(
            &format!("ASK_ANSWER_GO=no V=1 {job}; {yes}; V=2 {job} && cat built"),
            0,
            "1\n2\n",
        );
    }
}

#[test]
fn a_final_no_counts_inside_a_step_and_when_it_cannot_replay() {
    let sh = Sandbox::new();
    let job = attempt("ask step deploy -- ask confirm Q?");
    sh.answers(&job, &["n"], 1, "");
    sh.answers(&job, &["y"], 0, "");
    for flag in ["--no-cache", "--max-age 0"] {
        let job = attempt(&format!("ask confirm --id go Q? {flag}"));
        Sandbox::new().fails(
            &format!("ASK_ANSWER_GO=no {job}; ASK_YES=1 {job}"),
            3,
            &["ended on a no"],
        );
    }
}
