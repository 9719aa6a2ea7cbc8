//! A yes and a finished step are in doubt once the script's text, variables or place have changed.

use crate::support::*;

/// Each kind of thing that the setup bears on. All of them end in exit 3 if they are in doubt.
const DEPENDENTS: [&str; 5] = [
    "ask confirm Q?",
    "ask confirm Q? --key k",
    "ask confirm Q? --key-file /etc/passwd",
    "ask step --once s -- true",
    "ask step --once --key-file /etc/passwd s -- true",
];

/// Returns a sandbox in which the script has run once, after the commands or variables in `first`.
#[track_caller]
fn saved(script: &str, first: &str) -> Sandbox {
    let sh = Sandbox::with_script(&format!("{script} || exit; exit 9"));
    sh.gives(&format!("{first} ASK_YES=1 {RESUME}"), 9, "");
    sh
}

/// Checks that all dependents are in doubt after `second`, and none once that is undone.
#[track_caller]
fn is_a_change(script: &str, [first, second]: [&str; 2], mention: &str) {
    for dependent in DEPENDENTS {
        let sh = saved(&format!("{script}; {dependent}"), first);
        // A retry does not make it go away.
        for _ in 0..2 {
            sh.fails(&format!("{second} {RESUME}"), 3, &[mention]);
        }
        sh.gives(&format!("{first} {RESUME}"), 9, "");
    }
}

#[track_caller]
fn is_no_change(script: &str, [first, second]: [&str; 2]) {
    let sh = saved(&format!("{script}; {}", DEPENDENTS.join(" && ")), first);
    sh.gives(&format!("{second} {RESUME}"), 9, "");
}

#[test]
fn a_variable_that_the_script_names() {
    is_a_change(": $COLOUR", ["COLOUR=red", "COLOUR=blue"], "$COLOUR has changed");
}

#[test]
fn a_variable_that_selects_a_target_counts_without_being_named() {
    for name in ["AWS_PROFILE", "KUBECONFIG", "TF_VAR_size"] {
        is_a_change(":", ["", &format!("{name}=production")], name);
    }
}

#[test]
fn a_target_is_compared_at_the_call() {
    is_a_change("export PGDATABASE=$(<db)", ["echo a >db;", "echo b >db;"], "$PGDATABASE");
    is_no_change("export PGDATABASE=fixed", ["PGDATABASE=a", "PGDATABASE=b"]);
}

#[test]
fn other_variables_and_credentials_do_not_count() {
    is_no_change(":", ["SSH_AGENT_PID=1 SHLVL=1", "SSH_AGENT_PID=2 SHLVL=4 MAKEFLAGS=-j"]);
    is_no_change(": $AWS_ACCESS_KEY_ID", ["AWS_ACCESS_KEY_ID=a", "AWS_ACCESS_KEY_ID=b"]);
}

#[test]
fn a_variable_can_be_ignored() {
    let sh = saved(": $A $B; ask confirm Q?", "A=1 B=1");
    let ignoring = |flags| format!("A=2 B=2 {}", resume_with(flags));
    sh.fails(&ignoring("--ignore-variable A"), 3, &["--ignore-variable B"]);
    sh.gives(&ignoring("--ignore-variable A --ignore-variable B"), 9, "");
}

#[test]
fn in_ci_a_variable_that_only_one_job_has_counts_only_for_a_yes_without_a_key() {
    for (dependent, code) in DEPENDENTS.into_iter().zip([3, 9, 9, 9, 9]) {
        let sh = saved(&format!(": $CLUSTER; {dependent}"), "CI=1");
        sh.gives(&format!("CI=1 AWS_PROFILE=deploy {RESUME}"), 9, "");
        sh.gives(&format!("CI=1 CLUSTER=a {RESUME}"), code, "");
    }
    is_a_change(":", ["CI=1 AWS_PROFILE=a", "CI=1 AWS_PROFILE=b"], "$AWS_PROFILE");
}

#[test]
fn a_file_that_the_script_loads() {
    for load in [". ./config.sh", ". \\\n  ./config.sh", r#"source "$(dirname "$0")/config.sh""#] {
        is_a_change(load, ["echo A=1 >config.sh;", "echo A=2 >config.sh;"], "config.sh");
    }
}

