//! `/dev/tty` where there is no terminal.

use super::*;

#[test]
fn dev_tty_can_be_written_and_read() {
    let sh = Sandbox::with_script(
        "echo Hello >/dev/tty; a=$(dialog --inputbox A? 8 40 demo 2>&1 >/dev/tty); read -p B? b </dev/tty; echo $a",
    );
    assert!(sh.gives(WITH_DEFAULTS, 0, "demo\n").starts_with("Hello\n"));
}

#[test]
fn ask_itself_finds_nobody_there() {
    let sh = Sandbox::with_script(
        "env -i \"$(command -v ask)\" input Q? -d demo; env stty sane </dev/tty",
    );
    sh.gives(ADOPT, 0, "demo\n");
}

#[test]
fn a_program_that_waits_there_stops_the_script() {
    for program in [
        "sh -c 'read a </dev/tty'",
        "select a in b; do :; done </dev/tty 2>/dev/null",
        "nano </dev/tty >/dev/tty 2>&1",
    ] {
        if program.starts_with("nano") && !installed("nano") {
            continue;
        }
        let sh = Sandbox::with_script(&format!(
            "trap 'touch tidied' EXIT; echo Erase? >&2; {program}; touch did"
        ));
        sh.fails(
            ADOPT,
            3,
            &["waits for a key", if program.starts_with("nano") { "" } else { "after \"Erase?\"" }],
        );
        assert!(sh.path("tidied").exists() && !sh.path("did").exists(), "{program}");
    }
}

#[test]
fn so_does_one_that_waits_at_the_terminal_of_a_ci_job() {
    let sh = Sandbox::with_script("sh -c 'read a'").with("CI", "true");
    assert_eq!(sh.tty(ADOPT).see("waits for a key").wait(), 3);
}

#[test]
fn a_signal_reaches_the_script_and_its_children_once() {
    let child = "trap 'echo child >>did; kill $!' TERM; sleep 600 & touch ready; wait; sleep 1";
    let sh = Sandbox::with_script("trap 'echo script >>did' TERM; bash child; exit 7");
    sh.write("child", child);
    let start =
        format!("set -m; {ADOPT} & until [ -e ready ]; do sleep 0.01; done; kill -- -$!; wait $!");
    assert_eq!((sh.done(&start).code, &*did(&sh)), (7, "child\nscript\n"));
}

#[test]
fn the_script_does_not_outlive_a_run_that_is_killed() {
    let sh = Sandbox::with_script("echo $$ >pid; sleep 600");
    sh.done(&format!("{ADOPT} & until [ -s pid ]; do sleep 0.01; done; kill -KILL $!"));
    until("the script ended", || {
        !ask::system::processes::is_alive(sh.read("pid").trim().parse().unwrap())
    });
}

#[test]
fn a_child_may_outlive_the_script() {
    let sh = Sandbox::with_script("{ until [ -e go ]; do sleep 0.01; done; touch did; } &");
    sh.gives(&format!("{ADOPT}; touch go"), 0, "");
    until("the child went on", || sh.path("did").exists());
}
