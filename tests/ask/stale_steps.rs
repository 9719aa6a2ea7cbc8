//! `--once` steps whose work may be out of date.

use crate::support::*;

const RESUME: &str = "ask run --name n --resume bash s.sh";

/// A script whose step has run once, after the answer `1`. It prints how often it has run.
fn finished() -> Sandbox {
    let sh = Sandbox::new();
    sh.write(
        "s.sh",
        r#"ask input --id size Size? --detail "$DETAIL" >/dev/null
        ask step --once $FLAGS build -- sh -c 'echo >>ran; grep -c ^ ran' $ARGUMENT </dev/null; exit 9"#,
    );
    sh.gives(&format!("ASK_ANSWER_SIZE=1 {RESUME}"), 9, "1\n");
    sh
}

#[test]
fn after_a_replaced_answer_a_person_decides() {
    for (choice, stdout) in [("1", "2\n"), ("2", "1\n")] {
        let sh = finished();
        let mut terminal = sh.prompt(&format!("ASK_ANSWER_SIZE=2 {RESUME}"), "has changed");
        sh.ends(terminal.see("skip").press(&[choice]), 9, stdout);
        assert!(sh.gives(RESUME, 9, stdout).contains("saved output is printed again"));
    }
}

#[test]
fn unattended_it_runs_again_unless_an_answer_is_supplied() {
    let sh = finished();
    assert!(sh.gives(&format!("ASK_ANSWER_SIZE=2 {RESUME}"), 9, "2\n").contains("has changed"));
    sh.gives(&format!("ASK_ANSWER_SIZE=3 ASK_ANSWER_REDO_BUILD=skip {RESUME}"), 9, "2\n");
    for (number, variable) in [(3, "ASK_YES=1"), (4, "ASK_WAIT=1"), (5, "ASK_TIMEOUT=50ms")] {
        let mut terminal = sh.tty(&format!("{variable} ASK_ANSWER_SIZE=x{number} {RESUME} >out"));
        sh.ends(&mut terminal, 9, &format!("{number}\n"));
    }
}

#[test]
fn a_mere_suspicion_is_a_question_or_a_warning() {
    let sh = finished();
    let other_key = format!("DETAIL=new ASK_ANSWER_SIZE=2 {RESUME}");
    assert!(sh.gives(&other_key, 9, "1\n").contains("--key"));
    sh.ends(sh.prompt(&other_key, "a question before it has changed").press(&["1"]), 9, "2\n");

    let sh = finished();
    assert!(
        sh.gives(&format!("ARGUMENT=b {RESUME}"), 9, "2\n").contains("its command has changed")
    );
    assert!(sh.gives(RESUME, 9, "1\n").contains("--key"));
    sh.ends(sh.prompt(RESUME, "another command").press(&["1"]), 9, "3\n");
}

#[test]
fn declared_inputs_alone_decide() {
    let sh = finished();
    for (key, size, runs) in [("a", 1, 2), ("a", 2, 2), ("b", 2, 3), ("a", 2, 4), ("a", 2, 4)] {
        let mut terminal =
            sh.tty(&format!("FLAGS=--key={key} ASK_ANSWER_SIZE={size} {RESUME} >out"));
        sh.ends(&mut terminal, 9, &format!("{runs}\n"));
    }
}

#[test]
fn forgetting_lists_what_it_has_invalidated() {
    let sh = finished();
    sh.fails("ask forget --id size", 0, &["\"Size?\"", "step \"build\", which depended on it"]);
    assert!(sh.gives(&format!("ASK_ANSWER_SIZE=1 {RESUME}"), 9, "2\n").contains("forgotten"));
}
