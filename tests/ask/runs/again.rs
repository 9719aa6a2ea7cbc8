//! `ask run --again`.

use crate::support::*;

const AGAIN: &str = "ask run --name n --again bash s.sh";

fn after_a_run(script: &str, answers: &str) -> Sandbox {
    let sh = Sandbox::with_script(script);
    sh.write("a.json", answers);
    assert_eq!(sh.done("ask run --name n --answers a.json bash s.sh").code, 0);
    sh
}

#[test]
fn prompts_start_with_the_last_answers_and_enter_keeps_them() {
    let script =
        "ask input Name? -d x; ask select Size? S M L -d S; ask select Parts? a b c --multi";
    let sh = after_a_run(script, r#"{"Name?": "oak", "Size?": "L", "Parts?": ["a", "c"]}"#);
    let mut terminal = sh.prompt(AGAIN, "› oak");
    terminal.press(&["s", ENTER]).see("? Size?").press(&[ENTER]).see("? Parts?").press(&[ENTER]);
    sh.ends(&mut terminal, 0, "oaks\nL\na\nc\n");
    assert_eq!(sh.rows("ask runs --json").len(), 2);
}

#[test]
fn a_form_starts_with_them_too() {
    let sh = after_a_run(
        r#"ask form - <<<'[{"id": "a", "question": "A?"}, {"id": "b", "question": "B?", "options": ["x", "y"]}]'"#,
        r#"{"a": "oak", "b": "y"}"#,
    );
    let mut terminal = sh.prompt(AGAIN, "› oak");
    sh.ends(terminal.press(&[ENTER, ENTER, ENTER]), 0, "{\"a\":\"oak\",\"b\":\"y\"}\n");
}

#[test]
fn the_last_choice_is_found_in_a_list_that_is_still_arriving() {
    let list = "{ echo a; until [ -e go ]; do sleep 0.02; done; echo b; }";
    let sh = Sandbox::with_script(&format!("{list} | ask select --id q Q? -d a"));
    sh.gives("touch go; ASK_ANSWER_Q=b ask run --name n bash s.sh; rm go", 0, "b\n");
    let mut terminal = sh.prompt(AGAIN, "Q?");
    sh.write("go", "");
    sh.ends(terminal.see("❯ 2. b").press(&[ENTER]), 0, "b\n");
}

#[test]
fn a_confirm_starts_as_usual() {
    let sh = after_a_run("ask confirm Q? -d no", r#"{"Q?": true}"#);
    sh.answers(AGAIN, &[ENTER], 1, "");
}

#[test]
fn with_nobody_there_it_changes_nothing() {
    let sh = after_a_run("ask input A? -d x; ask input B?", r#"{"A?": "oak", "B?": "elm"}"#);
    sh.gives(AGAIN, 3, "x\n");
}

#[test]
fn an_interrupted_run_loses_none_of_them() {
    let sh = after_a_run("ask input A? && ask input B?", r#"{"A?": "oak", "B?": "elm"}"#);
    for resumed in [AGAIN, RESUME] {
        let mut terminal = sh.prompt(AGAIN, "› oak");
        terminal.press(&[ENTER]).see("› elm").press(&[ESC]).wait();
        let mut terminal = sh.prompt(resumed, "A?");
        if resumed == AGAIN {
            terminal.see("› oak").press(&[ENTER]);
        }
        sh.ends(terminal.see("› elm").press(&[ENTER]), 0, "oak\nelm\n");
    }
}

#[test]
fn the_items_of_a_loop_keep_their_own_answers_in_another_order() {
    let script = r#"for host in ${HOSTS-a b}; do ask input --id weight "Weight of $host?"; done"#;
    let sh = after_a_run(script, r#"{"weight": {"each": ["10", "20"]}}"#).with("HOSTS", "b c a");
    let mut terminal = sh.prompt(AGAIN, "Weight of b?");
    terminal.press(&[ENTER]).see("Weight of c?").press(&["5", ENTER]).see("Weight of a?");
    sh.ends(terminal.press(&[ENTER]), 0, "20\n5\n10\n");
}

#[test]
fn the_newest_run_counts() {
    let sh = after_a_run("ask input Name?", r#"{"Name?": "oak"}"#);
    sh.write("a.json", r#"{"Name?": "elm"}"#);
    sh.gives("ask run --name n --answers a.json bash s.sh", 0, "elm\n");
    sh.ends(sh.prompt(AGAIN, "Name?").press(&[ENTER]), 0, "elm\n");
}
