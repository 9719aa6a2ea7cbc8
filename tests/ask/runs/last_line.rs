//! A text or a choice depends on the last line before it.

use crate::support::*;

/// The script prints the file `shown`, and has been given an answer by a person.
fn answered(question: &str, keys: &str) -> Sandbox {
    let sh = Sandbox::with_script(&format!(
        "cat shown >&2; a=$({question}) || exit; ask step --once s -- echo $a || exit; exit 9"
    ));
    sh.write("shown", "3 files\nold.log\n");
    assert_eq!(sh.prompt(RESUME, "Q?").press(&[keys]).wait(), 9);
    sh
}

#[test]
fn only_the_last_line_counts_and_not_its_colours() {
    let sh = answered("ask select Q? keep delete -d keep", "2");
    sh.write("shown", "2 files\n\x1b[31mold.log\x1b[0m\n");
    sh.gives(RESUME, 9, "delete\n");
    sh.write("shown", "2 files\nnew.log\n");
    sh.fails(RESUME, 3, &["last line", "+ new.log", "a default does not replace"]);
}

#[test]
fn a_key_replaces_it() {
    let sh = answered("ask input Q? --key k", "a\r");
    sh.gives(&format!("echo other >shown; {RESUME}"), 9, "a\n");
}

#[test]
fn the_earlier_answer_is_filled_in_and_giving_it_again_changes_nothing() {
    let sh = answered("ask input Q?", "first\r");
    let mut terminal = sh.prompt(&format!("echo other >shown; {RESUME}"), "Q? › first");
    sh.ends(terminal.see("+ other").press(&[ENTER]).see("done earlier"), 9, "first\n");
}

#[test]
fn an_answer_that_ask_has_printed_is_no_last_line() {
    let sh = Sandbox::with_script("ask input --id a A?; ask input --id b B? || exit; exit 9");
    sh.gives(&format!("ASK_ANSWER_A=1 ASK_ANSWER_B=2 {RESUME}"), 9, "1\n2\n");
    sh.gives(&format!("ASK_ANSWER_A=3 {RESUME}"), 9, "3\n2\n");
}

#[test]
fn the_word_yes_counts_as_a_yes_and_is_not_filled_in() {
    for (question, keys) in [("ask input Q?", "yes\r"), ("ask select Q? no yes", "2")] {
        let sh = answered(question, keys);
        sh.write("shown", "40 files\nold.log\n");
        let why = if has_proc() { "+ 40 files" } else { "could not be compared" };
        sh.fails(RESUME, 3, &[why]);
        let screen = sh.prompt(RESUME, why).see("esc cancel").text();
        assert!(!screen.contains("› yes") && !screen.contains('❯'), "{screen}");
    }
}
