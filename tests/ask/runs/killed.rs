//! KILL for `ask run` alone, as Python's `subprocess.run(timeout=…)` sends it, acts as KILL for the
//! script would.

use crate::support::*;

const WAIT_FOR_GO: &str = "touch up; until [ -e go ]; do sleep 0.01; done";

/// Kills the run once the file `up` exists, and makes the file `go` once the script has ended, if
/// that has written its id to `pid`. It returns all that is printed, until the last writer has ended.
fn kill(sh: &Sandbox, run: &str) -> String {
    let job = format!(
        r#"{{ {run} & until [ -e up ]; do sleep 0.01; done; kill -KILL $!; wait $! 2>/dev/null
        while [ -e pid ] && ps -o stat= -p $(cat pid) | grep -qv Z; do sleep 0.01; done; touch go; }} 2>&1 | cat"#
    );
    String::from_utf8(sh.done(&job).stdout).unwrap()
}

#[test]
fn the_script_ends_and_its_program_can_finish() {
    for flags in ["", "--adopt", "--no-capture"] {
        let program = format!("{WAIT_FOR_GO}; echo out && echo err >&2 && touch finished");
        let sh = Sandbox::with_script(&format!("echo $$ >pid; sh -c '{program}'; touch went-on"));
        assert_eq!(kill(&sh, &format!("ask run {flags} bash s.sh")), "out\nerr\n", "{flags}");
        until("the program finishes", || sh.path("finished").exists());
        assert!(!sh.path("went-on").exists(), "{flags}");
    }
}

#[test]
fn a_program_keeps_its_terminal() {
    let program = format!("{WAIT_FOR_GO}; [ -t 1 ] && echo still here");
    let sh = Sandbox::with_script(&format!("sh -c '{program}'; touch went-on"));
    let job = "ask run bash s.sh & until [ -e up ]; do sleep 0.01; done; kill -KILL $!; wait";
    let mut terminal = sh.tty(&format!("{job}; touch go; read -r line"));
    assert_eq!(terminal.see("still here").press(&[ENTER]).wait(), 0);
}

#[test]
fn a_step_that_is_under_way_finishes_and_is_recorded() {
    let step = format!("ask step --once pay -- sh -c '{WAIT_FOR_GO}; echo paid; echo x >>ledger'");
    let sh = Sandbox::with_script(&format!("echo $$ >pid; {step}; echo done"));
    assert!(kill(&sh, RESUME).ends_with("paid\n"));
    sh.gives(RESUME, 0, "paid\ndone\n");
    assert_eq!(sh.read("ledger"), "x\n");

    let (sh, run) = (Sandbox::new(), format!("ask run --name n --resume {step}"));
    assert!(kill(&sh, &run).ends_with("paid\n"));
    sh.gives(&run, 0, "paid\n");
    assert_eq!(sh.read("ledger"), "x\n");
}

#[test]
fn what_is_left_of_the_script_starts_no_step_unrecorded() {
    let step = "ask step --once pay -- sh -c 'echo x >>ledger'";
    let sh = Sandbox::with_script(&format!("echo $$ >pid; ({WAIT_FOR_GO}; {step}; echo $?); :"));
    let printed = kill(&sh, RESUME);
    assert!(printed.contains("its run has died") && printed.ends_with("\n6\n"), "{printed}");
    sh.gives(RESUME, 0, "0\n");
    assert_eq!(sh.read("ledger"), "x\n");
}

#[test]
fn a_kill_for_the_whole_job_leaves_no_helper_behind() {
    for flags in ["", "--adopt"] {
        let sh = Sandbox::with_script(&format!("sh -c '{WAIT_FOR_GO}'; :"));
        let job = format!("ask run {flags} bash s.sh & until [ -e up ]; do sleep 0.01; done");
        // `cat` ends only when no process holds the pipe any longer.
        sh.gives(
            &format!("bash -c 'set -m; {job}; kill -KILL -- -$!' 2>&1 | cat >/dev/null"),
            0,
            "",
        );
    }
}
