//! A yes holds only for the same script, variables and printed text, and if no keys were read.

use crate::support::*;

const GO: &str = "ask confirm --id go Q? || exit; exit 9";

fn with_script(script: &str) -> Sandbox {
    let sh = Sandbox::with_script(script);
    sh.write("plan", "1 to add\n");
    sh
}

/// Returns the exit codes of a resume with the same plan, and of one with another.
#[track_caller]
fn resumes(script: &str) -> [i32; 2] {
    let sh = with_script(script);
    assert_eq!(sh.with("ASK_ANSWER_GO", "yes").done(RESUME).code, 9, "{script}");
    [sh.done(RESUME).code, sh.done(&format!("echo 40 to destroy >plan; {RESUME}")).code]
}

/// What [`resumes`] returns if the question's stdout leads elsewhere. Without `/proc`, that is a doubt.
fn if_it_can_look() -> [i32; 2] {
    [if has_proc() { 9 } else { 3 }, 3]
}

#[test]
fn each_way_of_showing_a_plan_counts() {
    for shown in [
        "cat plan",
        "cat plan >&2",
        "printf %s \"$(cat plan)\"",
        "cat plan; ask input Ticket? -d 7",
        "ask step s -- cat plan >/dev/null",
        "ask step --no-record s -- sh -c 'cat plan >&2' 2>/dev/null",
        "ask step --retry s -- cat plan",
        "ask step --once s -- sh -c 'cat plan; false'",
        "ask step outer -- ask step inner -- sh -c 'cat plan' >/dev/null",
        "ask spin s -- cat plan",
        "ask note \"$(cat plan)\"",
        "ask toast \"$(cat plan)\"",
        "ask view plan >/dev/null",
    ] {
        assert_eq!(resumes(&format!("{shown}; {GO}")), [9, 3], "{shown}");
    }
    if has_proc() {
        assert_eq!(resumes(&format!("cat plan > >(sleep 0.2; cat); {GO}")), [9, 3]);
    }
}

#[test]
fn the_error_says_what_is_new_and_names_the_way_out() {
    let sh = with_script(&format!("cat plan; : $TARGET; {GO}"));
    sh.done(&format!("TARGET=tulip7 ASK_YES=1 {RESUME} a"));
    for (call, mentions) in [
        ("TARGET=tulip7 {} b", ["other arguments", "Q?"]),
        ("TARGET=tulip8 {} a", ["$TARGET has changed", "--ignore-variable TARGET"]),
        ("{} a", ["$TARGET is no longer set", "--ignore-variable TARGET"]),
        ("echo more >>plan; TARGET=tulip7 {} a", ["+ more", "--key"]),
        ("echo ': edit' >>s.sh; TARGET=tulip7 {} a", ["s.sh has been edited", ": edit"]),
    ] {
        let stderr = sh.fails(&(call.replace("{}", RESUME) + " >/dev/null"), 3, &mentions);
        assert!(!stderr.contains("tulip"), "{stderr}");
    }
    assert!(!sh.stored().contains("tulip") && !sh.stored().contains("to add"));
}

#[test]
fn a_key_replaces_only_the_output() {
    let script = "date +%N >&2; : $V; [ ! -e new ] || ask input New? -d x >&2
        ask confirm Q? --key k || exit; exit 9";
    for (call, code, mention) in [
        ("V=a {}", 9, "replayed"),
        ("V=b {}", 3, "$V has changed"),
        ("echo >>s.sh; V=a {}", 3, "edited"),
        ("V=a {} argument", 3, "other arguments"),
        ("touch new; V=a {}", 3, "\"New?\""),
    ] {
        let sh = with_script(script);
        sh.gives(&format!("V=a ASK_YES=1 {RESUME}"), 9, "");
        sh.fails(&call.replace("{}", RESUME), code, &[mention]);
    }
}

