//! One signal reaches a command once, and ends the prompts of its run.

use crate::support::*;

/// Counts the signals that it gets, until the file `stop` exists.
const COUNTER: &str = r#"
trap 'echo term' TERM INT HUP QUIT; echo up; touch up
until [ -e stop ]; do sleep 0.02 & wait $!; done 2>/dev/null; echo down"#;

/// Runs a job in a group of its own, and signals it with `kill`, in which `$job` is its id.
fn cancel(job: &str, kill: &str) -> String {
    let sh = Sandbox::new();
    sh.write("count.sh", COUNTER);
    // A signal that is wrongly passed on comes late, so the counter has to be left running.
    let script = format!(
        "set -m; {job} >out 2>err & job=$!; set +m
        until [ -e up ]; do sleep 0.01; done; {kill}
        until grep -q term out; do sleep 0.01; done; sleep 0.8; touch stop; wait $job; cat out"
    );
    String::from_utf8(sh.done(&script).stdout).unwrap()
}

const JOBS: [&str; 4] = [
    "ask run ask step a -- ask spin b -- bash count.sh",
    "ask run bash -c 'ask step a -- bash count.sh; echo on'",
    r#"ask run bash -c 'ask step a -- bash -c "ask step b -- bash count.sh; echo on"; echo on'"#,
    "ask step a -- perl -e 'setpgrp; exec @ARGV' bash count.sh",
];

#[test]
fn a_signal_to_the_group_arrives_once_and_the_last_output_is_waited_for() {
    for job in JOBS {
        assert_eq!(cancel(job, "kill -- -$job"), "up\nterm\ndown\n", "{job}");
    }
}

#[test]
fn a_signal_to_ask_alone_arrives_once() {
    for job in JOBS {
        assert_eq!(cancel(job, "kill $job"), "up\nterm\ndown\n", "{job}");
    }
}

#[test]
fn a_signal_that_the_shell_puts_off_reaches_its_step() {
    let trapping = "ask run bash -c 'trap exit TERM; ask step a -- bash count.sh; echo on'";
    assert_eq!(cancel(trapping, "kill $job"), "up\nterm\ndown\n");
    let plain = "ask run bash -c 'ask step a -- bash count.sh; :'";
    assert_eq!(cancel(plain, "kill -INT $job"), "up\nterm\ndown\n");
}

#[test]
fn a_signal_reaches_the_program_in_a_function_once_and_that_is_waited_for() {
    for shell in ["bash", "zsh"].into_iter().filter(|shell| installed(shell)) {
        for body in ["bash count.sh", "ask step inner -- bash count.sh"] {
            let script = format!(
                r#"eval "$(ask init {shell})"; f() {{ {body}; echo on; }}; ask step a -- f"#
            );
            for kill in ["kill $job", "kill -- -$job"] {
                let job = format!("ask run {shell} -c '{script}'");
                assert_eq!(cancel(&job, kill), "up\nterm\ndown\n", "{job}; {kill}");
            }
        }
    }
}

#[test]
fn the_other_signals_arrive_once_too() {
    for kill in ["kill -INT $job", "kill -HUP -$job", "kill -HUP $job", "kill -QUIT -$job"] {
        assert_eq!(cancel(JOBS[0], kill), "up\nterm\ndown\n", "{kill}");
    }
}

#[test]
fn a_signal_to_ask_and_then_to_the_group_as_timeout_sends_it_arrives_once() {
    assert_eq!(cancel(JOBS[0], "kill $job; kill -- -$job"), "up\nterm\ndown\n");
}

#[test]
fn a_second_signal_is_passed_on_too() {
    let twice = "kill $job; until grep -q term out; do sleep 0.01; done; sleep 0.4; kill $job";
    assert_eq!(cancel("ask run bash count.sh", twice), "up\nterm\nterm\ndown\n");
}

#[test]
fn a_prompt_ends_with_its_run() {
    for (trap, signal) in [("", "TERM"), ("trap exit TERM;", "TERM"), ("", "HUP"), ("", "KILL")] {
        let sh = Sandbox::new();
        sh.write(
            "s.sh",
            format!("{trap} echo $PPID >pid; echo data | ask gate Q? -- touch ran; :"),
        );
        let mut terminal = sh.tty("ask run bash s.sh; echo ended; read -r; echo read");
        terminal.see("Q?");
        sh.done(&format!("kill -{signal} $(cat pid)"));
        terminal.see("ended").until("the terminal is restored", |it| !it.is_raw());
        terminal.send("y\r").see("read").wait();
        assert!(terminal.is_restored() && !sh.path("ran").exists(), "{trap} {signal}");
    }
}

#[test]
fn what_an_interrupted_script_leaves_behind_starts_no_gate() {
    let sh = Sandbox::new().with("ASK_YES", "1");
    let pause = "until [ -e go ]; do sleep 0.01; done";
    for gate in [format!("{{ {pause}; }} | ask gate Q?"), format!("{pause}; echo | ask gate Q?")] {
        sh.write("s.sh", format!("(touch up; {gate} -- touch ran; echo $? >code); :"));
        let script =
            "rm -f up go code; ask run --fresh bash s.sh & until [ -e up ]; do sleep 0.01; done
            kill $!; wait; touch go; until [ -s code ]; do sleep 0.01; done; cat code";
        sh.gives(script, 0, "143\n");
        assert!(!sh.path("ran").exists());
    }
}

#[test]
fn a_wait_for_a_remote_answer_ends_with_its_run() {
    let sh = Sandbox::new();
    sh.write("s.sh", "(ask confirm Q? --wait -t 5m; echo $? >code); :");
    let script = "ask run bash s.sh & until ask pending | grep -q Q; do sleep 0.01; done
        kill $!; until [ -s code ]; do sleep 0.01; done; cat code";
    sh.gives(script, 0, "143\n");
}
