//! `ask step --confirm`.

use crate::support::*;

const STEP: &str = "ask step --confirm Q? job -- sh -c";

#[test]
fn a_no_is_exit_1_and_runs_nothing() {
    let sh = Sandbox::new();
    sh.answers(&format!("{STEP} 'echo ran'"), &["n"], 1, "");
    sh.answers("ask spin --confirm Q? job -- echo ran", &["y"], 0, "ran\n");
    sh.fails(&format!("{STEP} 'echo ran'"), 3, &["ASK_ANSWER_RUN_JOB=yes"]);
}

#[test]
fn a_finished_step_asks_nothing() {
    let sh = Sandbox::with_script(
        "date +%N >&2; ask step --once --confirm Q? job -- echo ran || exit; exit 9",
    );
    sh.gives(&format!("ASK_YES=1 {RESUME}"), 9, "ran\n");
    assert!(!sh.gives(RESUME, 9, "ran\n").contains("Q?"));
}

#[test]
fn a_yes_covers_one_execution_with_all_of_its_tries() {
    let sh = Sandbox::with_script(
        "ask step --retry --delay 0 --confirm Q? job -- sh -c 'echo >>tries; [ $(wc -l <tries) -gt 2 ]' || exit; exit 9",
    );
    sh.gives(RESUME, 3, "");
    sh.gives(&format!("ask answer run-job yes; {RESUME}"), 9, "");
    sh.fails(RESUME, 3, &["one execution"]);
    assert_eq!(sh.read("tries"), "\n\n\n");
}

#[test]
fn a_yes_from_elsewhere_holds_only_for_the_same_command_keys_and_text() {
    for (call, status) in [
        ("job -- echo $(cat plan)", 3),
        ("--key-file plan job -- true", 3),
        ("job -- true", 3),
        ("--key same job -- true", 0),
    ] {
        let print = if call.ends_with("job -- true") && !call.contains("file") {
            "cat plan >&2"
        } else {
            ":"
        };
        let sh = Sandbox::with_script(&format!("{print}; ask step --confirm Q? {call}"));
        sh.gives(&format!("echo 1 >plan; {RESUME}"), 3, "");
        sh.gives(&format!("ask answer run-job yes; echo 2 >plan; {RESUME}"), status, "");
    }
}

#[test]
fn later_answers_do_not_depend_on_it() {
    let sh = Sandbox::with_script(
        "for n in 1 2; do ask step --once --confirm Q? job$n -- true; ask confirm Next? || exit; done; exit 9",
    );
    sh.gives(&format!("ASK_YES=1 {RESUME}"), 9, "");
    sh.gives(RESUME, 9, "");
}

#[test]
fn ask_yes_does_not_overrule_a_no() {
    let sh = Sandbox::with_script(&format!("{STEP} 'echo ran'"));
    sh.answers(RESUME, &["n"], 1, "");
    sh.gives(&format!("ASK_YES=1 {RESUME}"), 1, "");
}

#[test]
fn a_yes_does_not_hold_for_a_key_file_that_has_changed_meanwhile() {
    let sh = Sandbox::new();
    sh.write("plan", "good");
    let call = "ask step --key-file plan --key-file <(echo) --confirm Q? job -- cat plan";
    sh.answers(call, &["y"], 0, "good");
    let mut terminal = sh.prompt(call, "Q?");
    sh.write("plan", "bad");
    sh.ends(terminal.press(&["y"]).see("has changed"), 3, "");
}

#[test]
fn one_variable_does_not_approve_two_steps() {
    let sh = Sandbox::with_script(
        "for host in web-1 web-1 web.1; do ask step --confirm Q? $host -- echo $host || exit; done",
    );
    let error = sh.with("ASK_ANSWER_RUN_WEB_1", "yes").gives(RESUME, 2, "web-1\nweb-1\n");
    assert!(error.contains("--answers"));
}

#[test]
fn a_step_that_has_failed_needs_a_new_yes() {
    let sh = Sandbox::with_script("ask step --once --confirm Q? job -- false");
    sh.gives(RESUME, 3, "");
    sh.gives(&format!("ask answer run-job yes; {RESUME}"), 1, "");
    sh.gives(RESUME, 3, "");
}