#[test]
fn what_differs_in_every_job_does_not_count() {
    let sh = with_script(&format!("echo $API_TOKEN; : $GITHUB_RUN_ATTEMPT $ASK_TIMEOUT; {GO}"));
    for (number, yes) in [(1, "1"), (2, "")] {
        let variables = format!(
            "API_TOKEN=tulip777{number} GITHUB_RUN_ATTEMPT={number} ASK_TIMEOUT={number}m OTHER={number}"
        );
        assert_eq!(sh.done(&format!("{variables} ASK_YES={yes} {RESUME}")).code, 9);
    }
}

#[test]
fn a_secret_answer_that_is_printed_does_not_count() {
    let sh = with_script(&format!(
        "t=$(ask input --id t --secret T?); echo $t; ask step s -- echo $t; {GO}"
    ));
    sh.gives(&format!("ASK_ANSWER_T=hunter2 ASK_YES=1 {RESUME}"), 9, "hunter2\nhunter2\n");
    sh.gives(&format!("ASK_ANSWER_T=tulip7 {RESUME}"), 9, "tulip7\ntulip7\n");
}

#[test]
fn the_scripts_around_a_script_count_too() {
    let sh = with_script(": $OUTER; ./inner.sh");
    sh.write("inner.sh", format!("#!/usr/bin/env -S ask run bash\n: $INNER; {GO}\n"));
    sh.gives(&format!("chmod +x inner.sh; ASK_YES=1 {RESUME}"), 9, "");
    sh.gives(RESUME, 9, "");
    for (change, mention) in [
        ("OUTER=1", "$OUTER"),
        ("INNER=1", "$INNER"),
        ("echo >>inner.sh;", "inner.sh has been edited"),
        ("sed -i '$d' inner.sh; echo >>s.sh;", "s.sh has been edited"),
    ] {
        sh.fails(&format!("{change} {RESUME}"), 3, &[mention]);
    }
}

#[test]
fn the_text_is_found_behind_other_words() {
    for call in ["env A=1 bash -o pipefail s.sh", "nice sh s.sh", "ask step s -- bash s.sh"] {
        let (sh, job) = (with_script(GO), format!("ask run --name n --resume {call}"));
        sh.gives(&format!("ASK_YES=1 {job}; {job}"), 9, "");
        sh.fails(&format!("echo >>s.sh; {job}"), 3, &["edited"]);
    }
}

#[test]
fn a_script_from_stdin_may_have_been_edited() {
    let (sh, job) = (with_script(GO), "cat s.sh | ask run --name n --resume bash");
    sh.with("ASK_YES", "1").gives(job, 9, "");
    sh.fails(job, 3, &["stdin", "--key"]);
}

#[test]
fn what_ask_prints_itself_never_counts() {
    let asks = "ask input A? -d x; ask confirm B? -d yes --json; seq 3 | ask progress P >/dev/null
        ask step outer -- ask confirm C? -d yes; printf Building...; ask spin --once S -- date +%N >/dev/null";
    for start in ["", "exec 2>&1", "exec > >(tee log) 2>&1", "exec 2> >(tee log >&2)"] {
        assert_eq!(resumes(&format!("{start}\ncat plan; {asks}; {GO}")), [9, 3], "{start}");
    }
}

#[test]
fn a_finished_step_counts_as_one_thing() {
    let step = "ask step --once build -- sh -c 'date +%N; date +%N >&2; ask input In? -d x'";
    for start in ["", "exec 2>&1", "exec > >(tee log) 2>&1"] {
        assert_eq!(resumes(&format!("{start}\n{step}; cat plan; {GO}")), [9, 3], "{start}");
    }
}

#[test]
fn what_a_parallel_branch_prints_during_a_finished_step_counts() {
    let step = "ask step --once s -- sh -c 'date +%N; touch started; until [ -e printed ]; do sleep 0.01; done'";
    let branch = "until [ -e started ]; do sleep 0.01; done; cat plan; touch printed";
    assert_eq!(resumes(&format!("{step} & {branch}; wait; {GO}")), [9, 3]);
}

#[test]
fn a_question_inside_a_step_depends_on_what_the_step_has_printed() {
    for flags in ["--once", ""] {
        let script = format!("ask step {flags} s -- sh -c 'cat plan; {GO}' >/dev/null");
        assert_eq!(resumes(&script), if_it_can_look(), "{flags}");
    }
}

