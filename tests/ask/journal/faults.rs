//! A journal that is cut, and a disk that fails: exit 6 or the right answer, never a wrong yes.

use std::fs;

use ask::journal::History;

use crate::support::*;

const JOB: &str = "ask run --name n --replay sh s.sh";

/// `staging` was approved; then the answer changed to `production`, which was not.
fn approved_then_changed(sh: &Sandbox, change: &str) -> Done {
    sh.write("s.sh", "set -e; $WRAP ask input --id env Env?; ask confirm Sure?; echo deployed");
    sh.gives(&format!("ASK_ANSWER_ENV=staging ASK_YES=1 {JOB}"), 0, "staging\ndeployed\n");
    sh.with("ASK_ANSWER_ENV", "production").done(change)
}

#[track_caller]
fn assert_sound(sh: &Sandbox, fault: &Done, context: &str) {
    let printed = String::from_utf8_lossy(&fault.stdout);
    assert!(
        [(6, ""), (6, "production\n"), (3, "production\n")].contains(&(fault.code, &*printed)),
        "{context}: {fault:?}"
    );
    let after = sh.done(JOB);
    let outcome = (after.code, &*String::from_utf8_lossy(&after.stdout));
    let is_unchanged = outcome == (0, "staging\ndeployed\n") && printed.is_empty();
    assert!(is_unchanged || outcome == (3, "production\n"), "{context}: {fault:?} then {after:?}");
}

#[test]
fn a_journal_cut_at_any_byte_keeps_its_whole_lines() {
    let sh = Sandbox::new();
    approved_then_changed(&sh, JOB);
    let path = sh.journal();
    let whole = fs::read(&path).unwrap();
    let end_of = |text: &str| {
        let at = memchr::memmem::find(&whole, text.as_bytes()).unwrap();
        at + memchr::memchr(b'\n', &whole[at..]).unwrap()
    };
    let (staging, approved, changed) = (end_of("staging"), end_of("Sure?"), end_of("production"));
    for cut in 0..=whole.len() {
        let lines = whole[..whole.len().min(cut + 1)].iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!(
            History::parse(&whole[..cut]).unwrap().records().count(),
            lines.saturating_sub(1),
            "{cut}"
        );
        let is_near_a_line_end =
            whole[cut.saturating_sub(2)..whole.len().min(cut + 2)].contains(&b'\n');
        if cut > 1 && !is_near_a_line_end && cut % rounds(37, 1) != 0 {
            continue;
        }
        fs::write(&path, &whole[..cut]).unwrap();
        let (code, stdout) = match cut {
            _ if cut < staging => (3, ""),
            _ if cut < approved => (3, "staging\n"),
            _ if cut < changed => (0, "staging\ndeployed\n"),
            _ => (3, "production\n"),
        };
        // Twice: the second attempt reads what the first has added after the cut.
        sh.gives(&format!("{JOB}; {JOB}"), code, &stdout.repeat(2));
    }
}

#[test]
fn a_failed_call_at_any_point_is_exit_6_or_harmless() {
    if !can_trace() {
        return;
    }
    for (call, error) in [
        ("write", "ENOSPC"),
        ("pwrite64", "ENOSPC"),
        ("fdatasync", "EIO"),
        ("ftruncate", "EIO"),
        ("/^rename", "EIO"),
    ] {
        let mut injections = 0;
        // First into the question's process, then into `ask run`.
        for change in [format!("WRAP=$STRACE {JOB}"), format!("$STRACE {JOB}")] {
            for nth in 1.. {
                let sh = Sandbox::new().with(
                    "STRACE",
                    &format!("strace -o trace -e inject={call}:error={error}:when={nth}"),
                );
                let fault = approved_then_changed(&sh, &change);
                if !sh.read("trace").contains("INJECTED") {
                    break;
                }
                injections += 1;
                assert_sound(&sh, &fault, &format!("{call} {nth}"));
            }
        }
        assert!(injections > 0, "{call} is never called");
    }
}

#[test]
fn an_answer_is_synced_before_it_is_printed() {
    if !can_trace() {
        return;
    }
    let sh = Sandbox::new();
    sh.gives(
        "ask run sh -c 'strace -o trace -e write,fdatasync ask input Q? -d printed -q | cat'",
        0,
        "printed\n",
    );
    let trace = sh.read("trace");
    let order = ["\\\"answer\\\"", "fdatasync(", "write(1, \"printed"]
        .map(|call| trace.find(call).unwrap());
    assert!(order.is_sorted(), "{trace}");
}

#[test]
fn a_write_that_stops_short_at_any_byte_leaves_no_trace() {
    if !installed("prlimit") {
        return;
    }
    let mut failures = 0;
    for room in (0..700).step_by(rounds(53, 1)) {
        let sh = Sandbox::new();
        let limited = r#"exec prlimit --fsize=$(($(cat "$ASK_STATE_DIR"/runs/*/*/journal.jsonl | wc -c) + ROOM)) "$@" 2>/dev/null"#;
        sh.write("limited.sh", limited);
        let fault = approved_then_changed(&sh, &format!("ROOM={room} WRAP='sh limited.sh' {JOB}"));
        failures += usize::from(fault.code == 6);
        assert_sound(&sh, &fault, &format!("room for {room}"));
    }
    assert!(failures > 3);
}
