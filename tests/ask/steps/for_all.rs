//! The question about a step that is out of date, and its answers for all.

use crate::support::*;

/// Opens the question about the first of three finished steps, after a change of `$ZONE`.
fn asked(change: &str) -> (Sandbox, Terminal) {
    let sh = Sandbox::with_script(
        "set -e; : $ZONE; for name in a b c; do ask step --once $name -- sh -c 'echo $0 >>ran' $name $name.in; done; exit 9",
    );
    sh.gives(&format!("touch {{a,b,c}}.in; ZONE=1 {RESUME}; rm ran"), 0, "");
    let mut terminal = sh.prompt(&format!("{change} ZONE=2 {RESUME}"), "Step a is out of date");
    terminal.see("$ZONE has changed").see("follow: b, c").see("4. skip all");
    (sh, terminal)
}

#[test]
fn a_digit_or_a_name_picks_and_enter_alone_does_not() {
    for (keys, ran) in
        [("3", "a\nb\nc\n"), ("again for all\r", "a\nb\nc\n"), ("4", ""), ("skip all\r", "")]
    {
        let (sh, mut terminal) = asked("");
        sh.ends(terminal.press(&[ENTER, keys]), 9, "");
        sh.gives(&format!("ZONE=2 {RESUME}"), 9, "");
        assert_eq!(sh.read("ran"), ran);
    }
}

#[test]
fn again_and_skip_are_for_one_step() {
    let (sh, mut terminal) = asked("");
    terminal.press(&["skip\r"]).see("? Step b").press(&["again\r"]).see("? Step c");
    sh.ends(terminal.see("\"b\" has run again").press(&["2"]), 9, "");
    assert_eq!(sh.read("ran"), "b\n");
}

#[test]
fn a_step_with_a_further_change_gets_its_own_question() {
    let (sh, mut terminal) = asked("echo new >c.in;");
    sh.ends(terminal.press(&["4"]).see("? Step c").see("c.in has changed").press(&["1"]), 9, "");
    assert_eq!(sh.read("ran"), "c\n");
}

#[test]
fn an_answer_for_all_ends_with_its_attempt() {
    let (sh, mut terminal) = asked("echo new >b.in;");
    sh.ends(terminal.press(&["4"]).see("? Step b").press(&[ESC]), 4, "");
    sh.fails(&format!("ASK_ANSWER_REDO_B=skip ZONE=2 {RESUME}"), 3, &["Step c is out of date"]);
}