#[test]
fn what_a_loaded_file_loads_and_names() {
    let files = |value| format!("echo . ./b.sh >a.sh; echo ': $ZONE {value}' >b.sh; ZONE=1");
    is_a_change(". ./a.sh", [&files(1), &files(2)], "b.sh");
    is_a_change(". ./a.sh", [&files(1), "ZONE=2"], "$ZONE");
}

#[test]
fn an_edit_of_the_script_shows_its_new_lines() {
    for dependent in DEPENDENTS {
        let sh = saved(&format!(": one\n: two\n{dependent}"), "");
        let edit = format!("sed 's/: two/: three/' s.sh >new; mv new s.sh; {RESUME}");
        let stderr = sh.fails(&edit, 3, &["1 line is new, and 1 is gone", "+ : three"]);
        assert!(!stderr.contains(": one"), "{stderr}");
    }
}

#[test]
fn the_starting_folder_counts_outside_ci() {
    let elsewhere = "mkdir -p d; cp s.sh d; cd d;";
    is_a_change(":", ["", elsewhere], "another folder");
    is_no_change(":", ["CI=1", &format!("{elsewhere} CI=1")]);
    let ignoring = resume_with("--ignore-variable PWD");
    saved(DEPENDENTS[0], "").gives(&format!("{elsewhere} {ignoring}"), 9, "");
}

#[cfg(target_os = "linux")]
#[test]
fn the_host_counts_outside_ci() {
    let elsewhere = r#"unshare --uts sh -c 'hostname other && exec "$@"' sh"#;
    if is_possible(&format!("{elsewhere} true")) {
        is_a_change(":", ["", elsewhere], "another host");
        is_no_change(":", ["CI=1", &format!("CI=1 {elsewhere}")]);
    }
}

#[test]
fn a_question_in_another_folder_is_another_question() {
    let sh = Sandbox::with_script(
        "for d in $(<list); do (cd $d; ask input --id a A?) || exit; done; exit 9",
    );
    sh.gives(&format!("mkdir a b; echo a >list; ASK_ANSWER_A=first {RESUME}"), 9, "first\n");
    sh.fails(&format!("echo b a >list; {RESUME}"), 3, &["another folder"]);
}

#[test]
fn a_supplied_answer_and_a_default_that_are_in_doubt_are_taken_anew() {
    let sh = saved(": $V; ask confirm --id go Q? -d yes", "V=1 ASK_ANSWER_GO=yes");
    sh.fails(&format!("V=2 ASK_ANSWER_GO=yes {RESUME}"), 9, &["from ASK_ANSWER_GO"]);
    sh.fails(&format!("V=3 {RESUME}"), 9, &["the default"]);
}

#[test]
fn no_value_and_no_line_is_stored_or_sent() {
    let script = ": $COLOUR; cat plan; ask step outer -- sh -c 'ask confirm Q?'";
    let sh = Sandbox::with_script(script).with("ASK_NOTIFY", "cat >>sent");
    sh.done(&format!("echo tulip1 >plan; COLOUR=tulip2 ASK_YES=1 {RESUME}"));
    let changed = RESUME.replace("--resume", "--replay");
    let done = sh.done(&format!("echo tulip3 >plan; COLOUR=tulip4 {changed}"));
    assert!(done.stderr.contains("+ tulip3") && done.stderr.contains("$COLOUR"), "{done:?}");
    sh.done(&format!("COLOUR=tulip4 ASK_WAIT=1 ASK_TIMEOUT=0.5 {changed}"));
    assert!(sh.read("sent").contains("Q?"));
    assert!(!(sh.stored() + &sh.read("sent")).contains("tulip"));
}

#[test]
fn the_digests_of_a_variable_differ_from_run_to_run() {
    let digest = || {
        let journal = saved(": $COLOUR; ask confirm Q?", "COLOUR=red").stored();
        journal.split_once("\"COLOUR\":").unwrap().1[..20].to_owned()
    };
    assert_ne!(digest(), digest());
}

#[test]
fn a_script_that_goes_on_without_an_answer_has_not_succeeded() {
    let sh = Sandbox::with_script("if ask confirm --id go Q?; then echo applied; fi");
    sh.fails(RESUME, 3, &["left open"]);
    sh.gives(&format!("ask answer go yes; {RESUME}"), 0, "applied\n");
}
