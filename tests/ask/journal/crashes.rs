//! Kills at random moments, and a crowd in one state folder.

use std::collections::HashMap;
use std::fs::File;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::support::*;

/// Each attempt offers other values, so a value tells which attempt gave it.
const SCRIPT: &str = r#"for n in 1 2 3 4; do
    ask input "Q$n?" -d "$ATTEMPT" | sed "s/^/Q$n /"
    ask step --once "s$n" -- sh -c "echo s$n >>ran" </dev/null
done; exit 1"#;

#[test]
fn a_kill_loses_no_printed_answer_and_invents_none() {
    let mut random = fastrand::Rng::with_seed(seed());
    let job = "ask run --name n --resume bash s.sh";
    let sandbox = || {
        let sh =
            (1..=4).fold(Sandbox::new(), |sh, n| sh.with(&format!("ASK_ANSWER_STEP_S{n}"), "skip"));
        sh.write("s.sh", SCRIPT);
        sh
    };
    let start = Instant::now();
    sandbox().with("ATTEMPT", "0").done(job);
    let duration = start.elapsed().as_micros() as u64;

    for round in 0..rounds(20, 500) {
        let sh = sandbox();
        let mut printed = String::new();
        for attempt in ["first", "second"] {
            let mut command = sh.with("ATTEMPT", attempt).bash(job);
            let out = File::create(sh.path("out")).unwrap();
            let mut child =
                command.stdin(Stdio::null()).stdout(out).stderr(Stdio::null()).spawn().unwrap();
            thread::sleep(Duration::from_micros(random.u64(..duration)));
            let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
            child.wait().unwrap();
            until("the run has stopped", || {
                !sh.rows("ask runs --json").iter().any(|run| run["state"] == "running")
            });
            printed += &sh.read("out");
        }
        let done = sh.with("ATTEMPT", "last").done(job);
        let last = String::from_utf8(done.stdout).unwrap();
        let context = format!("round {round}\n{printed}then\n{last}{}", done.stderr);
        assert_eq!((done.code, last.lines().count()), (1, 4), "{context}");
        assert!(printed.lines().all(|line| last.lines().any(|again| again == line)), "{context}");
        assert!(
            last.lines().all(|line| ["first", "second", "last"].contains(&&line[3..])),
            "{context}"
        );
        let ran = sh.read("ran");
        assert!(ran.lines().all(|step| ran.matches(step).count() == 1), "{context}{ran}");
    }
}

#[test]
fn sixty_four_processes_share_one_state_folder() {
    let sh = Sandbox::new();
    let crowd = r#"
        # Exit 2 is losing a race: for a ticket, or against a deletion or another attempt.
        try() { "$@" 2>>errors; code=$?; [ $code -le 3 ] || echo "$code: $*" >>broken; }
        for worker in $(seq 64); do
            RANDOM=$((SEED + worker))
            for round in $(seq "$ROUNDS"); do
                name=n$((RANDOM % 4))
                case $((worker % 8)) in
                    0 | 1) try ask input "$worker.$round" -d "$worker.$round" >>printed ;;
                    2 | 3) try ask run --fresh --name $name sh -c "ask input A? --id a -d x; ask step --once s -- true; ask confirm B? --id $name" ;;
                    4) try env -u ASK_RUN ask run --resume --name $name ask input C? -d x ;;
                    5) try ask answer $name yes ;;
                    6) try ask forget $name --id a; try ask forget $name --all ;;
                    7) try ask prune --older-than 200ms; try ask pending ;;
                esac >/dev/null
            done &
        done; wait"#;
    sh.write("crowd.sh", crowd);
    let rounds = rounds(4, 100);
    sh.with("SEED", &seed().to_string()).with("ROUNDS", &rounds.to_string()).gives(
        "ask run --name crowd bash crowd.sh",
        0,
        "",
    );
    assert_eq!(sh.read("broken"), "", "{}", sh.read("errors"));

    let saved: HashMap<_, _> = sh
        .rows("ask log crowd --json")
        .iter()
        .map(|row| (row["question"].clone(), row["value"].clone()))
        .collect();
    assert_eq!((saved.len(), sh.read("printed").lines().count()), (16 * rounds, 16 * rounds));
    assert!(saved.iter().all(|(question, value)| question == value));
    for run in sh.rows("ask runs --json") {
        assert!(fs::read_to_string(run["journal"].as_str().unwrap()).unwrap().ends_with('\n'));
        assert_eq!(sh.done(&format!("ask log {}", run["id"])).code, 0);
    }
}
