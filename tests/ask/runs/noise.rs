//! What only measures the attempt is no change of output. `src/printed/noise` tests each rule.

use crate::support::*;

const GO: &str = "ask confirm Q? || exit; exit 9";

/// Returns the exit code of a resume in a later second.
#[track_caller]
fn resumes(printing: &str) -> i32 {
    let sh = Sandbox::with_script(&format!("{printing}; date +%s >second; {GO}"));
    assert_eq!(sh.with("ASK_YES", "1").done(RESUME).code, 9);
    until("the clock has moved on", || sh.done("date +%s | cmp - second").code == 1);
    sh.done(RESUME).code
}

#[test]
fn the_time_is_left_out_in_any_zone() {
    let times = "date; date +%T; date -u +%FT%TZ; date '+[%F %H:%M]'; echo backup-$(date +%s)";
    assert_eq!(resumes(times), 9);
}

#[test]
fn a_time_outside_the_attempt_counts() {
    assert_eq!(resumes("echo delete before $(($(date +%s) - 86400))"), 3);
}

#[test]
fn what_time_and_dd_measure_is_left_out() {
    assert_eq!(resumes("time dd if=/dev/zero of=/dev/null count=1000"), 9);
    assert_eq!(resumes("echo Finished in 0.$(date +%s)s"), 9);
    assert_eq!(resumes("echo shutting down in $(($(date +%s) % 1000))s"), 3);
}

#[test]
fn a_temporary_name_is_left_out() {
    assert_eq!(resumes(r#"d=$(mktemp -d); echo "working in $d"; rmdir "$d""#), 9);
}

#[test]
fn a_meter_that_is_overwritten_is_left_out() {
    assert_eq!(resumes(r"printf '%s%%\r100%%\n' $(($(date +%s) % 100))"), 9);
}

#[test]
fn lines_can_be_ignored() {
    let sh = Sandbox::with_script(&format!("echo pid $$; echo id $$ >&2; cat plan; {GO}"));
    let job = resume_with("--ignore-output ^pid --ignore-output 'id [0-9]+'");
    for (first, code) in [("echo a >plan; ASK_YES=1", 9), ("", 9), ("echo b >plan;", 3)] {
        assert_eq!(sh.done(&format!("{first} {job}")).code, code);
    }
    sh.fails("ask run --ignore-output '(' true", 2, &["("]);
}

#[test]
fn the_error_has_ten_new_lines_and_says_when_answering_again_may_not_help() {
    let sh = Sandbox::with_script(&format!("echo same; seq -f \"$$ line %g\" 12; {GO}"));
    let resume = format!("{RESUME} >/dev/null");
    sh.fails(&resume, 3, &[]);
    sh.gives(&format!("ask answer {} yes", sh.pending(1)[0]["ticket"]), 0, "");
    let advice = ["ask step --once", "--ignore-output", "--key", "may not help", "one more answer"];
    let stderr = sh.fails(&resume, 3, &advice);
    assert!(
        stderr.contains("line 10\n    and 2 more lines") && !stderr.contains("same"),
        "{stderr}"
    );
}