#[test]
fn a_slow_filter_is_waited_for() {
    for filter in ["sleep 0.3; cat", "while read -r line; do sleep 0.1; echo \"$line\"; done"] {
        for streams in ["2>&1", ""] {
            let script = format!("exec > >({filter}) {streams}; ask input A? -d x; cat plan; {GO}");
            let expected = if streams.is_empty() { if_it_can_look() } else { [9, 3] };
            assert_eq!(resumes(&script), expected, "{script}");
        }
    }
}

#[test]
fn a_note_counts_after_the_lines_that_are_still_in_a_filter() {
    let filter = "[ -e slow ] && sleep 0.1; touch slow; cat";
    assert_eq!(
        resumes(&format!("exec > >({filter}) 2>&1; cat plan; ask note Hello; {GO}")),
        [9, 3]
    );
}

#[test]
fn a_filter_that_may_hold_text_back_is_a_doubt() {
    assert_eq!(resumes(&format!("exec > >(sed s/^/log:/); cat plan; {GO}")), [3, 3]);
    assert_eq!(
        resumes(&format!("{{ cat plan; {GO}; }} | sed -u s/^/log:/; exit ${{PIPESTATUS[0]}}")),
        if_it_can_look()
    );
}

#[test]
fn a_pipeline_that_takes_data_is_no_filter() {
    let script =
        "set -o pipefail; cat plan; seq 3 | ask gate --id go Q? -- cat | sed 1d || exit; exit 9";
    assert_eq!(resumes(script), if_it_can_look());
}

#[test]
fn without_capture_only_a_yes_with_a_key_is_replayed() {
    let sh = with_script(
        "test -f /dev/stdout || exit 7; ask confirm A? --key k || exit 8; ask confirm B? || exit; exit 9",
    );
    let job = "ask run --no-capture --name n --resume bash s.sh";
    sh.with("ASK_YES", "1").gives(job, 9, "");
    sh.fails(job, 3, &["\"B?\"", "--key"]);
}

#[test]
fn a_yes_from_a_terminal_holds_in_ci() {
    let sh = with_script(&format!("cat plan; ask note Hello; {GO}"));
    assert_eq!(sh.tty(RESUME).see("? Q?").press(&["y"]).wait(), 9);
    sh.gives(RESUME, 9, "1 to add\n");
}

#[test]
fn no_default_replaces_a_persons_answer() {
    let sh = with_script("cat plan >&2; ask confirm Q? -d yes || exit; exit 9");
    sh.answers(RESUME, &["y"], 9, "");
    sh.fails(&format!("echo other >plan; {RESUME}"), 3, &["a default does not replace"]);
    sh.fails(&format!("ASK_WAIT=1 ASK_TIMEOUT=50ms {RESUME}"), 124, &["waiting"]);
    assert_eq!(sh.with("ASK_TIMEOUT", "50ms").tty(RESUME).wait(), 124);
    sh.gives(&format!("ASK_YES=1 {RESUME}"), 9, "");
    // That yes was no person's.
    sh.gives(&format!("echo third >plan; {RESUME}"), 9, "");
}

#[test]
fn keys_that_another_program_has_read_are_new() {
    for (read, keys) in
        [("read -r a", "a\r"), ("read -rn1 a", "a"), ("head -n1 /dev/tty >/dev/null", "a\r")]
    {
        let sh = with_script(&format!("echo Which?; [ -e quiet ] || {read}; {GO}"));
        let mut terminal = sh.tty(RESUME);
        terminal.see("Which?").press(&[keys]);
        assert_eq!(terminal.see("? Q?").press(&["y"]).wait(), 9, "{read}");
        assert!(sh.gives(&format!("touch quiet; {RESUME}"), 3, "Which?\n").contains("read keys"));

        sh.gives(&format!("ASK_YES=1 {RESUME}; rm quiet"), 0, "Which?\n");
        let mut terminal = sh.tty(RESUME);
        terminal.see("Which?").press(&[keys]).see("read keys");
    }
}

