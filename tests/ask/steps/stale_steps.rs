//! `--once` steps whose work may be out of date.

use crate::support::*;

/// A script whose step has run once, after the answer `1`. It prints how often it has run.
fn finished() -> Sandbox {
    let sh = Sandbox::new();
    sh.write(
        "s.sh",
        r#"ask input --id size Size? >/dev/null
        ask step --once $(<flags) build -- sh -c 'echo >>ran; grep -c ^ ran' $(<argument) </dev/null || exit; exit 9"#,
    );
    sh.gives("touch flags argument", 0, "");
    sh.gives(&format!("ASK_ANSWER_SIZE=1 {RESUME}"), 9, "1\n");
    sh
}

#[test]
fn after_a_replaced_answer_a_person_decides() {
    for (choice, stdout) in [("1", "2\n"), ("2", "1\n")] {
        let sh = finished();
        let mut terminal = sh.prompt(&format!("ASK_ANSWER_SIZE=2 {RESUME}"), "has changed");
        sh.ends(terminal.see("skip").press(&[choice]), 9, stdout);
        assert!(sh.gives(RESUME, 9, stdout).contains("done earlier"));
    }
}

#[test]
fn with_nobody_there_it_stops_and_names_the_ways_to_decide() {
    let sh = finished();
    let ways = ["ASK_ANSWER_REDO_BUILD", "--outdated again|skip", "\"Size?\" has changed"];
    sh.fails(&format!("ASK_ANSWER_SIZE=2 {RESUME}"), 3, &ways);
    sh.fails(&format!("ASK_YES=1 {RESUME}"), 3, &ways);
    assert_eq!(sh.tty(&format!("ASK_YES=1 {RESUME}")).wait(), 3);
    assert_eq!(sh.tty(&format!("ASK_TIMEOUT=50ms {RESUME}")).wait(), 124);
    assert_eq!(sh.read("ran"), "\n");
}

#[test]
fn a_variable_or_the_flag_decides_and_a_skip_is_saved() {
    let sh = finished();
    let with_flag = |what| resume_with(&format!("--outdated {what}"));
    sh.gives(&format!("ASK_ANSWER_SIZE=2 {}; {RESUME}", with_flag("skip")), 9, "1\n1\n");
    sh.gives(&format!("ASK_ANSWER_SIZE=3 {}", with_flag("again")), 9, "2\n");
    let skip = "ASK_ANSWER_SIZE=4 ASK_ANSWER_REDO_BUILD=skip";
    sh.gives(&format!("{skip} {}; {RESUME}", with_flag("again")), 9, "2\n2\n");
}

#[test]
fn somebody_elsewhere_decides() {
    let sh = finished().with("ASK_NOTIFY", "ask answer redo-build again");
    sh.gives(&format!("ASK_WAIT=1 ASK_TIMEOUT=10m ASK_ANSWER_SIZE=2 {RESUME}"), 9, "2\n");
}

#[test]
fn whatever_is_replaced_puts_a_step_out_of_date() {
    for before in [
        "ask confirm Apply? --key-file plan",
        "ask confirm \"Apply $(cat plan)?\"",
        "cat plan >&2; ask confirm Apply?",
        "ask input Name? -d x --detail-file plan >&2",
        "ask step --once --key-file plan build -- true",
    ] {
        let sh = Sandbox::new().with("ASK_YES", "1");
        sh.write(
            "s.sh",
            format!("set -e; {before}; ask step --once apply -- cp plan live; exit 9"),
        );
        sh.gives(&format!("echo v1 >plan; {RESUME}; rm live; {RESUME}"), 9, "");
        sh.fails(&format!("echo v2 >plan; {RESUME}"), 3, &["--outdated"]);
        assert!(!sh.path("live").exists(), "{before}");
    }
}

#[test]
fn what_is_only_added_or_only_removed_does_not() {
    let script = r#"set -e; eval "$(<before)"; ask step --once s -- sh -c 'echo >>ran'; exit 9"#;
    let sh = Sandbox::with_script(script).with("ASK_YES", "1");
    let [question, step, yes] =
        ["ask input A? -d x >&2", "ask step --once a -- true", "ask confirm Go?"];
    for before in
        [&[question, yes][..], &[question, "ask input B? -d x >&2", yes, step], &[yes], &[step]]
    {
        sh.write("before", before.join("; "));
        sh.gives(RESUME, 9, "");
    }
    assert_eq!(sh.read("ran"), "\n");
}

#[test]
fn a_skipped_step_brings_along_what_is_inside() {
    let sh = Sandbox::with_script(
        "set -e; ask step --once outer -- ask input In? -d x
        [ ! -e new ] || ask confirm -q New? -d yes
        ask step --once s -- echo done; exit 9",
    );
    sh.gives(&format!("{RESUME}; touch new; {RESUME}"), 9, "x\ndone\nx\ndone\n");
}

#[test]
fn another_command_under_its_name_puts_it_out_of_date() {
    let sh = finished();
    let advice = ["its command has changed", "stamp=$(ask step --once stamp", "drop --once"];
    sh.fails(&format!("echo b >argument; {RESUME}"), 3, &advice);
    sh.gives(&format!("ASK_ANSWER_REDO_BUILD=again {RESUME}"), 9, "2\n");
    sh.fails(&format!(": >argument; {RESUME}"), 3, &["another command"]);
}

#[test]
fn a_changed_list_repeats_no_item() {
    let sh = Sandbox::new();
    let step = "ask step --once --key $h restart -- sh -c 'echo $0 >>did; [ $0 != bad ]' $h";
    sh.write("s.sh", format!("set -e; for h in $(cat list); do {step}; done; exit 9"));
    for list in ["a b c", "z c b a", "a y c z b"] {
        sh.gives(&format!("echo {list} >list; {RESUME}"), 9, "");
    }
    assert_eq!(sh.read("did"), "a\nb\nc\nz\ny\n");
    sh.fails(
        &format!("echo bad a >list; {RESUME}; echo a >list; {RESUME}"),
        3,
        &["another command"],
    );
}

#[test]
fn a_step_whose_key_has_changed_simply_runs() {
    let sh = finished();
    sh.fails(&format!("echo --key=a >flags; {RESUME}"), 3, &["a key has been added"]);
    sh.gives(&format!("ASK_ANSWER_REDO_BUILD=again {RESUME}"), 9, "2\n");
    for (key, runs) in [("a", 2), ("b", 3), ("a", 4), ("a", 4)] {
        sh.gives(&format!("echo --key={key} >flags; {RESUME}"), 9, &format!("{runs}\n"));
    }
    sh.fails(&format!("ASK_ANSWER_SIZE=2 {RESUME}"), 3, &["\"Size?\" has changed"]);
}

#[test]
fn forgetting_lists_what_it_has_invalidated() {
    let sh = finished();
    sh.fails("ask forget --id size", 0, &["\"Size?\"", "step \"build\" is now out of date"]);
    sh.fails(&format!("ASK_ANSWER_SIZE=1 {RESUME}"), 3, &["forgotten", "--outdated"]);
}