#[test]
fn keys_that_were_typed_ahead_count_only_if_they_are_read() {
    for (keys, then, code) in [("a\r", "read -r a", 3), ("a", "read -rn1 a", 3), ("a\r", ":", 9)] {
        let sh = with_script(&format!("{then}; {GO}"));
        let mut terminal = sh.tty(&format!("mkfifo go; cat go; {RESUME}"));
        terminal.press(&[keys]).see("a");
        sh.write("go", "");
        assert_eq!(terminal.see("? Q?").press(&["y"]).wait(), 9);
        assert_eq!(sh.done(RESUME).code, code, "{then}");
    }
}

#[test]
fn a_password_and_the_keys_of_a_prompt_do_not_count() {
    let sh = with_script(&format!(
        "stty -echo; echo Password:; read -r a; stty echo; ask input A? >&2; {GO}"
    ));
    for is_first in [true, false] {
        let mut terminal = sh.tty(RESUME);
        terminal.see("Password:").press(&["hunter2", ENTER]);
        if is_first {
            terminal.see("? A?").press(&["x", ENTER]).see("? Q?").press(&["y"]);
        }
        assert_eq!(terminal.wait(), 9);
    }
}

#[test]
fn a_log_that_the_script_sends_all_its_output_to_counts() {
    let shown = "cat plan; ask input Ticket? -d 7; ask step --once s -- date";
    assert_eq!(resumes(&format!("exec >log 2>&1; {shown}; {GO}")), if_it_can_look());
    assert_eq!(
        resumes(&format!("main() {{ {shown}; {GO}; }}; main >log 2>errors")),
        if_it_can_look()
    );
    assert_eq!(resumes(&format!("exec >>log 2>&1; {shown}; {GO}")), [3, 3]);
    let expected = if has_proc() { [9, 9] } else { [3, 3] };
    assert_eq!(resumes(&format!("{{ date +%N; {GO}; }} >>result")), expected);
}

#[test]
fn no_ticket_is_offered_for_a_yes_that_could_not_be_replayed() {
    let sh = with_script(GO);
    let stderr = sh.fails("ask run --no-capture bash s.sh", 3, &["needs --key"]);
    assert!(!stderr.contains("ask answer"), "{stderr}");
}

#[test]
fn a_variable_in_braces_counts() {
    let sh = with_script(&format!(": ${{TARGET:-x}}; {GO}"));
    sh.done(&format!("TARGET=a ASK_YES=1 {RESUME}"));
    assert_eq!(["a", "b"].map(|it| sh.with("TARGET", it).done(RESUME).code), [9, 3]);
}

#[test]
fn the_text_after_dash_c_counts() {
    let (sh, call) = (Sandbox::new(), format!("ask run --name n --resume sh -c '{GO}'"));
    sh.with("ASK_YES", "1").gives(&call, 9, "");
    sh.gives(&call, 9, "");
    sh.gives(&call.replace("'ask", "':; ask"), 3, "");
}

/// Says yes at a terminal after typing a line, and returns the status of a resume after another line.
fn resumes_after_keys(script: &str) -> i32 {
    let sh = with_script(script);
    sh.tty(RESUME).see("up").press(&["a\r"]).see("Q?").press(&["y"]).wait();
    sh.tty(&format!("ASK_TIMEOUT=1 {RESUME}")).see("up").press(&["b\r"]).wait()
}

#[test]
fn a_key_replaces_the_keys_that_another_program_has_read() {
    let script = format!("echo up; read -r line; {GO}");
    assert_eq!(resumes_after_keys(&script), 124);
    assert_eq!(resumes_after_keys(&script.replace("Q?", "Q? --key k")), 9);
}

#[test]
fn what_goes_straight_to_the_terminal_is_not_seen() {
    let sh = with_script(&format!("echo $$ >/dev/tty; {GO}"));
    sh.answers(RESUME, &["y"], 9, "");
    assert_eq!(sh.tty(RESUME).wait(), 9);
}
